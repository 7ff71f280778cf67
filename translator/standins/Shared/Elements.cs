using System;

namespace Cudafy.StandIns;

/// <summary>Algorithms on runs of elements, behind the members of spans, arrays and strings.</summary>
internal static class Elements
{
    public static void CheckRange(int start, int count, int length) =>
        Op.Check<ArgumentOutOfRangeException>((uint)start <= (uint)length && (uint)count <= (uint)(length - start));

    public static void Fill<T>(ref T first, int count, T value)
    {
        for (int i = 0; i < count; i++)
            Op.Offset(ref first, i) = value;
    }

    /// <summary>The runs may overlap.</summary>
    public static void Move<T>(ref readonly T source, ref T destination, int count)
    {
        if ((nuint)(Op.Address(ref destination) - Op.Address(in source)) >= (nuint)count * (nuint)Op.SizeOf<T>())
        {
            for (int i = 0; i < count; i++)
                Op.Offset(ref destination, i) = Op.Offset(in source, i);
        }
        else
        {
            for (int i = count - 1; i >= 0; i--)
                Op.Offset(ref destination, i) = Op.Offset(in source, i);
        }
    }

    /// <summary>A longer copy. A null array counts as empty.</summary>
    public static T[] Grown<T>(T[] array, int length)
    {
        var longer = new T[length];
        for (int i = 0; i < array.Length; i++)
            Op.Offset(ref Op.Data(longer), i) = Op.Offset(ref Op.Data(array), i);
        return longer;
    }

    public static void Swap<T>(Span<T> span, int i, int j) => (span.At(i), span.At(j)) = (span.At(j), span.At(i));

    public static int FindFirst<T>(ReadOnlySpan<T> span, Predicate<T> test)
    {
        for (int i = 0; i < span.Length; i++)
        {
            if (test(span.At(i)))
                return i;
        }
        return -1;
    }

    public static int FindLast<T>(ReadOnlySpan<T> span, Predicate<T> test)
    {
        int i = span.Length - 1;
        while (i >= 0 && !test(span.At(i)))
            i--;
        return i;
    }

    public static int BinarySearch<T>(ReadOnlySpan<T> span, T value)
    {
        int low = 0, high = span.Length - 1;
        while (low <= high)
        {
            int middle = (low + high) >>> 1, order = Op.DefaultCompare(span.At(middle), value);
            if (order == 0)
                return middle;
            if (order < 0)
                low = middle + 1;
            else
                high = middle - 1;
        }
        return ~low;
    }
}
