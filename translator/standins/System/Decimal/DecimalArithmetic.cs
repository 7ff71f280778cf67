using System;
using static Cudafy.StandIns.DecimalDigits;

namespace Cudafy.StandIns;

/// <summary>
/// Each result is the exact one, rounded once. The special cases give zeros the sign and scale that .NET does.
/// The callers do the throwing, since a stand-in that can throw is pasted in wherever it is called.
/// </summary>
internal static class DecimalArithmetic
{
    public static int Compare(decimal left, decimal right)
    {
        int sign = Sign(left);
        if (sign != Sign(right))
            return sign < Sign(right) ? -1 : 1;
        int scale = Math.Max((int)left.Scale, right.Scale);
        return Widen(left, scale, out UInt128 x) != 0 ? sign
            : Widen(right, scale, out UInt128 y) != 0 ? -sign
            : sign * x.CompareTo(y);
    }

    public static decimal Add(decimal left, decimal right)
    {
        (decimal coarse, decimal fine) = left.Scale <= right.Scale ? (left, right) : (right, left);
        if (coarse.Scale != fine.Scale && coarse.Digits.IsNothing)
            return fine;
        ulong high = Widen(coarse, fine.Scale, out UInt128 digits);
        bool isNegative = decimal.IsNegative(coarse);
        if (isNegative == decimal.IsNegative(fine))
        {
            digits += fine.Digits;
            high += digits < fine.Digits ? 1UL : 0;
        }
        else if (high == 0 && digits < fine.Digits)
        {
            return new(fine.Digits - digits, fine.Scale, !isNegative);
        }
        else
        {
            high -= digits < fine.Digits ? 1UL : 0;
            digits -= fine.Digits;
        }
        return Nearest(high, digits, fine.Scale, isNegative);
    }

    public static decimal Multiply(decimal left, decimal right)
    {
        ulong high = UInt128.BigMul(left.Digits, right.Digits, out UInt128 digits)._lower;
        int scale = left.Scale + right.Scale;
        bool isPlainZero = (left.Digits | right.Digits) > uint.MaxValue
            ? high == 0 && digits.IsNothing
            : scale > decimal.MaxScale + 19;
        return isPlainZero ? new(0) : Nearest(high, digits, scale, SignsDiffer(left, right));
    }

    public static decimal Divide(decimal left, decimal right)
    {
        UInt128 rest = left.Digits, digits = UInt128.Divide(ref rest, right.Digits);
        int scale = left.Scale - right.Scale;
        bool keepsZeros = rest.IsNothing;
        while (decimal.Holds(digits) && (rest.IsNothing ? scale < 0 : scale <= decimal.MaxScale))
        {
            int count = rest.IsNothing ? Math.Min(-scale, Step) : Step;
            UInt128 power = PowerOfTen(count);
            rest *= power;
            digits = digits * power + UInt128.Divide(ref rest, right.Digits);
            scale += count;
        }
        decimal quotient = Nearest(0, digits, scale, SignsDiffer(left, right), hasMore: !rest.IsNothing);
        return keepsZeros ? quotient : Trim(quotient, 0);
    }

    public static decimal Remainder(decimal left, decimal right)
    {
        if (Compare(decimal.Abs(left), decimal.Abs(right)) < 0)
            return left;
        int scale = Math.Max((int)left.Scale, right.Scale);
        Widen(right, scale, out UInt128 divisor);
        UInt128 rest = left.Digits;
        int missing = scale - left.Scale;
        do
        {
            rest *= PowerOfTen(Math.Min(missing, Step));
            UInt128.Divide(ref rest, divisor);
            missing -= Step;
        }
        while (missing > 0);
        return new(rest, scale, decimal.IsNegative(left));
    }

    private static int Sign(decimal value) => value.Digits.IsNothing ? 0 : decimal.IsNegative(value) ? -1 : 1;

    private static bool SignsDiffer(decimal left, decimal right) =>
        decimal.IsNegative(left) != decimal.IsNegative(right);

    // The value's digits at a scale that is no less than its own. Gives what does not fit in 128 bits.
    private static ulong Widen(decimal value, int scale, out UInt128 digits)
    {
        digits = value.Digits;
        return scale == value.Scale ? 0 : UInt128.BigMul(digits, PowerOfTen(scale - value.Scale), out digits)._lower;
    }
}
