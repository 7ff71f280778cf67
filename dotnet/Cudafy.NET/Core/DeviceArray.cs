using Cudafy.Host;
using Cudafy.Managed;

namespace Cudafy;

/// <summary>
/// An array in a device's memory, made by <see cref="GPGPU.CreateArray{T}(int)"/>. A lambda given to
/// <see cref="GPGPU.For(int, int, Action{int})"/> captures it with no copy, and a kernel takes it as a <c>T[]</c>.
/// Its memory goes when it or its device is disposed, or else when nothing uses it any more.
/// </summary>
public sealed unsafe class DeviceArray<T> : IDisposable, IDeviceArray
    where T : unmanaged
{
    private readonly DevicePtrEx _memory;
    private T[]? _handle;

    internal DeviceArray(DevicePtrEx memory) => _memory = memory;

    /// <summary>The number of elements.</summary>
    public int Length => _memory.XSize;

    DevicePtrEx IDeviceArray.Memory => _memory;

    internal DevicePtrEx Memory
    {
        get
        {
            ObjectDisposedException.ThrowIf(_memory.Disposed || _memory.Device.IsDisposed, this);
            return _memory;
        }
    }

    /// <summary>An element, for code that runs on the device.</summary>
    /// <exception cref="InvalidOperationException">The host uses it.</exception>
    public ref T this[int index] => ref KernelCode.IsRunning
        ? ref new Span<T>((void*)Memory.Address, Length)[index]
        : ref ThrowOnHost();

    /// <summary>The same memory as a handle of the kind that <c>Allocate</c> gives, whose own length is 0 on the host.</summary>
    // Were it implicit, a launch by delegate would choose a typed overload and then fail to compile.
    public static explicit operator T[](DeviceArray<T> array)
    {
        ArgumentNullException.ThrowIfNull(array);
        DevicePtrEx memory = array.Memory;
        lock (memory)
        {
            // A view, so that FreeAll takes the handle and leaves the array.
            if (array._handle is null || !memory.Device.IsOnGPU(array._handle))
            {
                array._handle = memory.Device.Register(new T[0], array.Slice(0, array.Length)._memory);
            }
            return array._handle;
        }
    }

    /// <summary>Replaces the elements with as many from the host.</summary>
    public void CopyFrom(ReadOnlySpan<T> source)
    {
        RequireLength(source.Length, nameof(source));
        fixed (T* first = source)
        {
            Memory.Device.Upload(_memory, 0, first, Length);
        }
    }

    /// <summary>Waits for earlier work, then copies the elements to a span of the same length.</summary>
    public void CopyTo(Span<T> destination)
    {
        RequireLength(destination.Length, nameof(destination));
        fixed (T* first = destination)
        {
            Memory.Device.Download(_memory, 0, first, Length);
        }
    }

    /// <summary>Waits for earlier work, then copies the elements to a new array.</summary>
    public T[] ToArray()
    {
        T[] array = GC.AllocateUninitializedArray<T>(Length);
        CopyTo(array);
        return array;
    }

    /// <summary>A part of the same memory, as <c>array[start..end]</c> also gives. It ends with this array's memory.</summary>
    public DeviceArray<T> Slice(int start, int length)
    {
        ArgumentOutOfRangeException.ThrowIfGreaterThan((uint)start, (uint)Length, nameof(start));
        ArgumentOutOfRangeException.ThrowIfGreaterThan((uint)length, (uint)(Length - start), nameof(length));
        return new DeviceArray<T>(Memory.Device.View(_memory, _memory.Element, start, length)).Leased();
    }

    /// <summary>Frees the memory, and so ends its slices. For a slice, only the slice ends.</summary>
    public void Dispose()
    {
        lock (_memory)
        {
            if (!_memory.Disposed && !_memory.Device.IsDisposed)
            {
                _memory.Device.FreeMemoryOf(_memory);
            }
        }
    }

    /// <summary>For an array that the program gets, and may forget to dispose.</summary>
    internal DeviceArray<T> Leased()
    {
        _memory.Lease = new MemoryLease(_memory);
        return this;
    }

    private static ref T ThrowOnHost() => throw new InvalidOperationException(
        "Only code on the device can index a DeviceArray. On the host, use CopyTo, CopyFrom or ToArray.");

    private void RequireLength(int length, string parameter)
    {
        if (length != Length)
        {
            throw new ArgumentException(
                $"The span has {length} elements, but the device array has {Length}. Slice one of them.", parameter);
        }
    }
}
