using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Cudafy.Interop;

namespace Cudafy.Host;

// Streams and the copies that are queued on them. An id of 0 is the default stream; a negative one makes a copy block.
internal sealed unsafe partial class Device
{
    public void CreateStream(int stream) => Native.cudafy_stream_create(Handle, stream).Check();

    public nint StreamHandle(int stream)
    {
        nint handle;
        Native.cudafy_stream_handle(Handle, stream, &handle).Check();
        return handle;
    }

    /// <summary>The default stream waits for all others.</summary>
    public void Synchronize(int stream = 0) =>
        (Handle.HoldsPins ? AfterStagedCopies(stream, Native.cudafy_synchronize) : Native.cudafy_synchronize(Handle, stream)).Check();

    /// <summary>Waits for it first. <see cref="Blocking"/> destroys all streams.</summary>
    public void DestroyStream(int stream) => AfterStagedCopies(stream, Native.cudafy_stream_destroy).Check();

    public void QueueUpload(DevicePtrEx to, int offset, IntPtr host, int hostOffset, int count, int stream)
    {
        byte* start = HostMemory.Range(host, to.Element.Size, hostOffset, count);
        Native.cudafy_copy_to_device(Handle, to, offset, start, count, stream).Check();
    }

    public void QueueDownload(DevicePtrEx from, int offset, IntPtr host, int hostOffset, int count, int stream)
    {
        byte* start = HostMemory.Range(host, from.Element.Size, hostOffset, count);
        Native.cudafy_copy_from_device(Handle, from, offset, start, count, stream).Check();
    }

    /// <summary>Queues a copy of a managed array through pinned memory, and pins the array until the stream is waited for.</summary>
    public void QueueStaged(
        DevicePtrEx memory, int offset, Array host, int hostOffset, int count, int stream, IntPtr staging, bool toDevice)
    {
        ElementType.CheckRange(host, hostOffset, count);
        HostMemory.Range(staging, memory.Element.Size, 0, count);
        if (memory.Element.IsMarshalled || stream < 0 || IsRecording)
        {
            StreamHandle(stream);
            CopyArray(memory, offset, host, hostOffset, count, toDevice);
            return;
        }
        var pin = GCHandle.Alloc(host, GCHandleType.Pinned);
        void* start = Unsafe.AsPointer(ref memory.Element.At(host, hostOffset));
        Status status = toDevice
            ? Native.cudafy_stage_to_device(Handle, memory, offset, start, count, stream, staging)
            : Native.cudafy_stage_from_device(Handle, memory, offset, start, count, stream, staging);
        // Only now, or another thread's wait could release the array before its copy was queued.
        Handle.Hold(stream, pin);
        status.Check();
    }

    private Status AfterStagedCopies(int stream, Func<DeviceHandle, int, Status> wait) =>
        Handle.ReleaseAfter(Math.Max(stream, 0), stream > 0 ? stream : int.MaxValue, device => wait(device, stream));
}
