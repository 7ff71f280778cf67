using Cudafy.Interop;
using Cudafy.Loops;

namespace Cudafy.Host;

/// <summary>
/// A device that runs kernels: a GPU or the emulator. Get one from <see cref="CudafyHost"/>. Any thread may call any
/// member at any time. Misuse and the faults of kernels throw <see cref="CudafyHostException"/>.
/// </summary>
public abstract unsafe partial class GPGPU : IDisposable
{
    private const int Blocking = Device.Blocking;

    private readonly object _userLock = new();
    private readonly HashSet<DeviceHandle> _peers = [];
    private readonly LoopRunner _loops;
    private int _lockDepth;

    private protected GPGPU(eGPUType kind, int deviceId)
    {
        Core = new Device((DeviceKind)kind, deviceId);
        _kernels = Core.Programs.Kernels;
        _loops = new LoopRunner(Core);
        if (Core.IsEmulator)
        {
            Core.EmulatorMode = DeviceChoice.DefaultEmulatorMode();
        }
    }

    /// <summary>The device's number among those of its type.</summary>
    public int DeviceId => Core.Id;

    /// <summary>Whether <see cref="Dispose()"/> has closed it.</summary>
    public bool IsDisposed => Core.IsDisposed;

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

    /// <summary>What really runs. CUDAFY_DEVICE can make its kind differ from this object's class.</summary>
    internal Device Core { get; }

    /// <summary>How many calls of <see cref="Dispose"/> it takes to close. <see cref="CudafyHost"/>'s lock guards it.</summary>
    internal int References { get; set; }

    /// <summary>Whether one of those is for <c>GetDevice</c>.</summary>
    internal bool IsHeldByType { get; set; }

    private DeviceHandle Handle => Core.Handle;

    /// <summary>Always 0. <see cref="CudaGPU"/> and <see cref="EmulatedGPU"/> count their own kind.</summary>
    public static int GetDeviceCount() => 0;

    /// <summary>Describes the device. Without <paramref name="useAdvanced"/>, the less common properties are 0.</summary>
    public GPGPUProperties GetDeviceProperties(bool useAdvanced = true) => new(Core.Kind, DeviceId, useAdvanced);

    /// <summary>The GPU's compute capability, even one newer than any that the enum names.</summary>
    public eArchitecture GetArchitecture()
    {
        Version capability = GetDeviceProperties().Capability;
        return Core.IsEmulator ? eArchitecture.Emulator : (eArchitecture)(256 + 10 * capability.Major + capability.Minor);
    }

    /// <summary>The newest CUDA that the driver supports, such as 13000.</summary>
    public int GetDriverVersion() => GetDeviceProperties().DriverVersion;

    /// <summary>Makes this the calling thread's device for other CUDA libraries. Cudafy's own calls do not need it.</summary>
    public void SetCurrentContext() => Native.cudafy_device_make_current(Handle).Check();

    /// <summary>Starts timing from the end of the work queued so far.</summary>
    public void StartTimer() => Native.cudafy_timer_start(Core.InOrder.Handle).Check();

    /// <summary>Waits for queued work and returns the milliseconds since <see cref="StartTimer"/>.</summary>
    public float StopTimer()
    {
        float milliseconds;
        Native.cudafy_timer_stop(Core.InOrder.Handle, &milliseconds).Check();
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

    /// <summary>
    /// Frees the device's memory, pinned memory, streams, graphs and modules, unless another caller of
    /// <see cref="CudafyHost.GetBestDevice"/> has yet to dispose it. So does becoming unreachable.
    /// </summary>
    public void Dispose()
    {
        if (CudafyHost.Release(this))
        {
            Close();
        }
        GC.SuppressFinalize(this);
    }

    internal void Close()
    {
        Core.Dispose();
        ForgetModules();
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
