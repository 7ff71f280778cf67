// The structs of cudafy/device.h and cudafy/type.h.
using System.Runtime.InteropServices;
using Cudafy.Host;

namespace Cudafy.Interop;

/// <summary>cudafy_device_kind.</summary>
internal enum DeviceKind
{
    Emulator,
    Cuda,
    Best,
}

[StructLayout(LayoutKind.Sequential)]
internal struct NativeField
{
    public nint Name;
    public nint Type;
    public int Offset;
    public int Count;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct TypeDefinition
{
    public ValueKind Kind;
    public int Size;
    public nint Name;
    public NativeField* Fields;
    public nint FieldCount;
    public nint Base;
}

[StructLayout(LayoutKind.Sequential)]
internal readonly struct ArrayShape(nint element, int rank, int x, int y, int z)
{
    public readonly nint Element = element;
    public readonly int Rank = rank, X = x, Y = y, Z = z;
}

[StructLayout(LayoutKind.Sequential)]
internal struct LaunchShape
{
    public int GridX, GridY, GridZ, BlockX, BlockY, BlockZ, SharedBytes, Stream;

    public LaunchShape(int grid, int block, int stream = Device.Blocking)
    {
        GridX = grid;
        BlockX = block;
        GridY = GridZ = BlockY = BlockZ = 1;
        Stream = stream;
    }

    public LaunchShape(dim3 gridSize, dim3 blockSize, int stream = Device.Blocking)
    {
        ArgumentNullException.ThrowIfNull(gridSize);
        ArgumentNullException.ThrowIfNull(blockSize);
        (GridX, GridY, GridZ) = (gridSize.x, gridSize.y, gridSize.z);
        (BlockX, BlockY, BlockZ) = (blockSize.x, blockSize.y, blockSize.z);
        Stream = stream;
    }
}

/// <summary>One argument of a launch: a device array, or a value that stays where it is until the launch returns.</summary>
[StructLayout(LayoutKind.Sequential)]
internal readonly unsafe struct Argument
{
    public readonly nint Type;
    public readonly void* Value;
    public readonly ulong Array;

    public Argument(DevicePtrEx memory) => Array = memory.Id;

    public Argument(ElementType type, void* value)
    {
        Type = type.Native;
        Value = value;
    }
}

/// <summary>A copy of elements between an array on a device and host memory that stays where it is.</summary>
[StructLayout(LayoutKind.Sequential)]
internal readonly record struct Transfer(ulong Array, long Offset, long Count, nint Host, int IsUpload, nint Handler = 0);

/// <summary>cudafy_bridge_fault.</summary>
[StructLayout(LayoutKind.Sequential)]
internal unsafe struct NativeFault
{
    public ulong Program;
    public nint Exception, Literal;
    public long* Indices;
    public nint IndexCount;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct NativeProperties
{
    public fixed byte Name[256];
    public ulong TotalMemory;
    public DeviceKind Kind;
    public int Id, CapabilityMajor, CapabilityMinor, DriverVersion;
    public int GridX, GridY, GridZ, BlockX, BlockY, BlockZ, MaxThreadsPerBlock;
    public int SharedMemoryPerBlock, MaxSharedMemoryPerBlock, ConstantMemory, RegistersPerBlock;
    public int WarpSize, MemoryPitch, TextureAlignment, ClockRate;
    public int Multiprocessors, MaxThreadsPerMultiprocessor, CopyEngines, ConcurrentKernels, ComputeMode;
    public int PciBus, PciDevice, Integrated, ComputeOnlyDriver, CanMapHostMemory, EccEnabled, KernelTimeLimit;
}
