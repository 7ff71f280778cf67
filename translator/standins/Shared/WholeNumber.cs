using System;

namespace Cudafy.StandIns;

/// <summary>The value of any integer type: 128 bits of two's complement, and a sign beyond them.</summary>
internal readonly struct WholeNumber(UInt128 bits, bool isNegative)
{
    public readonly UInt128 Bits = bits;
    public readonly bool IsNegative = isNegative;

    public UInt128 Magnitude => IsNegative ? -Bits : Bits;

    public static WholeNumber OfMagnitude(UInt128 magnitude, bool isNegative) =>
        new(isNegative ? -magnitude : magnitude, isNegative && !magnitude.IsNothing);

    /// <summary>A decimal loses its fraction.</summary>
    public static WholeNumber Of<T>(T value)
    {
        if (typeof(T) == typeof(UInt128))
            return new((UInt128)(object)value!, false);
        if (typeof(T) == typeof(Int128))
        {
            UInt128 bits = ((Int128)(object)value!).Bits;
            return new(bits, (long)bits._upper < 0);
        }
        if (typeof(T) == typeof(decimal))
        {
            decimal whole = decimal.Truncate((decimal)(object)value!);
            return OfMagnitude(whole.Digits, decimal.IsNegative(whole));
        }
        bool isNegative = Integer.IsNegative(value);
        return new(new(isNegative ? ulong.MaxValue : 0, Op.Convert<T, ulong>(value)), isNegative);
    }

    public static T MinValue<T>()
    {
        if (typeof(T).IsPrimitive)
            return Integer.MinValue<T>();
        return new WholeNumber(new(typeof(T) == typeof(Int128) ? 1UL << 63 : 0, 0), false).Truncated<T>();
    }

    public T Truncated<T>()
    {
        if (typeof(T) == typeof(UInt128))
            return (T)(object)Bits;
        return typeof(T) == typeof(Int128) ? (T)(object)Bits.Signed : Op.Convert<ulong, T>(Bits._lower);
    }

    public bool Fits<T>()
    {
        WholeNumber kept = Of(Truncated<T>());
        return kept.IsNegative == IsNegative && (kept.Bits ^ Bits).IsNothing;
    }

    public T Saturated<T>() => Fits<T>()
        ? Truncated<T>()
        : IsNegative ? MinValue<T>() : new WholeNumber(~Of(MinValue<T>()).Bits, false).Truncated<T>();

    public double ToDouble()
    {
        // The lowest of the leading 64 bits stands for all below it, so that there is one rounding.
        int zeros = Magnitude.LeadingZeros;
        UInt128 shifted = Magnitude << zeros;
        double magnitude = Math.ScaleB(shifted._upper | (shifted._lower != 0 ? 1UL : 0), 64 - zeros);
        return IsNegative ? -magnitude : magnitude;
    }
}
