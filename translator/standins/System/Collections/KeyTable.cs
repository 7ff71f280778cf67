using Cudafy.StandIns;

namespace System.Collections.Generic;

/// <summary>
/// The keys of a dictionary or a set. For one from the host, its KeyTable fills the fields and has the same hash. One that
/// an iteration makes fills its gaps as .NET does, last first, and so lists its keys in .NET's order.
/// </summary>
[FromHost]
public abstract class KeyTable<TKey>
{
    private const int FirstCapacity = 4;

    // Below this, an index in _next marks a gap and leads to the next one.
    private const int End = -1;

    // The bits of a key that all keys equal to it have too.
    private readonly byte[] _mask = null!;

    private protected TKey[] _keys = null!;

    // The index of each bucket's first key and of each key's next. There are a power of two of buckets.
    private int[] _buckets = null!, _next = null!;

    // Odd in a table that the device made, and new after each addition.
    [DeviceOnly] private int _edition = 1;
    [DeviceOnly] private int _used, _gaps, _firstGap;

    public int Count => IsOwn ? _used - _gaps : _keys.Length;

    private bool IsOwn => Op.IsEverMade<KeyTable<TKey>>() && _edition != 0;

    internal int Find(TKey key)
    {
        int index = Op.IsEverMade<KeyTable<TKey>>() && _buckets.Length == 0 ? End : BucketOf(key);
        while (index >= 0 && !Op.DefaultEquals(Op.Offset(ref Op.Data(_keys), index), key))
            index = Op.Offset(ref Op.Data(_next), index);
        return index;
    }

    internal Cursor Start() => new(this);

    // After a refusal the callers skip their stores, which would be refused in turn.
    private protected bool MayChange<TCollection>()
    {
        if (!Op.IsEverMade<TCollection>())
            Op.RefuseChange<TCollection>();
        else if (_edition == 0)
            throw new NotSupportedException("A dictionary or a set that the loop's iterations share cannot change");
        return Op.IsEverMade<TCollection>();
    }

    /// <summary>Gives the index of a key that is new.</summary>
    private protected int Insert(TKey key)
    {
        if (_gaps == 0 && _used == _keys.Length)
            Grow();
        int index = _gaps == 0 ? _used++ : _firstGap;
        if (_gaps > 0)
            (_firstGap, _gaps) = (End - 1 - _next[index], _gaps - 1);
        _keys[index] = key;
        Link(index);
        _edition += 2;
        return index;
    }

    private protected bool Delete(int index)
    {
        if (index >= 0)
        {
            ref int link = ref BucketOf(_keys[index]);
            while (link != index)
                link = ref _next[link];
            link = _next[index];
            (_next[index], _firstGap) = (End - 1 - _firstGap, index);
            _gaps++;
        }
        return index >= 0;
    }

    private protected void DeleteAll()
    {
        (_used, _gaps) = (0, 0);
        Elements.Fill(ref Op.Data(_buckets), _buckets.Length, End);
    }

    private void Grow()
    {
        int capacity = Math.Max(2 * _used, FirstCapacity);
        (_keys, _buckets, _next) = (Elements.Grown(_keys, capacity), new int[capacity], new int[capacity]);
        Elements.Fill(ref Op.Data(_buckets), capacity, End);
        for (int i = 0; i < _used; i++)
            Link(i);
    }

    private void Link(int index)
    {
        ref int first = ref BucketOf(_keys[index]);
        (_next[index], first) = (first, index);
    }

    private ref int BucketOf(TKey key)
    {
        uint hash = 0;
        if (IsOwn || typeof(TKey) == typeof(string))
        {
            hash = KeyHash.Add(0, key);
        }
        else if (_mask.Length != 0)
        {
            for (int i = 0; i < Op.SizeOf<TKey>(); i++)
                hash = (hash ^ (uint)(Op.Offset(ref Op.As<TKey, byte>(ref key), i) & Op.Offset(ref Op.Data(_mask), i))) * KeyHash.Prime;
        }
        return ref Op.Offset(ref Op.Data(_buckets), (int)(hash ^ hash >> 15) & (_buckets.Length - 1));
    }

    internal struct Cursor(KeyTable<TKey> table)
    {
        private readonly int _edition = table._edition;

        public int Index { get; private set; } = -1;
        public readonly TKey Key => table._keys[Index];

        public bool MoveNext()
        {
            if (!table.IsOwn)
                return ++Index < table._keys.Length;
            if (_edition != table._edition)
                throw new InvalidOperationException();
            do
                Index++;
            while (Index < table._used && table._next[Index] < End);
            return Index < table._used;
        }
    }
}
