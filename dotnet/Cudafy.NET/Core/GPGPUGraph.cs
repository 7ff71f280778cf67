using Cudafy.Interop;

namespace Cudafy.Host;

/// <summary>A recorded sequence of launches and copies, which a GPU replays for about the cost of one launch.</summary>
public sealed class GPGPUGraph : IDisposable
{
    private readonly Device _device;
    private readonly long _pinKey;
    private readonly LiveTable[] _tables;
    private ulong _id;

    internal GPGPUGraph(Device device, ulong id, long pinKey, LiveTable[] tables)
    {
        _device = device;
        _id = id;
        _pinKey = pinKey;
        _tables = tables;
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
    public void LaunchAsync(int streamId = 0)
    {
        _device.Calls.WaitForEarlier();
        Array.ForEach(_tables, table => table.Refresh());
        Native.cudafy_graph_launch(_device.Handle, _id, streamId).Check();
    }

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
