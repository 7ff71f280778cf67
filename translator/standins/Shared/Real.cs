using System;

namespace Cudafy.StandIns;

/// <summary>Functions of float or double, behind Math, MathF and the types' own members.</summary>
internal static class Real
{
    [Intrinsic] public static extern T Sqrt<T>(T x);
    [Intrinsic] public static extern T Cbrt<T>(T x);
    [Intrinsic] public static extern T Exp<T>(T x);
    [Intrinsic] public static extern T Log<T>(T x);
    [Intrinsic] public static extern T Log2<T>(T x);
    [Intrinsic] public static extern T Log10<T>(T x);
    [Intrinsic] public static extern T Sin<T>(T x);
    [Intrinsic] public static extern T Cos<T>(T x);
    [Intrinsic] public static extern T Tan<T>(T x);
    [Intrinsic] public static extern T Asin<T>(T x);
    [Intrinsic] public static extern T Acos<T>(T x);
    [Intrinsic] public static extern T Atan<T>(T x);
    [Intrinsic] public static extern T Sinh<T>(T x);
    [Intrinsic] public static extern T Cosh<T>(T x);
    [Intrinsic] public static extern T Tanh<T>(T x);
    [Intrinsic] public static extern T Asinh<T>(T x);
    [Intrinsic] public static extern T Acosh<T>(T x);
    [Intrinsic] public static extern T Atanh<T>(T x);
    [Intrinsic] public static extern T Floor<T>(T x);
    [Intrinsic] public static extern T Ceiling<T>(T x);
    [Intrinsic] public static extern T Truncate<T>(T x);
    [Intrinsic] public static extern T Round<T>(T x);
    [Intrinsic] public static extern T Abs<T>(T x);
    [Intrinsic] public static extern T Exp2<T>(T x);
    [Intrinsic] public static extern T Exp10<T>(T x);
    [Intrinsic] public static extern T SinPi<T>(T x);
    [Intrinsic] public static extern T CosPi<T>(T x);
    [Intrinsic] public static extern T ReciprocalSqrt<T>(T x);
    [Intrinsic] public static extern T RoundAway<T>(T x);
    [Intrinsic] public static extern T Pow<T>(T x, T y);
    [Intrinsic] public static extern T Atan2<T>(T y, T x);
    [Intrinsic] public static extern T Hypot<T>(T x, T y);
    [Intrinsic] public static extern T CopySign<T>(T x, T y);
    [Intrinsic("IeeeRemainder")] public static extern T Remainder<T>(T x, T y);
    [Intrinsic] public static extern T NextAfter<T>(T x, T toward);
    [Intrinsic] public static extern T ScaleB<T>(T x, int n);
    [Intrinsic] public static extern T FusedMultiplyAdd<T>(T x, T y, T z);
    [Intrinsic] public static extern bool IsNaN<T>(T x);
    [Intrinsic] public static extern bool IsInfinity<T>(T x);
    [Intrinsic] public static extern bool IsFinite<T>(T x);
    [Intrinsic("Minimum")] public static extern T Min<T>(T x, T y);
    [Intrinsic("Maximum")] public static extern T Max<T>(T x, T y);
    [Intrinsic] public static extern T MinNumber<T>(T x, T y);
    [Intrinsic] public static extern T MaxNumber<T>(T x, T y);
    [Intrinsic] private static extern int Exponent<T>(T x);
    [Intrinsic] private static extern void SinCos<T>(T x, out T sin, out T cos);

    public static T Of<T>(double value) => Op.Convert<double, T>(value);
    public static bool Is<T>(T x, double value) => Op.Equal(x, Of<T>(value));
    public static int ILogB<T>(T x) => IsFinite(x) ? Exponent(x) : int.MaxValue;
    public static int Sign<T>(T x) => IsNaN(x) ? throw new ArithmeticException() : Integer.Sign(x);

    public static T Clamp<T>(T value, T min, T max) => Op.Less(max, min)
        ? throw new ArgumentException()
        : Op.Less(value, min) ? min : Op.Less(max, value) ? max : value;

    public static T MinMagnitude<T>(T x, T y) => Op.Less(Abs(x), Abs(y)) ? x : Op.Less(Abs(y), Abs(x)) ? y : Min(x, y);
    public static T MaxMagnitude<T>(T x, T y) => Op.Less(Abs(x), Abs(y)) ? y : Op.Less(Abs(y), Abs(x)) ? x : Max(x, y);

    public static (T, T) SinCos<T>(T x)
    {
        SinCos(x, out T sin, out T cos);
        return (sin, cos);
    }

    public static T Log<T>(T x, T newBase)
    {
        bool undefined = Is(newBase, 1) || (!Is(x, 1) && (Is(newBase, 0) || Is(newBase, double.PositiveInfinity)));
        return undefined ? Of<T>(double.NaN) : Op.Divide(Log(x), Log(newBase));
    }

    /// <summary>.NET asks whether n is odd only once it has rounded it to x's type.</summary>
    public static double RootN(double x, int n, long roundedN)
    {
        bool odd = ((x == double.NegativeInfinity ? n : roundedN) & 1) != 0;
        if (n == 0 || (x < 0 && !odd))
            return double.NaN;
        double root = n == 2 ? Sqrt(Abs(x)) : n == 3 ? Cbrt(Abs(x)) : Pow(Abs(x), 1.0 / n);
        return odd ? CopySign(root, x) : root;
    }

    public static T Round<T>(T x, MidpointRounding mode)
    {
        if (mode == MidpointRounding.ToEven)
            return Round(x);
        if (mode == MidpointRounding.AwayFromZero)
            return RoundAway(x);
        if (mode == MidpointRounding.ToZero)
            return Truncate(x);
        if (mode == MidpointRounding.ToNegativeInfinity)
            return Floor(x);
        return mode == MidpointRounding.ToPositiveInfinity ? Ceiling(x) : throw new ArgumentException();
    }

    public static T Round<T>(T x, int digits, MidpointRounding mode)
    {
        if ((uint)digits > (typeof(T) == typeof(float) ? 6 : 15))
            throw new ArgumentOutOfRangeException();
        if (!Op.Less(Abs(x), Of<T>(typeof(T) == typeof(float) ? 1e8 : 1e16)))
            return x;
        T scale = Of<T>(1);
        for (int i = 0; i < digits; i++)
            scale = Op.Multiply(scale, Of<T>(10));
        return Op.Divide(Round(Op.Multiply(x, scale), mode), scale);
    }
}
