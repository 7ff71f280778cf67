using System.Linq;
using Cudafy.StandIns;

namespace System.Collections.Generic;

[FromHost]
public class List<T> : IList<T>, IReadOnlyList<T>, IIndexed<T>, IGrowing
{
    private const int FirstCapacity = 4;

    private T[] _items = null!;
    private int _size;

    // Odd in a list that the device made, and new after each change. One from the host keeps its length.
    [DeviceOnly] private int _edition = 1;

    public List() { }
    public List(IEnumerable<T> items) => AddRange(items);

    public List(int capacity)
    {
        Op.Check<ArgumentOutOfRangeException>(capacity >= 0);
        _items = new T[capacity];
    }

    public int Count => _size;
    public int Capacity => _items.Length;
    internal Span<T> Items => new(ref Op.Data(_items), _size);

    public T this[int index]
    {
        get => Checked(index);
        set
        {
            Checked(index) = value;
            NoteChange();
        }
    }

    public void Add(T item)
    {
        BeginResize();
        if (Op.IsEverMade<List<T>>())
        {
            EnsureCapacity(_size + 1);
            Op.Offset(ref Op.Data(_items), _size++) = item;
        }
    }

    public void AddRange(IEnumerable<T> items) => Enumerable.All(items, item =>
    {
        Add(item);
        return true;
    });

    public void Insert(int index, T item)
    {
        Op.Check<ArgumentOutOfRangeException>((uint)index <= (uint)_size);
        Add(item);
        Elements.Move(in Items.At(index), ref Items.At(index + 1), _size - 1 - index);
        Items.At(index) = item;
    }

    public void RemoveRange(int index, int count)
    {
        Range(index, count);
        BeginResize();
        if (Op.IsEverMade<List<T>>())
        {
            _size -= count;
            Elements.Move(in Items.At(index + count), ref Items.At(index), _size - index);
        }
    }

    public void RemoveAt(int index)
    {
        Checked(index);
        RemoveRange(index, 1);
    }

    public bool Remove(T item)
    {
        int index = IndexOf(item);
        if (index >= 0)
            RemoveRange(index, 1);
        return index >= 0;
    }

    public int RemoveAll(Predicate<T> test)
    {
        int kept = 0, count = _size;
        foreach (T item in Items)
        {
            if (!test(item))
                Items.At(kept++) = item;
        }
        RemoveRange(kept, count - kept);
        return count - kept;
    }

    public int EnsureCapacity(int capacity)
    {
        if (Op.IsEverMade<List<T>>() && capacity > _items.Length)
        {
            BeginResize();
            _items = Elements.Grown(_items, Math.Max(capacity, _items.Length == 0 ? FirstCapacity : 2 * _items.Length));
        }
        return _items.Length;
    }

    public void Clear() => RemoveRange(0, _size);
    public bool Contains(T item) => IndexOf(item) >= 0;
    public int IndexOf(T item) => Items.IndexOf(item);
    public int BinarySearch(T item) => Elements.BinarySearch<T>(Items, item);
    public int FindIndex(Predicate<T> test) => Elements.FindFirst(Items, test);
    public T Find(Predicate<T> test) => FindIndex(test) is >= 0 and int index ? Items.At(index) : default!;
    public bool Exists(Predicate<T> test) => FindIndex(test) >= 0;
    public bool TrueForAll(Predicate<T> test) => !Exists(item => !test(item));
    public List<T> FindAll(Predicate<T> test) => new(Enumerable.Where(this, item => test(item)));
    public List<T> GetRange(int index, int count) => new(Range(index, count).ToArray());
    public void Reverse() => NoteChange().Reverse();
    public void Sort() => NoteChange().Sort();
    public void Sort(Comparison<T> comparison) => NoteChange().Sort(comparison);
    public T[] ToArray() => Items.ToArray();
    public Enumerator GetEnumerator() => new(this);

    public void ForEach(Action<T> action)
    {
        foreach (T item in this)
            action(item);
    }

    IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();
    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
    T IIndexed<T>.At(int index) => Items.At(index);

    bool IWalkable<T>.Walk(Func<T, bool> visit)
    {
        if (!Op.IsEverMade<List<T>>())
            return Sequences.Walk<T>(Items, visit);
        for (Enumerator items = new(this); items.MoveNext();)
        {
            if (!visit(items.Current))
                return false;
        }
        return true;
    }

    internal void SetCount(int count)
    {
        BeginResize();
        if (Op.IsEverMade<List<T>>())
        {
            EnsureCapacity(count);
            _size = count;
        }
    }

    private Span<T> Range(int index, int count)
    {
        Op.Check<ArgumentOutOfRangeException>((index | count) >= 0);
        Op.Check<ArgumentException>(count <= _size - index);
        return new(ref Items.At(index), count);
    }

    private ref T Checked(int index)
    {
        Op.Check<ArgumentOutOfRangeException>((uint)index < (uint)_size);
        return ref Items.At(index);
    }

    private Span<T> NoteChange()
    {
        if (Op.IsEverMade<List<T>>() && _edition != 0)
            _edition += 2;
        return Items;
    }

    // After a refusal the callers skip their stores, which would be refused in turn.
    private void BeginResize()
    {
        if (!Op.IsEverMade<List<T>>())
            Op.RefuseChange<List<T>>();
        else if (_edition == 0)
            throw new NotSupportedException("A list that the loop's iterations share cannot grow or shrink");
        else
            _edition += 2;
    }

    public struct Enumerator : IEnumerator<T>
    {
        private readonly List<T> _list;
        private readonly int _edition;
        private int _next;
        private T _current = default!;

        internal Enumerator(List<T> list)
        {
            _list = list;
            _edition = list._edition;
        }

        public readonly T Current => _current;
        readonly object? IEnumerator.Current => _current;

        public bool MoveNext()
        {
            if (Op.IsEverMade<List<T>>() && _edition != _list._edition)
                throw new InvalidOperationException();
            bool hasMore = _next < _list._size;
            _current = hasMore ? _list.Items.At(_next++) : default!;
            return hasMore;
        }

        public readonly void Dispose() { }
        void IEnumerator.Reset() => _next = 0;
    }
}
