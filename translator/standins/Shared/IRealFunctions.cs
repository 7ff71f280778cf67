using System;

namespace Cudafy.StandIns;

/// <summary>The functions of a floating-point type, computed in TWide: float for Half, else T itself.</summary>
internal interface IRealFunctions<T, TWide>
{
    static T Sqrt(T x) => Narrow(Real.Sqrt(Widen(x)));
    static T Cbrt(T x) => Narrow(Real.Cbrt(Widen(x)));
    static T Exp(T x) => Narrow(Real.Exp(Widen(x)));
    static T Log(T x) => Narrow(Real.Log(Widen(x)));
    static T Log2(T x) => Narrow(Real.Log2(Widen(x)));
    static T Log10(T x) => Narrow(Real.Log10(Widen(x)));
    static T Sin(T x) => Narrow(Real.Sin(Widen(x)));
    static T Cos(T x) => Narrow(Real.Cos(Widen(x)));
    static T Tan(T x) => Narrow(Real.Tan(Widen(x)));
    static T Asin(T x) => Narrow(Real.Asin(Widen(x)));
    static T Acos(T x) => Narrow(Real.Acos(Widen(x)));
    static T Atan(T x) => Narrow(Real.Atan(Widen(x)));
    static T Sinh(T x) => Narrow(Real.Sinh(Widen(x)));
    static T Cosh(T x) => Narrow(Real.Cosh(Widen(x)));
    static T Tanh(T x) => Narrow(Real.Tanh(Widen(x)));
    static T Asinh(T x) => Narrow(Real.Asinh(Widen(x)));
    static T Acosh(T x) => Narrow(Real.Acosh(Widen(x)));
    static T Atanh(T x) => Narrow(Real.Atanh(Widen(x)));
    static T Floor(T x) => Narrow(Real.Floor(Widen(x)));
    static T Ceiling(T x) => Narrow(Real.Ceiling(Widen(x)));
    static T Truncate(T x) => Narrow(Real.Truncate(Widen(x)));
    static T Round(T x) => Narrow(Real.Round(Widen(x)));
    static T Abs(T x) => Narrow(Real.Abs(Widen(x)));
    static T Exp2(T x) => Narrow(Real.Exp2(Widen(x)));
    static T Exp10(T x) => Narrow(Real.Exp10(Widen(x)));
    static T SinPi(T x) => Narrow(Real.SinPi(Widen(x)));
    static T CosPi(T x) => Narrow(Real.CosPi(Widen(x)));
    static T Pow(T x, T y) => Narrow(Real.Pow(Widen(x), Widen(y)));
    static T Atan2(T x, T y) => Narrow(Real.Atan2(Widen(x), Widen(y)));
    static T Hypot(T x, T y) => Narrow(Real.Hypot(Widen(x), Widen(y)));
    static T Log(T x, T y) => Narrow(Real.Log(Widen(x), Widen(y)));
    static T CopySign(T x, T y) => Narrow(Real.CopySign(Widen(x), Widen(y)));
    static T Min(T x, T y) => Narrow(Real.Min(Widen(x), Widen(y)));
    static T Max(T x, T y) => Narrow(Real.Max(Widen(x), Widen(y)));
    static T MinNumber(T x, T y) => Narrow(Real.MinNumber(Widen(x), Widen(y)));
    static T MaxNumber(T x, T y) => Narrow(Real.MaxNumber(Widen(x), Widen(y)));
    static T MinMagnitude(T x, T y) => Narrow(Real.MinMagnitude(Widen(x), Widen(y)));
    static T MaxMagnitude(T x, T y) => Narrow(Real.MaxMagnitude(Widen(x), Widen(y)));
    static T Ieee754Remainder(T x, T y) => Narrow(Real.Remainder(Widen(x), Widen(y)));
    static T ReciprocalSqrtEstimate(T x) => Narrow(Real.ReciprocalSqrt(Widen(x)));
    static T ReciprocalEstimate(T x) => Narrow(Op.Divide(Real.Of<TWide>(1), Widen(x)));
    static T ScaleB(T x, int n) => Narrow(Real.ScaleB(Widen(x), n));
    static int ILogB(T x) => Real.ILogB(Widen(x));
    static int Sign(T x) => Real.Sign(Widen(x));
    static T RootN(T x, int n) =>
        Narrow(Real.Of<TWide>(Real.RootN(Number.Cast<T, double>(x), n, typeof(TWide) == typeof(float) ? (long)(float)n : n)));
    static T Round(T x, MidpointRounding mode) => Narrow(Real.Round(Widen(x), mode));
    static T Round(T x, int digits) => Round(x, digits, MidpointRounding.ToEven);
    static T Round(T x, int digits, MidpointRounding mode) => Narrow(Real.Round(Widen(x), digits, mode));

    static T MinNative(T x, T y) => Op.Less(Widen(x), Widen(y)) ? x : y;
    static T MaxNative(T x, T y) => Op.Less(Widen(y), Widen(x)) ? x : y;
    static T MinMagnitudeNumber(T x, T y) => Real.IsNaN(Widen(x)) ? y : Real.IsNaN(Widen(y)) ? x : MinMagnitude(x, y);
    static T MaxMagnitudeNumber(T x, T y) => Real.IsNaN(Widen(x)) ? y : Real.IsNaN(Widen(y)) ? x : MaxMagnitude(x, y);

    // Unlike Math.Clamp, it passes on a NaN in either bound.
    static T Clamp(T value, T min, T max) =>
        Op.Less(Widen(max), Widen(min)) ? throw new ArgumentException() : Min(Max(value, min), max);

    static T ClampNative(T value, T min, T max) =>
        Op.Less(Widen(max), Widen(min)) ? throw new ArgumentException() : MinNative(MaxNative(value, min), max);

    static T FusedMultiplyAdd(T x, T y, T z) => Narrow(Real.FusedMultiplyAdd(Widen(x), Widen(y), Widen(z)));
    static T MultiplyAddEstimate(T x, T y, T z) => FusedMultiplyAdd(x, y, z);

    static T Lerp(T from, T to, T amount) => Narrow(Real.FusedMultiplyAdd(
        Widen(from), Op.Subtract(Real.Of<TWide>(1), Widen(amount)), Op.Multiply(Widen(to), Widen(amount))));

    // .NET computes these by the plain formulas, so CUDA's more accurate expm1 and log1p would give other answers.
    static T ExpM1(T x) => Narrow(Plus(Real.Exp(Widen(x)), -1));
    static T Exp2M1(T x) => Narrow(Plus(Real.Exp2(Widen(x)), -1));
    static T Exp10M1(T x) => Narrow(Plus(Real.Exp10(Widen(x)), -1));
    static T LogP1(T x) => Narrow(Real.Log(Plus(Widen(x), 1)));
    static T Log2P1(T x) => Narrow(Real.Log2(Plus(Widen(x), 1)));
    static T Log10P1(T x) => Narrow(Real.Log10(Plus(Widen(x), 1)));

    static T AsinPi(T x) => Over(Real.Asin(Widen(x)), Math.PI);
    static T AcosPi(T x) => Over(Real.Acos(Widen(x)), Math.PI);
    static T AtanPi(T x) => Over(Real.Atan(Widen(x)), Math.PI);
    static T Atan2Pi(T y, T x) => Over(Real.Atan2(Widen(y), Widen(x)), Math.PI);
    static T TanPi(T x) => Narrow(Op.Divide(Real.SinPi(Widen(x)), Real.CosPi(Widen(x))));
    static (T, T) SinCosPi(T x) => (SinPi(x), CosPi(x));
    static T DegreesToRadians(T x) => Over(Op.Multiply(Widen(x), Real.Of<TWide>(Math.PI)), 180);
    static T RadiansToDegrees(T x) => Over(Op.Multiply(Widen(x), Real.Of<TWide>(180)), Math.PI);

    static (T, T) SinCos(T x)
    {
        (TWide sin, TWide cos) = Real.SinCos(Widen(x));
        return (Narrow(sin), Narrow(cos));
    }

    static TWide Widen(T x) => Number.Cast<T, TWide>(x);
    static T Narrow(TWide x) => Number.Cast<TWide, T>(x);

    private static TWide Plus(TWide x, double y) => Op.Add(x, Real.Of<TWide>(y));
    private static T Over(TWide x, double y) => Narrow(Op.Divide(x, Real.Of<TWide>(y)));
}
