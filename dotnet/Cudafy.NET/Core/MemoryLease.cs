using Cudafy.Interop;

namespace Cudafy.Host;

/// <summary>Frees device memory, or ends a view, once nothing refers to it. Disposing the lease prevents that.</summary>
internal sealed class MemoryLease : IDisposable
{
    private readonly DeviceHandle _device;
    private readonly ulong _array;
    private long _pressure;

    public MemoryLease(DevicePtrEx memory)
    {
        (_device, _array) = (memory.Device.Handle, memory.Id);
        // The emulator's memory is the process's own, and would run out before an allocation failed.
        if (memory.Device.IsEmulator && memory.Owner is null && memory.TotalSize > 0)
        {
            GC.AddMemoryPressure(_pressure = (long)memory.TotalSize * memory.Element.Size);
        }
    }

    ~MemoryLease()
    {
        // This fails only if the device has closed or crashed.
        _ = Native.cudafy_bridge_array_abandon(_device, _array);
        RemovePressure();
    }

    public void Dispose()
    {
        RemovePressure();
        GC.SuppressFinalize(this);
    }

    private void RemovePressure()
    {
        if (Interlocked.Exchange(ref _pressure, 0) is > 0 and long bytes)
        {
            GC.RemoveMemoryPressure(bytes);
        }
    }
}
