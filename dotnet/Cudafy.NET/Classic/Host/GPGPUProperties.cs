using System.Runtime.InteropServices;
using Cudafy.Interop;

namespace Cudafy.Host;

/// <summary>What a device is and what it can do.</summary>
public class GPGPUProperties
{
    internal unsafe GPGPUProperties(DeviceKind kind, int deviceId, bool useAdvanced)
    {
        NativeProperties p = Device.PropertiesOf(kind, deviceId);
        IsSimulated = p.Kind == DeviceKind.Emulator;
        DriverVersion = p.DriverVersion;
        Name = Marshal.PtrToStringUTF8((nint)p.Name)!;
        PlatformName = IsSimulated ? null : $"CUDA {p.DriverVersion}";
        Capability = IsSimulated ? new(p.CapabilityMajor, p.CapabilityMinor, 0, 0) : new(p.CapabilityMajor, p.CapabilityMinor);
        TotalMemory = p.TotalMemory;
        MaxGridSize = new(p.GridX, p.GridY, p.GridZ);
        MaxThreadsSize = new(p.BlockX, p.BlockY, p.BlockZ);
        DeviceId = p.Id;
        ClockRate = p.ClockRate;
        MaxThreadsPerBlock = p.MaxThreadsPerBlock;
        MemoryPitch = p.MemoryPitch;
        RegistersPerBlock = p.RegistersPerBlock;
        SharedMemoryPerBlock = p.SharedMemoryPerBlock;
        MaxSharedMemoryPerBlock = p.MaxSharedMemoryPerBlock;
        WarpSize = p.WarpSize;
        TotalConstantMemory = p.ConstantMemory;
        TextureAlignment = p.TextureAlignment;
        UseAdvanced = useAdvanced;
        if (!useAdvanced)
        {
            return;
        }
        MultiProcessorCount = p.Multiprocessors;
        AsynchEngineCount = p.CopyEngines;
        Integrated = p.Integrated != 0;
        HighPerformanceDriver = p.ComputeOnlyDriver != 0;
        MaxThreadsPerMultiProcessor = p.MaxThreadsPerMultiprocessor;
        ConcurrentKernels = p.ConcurrentKernels;
        ComputeMode = p.ComputeMode;
        PciBusID = p.PciBus;
        PciDeviceID = p.PciDevice;
        TotalGlobalMem = (long)p.TotalMemory;
        CanMapHostMemory = p.CanMapHostMemory != 0;
        DeviceOverlap = !IsSimulated && p.CopyEngines > 0;
        ECCEnabled = p.EccEnabled != 0;
        KernelExecTimeoutEnabled = p.KernelTimeLimit != 0;
    }

    /// <summary>Whether this is the emulator.</summary>
    public bool IsSimulated { get; }

    /// <summary>Always true.</summary>
    public bool SupportsDoublePrecision => true;

    /// <summary>The product's name; "Emulated GPGPU Kernel" for the emulator.</summary>
    public string Name { get; }

    /// <summary>"CUDA" and the driver's version; null for the emulator.</summary>
    public string? PlatformName { get; }

    /// <summary>The compute capability.</summary>
    public Version Capability { get; }

    /// <summary>The size of the device's memory in bytes.</summary>
    public ulong TotalMemory { get; }

    /// <summary>The largest grid.</summary>
    public dim3 MaxGridSize { get; }

    /// <summary>The largest block, in each dimension.</summary>
    public dim3 MaxThreadsSize { get; }

    /// <summary>The device's number among those of its type.</summary>
    public int DeviceId { get; }

    /// <summary>The clock in kHz; 0 for the emulator.</summary>
    public int ClockRate { get; }

    /// <summary>The most threads in a block.</summary>
    public int MaxThreadsPerBlock { get; }

    /// <summary>The widest row of a pitched copy, in bytes.</summary>
    public int MemoryPitch { get; }

    /// <summary>The 32-bit registers that a block can have.</summary>
    public int RegistersPerBlock { get; }

    /// <summary>The bytes of static shared memory that a block can have.</summary>
    public int SharedMemoryPerBlock { get; }

    /// <summary>The bytes of shared memory that a block can have, static and dynamic together.</summary>
    public int MaxSharedMemoryPerBlock { get; }

    /// <summary>The threads in a warp.</summary>
    public int WarpSize { get; }

    /// <summary>The size of constant memory in bytes.</summary>
    public int TotalConstantMemory { get; }

    /// <summary>The alignment that textures need, in bytes.</summary>
    public int TextureAlignment { get; }

    /// <summary>Whether the properties below were filled in.</summary>
    public bool UseAdvanced { get; }

    /// <summary>The multiprocessors, or the emulator's cores.</summary>
    public int MultiProcessorCount { get; }

    /// <summary>The copies that can run beside a kernel.</summary>
    public int AsynchEngineCount { get; } = 1;

    /// <summary>Whether the GPU shares the host's memory.</summary>
    public bool Integrated { get; }

    /// <summary>Whether the driver is Windows' compute-only (TCC) one.</summary>
    public bool HighPerformanceDriver { get; }

    /// <summary>The threads that a multiprocessor holds at once.</summary>
    public int MaxThreadsPerMultiProcessor { get; }

    /// <summary>1 if kernels can run side by side.</summary>
    public int ConcurrentKernels { get; }

    /// <summary>CUDA's compute mode; 0 lets processes share the GPU.</summary>
    public int ComputeMode { get; }

    /// <summary>The PCI bus.</summary>
    public int PciBusID { get; }

    /// <summary>The PCI slot.</summary>
    public int PciDeviceID { get; }

    /// <summary>The size of the device's memory in bytes.</summary>
    public long TotalGlobalMem { get; }

    /// <summary>Whether kernels can reach pinned host memory.</summary>
    public bool CanMapHostMemory { get; }

    /// <summary>Whether a copy can run beside a kernel.</summary>
    public bool DeviceOverlap { get; }

    /// <summary>Whether memory errors are corrected.</summary>
    public bool ECCEnabled { get; }

    /// <summary>Whether the system ends kernels that run long.</summary>
    public bool KernelExecTimeoutEnabled { get; }

    internal int DriverVersion { get; }
}
