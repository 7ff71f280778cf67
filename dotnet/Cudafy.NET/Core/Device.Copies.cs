using System.Runtime.InteropServices;
using Cudafy.Interop;

namespace Cudafy.Host;

// Copies that are ordered after earlier work. Offsets and counts are in elements, flat and row-major.
internal sealed unsafe partial class Device
{
    /// <summary>Makes the emulator copy a loop's host arrays as a GPU does, so that tests can take that way.</summary>
    public bool AlwaysCopiesHostArrays { get; set; }

    public void Upload(DevicePtrEx to, long offset, Array host, long hostOffset, long count) =>
        CopyArray(to, offset, host, hostOffset, count, toDevice: true);

    /// <summary>Copies elements that are in the device's layout already.</summary>
    public void Upload(DevicePtrEx to, long offset, void* host, long count)
    {
        RefuseRecording("A copy from a span or a variable");
        Native.cudafy_copy_to_device(Handle, to, offset, host, count, Blocking).Check();
    }

    public void Download(DevicePtrEx from, long offset, Array host, long hostOffset, long count) =>
        CopyArray(from, offset, host, hostOffset, count, toDevice: false);

    public void Download(DevicePtrEx from, long offset, void* host, long count)
    {
        RefuseRecording("A copy to a span or a variable");
        Native.cudafy_copy_from_device(Handle, from, offset, host, count, Blocking).Check();
    }

    /// <summary>Beside the work that is queued, which must use none of their elements.</summary>
    public void Exchange(ReadOnlySpan<Transfer> transfers)
    {
        fixed (Transfer* first = transfers)
        {
            Native.cudafy_bridge_exchange(Handle, first, transfers.Length).Check();
        }
    }

    public DevicePtrEx AllocateCopy(ElementType element, Array host)
    {
        RefuseHandle(host);
        DevicePtrEx memory = AllocateMemory(element, LengthsOf(host));
        try
        {
            Upload(memory, 0, host, 0, host.LongLength);
            return memory;
        }
        catch (CudafyHostException)
        {
            FreeMemoryOf(memory);
            throw;
        }
    }

    /// <summary><paramref name="to"/> may be another device's.</summary>
    public void CopyBetween(DevicePtrEx from, long fromOffset, DevicePtrEx to, long toOffset, long count, int stream = Blocking) =>
        Native.cudafy_copy_between(Handle, from, fromOffset, to.Device.Handle, to, toOffset, count, stream).Check();

    /// <summary>Sends a few elements, and doubles them on the device, so that no kernel need be compiled.</summary>
    public void Fill<T>(DevicePtrEx memory, T value)
        where T : unmanaged
    {
        const int MostSentBytes = 64 << 10;
        long length = memory.TotalSize;
        if (!new ReadOnlySpan<byte>(&value, sizeof(T)).ContainsAnyExcept((byte)0))
        {
            Clear(memory, 0, length, 0);
            return;
        }
        RefuseRecording("Filling with a value other than zero");
        var first = new T[Math.Min(length, MostSentBytes / sizeof(T) + 1)];
        Array.Fill(first, value);
        Upload(memory, 0, first, 0, first.Length);
        for (long done = first.Length; done < length; done *= 2)
        {
            CopyBetween(memory, 0, memory, done, Math.Min(done, length - done));
        }
    }

    public T ReadElement<T>(DevicePtrEx memory, int x, int y = 0, int z = 0)
    {
        RefuseRecording("Reading an element");
        if ((uint)x >= (uint)memory.XSize || (uint)y >= (uint)memory.YSize || (uint)z >= (uint)memory.ZSize)
        {
            string index = string.Join(", ", new[] { x, y, z }[..memory.Dimensions]);
            throw new CudafyHostException(
                $"Out of range: element [{index}] was asked for, but the device array is {string.Join(" x ", memory.GetDimensions())}.");
        }
        var value = new T[1];
        Download(memory, memory.GetOffset1D(x, y, z), value, 0, 1);
        return value[0];
    }

    // Swapped arguments would otherwise copy nothing, and say nothing.
    private void RefuseHandle(Array host)
    {
        if (host is { LongLength: 0 } && IsOnGPU(host))
        {
            throw new CudafyHostException("A host array was expected, but the argument is a device array.");
        }
    }

    private void CopyArray(DevicePtrEx memory, long offset, Array host, long hostOffset, long count, bool toDevice)
    {
        RefuseHandle(host);
        ElementType.CheckRange(host, hostOffset, count);
        if (memory.Element.IsMarshalled)
        {
            CopyMarshalled(memory, offset, host, hostOffset, count, toDevice);
            return;
        }
        if (IsRecording)
        {
            Handle.Hold(_recordingKey, GCHandle.Alloc(host, GCHandleType.Pinned));
        }
        fixed (byte* start = &memory.Element.At(host, hostOffset))
        {
            Status status = toDevice
                ? Native.cudafy_copy_to_device(Handle, memory, offset, start, count, Blocking)
                : Native.cudafy_copy_from_device(Handle, memory, offset, start, count, Blocking);
            status.Check();
        }
    }

    private void CopyMarshalled(DevicePtrEx memory, long offset, Array host, long hostOffset, long count, bool toDevice)
    {
        RefuseRecording("A copy of structs with ByValArray fields");
        byte* buffer = (byte*)NativeMemory.Alloc((nuint)count, (nuint)memory.Element.Size);
        try
        {
            if (toDevice)
            {
                memory.Element.Write(host, hostOffset, count, buffer);
                Upload(memory, offset, buffer, count);
            }
            else
            {
                Download(memory, offset, buffer, count);
                memory.Element.Read(host, hostOffset, count, buffer);
            }
        }
        finally
        {
            NativeMemory.Free(buffer);
        }
    }
}
