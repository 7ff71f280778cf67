using System.Collections.Concurrent;
using Cudafy.Interop;

namespace Cudafy.Host;

// Device arrays: making them, finding them by their handles, and freeing them.
public abstract unsafe partial class GPGPU
{
    private readonly ConcurrentDictionary<object, DevicePtrEx> _arrays = new(ReferenceEqualityComparer.Instance);

    /// <summary>The size of one element in device memory.</summary>
    public static int MSizeOf(Type t) => ElementType.Of(t).Size;

    /// <summary>Allocates a device array of one element.</summary>
    public T[] Allocate<T>()
        where T : struct => Allocate<T>(1);

    /// <summary>Allocates a device array. The result is only a handle: its own length is 0, and its memory is not cleared.</summary>
    public T[] Allocate<T>(int x)
        where T : struct => Register(new T[0], AllocateMemory(ElementType.Of<T>(), x));

    /// <summary>Allocates a device array. The result is only a handle: its own length is 0, and its memory is not cleared.</summary>
    public T[,] Allocate<T>(int x, int y)
        where T : struct => Register(new T[0, 0], AllocateMemory(ElementType.Of<T>(), x, y));

    /// <summary>Allocates a device array. The result is only a handle: its own length is 0, and its memory is not cleared.</summary>
    public T[,,] Allocate<T>(int x, int y, int z)
        where T : struct => Register(new T[0, 0, 0], AllocateMemory(ElementType.Of<T>(), x, y, z));

    /// <summary>Allocates a device array of a host array's shape, and copies nothing.</summary>
    public T[] Allocate<T>(T[] hostArray)
        where T : struct => Register(new T[0], AllocateLike(ElementType.Of<T>(), hostArray));

    /// <summary>Allocates a device array of a host array's shape, and copies nothing.</summary>
    public T[,] Allocate<T>(T[,] hostArray)
        where T : struct => Register(new T[0, 0], AllocateLike(ElementType.Of<T>(), hostArray));

    /// <summary>Allocates a device array of a host array's shape, and copies nothing.</summary>
    public T[,,] Allocate<T>(T[,,] hostArray)
        where T : struct => Register(new T[0, 0, 0], AllocateLike(ElementType.Of<T>(), hostArray));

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
        where T : struct
    {
        ElementType element = ElementType.Of<T>();
        ArrayShape shape = ShapeOf(element, length);
        ulong id;
        Native.cudafy_array_wrap(Handle, devicePointer, &shape, &id).Check();
        return Register(new T[0], Describe(id, element, shape, isForeign: true));
    }

    /// <summary>Frees a device array and its views. For a view, only the handle is released.</summary>
    public void Free(object devArray) => FreeMemoryOf(GetDeviceMemory(devArray));

    /// <summary>Frees all device arrays. Modules, streams and pinned memory stay.</summary>
    public void FreeAll()
    {
        lock (_arrays)
        {
            foreach (KeyValuePair<object, DevicePtrEx> entry in _arrays)
            {
                if (_arrays.ContainsKey(entry.Key))
                {
                    FreeMemoryOf(entry.Value);
                }
            }
        }
    }

    /// <summary>Whether an object is a live device array of this device.</summary>
    public bool IsOnGPU(object data) => TryGetDeviceMemory(data) is not null;

    /// <summary>Throws unless <see cref="IsOnGPU"/>.</summary>
    public void VerifyOnGPU(object data) => GetDeviceMemory(data);

    /// <summary>The memory behind a device array.</summary>
    public DevicePtrEx GetDeviceMemory(object devArray) =>
        TryGetDeviceMemory(devArray) ?? throw new CudafyHostException($"A device array was expected, but the argument {WhyNotOnGPU(devArray)}.");

    /// <summary>The memory behind a device array, or null for anything else.</summary>
    public DevicePtrEx? TryGetDeviceMemory(object devArray)
    {
        if (devArray is not null && _arrays.TryGetValue(devArray, out DevicePtrEx? memory))
        {
            return memory;
        }
        return devArray is IDeviceArray { Memory: { Disposed: false } owned } && owned.Device == this ? owned : null;
    }

    /// <summary>The same as <see cref="GetDeviceMemory"/>.</summary>
    public object GetGPUData(object data) => GetDeviceMemory(data);

    /// <summary>All live device arrays.</summary>
    public object[] GetDeviceMemoryPointers() => [.. _arrays.Keys];

    /// <summary>The device array that stands for some memory.</summary>
    public object GetDeviceMemoryPointer(DevicePtrEx ptrEx) =>
        ptrEx?.Token is { } token && IsOnGPU(token) ? token : throw new CudafyHostException("No device array has that memory.");

    /// <summary>The device array that starts at an address: the owner, if views start there too.</summary>
    public object GetDeviceMemoryFromIntPtr(IntPtr ptr)
    {
        lock (_arrays)
        {
            return _arrays.Values.Where(memory => memory.Pointer == ptr).MinBy(memory => memory.CreatedFromCast)?.Token
                ?? throw new CudafyHostException($"No device array starts at 0x{ptr:x}.");
        }
    }

    /// <summary>Memory with no handle, which <see cref="FreeAll"/> leaves alone.</summary>
    internal DevicePtrEx AllocateMemory(ElementType element, params ReadOnlySpan<int> lengths)
    {
        ArrayShape shape = ShapeOf(element, lengths);
        ulong id;
        if (Native.cudafy_array_allocate(Handle, &shape, &id) != Status.Ok)
        {
            // Unreachable devices may hold the memory that is missing.
            GC.Collect();
            GC.WaitForPendingFinalizers();
            Native.cudafy_array_allocate(Handle, &shape, &id).Check();
        }
        return Describe(id, element, shape);
    }

    internal DevicePtrEx AllocateLike(ElementType element, Array host)
    {
        ElementType.CheckRange(host, 0, 0);
        if (host.Length == 0 && TryGetDeviceMemory(host) is { } memory)
        {
            return AllocateMemory(element, memory.GetDimensions());
        }
        return host.Rank switch
        {
            1 => AllocateMemory(element, host.Length),
            2 => AllocateMemory(element, host.GetLength(0), host.GetLength(1)),
            3 => AllocateMemory(element, host.GetLength(0), host.GetLength(1), host.GetLength(2)),
            _ => throw new CudafyHostException($"A device array has at most 3 dimensions, so it cannot be a {host.GetType()}."),
        };
    }

    /// <summary>The same memory in another shape. The offset counts the view's elements.</summary>
    internal DevicePtrEx View(DevicePtrEx source, ElementType element, int offset, params ReadOnlySpan<int> lengths)
    {
        ArrayShape shape = ShapeOf(element, lengths);
        DevicePtrEx owner = source.Owner ?? source;
        lock (_arrays)
        {
            ulong id;
            Native.cudafy_array_view(Handle, source.Id, offset, &shape, &id).Check();
            DevicePtrEx view = Describe(id, element, shape, owner.IsForeign, owner, offset);
            (owner.Views ??= []).Add(view);
            return view;
        }
    }

    /// <summary>Makes a fresh object the program's handle for some memory.</summary>
    internal THandle Register<THandle>(THandle token, DevicePtrEx memory)
        where THandle : class
    {
        memory.Token = token;
        _arrays[token] = memory;
        return token;
    }

    internal void FreeMemoryOf(DevicePtrEx memory)
    {
        lock (_arrays)
        {
            memory.Owner?.Views?.Remove(memory);
            if (memory.Views is not null)
            {
                foreach (DevicePtrEx view in memory.Views)
                {
                    Forget(view);
                }
            }
            Forget(memory);
            Native.cudafy_array_free(Handle, memory.Id).Check();
        }
    }

    private static ArrayShape ShapeOf(ElementType element, params ReadOnlySpan<int> lengths) =>
        new(element.Native, lengths.Length, lengths[0], lengths.Length > 1 ? lengths[1] : 1, lengths.Length > 2 ? lengths[2] : 1);

    private DevicePtrEx Describe(
        ulong id, ElementType element, in ArrayShape shape, bool isForeign = false, DevicePtrEx? owner = null, int offset = 0) =>
        IsEmulator
            ? new EmuDevicePtrEx(this, id, element, shape) { IsForeign = isForeign, Owner = owner, Offset = offset }
            : new CUDevicePtrEx(this, id, element, shape) { IsForeign = isForeign, Owner = owner, Offset = offset };

    private void Clear(DevicePtrEx memory, int offset, int count) =>
        Native.cudafy_array_clear(Handle, memory.Id, offset, count == 0 ? (long)memory.TotalSize - offset : count, Blocking).Check();

    private string WhyNotOnGPU(object? data)
    {
        RequireOpen();
        return data switch
        {
            null => "is null",
            Array { LongLength: > 0 } => "is a host array: Allocate and CopyToDevice give device arrays",
            Array => "was freed, belongs to another device, or is an empty host array",
            _ when data is IDeviceArray or DeviceObject => "was freed, or belongs to another device",
            _ => $"is a {data.GetType()}",
        };
    }

    private void Forget(DevicePtrEx memory)
    {
        memory.Disposed = true;
        if (memory.Token is not null)
        {
            _arrays.TryRemove(memory.Token, out _);
        }
    }

    private void ForgetArrays()
    {
        foreach (DevicePtrEx memory in _arrays.Values)
        {
            Forget(memory);
        }
    }
}
