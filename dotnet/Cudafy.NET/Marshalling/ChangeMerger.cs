using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;

namespace Cudafy.Host;

/// <summary>Writes to the host just the primitive fields that a device has changed, so that other threads' writes stay.</summary>
internal sealed unsafe class ChangeMerger
{
    private static readonly ConditionalWeakTable<ElementType, ChangeMerger> Known = [];

    private readonly int _size;

    // Where an element's primitives start and end, in order. Padding lies between two of them too.
    private readonly int[] _bounds;

    // The size of all of its primitives, or 0 if they differ.
    private readonly int _grain;

    private ChangeMerger(ElementType element)
    {
        var bounds = new SortedSet<int>();
        AddBounds(element, 0, bounds);
        (_size, _bounds) = (element.Size, [.. bounds]);
        _grain = _bounds[1];
        for (int i = 2; i < _bounds.Length; i++)
        {
            _grain = _bounds[i] == i * _grain ? _grain : 0;
        }
    }

    public static ChangeMerger Of(ElementType element) => Known.GetValue(element, static type => new(type));

    /// <summary>All three hold <paramref name="count"/> elements.</summary>
    public void Merge(byte* sent, byte* now, byte* host, int count) => MergeBytes(sent, now, host, count * _size, 0);

    /// <summary>All three hold the bytes of an array from <paramref name="start"/> on, which is a multiple of 8.</summary>
    public void MergeBytes(byte* sent, byte* now, byte* host, int bytes, long start)
    {
        switch (_grain)
        {
            case sizeof(byte):
                MergeEqual(sent, now, host, bytes);
                break;
            case sizeof(ushort):
                MergeEqual((ushort*)sent, (ushort*)now, (ushort*)host, bytes / _grain);
                break;
            case sizeof(uint):
                MergeEqual((uint*)sent, (uint*)now, (uint*)host, bytes / _grain);
                break;
            case sizeof(ulong):
                MergeEqual((ulong*)sent, (ulong*)now, (ulong*)host, bytes / _grain);
                break;
            default:
                MergeMixed(sent, now, host, bytes, (int)(start % _size));
                break;
        }
    }

    private static void AddBounds(ElementType type, int offset, SortedSet<int> bounds)
    {
        bounds.Add(offset);
        bounds.Add(offset + type.Size);
        if (Nullable.GetUnderlyingType(type.Type) is { } value)
        {
            AddBounds(ElementType.Of(value), offset + type.Size - ElementType.Of(value).Size, bounds);
        }
        foreach (FieldPlace field in type.Fields)
        {
            // An inline array or a fixed buffer declares only its first element.
            int end = type.Fields.Length == 1 ? type.Size : field.End;
            for (int at = field.Offset; at + field.Type.Size <= end; at += field.Type.Size)
            {
                AddBounds(field.Type, offset + at, bounds);
            }
        }
    }

    private static void MergeEqual<T>(T* sent, T* now, T* host, int count)
        where T : unmanaged, IEquatable<T>
    {
        int lanes = Vector128<T>.Count;
        for (int start = 0; start < count; start += lanes)
        {
            if (start + lanes <= count)
            {
                Vector128<T> before = Vector128.Load(sent + start), after = Vector128.Load(now + start);
                if (before == after)
                {
                    continue;
                }
                if (!Vector128.EqualsAny(before, after))
                {
                    after.Store(host + start);
                    continue;
                }
            }
            for (int i = start; i < Math.Min(start + lanes, count); i++)
            {
                if (!sent[i].Equals(now[i]))
                {
                    host[i] = now[i];
                }
            }
        }
    }

    private void MergeMixed(byte* sent, byte* now, byte* host, int bytes, int skipped)
    {
        for (int element = -skipped; element < bytes; element += _size)
        {
            for (int i = 1; i < _bounds.Length; i++)
            {
                int at = Math.Clamp(element + _bounds[i - 1], 0, bytes), length = Math.Clamp(element + _bounds[i], 0, bytes) - at;
                var changed = new ReadOnlySpan<byte>(now + at, length);
                if (!changed.SequenceEqual(new ReadOnlySpan<byte>(sent + at, length)))
                {
                    changed.CopyTo(new Span<byte>(host + at, length));
                }
            }
        }
    }
}
