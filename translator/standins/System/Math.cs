using Cudafy.StandIns;

namespace System;

public enum MidpointRounding
{
    ToEven,
    AwayFromZero,
    ToZero,
    ToNegativeInfinity,
    ToPositiveInfinity,
}

public static class Math
{
    public const double E = 2.718281828459045;
    public const double PI = 3.141592653589793;

    [Intrinsic] public static extern double Sqrt(double x);
    [Intrinsic] public static extern double Cbrt(double x);
    [Intrinsic] public static extern double Exp(double x);
    [Intrinsic] public static extern double Log(double x);
    [Intrinsic] public static extern double Log2(double x);
    [Intrinsic] public static extern double Log10(double x);
    [Intrinsic] public static extern double Sin(double x);
    [Intrinsic] public static extern double Cos(double x);
    [Intrinsic] public static extern double Tan(double x);
    [Intrinsic] public static extern double Asin(double x);
    [Intrinsic] public static extern double Acos(double x);
    [Intrinsic] public static extern double Atan(double x);
    [Intrinsic] public static extern double Sinh(double x);
    [Intrinsic] public static extern double Cosh(double x);
    [Intrinsic] public static extern double Tanh(double x);
    [Intrinsic] public static extern double Asinh(double x);
    [Intrinsic] public static extern double Acosh(double x);
    [Intrinsic] public static extern double Atanh(double x);
    [Intrinsic] public static extern double Floor(double x);
    [Intrinsic] public static extern double Ceiling(double x);
    [Intrinsic] public static extern double Truncate(double x);
    [Intrinsic] public static extern double Round(double x);
    [Intrinsic] public static extern double Abs(double x);
    [Intrinsic] public static extern double Pow(double x, double y);
    [Intrinsic] public static extern double Atan2(double y, double x);
    [Intrinsic] public static extern double CopySign(double x, double y);
    [Intrinsic] public static extern double IEEERemainder(double x, double y);
    [Intrinsic] public static extern double ScaleB(double x, int n);
    [Intrinsic] public static extern double FusedMultiplyAdd(double x, double y, double z);
    [Intrinsic("ReciprocalSqrt")] public static extern double ReciprocalSqrtEstimate(double x);
    [Intrinsic("Minimum")] public static extern double Min(double x, double y);
    [Intrinsic("Maximum")] public static extern double Max(double x, double y);

    public static double ReciprocalEstimate(double x) => 1 / x;
    public static double BitIncrement(double x) => Real.NextAfter(x, double.PositiveInfinity);
    public static double BitDecrement(double x) => Real.NextAfter(x, double.NegativeInfinity);
    public static int ILogB(double x) => Real.ILogB(x);
    public static int Sign(double x) => Real.Sign(x);
    public static double Log(double x, double newBase) => Real.Log(x, newBase);
    public static double MinMagnitude(double x, double y) => Real.MinMagnitude(x, y);
    public static double MaxMagnitude(double x, double y) => Real.MaxMagnitude(x, y);
    public static double Round(double x, MidpointRounding mode) => Real.Round(x, mode);
    public static double Round(double x, int digits) => Real.Round(x, digits, MidpointRounding.ToEven);
    public static double Round(double x, int digits, MidpointRounding mode) => Real.Round(x, digits, mode);
    public static (double Sin, double Cos) SinCos(double x) => Real.SinCos(x);
    public static double Clamp(double value, double min, double max) => Real.Clamp(value, min, max);

    public static float Abs(float x) => MathF.Abs(x);
    public static int Sign(float x) => MathF.Sign(x);
    public static float Min(float x, float y) => MathF.Min(x, y);
    public static float Max(float x, float y) => MathF.Max(x, y);
    public static float Clamp(float value, float min, float max) => Real.Clamp(value, min, max);

    public static decimal Abs(decimal x) => decimal.Abs(x);
    public static decimal Floor(decimal x) => decimal.Floor(x);
    public static decimal Ceiling(decimal x) => decimal.Ceiling(x);
    public static decimal Truncate(decimal x) => decimal.Truncate(x);
    public static decimal Round(decimal x) => decimal.Round(x);
    public static decimal Round(decimal x, int digits) => decimal.Round(x, digits);
    public static decimal Round(decimal x, MidpointRounding mode) => decimal.Round(x, mode);
    public static decimal Round(decimal x, int digits, MidpointRounding mode) => decimal.Round(x, digits, mode);
    public static int Sign(decimal x) => IExactNumberMembers<decimal>.Sign(x);
    public static decimal Min(decimal x, decimal y) => IExactNumberMembers<decimal>.Min(x, y);
    public static decimal Max(decimal x, decimal y) => IExactNumberMembers<decimal>.Max(x, y);

    public static decimal Clamp(decimal value, decimal min, decimal max) =>
        IExactNumberMembers<decimal>.Clamp(value, min, max);

    public static sbyte Min(sbyte x, sbyte y) => Integer.Min(x, y);
    public static byte Min(byte x, byte y) => Integer.Min(x, y);
    public static short Min(short x, short y) => Integer.Min(x, y);
    public static ushort Min(ushort x, ushort y) => Integer.Min(x, y);
    [Intrinsic] public static extern int Min(int x, int y);
    [Intrinsic] public static extern uint Min(uint x, uint y);
    [Intrinsic] public static extern long Min(long x, long y);
    [Intrinsic] public static extern ulong Min(ulong x, ulong y);
    public static nint Min(nint x, nint y) => Integer.Min(x, y);
    public static nuint Min(nuint x, nuint y) => Integer.Min(x, y);

    public static sbyte Max(sbyte x, sbyte y) => Integer.Max(x, y);
    public static byte Max(byte x, byte y) => Integer.Max(x, y);
    public static short Max(short x, short y) => Integer.Max(x, y);
    public static ushort Max(ushort x, ushort y) => Integer.Max(x, y);
    [Intrinsic] public static extern int Max(int x, int y);
    [Intrinsic] public static extern uint Max(uint x, uint y);
    [Intrinsic] public static extern long Max(long x, long y);
    [Intrinsic] public static extern ulong Max(ulong x, ulong y);
    public static nint Max(nint x, nint y) => Integer.Max(x, y);
    public static nuint Max(nuint x, nuint y) => Integer.Max(x, y);

    public static sbyte Clamp(sbyte value, sbyte min, sbyte max) => Integer.Clamp(value, min, max);
    public static byte Clamp(byte value, byte min, byte max) => Integer.Clamp(value, min, max);
    public static short Clamp(short value, short min, short max) => Integer.Clamp(value, min, max);
    public static ushort Clamp(ushort value, ushort min, ushort max) => Integer.Clamp(value, min, max);
    public static int Clamp(int value, int min, int max) => Integer.Clamp(value, min, max);
    public static uint Clamp(uint value, uint min, uint max) => Integer.Clamp(value, min, max);
    public static long Clamp(long value, long min, long max) => Integer.Clamp(value, min, max);
    public static ulong Clamp(ulong value, ulong min, ulong max) => Integer.Clamp(value, min, max);
    public static nint Clamp(nint value, nint min, nint max) => Integer.Clamp(value, min, max);
    public static nuint Clamp(nuint value, nuint min, nuint max) => Integer.Clamp(value, min, max);

    public static sbyte Abs(sbyte value) => Integer.Abs(value);
    public static short Abs(short value) => Integer.Abs(value);
    public static int Abs(int value) => Integer.Abs(value);
    public static long Abs(long value) => Integer.Abs(value);
    public static nint Abs(nint value) => Integer.Abs(value);

    public static int Sign(sbyte value) => Integer.Sign(value);
    public static int Sign(short value) => Integer.Sign(value);
    public static int Sign(int value) => Integer.Sign(value);
    public static int Sign(long value) => Integer.Sign(value);
    public static int Sign(nint value) => Integer.Sign(value);

    public static (sbyte, sbyte) DivRem(sbyte left, sbyte right) => Integer.DivRem(left, right);
    public static (byte, byte) DivRem(byte left, byte right) => Integer.DivRem(left, right);
    public static (short, short) DivRem(short left, short right) => Integer.DivRem(left, right);
    public static (ushort, ushort) DivRem(ushort left, ushort right) => Integer.DivRem(left, right);
    public static (int, int) DivRem(int left, int right) => Integer.DivRem(left, right);
    public static (uint, uint) DivRem(uint left, uint right) => Integer.DivRem(left, right);
    public static (long, long) DivRem(long left, long right) => Integer.DivRem(left, right);
    public static (ulong, ulong) DivRem(ulong left, ulong right) => Integer.DivRem(left, right);
    public static (nint, nint) DivRem(nint left, nint right) => Integer.DivRem(left, right);
    public static (nuint, nuint) DivRem(nuint left, nuint right) => Integer.DivRem(left, right);

    public static int DivRem(int left, int right, out int remainder)
    {
        (int quotient, remainder) = DivRem(left, right);
        return quotient;
    }

    public static long DivRem(long left, long right, out long remainder)
    {
        (long quotient, remainder) = DivRem(left, right);
        return quotient;
    }

    public static long BigMul(int left, int right) => (long)left * right;
    public static ulong BigMul(uint left, uint right) => (ulong)left * right;
    public static Int128 BigMul(long left, long right) => new((ulong)MultiplyHigh(left, right), (ulong)(left * right));
    public static UInt128 BigMul(ulong left, ulong right) => new(MultiplyHigh(left, right), left * right);

    public static long BigMul(long left, long right, out long low)
    {
        low = left * right;
        return MultiplyHigh(left, right);
    }

    public static ulong BigMul(ulong left, ulong right, out ulong low)
    {
        low = left * right;
        return MultiplyHigh(left, right);
    }

    [Intrinsic("Mul64Hi")] private static extern long MultiplyHigh(long left, long right);
    [Intrinsic("UMul64Hi")] private static extern ulong MultiplyHigh(ulong left, ulong right);
}
