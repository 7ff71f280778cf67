using Cudafy.StandIns;
using Part = Cudafy.StandIns.IRealMembers<double, double, long>;

namespace System.Numerics;

public readonly struct Complex(double real, double imaginary) : IComplexGenericMath
{
    private readonly double m_real = real;
    private readonly double m_imaginary = imaginary;

    public static Complex Zero => new(0, 0);
    public static Complex One => new(1, 0);
    public static Complex NegativeOne => new(-1, 0);
    public static Complex ImaginaryOne => new(0, 1);
    public static Complex NaN => new(double.NaN, double.NaN);
    public static Complex Infinity => new(double.PositiveInfinity, double.PositiveInfinity);
    public static Complex AdditiveIdentity => Zero;
    public static Complex MultiplicativeIdentity => One;

    public double Real => m_real;
    public double Imaginary => m_imaginary;
    public double Magnitude => Abs(this);
    public double Phase => Math.Atan2(m_imaginary, m_real);

    public static Complex operator +(Complex z) => z;
    public static Complex operator -(Complex z) => new(-z.m_real, -z.m_imaginary);
    public static Complex operator ++(Complex z) => z + One;
    public static Complex operator --(Complex z) => z - One;
    public static Complex operator +(Complex a, Complex b) => new(a.m_real + b.m_real, a.m_imaginary + b.m_imaginary);
    public static Complex operator +(Complex a, double b) => new(a.m_real + b, a.m_imaginary);
    public static Complex operator +(double a, Complex b) => new(a + b.m_real, b.m_imaginary);
    public static Complex operator -(Complex a, Complex b) => new(a.m_real - b.m_real, a.m_imaginary - b.m_imaginary);
    public static Complex operator -(Complex a, double b) => new(a.m_real - b, a.m_imaginary);
    public static Complex operator -(double a, Complex b) => new(a - b.m_real, -b.m_imaginary);
    public static Complex operator *(double a, Complex b) => b * a;
    public static Complex operator *(Complex a, double b) => a.Scaled(a.m_real * b, a.m_imaginary * b);
    public static Complex operator /(Complex a, double b) => b == 0 ? NaN : a.Scaled(a.m_real / b, a.m_imaginary / b);
    public static bool operator ==(Complex a, Complex b) => a.m_real == b.m_real && a.m_imaginary == b.m_imaginary;
    public static bool operator !=(Complex a, Complex b) => !(a == b);

    public static Complex operator *(Complex a, Complex b) => new(
        a.m_real * b.m_real - a.m_imaginary * b.m_imaginary,
        a.m_imaginary * b.m_real + a.m_real * b.m_imaginary);

    // Smith's method: dividing through by the divisor's larger part keeps its square from overflowing.
    public static Complex operator /(Complex a, Complex b)
    {
        if (Math.Abs(b.m_imaginary) < Math.Abs(b.m_real))
        {
            double slope = b.m_imaginary / b.m_real, scale = b.m_real + b.m_imaginary * slope;
            return new((a.m_real + a.m_imaginary * slope) / scale, (a.m_imaginary - a.m_real * slope) / scale);
        }
        else
        {
            double slope = b.m_real / b.m_imaginary, scale = b.m_imaginary + b.m_real * slope;
            return new((a.m_imaginary + a.m_real * slope) / scale, (a.m_imaginary * slope - a.m_real) / scale);
        }
    }

    public static Complex operator /(double a, Complex b)
    {
        if (Math.Abs(b.m_imaginary) < Math.Abs(b.m_real))
        {
            double slope = b.m_imaginary / b.m_real, scale = b.m_real + b.m_imaginary * slope;
            return new(a / scale, -a * slope / scale);
        }
        else
        {
            double slope = b.m_real / b.m_imaginary, scale = b.m_imaginary + b.m_real * slope;
            return new(a * slope / scale, -a / scale);
        }
    }

    public static Complex Negate(Complex z) => -z;
    public static Complex Add(Complex a, Complex b) => a + b;
    public static Complex Add(Complex a, double b) => a + b;
    public static Complex Add(double a, Complex b) => a + b;
    public static Complex Subtract(Complex a, Complex b) => a - b;
    public static Complex Subtract(Complex a, double b) => a - b;
    public static Complex Subtract(double a, Complex b) => a - b;
    public static Complex Multiply(Complex a, Complex b) => a * b;
    public static Complex Multiply(Complex a, double b) => a * b;
    public static Complex Multiply(double a, Complex b) => a * b;
    public static Complex Divide(Complex a, Complex b) => a / b;
    public static Complex Divide(Complex a, double b) => a / b;
    public static Complex Divide(double a, Complex b) => a / b;
    public static Complex Conjugate(Complex z) => new(z.m_real, -z.m_imaginary);
    public static Complex Reciprocal(Complex z) => IsZero(z) ? Zero : One / z;
    public static double Abs(Complex z) => Cudafy.StandIns.Real.Hypot(z.m_real, z.m_imaginary);

    public static bool IsZero(Complex z) => z == Zero;
    public static bool IsFinite(Complex z) => IsFinite(z.m_real) && IsFinite(z.m_imaginary);
    public static bool IsInfinity(Complex z) => double.IsInfinity(z.m_real) || double.IsInfinity(z.m_imaginary);
    public static bool IsNaN(Complex z) => !IsInfinity(z) && !IsFinite(z);
    public static bool IsComplexNumber(Complex z) => z.m_real != 0 && z.m_imaginary != 0;
    public static bool IsRealNumber(Complex z) => z.m_imaginary == 0 && !double.IsNaN(z.m_real);
    public static bool IsImaginaryNumber(Complex z) => z.m_real == 0 && !double.IsNaN(z.m_imaginary);
    public static bool IsInteger(Complex z) => z.m_imaginary == 0 && Part.IsInteger(z.m_real);
    public static bool IsEvenInteger(Complex z) => z.m_imaginary == 0 && Part.IsEvenInteger(z.m_real);
    public static bool IsOddInteger(Complex z) => z.m_imaginary == 0 && Part.IsOddInteger(z.m_real);
    public static bool IsNegative(Complex z) => z.m_imaginary == 0 && Part.IsNegative(z.m_real);
    public static bool IsPositive(Complex z) => z.m_imaginary == 0 && Part.IsPositive(z.m_real);
    public static bool IsNegativeInfinity(Complex z) => z.m_imaginary == 0 && Part.IsNegativeInfinity(z.m_real);
    public static bool IsPositiveInfinity(Complex z) => z.m_imaginary == 0 && Part.IsPositiveInfinity(z.m_real);
    public static bool IsSubnormal(Complex z) => Part.IsSubnormal(z.m_real) || Part.IsSubnormal(z.m_imaginary);

    public static bool IsNormal(Complex z) =>
        Part.IsNormal(z.m_real) && (z.m_imaginary == 0 || Part.IsNormal(z.m_imaginary));

    public bool Equals(Complex other) =>
        Op.DefaultEquals(m_real, other.m_real) && Op.DefaultEquals(m_imaginary, other.m_imaginary);

    public static Complex FromPolarCoordinates(double magnitude, double phase)
    {
        (double sin, double cos) = Math.SinCos(phase);
        return new(magnitude * cos, magnitude * sin);
    }

    public static Complex Exp(Complex z) => FromPolarCoordinates(Math.Exp(z.m_real), z.m_imaginary);
    public static Complex Log(Complex z) => new(Math.Log(Abs(z)), z.Phase);
    public static Complex Log(Complex z, double newBase) => Log(z) / Log(new Complex(newBase, 0));
    public static Complex Pow(Complex z, double power) => Pow(z, new Complex(power, 0));

    public static Complex Log10(Complex z)
    {
        // .NET keeps only these digits of 1 / ln 10.
        const double Scale = 0.43429448190325;
        Complex log = Log(z);
        return new(Scale * log.m_real, Scale * log.m_imaginary);
    }

    public static Complex Pow(Complex z, Complex power)
    {
        if (IsZero(power))
            return One;
        if (IsZero(z))
            return Zero;
        double radius = Abs(z), angle = z.Phase;
        return FromPolarCoordinates(
            Math.Pow(radius, power.m_real) * Math.Exp(-power.m_imaginary * angle),
            power.m_real * angle + power.m_imaginary * Math.Log(radius));
    }

    public static Complex Sqrt(Complex z)
    {
        double x = z.m_real, y = z.m_imaginary;
        if (y == 0)
            return x < 0 ? new(0, Math.Sqrt(-x)) : new(Math.Sqrt(x), 0);
        if (double.IsInfinity(y) && !double.IsNaN(x))
            return new(double.PositiveInfinity, y);

        // The root's larger part comes from a sum that cannot cancel, and gives the smaller by division.
        double scale = Math.Max(Math.Abs(x), Math.Abs(y)) > double.MaxValue / 4 ? 0.25 : 1;
        double larger = Math.Sqrt((Abs(new(x * scale, y * scale)) + Math.Abs(x * scale)) * 0.5) / Math.Sqrt(scale);
        double smaller = y / (2 * larger);
        return x >= 0 ? new(larger, smaller) : new(Math.Abs(smaller), Math.CopySign(larger, y));
    }

    public static Complex Sin(Complex z)
    {
        (double sin, double cos) = Math.SinCos(z.m_real);
        return new(sin * Math.Cosh(z.m_imaginary), cos * Math.Sinh(z.m_imaginary));
    }

    public static Complex Cos(Complex z)
    {
        (double sin, double cos) = Math.SinCos(z.m_real);
        return new(cos * Math.Cosh(z.m_imaginary), -sin * Math.Sinh(z.m_imaginary));
    }

    public static Complex Tan(Complex z)
    {
        (double sin, double cos) = Math.SinCos(2 * z.m_real);
        double y = 2 * z.m_imaginary, cosh = Math.Cosh(y);
        if (Math.Abs(y) <= 8)
            return new(sin / (cos + cosh), Math.Sinh(y) / (cos + cosh));
        // Further out sinh and cosh overflow, and their ratio does not.
        return new(sin / cosh / (1 + cos / cosh), Math.Tanh(y) / (1 + cos / cosh));
    }

    public static Complex Sinh(Complex z) => Sin(z.TimesI).OverI;
    public static Complex Cosh(Complex z) => Cos(z.TimesI);
    public static Complex Tanh(Complex z) => Tan(z.TimesI).OverI;

    public static Complex Atan(Complex z) =>
        new Complex(0, 0.5) * (Log(One - ImaginaryOne * z) - Log(One + ImaginaryOne * z));

    public static Complex Asin(Complex z)
    {
        (Complex below, Complex above) = RootsAroundOne(z);
        double x = Math.Atan2(Math.Abs(z.m_real), (below * above).m_real), y = InverseImaginary(below, above);
        return new(z.m_real < 0 ? -x : x, z.m_imaginary < 0 ? -y : y);
    }

    public static Complex Acos(Complex z)
    {
        (Complex below, Complex above) = RootsAroundOne(z);
        double x = 2 * Math.Atan2(below.m_real, above.m_real), y = InverseImaginary(below, above);
        return new(z.m_real < 0 ? Math.PI - x : x, z.m_imaginary > 0 ? -y : y);
    }

    private Complex TimesI => new(-m_imaginary, m_real);
    private Complex OverI => new(m_imaginary, -m_real);

    private static bool IsFinite(double x) => Cudafy.StandIns.Real.IsFinite(x);

    // Kahan's formulas for the inverse sine and cosine start from the roots of 1 - z and 1 + z, in one quadrant here.
    private static (Complex, Complex) RootsAroundOne(Complex z)
    {
        double x = Math.Abs(z.m_real), y = Math.Abs(z.m_imaginary);
        return (Conjugate(Sqrt(new(1 - x, y))), Sqrt(new(1 + x, y)));
    }

    private static double InverseImaginary(Complex below, Complex above) =>
        Math.Asinh((Conjugate(below) * above).m_imaginary);

    // A part that is not finite makes the other NaN, as it would in the product with a complex factor.
    private Complex Scaled(double real, double imaginary) =>
        new(IsFinite(m_imaginary) ? real : double.NaN, IsFinite(m_real) ? imaginary : double.NaN);
}

internal interface IComplexFrom<T>
{
    static Complex op_Implicit(T value) => new(Number.Cast<T, double>(value), 0);
}

internal interface IComplexGenericMath :
    IComplexFrom<sbyte>, IComplexFrom<byte>, IComplexFrom<short>, IComplexFrom<ushort>, IComplexFrom<char>,
    IComplexFrom<int>, IComplexFrom<uint>, IComplexFrom<long>, IComplexFrom<ulong>, IComplexFrom<nint>,
    IComplexFrom<nuint>, IComplexFrom<Half>, IComplexFrom<float>, IComplexFrom<double>
{
    static Complex op_Explicit(decimal value) => CreateChecked(value);
    static Complex op_Explicit(Int128 value) => CreateChecked(value);
    static Complex op_Explicit(UInt128 value) => CreateChecked(value);

    static Complex CreateChecked<T>(T value) =>
        typeof(T) == typeof(Complex) ? (Complex)(object)value! : IComplexFrom<T>.op_Implicit(value);

    static Complex CreateSaturating<T>(T value) => CreateChecked(value);
    static Complex CreateTruncating<T>(T value) => CreateChecked(value);
    static Complex Abs(Complex z) => new(z.Magnitude, 0);
    static Complex op_CheckedAddition(Complex a, Complex b) => a + b;
    static Complex op_CheckedSubtraction(Complex a, Complex b) => a - b;
    static Complex op_CheckedMultiply(Complex a, Complex b) => a * b;
    static Complex op_CheckedDivision(Complex a, Complex b) => a / b;
    static Complex op_CheckedUnaryNegation(Complex z) => -z;
}
