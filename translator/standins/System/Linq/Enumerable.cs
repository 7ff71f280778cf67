using System.Collections.Generic;
using Cudafy.StandIns;

namespace System.Linq;

/// <summary>Not static, so that it can list an interface for each type of number.</summary>
public sealed partial class Enumerable :
    ITotals<int, double>, ITotals<long, double>, ITotals<float, float>, ITotals<double, double>, ITotals<decimal, decimal>
{
    public static IEnumerable<T> Empty<T>() => Array.Empty<T>();
    public static IEnumerable<T> AsEnumerable<T>(IEnumerable<T> source) => source;

    public static IEnumerable<int> Range(int start, int count)
    {
        Op.Check<ArgumentOutOfRangeException>(count >= 0 && (long)start + count - 1 <= int.MaxValue);
        return new Generated<int>(count, i => start + i);
    }

    public static IEnumerable<T> Repeat<T>(T element, int count)
    {
        Op.Check<ArgumentOutOfRangeException>(count >= 0);
        return new Generated<T>(count, _ => element);
    }

    public static IEnumerable<TOut> Select<T, TOut>(IEnumerable<T> source, Func<T, TOut> map) => Given(source) is IIndexed<T> indexed
        ? new Window<T, TOut>(indexed, 0, int.MaxValue, map)
        : Select(source, (item, _) => map(item));

    public static IEnumerable<TOut> Select<T, TOut>(IEnumerable<T> source, Func<T, int, TOut> map) =>
        new Stage<T, TOut>(Given(source), (_, _, _) => Verdict.Keep, map);

    public static IEnumerable<T> Where<T>(IEnumerable<T> source, Func<T, bool> test) => Where(source, (item, _) => test(item));

    public static IEnumerable<T> Where<T>(IEnumerable<T> source, Func<T, int, bool> test) =>
        Filter(source, (item, index, _) => test(item, index) ? Verdict.Keep : Verdict.Drop);

    public static IEnumerable<T> Take<T>(IEnumerable<T> source, int count) => Given(source) is IIndexed<T> indexed
        ? new Window<T, T>(indexed, 0, Math.Max(count, 0), item => item)
        : new Stage<T, T>(Given(source), (_, _, _) => Verdict.Keep, (item, _) => item, Math.Max(count, 0));

    public static IEnumerable<T> Skip<T>(IEnumerable<T> source, int count) => Given(source) is IIndexed<T> indexed
        ? new Window<T, T>(indexed, Math.Max(count, 0), int.MaxValue, item => item)
        : Where(source, (_, index) => index >= count);

    public static IEnumerable<T> TakeWhile<T>(IEnumerable<T> source, Func<T, bool> test) =>
        Filter(source, (item, _, _) => test(item) ? Verdict.Keep : Verdict.Stop);

    public static IEnumerable<T> SkipWhile<T>(IEnumerable<T> source, Func<T, bool> test) =>
        Filter(source, (item, _, kept) => kept == 0 && test(item) ? Verdict.Drop : Verdict.Keep);

    public static IEnumerable<TOut> SelectMany<T, TOut>(IEnumerable<T> source, Func<T, IEnumerable<TOut>> part) =>
        SelectMany(source, part, (_, inner) => inner);

    public static IEnumerable<TOut> SelectMany<T, TPart, TOut>(IEnumerable<T> source, Func<T, IEnumerable<TPart>> part, Func<T, TPart, TOut> join) =>
        new Flattened<T, TPart, TOut>(Given(source), part, join);

    public static IEnumerable<T> Concat<T>(IEnumerable<T> first, IEnumerable<T> second) => new Joined<T>(Given(first), Given(second));

    public static IEnumerable<T> Append<T>(IEnumerable<T> source, T element) => Concat(source, Repeat(element, 1));
    public static IEnumerable<T> Prepend<T>(IEnumerable<T> source, T element) => Concat(Repeat(element, 1), source);
    public static IEnumerable<(int, T)> Index<T>(IEnumerable<T> source) => Select(source, (item, index) => (index, item));

    public static IEnumerable<T> OfType<T>(Collections.IEnumerable source)
    {
        foreach (object? item in source)
        {
            if (item is T wanted)
                yield return wanted;
        }
    }

    public static IEnumerable<TOut> Zip<TFirst, TSecond, TOut>(IEnumerable<TFirst> first, IEnumerable<TSecond> second, Func<TFirst, TSecond, TOut> join) =>
        new Zipped<TFirst, TSecond, TOut>(Given(first), Given(second), join);

    public static IEnumerable<(TFirst, TSecond)> Zip<TFirst, TSecond>(IEnumerable<TFirst> first, IEnumerable<TSecond> second) =>
        Zip(first, second, (one, other) => (one, other));

    internal static IEnumerable<T> Given<T>(IEnumerable<T> source)
    {
        Op.Check<ArgumentNullException>(source is not null);
        return Op.NotNull(source!);
    }

    private static IEnumerable<T> Filter<T>(IEnumerable<T> source, Func<T, int, int, Verdict> judge) =>
        new Stage<T, T>(Given(source), judge, (item, _) => item);
}
