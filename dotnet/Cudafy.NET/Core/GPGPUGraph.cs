using Cudafy.Interop;

namespace Cudafy.Host;

/// <summary>A recorded sequence of launches and copies, which a GPU replays for about the cost of one launch.</summary>
public sealed class GPGPUGraph : IDisposable
{
    private readonly GPGPU _device;
    private readonly long _pinKey;
    private ulong _id;

    internal GPGPUGraph(GPGPU device, ulong id, long pinKey)
    {
        _device = device;
        _id = id;
        _pinKey = pinKey;
    }

    /// <summary>
    /// Replays the sequence, with the values that its arguments had when it was recorded and with what its arrays
    /// hold now. Without a stream it waits for the end, so that host arrays are ready on return.
    /// </summary>
    public void Launch()
    {
        LaunchAsync(0);
        _device.Synchronize();
    }

    /// <summary>Queues a replay on a stream. Leave its host memory alone until the stream is waited for.</summary>
    public void LaunchAsync(int streamId = 0) => Native.cudafy_graph_launch(_device.Handle, _id, streamId).Check();

    /// <summary>Waits for its replays, then frees the graph and unpins its host arrays.</summary>
    public void Dispose()
    {
        ulong id = Interlocked.Exchange(ref _id, 0);
        if (id != 0)
        {
            // If this fails, the device was disposed or has crashed, and what the graph held goes with it.
            _device.Handle.ReleaseAfter(_pinKey, _pinKey, device => Native.cudafy_graph_free(device, id));
        }
    }
}

// Recording.
public abstract unsafe partial class GPGPU
{
    // Negative, so that it is no stream's id.
    private long _recordingKey;
    private int _recordingThread;

    /// <summary>Whether the calling thread's work is being recorded, and not run.</summary>
    internal bool IsRecording => _recordingThread != 0 && _recordingThread == Environment.CurrentManagedThreadId;

    /// <summary>
    /// Records the launches, copies and clears that <paramref name="work"/> makes on this thread, without running them.
    /// They are replayed one after another, whatever streams they named.
    /// </summary>
    public GPGPUGraph Record(Action work)
    {
        ArgumentNullException.ThrowIfNull(work);
        Native.cudafy_graph_begin(Handle).Check();
        long key = --_recordingKey;
        _recordingThread = Environment.CurrentManagedThreadId;
        ulong id = 0;
        bool complete = false;
        Status status;
        try
        {
            work();
            complete = true;
        }
        finally
        {
            _recordingThread = 0;
            status = Native.cudafy_graph_end(Handle, complete ? &id : null);
            if (id == 0)
            {
                Handle.ReleaseAfter(key, key, _ => Status.Ok);
            }
        }
        status.Check();
        return new GPGPUGraph(this, id, key);
    }

    /// <summary>Runs work of our own at once, although the calling thread may be recording.</summary>
    internal void OutsideRecording(Action work)
    {
        if (IsRecording)
        {
            // A recording belongs to one thread.
            Task.Factory.StartNew(work, TaskCreationOptions.LongRunning).GetAwaiter().GetResult();
        }
        else
        {
            work();
        }
    }

    internal void RefuseRecording(string what)
    {
        if (IsRecording)
        {
            throw new CudafyHostException($"{what} cannot be recorded in a graph.");
        }
    }
}
