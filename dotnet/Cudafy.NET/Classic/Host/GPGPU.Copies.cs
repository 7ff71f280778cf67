using System.Runtime.InteropServices;
using Cudafy.Interop;

namespace Cudafy.Host;

// Copies that are ordered after earlier work. Offsets and counts are in elements, flat and row-major.
public abstract unsafe partial class GPGPU
{
    /// <summary>Allocates a device array and copies a host array into it.</summary>
    public T[] CopyToDevice<T>(T[] hostArray)
        where T : struct => Register(new T[0], AllocateCopy(ElementType.Of<T>(), hostArray));

    /// <summary>Allocates a device array and copies a host array into it.</summary>
    public T[,] CopyToDevice<T>(T[,] hostArray)
        where T : struct => Register(new T[0, 0], AllocateCopy(ElementType.Of<T>(), hostArray));

    /// <summary>Allocates a device array and copies a host array into it.</summary>
    public T[,,] CopyToDevice<T>(T[,,] hostArray)
        where T : struct => Register(new T[0, 0, 0], AllocateCopy(ElementType.Of<T>(), hostArray));

    /// <summary>Allocates a device array and copies text into it, with no terminator.</summary>
    public char[] CopyToDevice(string text) => CopyToDevice(text?.ToCharArray()!);

    /// <summary>Copies a whole host array to the start of a device array.</summary>
    public void CopyToDevice<T>(T[] hostArray, T[] devArray)
        where T : struct => Upload(GetDeviceMemory(devArray), 0, hostArray, 0, hostArray?.LongLength ?? 0);

    /// <summary>Copies a whole host array to the start of a device array.</summary>
    public void CopyToDevice<T>(T[,] hostArray, T[,] devArray)
        where T : struct => Upload(GetDeviceMemory(devArray), 0, hostArray, 0, hostArray?.LongLength ?? 0);

    /// <summary>Copies a whole host array to the start of a device array.</summary>
    public void CopyToDevice<T>(T[,,] hostArray, T[,,] devArray)
        where T : struct => Upload(GetDeviceMemory(devArray), 0, hostArray, 0, hostArray?.LongLength ?? 0);

    /// <summary>Copies elements to a device array.</summary>
    public void CopyToDevice<T>(T[] hostArray, int hostOffset, T[] devArray, int devOffset, int count)
        where T : struct => Upload(GetDeviceMemory(devArray), devOffset, hostArray, hostOffset, count);

    /// <summary>Copies elements from unmanaged memory to a device array.</summary>
    public void CopyToDevice<T>(IntPtr hostArray, int hostOffset, T[] devArray, int devOffset, int count)
        where T : struct => CopyToDeviceAsync(hostArray, hostOffset, devArray, devOffset, count, Blocking);

    /// <summary>Waits for earlier work, then copies a whole device array to the start of a host array.</summary>
    public void CopyFromDevice<T>(T[] devArray, T[] hostArray)
        where T : struct => DownloadAll(GetDeviceMemory(devArray), hostArray);

    /// <summary>Waits for earlier work, then copies a whole device array to the start of a host array.</summary>
    public void CopyFromDevice<T>(T[,] devArray, T[,] hostArray)
        where T : struct => DownloadAll(GetDeviceMemory(devArray), hostArray);

    /// <summary>Waits for earlier work, then copies a whole device array to the start of a host array.</summary>
    public void CopyFromDevice<T>(T[,,] devArray, T[,,] hostArray)
        where T : struct => DownloadAll(GetDeviceMemory(devArray), hostArray);

    /// <summary>Waits for earlier work, then reads a device array's first element.</summary>
    public void CopyFromDevice<T>(T[] devArray, out T hostData)
        where T : struct => hostData = GetValue(devArray, 0);

    /// <summary>Waits for earlier work, then copies elements from a device array.</summary>
    public void CopyFromDevice<T>(T[] devArray, int devOffset, T[] hostArray, int hostOffset, int count)
        where T : struct => Download(GetDeviceMemory(devArray), devOffset, hostArray, hostOffset, count);

    /// <summary>Waits for earlier work, then copies elements from a device array.</summary>
    public void CopyFromDevice<T>(T[,] devArray, int devOffset, T[] hostArray, int hostOffset, int count)
        where T : struct => Download(GetDeviceMemory(devArray), devOffset, hostArray, hostOffset, count);

    /// <summary>Waits for earlier work, then copies elements from a device array to unmanaged memory.</summary>
    public void CopyFromDevice<T>(T[] devArray, int devOffset, IntPtr hostArray, int hostOffset, int count)
        where T : struct => CopyFromDeviceAsync(devArray, devOffset, hostArray, hostOffset, count, Blocking);

    /// <summary>Waits for earlier work, then reads one element.</summary>
    public T GetValue<T>(T[] devArray, int x)
        where T : struct => ReadElement<T>(GetDeviceMemory(devArray), x);

    /// <summary>Waits for earlier work, then reads one element.</summary>
    public T GetValue<T>(T[,] devArray, int x, int y)
        where T : struct => ReadElement<T>(GetDeviceMemory(devArray), x, y);

    /// <summary>Waits for earlier work, then reads one element.</summary>
    public T GetValue<T>(T[,,] devArray, int x, int y, int z)
        where T : struct => ReadElement<T>(GetDeviceMemory(devArray), x, y, z);

    /// <summary>Copies a whole device array to the start of another.</summary>
    public void CopyOnDevice<T>(T[] srcDevArray, T[] dstDevArray)
        where T : struct => CopyOnDevice(srcDevArray, 0, dstDevArray, 0, GetDeviceMemory(srcDevArray).TotalSize);

    /// <summary>Copies elements between device arrays. The ranges may overlap.</summary>
    public void CopyOnDevice<T>(T[] srcDevArray, int srcOffset, T[] dstDevArray, int dstOffset, int count)
        where T : struct =>
        CopyBetween(GetDeviceMemory(srcDevArray), srcOffset, GetDeviceMemory(dstDevArray), dstOffset, count);

    /// <summary>Copies elements between device arrays. The ranges may overlap.</summary>
    public void CopyOnDevice<T>(T[,] srcDevArray, int srcOffset, T[,] dstDevArray, int dstOffset, int count)
        where T : struct =>
        CopyBetween(GetDeviceMemory(srcDevArray), srcOffset, GetDeviceMemory(dstDevArray), dstOffset, count);

    /// <summary>Copies elements between device arrays. The ranges may overlap.</summary>
    public void CopyOnDevice<T>(T[,,] srcDevArray, int srcOffset, T[,,] dstDevArray, int dstOffset, int count)
        where T : struct =>
        CopyBetween(GetDeviceMemory(srcDevArray), srcOffset, GetDeviceMemory(dstDevArray), dstOffset, count);

    /// <summary>Copies elements between device arrays. The ranges may overlap.</summary>
    public void CopyOnDevice<T>(
        DevicePtrEx srcDevArray, int srcOffset, DevicePtrEx dstDevArray, int dstOffset, int count)
        where T : struct => CopyBetween(Holding<T>(srcDevArray), srcOffset, Holding<T>(dstDevArray), dstOffset, count);

    /// <summary>Copies elements to an array of another device. Peer access need not be enabled.</summary>
    public void CopyDeviceToDevice<T>(T[] src, int srcOffset, GPGPU peer, T[] dst, int dstOffset, int count)
        where T : struct => CopyDeviceToDeviceAsync(src, srcOffset, peer, dst, dstOffset, count, Blocking);

    internal void Upload(DevicePtrEx to, long offset, Array host, long hostOffset, long count) =>
        Transfer(to, offset, host, hostOffset, count, toDevice: true);

    internal void Download(DevicePtrEx from, long offset, Array host, long hostOffset, long count) =>
        Transfer(from, offset, host, hostOffset, count, toDevice: false);

    /// <summary>Copies elements that are in the device's layout already.</summary>
    internal void Upload(DevicePtrEx to, long offset, void* host, long count)
    {
        RefuseRecording("A copy from a span or a variable");
        Native.cudafy_copy_to_device(Handle, to.Id, offset, host, count, Blocking).Check();
    }

    internal void Download(DevicePtrEx from, long offset, void* host, long count)
    {
        RefuseRecording("A copy to a span or a variable");
        Native.cudafy_copy_from_device(Handle, from.Id, offset, host, count, Blocking).Check();
    }

    internal DevicePtrEx AllocateCopy(ElementType element, Array host)
    {
        RefuseHandle(host);
        DevicePtrEx memory = AllocateLike(element, host);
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
    internal void CopyBetween(DevicePtrEx from, long fromOffset, DevicePtrEx to, long toOffset, long count, int stream = Blocking) =>
        Native.cudafy_copy_between(Handle, from.Id, fromOffset, to.Device.Handle, to.Id, toOffset, count, stream).Check();

    private void DownloadAll(DevicePtrEx from, Array host) => Download(from, 0, host, 0, from.TotalSize);

    // Swapped arguments would otherwise copy nothing, and say nothing.
    private void RefuseHandle(Array host)
    {
        if (host is { LongLength: 0 } && IsOnGPU(host))
        {
            throw new CudafyHostException("A host array was expected, but the argument is a device array.");
        }
    }

    private void Transfer(DevicePtrEx memory, long offset, Array host, long hostOffset, long count, bool toDevice)
    {
        RefuseHandle(host);
        ElementType.CheckRange(host, hostOffset, count);
        if (memory.Element.IsMarshalled)
        {
            TransferMarshalled(memory, offset, host, hostOffset, count, toDevice);
            return;
        }
        if (IsRecording)
        {
            Handle.Hold(_recordingKey, GCHandle.Alloc(host, GCHandleType.Pinned));
        }
        fixed (byte* start = &memory.Element.At(host, hostOffset))
        {
            Status status = toDevice
                ? Native.cudafy_copy_to_device(Handle, memory.Id, offset, start, count, Blocking)
                : Native.cudafy_copy_from_device(Handle, memory.Id, offset, start, count, Blocking);
            status.Check();
        }
    }

    private void TransferMarshalled(DevicePtrEx memory, long offset, Array host, long hostOffset, long count, bool toDevice)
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

    private T ReadElement<T>(DevicePtrEx memory, int x, int y = 0, int z = 0)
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

    // Offsets and counts are in elements of T, so the memory's elements must be as large.
    private DevicePtrEx Holding<T>(DevicePtrEx memory)
    {
        if (memory?.Device != this)
        {
            throw new CudafyHostException("The device memory is null, or belongs to another device.");
        }
        return memory.Element.Size == ElementType.Of<T>().Size
            ? memory
            : throw new CudafyHostException($"The device memory holds {memory.Element.Type}, not {typeof(T)}. Cast gives a view of another type.");
    }
}
