using System.Collections.Generic;
using Cudafy.StandIns;

namespace System.Linq;

public interface IOrderedEnumerable<out T> : IEnumerable<T>;

// The methods that keep the elements that they have seen.
public sealed partial class Enumerable
{
    public static IOrderedEnumerable<T> Order<T>(IEnumerable<T> source) => OrderBy(source, item => item);
    public static IOrderedEnumerable<T> OrderDescending<T>(IEnumerable<T> source) => OrderByDescending(source, item => item);
    public static IOrderedEnumerable<T> OrderBy<T, TKey>(IEnumerable<T> source, Func<T, TKey> key) => new Ordered<T>(Given(source), By(key, 1));
    public static IOrderedEnumerable<T> OrderByDescending<T, TKey>(IEnumerable<T> source, Func<T, TKey> key) => new Ordered<T>(Given(source), By(key, -1));
    public static IOrderedEnumerable<T> ThenBy<T, TKey>(IOrderedEnumerable<T> source, Func<T, TKey> key) => ((Ordered<T>)source).Then(By(key, 1));
    public static IOrderedEnumerable<T> ThenByDescending<T, TKey>(IOrderedEnumerable<T> source, Func<T, TKey> key) => ((Ordered<T>)source).Then(By(key, -1));
    public static IEnumerable<T> Reverse<T>(IEnumerable<T> source) => new Ordered<T>(Given(source), _ => (one, other) => other - one);
    public static IEnumerable<T> Reverse<T>(T[] source) => Reverse((IEnumerable<T>)source);
    public static HashSet<T> ToHashSet<T>(IEnumerable<T> source) => new(source);
    public static IEnumerable<T> Distinct<T>(IEnumerable<T> source) => SelectMany(Range(0, 1), _ => Where(source, new HashSet<T>().Add));

    // Each key is worked out once.
    private static Func<T[], Comparison<int>> By<T, TKey>(Func<T, TKey> key, int direction) => items =>
    {
        TKey[] keys = ToArray(Select(items, key));
        return (one, other) => direction > 0 ? Op.DefaultCompare(keys[one], keys[other]) : Op.DefaultCompare(keys[other], keys[one]);
    };
}

/// <param name="prepare">Takes the elements, and gives what compares two by their indices.</param>
internal sealed class Ordered<T>(IEnumerable<T> source, Func<T[], Comparison<int>> prepare) : Sequence<T>, IOrderedEnumerable<T>
{
    public override bool Walk(Func<T, bool> visit) => Sorted().Walk(visit);
    public override IEnumerator<T> GetEnumerator() => Sorted().GetEnumerator();

    public Ordered<T> Then(Func<T[], Comparison<int>> next) => new(source, items =>
    {
        (Comparison<int> first, Comparison<int> second) = (prepare(items), next(items));
        return (one, other) => first(one, other) is not 0 and int order ? order : second(one, other);
    });

    private Generated<T> Sorted()
    {
        T[] items = Enumerable.ToArray(source);
        Comparison<int> compare = prepare(items);
        int[] indices = Enumerable.ToArray(Enumerable.Range(0, items.Length));
        indices.AsSpan().Sort((one, other) => compare(one, other) is not 0 and int order ? order : one - other);
        return new(items.Length, i => items[indices[i]]);
    }
}
