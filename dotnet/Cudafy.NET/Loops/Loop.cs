namespace Cudafy.Loops;

/// <summary>One iteration as C#. The state is null unless the loop has one.</summary>
internal delegate void Round(long plane, long row, long column, ParallelLoopState state);

/// <summary>What a call of <c>For</c> or <c>ForEach</c> asks for, whichever overload it is.</summary>
internal sealed class Loop
{
    private Loop(Delegate kernel, Dealing dealing, Box range, Delegate[] lambdas, Round round)
    {
        if (Array.IndexOf(lambdas, null) is >= 0 and int missing)
        {
            throw new ArgumentNullException(kernel.Method.GetParameters()[^(lambdas.Length - missing)].Name);
        }
        (Kernel, Dealing, Range, Lambdas, Round) = (kernel, dealing, range, lambdas, round);
    }

    public Delegate Kernel { get; }

    public Dealing Dealing { get; }

    public Box Range { get; }

    public Delegate[] Lambdas { get; }

    public Round Round { get; }

    /// <summary>As C#, these run before and after all rounds.</summary>
    public (Action Init, Action Finally)? Local { get; private init; }

    public bool HasState => Kernel.Method.DeclaringType == typeof(StateKernels);

    public static Loop For(int from, int to, Action<int> body) =>
        new(ForKernels.For, Dealing.Ints, new(from, to), [body], (_, _, i, _) => body((int)i));

    public static Loop For(long from, long to, Action<long> body) =>
        new(ForKernels.ForLong, Dealing.Longs, new(from, to), [body], (_, _, i, _) => body(i));

    public static Loop For(Extent rows, Extent columns, Action<int, int> body) =>
        new(ForKernels.For2D, Dealing.Pairs, new(Extent.One, rows, columns), [body], (_, row, column, _) => body((int)row, (int)column));

    public static Loop For(Extent planes, Extent rows, Extent columns, Action<int, int, int> body) => new(
        ForKernels.For3D, Dealing.Triples, new(planes, rows, columns), [body], (plane, row, column, _) => body((int)plane, (int)row, (int)column));

    public static Loop For(int from, int to, Action<int, ParallelLoopState> body) =>
        new(StateKernels.For, Dealing.Ints, new(from, to), [body], (_, _, i, state) => body((int)i, state));

    public static Loop For(long from, long to, Action<long, ParallelLoopState> body) =>
        new(StateKernels.ForLong, Dealing.Longs, new(from, to), [body], (_, _, i, state) => body(i, state));

    public static Loop For<TLocal>(int from, int to, Func<TLocal> init, Func<int, ParallelLoopState, TLocal, TLocal> body, Action<TLocal> end) =>
        WithLocal(StateKernels.ForLocal<TLocal>, new(from, to), [init, body, end], init, (i, state, local) => body((int)i, state, local), end);

    public static Loop For<TLocal>(long from, long to, Func<TLocal> init, Func<long, ParallelLoopState, TLocal, TLocal> body, Action<TLocal> end) =>
        WithLocal(StateKernels.ForLongLocal<TLocal>, new(from, to), [init, body, end], init, body, end);

    public static Loop ForEach<T>(ItemSource<T> items, Action<T> body) =>
        new(ForKernels.ForEach<T>, Dealing.Ints, items.Range, [body, items.At], (_, _, i, _) => body(items.At((int)i)));

    public static Loop ForEach<T>(ItemSource<T> items, Action<T, ParallelLoopState> body) =>
        new(StateKernels.ForEach<T>, Dealing.Ints, items.Range, [body, items.At], (_, _, i, state) => body(items.At((int)i), state));

    public static Loop ForEach<T>(ItemSource<T> items, Action<T, ParallelLoopState, long> body) =>
        new(StateKernels.ForEachIndexed<T>, Dealing.Ints, items.Range, [body, items.At], (_, _, i, state) => body(items.At((int)i), state, i));

    public static Loop ForEach<T, TLocal>(
        ItemSource<T> items, Func<TLocal> init, Func<T, ParallelLoopState, TLocal, TLocal> body, Action<TLocal> end) => WithLocal(
            StateKernels.ForEachLocal<T, TLocal>, items.Range, [init, body, end, items.At],
            init, (i, state, local) => body(items.At((int)i), state, local), end);

    public static Loop ForEach<T, TLocal>(
        ItemSource<T> items, Func<TLocal> init, Func<T, ParallelLoopState, long, TLocal, TLocal> body, Action<TLocal> end) => WithLocal(
            StateKernels.ForEachIndexedLocal<T, TLocal>, items.Range, [init, body, end, items.At],
            init, (i, state, local) => body(items.At((int)i), state, i, local), end);

    public static Loop ForEach<T>(RangeSource<T> ranges, Action<Tuple<T, T>> body) =>
        new(ForKernels.ForRanges<T>, Dealing.Ints, ranges.Range, [body, ranges.At], (_, _, i, _) => body(ranges.At((int)i)));

    public static Loop ForEach<T>(RangeSource<T> ranges, Action<Tuple<T, T>, ParallelLoopState> body) =>
        new(StateKernels.ForRanges<T>, Dealing.Ints, ranges.Range, [body, ranges.At], (_, _, i, state) => body(ranges.At((int)i), state));

    public static Loop ForEach<T, TLocal>(
        RangeSource<T> ranges, Func<TLocal> init, Func<Tuple<T, T>, ParallelLoopState, TLocal, TLocal> body, Action<TLocal> end) => WithLocal(
            StateKernels.ForRangesLocal<T, TLocal>, ranges.Range, [init, body, end, ranges.At],
            init, (i, state, local) => body(ranges.At((int)i), state, local), end);

    private static Loop WithLocal<TLocal>(
        Delegate kernel, Box range, Delegate[] lambdas, Func<TLocal> init, Func<long, ParallelLoopState, TLocal, TLocal> body, Action<TLocal> end)
    {
        TLocal local = default!;
        return new(kernel, Dealing.Strides, range, lambdas, (_, _, i, state) => local = body(i, state, local))
        {
            Local = (() => local = init(), () => end(local)),
        };
    }
}
