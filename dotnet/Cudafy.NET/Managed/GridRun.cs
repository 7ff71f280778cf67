using System.Diagnostics;
using System.Runtime;

namespace Cudafy.Managed;

/// <summary>What stopped a kernel that ran as C#, and in which thread.</summary>
internal sealed record KernelFailure(Exception Cause, GThread Thread, bool IsDeadlock = false);

/// <summary>
/// Runs a kernel's threads as C#, block after block and one thread at a time, so that stepping stays in one thread.
/// A thread keeps an OS thread only while it waits for others, so a kernel with no barrier runs as a plain loop.
/// </summary>
internal sealed class GridRun(dim3 gridSize, dim3 blockSize, int sharedBytes, Action<GThread> kernel) : IThreadPeers
{
    private const int PollsPerTurn = 256;
    private const int StackBytes = 1 << 20;
    private static readonly TimeSpan Tick = TimeSpan.FromMilliseconds(20);

    private readonly Lock _lock = new();
    private readonly GGrid _grid = new(gridSize);
    private readonly KernelThread[] _threads = new KernelThread[blockSize.x * blockSize.y * blockSize.z];
    private readonly Queue<KernelThread> _ready = new();
    private readonly Queue<KernelThread> _polling = new();
    private readonly List<KernelThread> _atBarrier = [];
    private readonly Stack<Worker> _idle = new();
    private readonly TaskCompletionSource _finished = new();
    private readonly CancellationTokenSource _abandoned = new();

    private GBlock? _block;
    private long _blocksStarted;
    private int _started;
    private int _alive;
    private int _atMeetings;
    private int _running;
    private long _turns;
    private KernelFailure? _failure;

    /// <summary>Runs the whole grid, or up to its first failure.</summary>
    public KernelFailure? Run()
    {
        if (gridSize.x == 0 || gridSize.y == 0 || gridSize.z == 0)
        {
            return null;
        }
        lock (_lock)
        {
            GiveTurn();
        }

        // A thread that spins on Volatile or Interlocked never passes its turn, so a long turn gets company.
        // A step in a debugger lasts one tick, however long the pause.
        int patience = Debugger.IsAttached ? 500 : 3;
        long seenTurns = -1;
        for (int stalled = 0; !_finished.Task.Wait(Tick);)
        {
            lock (_lock)
            {
                stalled = _turns == seenTurns ? stalled + 1 : 0;
                seenTurns = _turns;
                if (stalled >= patience && _running > 0)
                {
                    GiveTurn();
                }
            }
            if (stalled >= patience && _failure is not null)
            {
                // They may be spinning for the one that failed.
                _abandoned.Cancel();
                return _failure;
            }
        }

        foreach (var worker in _idle)
        {
            worker.Start(null);
        }
        return _failure;
    }

    public int Barrier(GThread thread, bool condition) =>
        Wait(thread, KernelThreadState.AtBarrier, condition).BarrierCount;

    public WarpMeeting Meet(GThread thread, uint mask, object? value)
    {
        _threads[thread.IndexInBlock].Mask = mask;
        return Wait(thread, KernelThreadState.AtMaskedMeeting, value).Meeting!;
    }

    public WarpMeeting MeetActive(GThread thread, object? value)
    {
        var self = _threads[thread.IndexInBlock];
        (self.PreviousSite, self.Site) = (self.Site, CallSite.Capture());
        return Wait(thread, KernelThreadState.AtActiveMeeting, value).Meeting!;
    }

    public void Poll(GThread thread)
    {
        if (++_threads[thread.IndexInBlock].Polls % PollsPerTurn == 0)
        {
            Wait(thread, KernelThreadState.Polling, null);
        }
    }

    private static dim3 Position(long index, dim3 size) =>
        new(index % size.x, index / size.x % size.y, index / size.x / size.y);

    private KernelThread Wait(GThread thread, KernelThreadState state, object? value)
    {
        var self = _threads[thread.IndexInBlock];
        lock (_lock)
        {
            (self.State, self.Value) = (state, value);
            self.TurnsPolling = state == KernelThreadState.Polling ? self.TurnsPolling + 1 : 0;
            if (state == KernelThreadState.Polling)
            {
                _polling.Enqueue(self);
            }
            else if (state == KernelThreadState.AtBarrier)
            {
                _atBarrier.Add(self);
            }
            else
            {
                _atMeetings++;
            }
            EndTurn(thread);
        }
        self.Resume!.Take();
        return _failure is null ? self : throw new OperationCanceledException("Another thread of the kernel failed.");
    }

    private void Execute(GThread thread, Worker worker)
    {
        Exception? cause = KernelCode.Run(kernel, thread);
        lock (_lock)
        {
            _failure ??= cause is null ? null : new KernelFailure(cause, thread);
            _threads[thread.IndexInBlock].State = KernelThreadState.Returned;
            _alive--;
            _idle.Push(worker);
            EndTurn(thread);
        }
    }

    private void EndTurn(GThread thread)
    {
        _running--;
        if (_failure is null)
        {
            ReleaseWaiters(thread.IndexInBlock / GThread.LanesPerWarp * GThread.LanesPerWarp);
        }
        if (_failure is null && !GiveTurn() && _running == 0 && _alive > 0)
        {
            var stuck = new CudafyException("Its threads wait for each other at barriers and warp operations.");
            _failure = new KernelFailure(stuck, thread, IsDeadlock: true);
        }
        if (_failure is not null)
        {
            Unwind();
        }
        if (_running == 0)
        {
            _finished.TrySetResult();
        }
    }

    private void ReleaseWaiters(int firstLane)
    {
        if (_atMeetings > 0)
        {
            int lanes = Math.Min(GThread.LanesPerWarp, _threads.Length - firstLane);
            int before = _ready.Count;
            new Warp(new ArraySegment<KernelThread>(_threads, firstLane, lanes)).Settle(MakeReady);
            _atMeetings -= _ready.Count - before;
        }
        if (_atBarrier.Count > 0 && _atBarrier.Count == _alive)
        {
            int count = _atBarrier.Count(waiter => waiter.Value is true);
            foreach (var waiter in _atBarrier)
            {
                waiter.BarrierCount = count;
                MakeReady(waiter);
            }
            _atBarrier.Clear();
        }
    }

    private void MakeReady(KernelThread thread)
    {
        thread.State = KernelThreadState.Running;
        _ready.Enqueue(thread);
    }

    // Wakes every waiting thread, whose wait then throws.
    private void Unwind()
    {
        var waiting = _threads.Where(thread => thread.State is not
            (KernelThreadState.NotStarted or KernelThreadState.Running or KernelThreadState.Returned));
        foreach (var thread in waiting.Concat(_ready))
        {
            Resume(thread);
        }
        _ready.Clear();
        _polling.Clear();
    }

    private bool GiveTurn()
    {
        _turns++;
        if (_failure is not null || (_alive == 0 && !StartBlock()))
        {
            return false;
        }
        if (_ready.Count == 0 && _started < _threads.Length)
        {
            StartThread();
            return true;
        }
        if (!_ready.TryDequeue(out var next) && !_polling.TryDequeue(out next))
        {
            return false;
        }
        Resume(next);
        return true;
    }

    private void Resume(KernelThread thread)
    {
        _running++;
        thread.State = KernelThreadState.Running;
        thread.Resume!.Give();
    }

    private bool StartBlock()
    {
        if (_blocksStarted == (long)gridSize.x * gridSize.y * gridSize.z)
        {
            return false;
        }
        _block = new GBlock(_grid, blockSize, Position(_blocksStarted++, gridSize)) { DynamicSharedBytes = sharedBytes };
        for (int index = 0; index < _threads.Length; index++)
        {
            _threads[index] = new KernelThread();
        }
        (_started, _alive) = (0, _threads.Length);
        return true;
    }

    private void StartThread()
    {
        var worker = _idle.Count > 0 ? _idle.Pop() : new Worker(this);
        _running++;
        _threads[_started].State = KernelThreadState.Running;
        _threads[_started].Resume = worker.Turn;
        worker.Start(new GThread(Position(_started++, blockSize), _block!, this));
    }

    private sealed class Worker
    {
        private GThread? _next;

        public Worker(GridRun run) => new Thread(() => WorkUntilAbandoned(run), StackBytes)
        {
            IsBackground = true,
            Name = "Cudafy kernel",
        }.Start();

        public Turn Turn { get; } = new();

        /// <summary>Runs the thread; null ends the worker.</summary>
        public void Start(GThread? thread)
        {
            _next = thread;
            Turn.Give();
        }

        private void WorkUntilAbandoned(GridRun run)
        {
            try
            {
                // Nothing else stops a loop that calls nothing of ours. All that such a thread may leave half done is dropped.
#pragma warning disable SYSLIB0046
                ControlledExecution.Run(() => Work(run), run._abandoned.Token);
#pragma warning restore SYSLIB0046
            }
            catch (OperationCanceledException)
            {
                _next = null;
            }
        }

        private void Work(GridRun run)
        {
            for (Turn.Take(); _next is { } thread; Turn.Take())
            {
                run.Execute(thread, this);
            }
        }
    }
}
