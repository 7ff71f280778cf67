// The translator's stand-ins compile this file too, so that both sides compute alike.
using System;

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
    public static float Sqrt(float value) => MathF.Sqrt(value);

    /// <summary>The cosine of an angle in radians.</summary>
    public static float Cos(float value) => MathF.Cos(value);

    /// <summary>The angle with this cosine.</summary>
    public static float Acos(float value) => MathF.Acos(value);

    /// <summary>The hyperbolic cosine.</summary>
    public static float Cosh(float value) => MathF.Cosh(value);

    /// <summary>The sine of an angle in radians.</summary>
    public static float Sin(float value) => MathF.Sin(value);

    /// <summary>The angle with this sine.</summary>
    public static float Asin(float value) => MathF.Asin(value);

    /// <summary>The hyperbolic sine.</summary>
    public static float Sinh(float value) => MathF.Sinh(value);

    /// <summary>The tangent of an angle in radians.</summary>
    public static float Tan(float value) => MathF.Tan(value);

    /// <summary>The angle with this tangent.</summary>
    public static float Atan(float value) => MathF.Atan(value);

    /// <summary>The hyperbolic tangent.</summary>
    public static float Tanh(float value) => MathF.Tanh(value);

    /// <summary>The nearest integer; a half goes to the even one.</summary>
    public static float Round(float value) => MathF.Round(value);

    /// <summary>The nearest integer that is not below.</summary>
    public static float Ceiling(float value) => MathF.Ceiling(value);

    /// <summary>The nearest integer that is not above.</summary>
    public static float Floor(float value) => MathF.Floor(value);

    /// <summary>The integer part.</summary>
    public static float Truncate(float value) => MathF.Truncate(value);

    /// <summary>The natural logarithm.</summary>
    public static float Log(float value) => MathF.Log(value);

    /// <summary>The logarithm to base 10.</summary>
    public static float Log10(float value) => MathF.Log10(value);

    /// <summary>e to this power.</summary>
    public static float Exp(float value) => MathF.Exp(value);

    /// <summary>The angle of the point (x, y).</summary>
    public static float Atan2(float y, float x) => MathF.Atan2(y, x);

    /// <summary>x to the power y.</summary>
    public static float Pow(float x, float y) => MathF.Pow(x, y);

    /// <summary>The larger value, or NaN if either is.</summary>
    public static float Max(float x, float y) => MathF.Max(x, y);

    /// <summary>The smaller value, or NaN if either is.</summary>
    public static float Min(float x, float y) => MathF.Min(x, y);
}
