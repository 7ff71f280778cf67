// Only those that an iteration makes for itself. Their fields are not the real ones.

namespace System.Collections.Generic;

public class Stack<T>
{
    private readonly List<T> _items;

    public Stack() => _items = new();
    public Stack(int capacity) => _items = new(capacity);
    public Stack(IEnumerable<T> items) => _items = new(items);

    public int Count => _items.Count;

    public void Clear() => _items.Clear();
    public bool Contains(T item) => _items.Contains(item);
    public void Push(T item) => _items.Add(item);
    public T Peek() => TryPeek(out T item) ? item : throw new InvalidOperationException("Stack empty.");
    public T Pop() => TryPop(out T item) ? item : throw new InvalidOperationException("Stack empty.");

    public bool TryPeek(out T item)
    {
        item = Count > 0 ? _items[Count - 1] : default!;
        return Count > 0;
    }

    public bool TryPop(out T item)
    {
        bool exists = TryPeek(out item);
        _items.SetCount(exists ? Count - 1 : 0);
        return exists;
    }
}

public class Queue<T>
{
    private readonly List<T> _items;
    private int _head;

    public Queue() => _items = new();
    public Queue(int capacity) => _items = new(capacity);
    public Queue(IEnumerable<T> items) => _items = new(items);

    public int Count => _items.Count - _head;

    public void Clear() => _head = _items.Count;
    public T Peek() => TryPeek(out T item) ? item : throw new InvalidOperationException("Queue empty.");
    public T Dequeue() => TryDequeue(out T item) ? item : throw new InvalidOperationException("Queue empty.");

    public void Enqueue(T item)
    {
        if (_items.Count == _items.Capacity && _head > Count)
        {
            _items.RemoveRange(0, _head);
            _head = 0;
        }
        _items.Add(item);
    }

    public bool TryPeek(out T item)
    {
        item = Count > 0 ? _items[_head] : default!;
        return Count > 0;
    }

    public bool TryDequeue(out T item)
    {
        bool exists = TryPeek(out item);
        _head += exists ? 1 : 0;
        return exists;
    }
}
