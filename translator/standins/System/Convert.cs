using Cudafy.StandIns;

namespace System;

/// <summary>Not static, so that it can list one interface for each type that it converts from.</summary>
public sealed class Convert :
    IConvertFrom<bool>, IConvertFrom<char>, IConvertFrom<sbyte>, IConvertFrom<byte>, IConvertFrom<short>,
    IConvertFrom<ushort>, IConvertFrom<int>, IConvertFrom<uint>, IConvertFrom<long>, IConvertFrom<ulong>,
    IConvertFrom<float>, IConvertFrom<double>, IConvertFrom<decimal>;

internal interface IConvertFrom<T>
{
    static sbyte ToSByte(T value) => ToInteger<sbyte>(value);
    static byte ToByte(T value) => ToInteger<byte>(value);
    static short ToInt16(T value) => ToInteger<short>(value);
    static ushort ToUInt16(T value) => ToInteger<ushort>(value);
    static int ToInt32(T value) => ToInteger<int>(value);
    static uint ToUInt32(T value) => ToInteger<uint>(value);
    static long ToInt64(T value) => ToInteger<long>(value);
    static ulong ToUInt64(T value) => ToInteger<ulong>(value);
    static float ToSingle(T value) => ToReal<float>(value);
    static double ToDouble(T value) => ToReal<double>(value);

    static char ToChar(T value) =>
        typeof(T) == typeof(bool) || typeof(T) == typeof(float) || typeof(T) == typeof(double)
        || typeof(T) == typeof(decimal)
        ? throw new InvalidCastException()
        : ToInteger<char>(value);

    static decimal ToDecimal(T value)
    {
        if (typeof(T) == typeof(bool))
            return new(ToInt32(value));
        return typeof(T) == typeof(char) ? throw new InvalidCastException() : LargeNumber.Checked<T, decimal>(value);
    }

    static bool ToBoolean(T value) => ToReal<double>(value) != 0;

    private static TTo ToInteger<TTo>(T value)
    {
        if (typeof(T) == typeof(bool))
            return Number.Of<TTo>((bool)(object)value! ? 1 : 0);
        if (typeof(T) == typeof(float) || typeof(T) == typeof(double))
            return Op.ConvertChecked<T, TTo>(Real.Round(value));
        if (typeof(T) == typeof(decimal))
            return LargeNumber.Checked<decimal, TTo>(decimal.Round((decimal)(object)value!));
        return Op.ConvertChecked<T, TTo>(value);
    }

    private static TTo ToReal<TTo>(T value)
    {
        if (typeof(T) == typeof(bool))
            return Number.Of<TTo>((bool)(object)value! ? 1 : 0);
        return typeof(T) == typeof(char) ? throw new InvalidCastException() : Number.Cast<T, TTo>(value);
    }
}
