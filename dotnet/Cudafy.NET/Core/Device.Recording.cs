using Cudafy.Interop;

namespace Cudafy.Host;

// Recording graphs.
internal sealed unsafe partial class Device
{
    // Negative, so that it is no stream's id.
    private long _recordingKey;
    private int _recordingThread;
    private HashSet<LiveTable> _recordedTables = [];

    /// <summary>Whether the calling thread's work is being recorded, and not run.</summary>
    public bool IsRecording => _recordingThread != 0 && _recordingThread == Environment.CurrentManagedThreadId;

    public GPGPUGraph Record(Action work)
    {
        ArgumentNullException.ThrowIfNull(work);
        Native.cudafy_graph_begin(Handle).Check();
        long key = --_recordingKey;
        _recordingThread = Environment.CurrentManagedThreadId;
        HashSet<LiveTable> tables = _recordedTables = [];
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
        return new GPGPUGraph(this, id, key, [.. tables]);
    }

    /// <summary>A replay reads tables as they are then.</summary>
    public void NoteRecorded(StaticCopy copy)
    {
        if (IsRecording && copy is LiveTable table)
        {
            _recordedTables.Add(table);
        }
    }

    /// <summary>Runs work of our own at once, although the calling thread may be recording.</summary>
    public void OutsideRecording(Action work)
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

    public void RefuseRecording(string what)
    {
        if (IsRecording)
        {
            throw new CudafyHostException($"{what} cannot be recorded in a graph.");
        }
    }
}
