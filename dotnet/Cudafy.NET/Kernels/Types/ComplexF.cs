// The translator's stand-ins compile this file too, so that both sides compute alike.
using System;

namespace Cudafy.Types;

/// <summary>A complex number in single precision: <c>cuFloatComplex</c> in CUDA C.</summary>
/// <param name="real">The real part.</param>
/// <param name="imaginary">The imaginary part.</param>
public partial struct ComplexF(float real, float imaginary)
{
    /// <summary>The real part.</summary>
    public float x = real;

    /// <summary>The imaginary part.</summary>
    public float y = imaginary;

    /// <summary>The conjugate.</summary>
    public static ComplexF Conj(ComplexF x) => new(x.x, -x.y);

    /// <summary>The sum.</summary>
    public static ComplexF Add(ComplexF x, ComplexF y) => new(x.x + y.x, x.y + y.y);

    /// <summary>The difference.</summary>
    public static ComplexF Subtract(ComplexF x, ComplexF y) => new(x.x - y.x, x.y - y.y);

    /// <summary>The product.</summary>
    public static ComplexF Multiply(ComplexF x, ComplexF y) => new(x.x * y.x - x.y * y.y, x.x * y.y + x.y * y.x);

    /// <summary>The quotient, computed from scaled operands so that their squares stay in range.</summary>
    public static ComplexF Divide(ComplexF x, ComplexF y)
    {
        float scale = 1 / (MathF.Abs(y.x) + MathF.Abs(y.y));
        var divisor = Scale(y, scale);
        return Scale(Multiply(Scale(x, scale), Conj(divisor)), 1 / (divisor.x * divisor.x + divisor.y * divisor.y));
    }

    /// <summary>The magnitude, computed without squaring the larger part.</summary>
    public static float Abs(ComplexF x)
    {
        float large = MathF.Max(MathF.Abs(x.x), MathF.Abs(x.y));
        float small = MathF.Min(MathF.Abs(x.x), MathF.Abs(x.y));
        if (small == 0 || large > float.MaxValue)
        {
            return large;
        }
        float ratio = small / large;
        return large * MathF.Sqrt(1 + ratio * ratio);
    }

    private static ComplexF Scale(ComplexF x, float factor) => new(x.x * factor, x.y * factor);
}
