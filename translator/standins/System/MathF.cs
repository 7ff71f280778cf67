using Cudafy.StandIns;

namespace System;

public static class MathF
{
    public const float E = (float)Math.E;
    public const float PI = (float)Math.PI;

    [Intrinsic] public static extern float Sqrt(float x);
    [Intrinsic] public static extern float Cbrt(float x);
    [Intrinsic] public static extern float Exp(float x);
    [Intrinsic] public static extern float Log(float x);
    [Intrinsic] public static extern float Log2(float x);
    [Intrinsic] public static extern float Log10(float x);
    [Intrinsic] public static extern float Sin(float x);
    [Intrinsic] public static extern float Cos(float x);
    [Intrinsic] public static extern float Tan(float x);
    [Intrinsic] public static extern float Asin(float x);
    [Intrinsic] public static extern float Acos(float x);
    [Intrinsic] public static extern float Atan(float x);
    [Intrinsic] public static extern float Sinh(float x);
    [Intrinsic] public static extern float Cosh(float x);
    [Intrinsic] public static extern float Tanh(float x);
    [Intrinsic] public static extern float Asinh(float x);
    [Intrinsic] public static extern float Acosh(float x);
    [Intrinsic] public static extern float Atanh(float x);
    [Intrinsic] public static extern float Floor(float x);
    [Intrinsic] public static extern float Ceiling(float x);
    [Intrinsic] public static extern float Truncate(float x);
    [Intrinsic] public static extern float Round(float x);
    [Intrinsic] public static extern float Abs(float x);
    [Intrinsic] public static extern float Pow(float x, float y);
    [Intrinsic] public static extern float Atan2(float y, float x);
    [Intrinsic] public static extern float CopySign(float x, float y);
    [Intrinsic] public static extern float IEEERemainder(float x, float y);
    [Intrinsic] public static extern float ScaleB(float x, int n);
    [Intrinsic] public static extern float FusedMultiplyAdd(float x, float y, float z);
    [Intrinsic("ReciprocalSqrt")] public static extern float ReciprocalSqrtEstimate(float x);
    [Intrinsic("Minimum")] public static extern float Min(float x, float y);
    [Intrinsic("Maximum")] public static extern float Max(float x, float y);

    public static float ReciprocalEstimate(float x) => 1 / x;
    public static float BitIncrement(float x) => Real.NextAfter(x, float.PositiveInfinity);
    public static float BitDecrement(float x) => Real.NextAfter(x, float.NegativeInfinity);
    public static int ILogB(float x) => Real.ILogB(x);
    public static int Sign(float x) => Real.Sign(x);
    public static float Log(float x, float newBase) => Real.Log(x, newBase);
    public static float MinMagnitude(float x, float y) => Real.MinMagnitude(x, y);
    public static float MaxMagnitude(float x, float y) => Real.MaxMagnitude(x, y);
    public static float Round(float x, MidpointRounding mode) => Real.Round(x, mode);
    public static float Round(float x, int digits) => Real.Round(x, digits, MidpointRounding.ToEven);
    public static float Round(float x, int digits, MidpointRounding mode) => Real.Round(x, digits, mode);
    public static (float Sin, float Cos) SinCos(float x) => Real.SinCos(x);
}
