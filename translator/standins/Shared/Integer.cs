using System;

namespace Cudafy.StandIns;

/// <summary>Functions of any primitive integer type, behind both Math and the types' own members.</summary>
internal static class Integer
{
    public static bool IsSigned<T>() =>
        typeof(T) == typeof(sbyte) || typeof(T) == typeof(short) || typeof(T) == typeof(int)
        || typeof(T) == typeof(long) || typeof(T) == typeof(nint);

    public static int Width<T>() => Op.SizeOf<T>() * 8;
    public static T MinValue<T>() => IsSigned<T>() ? Op.ShiftLeft(Number.Of<T>(1), Width<T>() - 1) : Number.Of<T>(0);
    public static bool IsNegative<T>(T value) => Op.Less(value, Number.Of<T>(0));
    public static T Min<T>(T x, T y) =>
        IsSmall<T>() ? Op.Convert<int, T>(Math.Min(Widened(x), Widened(y))) : Op.Less(y, x) ? y : x;

    public static T Max<T>(T x, T y) =>
        IsSmall<T>() ? Op.Convert<int, T>(Math.Max(Widened(x), Widened(y))) : Op.Less(x, y) ? y : x;

    private static bool IsSmall<T>() => Op.SizeOf<T>() < 4;
    private static int Widened<T>(T x) => Opaque(Op.Convert<T, int>(x));
    [Intrinsic] private static extern int Opaque(int x);

    public static int Compare<T>(T x, T y) => Op.Less(x, y) ? -1 : Op.Less(y, x) ? 1 : 0;
    public static int Sign<T>(T value) => Compare(value, Number.Of<T>(0));

    public static T Abs<T>(T value)
    {
        if (IsSigned<T>() && Op.Equal(value, MinValue<T>()))
            throw new OverflowException();
        return WrappingAbs(value);
    }

    public static T WrappingAbs<T>(T value) => IsNegative(value) ? Op.Subtract(Number.Of<T>(0), value) : value;

    public static T Clamp<T>(T value, T min, T max) =>
        Op.Less(max, min) ? throw new ArgumentException() : Min(Max(value, min), max);

    public static (T, T) DivRem<T>(T left, T right)
    {
        T quotient = Op.Divide(left, right);
        return (quotient, Op.Subtract(left, Op.Multiply(quotient, right)));
    }
}
