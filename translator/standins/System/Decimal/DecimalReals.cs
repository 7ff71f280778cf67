using System;

namespace Cudafy.StandIns;

/// <summary>To and from double. .NET rounds more than once either way, and these round at the same steps.</summary>
internal static class DecimalReals
{
    private static decimal TooLarge => new(0UL, -1, false);

    public static double ToDouble(decimal value)
    {
        double magnitude = (value.Digits._lower + Math.ScaleB(value.Digits._upper, 64)) / PowerOfTen(value.Scale);
        return decimal.IsNegative(value) ? -magnitude : magnitude;
    }

    /// <summary>Keeps so many significant digits.</summary>
    public static decimal FromReal(double value, int precision)
    {
        double magnitude = Math.Abs(value);
        int bits = Math.ILogB(magnitude);
        if (bits >= 96)
            return TooLarge;
        if (bits < -95)
            return new(0);

        // 19728 / 2^16 is just under log10(2). The scale may come out one too small.
        int scale = Math.Min(precision - 1 - (((bits + 1) * 19728) >> 16), decimal.MaxScale);
        if (scale == -1 && magnitude < PowerOfTen(precision))
            scale = 0;
        magnitude = scale >= 0 ? magnitude * PowerOfTen(scale) : magnitude / PowerOfTen(-scale);
        if (magnitude < PowerOfTen(precision - 1) && scale < decimal.MaxScale)
        {
            magnitude *= 10;
            scale++;
        }

        UInt128 digits = (ulong)Math.Round(magnitude);
        if (digits.IsNothing)
            return new(0);
        if (scale >= 0)
            return DecimalDigits.Trim(new(digits, scale, value < 0), Math.Max(scale - (precision - 1), 0));
        digits *= DecimalDigits.PowerOfTen(-scale);
        return decimal.Holds(digits) ? new(digits, 0, value < 0) : TooLarge;
    }

    private static double PowerOfTen(int exponent) =>
        new WholeNumber(DecimalDigits.PowerOfTen(exponent), false).ToDouble();
}
