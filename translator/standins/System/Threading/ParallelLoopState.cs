using Cudafy.StandIns;

namespace System.Threading.Tasks;

/// <summary>One iteration's view of how its loop is ending. The host's LoopEnding reads the same two words.</summary>
public readonly struct ParallelLoopState
{
    private const ulong Running = 0, Stopped = 1, Broken = 2;

    private readonly ulong[] _ending;
    private readonly long _index;

    internal ParallelLoopState(ulong[] ending, long index)
    {
        _ending = ending;
        _index = index;
    }

    public bool IsStopped => RelaxedRead(ref How) == Stopped;

    // A fault is not known to the other threads.
    public bool IsExceptional => false;

    public bool ShouldExitCurrentIteration =>
        RelaxedRead(ref How) is var how && how != Running && (how == Stopped || RelaxedRead(ref Lowest) > Flip((ulong)_index));

    public long? LowestBreakIteration => RelaxedRead(ref Lowest) is not 0 and var lowest ? (long)Flip(lowest) : null;

    private ref ulong How => ref Op.Data(_ending);

    private ref ulong Lowest => ref Op.Offset(ref How, 1);

    public void Stop() => End(Stopped);

    public void Break()
    {
        End(Broken);
        ulong own = Flip((ulong)_index);
        for (ulong seen = RelaxedRead(ref Lowest); seen < own;)
            seen = Atomic.CompareExchange(ref Lowest, own, seen);
    }

    // The lower an index, the greater its word; and none has 0, which a loop starts with.
    private static ulong Flip(ulong bits) => bits ^ 0x7FFF_FFFF_FFFF_FFFF;

    [Intrinsic] private static extern ulong RelaxedRead(ref ulong location);

    private void End(ulong how)
    {
        ulong before = Atomic.CompareExchange(ref How, how, Running);
        // One loop cannot call both.
        if (before != Running && before != how)
            throw new InvalidOperationException();
    }
}
