namespace Cudafy.Loops;

/// <summary>The kernels behind <c>GPGPU.For</c>. The translator inlines the caller's lambda into them.</summary>
internal static class ForKernels
{
    public const int BlockSize = 256;

    /// <summary>The most indices of one launch, so that none wraps round into its range.</summary>
    public const int MostIndices = 1 << 30;

    // A round has room for two ints and a rank. runtime/host/fault_message.cpp reads these other uses of them.
    public const int LongRank = 3, PlaneBias = 1 << 30;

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

    [CudafyLaunchBounds(BlockSize)]
    public static void For3D(
        GThread thread, int fromPlane, int toPlane, int fromRow, int toRow, int origin, int fromColumn, int toColumn, Action<int, int, int> body)
    {
        int plane = fromPlane + thread.get_global_id(2), row = fromRow + thread.get_global_id(1), column = origin + thread.get_global_id(0);
        if (plane >= fromPlane && plane < toPlane && row >= fromRow && row < toRow && column >= fromColumn && column < toColumn)
        {
            // The lowest planes would be taken for other ranks, and so go unnamed.
            Rounds.EnterRound(plane > LongRank - PlaneBias ? plane + PlaneBias : 0, row, column);
            body(plane, row, column);
        }
    }

    [CudafyLaunchBounds(BlockSize)]
    public static void ForLong(GThread thread, long start, int count, Action<long> body)
    {
        int offset = thread.get_global_id(0);
        if (offset < count)
        {
            long i = start + offset;
            Rounds.EnterRound(LongRank, (int)(i >> 32), (int)i);
            body(i);
        }
    }

    [CudafyLaunchBounds(BlockSize)]
    public static void ForEach<T>(GThread thread, int from, int to, Action<T> body, Func<int, T> source) =>
        For(thread, from, to, i => body(source(i)));

    // The build step gives a kernel the type arguments of the call.
    [CudafyLaunchBounds(BlockSize)]
    public static void ForRanges<T>(GThread thread, int from, int to, Action<Tuple<T, T>> body, Func<int, Tuple<T, T>> source) =>
        ForEach(thread, from, to, body, source);
}
