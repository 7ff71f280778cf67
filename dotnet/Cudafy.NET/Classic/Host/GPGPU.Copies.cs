namespace Cudafy.Host;

// Copies that are ordered after earlier work. Offsets and counts are in elements, flat and row-major.
public abstract partial class GPGPU
{
    /// <summary>Allocates a device array and copies a host array into it.</summary>
    public T[] CopyToDevice<T>(T[] hostArray)
        where T : struct => Core.Register(new T[0], Core.InOrder.AllocateCopy(ElementType.Of<T>(), hostArray));

    /// <summary>Allocates a device array and copies a host array into it.</summary>
    public T[,] CopyToDevice<T>(T[,] hostArray)
        where T : struct => Core.Register(new T[0, 0], Core.InOrder.AllocateCopy(ElementType.Of<T>(), hostArray));

    /// <summary>Allocates a device array and copies a host array into it.</summary>
    public T[,,] CopyToDevice<T>(T[,,] hostArray)
        where T : struct => Core.Register(new T[0, 0, 0], Core.InOrder.AllocateCopy(ElementType.Of<T>(), hostArray));

    /// <summary>Allocates a device array and copies text into it, with no terminator.</summary>
    public char[] CopyToDevice(string text) => CopyToDevice(text?.ToCharArray()!);

    /// <summary>Copies a whole host array to the start of a device array.</summary>
    public void CopyToDevice<T>(T[] hostArray, T[] devArray)
        where T : struct => Core.InOrder.Upload(GetDeviceMemory(devArray), 0, hostArray, 0, hostArray?.LongLength ?? 0);

    /// <summary>Copies a whole host array to the start of a device array.</summary>
    public void CopyToDevice<T>(T[,] hostArray, T[,] devArray)
        where T : struct => Core.InOrder.Upload(GetDeviceMemory(devArray), 0, hostArray, 0, hostArray?.LongLength ?? 0);

    /// <summary>Copies a whole host array to the start of a device array.</summary>
    public void CopyToDevice<T>(T[,,] hostArray, T[,,] devArray)
        where T : struct => Core.InOrder.Upload(GetDeviceMemory(devArray), 0, hostArray, 0, hostArray?.LongLength ?? 0);

    /// <summary>Copies elements to a device array.</summary>
    public void CopyToDevice<T>(T[] hostArray, int hostOffset, T[] devArray, int devOffset, int count)
        where T : struct => Core.InOrder.Upload(GetDeviceMemory(devArray), devOffset, hostArray, hostOffset, count);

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
        where T : struct => Core.InOrder.Download(GetDeviceMemory(devArray), devOffset, hostArray, hostOffset, count);

    /// <summary>Waits for earlier work, then copies elements from a device array.</summary>
    public void CopyFromDevice<T>(T[,] devArray, int devOffset, T[] hostArray, int hostOffset, int count)
        where T : struct => Core.InOrder.Download(GetDeviceMemory(devArray), devOffset, hostArray, hostOffset, count);

    /// <summary>Waits for earlier work, then copies elements from a device array to unmanaged memory.</summary>
    public void CopyFromDevice<T>(T[] devArray, int devOffset, IntPtr hostArray, int hostOffset, int count)
        where T : struct => CopyFromDeviceAsync(devArray, devOffset, hostArray, hostOffset, count, Blocking);

    /// <summary>Waits for earlier work, then reads one element.</summary>
    public T GetValue<T>(T[] devArray, int x)
        where T : struct => Core.InOrder.ReadElement<T>(GetDeviceMemory(devArray), x);

    /// <summary>Waits for earlier work, then reads one element.</summary>
    public T GetValue<T>(T[,] devArray, int x, int y)
        where T : struct => Core.InOrder.ReadElement<T>(GetDeviceMemory(devArray), x, y);

    /// <summary>Waits for earlier work, then reads one element.</summary>
    public T GetValue<T>(T[,,] devArray, int x, int y, int z)
        where T : struct => Core.InOrder.ReadElement<T>(GetDeviceMemory(devArray), x, y, z);

    /// <summary>Copies a whole device array to the start of another.</summary>
    public void CopyOnDevice<T>(T[] srcDevArray, T[] dstDevArray)
        where T : struct => CopyOnDevice(srcDevArray, 0, dstDevArray, 0, GetDeviceMemory(srcDevArray).TotalSize);

    /// <summary>Copies elements between device arrays. The ranges may overlap.</summary>
    public void CopyOnDevice<T>(T[] srcDevArray, int srcOffset, T[] dstDevArray, int dstOffset, int count)
        where T : struct =>
        Core.InOrder.CopyBetween(GetDeviceMemory(srcDevArray), srcOffset, GetDeviceMemory(dstDevArray), dstOffset, count);

    /// <summary>Copies elements between device arrays. The ranges may overlap.</summary>
    public void CopyOnDevice<T>(T[,] srcDevArray, int srcOffset, T[,] dstDevArray, int dstOffset, int count)
        where T : struct =>
        Core.InOrder.CopyBetween(GetDeviceMemory(srcDevArray), srcOffset, GetDeviceMemory(dstDevArray), dstOffset, count);

    /// <summary>Copies elements between device arrays. The ranges may overlap.</summary>
    public void CopyOnDevice<T>(T[,,] srcDevArray, int srcOffset, T[,,] dstDevArray, int dstOffset, int count)
        where T : struct =>
        Core.InOrder.CopyBetween(GetDeviceMemory(srcDevArray), srcOffset, GetDeviceMemory(dstDevArray), dstOffset, count);

    /// <summary>Copies elements between device arrays. The ranges may overlap.</summary>
    public void CopyOnDevice<T>(
        DevicePtrEx srcDevArray, int srcOffset, DevicePtrEx dstDevArray, int dstOffset, int count)
        where T : struct => Core.InOrder.CopyBetween(Holding<T>(srcDevArray), srcOffset, Holding<T>(dstDevArray), dstOffset, count);

    /// <summary>Copies elements to an array of another device. Peer access need not be enabled.</summary>
    public void CopyDeviceToDevice<T>(T[] src, int srcOffset, GPGPU peer, T[] dst, int dstOffset, int count)
        where T : struct => CopyDeviceToDeviceAsync(src, srcOffset, peer, dst, dstOffset, count, Blocking);

    private void DownloadAll(DevicePtrEx from, Array host) => Core.InOrder.Download(from, 0, host, 0, from.TotalSize);

    // Offsets and counts are in elements of T, so the memory's elements must be as large.
    private DevicePtrEx Holding<T>(DevicePtrEx memory)
    {
        if (memory?.Device != Core)
        {
            throw new CudafyHostException("The device memory is null, or belongs to another device.");
        }
        return memory.Element.Size == ElementType.Of<T>().Size
            ? memory
            : throw new CudafyHostException($"The device memory holds {memory.Element.Type}, not {typeof(T)}. Cast gives a view of another type.");
    }
}
