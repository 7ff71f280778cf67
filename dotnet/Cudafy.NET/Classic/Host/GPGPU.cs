using Cudafy.Interop;

namespace Cudafy.Host;

/// <summary>
/// A device that runs kernels: a GPU or the emulator. Get one from <see cref="CudafyHost"/>. Any thread may call any
/// member at any time. Misuse and the faults of kernels throw <see cref="CudafyHostException"/>.
/// </summary>
public abstract unsafe partial class GPGPU : IDisposable
{
    /// <summary>The stream id of a call that is complete on return.</summary>
    internal const int Blocking = -1;

    private readonly object _userLock = new();
    private readonly HashSet<DeviceHandle> _peers = [];
    private int _lockDepth;
    private eEmulatorMode _emulatorMode;

    private protected GPGPU(eGPUType kind, int deviceId)
    {
        IsEmulator = kind == eGPUType.Emulator;
        DeviceId = deviceId;
        if (IsEmulator)
        {
            HeadStart.BeginForEmulator();
        }
        else
        {
            HeadStart.Begin();
        }
        nint device;
        Native.cudafy_device_open_exactly(kind, deviceId, &device).Check();
        Handle = new DeviceHandle(device);
        _kernels = new KernelFinder(this, _programs);
        if (IsEmulator)
        {
            EmulatorMode = DeviceChoice.DefaultEmulatorMode();
        }
    }

    /// <summary>The device's number among those of its type.</summary>
    public int DeviceId { get; }

    /// <summary>Whether <see cref="Dispose()"/> was called.</summary>
    public bool IsDisposed { get; private set; }

    /// <summary>Whether a thread holds <see cref="Lock"/>.</summary>
    public bool IsLocked => _lockDepth > 0;

    /// <summary>Whether <see cref="Lock"/> may be used.</summary>
    public bool IsMultithreadingEnabled { get; private set; }

    /// <summary>Whether other CUDA libraries on the calling thread see this device.</summary>
    public bool IsCurrentContext
    {
        get
        {
            int isCurrent;
            Native.cudafy_device_is_current(Handle, &isCurrent).Check();
            return isCurrent != 0;
        }
    }

    /// <summary>The bytes that can still be allocated.</summary>
    public ulong FreeMemory => MemoryUse().Free;

    /// <summary>The size of the device's memory in bytes.</summary>
    public ulong TotalMemory => MemoryUse().Total;

    internal DeviceHandle Handle { get; }

    /// <summary>What really runs, which CUDAFY_DEVICE can make differ from the object's class.</summary>
    internal bool IsEmulator { get; }

    internal eEmulatorMode EmulatorMode
    {
        get => _emulatorMode;
        set
        {
            if (!Enum.IsDefined(value))
            {
                throw new ArgumentOutOfRangeException(nameof(value), value, "There is no such emulator mode.");
            }
            Native.cudafy_device_set_mode(Handle, value == eEmulatorMode.Check ? 1 : 0).Check();
            // CUDAFY_DEVICE can put a GPU behind an EmulatedGPU, and C# cannot reach its memory.
            _emulatorMode = IsEmulator ? value : eEmulatorMode.Fast;
        }
    }

    private eGPUType Kind => IsEmulator ? eGPUType.Emulator : eGPUType.Cuda;

    /// <summary>Always 0. <see cref="CudaGPU"/> and <see cref="EmulatedGPU"/> count their own kind.</summary>
    public static int GetDeviceCount() => 0;

    /// <summary>Describes the device. Without <paramref name="useAdvanced"/>, the less common properties are 0.</summary>
    public GPGPUProperties GetDeviceProperties(bool useAdvanced = true) => new(Kind, DeviceId, useAdvanced);

    /// <summary>The GPU's compute capability, even one newer than any that the enum names.</summary>
    public eArchitecture GetArchitecture()
    {
        Version capability = GetDeviceProperties().Capability;
        return IsEmulator ? eArchitecture.Emulator : (eArchitecture)(256 + 10 * capability.Major + capability.Minor);
    }

    /// <summary>The newest CUDA that the driver supports, such as 13000.</summary>
    public int GetDriverVersion() => GetDeviceProperties().DriverVersion;

    /// <summary>Makes this the calling thread's device for other CUDA libraries. Cudafy's own calls do not need it.</summary>
    public void SetCurrentContext() => Native.cudafy_device_make_current(Handle).Check();

    /// <summary>Starts timing from the end of the work queued so far.</summary>
    public void StartTimer() => Native.cudafy_timer_start(Handle).Check();

    /// <summary>Waits for queued work and returns the milliseconds since <see cref="StartTimer"/>.</summary>
    public float StopTimer()
    {
        float milliseconds;
        Native.cudafy_timer_stop(Handle, &milliseconds).Check();
        return milliseconds;
    }

    /// <summary>Allows <see cref="Lock"/>. Single calls are safe from any thread without it.</summary>
    public void EnableMultithreading() => IsMultithreadingEnabled = true;

    /// <summary>Undoes <see cref="EnableMultithreading"/>.</summary>
    public void DisableMultithreading() => IsMultithreadingEnabled = false;

    /// <summary>Takes a re-entrant mutex, for threads that want a series of calls to themselves.</summary>
    public void Lock()
    {
        RequireMultithreading();
        Monitor.Enter(_userLock);
        _lockDepth++;
    }

    /// <summary>Releases <see cref="Lock"/>.</summary>
    public void Unlock()
    {
        if (!Monitor.IsEntered(_userLock))
        {
            RequireMultithreading();
            throw new CudafyHostException("This thread has not locked the device.");
        }
        _lockDepth--;
        Monitor.Exit(_userLock);
    }

    /// <summary>Whether this device can read and write another's memory directly.</summary>
    public bool CanAccessPeer(GPGPU peer)
    {
        ArgumentNullException.ThrowIfNull(peer);
        int possible;
        Native.cudafy_peer_can_access(Handle, peer.Handle, &possible).Check();
        return possible != 0;
    }

    /// <summary>Lets this device read and write another's memory directly, which speeds up copies between them.</summary>
    public void EnablePeerAccess(GPGPU peer) => SetPeerAccess(peer, enabled: true);

    /// <summary>Undoes <see cref="EnablePeerAccess"/>.</summary>
    public void DisablePeerAccess(GPGPU peer) => SetPeerAccess(peer, enabled: false);

    /// <summary>Frees the device's memory, pinned memory, streams, graphs and modules. So does becoming unreachable.</summary>
    public void Dispose()
    {
        IsDisposed = true;
        Handle.CloseDevice();
        ForgetArrays();
        ForgetModules();
        GC.SuppressFinalize(this);
    }

    private (ulong Free, ulong Total) MemoryUse()
    {
        ulong free, total;
        Native.cudafy_device_memory(Handle, &free, &total).Check();
        return (free, total);
    }

    private void RequireMultithreading()
    {
        if (!IsMultithreadingEnabled)
        {
            throw new CudafyHostException("Multithreading is not enabled: call EnableMultithreading before Lock and Unlock.");
        }
    }

    private void RequireOpen()
    {
        if (IsDisposed)
        {
            throw new CudafyHostException("The device was disposed.");
        }
    }

    private void SetPeerAccess(GPGPU peer, bool enabled)
    {
        ArgumentNullException.ThrowIfNull(peer);
        lock (_peers)
        {
            if (_peers.Contains(peer.Handle) == enabled)
            {
                throw new CudafyHostException(enabled ? "Peer access is enabled already." : "Peer access is not enabled.");
            }
            Native.cudafy_peer_set_access(Handle, peer.Handle, enabled ? 1 : 0).Check();
            _ = enabled ? _peers.Add(peer.Handle) : _peers.Remove(peer.Handle);
        }
    }
}
