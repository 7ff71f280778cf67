using System.Collections.Generic;
using Cudafy.StandIns;

namespace System.Linq;

/// <summary>LINQ's overloads for one type of number. Floats are added up as doubles, and the ints of an average as longs.</summary>
internal interface ITotals<T, TAverage>
{
    static T Min(IEnumerable<T> source) => Enumerable.Min(source);
    static T Max(IEnumerable<T> source) => Enumerable.Max(source);
    static T Min<TIn>(IEnumerable<TIn> source, Func<TIn, T> map) => Enumerable.Min(source, map);
    static T Max<TIn>(IEnumerable<TIn> source, Func<TIn, T> map) => Enumerable.Max(source, map);
    static T Sum(IEnumerable<T> source) => Sum(source, item => item);
    static TAverage Average(IEnumerable<T> source) => Average(source, item => item);

    static T Sum<TIn>(IEnumerable<TIn> source, Func<TIn, T> map) =>
        typeof(T) == typeof(float) ? Number.Cast<double, T>(Total<TIn, double>(source, map).Sum) : Total<TIn, T>(source, map).Sum;

    static TAverage Average<TIn>(IEnumerable<TIn> source, Func<TIn, T> map)
    {
        if (typeof(T) == typeof(decimal))
        {
            (decimal sum, long count) = Total<TIn, decimal>(source, map);
            return Number.Cast<decimal, TAverage>(decimal.Divide(sum, new decimal(Enumerable.OrEmpty((count != 0, count)))));
        }
        return typeof(T) == typeof(int) || typeof(T) == typeof(long) ? Mean(Total<TIn, long>(source, map)) : Mean(Total<TIn, double>(source, map));
    }

    private static TAverage Mean<TSum>((TSum Sum, long Count) total) =>
        Op.Convert<double, TAverage>(Op.Convert<TSum, double>(total.Sum) / Enumerable.OrEmpty((total.Count != 0, total.Count)));

    private static (TSum Sum, long Count) Total<TIn, TSum>(IEnumerable<TIn> source, Func<TIn, T> map) =>
        Enumerable.Aggregate(source, (Sum: default(TSum)!, Count: 0L), (total, item) => (Add(total.Sum, Number.Cast<T, TSum>(map(item))), total.Count + 1));

    private static TSum Add<TSum>(TSum x, TSum y)
    {
        if (typeof(TSum) == typeof(decimal))
            return (TSum)(object)decimal.Add((decimal)(object)x!, (decimal)(object)y!);
        return typeof(TSum) == typeof(double) ? Op.Add(x, y) : Op.AddChecked(x, y);
    }
}
