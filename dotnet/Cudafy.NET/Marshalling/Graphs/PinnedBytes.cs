using System.Runtime.InteropServices;
using Cudafy.Interop;

namespace Cudafy.Host;

/// <summary>Host memory that grows, and that a device copies at its full speed.</summary>
internal sealed unsafe class PinnedBytes(Device device)
{
    private const long LeastBytes = 64 << 10;

    public byte* Start;
    public long Length;

    /// <summary>Makes room for so many bytes, of which the first <paramref name="keep"/> stay as they are.</summary>
    public void Reserve(long bytes, long keep)
    {
        if (bytes <= Length)
        {
            return;
        }
        // Doubling, but with at most a quarter to spare for what comes in one step.
        long length = Math.Max(Math.Max(2 * Length, LeastBytes), bytes + bytes / 4);
        nint larger;
        Native.cudafy_pinned_allocate(device.Handle, (nuint)length, &larger).Check();
        NativeMemory.Copy(Start, (void*)larger, (nuint)keep);
        Free();
        Start = (byte*)larger;
        Length = length;
    }

    public void Free()
    {
        if (Start is not null && !device.IsDisposed)
        {
            Native.cudafy_pinned_free(device.Handle, (nint)Start).Check();
        }
        Start = null;
        Length = 0;
    }
}
