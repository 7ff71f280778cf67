using System;
using System.Numerics;

namespace Cudafy.StandIns;

/// <summary>
/// Introsort, with .NET's pivots and thresholds, so that equal keys end up in .NET's order. Items may be empty.
/// </summary>
internal readonly ref struct Sorting<T, TItem>(Span<T> keys, Span<TItem> items)
{
    private const int ShortRun = 16;

    private readonly Span<T> _keys = keys;
    private readonly Span<TItem> _items = items;

    /// <summary>Gives their number.</summary>
    public int MoveNaNsToFront()
    {
        int count = 0;
        if (typeof(T) == typeof(float) || typeof(T) == typeof(double) || typeof(T) == typeof(Half))
        {
            for (int i = 0; i < _keys.Length; i++)
            {
                if (_keys.At(i) is float.NaN or double.NaN || (_keys.At(i) is Half half && (float)half is float.NaN))
                    Swap(count++, i);
            }
        }
        return count;
    }

    public void Sort(int start, Comparison<T> compare)
    {
        if (_keys.Length <= ShortRun)
            SortShort(start, _keys.Length, compare);
        else
            SortLong(start, compare);
    }

    // No recursion, since a GPU thread has little stack. The longer part waits, so few do.
    private void SortLong(int start, Comparison<T> compare)
    {
        Span<(int, int, int)> waiting = stackalloc (int, int, int)[28];
        int end = _keys.Length, splitsLeft = 2 * (BitOperations.Log2((uint)(end - start)) + 1);
        for (int count = 0; ; (start, end, splitsLeft) = waiting.At(--count))
        {
            while (end - start > ShortRun && splitsLeft > 0)
            {
                int pivot = Partition(start, end - 1, compare);
                splitsLeft--;
                bool isLeftLonger = pivot - start > end - pivot;
                waiting.At(count++) = isLeftLonger ? (start, pivot, splitsLeft) : (pivot + 1, end, splitsLeft);
                (start, end) = isLeftLonger ? (pivot + 1, end) : (start, pivot);
            }
            if (end - start > ShortRun)
                SortAsHeap(start, end - start, compare);
            else
                SortShort(start, end, compare);
            if (count == 0)
                return;
        }
    }

    private void SortShort(int start, int end, Comparison<T> compare)
    {
        if (end - start == 3)
        {
            OrderThree(start, start + 1, start + 2, compare);
            return;
        }
        for (int next = start + 1; next < end; next++)
        {
            for (int i = next; i > start && compare(_keys.At(i), _keys.At(i - 1)) < 0; i--)
                Swap(i, i - 1);
        }
    }

    private void OrderThree(int first, int middle, int last, Comparison<T> compare)
    {
        for (int pair = 0; pair < 3; pair++)
        {
            int low = pair < 2 ? first : middle, high = pair < 1 ? middle : last;
            if (compare(_keys.At(low), _keys.At(high)) > 0)
                Swap(low, high);
        }
    }

    // Gives the pivot's place. Only a comparison that contradicts itself can lead out of the run.
    private int Partition(int first, int last, Comparison<T> compare)
    {
        int middle = first + (last - first) / 2, left = first, right = last - 1;
        OrderThree(first, middle, last, compare);
        T pivot = _keys.At(middle);
        Swap(middle, right);
        while (left < right)
        {
            do
            {
                if (left++ == last)
                    throw new ArgumentException();
            }
            while (compare(_keys.At(left), pivot) < 0);
            do
            {
                if (right-- == first)
                    throw new ArgumentException();
            }
            while (compare(pivot, _keys.At(right)) < 0);
            if (left < right)
                Swap(left, right);
        }
        Swap(left, last - 1);
        return left;
    }

    // The first steps build the heap, and the others take its top.
    private void SortAsHeap(int start, int count, Comparison<T> compare)
    {
        for (int unbuilt = count / 2; count > 1;)
        {
            if (unbuilt > 0)
                unbuilt--;
            else
                Swap(start, start + --count);
            for (int root = unbuilt, child; root < count / 2; root = child)
            {
                child = 2 * root + 1;
                if (child + 1 < count && compare(_keys.At(start + child), _keys.At(start + child + 1)) < 0)
                    child++;
                if (compare(_keys.At(start + root), _keys.At(start + child)) >= 0)
                    break;
                Swap(start + root, start + child);
            }
        }
    }

    private void Swap(int i, int j)
    {
        Elements.Swap(_keys, i, j);
        if (!_items.IsEmpty)
            Elements.Swap(_items, i, j);
    }
}
