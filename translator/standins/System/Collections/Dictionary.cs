using System.Linq;
using Cudafy.StandIns;

namespace System.Collections.Generic;

[FromHost, Converted]
public class Dictionary<TKey, TValue> : KeyTable<TKey>, IDictionary<TKey, TValue>, IReadOnlyDictionary<TKey, TValue>
{
    private TValue[] _values = null!;

    public Dictionary() { }
    public Dictionary(int capacity) => Op.Check<ArgumentOutOfRangeException>(capacity >= 0);

    public KeyCollection Keys => new(this);
    public ValueCollection Values => new(this);

    public TValue this[TKey key]
    {
        get => TryGetValue(key, out TValue value) ? value : throw new KeyNotFoundException();
        set
        {
            if (MayChange<Dictionary<TKey, TValue>>())
                Put(IndexOf(key) is >= 0 and int index ? index : Insert(key), value);
        }
    }

    public bool ContainsKey(TKey key) => IndexOf(key) >= 0;
    public bool Remove(TKey key) => MayChange<Dictionary<TKey, TValue>>() && Delete(IndexOf(key));
    public Enumerator GetEnumerator() => new(this);

    public void Add(TKey key, TValue value)
    {
        if (!TryAdd(key, value))
            throw new ArgumentException("An item with the same key has already been added.");
    }

    public bool TryAdd(TKey key, TValue value)
    {
        if (!MayChange<Dictionary<TKey, TValue>>() || ContainsKey(key))
            return false;
        Put(Insert(key), value);
        return true;
    }

    public void Clear()
    {
        if (MayChange<Dictionary<TKey, TValue>>())
            DeleteAll();
    }

    public bool TryGetValue(TKey key, out TValue value)
    {
        int index = IndexOf(key);
        value = index >= 0 ? Op.Offset(ref Op.Data(_values), index) : default!;
        return index >= 0;
    }

    IEnumerator<KeyValuePair<TKey, TValue>> IEnumerable<KeyValuePair<TKey, TValue>>.GetEnumerator() => GetEnumerator();
    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    private int IndexOf(TKey key)
    {
        Op.Check<ArgumentNullException>(key is not null);
        return Find(key);
    }

    private void Put(int index, TValue value)
    {
        if (index == _values.Length)
            _values = Elements.Grown(_values, _keys.Length);
        _values[index] = value;
    }

    public struct Enumerator(Dictionary<TKey, TValue> pairs) : IEnumerator<KeyValuePair<TKey, TValue>>
    {
        private Cursor _cursor = pairs.Start();

        public readonly KeyValuePair<TKey, TValue> Current => new(_cursor.Key, pairs._values[_cursor.Index]);
        readonly object IEnumerator.Current => Current;

        public bool MoveNext() => _cursor.MoveNext();
        public readonly void Dispose() { }
        readonly void IEnumerator.Reset() => throw new NotSupportedException();
    }

    public sealed class KeyCollection(Dictionary<TKey, TValue> pairs) : IReadOnlyCollection<TKey>
    {
        public int Count => pairs.Count;

        public Enumerator GetEnumerator() => new(pairs);
        IEnumerator<TKey> IEnumerable<TKey>.GetEnumerator() => GetEnumerator();
        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        public struct Enumerator(Dictionary<TKey, TValue> pairs) : IEnumerator<TKey>
        {
            private Cursor _cursor = pairs.Start();

            public readonly TKey Current => _cursor.Key;
            readonly object? IEnumerator.Current => Current;

            public bool MoveNext() => _cursor.MoveNext();
            public readonly void Dispose() { }
            readonly void IEnumerator.Reset() => throw new NotSupportedException();
        }
    }

    public sealed class ValueCollection(Dictionary<TKey, TValue> pairs) : IReadOnlyCollection<TValue>
    {
        public int Count => pairs.Count;

        public Enumerator GetEnumerator() => new(pairs);
        IEnumerator<TValue> IEnumerable<TValue>.GetEnumerator() => GetEnumerator();
        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        public struct Enumerator(Dictionary<TKey, TValue> pairs) : IEnumerator<TValue>
        {
            private Cursor _cursor = pairs.Start();

            public readonly TValue Current => pairs._values[_cursor.Index];
            readonly object? IEnumerator.Current => Current;

            public bool MoveNext() => _cursor.MoveNext();
            public readonly void Dispose() { }
            readonly void IEnumerator.Reset() => throw new NotSupportedException();
        }
    }
}

public static class CollectionExtensions
{
    public static TValue GetValueOrDefault<TKey, TValue>(IReadOnlyDictionary<TKey, TValue> pairs, TKey key) => GetValueOrDefault(pairs, key, default!);

    public static TValue GetValueOrDefault<TKey, TValue>(IReadOnlyDictionary<TKey, TValue> pairs, TKey key, TValue otherwise)
    {
        Enumerable.Given(pairs);
        return pairs.TryGetValue(key, out TValue value) ? value : otherwise;
    }
}
