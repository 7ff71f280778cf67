using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Cudafy.Interop;

namespace Cudafy.Host;

/// <summary>Something of the host's that has a place in an image. An array's form is that of its elements.</summary>
internal record struct GraphEntry(object Host, Form Form, long Offset, bool IsArray);

/// <summary>A point in the making of an image: so many entries, their bytes, and those of large arrays.</summary>
internal readonly record struct GraphExtent(int Entries, long Bytes, long ArrayBytes);

/// <summary>
/// The bytes of a graph as they are sent, and what they were made of. Large arrays of plain data lie after all else, and
/// go straight from the host's. An image is used again, since fresh memory costs more than filling it.
/// </summary>
/// <param name="device">Where it goes.</param>
/// <param name="isKept">Whether it may be fetched more than once.</param>
internal sealed unsafe class GraphImage(Device device, bool isKept = false) : IDisposable
{
    public const int MostAlignment = 16;

    private static readonly Comparer<GraphEntry> ByOffset = Comparer<GraphEntry>.Create((one, other) => one.Offset.CompareTo(other.Offset));

    public readonly List<GraphEntry> Entries = [];

    /// <summary>Their offsets count from <see cref="ArraysStart"/>.</summary>
    public readonly List<GraphEntry> Arrays = [];

    /// <summary>The words that are offsets until the device's address is known, and those that are offsets of large arrays.</summary>
    public readonly List<uint> Pointers = [], ArrayPointers = [];

    /// <summary>What is known only by the place that it was sent in: tokens, delegates and device arrays.</summary>
    public readonly List<(long Offset, Form Form, object Host)> Others = [];

    public readonly Identities Identities = new();
    public readonly PinnedBytes Sent = new(device), Fetched = new(device);

    public long Size, ArrayBytes;

    private readonly List<GCHandle> _pins = [];
    private Dictionary<(FormKind, long, long), object>? _byKey;

    private delegate void PartVisitor(GraphEntry array, long from, byte* host, byte* chunk, int count);

    /// <summary>Null until it is sent.</summary>
    public DevicePtrEx? Memory { get; private set; }

    public long Address { get; private set; }

    public long ArraysStart => Align(Size, MostAlignment);

    public long TotalBytes => ArraysStart + ArrayBytes;

    public GraphExtent Extent => new(Entries.Count, Size, ArrayBytes);

    public static long Align(long offset, int alignment) => (offset + alignment - 1) & -alignment;

    public static long BytesOf(in GraphEntry array) => (long)Form.LengthOf(array.Host) * array.Form.Size;

    /// <summary>The address of its elements, until <see cref="Clear"/>.</summary>
    public long Pin(object array)
    {
        _pins.Add(GCHandle.Alloc(array, GCHandleType.Pinned));
        return _pins[^1].AddrOfPinnedObject();
    }

    public void Grow(long bytes)
    {
        RequireRoom(bytes);
        Sent.Reserve(bytes, keep: Size);
    }

    /// <param name="mayComeBack">How many bytes of the large arrays may be fetched, so that what was sent of them must be kept.</param>
    /// <param name="finish">Called once the addresses are known, and before any byte has gone.</param>
    public void Send(long mayComeBack, Action? finish = null)
    {
        RequireRoom(TotalBytes);
        Grow(ArraysStart + mayComeBack);
        Memory = device.AllocateMemory(ElementType.Of<ulong>(), (int)(TotalBytes / sizeof(long)));
        Address = Memory.Address;
        Relocate(Pointers, Address);
        Relocate(ArrayPointers, Address + ArraysStart);
        finish?.Invoke();
        device.Upload(Memory, 0, Sent.Start, ArraysStart / sizeof(long));
        // The upload has waited for all that could still use the memory.
        InChunks(0, ArrayBytes, isUpload: true, (array, from, host, chunk, count) =>
        {
            NativeMemory.Copy(host, chunk, (nuint)count);
            if (array.Offset < mayComeBack)
            {
                NativeMemory.Copy(chunk, SentBytesOf(array) + from, (nuint)count);
            }
        });
    }

    /// <summary>Fetches a part once the device is idle, and gives its large arrays what the device has changed in them.</summary>
    public void Fetch(GraphExtent start, GraphExtent end)
    {
        Fetched.Reserve(ArraysStart, keep: 0);
        long word = start.Bytes / sizeof(long);
        device.Download(Memory!, word, Fetched.Start + word * sizeof(long), Align(end.Bytes, sizeof(long)) / sizeof(long) - word);
        InChunks(start.ArrayBytes, end.ArrayBytes, isUpload: false, (array, from, host, chunk, count) =>
        {
            array.Form.Merger.MergeBytes(SentBytesOf(array) + from, chunk, host, count, from);
            if (isKept)
            {
                NativeMemory.Copy(chunk, SentBytesOf(array) + from, (nuint)count);
            }
        });
    }

    /// <summary>What a reference with that <see cref="Form.KeyOf"/> was made of, or null.</summary>
    public object? Find((FormKind Kind, long Address, long Number) key)
    {
        if (_byKey is null)
        {
            _byKey = [];
            Entries.ForEach(entry => _byKey[(FormKind.Reference, Address + entry.Offset, 0)] = entry.Host);
            Arrays.ForEach(entry => _byKey[(FormKind.Reference, Address + ArraysStart + entry.Offset, 0)] = entry.Host);
            Others.ForEach(other => _byKey[other.Form.KeyOf(Sent.Start + other.Offset)] = other.Host);
        }
        return _byKey.GetValueOrDefault(key) ?? (key.Kind == FormKind.Array ? _byKey.GetValueOrDefault((FormKind.Reference, key.Address, 0)) : null);
    }

    /// <summary>After a part was fetched and read: later changes are told from what the device has now.</summary>
    public void TakeAsSent(GraphExtent start, GraphExtent end)
    {
        if (Others.Count > 0)
        {
            // They are known by where they were sent.
            Find(default);
        }
        NativeMemory.Copy(Fetched.Start + start.Bytes, Sent.Start + start.Bytes, (nuint)(end.Bytes - start.Bytes));
    }

    /// <summary>Frees the device's copy, and lets go of the host's objects.</summary>
    public void Clear()
    {
        if (Memory is not null && !device.IsDisposed)
        {
            device.FreeMemoryOf(Memory);
        }
        (Memory, Address, Size, ArrayBytes, _byKey) = (null, 0, 0, 0, null);
        _pins.ForEach(pin => pin.Free());
        _pins.Clear();
        Entries.Clear();
        Arrays.Clear();
        Pointers.Clear();
        ArrayPointers.Clear();
        Others.Clear();
        Identities.Start(isLasting: false);
    }

    public void Dispose()
    {
        Clear();
        Sent.Free();
        Fetched.Free();
    }

    private static void RequireRoom(long bytes)
    {
        if (bytes / sizeof(long) > int.MaxValue)
        {
            throw new CudafyHostException("The loop's objects take more than the 16 GB that can be copied. Use device arrays.");
        }
    }

    [UnmanagedCallersOnly]
    private static void HandleChunk(nint context, long offset, nint chunk, long bytes) =>
        GCHandle<Action<long, nint, long>>.FromIntPtr(context).Target(offset, chunk, bytes);

    private byte* SentBytesOf(in GraphEntry array) => Sent.Start + ArraysStart + array.Offset;

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private void Relocate(List<uint> words, long start)
    {
        long* image = (long*)Sent.Start;
        foreach (uint word in CollectionsMarshal.AsSpan(words))
        {
            image[word] += start;
        }
    }

    // Copies a range of the large arrays. Each chunk is visited once for each array that has bytes in it.
    private void InChunks(long start, long end, bool isUpload, PartVisitor visit)
    {
        if (start == end)
        {
            return;
        }
        using var handler = new GCHandle<Action<long, nint, long>>((offset, chunk, bytes) =>
        {
            offset += start;
            int index = Arrays.BinarySearch(new GraphEntry { Offset = offset }, ByOffset);
            for (index = index >= 0 ? index : ~index - 1; index < Arrays.Count && Arrays[index].Offset < offset + bytes; index++)
            {
                GraphEntry array = Arrays[index];
                long from = Math.Max(offset - array.Offset, 0), to = Math.Min(offset + bytes - array.Offset, BytesOf(array));
                fixed (byte* host = &Form.ElementsOf(array.Host))
                {
                    visit(array, from, host + from, (byte*)chunk + array.Offset + from - offset, (int)Math.Max(to - from, 0));
                }
            }
        });
        device.Exchange([new Transfer(
            Memory!.Id, (ArraysStart + start) / sizeof(long), (end - start) / sizeof(long), GCHandle<Action<long, nint, long>>.ToIntPtr(handler),
            isUpload ? 1 : 0, (nint)(delegate* unmanaged<nint, long, nint, long, void>)&HandleChunk)]);
    }
}
