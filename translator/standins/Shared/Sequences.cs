using System;
using System.Collections;
using System.Collections.Generic;

namespace Cudafy.StandIns;

/// <summary>A sequence that can hand out its elements in a loop of its own, which is the one that a person would write.</summary>
internal interface IWalkable<T>
{
    /// <summary>Goes on while <paramref name="visit"/> gives true, and tells whether it always did.</summary>
    bool Walk(Func<T, bool> visit);
}

/// <summary>One whose elements .NET's LINQ reaches without working out those before them.</summary>
internal interface IIndexed<T> : IWalkable<T>
{
    int Count { get; }

    /// <summary>Not checked.</summary>
    T At(int index);
}

/// <summary>A list, of any elements.</summary>
internal interface IGrowing;

internal static class Sequences
{
    public static bool Walk<T>(IEnumerable<T> source, Func<T, bool> visit)
    {
        if (Op.NotNull(source) is IWalkable<T> walkable)
            return walkable.Walk(visit);
        foreach (T item in Op.NotNull(source))
        {
            if (!visit(item))
                return false;
        }
        return true;
    }

    public static bool Walk<T>(ReadOnlySpan<T> items, Func<T, bool> visit)
    {
        for (int i = 0; i < items.Length; i++)
        {
            if (!visit(items.At(i)))
                return false;
        }
        return true;
    }
}

internal abstract class Sequence<T> : IEnumerable<T>, IWalkable<T>
{
    public abstract IEnumerator<T> GetEnumerator();
    public abstract bool Walk(Func<T, bool> visit);
    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}

internal abstract class Enumerator<T> : IEnumerator<T>
{
    public T Current { get; protected set; } = default!;
    object? IEnumerator.Current => Current;

    public abstract bool MoveNext();
    public virtual void Dispose() { }
    public void Reset() => throw new NotSupportedException();
}

internal sealed class ArrayEnumerator<T>(T[] items) : Enumerator<T>
{
    private int _next;

    public override bool MoveNext()
    {
        if (_next >= items.Length)
            return false;
        Current = Op.Offset(ref Op.Data(items), _next++);
        return true;
    }
}

/// <summary>The interfaces of a <c>T[]</c>. The importer finds each method by its name alone.</summary>
internal interface IArrayMembers<T> : IList<T>, IReadOnlyList<T>, IIndexed<T>
{
    static int get_Count(T[] array) => array.Length;
    static T get_Item(T[] array, int index) => Checked(array, index);
    static void set_Item(T[] array, int index, T value) => Checked(array, index) = value;
    static T At(T[] array, int index) => Op.Offset(ref Op.Data(array), index);
    static bool Contains(T[] array, T item) => IndexOf(array, item) >= 0;
    static int IndexOf(T[] array, T item) => Array.IndexOf(array, item);
    static bool Walk(T[] array, Func<T, bool> visit) => Sequences.Walk(new ReadOnlySpan<T>(array), visit);
    static IEnumerator<T> GetEnumerator(T[] array) => new ArrayEnumerator<T>(array);

    private static ref T Checked(T[] array, int index)
    {
        Op.Check<ArgumentOutOfRangeException>((uint)index < (uint)array.Length);
        return ref Op.Offset(ref Op.Data(array), index);
    }
}

internal interface IStringMembers : IEnumerable<char>, IWalkable<char>
{
    static bool Walk(string text, Func<char, bool> visit) => Sequences.Walk(text.AsSpan(), visit);
    static IEnumerator<char> GetEnumerator(string text) => new ArrayEnumerator<char>(Op.MakeArray(in Op.Data(text), text.Length));
}
