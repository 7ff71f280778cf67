using System.Runtime.CompilerServices;
using Cudafy.StandIns;

namespace System;

public abstract class Array
{
    public extern int Length { get; }
    public extern long LongLength { get; }
    public extern int Rank { get; }

    public extern int GetLength(int dimension);

    public static T[] Empty<T>() => Op.MakeArray(ref Unsafe.NullRef<T>(), 0);
    public static void Fill<T>(T[] array, T value) => array.AsSpan().Fill(value);
    public static void Fill<T>(T[] array, T value, int start, int count) => array.AsSpan(start, count).Fill(value);
    public static int IndexOf<T>(T[] array, T value) => array.AsSpan().IndexOf(value);
    public static int LastIndexOf<T>(T[] array, T value) => array.AsSpan().LastIndexOf(value);
    public static int BinarySearch<T>(T[] array, T value) => Elements.BinarySearch<T>(array, value);
    public static void Reverse<T>(T[] array) => array.AsSpan().Reverse();
    public static void Reverse<T>(T[] array, int start, int count) => Part(array, start, count).Reverse();
    public static void Sort<T>(T[] array) => array.AsSpan().Sort();
    public static void Sort<T>(T[] array, int start, int count) => Part(array, start, count).Sort();
    public static void Sort<T>(T[] array, Comparison<T> comparison) => array.AsSpan().Sort(comparison);
    public static void Sort<TKey, TItem>(TKey[] keys, TItem[] items) => Sort(keys, items, 0, keys.Length);
    public static int FindIndex<T>(T[] array, Predicate<T> test) => Elements.FindFirst(array, test);
    public static int FindLastIndex<T>(T[] array, Predicate<T> test) => Elements.FindLast(array, test);
    public static bool Exists<T>(T[] array, Predicate<T> test) => FindIndex(array, test) >= 0;
    public static bool TrueForAll<T>(T[] array, Predicate<T> test) => !Exists(array, x => !test(x));
    public static T Find<T>(T[] array, Predicate<T> test) => FindIndex(array, test) is >= 0 and int i ? array[i] : default!;
    public static void ForEach<T>(T[] array, Action<T> action) => Exists(array, x => { action(x); return false; });
    public static TOut[] ConvertAll<T, TOut>(T[] array, Converter<T, TOut> map) => Linq.Enumerable.ToArray(new Linq.Generated<TOut>(array.Length, i => map(array[i])));

    public static void Resize<T>(ref T[] array, int length)
    {
        Op.Check<ArgumentOutOfRangeException>(length >= 0);
        if (array is not null && array.Length == length)
            return;
        var resized = new T[length];
        array!.AsSpan(0, Math.Min(length, array!.Length)).CopyTo(resized);
        array = resized;
    }

    public static int IndexOf<T>(T[] array, T value, int start) => IndexOf(array, value, start, array.Length - start);

    public static int IndexOf<T>(T[] array, T value, int start, int count) =>
        array.AsSpan(start, count).IndexOf(value) is >= 0 and int i ? start + i : -1;

    public static int BinarySearch<T>(T[] array, int start, int count, T value)
    {
        int found = Elements.BinarySearch<T>(Part(array, start, count), value);
        return found >= 0 ? found + start : found - start;
    }

    public static void Sort<TKey, TItem>(TKey[] keys, TItem[]? items, int start, int count)
    {
        if (items is null)
            Part(keys, start, count).Sort();
        else
            Part(keys, start, count).Sort(Part(items, start, count));
    }

    private static Span<T> Part<T>(T[] array, int start, int count)
    {
        Op.Check<ArgumentOutOfRangeException>((start | count) >= 0);
        Op.Check<ArgumentException>(count <= array.Length - start);
        return new(ref Op.Offset(in Op.Data(array), start), count);
    }
}
