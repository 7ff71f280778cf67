namespace Cudafy.Loops;

/// <summary>A loop whose rounds may run in any order. The translator deals them out to a launch's threads.</summary>
internal static class AnyOrder
{
    /// <summary>Takes an index of the range that no thread has taken, if one is left.</summary>
    public static bool HasRound(int from, int to) => throw OnlyTranslated();

    /// <summary>The index that was last taken.</summary>
    public static int RoundIndex() => throw OnlyTranslated();

    /// <summary>Says whose the faults from here on are: those of a lambda's call with so many indices, none to two.</summary>
    public static void EnterRound(int rank, int first = 0, int second = 0)
    {
    }

    private static NotSupportedException OnlyTranslated() => new("This loop runs only as translated code.");
}
