using System.Numerics;

namespace Cudafy.Rand;

/// <summary>
/// The shift register of Marsaglia's XORWOW generator. A step is linear over GF(2), so n steps equal the polynomial
/// x^n, reduced by the step's characteristic polynomial and evaluated at the step.
/// No method changes an array: copies of a state share one.
/// </summary>
internal static class Xorwow
{
    public const int Words = 5;

    private const int Degree = 32 * Words;
    private const int SubsequenceLog2 = 67;

    private static readonly BigInteger Characteristic =
        ((BigInteger)0x1_0000_0F0E << 128) | ((BigInteger)0x0F3C_0035_0006_2121 << 64) | 0x0861_0030_0006_0001;

    private static readonly BigInteger OneStep = 0b10;
    private static readonly BigInteger OneSubsequence = Power(OneStep, UInt128.One << SubsequenceLog2);

    public static uint[] Step(uint[]? v)
    {
        v ??= new uint[Words];
        uint t = v[0] ^ (v[0] >> 2);
        return [v[1], v[2], v[3], v[4], v[4] ^ (v[4] << 4) ^ t ^ (t << 1)];
    }

    public static uint[] Skip(uint[]? v, ulong steps) => Evaluate(Power(OneStep, steps), v);

    public static uint[] SkipSubsequences(uint[]? v, ulong count) => Evaluate(Power(OneSubsequence, count), v);

    private static uint[] Evaluate(BigInteger polynomial, uint[]? v)
    {
        var sum = new uint[Words];
        for (v ??= new uint[Words]; !polynomial.IsZero; polynomial >>= 1, v = Step(v))
        {
            for (int word = 0; word < Words && !polynomial.IsEven; word++)
            {
                sum[word] ^= v[word];
            }
        }
        return sum;
    }

    private static BigInteger Power(BigInteger factor, UInt128 exponent)
    {
        var result = BigInteger.One;
        for (; exponent != 0; exponent >>= 1, factor = Multiply(factor, factor))
        {
            result = UInt128.IsOddInteger(exponent) ? Multiply(result, factor) : result;
        }
        return result;
    }

    private static BigInteger Multiply(BigInteger a, BigInteger b)
    {
        var product = BigInteger.Zero;
        for (; !b.IsZero; b >>= 1)
        {
            product = b.IsEven ? product : product ^ a;
            a <<= 1;
            a = a.GetBitLength() > Degree ? a ^ Characteristic : a;
        }
        return product;
    }
}
