namespace Cudafy.Host;

// Device arrays: making them, finding them by their handles, and freeing them.
public abstract partial class GPGPU
{
    /// <summary>The size of one element in device memory.</summary>
    public static int MSizeOf(Type t) => ElementType.Of(t).Size;

    /// <summary>Allocates a device array of one zero.</summary>
    public T[] Allocate<T>()
        where T : struct => Allocate<T>(1);

    /// <summary>Allocates a device array of zeros. The result is only a handle: its own length is 0.</summary>
    public T[] Allocate<T>(int x)
        where T : struct => Core.Register(new T[0], Core.AllocateZeros(ElementType.Of<T>(), x));

    /// <summary>Allocates a device array of zeros. The result is only a handle: its own length is 0.</summary>
    public T[,] Allocate<T>(int x, int y)
        where T : struct => Core.Register(new T[0, 0], Core.AllocateZeros(ElementType.Of<T>(), x, y));

    /// <summary>Allocates a device array of zeros. The result is only a handle: its own length is 0.</summary>
    public T[,,] Allocate<T>(int x, int y, int z)
        where T : struct => Core.Register(new T[0, 0, 0], Core.AllocateZeros(ElementType.Of<T>(), x, y, z));

    /// <summary>Allocates a device array of zeros, in a host array's shape.</summary>
    public T[] Allocate<T>(T[] hostArray)
        where T : struct => Core.Register(new T[0], Core.AllocateZeros(ElementType.Of<T>(), Core.LengthsOf(hostArray)));

    /// <summary>Allocates a device array of zeros, in a host array's shape.</summary>
    public T[,] Allocate<T>(T[,] hostArray)
        where T : struct => Core.Register(new T[0, 0], Core.AllocateZeros(ElementType.Of<T>(), Core.LengthsOf(hostArray)));

    /// <summary>Allocates a device array of zeros, in a host array's shape.</summary>
    public T[,,] Allocate<T>(T[,,] hostArray)
        where T : struct => Core.Register(new T[0, 0, 0], Core.AllocateZeros(ElementType.Of<T>(), Core.LengthsOf(hostArray)));

    /// <summary>Allocates a device array that holds whatever its memory last held, which saves clearing it.</summary>
    public T[] AllocateUninitialized<T>(int x)
        where T : struct => Core.Register(new T[0], Core.AllocateMemory(ElementType.Of<T>(), x));

    /// <inheritdoc cref="AllocateUninitialized{T}(int)"/>
    public T[,] AllocateUninitialized<T>(int x, int y)
        where T : struct => Core.Register(new T[0, 0], Core.AllocateMemory(ElementType.Of<T>(), x, y));

    /// <inheritdoc cref="AllocateUninitialized{T}(int)"/>
    public T[,,] AllocateUninitialized<T>(int x, int y, int z)
        where T : struct => Core.Register(new T[0, 0, 0], Core.AllocateMemory(ElementType.Of<T>(), x, y, z));

    /// <summary>Fills a device array with zeros.</summary>
    public void Set<T>(T[] devArray)
        where T : struct => Clear(GetDeviceMemory(devArray), 0, 0);

    /// <summary>Fills a device array with zeros.</summary>
    public void Set<T>(T[,] devArray)
        where T : struct => Clear(GetDeviceMemory(devArray), 0, 0);

    /// <summary>Fills a device array with zeros.</summary>
    public void Set<T>(T[,,] devArray)
        where T : struct => Clear(GetDeviceMemory(devArray), 0, 0);

    /// <summary>Fills elements with zeros. A count of 0 means all from the offset on.</summary>
    public void Set<T>(T[] devArray, int offset, int count)
        where T : struct => Clear(GetDeviceMemory(devArray), offset, count);

    /// <summary>Fills elements with zeros. A count of 0 means all from the offset on.</summary>
    public void Set<T>(T[,] devArray, int offset, int count)
        where T : struct => Clear(GetDeviceMemory(devArray), offset, count);

    /// <summary>Fills elements with zeros. A count of 0 means all from the offset on.</summary>
    public void Set<T>(T[,,] devArray, int offset, int count)
        where T : struct => Clear(GetDeviceMemory(devArray), offset, count);

    /// <summary>The address of a device array, for a native library. Synchronize first if that has its own streams.</summary>
    public IntPtr GetDevicePointer(object devArray) => GetDeviceMemory(devArray).Pointer;

    /// <summary>Makes a device array of memory that another library allocated. Freeing it releases only the handle.</summary>
    public T[] WrapDevicePointer<T>(IntPtr devicePointer, int length)
        where T : struct => Core.Register(new T[0], Core.Wrap(devicePointer, ElementType.Of<T>(), length));

    /// <summary>Frees a device array and its views. For a view, only the handle is released.</summary>
    public void Free(object devArray) => Core.InOrder.FreeMemoryOf(GetDeviceMemory(devArray));

    /// <summary>Frees all device arrays. Modules, streams and pinned memory stay.</summary>
    public void FreeAll() => Core.InOrder.FreeAll();

    /// <summary>Whether an object is a live device array of this device.</summary>
    public bool IsOnGPU(object data) => Core.IsOnGPU(data);

    /// <summary>Throws unless <see cref="IsOnGPU"/>.</summary>
    public void VerifyOnGPU(object data) => GetDeviceMemory(data);

    /// <summary>The memory behind a device array.</summary>
    public DevicePtrEx GetDeviceMemory(object devArray) => Core.GetDeviceMemory(devArray);

    /// <summary>The memory behind a device array, or null for anything else.</summary>
    public DevicePtrEx? TryGetDeviceMemory(object devArray) => Core.TryGetDeviceMemory(devArray);

    /// <summary>The same as <see cref="GetDeviceMemory"/>.</summary>
    public object GetGPUData(object data) => GetDeviceMemory(data);

    /// <summary>All live device arrays.</summary>
    public object[] GetDeviceMemoryPointers() => Core.Handles;

    /// <summary>The device array that stands for some memory.</summary>
    public object GetDeviceMemoryPointer(DevicePtrEx ptrEx) =>
        ptrEx?.Token is { } token && IsOnGPU(token) ? token : throw new CudafyHostException("No device array has that memory.");

    /// <summary>The device array that starts at an address: the owner, if views start there too.</summary>
    public object GetDeviceMemoryFromIntPtr(IntPtr ptr) =>
        Core.HandleAt(ptr) ?? throw new CudafyHostException($"No device array starts at 0x{ptr:x}.");

    private void Clear(DevicePtrEx memory, int offset, int count) =>
        Core.InOrder.Clear(memory, offset, count == 0 ? (long)memory.TotalSize - offset : count, Device.Blocking);
}
