using System.Runtime.CompilerServices;

namespace Cudafy.Host;

/// <summary>Reads and writes unmanaged memory by element. Ranges in pinned host memory are checked.</summary>
public static unsafe class IntPtrEx
{
    /// <summary>Copies elements from an array. A count of 0 means all from its offset on.</summary>
    public static void Write<T>(this IntPtr ptr, T[] srcData, int srcOffset = 0, int dstOffset = 0, int count = 0) =>
        GPGPU.CopyOnHost(srcData, srcOffset, ptr, dstOffset, CountOrRest(srcData, srcOffset, count));

    /// <summary>Copies elements from an array. A count of 0 means all from its offset on.</summary>
    public static void Write<T>(this IntPtr ptr, T[,] srcData, int srcOffset = 0, int dstOffset = 0, int count = 0) =>
        GPGPU.CopyOnHost(srcData, srcOffset, ptr, dstOffset, CountOrRest(srcData, srcOffset, count));

    /// <summary>Copies elements from an array. A count of 0 means all from its offset on.</summary>
    public static void Write<T>(this IntPtr ptr, T[,,] srcData, int srcOffset = 0, int dstOffset = 0, int count = 0) =>
        GPGPU.CopyOnHost(srcData, srcOffset, ptr, dstOffset, CountOrRest(srcData, srcOffset, count));

    /// <summary>Copies elements to an array. A count of 0 means all from its offset on.</summary>
    public static void Read<T>(this IntPtr ptr, T[] dstData, int srcOffset = 0, int dstOffset = 0, int count = 0) =>
        GPGPU.CopyOnHost(ptr, srcOffset, dstData, dstOffset, CountOrRest(dstData, dstOffset, count));

    /// <summary>Copies elements to an array. A count of 0 means all from its offset on.</summary>
    public static void Read<T>(this IntPtr ptr, T[,] dstData, int srcOffset = 0, int dstOffset = 0, int count = 0) =>
        GPGPU.CopyOnHost(ptr, srcOffset, dstData, dstOffset, CountOrRest(dstData, dstOffset, count));

    /// <summary>Copies elements to an array. A count of 0 means all from its offset on.</summary>
    public static void Read<T>(this IntPtr ptr, T[,,] dstData, int srcOffset = 0, int dstOffset = 0, int count = 0) =>
        GPGPU.CopyOnHost(ptr, srcOffset, dstData, dstOffset, CountOrRest(dstData, dstOffset, count));

    /// <summary>Writes one element.</summary>
    public static void Set(this IntPtr ptr, int offset, int value) => Store(ptr, offset, value);

    /// <summary>Writes one element.</summary>
    public static void Set(this IntPtr ptr, int offset, uint value) => Store(ptr, offset, value);

    /// <summary>Writes one element.</summary>
    public static void Set(this IntPtr ptr, int offset, long value) => Store(ptr, offset, value);

    /// <summary>Writes one element.</summary>
    public static void Set(this IntPtr ptr, int offset, ulong value) => Store(ptr, offset, value);

    /// <summary>Writes one element.</summary>
    public static void Set(this IntPtr ptr, int offset, float value) => Store(ptr, offset, value);

    /// <summary>Writes one element.</summary>
    public static void Set(this IntPtr ptr, int offset, double value) => Store(ptr, offset, value);

    /// <summary>The address of an element.</summary>
    public static IntPtr AddOffset<T>(this IntPtr pt, long offset) => pt + (nint)(offset * ElementType.Of<T>().Size);

    internal static int CountOrRest(Array? array, int offset, int count) =>
        count == 0 && array is not null && offset >= 0 ? Math.Max(array.Length - offset, 0) : count;

    private static void Store<T>(IntPtr ptr, int offset, T value)
        where T : unmanaged => Unsafe.WriteUnaligned(HostMemory.Range(ptr, sizeof(T), offset, 1), value);
}
