namespace Cudafy.Loops;

/// <summary>The kernels behind <c>GPGPU.For</c>. The translator inlines the caller's lambda into them.</summary>
internal static class ForKernels
{
    public const int BlockSize = 256;

    /// <summary>The number of blocks for <see cref="For"/>, which takes a thread for each index.</summary>
    public static int Blocks(int from, int to) => (int)(((long)to - from - 1) / BlockSize + 1);

    [CudafyLaunchBounds(BlockSize)]
    public static void For(int from, int to, Action<int> body)
    {
        while (AnyOrder.HasRound(from, to))
        {
            AnyOrder.EnterRound(1, AnyOrder.RoundIndex());
            body(AnyOrder.RoundIndex());
        }
    }

    /// <summary>Blocks lie in rows of <paramref name="across"/>, all in a grid's x, which has no small limit.</summary>
    [CudafyLaunchBounds(BlockSize)]
    public static void For2D(
        GThread thread, int fromRow, uint rows, int fromColumn, uint columns, uint across, Action<int, int> body)
    {
        uint row = (uint)thread.blockIdx.x / across * (uint)thread.blockDim.y + (uint)thread.threadIdx.y;
        uint column = (uint)thread.blockIdx.x % across * (uint)thread.blockDim.x + (uint)thread.threadIdx.x;
        if (row < rows && column < columns)
        {
            int i = fromRow + (int)row, j = fromColumn + (int)column;
            AnyOrder.EnterRound(2, i, j);
            body(i, j);
        }
    }
}
