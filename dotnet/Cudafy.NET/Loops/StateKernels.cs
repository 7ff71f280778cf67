namespace Cudafy.Loops;

/// <summary>The kernels for bodies that take a <see cref="ParallelLoopState"/>. No iteration starts once its state says to exit.</summary>
internal static class StateKernels
{
    private const int BlockSize = ForKernels.BlockSize;

    [CudafyLaunchBounds(BlockSize)]
    public static void For(GThread thread, int from, int to, ulong[] ending, Action<int, ParallelLoopState> body) =>
        ForKernels.For(thread, from, to, i => Enter(ending, i, state => body(i, state)));

    [CudafyLaunchBounds(BlockSize)]
    public static void ForLong(GThread thread, long start, int count, ulong[] ending, Action<long, ParallelLoopState> body) =>
        ForKernels.ForLong(thread, start, count, i => Enter(ending, i, state => body(i, state)));

    [CudafyLaunchBounds(BlockSize)]
    public static void ForEach<T>(GThread thread, int from, int to, ulong[] ending, Action<T, ParallelLoopState> body, Func<int, T> source) =>
        For(thread, from, to, ending, (i, state) => body(source(i), state));

    [CudafyLaunchBounds(BlockSize)]
    public static void ForEachIndexed<T>(
        GThread thread, int from, int to, ulong[] ending, Action<T, ParallelLoopState, long> body, Func<int, T> source) =>
        For(thread, from, to, ending, (i, state) => body(source(i), state, i));

    [CudafyLaunchBounds(BlockSize)]
    public static void ForLongLocal<TLocal>(
        GThread thread, long start, int count, ulong[] ending,
        Func<TLocal> localInit, Func<long, ParallelLoopState, TLocal, TLocal> body, Action<TLocal> localFinally)
    {
        int offset = thread.get_global_id(0), stride = thread.gridDim.x * BlockSize;
        if (offset >= count)
        {
            return;
        }
        TLocal local = localInit();
        for (; offset < count; offset += stride)
        {
            long i = start + offset;
            ParallelLoopState state = LoopStates.Of(ending, i);
            if (state.ShouldExitCurrentIteration)
            {
                break;
            }
            Rounds.EnterRound(ForKernels.LongRank, (int)(i >> 32), (int)i);
            local = body(i, state, local);
        }
        Rounds.EnterRound(0);
        localFinally(local);
    }

    [CudafyLaunchBounds(BlockSize)]
    public static void ForLocal<TLocal>(
        GThread thread, long start, int count, ulong[] ending,
        Func<TLocal> localInit, Func<int, ParallelLoopState, TLocal, TLocal> body, Action<TLocal> localFinally) =>
        ForLongLocal(thread, start, count, ending, localInit, (i, state, local) => body((int)i, state, local), localFinally);

    [CudafyLaunchBounds(BlockSize)]
    public static void ForEachLocal<T, TLocal>(
        GThread thread, long start, int count, ulong[] ending,
        Func<TLocal> localInit, Func<T, ParallelLoopState, TLocal, TLocal> body, Action<TLocal> localFinally, Func<int, T> source) =>
        ForLongLocal(thread, start, count, ending, localInit, (i, state, local) => body(source((int)i), state, local), localFinally);

    [CudafyLaunchBounds(BlockSize)]
    public static void ForEachIndexedLocal<T, TLocal>(
        GThread thread, long start, int count, ulong[] ending,
        Func<TLocal> localInit, Func<T, ParallelLoopState, long, TLocal, TLocal> body, Action<TLocal> localFinally, Func<int, T> source) =>
        ForLongLocal(thread, start, count, ending, localInit, (i, state, local) => body(source((int)i), state, i, local), localFinally);

    [CudafyLaunchBounds(BlockSize)]
    public static void ForRanges<T>(
        GThread thread, int from, int to, ulong[] ending, Action<Tuple<T, T>, ParallelLoopState> body, Func<int, Tuple<T, T>> source) =>
        ForEach(thread, from, to, ending, body, source);

    [CudafyLaunchBounds(BlockSize)]
    public static void ForRangesLocal<T, TLocal>(
        GThread thread, long start, int count, ulong[] ending, Func<TLocal> localInit,
        Func<Tuple<T, T>, ParallelLoopState, TLocal, TLocal> body, Action<TLocal> localFinally, Func<int, Tuple<T, T>> source) =>
        ForEachLocal(thread, start, count, ending, localInit, body, localFinally, source);

    private static void Enter(ulong[] ending, long index, Action<ParallelLoopState> round)
    {
        ParallelLoopState state = LoopStates.Of(ending, index);
        if (!state.ShouldExitCurrentIteration)
        {
            round(state);
        }
    }
}
