using System;
using System.Numerics;

namespace Cudafy.StandIns;

/// <summary>The members of Int128 and UInt128. A first parameter named <c>self</c> makes an instance member.</summary>
internal interface IWideIntegerMembers<T> : IExactNumberMembers<T>
{
    static int Radix => 2;
    static T MinValue => WholeNumber.MinValue<T>();
    static T MaxValue => op_OnesComplement(MinValue);
    static T AllBitsSet => Of(~default(UInt128));

    static T op_Addition(T left, T right) => Of(Bits(left) + Bits(right));
    static T op_Subtraction(T left, T right) => Of(Bits(left) - Bits(right));
    static T op_Multiply(T left, T right) => Of(Bits(left) * Bits(right));
    static T op_Division(T left, T right) => DivRem(left, right).Quotient;
    static T op_Modulus(T left, T right) => DivRem(left, right).Remainder;
    static T op_Increment(T value) => op_Addition(value, One);
    static T op_Decrement(T value) => op_Subtraction(value, One);
    static T op_UnaryNegation(T value) => Of(-Bits(value));
    static T op_BitwiseAnd(T left, T right) => Of(Bits(left) & Bits(right));
    static T op_BitwiseOr(T left, T right) => Of(Bits(left) | Bits(right));
    static T op_ExclusiveOr(T left, T right) => Of(Bits(left) ^ Bits(right));
    static T op_OnesComplement(T value) => Of(~Bits(value));
    static T op_LeftShift(T value, int count) => Of(Bits(value) << count);

    static T op_RightShift(T value, int count) =>
        Of(IsNegative(value) ? ~(~Bits(value) >> count) : Bits(value) >> count);

    static T op_UnsignedRightShift(T value, int count) => Of(Bits(value) >> count);

    // A result that has wrapped lies on the wrong side of the left operand.
    static T op_CheckedAddition(T left, T right)
    {
        T sum = op_Addition(left, right);
        return op_LessThan(sum, left) == IsNegative(right) ? sum : throw new OverflowException();
    }

    static T op_CheckedSubtraction(T left, T right)
    {
        T difference = op_Subtraction(left, right);
        return op_LessThan(left, difference) == IsNegative(right) ? difference : throw new OverflowException();
    }

    static T op_CheckedMultiply(T left, T right) =>
        Equals(BigMul(left, right, out T lower), IsNegative(lower) ? AllBitsSet : Zero)
            ? lower
            : throw new OverflowException();

    static T op_CheckedDivision(T left, T right) => op_Division(left, right);
    static T op_CheckedIncrement(T value) => op_CheckedAddition(value, One);
    static T op_CheckedDecrement(T value) => op_CheckedSubtraction(value, One);
    static T op_CheckedUnaryNegation(T value) => op_CheckedSubtraction(Zero, value);

    static T BigMul(T left, T right, out T lower)
    {
        UInt128 upper = UInt128.BigMul(Bits(left), Bits(right), out UInt128 bits);
        lower = Of(bits);
        return Of(upper - (IsNegative(left) ? Bits(right) : default) - (IsNegative(right) ? Bits(left) : default));
    }

    static (T Quotient, T Remainder) DivRem(T left, T right)
    {
        if (Bits(right).IsNothing)
            throw new DivideByZeroException();
        UInt128 remainder = Magnitude(left), quotient = UInt128.Divide(ref remainder, Magnitude(right));
        bool signsDiffer = IsNegative(left) != IsNegative(right);
        if (!signsDiffer && IsNegative(Of(quotient)))
            throw new OverflowException();
        return (Of(signsDiffer ? -quotient : quotient), Of(IsNegative(left) ? -remainder : remainder));
    }

    static bool IsNegative(T value) => WholeNumber.Of(value).IsNegative;
    static bool IsPositive(T value) => !IsNegative(value);
    static bool IsCanonical(T value) => true;
    static bool IsInteger(T value) => true;
    static bool IsEvenInteger(T value) => (Bits(value)._lower & 1) == 0;
    static bool IsOddInteger(T value) => !IsEvenInteger(value);
    static bool IsPow2(T value) => !IsNegative(value) && Ones(Bits(value)) == 1;

    static T Abs(T value) => IsNegative(value) ? op_CheckedUnaryNegation(value) : value;
    static T CopySign(T value, T sign) => IsNegative(sign) ? Of(-Magnitude(value)) : Abs(value);
    static T MinMagnitude(T x, T y) => HasLessMagnitude(x, y) ? x : y;
    static T MaxMagnitude(T x, T y) => HasLessMagnitude(x, y) ? y : x;
    static T MinMagnitudeNumber(T x, T y) => MinMagnitude(x, y);
    static T MaxMagnitudeNumber(T x, T y) => MaxMagnitude(x, y);
    static T MultiplyAddEstimate(T left, T right, T addend) => op_Addition(op_Multiply(left, right), addend);

    static T PopCount(T value) => Of((ulong)Ones(Bits(value)));
    static T LeadingZeroCount(T value) => Of((ulong)Bits(value).LeadingZeros);
    static T TrailingZeroCount(T value) => Of((ulong)Ones(~Bits(value) & (Bits(value) - 1UL)));
    static T RotateLeft(T value, int count) => Of((Bits(value) << count) | (Bits(value) >> -count));
    static T RotateRight(T value, int count) => RotateLeft(value, -count);

    static T Log2(T value) => IsNegative(value)
        ? throw new ArgumentOutOfRangeException()
        : Of((ulong)(127 - (Bits(value) | 1UL).LeadingZeros));

    static int GetByteCount(T self) => 16;

    static int GetShortestBitLength(T self) =>
        IsNegative(self) ? 129 - (~Bits(self)).LeadingZeros : 128 - Bits(self).LeadingZeros;

    private static UInt128 Bits(T value) => WholeNumber.Of(value).Bits;
    private static UInt128 Magnitude(T value) => WholeNumber.Of(value).Magnitude;
    private static T Of(UInt128 bits) => new WholeNumber(bits, false).Truncated<T>();
    private static int Ones(UInt128 bits) => BitOperations.PopCount(bits._upper) + BitOperations.PopCount(bits._lower);

    private static bool HasLessMagnitude(T x, T y) =>
        IsNegative(x) ? !(Magnitude(x) > Magnitude(y)) : Magnitude(x) < Magnitude(y);
}
