using System;
using System.Numerics;

namespace Cudafy.StandIns;

/// <summary>Conversions between any two number types, as generic math defines them.</summary>
internal static class Number
{
    public static T Of<T>(int value) => Op.Convert<int, T>(value);

    /// <summary>The C# cast, for Half and the large numbers too.</summary>
    public static TTo Cast<TFrom, TTo>(TFrom value)
    {
        if (typeof(TFrom) == typeof(TTo))
            return (TTo)(object)value!;
        if (typeof(TFrom) == typeof(decimal) || typeof(TFrom) == typeof(Int128) || typeof(TFrom) == typeof(UInt128)
            || typeof(TTo) == typeof(Int128) || typeof(TTo) == typeof(UInt128))
        {
            return LargeNumber.Cast<TFrom, TTo>(value);
        }
        if (typeof(TFrom) == typeof(Half))
            return Op.Convert<float, TTo>((float)(Half)(object)value!);
        if (typeof(TTo) != typeof(Half))
            return Op.Convert<TFrom, TTo>(value);
        if (typeof(TFrom) == typeof(double))
            return (TTo)(object)(Half)(double)(object)value!;
        return (TTo)(object)(Half)Op.Convert<TFrom, float>(value);
    }

    public static TTo CheckedInteger<TFrom, TTo>(TFrom value)
    {
        if (typeof(TFrom) == typeof(Half))
            return Op.ConvertChecked<float, TTo>((float)(Half)(object)value!);
        if (typeof(TFrom) == typeof(Complex))
        {
            var complex = (Complex)(object)value!;
            return complex.Imaginary == 0
                ? Op.ConvertChecked<double, TTo>(complex.Real)
                : throw new OverflowException();
        }
        return typeof(TFrom).IsPrimitive
            ? Op.ConvertChecked<TFrom, TTo>(value)
            : LargeNumber.Checked<TFrom, TTo>(value);
    }

    public static TTo SaturatedInteger<TFrom, TTo>(TFrom value)
    {
        if (typeof(TFrom) == typeof(Complex))
            return SaturatedInteger<double, TTo>(((Complex)(object)value!).Real);
        if (typeof(TFrom) == typeof(float) || typeof(TFrom) == typeof(double) || typeof(TFrom) == typeof(Half))
        {
            // A cast to a small type saturates only as far as int.
            return Op.SizeOf<TTo>() < sizeof(int)
                ? SaturatedInteger<int, TTo>(Cast<TFrom, int>(value))
                : Cast<TFrom, TTo>(value);
        }
        if (!typeof(TFrom).IsPrimitive)
            return LargeNumber.Saturated<TFrom, TTo>(value);
        TTo min = Integer.MinValue<TTo>(), max = Op.Not(min);
        if (Op.Less(value, Of<TFrom>(0)))
            return Op.Convert<TFrom, long>(value) < Op.Convert<TTo, long>(min) ? min : Op.Convert<TFrom, TTo>(value);
        return Op.Convert<TFrom, ulong>(value) > Op.Convert<TTo, ulong>(max) ? max : Op.Convert<TFrom, TTo>(value);
    }

    /// <summary>Integers lose their high bits; anything else saturates.</summary>
    public static TTo TruncatedInteger<TFrom, TTo>(TFrom value)
    {
        if (typeof(TFrom) == typeof(float) || typeof(TFrom) == typeof(double) || typeof(TFrom) == typeof(Half)
            || typeof(TFrom) == typeof(Complex))
        {
            return SaturatedInteger<TFrom, TTo>(value);
        }
        return typeof(TFrom).IsPrimitive ? Op.Convert<TFrom, TTo>(value) : LargeNumber.Truncated<TFrom, TTo>(value);
    }

    public static TTo RealPart<TFrom, TTo>(TFrom value) => typeof(TFrom) == typeof(Complex)
        ? Cast<double, TTo>(((Complex)(object)value!).Real)
        : Cast<TFrom, TTo>(value);

    public static TTo CheckedReal<TFrom, TTo>(TFrom value)
    {
        if (typeof(TFrom) == typeof(Complex) && ((Complex)(object)value!).Imaginary != 0)
            return Cast<double, TTo>(double.NaN);
        return RealPart<TFrom, TTo>(value);
    }
}
