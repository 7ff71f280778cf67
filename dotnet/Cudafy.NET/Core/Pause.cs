namespace Cudafy.Host;

/// <summary>
/// What a call yields where its next step would wait for the device. One sequence of steps thus serves both forms of
/// the call: the waiting one goes straight on, and the asynchronous one gives up its thread until the device is idle.
/// </summary>
internal sealed class Pause
{
    public static readonly Pause ForDevice = new();

    private Pause()
    {
    }

    public static void RunThrough(IEnumerable<Pause> steps)
    {
        foreach (Pause _ in steps)
        {
        }
    }
}
