using System.Buffers;

namespace Cudafy.Host;

/// <summary>A host array's copy that device code may write, and what was sent, by which its changes are told.</summary>
internal sealed unsafe class SentArray(Array host, DevicePtrEx memory) : IDisposable
{
    private const int ChunkBytes = 32 << 20;
    private const int ThreadBytes = 1 << 20;

    private readonly ElementType _element = memory.Element;
    private readonly List<(int First, int Count, byte[] Bytes)> _chunks = [];

    /// <summary>From the kept bytes, since another thread may change the array meanwhile.</summary>
    public void Send()
    {
        for (int first = 0, count; first < host.Length; first += count)
        {
            count = Math.Clamp(ChunkBytes / _element.Size, 1, host.Length - first);
            _chunks.Add((first, count, ArrayPool<byte>.Shared.Rent(count * _element.Size)));
            fixed (byte* pinned = _chunks[^1].Bytes)
            {
                byte* sent = pinned;
                InParts(count, (start, length) => _element.Write(host, first + start, length, sent + start * _element.Size));
                memory.Device.Upload(memory, first, sent, count);
            }
        }
    }

    public void FetchChanges()
    {
        foreach ((int first, int count, byte[] bytes) in _chunks)
        {
            byte[] fetched = ArrayPool<byte>.Shared.Rent(count * _element.Size);
            fixed (byte* pinnedSent = bytes, pinnedNow = fetched)
            {
                byte* sent = pinnedSent, now = pinnedNow;
                memory.Device.Download(memory, first, now, count);
                InParts(count, (start, length) => Merge(sent + start * _element.Size, now + start * _element.Size, first + start, length));
            }
            ArrayPool<byte>.Shared.Return(fetched);
        }
    }

    public void Dispose()
    {
        _chunks.ForEach(chunk => ArrayPool<byte>.Shared.Return(chunk.Bytes));
        _chunks.Clear();
    }

    private void InParts(int count, Action<int, int> work)
    {
        int part = Math.Max(ThreadBytes / _element.Size, 1);
        if (count <= part || _element.IsMarshalled)
        {
            work(0, count);
            return;
        }
        Parallel.For(0, (count - 1) / part + 1, i => work(i * part, Math.Min(part, count - i * part)));
    }

    private void Merge(byte* sent, byte* now, int first, int count)
    {
        var merger = ChangeMerger.Of(_element);
        if (!_element.IsMarshalled)
        {
            fixed (byte* live = &_element.At(host, first))
            {
                merger.Merge(sent, now, live, count);
            }
            return;
        }
        int size = _element.Size;
        fixed (byte* live = new byte[size])
        {
            for (int i = 0; i < count; i++, sent += size, now += size)
            {
                if (!new ReadOnlySpan<byte>(sent, size).SequenceEqual(new ReadOnlySpan<byte>(now, size)))
                {
                    _element.Write(host, first + i, 1, live);
                    merger.Merge(sent, now, live, 1);
                    _element.Read(host, first + i, 1, live);
                }
            }
        }
    }
}
