using System.Runtime.CompilerServices;
using Cudafy.StandIns;

namespace System;

public readonly ref struct Span<T>
{
    private readonly ref T _reference;
    private readonly int _length;

    public Span(T[] array) : this(ref Op.Data(array), array.Length) { }
    public Span(T[] array, int start, int length) => this = new Span<T>(array).Slice(start, length);
    public Span(ref T reference) : this(ref reference, 1) { }

    public unsafe Span(void* pointer, int length) : this(ref Op.Reference<T>(pointer), length) =>
        Op.Check<ArgumentOutOfRangeException>(length >= 0);

    internal Span(ref T first, int length)
    {
        _reference = ref first;
        _length = length;
    }

    public static Span<T> Empty => default;
    public int Length => _length;
    public bool IsEmpty => _length == 0;

    // By way of an array, so that a fault has the index and the length.
    public ref T this[int index] => ref Op.MakeArray(ref _reference, _length)[index];

    public static implicit operator Span<T>(T[] array) => new(array);
    public static implicit operator Span<T>(ArraySegment<T> segment) => segment.Items;
    public static implicit operator ReadOnlySpan<T>(Span<T> span) => new(ref span._reference, span._length);
    public static bool operator !=(Span<T> left, Span<T> right) => !(left == right);

    public static bool operator ==(Span<T> left, Span<T> right) =>
        left._length == right._length && Op.Address(ref left._reference) == Op.Address(ref right._reference);

    public Enumerator GetEnumerator() => new(this);
    public ref T GetPinnableReference() => ref IsEmpty ? ref Unsafe.NullRef<T>() : ref _reference;
    public Span<T> Slice(int start) => Slice(start, _length - start);

    public Span<T> Slice(int start, int length)
    {
        Elements.CheckRange(start, length, _length);
        return new(ref At(start), length);
    }

    public void Clear() => Fill(default!);
    public void Fill(T value) => Elements.Fill(ref _reference, _length, value);

    public T[] ToArray()
    {
        var array = new T[Length];
        CopyTo(array);
        return array;
    }

    public void CopyTo(Span<T> destination) => ((ReadOnlySpan<T>)this).CopyTo(destination);
    public bool TryCopyTo(Span<T> destination) => ((ReadOnlySpan<T>)this).TryCopyTo(destination);

    internal ref T At(int index) => ref Op.Offset(ref _reference, index);

    public ref struct Enumerator(Span<T> span)
    {
        private readonly Span<T> _span = span;
        private int _index = -1;

        public readonly ref T Current => ref _span[_index];

        public bool MoveNext() => ++_index < _span.Length;
        public readonly void Dispose() { }
    }
}
