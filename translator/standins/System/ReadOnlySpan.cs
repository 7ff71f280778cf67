using System.Runtime.CompilerServices;
using Cudafy.StandIns;

namespace System;

public readonly ref struct ReadOnlySpan<T>
{
    private readonly ref readonly T _reference;
    private readonly int _length;

    public ReadOnlySpan(T[] array) : this(in Op.Data(array), array.Length) { }
    public ReadOnlySpan(T[] array, int start, int length) => this = new ReadOnlySpan<T>(array).Slice(start, length);
    public ReadOnlySpan(ref readonly T reference) : this(in reference, 1) { }

    public unsafe ReadOnlySpan(void* pointer, int length) : this(in Op.Reference<T>(pointer), length) =>
        Op.Check<ArgumentOutOfRangeException>(length >= 0);

    internal ReadOnlySpan(ref readonly T first, int length)
    {
        _reference = ref first;
        _length = length;
    }

    public static ReadOnlySpan<T> Empty => default;
    public int Length => _length;
    public bool IsEmpty => _length == 0;

    // By way of an array, so that a fault has the index and the length.
    public ref readonly T this[int index] => ref Op.MakeArray(in _reference, _length)[index];

    public static implicit operator ReadOnlySpan<T>(ArraySegment<T> segment) => segment.Items;
    public static implicit operator ReadOnlySpan<T>(T[] array) => new(array);
    public static bool operator !=(ReadOnlySpan<T> left, ReadOnlySpan<T> right) => !(left == right);

    public static bool operator ==(ReadOnlySpan<T> left, ReadOnlySpan<T> right) =>
        left._length == right._length && Op.Address(in left._reference) == Op.Address(in right._reference);

    public Enumerator GetEnumerator() => new(this);
    public ref readonly T GetPinnableReference() => ref IsEmpty ? ref Unsafe.NullRef<T>() : ref _reference;
    public ReadOnlySpan<T> Slice(int start) => Slice(start, _length - start);

    public ReadOnlySpan<T> Slice(int start, int length)
    {
        Elements.CheckRange(start, length, _length);
        return new(in At(start), length);
    }

    /// <summary>Needs a constant length, as `new` does.</summary>
    public T[] ToArray()
    {
        var array = new T[Length];
        CopyTo(array);
        return array;
    }

    public void CopyTo(Span<T> destination)
    {
        Op.Check<ArgumentException>(_length <= destination.Length);
        Elements.Move(in _reference, ref destination.At(0), _length);
    }

    public bool TryCopyTo(Span<T> destination)
    {
        if (_length > destination.Length)
            return false;
        Elements.Move(in _reference, ref destination.At(0), _length);
        return true;
    }

    internal ref readonly T At(int index) => ref Op.Offset(in _reference, index);

    public ref struct Enumerator(ReadOnlySpan<T> span)
    {
        private readonly ReadOnlySpan<T> _span = span;
        private int _index = -1;

        public readonly ref readonly T Current => ref _span[_index];

        public bool MoveNext() => ++_index < _span.Length;
        public readonly void Dispose() { }
    }
}
