using System.Collections.Generic;
using Cudafy.StandIns;

namespace System.Linq;

// The methods that go through their sequence at once.
public sealed partial class Enumerable
{
    public static bool Any<T>(IEnumerable<T> source) => Any(source, _ => true);
    public static bool Any<T>(IEnumerable<T> source, Func<T, bool> test) => !All(source, item => !test(item));
    public static bool All<T>(IEnumerable<T> source, Func<T, bool> test) => Sequences.Walk(Given(source), test);

    public static bool Contains<T>(IEnumerable<T> source, T value) =>
        Given(source) is ICollection<T> collection ? collection.Contains(value) : Any(source, item => Op.DefaultEquals(item, value));

    public static int Count<T>(IEnumerable<T> source) =>
        Given(source) is ICollection<T> collection ? collection.Count : Count(source, _ => true);

    public static int Count<T>(IEnumerable<T> source, Func<T, bool> test) => Aggregate(source, 0, (count, item) => test(item) ? count + 1 : count);
    public static long LongCount<T>(IEnumerable<T> source) => Aggregate(source, 0L, (count, _) => count + 1);

    public static T First<T>(IEnumerable<T> source) => OrEmpty(TryFirst(source, _ => true));
    public static T First<T>(IEnumerable<T> source, Func<T, bool> test) => OrUnmatched(TryFirst(source, test));
    public static T FirstOrDefault<T>(IEnumerable<T> source) => TryFirst(source, _ => true).Value;
    public static T FirstOrDefault<T>(IEnumerable<T> source, Func<T, bool> test) => TryFirst(source, test).Value;
    public static T FirstOrDefault<T>(IEnumerable<T> source, T otherwise) => FirstOrDefault(source, _ => true, otherwise);

    public static T FirstOrDefault<T>(IEnumerable<T> source, Func<T, bool> test, T otherwise) =>
        TryFirst(source, test) is (true, var first) ? first : otherwise;

    public static T Last<T>(IEnumerable<T> source) => OrEmpty(TryLast(source));
    public static T LastOrDefault<T>(IEnumerable<T> source) => TryLast(source).Value;

    public static T Single<T>(IEnumerable<T> source, Func<T, bool> test) => Single(Where(source, test));

    public static T Single<T>(IEnumerable<T> source) =>
        Aggregate(source, (_, _) => throw new InvalidOperationException("Sequence contains more than one element"));

    public static T ElementAt<T>(IEnumerable<T> source, int index) =>
        index >= 0 && TryFirst(Skip(source, index), _ => true) is (true, var found) ? found : throw new ArgumentOutOfRangeException();

    public static T Aggregate<T>(IEnumerable<T> source, Func<T, T, T> combine) => OrEmpty(TryAggregate(source, combine));

    public static TTotal Aggregate<T, TTotal>(IEnumerable<T> source, TTotal seed, Func<TTotal, T, TTotal> combine)
    {
        All(source, item =>
        {
            seed = combine(seed, item);
            return true;
        });
        return seed;
    }

    public static TOut Aggregate<T, TTotal, TOut>(IEnumerable<T> source, TTotal seed, Func<TTotal, T, TTotal> combine, Func<TTotal, TOut> finish) =>
        finish(Aggregate(source, seed, combine));

    public static T Min<T>(IEnumerable<T> source) => MinBy(source, item => item);
    public static T Max<T>(IEnumerable<T> source) => MaxBy(source, item => item);
    public static TOut Min<T, TOut>(IEnumerable<T> source, Func<T, TOut> map) => Min(Select(source, map));
    public static TOut Max<T, TOut>(IEnumerable<T> source, Func<T, TOut> map) => Max(Select(source, map));
    public static T MinBy<T, TKey>(IEnumerable<T> source, Func<T, TKey> key) => Best(source, key, (next, best) => IsBelow(next, best));
    public static T MaxBy<T, TKey>(IEnumerable<T> source, Func<T, TKey> key) => Best(source, key, (next, best) => IsBelow(best, next));

    public static bool SequenceEqual<T>(IEnumerable<T> first, IEnumerable<T> second)
    {
        using IEnumerator<T> others = Given(second).GetEnumerator();
        return All(first, item => others.MoveNext() && Op.DefaultEquals(item, others.Current)) && !others.MoveNext();
    }

    public static List<T> ToList<T>(IEnumerable<T> source) => new(source);

    public static T[] ToArray<T>(IEnumerable<T> source)
    {
        if (Given(source) is not IIndexed<T> indexed)
            return ToList(source).ToArray();
        var array = new T[indexed.Count];
        for (int i = 0; i < array.Length; i++)
            Op.Offset(ref Op.Data(array), i) = indexed.At(i);
        return array;
    }

    internal static T OrEmpty<T>((bool Exists, T Value) result) =>
        result.Exists ? result.Value : throw new InvalidOperationException("Sequence contains no elements");

    private static T OrUnmatched<T>((bool Exists, T Value) result) =>
        result.Exists ? result.Value : throw new InvalidOperationException("Sequence contains no matching element");

    private static (bool Exists, T Value) TryFirst<T>(IEnumerable<T> source, Func<T, bool> test)
    {
        T last = default!;
        return Any(source, item => test(last = item)) ? (true, last) : default;
    }

    private static (bool Exists, T Value) TryLast<T>(IEnumerable<T> source) => Given(source) is IIndexed<T> indexed
        ? indexed.Count > 0 ? (true, indexed.At(indexed.Count - 1)) : default
        : TryAggregate(source, (_, item) => item);

    private static (bool Exists, T Value) TryAggregate<T>(IEnumerable<T> source, Func<T, T, T> combine) =>
        Aggregate(source, (Exists: false, Value: default(T)!), (total, item) => (true, total.Exists ? combine(total.Value, item) : item));

    // NaN is below every number.
    private static bool IsBelow<T>(T x, T y) => typeof(T) == typeof(float) || typeof(T) == typeof(double)
        ? Op.Equal(y, y) && !Op.LessOrEqual(y, x)
        : Op.DefaultCompare(x, y) < 0;

    // A null key loses to any other, and where there could be one, no elements give null.
    private static T Best<T, TKey>(IEnumerable<T> source, Func<T, TKey> key, Func<TKey, TKey, bool> beats)
    {
        (bool Exists, T Value) best = default;
        TKey bestKey = default!;
        All(source, item =>
        {
            TKey next = key(item);
            if (!best.Exists || (next is not null && (bestKey is null || beats(next, bestKey))))
                (best, bestKey) = ((true, item), next);
            return true;
        });
        return default(T) is null ? best.Value : OrEmpty(best);
    }
}
