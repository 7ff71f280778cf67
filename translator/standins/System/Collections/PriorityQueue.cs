using Cudafy.StandIns;

namespace System.Collections.Generic;

/// <summary>Only one that an iteration makes. With four children to a node, equal priorities leave in .NET's order.</summary>
public class PriorityQueue<TElement, TPriority>
{
    private const int Children = 4;

    private readonly List<(TElement Element, TPriority Priority)> _heap;

    public PriorityQueue() => _heap = new();
    public PriorityQueue(int capacity) => _heap = new(capacity);

    public int Count => _heap.Count;

    public void Clear() => _heap.Clear();
    public TElement Peek() => TryPeek(out TElement element, out _) ? element : throw new InvalidOperationException("Queue empty.");
    public TElement Dequeue() => TryDequeue(out TElement element, out _) ? element : throw new InvalidOperationException("Queue empty.");

    public void Enqueue(TElement element, TPriority priority)
    {
        _heap.Add((element, priority));
        for (int at = Count - 1; at > 0 && Precedes(at, (at - 1) / Children); at = (at - 1) / Children)
            Elements.Swap(_heap.Items, at, (at - 1) / Children);
    }

    public bool TryPeek(out TElement element, out TPriority priority)
    {
        (element, priority) = Count > 0 ? _heap[0] : default;
        return Count > 0;
    }

    public bool TryDequeue(out TElement element, out TPriority priority)
    {
        if (!TryPeek(out element, out priority))
            return false;
        _heap[0] = _heap[Count - 1];
        _heap.SetCount(Count - 1);
        for (int at = 0, least; (least = LeastChildOf(at)) < Count && Precedes(least, at); at = least)
            Elements.Swap(_heap.Items, at, least);
        return true;
    }

    private bool Precedes(int one, int other) => Op.DefaultCompare(_heap.Items.At(one).Priority, _heap.Items.At(other).Priority) < 0;

    private int LeastChildOf(int parent)
    {
        int least = Children * parent + 1;
        for (int child = least + 1, end = Math.Min(least + Children, Count); child < end; child++)
            least = Precedes(child, least) ? child : least;
        return least;
    }
}
