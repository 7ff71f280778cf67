using System.Linq;
using Cudafy.StandIns;

namespace System.Collections.Generic;

[FromHost, Converted]
public class HashSet<T> : KeyTable<T>, ISet<T>, IReadOnlySet<T>
{
    public HashSet() { }
    public HashSet(int capacity) => Op.Check<ArgumentOutOfRangeException>(capacity >= 0);
    public HashSet(IEnumerable<T> items) => UnionWith(items);

    public bool Contains(T item) => Find(item) >= 0;
    public bool Add(T item) => MayChange<HashSet<T>>() && !Contains(item) && Insert(item) >= 0;
    public bool Remove(T item) => MayChange<HashSet<T>>() && Delete(Find(item));
    public void UnionWith(IEnumerable<T> items) => Enumerable.All(items, item => Add(item) || true);
    public Enumerator GetEnumerator() => new(this);

    public void Clear()
    {
        if (MayChange<HashSet<T>>())
            DeleteAll();
    }

    IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();
    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    public struct Enumerator(HashSet<T> set) : IEnumerator<T>
    {
        private Cursor _cursor = set.Start();

        public readonly T Current => _cursor.Key;
        readonly object? IEnumerator.Current => Current;

        public bool MoveNext() => _cursor.MoveNext();
        public readonly void Dispose() { }
        readonly void IEnumerator.Reset() => throw new NotSupportedException();
    }
}
