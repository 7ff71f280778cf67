using Cudafy.StandIns;

namespace System;

/// <summary>With a seed, Knuth's subtractive generator as .NET has it. Without, SplitMix64 on the thread's own state.</summary>
public class Random
{
    private const int Lags = 55, Modulus = int.MaxValue;
    private const ulong Gamma = 0x9E3779B97F4A7C15;

    // From index 1.
    private readonly int[] _table = null!;
    private int _first, _second = 21;

    private Random() { }

    public Random(int seed)
    {
        _table = new int[Lags + 1];
        int previous = Entry(Lags) = 161803398 - (seed == int.MinValue ? Modulus : Math.Abs(seed)), next = 1;
        for (int i = 1; i < Lags; i++)
        {
            Entry(21 * i % Lags) = next;
            (previous, next) = (next, Wrap(previous - next));
        }
        for (int round = 0; round < 4; round++)
        {
            for (int i = 1; i <= Lags; i++)
                Entry(i) = Wrap(Entry(i) - Entry(1 + (i + 30) % Lags));
        }
    }

    /// <summary>The importer takes <c>new Random()</c> for this too.</summary>
    public static Random Shared => new Unseeded();

    public virtual int Next()
    {
        _first = _first == Lags ? 1 : _first + 1;
        _second = _second == Lags ? 1 : _second + 1;
        int difference = Entry(_first) - Entry(_second);
        return Entry(_first) = Wrap(difference == Modulus ? difference - 1 : difference);
    }

    public virtual double NextDouble() => Next() * (1.0 / Modulus);

    public int Next(int max)
    {
        Op.Check<ArgumentOutOfRangeException>(max >= 0);
        return Next(0, max);
    }

    public int Next(int min, int max)
    {
        Op.Check<ArgumentOutOfRangeException>(min <= max);
        long range = (long)max - min;
        return (int)((long)((range <= Modulus ? NextDouble() : NextFineDouble()) * range) + min);
    }

    public long NextInt64() => NextInt64(0, long.MaxValue);

    public long NextInt64(long max)
    {
        Op.Check<ArgumentOutOfRangeException>(max >= 0);
        return NextInt64(0, max);
    }

    public long NextInt64(long min, long max)
    {
        Op.Check<ArgumentOutOfRangeException>(min <= max);
        ulong range = (ulong)(max - min), drawn = 0;
        while (range > 1 && (drawn = NextBits() >> Numerics.BitOperations.LeadingZeroCount(range - 1)) >= range) { }
        return (long)drawn + min;
    }

    public float NextSingle()
    {
        float drawn;
        while ((drawn = (float)NextDouble()) >= 1) { }
        return drawn;
    }

    public void NextBytes(byte[] bytes) => NextBytes(bytes.AsSpan());

    public void NextBytes(Span<byte> bytes)
    {
        foreach (ref byte next in bytes)
            next = (byte)Next();
    }

    public void Shuffle<T>(T[] values) => Shuffle(values.AsSpan());

    public void Shuffle<T>(Span<T> values)
    {
        for (int i = 0; i < values.Length - 1; i++)
            Elements.Swap(values, i, Next(i, values.Length));
    }

    /// <summary>The importer calls this at the start of each thread, with a seed that is new for each launch.</summary>
    internal static ulong FirstState(ulong seed) =>
        Mix(Mix(seed + (uint)(BlockIdxY() * BlockDimY() + ThreadIdxY()) + ((ulong)(uint)(BlockIdxZ() * BlockDimZ() + ThreadIdxZ()) << 32)) +
            (uint)(BlockIdxX() * BlockDimX() + ThreadIdxX()));

    private protected virtual ulong NextBits() => (uint)Next(1 << 22) | (ulong)(uint)Next(1 << 22) << 22 | (ulong)(uint)Next(1 << 20) << 44;

    private protected virtual double NextFineDouble()
    {
        int drawn = Next();
        return ((Next() % 2 == 0 ? -drawn : drawn) + (Modulus - 1.0)) / (2.0 * Modulus - 1);
    }

    private static int Wrap(int value) => value < 0 ? value + Modulus : value;

    private static ulong Mix(ulong bits)
    {
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
        return bits ^ bits >> 31;
    }

    [Intrinsic] private static extern int ThreadIdxX();
    [Intrinsic] private static extern int ThreadIdxY();
    [Intrinsic] private static extern int ThreadIdxZ();
    [Intrinsic] private static extern int BlockIdxX();
    [Intrinsic] private static extern int BlockIdxY();
    [Intrinsic] private static extern int BlockIdxZ();
    [Intrinsic] private static extern int BlockDimX();
    [Intrinsic] private static extern int BlockDimY();
    [Intrinsic] private static extern int BlockDimZ();

    private ref int Entry(int index) => ref Op.Offset(ref Op.Data(_table), index);

    private sealed class Unseeded : Random
    {
        public override int Next() => (int)((NextBits() >> 32) * Modulus >> 32);
        public override double NextDouble() => (long)(NextBits() >> 11) * (1.0 / (1L << 53));
        private protected override ulong NextBits() => Mix(Op.RandomState() += Gamma);
        private protected override double NextFineDouble() => NextDouble();
    }
}
