namespace Cudafy.Loops;

/// <summary>The kernels behind <c>GPGPU.For</c>. The translator inlines the caller's lambda into them.</summary>
internal static class ForKernels
{
    public const int BlockSize = 256;

    /// <summary>The most indices of one launch, so that none wraps round into its range.</summary>
    public const int MostIndices = 1 << 30;

    /// <summary>The first thread's index. Neighbouring threads are then aligned as their arrays are, whatever the range.</summary>
    [CudafyInline]
    public static int Origin(int from) => from & -32;

    [CudafyLaunchBounds(BlockSize)]
    public static void For(GThread thread, int from, int to, Action<int> body)
    {
        int i = Origin(from) + thread.get_global_id(0);
        if (i >= from && i < to)
        {
            Rounds.EnterRound(1, i);
            body(i);
        }
    }

    [CudafyLaunchBounds(BlockSize)]
    public static void For2D(GThread thread, int fromRow, int toRow, int origin, int fromColumn, int toColumn, Action<int, int> body)
    {
        int row = fromRow + thread.get_global_id(1), column = origin + thread.get_global_id(0);
        if (row >= fromRow && row < toRow && column >= fromColumn && column < toColumn)
        {
            Rounds.EnterRound(2, row, column);
            body(row, column);
        }
    }
}
