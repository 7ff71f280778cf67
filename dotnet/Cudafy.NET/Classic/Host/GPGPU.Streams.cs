using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Cudafy.Interop;

namespace Cudafy.Host;

// Streams and the copies that are queued on them. An id of 0 is the default stream; a negative one makes a copy block.
public abstract unsafe partial class GPGPU
{
    private bool _wasMultithreadedBeforeSmartCopy;

    /// <summary>Always true.</summary>
    public bool SupportsSmartCopy => true;

    /// <summary>Whether the copies that take a staging buffer may be used.</summary>
    public bool IsSmartCopyEnabled { get; private set; }

    /// <summary>Creates a stream. A copy or launch does the same for an id that is new.</summary>
    public void CreateStream(int streamId) => Native.cudafy_stream_create(Handle, streamId).Check();

    /// <summary>The driver's CUstream, as an <see cref="IntPtr"/>, for other CUDA libraries; zero on the emulator.</summary>
    public object GetStream(int streamId)
    {
        nint stream;
        Native.cudafy_stream_handle(Handle, streamId, &stream).Check();
        return stream;
    }

    /// <summary>Waits for all work on the device, and throws if a kernel faulted.</summary>
    public void Synchronize() => SynchronizeStream(0);

    /// <summary>Waits for a stream, and throws if a kernel faulted. The default stream waits for all others.</summary>
    public void SynchronizeStream(int streamId = 0) => (Handle.HoldsPins
        ? AfterSmartCopies(streamId, Native.cudafy_synchronize)
        : Native.cudafy_synchronize(Handle, streamId)).Check();

    /// <summary>Waits for a stream, then destroys it.</summary>
    public void DestroyStream(int streamId) => AfterSmartCopies(Math.Max(streamId, 0), Native.cudafy_stream_destroy).Check();

    /// <summary>Waits for all streams, then destroys them.</summary>
    public void DestroyStreams()
    {
        if (!IsDisposed)
        {
            AfterSmartCopies(Blocking, Native.cudafy_stream_destroy).Check();
        }
    }

    /// <summary>Allows asynchronous copies of managed arrays, and enables multithreading.</summary>
    public void EnableSmartCopy()
    {
        if (IsSmartCopyEnabled)
        {
            throw new CudafyHostException("Smart copy is enabled already.");
        }
        _wasMultithreadedBeforeSmartCopy = IsMultithreadingEnabled;
        IsMultithreadingEnabled = IsSmartCopyEnabled = true;
    }

    /// <summary>Undoes <see cref="EnableSmartCopy"/>.</summary>
    public void DisableSmartCopy()
    {
        RequireSmartCopy();
        IsSmartCopyEnabled = false;
        IsMultithreadingEnabled = _wasMultithreadedBeforeSmartCopy;
    }

    /// <summary>Queues a copy from pinned host memory.</summary>
    public void CopyToDeviceAsync<T>(
        IntPtr hostArray, int hostOffset, T[] devArray, int devOffset, int count, int streamId = 0)
        where T : struct => QueueUpload(GetDeviceMemory(devArray), devOffset, hostArray, hostOffset, count, streamId);

    /// <summary>Queues a copy from pinned host memory.</summary>
    public void CopyToDeviceAsync<T>(
        IntPtr hostArray, int hostOffset, T[,] devArray, int devOffset, int count, int streamId = 0)
        where T : struct => QueueUpload(GetDeviceMemory(devArray), devOffset, hostArray, hostOffset, count, streamId);

    /// <summary>Queues a copy from pinned host memory.</summary>
    public void CopyToDeviceAsync<T>(
        IntPtr hostArray, int hostOffset, T[,,] devArray, int devOffset, int count, int streamId = 0)
        where T : struct => QueueUpload(GetDeviceMemory(devArray), devOffset, hostArray, hostOffset, count, streamId);

    /// <summary>Queues a copy from pinned host memory.</summary>
    public void CopyToDeviceAsync<T>(
        IntPtr hostArray, int hostOffset, DevicePtrEx devArray, int devOffset, int count, int streamId = 0)
        where T : struct => QueueUpload(Holding<T>(devArray), devOffset, hostArray, hostOffset, count, streamId);

    /// <summary>Queues a copy to pinned host memory.</summary>
    public void CopyFromDeviceAsync<T>(
        T[] devArray, int devOffset, IntPtr hostArray, int hostOffset, int count, int streamId = 0)
        where T : struct => QueueDownload(GetDeviceMemory(devArray), devOffset, hostArray, hostOffset, count, streamId);

    /// <summary>Queues a copy to pinned host memory.</summary>
    public void CopyFromDeviceAsync<T>(
        T[,] devArray, int devOffset, IntPtr hostArray, int hostOffset, int count, int streamId = 0)
        where T : struct => QueueDownload(GetDeviceMemory(devArray), devOffset, hostArray, hostOffset, count, streamId);

    /// <summary>Queues a copy to pinned host memory.</summary>
    public void CopyFromDeviceAsync<T>(
        T[,,] devArray, int devOffset, IntPtr hostArray, int hostOffset, int count, int streamId = 0)
        where T : struct => QueueDownload(GetDeviceMemory(devArray), devOffset, hostArray, hostOffset, count, streamId);

    /// <summary>Queues a copy to pinned host memory.</summary>
    public void CopyFromDeviceAsync<T>(
        DevicePtrEx devArray, int devOffset, IntPtr hostArray, int hostOffset, int count, int streamId = 0)
        where T : struct => QueueDownload(Holding<T>(devArray), devOffset, hostArray, hostOffset, count, streamId);

    /// <summary>Queues a copy between device arrays.</summary>
    public void CopyOnDeviceAsync<T>(
        T[] srcDevArray, int srcOffset, T[] dstDevArray, int dstOffset, int count, int streamId)
        where T : struct =>
        CopyBetween(GetDeviceMemory(srcDevArray), srcOffset, GetDeviceMemory(dstDevArray), dstOffset, count, streamId);

    /// <summary>Queues a copy between device arrays.</summary>
    public void CopyOnDeviceAsync<T>(
        T[,] srcDevArray, int srcOffset, T[,] dstDevArray, int dstOffset, int count, int streamId)
        where T : struct =>
        CopyBetween(GetDeviceMemory(srcDevArray), srcOffset, GetDeviceMemory(dstDevArray), dstOffset, count, streamId);

    /// <summary>Queues a copy between device arrays.</summary>
    public void CopyOnDeviceAsync<T>(
        T[,,] srcDevArray, int srcOffset, T[,,] dstDevArray, int dstOffset, int count, int streamId)
        where T : struct =>
        CopyBetween(GetDeviceMemory(srcDevArray), srcOffset, GetDeviceMemory(dstDevArray), dstOffset, count, streamId);

    /// <summary>Queues a copy between device arrays.</summary>
    public void CopyOnDeviceAsync<T>(
        DevicePtrEx srcDevArray, int srcOffset, DevicePtrEx dstDevArray, int dstOffset, int count, int streamId)
        where T : struct =>
        CopyBetween(Holding<T>(srcDevArray), srcOffset, Holding<T>(dstDevArray), dstOffset, count, streamId);

    /// <summary>Queues a copy to an array of another device, on a stream of this one.</summary>
    public void CopyDeviceToDeviceAsync<T>(T[] src, int srcOffset, GPGPU peer, T[] dst, int dstOffset, int count, int stream)
        where T : struct
    {
        ArgumentNullException.ThrowIfNull(peer);
        CopyBetween(GetDeviceMemory(src), srcOffset, peer.GetDeviceMemory(dst), dstOffset, count, stream);
    }

    /// <summary>Queues a copy from a managed array, through pinned memory. Leave the array alone until the stream is waited for.</summary>
    public void CopyToDeviceAsync<T>(
        T[] hostArray, int hostOffset, T[] devArray, int devOffset, int count, int streamId, IntPtr stagingPost)
        where T : struct =>
        SmartCopy(GetDeviceMemory(devArray), devOffset, hostArray, hostOffset, count, streamId, stagingPost, toDevice: true);

    /// <summary>Queues a copy to a managed array, through pinned memory. The array holds it once the stream is waited for.</summary>
    public void CopyFromDeviceAsync<T>(
        T[] devArray, int devOffset, T[] hostArray, int hostOffset, int count, int streamId, IntPtr stagingPost)
        where T : struct =>
        SmartCopy(GetDeviceMemory(devArray), devOffset, hostArray, hostOffset, count, streamId, stagingPost, toDevice: false);

    private void QueueUpload(DevicePtrEx to, int offset, IntPtr host, int hostOffset, int count, int stream)
    {
        byte* start = HostMemory.Range(host, to.Element.Size, hostOffset, count);
        Native.cudafy_copy_to_device(Handle, to.Id, offset, start, count, stream).Check();
    }

    private void QueueDownload(DevicePtrEx from, int offset, IntPtr host, int hostOffset, int count, int stream)
    {
        byte* start = HostMemory.Range(host, from.Element.Size, hostOffset, count);
        Native.cudafy_copy_from_device(Handle, from.Id, offset, start, count, stream).Check();
    }

    private void SmartCopy(
        DevicePtrEx memory, int offset, Array host, int hostOffset, int count, int stream, IntPtr staging, bool toDevice)
    {
        RequireSmartCopy();
        ElementType.CheckRange(host, hostOffset, count);
        HostMemory.Range(staging, memory.Element.Size, 0, count);
        if (memory.Element.IsMarshalled || stream < 0 || IsRecording)
        {
            GetStream(stream);
            Transfer(memory, offset, host, hostOffset, count, toDevice);
            return;
        }
        var pin = GCHandle.Alloc(host, GCHandleType.Pinned);
        void* start = Unsafe.AsPointer(ref memory.Element.At(host, hostOffset));
        Status status = toDevice
            ? Native.cudafy_stage_to_device(Handle, memory.Id, offset, start, count, stream, staging)
            : Native.cudafy_stage_from_device(Handle, memory.Id, offset, start, count, stream, staging);
        // Only now, or another thread's wait could release the array before its copy was queued.
        Handle.Hold(stream, pin);
        status.Check();
    }

    private Status AfterSmartCopies(int stream, Func<DeviceHandle, int, Status> wait) =>
        Handle.ReleaseAfter(Math.Max(stream, 0), stream > 0 ? stream : int.MaxValue, device => wait(device, stream));

    private void RequireSmartCopy()
    {
        if (!IsSmartCopyEnabled)
        {
            throw new CudafyHostException("Smart copy is not enabled: call EnableSmartCopy first.");
        }
    }
}
