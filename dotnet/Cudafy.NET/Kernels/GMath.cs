namespace Cudafy;

/// <summary>Single-precision maths for kernels. <see cref="MathF"/> translates to the same code.</summary>
public static class GMath
{
    /// <summary>The ratio of a circle's circumference to its diameter.</summary>
    public const float PI = MathF.PI;

    /// <summary>The base of the natural logarithm.</summary>
    public const float E = MathF.E;

    /// <summary>The absolute value.</summary>
    public static float Abs(float value) => MathF.Abs(value);

    /// <summary>The absolute value.</summary>
    public static float Abs(int value) => MathF.Abs(value);

    /// <summary>The absolute value.</summary>
    public static float Abs(long value) => MathF.Abs(value);

    /// <summary>The square root.</summary>
    public static float Sqrt(float value) => (float)Math.Sqrt(value);

    /// <summary>The cosine of an angle in radians.</summary>
    public static float Cos(float value) => (float)Math.Cos(value);

    /// <summary>The angle with this cosine.</summary>
    public static float Acos(float value) => (float)Math.Acos(value);

    /// <summary>The hyperbolic cosine.</summary>
    public static float Cosh(float value) => (float)Math.Cosh(value);

    /// <summary>The sine of an angle in radians.</summary>
    public static float Sin(float value) => (float)Math.Sin(value);

    /// <summary>The angle with this sine.</summary>
    public static float Asin(float value) => (float)Math.Asin(value);

    /// <summary>The hyperbolic sine.</summary>
    public static float Sinh(float value) => (float)Math.Sinh(value);

    /// <summary>The tangent of an angle in radians.</summary>
    public static float Tan(float value) => (float)Math.Tan(value);

    /// <summary>The angle with this tangent.</summary>
    public static float Atan(float value) => (float)Math.Atan(value);

    /// <summary>The hyperbolic tangent.</summary>
    public static float Tanh(float value) => (float)Math.Tanh(value);

    /// <summary>The nearest integer; a half goes to the even one.</summary>
    public static float Round(float value) => (float)Math.Round(value);

    /// <summary>The nearest integer that is not below.</summary>
    public static float Ceiling(float value) => (float)Math.Ceiling(value);

    /// <summary>The nearest integer that is not above.</summary>
    public static float Floor(float value) => (float)Math.Floor(value);

    /// <summary>The integer part.</summary>
    public static float Truncate(float value) => (float)Math.Truncate(value);

    /// <summary>The natural logarithm.</summary>
    public static float Log(float value) => (float)Math.Log(value);

    /// <summary>The logarithm to base 10.</summary>
    public static float Log10(float value) => (float)Math.Log10(value);

    /// <summary>e to this power.</summary>
    public static float Exp(float value) => (float)Math.Exp(value);

    /// <summary>The angle of the point (x, y).</summary>
    public static float Atan2(float y, float x) => (float)Math.Atan2(y, x);

    /// <summary>x to the power y.</summary>
    public static float Pow(float x, float y) => (float)Math.Pow(x, y);

    /// <summary>The larger value, or NaN if either is.</summary>
    public static float Max(float x, float y) => MathF.Max(x, y);

    /// <summary>The smaller value, or NaN if either is.</summary>
    public static float Min(float x, float y) => MathF.Min(x, y);
}
