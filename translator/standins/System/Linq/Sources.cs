// The sequences that LINQ's methods give. No lambda of a Walk captures `this`, which would keep the object in one piece,
// and so hide the class of its source.

using System.Collections.Generic;
using Cudafy.StandIns;

namespace System.Linq;

internal sealed class Generated<T>(int count, Func<int, T> element) : Sequence<T>, IIndexed<T>
{
    public int Count => count;

    public T At(int index) => element(index);
    public override IEnumerator<T> GetEnumerator() => new Cursor(count, element);

    public override bool Walk(Func<T, bool> visit)
    {
        for (int i = 0; i < count; i++)
        {
            if (!visit(element(i)))
                return false;
        }
        return true;
    }

    private sealed class Cursor(int count, Func<int, T> element) : Enumerator<T>
    {
        private int _next;

        public override bool MoveNext()
        {
            if (_next >= count)
                return false;
            Current = element(_next++);
            return true;
        }
    }
}

/// <summary>A part of an indexed sequence, each element mapped. It follows a list that grows.</summary>
internal sealed class Window<TIn, TOut>(IIndexed<TIn> source, int start, int most, Func<TIn, TOut> map) : Sequence<TOut>, IIndexed<TOut>
{
    public int Count => Math.Clamp(source.Count - start, 0, most);

    public TOut At(int index) => map(source.At(start + index));
    public override IEnumerator<TOut> GetEnumerator() => MayGrow ? Following() : new Generated<TOut>(Count, At).GetEnumerator();

    public override bool Walk(Func<TOut, bool> visit)
    {
        for (int i = 0, count = Count; i < count; i++, count = MayGrow ? Count : count)
        {
            if (!visit(At(i)))
                return false;
        }
        return true;
    }

    private static bool MayGrow => Op.IsEverMade<IGrowing>();

    private IEnumerator<TOut> Following()
    {
        for (int i = 0; i < Count; i++)
            yield return At(i);
    }
}

internal enum Verdict
{
    Keep,
    Drop,
    Stop,
}

/// <summary>Gives at most one element for each of its source's, and at most <paramref name="most"/> in all.</summary>
/// <param name="judge">Takes an element, its index, and how many were kept before it.</param>
/// <param name="map">Takes a kept element and its index.</param>
internal sealed class Stage<TIn, TOut>(IEnumerable<TIn> source, Func<TIn, int, int, Verdict> judge, Func<TIn, int, TOut> map, int most = -1)
    : Sequence<TOut>
{
    public override IEnumerator<TOut> GetEnumerator() => new Cursor(source.GetEnumerator(), judge, map, most);

    public override bool Walk(Func<TOut, bool> visit) => Walk(source, judge, map, most, visit);

    private static bool Walk(IEnumerable<TIn> source, Func<TIn, int, int, Verdict> judge, Func<TIn, int, TOut> map, int most, Func<TOut, bool> visit)
    {
        int index = 0, kept = 0;
        bool isWanted = true;
        if (most != 0)
        {
            Sequences.Walk(source, item => judge(item, index++, kept) switch
            {
                Verdict.Keep => (isWanted = visit(map(item, index - 1))) && (++kept != most || most < 0),
                var other => other == Verdict.Drop,
            });
        }
        return isWanted;
    }

    private sealed class Cursor(IEnumerator<TIn> source, Func<TIn, int, int, Verdict> judge, Func<TIn, int, TOut> map, int most) : Enumerator<TOut>
    {
        private int _index, _kept;
        private bool _hasEnded;

        public override void Dispose() => source.Dispose();

        public override bool MoveNext()
        {
            while (!_hasEnded && (_kept != most || most < 0) && source.MoveNext())
            {
                TIn item = source.Current;
                Verdict verdict = judge(item, _index++, _kept);
                _hasEnded = verdict == Verdict.Stop;
                if (verdict == Verdict.Keep)
                {
                    _kept++;
                    Current = map(item, _index - 1);
                    return true;
                }
            }
            return false;
        }
    }
}

internal sealed class Zipped<TFirst, TSecond, T>(IEnumerable<TFirst> first, IEnumerable<TSecond> second, Func<TFirst, TSecond, T> join) : Sequence<T>
{
    public override bool Walk(Func<T, bool> visit) => Walk(first, second, join, visit);

    private static bool Walk(IEnumerable<TFirst> first, IEnumerable<TSecond> second, Func<TFirst, TSecond, T> join, Func<T, bool> visit)
    {
        bool isWanted = true;
        if (second is IIndexed<TSecond> indexed)
        {
            int index = 0;
            Sequences.Walk(first, item => index < indexed.Count && (isWanted = visit(join(item, indexed.At(index++)))));
        }
        else
        {
            using IEnumerator<TSecond> others = second.GetEnumerator();
            Sequences.Walk(first, item => others.MoveNext() && (isWanted = visit(join(item, others.Current))));
        }
        return isWanted;
    }

    public override IEnumerator<T> GetEnumerator()
    {
        using IEnumerator<TFirst> items = first.GetEnumerator();
        using IEnumerator<TSecond> others = second.GetEnumerator();
        while (items.MoveNext() && others.MoveNext())
            yield return join(items.Current, others.Current);
    }
}

internal sealed class Flattened<TIn, TPart, T>(IEnumerable<TIn> source, Func<TIn, IEnumerable<TPart>> part, Func<TIn, TPart, T> join) : Sequence<T>
{
    public override bool Walk(Func<T, bool> visit) => Walk(source, part, join, visit);

    public override IEnumerator<T> GetEnumerator()
    {
        foreach (TIn item in source)
        {
            foreach (TPart inner in part(item))
                yield return join(item, inner);
        }
    }

    private static bool Walk(IEnumerable<TIn> source, Func<TIn, IEnumerable<TPart>> part, Func<TIn, TPart, T> join, Func<T, bool> visit) =>
        Sequences.Walk(source, item => WalkPart(item, part(item) ?? throw new NullReferenceException(), join, visit));

    private static bool WalkPart(TIn item, IEnumerable<TPart> part, Func<TIn, TPart, T> join, Func<T, bool> visit) =>
        Sequences.Walk(part, inner => visit(join(item, inner)));
}

internal sealed class Joined<T>(IEnumerable<T> first, IEnumerable<T> second) : Sequence<T>
{
    public override bool Walk(Func<T, bool> visit) => Sequences.Walk(first, visit) && Sequences.Walk(second, visit);

    public override IEnumerator<T> GetEnumerator()
    {
        foreach (T item in first)
            yield return item;
        foreach (T item in second)
            yield return item;
    }
}
