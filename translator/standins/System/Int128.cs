// These hold the arithmetic that other stand-ins use. The rest of their members come from their interfaces.

using System.Numerics;
using Cudafy.StandIns;

namespace System;

public readonly struct Int128(ulong upper, ulong lower) : IWideIntegerMembers<Int128>
{
    private readonly ulong _lower = lower;
    private readonly ulong _upper = upper;

    internal UInt128 Bits => new(_upper, _lower);

    public static Int128 operator +(Int128 left, Int128 right) => (left.Bits + right.Bits).Signed;

    public int CompareTo(Int128 other) =>
        _upper == other._upper ? Integer.Compare(_lower, other._lower) : (long)_upper < (long)other._upper ? -1 : 1;
}

public readonly struct UInt128(ulong upper, ulong lower) : IWideIntegerMembers<UInt128>
{
    internal readonly ulong _lower = lower;
    internal readonly ulong _upper = upper;

    internal Int128 Signed => new(_upper, _lower);
    internal bool IsNothing => (_upper | _lower) == 0;

    internal int LeadingZeros =>
        _upper != 0 ? BitOperations.LeadingZeroCount(_upper) : 64 + BitOperations.LeadingZeroCount(_lower);

    public static implicit operator UInt128(ulong value) => new(0, value);

    public static UInt128 operator +(UInt128 left, UInt128 right)
    {
        ulong lower = left._lower + right._lower;
        return new(left._upper + right._upper + (lower < left._lower ? 1UL : 0), lower);
    }

    public static UInt128 operator -(UInt128 left, UInt128 right) =>
        new(left._upper - right._upper - (left._lower < right._lower ? 1UL : 0), left._lower - right._lower);

    public static UInt128 operator *(UInt128 left, UInt128 right) => new(
        Math.BigMul(left._lower, right._lower, out ulong lower)
            + left._upper * right._lower + left._lower * right._upper,
        lower);

    public static UInt128 operator -(UInt128 value) => default(UInt128) - value;
    public static UInt128 operator ~(UInt128 value) => new(~value._upper, ~value._lower);

    public static UInt128 operator &(UInt128 left, UInt128 right) =>
        new(left._upper & right._upper, left._lower & right._lower);

    public static UInt128 operator |(UInt128 left, UInt128 right) =>
        new(left._upper | right._upper, left._lower | right._lower);

    public static UInt128 operator ^(UInt128 left, UInt128 right) =>
        new(left._upper ^ right._upper, left._lower ^ right._lower);

    // The bits that change halves move in two steps, since a ulong cannot be shifted by 64.
    public static UInt128 operator <<(UInt128 value, int count) => (count & 64) != 0
        ? new(value._lower << count, 0)
        : new((value._upper << count) | (value._lower >> 1 >> ~count), value._lower << count);

    public static UInt128 operator >>(UInt128 value, int count) => (count & 64) != 0
        ? new(0, value._upper >> count)
        : new(value._upper >> count, (value._lower >> count) | (value._upper << 1 << ~count));

    public static bool operator <(UInt128 left, UInt128 right) =>
        left._upper == right._upper ? left._lower < right._lower : left._upper < right._upper;

    public static bool operator >(UInt128 left, UInt128 right) => right < left;

    public static UInt128 BigMul(UInt128 left, UInt128 right, out UInt128 lower)
    {
        UInt128 first = Math.BigMul(left._upper, right._lower)
            + Math.BigMul(left._lower, right._lower, out ulong lowest);
        UInt128 second = Math.BigMul(left._lower, right._upper) + first._lower;
        lower = new(second._lower, lowest);
        return Math.BigMul(left._upper, right._upper) + first._upper + second._upper;
    }

    public int CompareTo(UInt128 other) => this < other ? -1 : this > other ? 1 : 0;

    /// <summary>Leaves the remainder in <paramref name="rest"/>. The divisor must not be zero.</summary>
    internal static UInt128 Divide(ref UInt128 rest, UInt128 divisor)
    {
        // Each round estimates the quotient's leading bits in a double, with a margin so that it never takes too much.
        const double JustUnder2To62 = (1L << 62) - (1L << 13);
        int divisorZeros = divisor.LeadingZeros;
        double reciprocal = JustUnder2To62 / (divisor << divisorZeros)._upper;
        UInt128 quotient = default;
        while (!(rest < divisor))
        {
            int zeros = rest.LeadingZeros, shift = divisorZeros - zeros - 62;
            ulong leading = (ulong)((rest << zeros)._upper * reciprocal);
            UInt128 part = shift < 0 ? Math.Max(leading >> -shift, 1) : (UInt128)leading << shift;
            quotient += part;
            rest -= part * divisor;
        }
        return quotient;
    }
}
