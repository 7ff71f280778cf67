using Cudafy.StandIns;

namespace Cudafy;

public static class Atomic
{
    [Intrinsic("AtomicAdd")] public static extern int Add(ref int location, int value);
    [Intrinsic("AtomicAdd")] public static extern float Add(ref float location, float value);
    [Intrinsic("AtomicAddDouble")] public static extern double Add(ref double location, double value);
    [Intrinsic("AtomicMin")] public static extern int Min(ref int location, int value);
    [Intrinsic("AtomicMin")] public static extern long Min(ref long location, long value);
    [Intrinsic("AtomicMax")] public static extern int Max(ref int location, int value);
    [Intrinsic("AtomicMax")] public static extern long Max(ref long location, long value);

    public static long Add(ref long location, long value) =>
        (long)AtomicAdd(ref Op.As<long, ulong>(ref location), (ulong)value);

    public static float Min(ref float location, float value) =>
        Choose<float, uint>(ref location, value, greater: false);

    public static double Min(ref double location, double value) =>
        Choose<double, ulong>(ref location, value, greater: false);

    public static float Max(ref float location, float value) => Choose<float, uint>(ref location, value, greater: true);

    public static double Max(ref double location, double value) =>
        Choose<double, ulong>(ref location, value, greater: true);

    // An integer minimum of the bits would lose a NaN of one sign.
    // The first exchange changes nothing, and serves as the read.
    private static T Choose<T, TBits>(ref T location, T value, bool greater)
    {
        TBits expected = Op.BitCast<T, TBits>(value), wanted = expected;
        while (true)
        {
            TBits found = AtomicCas(ref Op.As<T, TBits>(ref location), expected, wanted);
            T old = Op.BitCast<TBits, T>(found);
            wanted = Op.BitCast<T, TBits>(greater ? Real.Max(old, value) : Real.Min(old, value));
            if (Op.Equal(found, expected) || Op.Equal(found, wanted))
                return old;
            expected = found;
        }
    }

    [Intrinsic] private static extern T AtomicAdd<T>(ref T location, T value);
    [Intrinsic] private static extern T AtomicCas<T>(ref T location, T expected, T value);
}
