namespace Cudafy.Host;

/// <summary>An NVIDIA GPU.</summary>
public sealed class CudaGPU : GPGPU
{
    /// <summary>Opens a GPU, apart from those that <see cref="CudafyHost"/> keeps. CUDAFY_DEVICE applies here too.</summary>
    public CudaGPU(int deviceId = 0)
        : base(DeviceChoice.For(eGPUType.Cuda), deviceId)
    {
    }

    /// <summary>Always null: there is no CUDA.NET underneath. Other libraries share the GPU's primary context.</summary>
    public object? CudaDotNet => null;

    /// <summary>The number of GPUs; 0 without a driver.</summary>
    public static new int GetDeviceCount() => CudafyHost.GetDeviceCount(eGPUType.Cuda);

    /// <summary>Where a device array's memory is.</summary>
    public eMemoryType GetPointerMemoryType<T>(T[] data)
        where T : struct => MemoryTypeOf(data);

    /// <summary>Where a device array's memory is.</summary>
    public eMemoryType GetPointerMemoryType<T>(T[,] data)
        where T : struct => MemoryTypeOf(data);

    /// <summary>Where a device array's memory is.</summary>
    public eMemoryType GetPointerMemoryType<T>(T[,,] data)
        where T : struct => MemoryTypeOf(data);

    /// <summary>Zero tokens, which is what today's GPUDirect interface takes.</summary>
    public Peer2PeerTokens GetPointerP2PTokens<T>(T[] data)
        where T : struct => TokensOf(data);

    /// <summary>Zero tokens, which is what today's GPUDirect interface takes.</summary>
    public Peer2PeerTokens GetPointerP2PTokens<T>(T[,] data)
        where T : struct => TokensOf(data);

    /// <summary>Zero tokens, which is what today's GPUDirect interface takes.</summary>
    public Peer2PeerTokens GetPointerP2PTokens<T>(T[,,] data)
        where T : struct => TokensOf(data);

    private eMemoryType MemoryTypeOf(object data)
    {
        VerifyOnGPU(data);
        return eMemoryType.Device;
    }

    private Peer2PeerTokens TokensOf(object data)
    {
        VerifyOnGPU(data);
        return default;
    }
}

/// <summary>The emulator, which runs a module's CUDA C on the CPU's cores.</summary>
public sealed class EmulatedGPU : GPGPU
{
    /// <summary>Opens an emulator, apart from those that <see cref="CudafyHost"/> keeps. CUDAFY_DEVICE applies here too.</summary>
    public EmulatedGPU(int deviceId = 0)
        : this(DeviceChoice.For(eGPUType.Emulator), deviceId)
    {
    }

    internal EmulatedGPU(eGPUType kind, int deviceId)
        : base(kind, deviceId)
    {
    }

    /// <summary>How later launches run. It starts as CUDAFY_EMULATOR says.</summary>
    public eEmulatorMode Mode
    {
        get => Core.EmulatorMode;
        set => Core.EmulatorMode = value;
    }

    /// <summary>The number of emulators that <see cref="CudafyHost"/> keeps; at least 1.</summary>
    public static new int GetDeviceCount() => CudafyHost.GetDeviceCount(eGPUType.Emulator);
}

/// <summary>Exists for old programs that test for it. A request for OpenCL gives a GPU or the emulator instead.</summary>
public sealed class OpenCLDevice : GPGPU
{
    private OpenCLDevice(eGPUType kind, int deviceId)
        : base(kind, deviceId)
    {
    }
}

/// <summary>CUDA's kinds of memory.</summary>
public enum eMemoryType
{
    /// <summary>Host memory.</summary>
    Host = 1,

    /// <summary>Device memory.</summary>
    Device = 2,

    /// <summary>A texture array.</summary>
    Array = 3,

    /// <summary>Unified memory.</summary>
    Unified = 4,
}

/// <summary>The tokens that early GPUDirect drivers took with an address.</summary>
public struct Peer2PeerTokens
{
    /// <summary>The peer-to-peer token.</summary>
    public ulong p2pToken;

    /// <summary>The address space's token.</summary>
    public uint vaSpaceToken;
}
