using System;
using System.Numerics;

namespace Cudafy.StandIns;

/// <summary>Conversions that have an Int128, a UInt128 or a decimal on one side.</summary>
internal static class LargeNumber
{
    private const double TwoTo64 = 18446744073709551616.0;

    /// <summary>The C# cast, which to and from a decimal is always checked.</summary>
    public static TTo Cast<TFrom, TTo>(TFrom value)
    {
        if (typeof(TTo) == typeof(float) || typeof(TTo) == typeof(double) || typeof(TTo) == typeof(Half))
        {
            if (typeof(TFrom) != typeof(decimal))
                return Number.Cast<double, TTo>(WholeNumber.Of(value).ToDouble());
            double real = DecimalReals.ToDouble((decimal)(object)value!);
            return typeof(TTo) == typeof(Half) ? Number.Cast<float, TTo>((float)real) : Number.Cast<double, TTo>(real);
        }
        return typeof(TFrom) == typeof(decimal) || typeof(TTo) == typeof(decimal)
            ? Checked<TFrom, TTo>(value)
            : Truncated<TFrom, TTo>(value);
    }

    public static TTo Checked<TFrom, TTo>(TFrom value)
    {
        if (typeof(TFrom) == typeof(TTo))
            return (TTo)(object)value!;
        if (typeof(TFrom) == typeof(Complex))
        {
            var complex = (Complex)(object)value!;
            return complex.Imaginary == 0 ? Checked<double, TTo>(complex.Real) : throw new OverflowException();
        }
        if (typeof(TFrom) == typeof(float) || typeof(TFrom) == typeof(double) || typeof(TFrom) == typeof(Half))
        {
            double real = Number.Cast<TFrom, double>(value);
            int digits = typeof(TFrom) == typeof(double) ? 15 : 7;
            if (typeof(TTo) == typeof(decimal))
                return (TTo)(object)decimal.InRange(DecimalReals.FromReal(real, digits));
            bool fits = typeof(TTo) == typeof(Int128)
                ? real >= -TwoTo64 * TwoTo64 / 2 && real < TwoTo64 * TwoTo64 / 2
                : real >= 0 && real < TwoTo64 * TwoTo64;
            return fits ? WholePart(real).Truncated<TTo>() : throw new OverflowException();
        }
        var whole = WholeNumber.Of(value);
        if (typeof(TTo) == typeof(decimal))
        {
            return typeof(TFrom).IsPrimitive || decimal.Holds(whole.Magnitude)
                ? (TTo)(object)new decimal(whole.Magnitude, 0, whole.IsNegative)
                : throw new OverflowException();
        }
        return whole.Fits<TTo>() ? whole.Truncated<TTo>() : throw new OverflowException();
    }

    public static TTo Saturated<TFrom, TTo>(TFrom value)
    {
        if (typeof(TFrom) == typeof(TTo))
            return (TTo)(object)value!;
        if (typeof(TFrom) == typeof(Complex))
        {
            double real = ((Complex)(object)value!).Real;
            return typeof(TTo) == typeof(decimal) && double.IsNaN(real)
                ? throw new OverflowException()
                : Saturated<double, TTo>(real);
        }
        WholeNumber whole;
        if (typeof(TFrom) == typeof(float) || typeof(TFrom) == typeof(double) || typeof(TFrom) == typeof(Half))
        {
            double real = Number.Cast<TFrom, double>(value);
            // The decimal that .NET makes of a NaN is 0.0, not 0.
            if (double.IsNaN(real))
                return typeof(TTo) == typeof(decimal) ? (TTo)(object)new decimal(0UL, 1, false) : Checked<int, TTo>(0);
            whole = WholePart(real);
        }
        else
        {
            whole = WholeNumber.Of(value);
        }
        if (typeof(TTo) != typeof(decimal))
            return whole.Saturated<TTo>();
        return decimal.Holds(whole.Magnitude)
            ? Checked<TFrom, TTo>(value)
            : (TTo)(object)(whole.IsNegative ? decimal.MinValue : decimal.MaxValue);
    }

    /// <summary>Between integers the high bits are lost; anything else saturates.</summary>
    public static TTo Truncated<TFrom, TTo>(TFrom value)
    {
        if (typeof(TFrom) == typeof(float) || typeof(TFrom) == typeof(double) || typeof(TFrom) == typeof(Half)
            || typeof(TFrom) == typeof(Complex) || typeof(TFrom) == typeof(decimal) || typeof(TTo) == typeof(decimal))
        {
            return Saturated<TFrom, TTo>(value);
        }
        return WholeNumber.Of(value).Truncated<TTo>();
    }

    // From 2^128 on, every bit of the magnitude is set.
    private static WholeNumber WholePart(double value)
    {
        double magnitude = Math.Abs(value), upper = Math.Truncate(magnitude / TwoTo64);
        ulong lower = upper < TwoTo64 ? (ulong)(magnitude - upper * TwoTo64) : ulong.MaxValue;
        return WholeNumber.OfMagnitude(new((ulong)upper, lower), value < 0);
    }
}
