using Cudafy.Interop;

namespace Cudafy.Host;

/// <summary>Range-checked access to unmanaged host memory.</summary>
internal static unsafe class HostMemory
{
    /// <summary>The start of a range of elements. Only of pinned memory is the end known, and checked.</summary>
    public static byte* Range(IntPtr memory, int elementSize, long offset, long count)
    {
        if (memory == 0)
        {
            throw new CudafyHostException("The host pointer is null.");
        }
        if (offset < 0 || count < 0)
        {
            throw new CudafyHostException($"Out of range: {count} elements from offset {offset} of host memory were asked for.");
        }
        Native.cudafy_pinned_check(memory, offset * elementSize, count * elementSize).Check();
        return (byte*)memory + offset * elementSize;
    }

    public static void Write(ElementType element, Array from, int fromOffset, IntPtr to, int toOffset, int count)
    {
        ElementType.CheckRange(from, fromOffset, count);
        element.Write(from, fromOffset, count, Range(to, element.Size, toOffset, count));
    }

    public static void Read(ElementType element, IntPtr from, int fromOffset, Array to, int toOffset, int count)
    {
        ElementType.CheckRange(to, toOffset, count);
        element.Read(to, toOffset, count, Range(from, element.Size, fromOffset, count));
    }
}
