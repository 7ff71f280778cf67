using System.Runtime.InteropServices;
using Cudafy.Interop;

namespace Cudafy.Host;

// Pinned host memory.
public abstract unsafe partial class GPGPU
{
    /// <summary>Allocates pinned host memory, which copies fastest and can be copied asynchronously.</summary>
    public IntPtr HostAllocate<T>(int x) => AllocatePinned(ElementType.Of<T>(), x);

    /// <summary>Allocates pinned host memory, which copies fastest and can be copied asynchronously.</summary>
    public IntPtr HostAllocate<T>(int x, int y) => AllocatePinned(ElementType.Of<T>(), x, y);

    /// <summary>Allocates pinned host memory, which copies fastest and can be copied asynchronously.</summary>
    public IntPtr HostAllocate<T>(int x, int y, int z) => AllocatePinned(ElementType.Of<T>(), x, y, z);

    /// <summary>Waits for queued work, then frees pinned host memory.</summary>
    public void HostFree(IntPtr ptr)
    {
        if (ptr == 0)
        {
            throw new CudafyHostException("The pointer is null, so it is not pinned host memory of this device.");
        }
        Native.cudafy_pinned_free(Core.InOrder.Handle, ptr).Check();
        Core.PinnedBlocks.TryRemove(ptr, out _);
    }

    /// <summary>Waits for queued work, then frees all of this device's pinned host memory.</summary>
    public void HostFreeAll()
    {
        foreach (nint block in IsDisposed ? [] : Core.PinnedBlocks.Keys)
        {
            HostFree(block);
        }
    }

    /// <summary>Copies elements from an array to unmanaged memory.</summary>
    public static void CopyOnHost<T>(
        T[] nativeHostArraySrc, int srcOffset, IntPtr hostAllocatedMemory, int dstOffset, int count) =>
        HostMemory.Write(ElementType.Of<T>(), nativeHostArraySrc, srcOffset, hostAllocatedMemory, dstOffset, count);

    /// <summary>Copies elements from an array to unmanaged memory.</summary>
    public static void CopyOnHost<T>(
        T[,] nativeHostArraySrc, int srcOffset, IntPtr hostAllocatedMemory, int dstOffset, int count) =>
        HostMemory.Write(ElementType.Of<T>(), nativeHostArraySrc, srcOffset, hostAllocatedMemory, dstOffset, count);

    /// <summary>Copies elements from an array to unmanaged memory.</summary>
    public static void CopyOnHost<T>(
        T[,,] nativeHostArraySrc, int srcOffset, IntPtr hostAllocatedMemory, int dstOffset, int count) =>
        HostMemory.Write(ElementType.Of<T>(), nativeHostArraySrc, srcOffset, hostAllocatedMemory, dstOffset, count);

    /// <summary>Copies elements from unmanaged memory to an array.</summary>
    public static void CopyOnHost<T>(
        IntPtr hostAllocatedMemory, int srcOffset, T[] nativeHostArrayDst, int dstOffset, int count) =>
        HostMemory.Read(ElementType.Of<T>(), hostAllocatedMemory, srcOffset, nativeHostArrayDst, dstOffset, count);

    /// <summary>Copies elements from unmanaged memory to an array.</summary>
    public static void CopyOnHost<T>(
        IntPtr hostAllocatedMemory, int srcOffset, T[,] nativeHostArrayDst, int dstOffset, int count) =>
        HostMemory.Read(ElementType.Of<T>(), hostAllocatedMemory, srcOffset, nativeHostArrayDst, dstOffset, count);

    /// <summary>Copies elements from unmanaged memory to an array.</summary>
    public static void CopyOnHost<T>(
        IntPtr hostAllocatedMemory, int srcOffset, T[,,] nativeHostArrayDst, int dstOffset, int count) =>
        HostMemory.Read(ElementType.Of<T>(), hostAllocatedMemory, srcOffset, nativeHostArrayDst, dstOffset, count);

    /// <summary>Copies bytes between two places in unmanaged memory.</summary>
    public static void CopyMemory(IntPtr Destination, IntPtr Source, uint Length) =>
        NativeMemory.Copy(HostMemory.Range(Source, 1, 0, Length), HostMemory.Range(Destination, 1, 0, Length), Length);

    private IntPtr AllocatePinned(ElementType element, int x, int y = 1, int z = 1)
    {
        Int128 bytes = (Int128)x * y * z * element.Size;
        if (x < 0 || y < 0 || z < 0 || bytes > long.MaxValue)
        {
            throw new CudafyHostException($"Pinned host memory cannot have {x} x {y} x {z} elements.");
        }
        nint pointer;
        Native.cudafy_pinned_allocate(Handle, (nuint)bytes, &pointer).Check();
        Core.PinnedBlocks[pointer] = true;
        return pointer;
    }
}
