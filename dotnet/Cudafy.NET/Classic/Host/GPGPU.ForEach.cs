using System.Collections.Concurrent;
using Cudafy.Loops;

namespace Cudafy.Host;

// Parallel.ForEach's overloads.
public abstract partial class GPGPU
{
    /// <summary>Runs the body for each item. Any source but an array or a device array is first read to its end.</summary>
    [LambdaKernel(typeof(ForKernels), nameof(ForKernels.ForEach))]
    [LambdaSource(typeof(ItemSource<>), nameof(ItemSource<>.At))]
    public ParallelLoopResult ForEach<T>(IEnumerable<T> source, Action<T> body) => _loops.Run(Loop.ForEach(Items(source), body));

    /// <summary>The same, until the options' token is cancelled.</summary>
    [LambdaKernel(typeof(ForKernels), nameof(ForKernels.ForEach))]
    [LambdaSource(typeof(ItemSource<>), nameof(ItemSource<>.At))]
    public ParallelLoopResult ForEach<T>(IEnumerable<T> source, ParallelOptions parallelOptions, Action<T> body) =>
        _loops.Run(Loop.ForEach(Items(source), body), TokenOf(parallelOptions));

    /// <summary>Runs the body for each item, until it stops or breaks the loop.</summary>
    [LambdaKernel(typeof(StateKernels), nameof(StateKernels.ForEach))]
    [LambdaSource(typeof(ItemSource<>), nameof(ItemSource<>.At))]
    public ParallelLoopResult ForEach<T>(IEnumerable<T> source, Action<T, ParallelLoopState> body) =>
        _loops.Run(Loop.ForEach(Items(source), body));

    /// <summary>The same, until the options' token is cancelled.</summary>
    [LambdaKernel(typeof(StateKernels), nameof(StateKernels.ForEach))]
    [LambdaSource(typeof(ItemSource<>), nameof(ItemSource<>.At))]
    public ParallelLoopResult ForEach<T>(IEnumerable<T> source, ParallelOptions parallelOptions, Action<T, ParallelLoopState> body) =>
        _loops.Run(Loop.ForEach(Items(source), body), TokenOf(parallelOptions));

    /// <summary>Runs the body for each item and its index, until it stops or breaks the loop.</summary>
    [LambdaKernel(typeof(StateKernels), nameof(StateKernels.ForEachIndexed))]
    [LambdaSource(typeof(ItemSource<>), nameof(ItemSource<>.At))]
    public ParallelLoopResult ForEach<T>(IEnumerable<T> source, Action<T, ParallelLoopState, long> body) =>
        _loops.Run(Loop.ForEach(Items(source), body));

    /// <summary>The same, until the options' token is cancelled.</summary>
    [LambdaKernel(typeof(StateKernels), nameof(StateKernels.ForEachIndexed))]
    [LambdaSource(typeof(ItemSource<>), nameof(ItemSource<>.At))]
    public ParallelLoopResult ForEach<T>(IEnumerable<T> source, ParallelOptions parallelOptions, Action<T, ParallelLoopState, long> body) =>
        _loops.Run(Loop.ForEach(Items(source), body), TokenOf(parallelOptions));

    /// <summary>Runs the body for each item, with a value for each of the device's threads. All three lambdas run there.</summary>
    [LambdaKernel(typeof(StateKernels), nameof(StateKernels.ForEachLocal))]
    [LambdaSource(typeof(ItemSource<>), nameof(ItemSource<>.At))]
    public ParallelLoopResult ForEach<T, TLocal>(
        IEnumerable<T> source, Func<TLocal> localInit, Func<T, ParallelLoopState, TLocal, TLocal> body, Action<TLocal> localFinally) =>
        _loops.Run(Loop.ForEach(Items(source), localInit, body, localFinally));

    /// <summary>The same, until the options' token is cancelled.</summary>
    [LambdaKernel(typeof(StateKernels), nameof(StateKernels.ForEachLocal))]
    [LambdaSource(typeof(ItemSource<>), nameof(ItemSource<>.At))]
    public ParallelLoopResult ForEach<T, TLocal>(
        IEnumerable<T> source, ParallelOptions parallelOptions,
        Func<TLocal> localInit, Func<T, ParallelLoopState, TLocal, TLocal> body, Action<TLocal> localFinally) =>
        _loops.Run(Loop.ForEach(Items(source), localInit, body, localFinally), TokenOf(parallelOptions));

    /// <summary>Runs the body for each item and its index, with a value for each of the device's threads.</summary>
    [LambdaKernel(typeof(StateKernels), nameof(StateKernels.ForEachIndexedLocal))]
    [LambdaSource(typeof(ItemSource<>), nameof(ItemSource<>.At))]
    public ParallelLoopResult ForEach<T, TLocal>(
        IEnumerable<T> source, Func<TLocal> localInit, Func<T, ParallelLoopState, long, TLocal, TLocal> body, Action<TLocal> localFinally) =>
        _loops.Run(Loop.ForEach(Items(source), localInit, body, localFinally));

    /// <summary>The same, until the options' token is cancelled.</summary>
    [LambdaKernel(typeof(StateKernels), nameof(StateKernels.ForEachIndexedLocal))]
    [LambdaSource(typeof(ItemSource<>), nameof(ItemSource<>.At))]
    public ParallelLoopResult ForEach<T, TLocal>(
        IEnumerable<T> source, ParallelOptions parallelOptions,
        Func<TLocal> localInit, Func<T, ParallelLoopState, long, TLocal, TLocal> body, Action<TLocal> localFinally) =>
        _loops.Run(Loop.ForEach(Items(source), localInit, body, localFinally), TokenOf(parallelOptions));

    /// <summary>Runs the body for each range. One thread runs a whole range, so ask for small ones.</summary>
    [LambdaKernel(typeof(ForKernels), nameof(ForKernels.ForRanges))]
    [LambdaSource(typeof(RangeSource<>), nameof(RangeSource<>.At))]
    public ParallelLoopResult ForEach<T>(Partitioner<Tuple<T, T>> source, Action<Tuple<T, T>> body) =>
        _loops.Run(Loop.ForEach(new RangeSource<T>(source), body));

    /// <summary>The same, until the options' token is cancelled.</summary>
    [LambdaKernel(typeof(ForKernels), nameof(ForKernels.ForRanges))]
    [LambdaSource(typeof(RangeSource<>), nameof(RangeSource<>.At))]
    public ParallelLoopResult ForEach<T>(Partitioner<Tuple<T, T>> source, ParallelOptions parallelOptions, Action<Tuple<T, T>> body) =>
        _loops.Run(Loop.ForEach(new RangeSource<T>(source), body), TokenOf(parallelOptions));

    /// <summary>Runs the body for each range, until it stops or breaks the loop.</summary>
    [LambdaKernel(typeof(StateKernels), nameof(StateKernels.ForRanges))]
    [LambdaSource(typeof(RangeSource<>), nameof(RangeSource<>.At))]
    public ParallelLoopResult ForEach<T>(Partitioner<Tuple<T, T>> source, Action<Tuple<T, T>, ParallelLoopState> body) =>
        _loops.Run(Loop.ForEach(new RangeSource<T>(source), body));

    /// <summary>The same, until the options' token is cancelled.</summary>
    [LambdaKernel(typeof(StateKernels), nameof(StateKernels.ForRanges))]
    [LambdaSource(typeof(RangeSource<>), nameof(RangeSource<>.At))]
    public ParallelLoopResult ForEach<T>(
        Partitioner<Tuple<T, T>> source, ParallelOptions parallelOptions, Action<Tuple<T, T>, ParallelLoopState> body) =>
        _loops.Run(Loop.ForEach(new RangeSource<T>(source), body), TokenOf(parallelOptions));

    /// <summary>Runs the body for each range, with a value for each of the device's threads.</summary>
    [LambdaKernel(typeof(StateKernels), nameof(StateKernels.ForRangesLocal))]
    [LambdaSource(typeof(RangeSource<>), nameof(RangeSource<>.At))]
    public ParallelLoopResult ForEach<T, TLocal>(
        Partitioner<Tuple<T, T>> source,
        Func<TLocal> localInit, Func<Tuple<T, T>, ParallelLoopState, TLocal, TLocal> body, Action<TLocal> localFinally) =>
        _loops.Run(Loop.ForEach(new RangeSource<T>(source), localInit, body, localFinally));

    /// <summary>The same, until the options' token is cancelled.</summary>
    [LambdaKernel(typeof(StateKernels), nameof(StateKernels.ForRangesLocal))]
    [LambdaSource(typeof(RangeSource<>), nameof(RangeSource<>.At))]
    public ParallelLoopResult ForEach<T, TLocal>(
        Partitioner<Tuple<T, T>> source, ParallelOptions parallelOptions,
        Func<TLocal> localInit, Func<Tuple<T, T>, ParallelLoopState, TLocal, TLocal> body, Action<TLocal> localFinally) =>
        _loops.Run(Loop.ForEach(new RangeSource<T>(source), localInit, body, localFinally), TokenOf(parallelOptions));

    private ItemSource<T> Items<T>(IEnumerable<T> source) => new(Core, source);
}
