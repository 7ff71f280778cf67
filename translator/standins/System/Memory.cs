using Cudafy.StandIns;

namespace System;

[FromHost]
public readonly struct Memory<T>
{
    private readonly object? _object;

    // Its sign tells the host that the array is pinned.
    private readonly int _index;
    private readonly int _length;

    public Memory(T[] array) : this((object)array, 0, array.Length) { }
    public Memory(T[] array, int start, int length) => this = new Memory<T>(array).Slice(start, length);
    internal Memory(object? holder, int index, int length) => (_object, _index, _length) = (holder, index, length);

    public int Length => _length;
    public bool IsEmpty => _length == 0;

    public Span<T> Span
    {
        get
        {
            ref T first = ref typeof(T) == typeof(char) && _object is string text
                ? ref Op.As<char, T>(ref Op.Data(text))
                : ref Op.Data((T[])_object!);
            return new(ref Op.Offset(ref first, _index & int.MaxValue), _length);
        }
    }

    public static implicit operator Memory<T>(T[] array) => new(array);
    public static implicit operator ReadOnlyMemory<T>(Memory<T> memory) => new(memory._object, memory._index, memory._length);

    public Memory<T> Slice(int start) => Slice(start, _length - start);
    public void CopyTo(Memory<T> destination) => Span.CopyTo(destination.Span);
    public T[] ToArray() => Span.ToArray();

    public Memory<T> Slice(int start, int length)
    {
        Elements.CheckRange(start, length, _length);
        return new(_object, _index + start, length);
    }
}

[FromHost]
public readonly struct ReadOnlyMemory<T>
{
    private readonly object? _object;
    private readonly int _index;
    private readonly int _length;

    public ReadOnlyMemory(T[] array) => this = new Memory<T>(array);
    public ReadOnlyMemory(T[] array, int start, int length) => this = new Memory<T>(array, start, length);
    internal ReadOnlyMemory(object? holder, int index, int length) => (_object, _index, _length) = (holder, index, length);

    public int Length => _length;
    public bool IsEmpty => _length == 0;
    public ReadOnlySpan<T> Span => Same.Span;
    private Memory<T> Same => new(_object, _index, _length);

    public static implicit operator ReadOnlyMemory<T>(T[] array) => new(array);

    public ReadOnlyMemory<T> Slice(int start) => Same.Slice(start);
    public ReadOnlyMemory<T> Slice(int start, int length) => Same.Slice(start, length);
    public void CopyTo(Memory<T> destination) => Same.CopyTo(destination);
    public T[] ToArray() => Same.ToArray();
}
