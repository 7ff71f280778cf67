// The translator's stand-ins compile this file too, so that both sides compute alike.
using System;

namespace Cudafy.Types;

/// <summary>A complex number in double precision: <c>cuDoubleComplex</c> in CUDA C.</summary>
/// <param name="real">The real part.</param>
/// <param name="imaginary">The imaginary part.</param>
public partial struct ComplexD(double real, double imaginary)
{
    /// <summary>The real part.</summary>
    public double x = real;

    /// <summary>The imaginary part.</summary>
    public double y = imaginary;

    /// <summary>The conjugate.</summary>
    public static ComplexD Conj(ComplexD x) => new(x.x, -x.y);

    /// <summary>The sum.</summary>
    public static ComplexD Add(ComplexD x, ComplexD y) => new(x.x + y.x, x.y + y.y);

    /// <summary>The difference.</summary>
    public static ComplexD Subtract(ComplexD x, ComplexD y) => new(x.x - y.x, x.y - y.y);

    /// <summary>The product.</summary>
    public static ComplexD Multiply(ComplexD x, ComplexD y) => new(x.x * y.x - x.y * y.y, x.x * y.y + x.y * y.x);

    /// <summary>The quotient, computed from scaled operands so that their squares stay in range.</summary>
    public static ComplexD Divide(ComplexD x, ComplexD y)
    {
        double scale = 1 / (Math.Abs(y.x) + Math.Abs(y.y));
        var divisor = Scale(y, scale);
        return Scale(Multiply(Scale(x, scale), Conj(divisor)), 1 / (divisor.x * divisor.x + divisor.y * divisor.y));
    }

    /// <summary>The magnitude, computed without squaring the larger part.</summary>
    public static double Abs(ComplexD x)
    {
        double large = Math.Max(Math.Abs(x.x), Math.Abs(x.y));
        double small = Math.Min(Math.Abs(x.x), Math.Abs(x.y));
        if (small == 0 || large > double.MaxValue)
        {
            return large;
        }
        double ratio = small / large;
        return large * Math.Sqrt(1 + ratio * ratio);
    }

    private static ComplexD Scale(ComplexD x, double factor) => new(x.x * factor, x.y * factor);
}
