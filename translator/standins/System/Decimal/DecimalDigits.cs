using System;

namespace Cudafy.StandIns;

/// <summary>Drops a decimal's last digits.</summary>
internal static class DecimalDigits
{
    /// <summary>The most digits that one division by a uint can drop.</summary>
    public const int Step = 9;

    private const uint TenToStep = 1_000_000_000;

    public static UInt128 PowerOfTen(int exponent)
    {
        UInt128 power = 1UL;
        for (; exponent > Step; exponent -= Step)
            power *= TenToStep;
        uint rest = 1;
        for (; exponent > 0; exponent--)
            rest *= 10;
        return power * rest;
    }

    /// <summary>
    /// Rounds 192 bits of digits, which others follow if <paramref name="hasMore"/>.
    /// An overflow leaves the scale below zero.
    /// </summary>
    public static decimal Nearest(ulong high, UInt128 digits, int scale, bool isNegative, bool hasMore = false)
    {
        for (; high != 0; scale -= Step)
        {
            hasMore |= Divide(ref digits, TenToStep, (uint)(high % TenToStep)) != 0;
            high /= TenToStep;
        }
        uint dropped = 0;
        for (; !decimal.Holds(digits) || scale > decimal.MaxScale; scale--)
        {
            hasMore |= dropped != 0;
            dropped = Divide(ref digits, 10);
        }
        if (RoundsUpToEven(digits, dropped, hasMore))
            digits += 1UL;
        if (decimal.Holds(digits))
            return new(digits, scale, isNegative);
        // It has become 2^96, which ends in a 6.
        Divide(ref digits, 10);
        return new(digits + 1UL, scale - 1, isNegative);
    }

    public static decimal Round(decimal value, int scale, MidpointRounding mode)
    {
        UInt128 digits = value.Digits;
        uint dropped = 0;
        bool hasMore = false, isNegative = decimal.IsNegative(value);
        for (int left = value.Scale; left > scale; left--)
        {
            hasMore |= dropped != 0;
            dropped = Divide(ref digits, 10);
        }
        bool grows = mode == MidpointRounding.ToEven ? RoundsUpToEven(digits, dropped, hasMore)
            : mode == MidpointRounding.AwayFromZero ? dropped >= 5
            : mode == (isNegative ? MidpointRounding.ToNegativeInfinity : MidpointRounding.ToPositiveInfinity)
                && (hasMore || dropped != 0);
        return new(grows ? digits + 1UL : digits, Math.Min(scale, (int)value.Scale), isNegative);
    }

    /// <summary>Drops trailing zeros, as long as the scale is above the least.</summary>
    public static decimal Trim(decimal value, int leastScale)
    {
        UInt128 digits = value.Digits;
        int scale = value.Scale;
        for (UInt128 shorter = digits; scale > leastScale && Divide(ref shorter, 10) == 0; scale--)
            digits = shorter;
        return new(digits, scale, decimal.IsNegative(value));
    }

    private static bool RoundsUpToEven(UInt128 digits, uint dropped, bool hasMore) =>
        dropped > 5 || (dropped == 5 && (hasMore || (digits._lower & 1) != 0));

    // Gives the remainder. A constant divisor makes each step a product.
    private static uint Divide(ref UInt128 digits, uint divisor, uint carried = 0)
    {
        ulong upper = Divide(digits._upper, divisor, ref carried);
        digits = new(upper, Divide(digits._lower, divisor, ref carried));
        return carried;
    }

    private static ulong Divide(ulong word, uint divisor, ref uint carried)
    {
        ulong upper = ((ulong)carried << 32) | (word >> 32), lower = ((upper % divisor) << 32) | (uint)word;
        carried = (uint)(lower % divisor);
        return ((upper / divisor) << 32) | (lower / divisor);
    }
}
