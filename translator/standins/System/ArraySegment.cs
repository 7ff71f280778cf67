using System.Collections;
using System.Collections.Generic;
using Cudafy.StandIns;

namespace System;

[FromHost]
public readonly struct ArraySegment<T> : IList<T>, IReadOnlyList<T>, IIndexed<T>
{
    private readonly T[] _array;
    private readonly int _offset;
    private readonly int _count;

    public ArraySegment(T[] array) : this(array, 0, array.Length) { }

    public ArraySegment(T[] array, int offset, int count)
    {
        Op.Check<ArgumentNullException>(array is not null);
        Op.Check<ArgumentOutOfRangeException>((offset | count) >= 0);
        Op.Check<ArgumentException>(count <= array!.Length - offset);
        (_array, _offset, _count) = (array, offset, count);
    }

    public T[] Array => _array;
    public int Offset => _offset;
    public int Count => _count;
    internal Span<T> Items => new(ref Op.Offset(ref Op.Data(_array), _offset), _count);

    public T this[int index]
    {
        get => Checked(index);
        set => Checked(index) = value;
    }

    public static implicit operator ArraySegment<T>(T[] array) => array is null ? default : new(array);

    public ArraySegment<T> Slice(int start) => Slice(start, _count - start);
    public T[] ToArray() => Items.ToArray();
    public Enumerator GetEnumerator() => new(this);

    public ArraySegment<T> Slice(int start, int count)
    {
        Elements.CheckRange(start, count, _count);
        return new(_array, _offset + start, count);
    }

    bool ICollection<T>.Contains(T item) => Items.IndexOf(item) >= 0;
    int IList<T>.IndexOf(T item) => Items.IndexOf(item);
    T IIndexed<T>.At(int index) => Items.At(index);
    bool IWalkable<T>.Walk(Func<T, bool> visit) => Sequences.Walk<T>(Items, visit);
    IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();
    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    private ref T Checked(int index)
    {
        Op.Check<ArgumentOutOfRangeException>((uint)index < (uint)_count);
        return ref Items.At(index);
    }

    public struct Enumerator(ArraySegment<T> segment) : IEnumerator<T>
    {
        private int _index = -1;

        public readonly T Current => segment[_index];
        readonly object? IEnumerator.Current => Current;

        public bool MoveNext() => ++_index < segment.Count;
        public readonly void Dispose() { }
        void IEnumerator.Reset() => _index = -1;
    }
}
