namespace Cudafy.Host;

// Streams and the copies that are queued on them. An id of 0 is the default stream; a negative one makes a copy block.
public abstract partial class GPGPU
{
    private bool _wasMultithreadedBeforeSmartCopy;

    /// <summary>Always true.</summary>
    public bool SupportsSmartCopy => true;

    /// <summary>Whether the copies that take a staging buffer may be used.</summary>
    public bool IsSmartCopyEnabled { get; private set; }

    /// <summary>Creates a stream. A copy or launch does the same for an id that is new.</summary>
    public void CreateStream(int streamId) => Core.CreateStream(streamId);

    /// <summary>The driver's CUstream, as an <see cref="IntPtr"/>, for other CUDA libraries; zero on the emulator.</summary>
    public object GetStream(int streamId) => Core.StreamHandle(streamId);

    /// <summary>Waits for all work on the device, and throws if a kernel faulted.</summary>
    public void Synchronize() => SynchronizeStream(0);

    /// <summary>Waits for a stream, and throws if a kernel faulted. The default stream waits for all others.</summary>
    public void SynchronizeStream(int streamId = 0) => Core.InOrder.Synchronize(streamId);

    /// <summary>Waits for a stream, then destroys it.</summary>
    public void DestroyStream(int streamId) => Core.InOrder.DestroyStream(Math.Max(streamId, 0));

    /// <summary>Waits for all streams, then destroys them.</summary>
    public void DestroyStreams()
    {
        if (!IsDisposed)
        {
            Core.InOrder.DestroyStream(Blocking);
        }
    }

    /// <summary>
    /// Records the launches, copies and clears that <paramref name="work"/> makes on this thread, without running them.
    /// They are replayed one after another, whatever streams they named.
    /// </summary>
    public GPGPUGraph Record(Action work) => Core.Record(work);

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
        where T : struct => Core.InOrder.QueueUpload(GetDeviceMemory(devArray), devOffset, hostArray, hostOffset, count, streamId);

    /// <summary>Queues a copy from pinned host memory.</summary>
    public void CopyToDeviceAsync<T>(
        IntPtr hostArray, int hostOffset, T[,] devArray, int devOffset, int count, int streamId = 0)
        where T : struct => Core.InOrder.QueueUpload(GetDeviceMemory(devArray), devOffset, hostArray, hostOffset, count, streamId);

    /// <summary>Queues a copy from pinned host memory.</summary>
    public void CopyToDeviceAsync<T>(
        IntPtr hostArray, int hostOffset, T[,,] devArray, int devOffset, int count, int streamId = 0)
        where T : struct => Core.InOrder.QueueUpload(GetDeviceMemory(devArray), devOffset, hostArray, hostOffset, count, streamId);

    /// <summary>Queues a copy from pinned host memory.</summary>
    public void CopyToDeviceAsync<T>(
        IntPtr hostArray, int hostOffset, DevicePtrEx devArray, int devOffset, int count, int streamId = 0)
        where T : struct => Core.InOrder.QueueUpload(Holding<T>(devArray), devOffset, hostArray, hostOffset, count, streamId);

    /// <summary>Queues a copy to pinned host memory.</summary>
    public void CopyFromDeviceAsync<T>(
        T[] devArray, int devOffset, IntPtr hostArray, int hostOffset, int count, int streamId = 0)
        where T : struct => Core.InOrder.QueueDownload(GetDeviceMemory(devArray), devOffset, hostArray, hostOffset, count, streamId);

    /// <summary>Queues a copy to pinned host memory.</summary>
    public void CopyFromDeviceAsync<T>(
        T[,] devArray, int devOffset, IntPtr hostArray, int hostOffset, int count, int streamId = 0)
        where T : struct => Core.InOrder.QueueDownload(GetDeviceMemory(devArray), devOffset, hostArray, hostOffset, count, streamId);

    /// <summary>Queues a copy to pinned host memory.</summary>
    public void CopyFromDeviceAsync<T>(
        T[,,] devArray, int devOffset, IntPtr hostArray, int hostOffset, int count, int streamId = 0)
        where T : struct => Core.InOrder.QueueDownload(GetDeviceMemory(devArray), devOffset, hostArray, hostOffset, count, streamId);

    /// <summary>Queues a copy to pinned host memory.</summary>
    public void CopyFromDeviceAsync<T>(
        DevicePtrEx devArray, int devOffset, IntPtr hostArray, int hostOffset, int count, int streamId = 0)
        where T : struct => Core.InOrder.QueueDownload(Holding<T>(devArray), devOffset, hostArray, hostOffset, count, streamId);

    /// <summary>Queues a copy between device arrays.</summary>
    public void CopyOnDeviceAsync<T>(
        T[] srcDevArray, int srcOffset, T[] dstDevArray, int dstOffset, int count, int streamId)
        where T : struct =>
        Core.InOrder.CopyBetween(GetDeviceMemory(srcDevArray), srcOffset, GetDeviceMemory(dstDevArray), dstOffset, count, streamId);

    /// <summary>Queues a copy between device arrays.</summary>
    public void CopyOnDeviceAsync<T>(
        T[,] srcDevArray, int srcOffset, T[,] dstDevArray, int dstOffset, int count, int streamId)
        where T : struct =>
        Core.InOrder.CopyBetween(GetDeviceMemory(srcDevArray), srcOffset, GetDeviceMemory(dstDevArray), dstOffset, count, streamId);

    /// <summary>Queues a copy between device arrays.</summary>
    public void CopyOnDeviceAsync<T>(
        T[,,] srcDevArray, int srcOffset, T[,,] dstDevArray, int dstOffset, int count, int streamId)
        where T : struct =>
        Core.InOrder.CopyBetween(GetDeviceMemory(srcDevArray), srcOffset, GetDeviceMemory(dstDevArray), dstOffset, count, streamId);

    /// <summary>Queues a copy between device arrays.</summary>
    public void CopyOnDeviceAsync<T>(
        DevicePtrEx srcDevArray, int srcOffset, DevicePtrEx dstDevArray, int dstOffset, int count, int streamId)
        where T : struct =>
        Core.InOrder.CopyBetween(Holding<T>(srcDevArray), srcOffset, Holding<T>(dstDevArray), dstOffset, count, streamId);

    /// <summary>Queues a copy to an array of another device, on a stream of this one.</summary>
    public void CopyDeviceToDeviceAsync<T>(T[] src, int srcOffset, GPGPU peer, T[] dst, int dstOffset, int count, int stream)
        where T : struct
    {
        ArgumentNullException.ThrowIfNull(peer);
        peer.Core.Calls.WaitForEarlier();
        Core.InOrder.CopyBetween(GetDeviceMemory(src), srcOffset, peer.GetDeviceMemory(dst), dstOffset, count, stream);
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

    private void SmartCopy(
        DevicePtrEx memory, int offset, Array host, int hostOffset, int count, int stream, IntPtr staging, bool toDevice)
    {
        RequireSmartCopy();
        Core.InOrder.QueueStaged(memory, offset, host, hostOffset, count, stream, staging, toDevice);
    }

    private void RequireSmartCopy()
    {
        if (!IsSmartCopyEnabled)
        {
            throw new CudafyHostException("Smart copy is not enabled: call EnableSmartCopy first.");
        }
    }
}
