using Cudafy.Loops;

namespace Cudafy.Host;

// Loops that return at once. Their captures are read at the call; leave their host arrays alone until the task ends.
public abstract partial class GPGPU
{
    /// <summary>Queues the body for each index.</summary>
    [LambdaKernel(typeof(ForKernels), nameof(ForKernels.For))]
    public Task ForAsync(int fromInclusive, int toExclusive, Action<int> body, CancellationToken cancellationToken = default) =>
        _loops.RunAsync(Loop.For(fromInclusive, toExclusive, body), cancellationToken);

    /// <summary>Queues the body for each index.</summary>
    [LambdaKernel(typeof(ForKernels), nameof(ForKernels.ForLong))]
    public Task ForAsync(long fromInclusive, long toExclusive, Action<long> body, CancellationToken cancellationToken = default) =>
        _loops.RunAsync(Loop.For(fromInclusive, toExclusive, body), cancellationToken);

    /// <summary>Queues the body for each row and column.</summary>
    [LambdaKernel(typeof(ForKernels), nameof(ForKernels.For2D))]
    public Task ForAsync(
        int fromRow, int toRow, int fromColumn, int toColumn, Action<int, int> body, CancellationToken cancellationToken = default) =>
        _loops.RunAsync(Loop.For(new Extent(fromRow, toRow), new Extent(fromColumn, toColumn), body), cancellationToken);

    /// <summary>Queues the body for each plane, row and column.</summary>
    [LambdaKernel(typeof(ForKernels), nameof(ForKernels.For3D))]
    public Task ForAsync(
        int fromPlane, int toPlane, int fromRow, int toRow, int fromColumn, int toColumn,
        Action<int, int, int> body, CancellationToken cancellationToken = default) =>
        _loops.RunAsync(Loop.For(new(fromPlane, toPlane), new(fromRow, toRow), new(fromColumn, toColumn), body), cancellationToken);

    /// <summary>Queues the body for each index, until it stops or breaks the loop.</summary>
    [LambdaKernel(typeof(StateKernels), nameof(StateKernels.For))]
    public Task<ParallelLoopResult> ForAsync(
        int fromInclusive, int toExclusive, Action<int, ParallelLoopState> body, CancellationToken cancellationToken = default) =>
        _loops.RunAsync(Loop.For(fromInclusive, toExclusive, body), cancellationToken);

    /// <summary>Queues the body for each index, until it stops or breaks the loop.</summary>
    [LambdaKernel(typeof(StateKernels), nameof(StateKernels.ForLong))]
    public Task<ParallelLoopResult> ForAsync(
        long fromInclusive, long toExclusive, Action<long, ParallelLoopState> body, CancellationToken cancellationToken = default) =>
        _loops.RunAsync(Loop.For(fromInclusive, toExclusive, body), cancellationToken);

    /// <summary>Queues the body for each index, with a value for each of the device's threads.</summary>
    [LambdaKernel(typeof(StateKernels), nameof(StateKernels.ForLocal))]
    public Task<ParallelLoopResult> ForAsync<TLocal>(
        int fromInclusive, int toExclusive,
        Func<TLocal> localInit, Func<int, ParallelLoopState, TLocal, TLocal> body, Action<TLocal> localFinally,
        CancellationToken cancellationToken = default) =>
        _loops.RunAsync(Loop.For(fromInclusive, toExclusive, localInit, body, localFinally), cancellationToken);

    /// <summary>Queues the body for each index, with a value for each of the device's threads.</summary>
    [LambdaKernel(typeof(StateKernels), nameof(StateKernels.ForLongLocal))]
    public Task<ParallelLoopResult> ForAsync<TLocal>(
        long fromInclusive, long toExclusive,
        Func<TLocal> localInit, Func<long, ParallelLoopState, TLocal, TLocal> body, Action<TLocal> localFinally,
        CancellationToken cancellationToken = default) =>
        _loops.RunAsync(Loop.For(fromInclusive, toExclusive, localInit, body, localFinally), cancellationToken);

    /// <summary>Queues the body for each item.</summary>
    [LambdaKernel(typeof(ForKernels), nameof(ForKernels.ForEach))]
    [LambdaSource(typeof(ItemSource<>), nameof(ItemSource<>.At))]
    public Task ForEachAsync<T>(IEnumerable<T> source, Action<T> body, CancellationToken cancellationToken = default) =>
        _loops.RunAsync(Loop.ForEach(Items(source), body), cancellationToken);

    /// <summary>Queues the body for each item, until it stops or breaks the loop.</summary>
    [LambdaKernel(typeof(StateKernels), nameof(StateKernels.ForEach))]
    [LambdaSource(typeof(ItemSource<>), nameof(ItemSource<>.At))]
    public Task<ParallelLoopResult> ForEachAsync<T>(
        IEnumerable<T> source, Action<T, ParallelLoopState> body, CancellationToken cancellationToken = default) =>
        _loops.RunAsync(Loop.ForEach(Items(source), body), cancellationToken);

    /// <summary>Queues the body for each item and its index, until it stops or breaks the loop.</summary>
    [LambdaKernel(typeof(StateKernels), nameof(StateKernels.ForEachIndexed))]
    [LambdaSource(typeof(ItemSource<>), nameof(ItemSource<>.At))]
    public Task<ParallelLoopResult> ForEachAsync<T>(
        IEnumerable<T> source, Action<T, ParallelLoopState, long> body, CancellationToken cancellationToken = default) =>
        _loops.RunAsync(Loop.ForEach(Items(source), body), cancellationToken);

    /// <summary>Queues the body for each item, with a value for each of the device's threads.</summary>
    [LambdaKernel(typeof(StateKernels), nameof(StateKernels.ForEachLocal))]
    [LambdaSource(typeof(ItemSource<>), nameof(ItemSource<>.At))]
    public Task<ParallelLoopResult> ForEachAsync<T, TLocal>(
        IEnumerable<T> source,
        Func<TLocal> localInit, Func<T, ParallelLoopState, TLocal, TLocal> body, Action<TLocal> localFinally,
        CancellationToken cancellationToken = default) =>
        _loops.RunAsync(Loop.ForEach(Items(source), localInit, body, localFinally), cancellationToken);

    /// <summary>Queues the body for each item and its index, with a value for each of the device's threads.</summary>
    [LambdaKernel(typeof(StateKernels), nameof(StateKernels.ForEachIndexedLocal))]
    [LambdaSource(typeof(ItemSource<>), nameof(ItemSource<>.At))]
    public Task<ParallelLoopResult> ForEachAsync<T, TLocal>(
        IEnumerable<T> source,
        Func<TLocal> localInit, Func<T, ParallelLoopState, long, TLocal, TLocal> body, Action<TLocal> localFinally,
        CancellationToken cancellationToken = default) =>
        _loops.RunAsync(Loop.ForEach(Items(source), localInit, body, localFinally), cancellationToken);
}
