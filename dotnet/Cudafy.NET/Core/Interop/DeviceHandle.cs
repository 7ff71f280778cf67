using System.Runtime.InteropServices;
using System.Runtime.InteropServices.Marshalling;

namespace Cudafy.Interop;

/// <summary>
/// A cudafy_device. Disposing a device only closes it, so that calls racing with that get an error;
/// the handle itself goes when it is unreachable.
/// </summary>
[NativeMarshalling(typeof(Marshaller))]
internal sealed class DeviceHandle : SafeHandle
{
    private readonly Dictionary<long, List<GCHandle>> _pins = [];

    public DeviceHandle(nint device)
        : base(0, ownsHandle: true) => SetHandle(device);

    public override bool IsInvalid => handle == 0;

    /// <summary>Keeps a host array in place for queued work, which <paramref name="key"/> stands for.</summary>
    public void Hold(long key, GCHandle pin)
    {
        lock (_pins)
        {
            (CollectionsMarshal.GetValueRefOrAddDefault(_pins, key, out _) ??= []).Add(pin);
        }
    }

    /// <summary>Calls <paramref name="wait"/>, then lets go of what was held before it under the keys in a range.</summary>
    public Status ReleaseAfter(long firstKey, long lastKey, Func<DeviceHandle, Status> wait)
    {
        var taken = new List<(long Key, GCHandle Pin)>();
        lock (_pins)
        {
            foreach ((long key, List<GCHandle> pins) in _pins)
            {
                if (key >= firstKey && key <= lastKey)
                {
                    pins.ForEach(pin => taken.Add((key, pin)));
                    _pins.Remove(key);
                }
            }
        }
        Status status = wait(this);
        foreach ((long key, GCHandle pin) in taken)
        {
            if (status == Status.Ok)
            {
                pin.Free();
            }
            else
            {
                Hold(key, pin);
            }
        }
        return status;
    }

    public bool HoldsPins => _pins.Count > 0;

    public void CloseDevice() => ReleaseAfter(long.MinValue, long.MaxValue, static device =>
    {
        Native.cudafy_device_close(device.handle);
        GC.KeepAlive(device);
        return Status.Ok;
    });

    protected override bool ReleaseHandle()
    {
        CloseDevice();
        Native.cudafy_device_free(Interlocked.Exchange(ref handle, 0));
        return true;
    }

    /// <summary>Only the finaliser releases the handle, so a call need not count its use, which a launch would feel.</summary>
    [CustomMarshaller(typeof(DeviceHandle), MarshalMode.ManagedToUnmanagedIn, typeof(Marshaller))]
    internal struct Marshaller
    {
        private DeviceHandle _device;

        public void FromManaged(DeviceHandle device) => _device = device;

        public readonly nint ToUnmanaged() => _device.handle;

        public readonly void Free() => GC.KeepAlive(_device);
    }
}
