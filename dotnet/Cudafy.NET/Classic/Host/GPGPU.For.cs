using Cudafy.Loops;

namespace Cudafy.Host;

// Parallel.For's overloads, and the same for two and three indices. The build step finds their calls by the attribute.
public abstract partial class GPGPU
{
    /// <summary>
    /// Runs <paramref name="body"/> for each index on this device, in no particular order. What it captures is read
    /// now. Host arrays are copied in, and those that it writes hold their results on return.
    /// </summary>
    /// <exception cref="CudafyLanguageException">The lambda, or something that it captures, cannot go to a device.</exception>
    [LambdaKernel(typeof(ForKernels), nameof(ForKernels.For))]
    public ParallelLoopResult For(int fromInclusive, int toExclusive, Action<int> body) => _loops.For(fromInclusive, toExclusive, body);

    /// <summary>The same, until the options' token is cancelled.</summary>
    [LambdaKernel(typeof(ForKernels), nameof(ForKernels.For))]
    public ParallelLoopResult For(int fromInclusive, int toExclusive, ParallelOptions parallelOptions, Action<int> body) =>
        _loops.Run(Loop.For(fromInclusive, toExclusive, body), TokenOf(parallelOptions));

    /// <summary>Runs the body for each index.</summary>
    [LambdaKernel(typeof(ForKernels), nameof(ForKernels.ForLong))]
    public ParallelLoopResult For(long fromInclusive, long toExclusive, Action<long> body) =>
        _loops.Run(Loop.For(fromInclusive, toExclusive, body));

    /// <summary>The same, until the options' token is cancelled.</summary>
    [LambdaKernel(typeof(ForKernels), nameof(ForKernels.ForLong))]
    public ParallelLoopResult For(long fromInclusive, long toExclusive, ParallelOptions parallelOptions, Action<long> body) =>
        _loops.Run(Loop.For(fromInclusive, toExclusive, body), TokenOf(parallelOptions));

    /// <summary>
    /// Runs <paramref name="body"/> for each row and column, as <see cref="For(int, int, Action{int})"/> does for
    /// each index. Neighbouring threads get neighbouring columns, so use the column as an array's last index.
    /// </summary>
    [LambdaKernel(typeof(ForKernels), nameof(ForKernels.For2D))]
    public ParallelLoopResult For(int fromRow, int toRow, int fromColumn, int toColumn, Action<int, int> body) =>
        _loops.Run(Loop.For(new Extent(fromRow, toRow), new Extent(fromColumn, toColumn), body));

    /// <summary>The same, until the options' token is cancelled.</summary>
    [LambdaKernel(typeof(ForKernels), nameof(ForKernels.For2D))]
    public ParallelLoopResult For(
        int fromRow, int toRow, int fromColumn, int toColumn, ParallelOptions parallelOptions, Action<int, int> body) =>
        _loops.Run(Loop.For(new Extent(fromRow, toRow), new Extent(fromColumn, toColumn), body), TokenOf(parallelOptions));

    /// <summary>Runs the body for each plane, row and column. Use the column as an array's last index.</summary>
    [LambdaKernel(typeof(ForKernels), nameof(ForKernels.For3D))]
    public ParallelLoopResult For(
        int fromPlane, int toPlane, int fromRow, int toRow, int fromColumn, int toColumn, Action<int, int, int> body) =>
        _loops.Run(Loop.For(new(fromPlane, toPlane), new(fromRow, toRow), new(fromColumn, toColumn), body));

    /// <summary>The same, until the options' token is cancelled.</summary>
    [LambdaKernel(typeof(ForKernels), nameof(ForKernels.For3D))]
    public ParallelLoopResult For(
        int fromPlane, int toPlane, int fromRow, int toRow, int fromColumn, int toColumn, ParallelOptions parallelOptions,
        Action<int, int, int> body) =>
        _loops.Run(Loop.For(new(fromPlane, toPlane), new(fromRow, toRow), new(fromColumn, toColumn), body), TokenOf(parallelOptions));

    /// <summary>Runs the body for each index, until it stops or breaks the loop.</summary>
    [LambdaKernel(typeof(StateKernels), nameof(StateKernels.For))]
    public ParallelLoopResult For(int fromInclusive, int toExclusive, Action<int, ParallelLoopState> body) =>
        _loops.Run(Loop.For(fromInclusive, toExclusive, body));

    /// <summary>The same, until the options' token is cancelled.</summary>
    [LambdaKernel(typeof(StateKernels), nameof(StateKernels.For))]
    public ParallelLoopResult For(int fromInclusive, int toExclusive, ParallelOptions parallelOptions, Action<int, ParallelLoopState> body) =>
        _loops.Run(Loop.For(fromInclusive, toExclusive, body), TokenOf(parallelOptions));

    /// <summary>Runs the body for each index, until it stops or breaks the loop.</summary>
    [LambdaKernel(typeof(StateKernels), nameof(StateKernels.ForLong))]
    public ParallelLoopResult For(long fromInclusive, long toExclusive, Action<long, ParallelLoopState> body) =>
        _loops.Run(Loop.For(fromInclusive, toExclusive, body));

    /// <summary>The same, until the options' token is cancelled.</summary>
    [LambdaKernel(typeof(StateKernels), nameof(StateKernels.ForLong))]
    public ParallelLoopResult For(long fromInclusive, long toExclusive, ParallelOptions parallelOptions, Action<long, ParallelLoopState> body) =>
        _loops.Run(Loop.For(fromInclusive, toExclusive, body), TokenOf(parallelOptions));

    /// <summary>Runs the body for each index, with a value for each of the device's threads. All three lambdas run there.</summary>
    [LambdaKernel(typeof(StateKernels), nameof(StateKernels.ForLocal))]
    public ParallelLoopResult For<TLocal>(
        int fromInclusive, int toExclusive,
        Func<TLocal> localInit, Func<int, ParallelLoopState, TLocal, TLocal> body, Action<TLocal> localFinally) =>
        _loops.Run(Loop.For(fromInclusive, toExclusive, localInit, body, localFinally));

    /// <summary>The same, until the options' token is cancelled.</summary>
    [LambdaKernel(typeof(StateKernels), nameof(StateKernels.ForLocal))]
    public ParallelLoopResult For<TLocal>(
        int fromInclusive, int toExclusive, ParallelOptions parallelOptions,
        Func<TLocal> localInit, Func<int, ParallelLoopState, TLocal, TLocal> body, Action<TLocal> localFinally) =>
        _loops.Run(Loop.For(fromInclusive, toExclusive, localInit, body, localFinally), TokenOf(parallelOptions));

    /// <summary>Runs the body for each index, with a value for each of the device's threads. All three lambdas run there.</summary>
    [LambdaKernel(typeof(StateKernels), nameof(StateKernels.ForLongLocal))]
    public ParallelLoopResult For<TLocal>(
        long fromInclusive, long toExclusive,
        Func<TLocal> localInit, Func<long, ParallelLoopState, TLocal, TLocal> body, Action<TLocal> localFinally) =>
        _loops.Run(Loop.For(fromInclusive, toExclusive, localInit, body, localFinally));

    /// <summary>The same, until the options' token is cancelled.</summary>
    [LambdaKernel(typeof(StateKernels), nameof(StateKernels.ForLongLocal))]
    public ParallelLoopResult For<TLocal>(
        long fromInclusive, long toExclusive, ParallelOptions parallelOptions,
        Func<TLocal> localInit, Func<long, ParallelLoopState, TLocal, TLocal> body, Action<TLocal> localFinally) =>
        _loops.Run(Loop.For(fromInclusive, toExclusive, localInit, body, localFinally), TokenOf(parallelOptions));

    private static CancellationToken TokenOf(ParallelOptions parallelOptions)
    {
        ArgumentNullException.ThrowIfNull(parallelOptions);
        return parallelOptions.CancellationToken;
    }
}
