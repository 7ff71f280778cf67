using Cudafy.Host;

namespace Cudafy.Loops;

/// <summary>The two words in which a loop's threads note a Stop or a Break. The stand-in for ParallelLoopState writes them.</summary>
internal sealed class LoopEnding(Device device) : IDisposable
{
    private const ulong Running = 0, Stopped = 1;

    // Only Parallel can make its results.
    public static readonly ParallelLoopResult Completed = Parallel.For(0, 0, _ => { });

    public DeviceArray<ulong> Words { get; } = device.CreateArray<ulong>(2);

    /// <summary>Waits for the launches so far.</summary>
    public ParallelLoopResult Read()
    {
        ulong[] words = Words.ToArray();
        long lowest = (long)words[1] ^ long.MaxValue;
        var here = new ParallelOptions { MaxDegreeOfParallelism = 1 };
        return words[0] switch
        {
            Running => Completed,
            Stopped => Parallel.For(0, 1, here, (_, state) => state.Stop()),
            _ => Parallel.For(lowest, lowest + 1, here, (_, state) => state.Break()),
        };
    }

    public void Dispose() => Words.Dispose();
}

/// <summary>The translator has a stand-in for this.</summary>
internal static class LoopStates
{
    public static ParallelLoopState Of(ulong[] ending, long index) => throw new NotSupportedException("As C#, a loop gets its state from Parallel.");
}
