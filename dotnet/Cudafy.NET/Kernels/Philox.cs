using System.Runtime.CompilerServices;

namespace Cudafy;

/// <summary>
/// The counter-based generator Philox4x32-10. It costs nothing to start, so each iteration or thread can make its own.
/// Every draw has the same bits on the host and on each device.
/// </summary>
/// <param name="seed">Chooses a family of streams.</param>
/// <param name="stream">Chooses one of them, such as by the loop's index.</param>
/// <param name="block">Where to start in the stream, counted in fours of <see cref="NextUInt32"/>.</param>
public struct Philox(long seed, long stream, long block = 0)
{
    private const double Ln2 = 0.6931471805599453;
    private const long RootOfHalfBits = 0x3FE6_A09E_667F_3BCD;

    // What touches these is always inlined, since one real call would move them from a GPU's registers to its memory.
    private long _block = block;
    private (uint, uint, uint, uint) _words;
    private int _wordsLeft;

    // log((1 + x) / (1 - x)) / 2x and sin(x) / x, as series in x squared, from the highest power down.
    private static ReadOnlySpan<double> LogSeries =>
        [1.0 / 21, 1.0 / 19, 1.0 / 17, 1.0 / 15, 1.0 / 13, 1.0 / 11, 1.0 / 9, 1.0 / 7, 1.0 / 5, 1.0 / 3, 1];

    private static ReadOnlySpan<double> SineSeries =>
    [
        1 / 51090942171709440000.0, -1 / 121645100408832000.0, 1 / 355687428096000.0, -1 / 1307674368000.0,
        1 / 6227020800.0, -1 / 39916800.0, 1 / 362880.0, -1 / 5040.0, 1 / 120.0, -1 / 6.0, 1,
    ];

    /// <summary>The next 32 bits.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public uint NextUInt32()
    {
        if (_wordsLeft == 0)
        {
            _words = Encrypt(_block++);
            _wordsLeft = 4;
        }
        uint word = _words.Item1;
        _words = (_words.Item2, _words.Item3, _words.Item4, 0);
        _wordsLeft--;
        return word;
    }

    /// <summary>The next 64 bits, the lower half first.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public ulong NextUInt64() => NextUInt32() | ((ulong)NextUInt32() << 32);

    /// <summary>A number from 0 up to, but not including, <paramref name="maxValue"/>; 0 if that is 0.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public int Next(int maxValue) => Next(0, maxValue);

    /// <summary>A number from <paramref name="minValue"/> up to, but not including, <paramref name="maxValue"/>, with no bias.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public int Next(int minValue, int maxValue)
    {
        ArgumentOutOfRangeException.ThrowIfGreaterThan(minValue, maxValue);
        uint count = (uint)(maxValue - minValue);
        ulong product;
        do
        {
            product = (ulong)NextUInt32() * count;
        }
        // Rejecting 2^32 mod count words leaves each result the same share. The first test mostly saves the division.
        while ((uint)product < count && (uint)product < (0 - count) % count);
        return minValue + (int)(product >> 32);
    }

    /// <summary>A multiple of 2^-24 from 0 up to, but not including, 1.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public float NextSingle() => (NextUInt32() >> 8) * (1f / (1 << 24));

    /// <summary>A multiple of 2^-53 from 0 up to, but not including, 1.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public double NextDouble() => (NextUInt64() >> 11) * (1.0 / (1L << 53));

    /// <summary>A normally distributed number of mean 0 and deviation 1, by Box and Muller's method.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public double NextNormal()
    {
        // Math.Log and Math.Sin differ between devices. So does a product that may be fused into a sum, unless it always is.
        double radius = Math.Sqrt(-2 * Log(1 - NextDouble()));
        double angle = (NextDouble() - 0.5) * Math.PI;
        return Math.FusedMultiplyAdd(radius * angle, Polynomial(SineSeries, angle * angle), 0);
    }

    private static double Log(double value)
    {
        long bits = BitConverter.DoubleToInt64Bits(value), exponent = (bits - RootOfHalfBits) >> 52;
        double nearOne = BitConverter.Int64BitsToDouble(bits - (exponent << 52)), x = (nearOne - 1) / (nearOne + 1);
        return Math.FusedMultiplyAdd(exponent, Ln2, 2 * x * Polynomial(LogSeries, x * x));
    }

    private static double Polynomial(ReadOnlySpan<double> coefficients, double x)
    {
        double sum = 0;
        foreach (double coefficient in coefficients)
        {
            sum = Math.FusedMultiplyAdd(sum, x, coefficient);
        }
        return sum;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private readonly (uint, uint, uint, uint) Encrypt(long counter)
    {
        (uint a, uint b, uint c, uint d) = ((uint)counter, (uint)(counter >> 32), (uint)stream, (uint)(stream >> 32));
        (uint lowKey, uint highKey) = ((uint)seed, (uint)(seed >> 32));
        for (int round = 0; round < 10; round++)
        {
            ulong first = 0xD251_1F53UL * a, second = 0xCD9E_8D57UL * c;
            (a, b, c, d) = ((uint)(second >> 32) ^ b ^ lowKey, (uint)second, (uint)(first >> 32) ^ d ^ highKey, (uint)first);
            lowKey += 0x9E37_79B9;
            highKey += 0xBB67_AE85;
        }
        return (a, b, c, d);
    }
}
