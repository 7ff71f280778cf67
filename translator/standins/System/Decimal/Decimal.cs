using Cudafy.StandIns;

namespace System;

/// <summary>A sign, 96 bits of digits, and a scale that says how many of those follow the point.</summary>
public readonly struct Decimal : IExactNumberMembers<decimal>, IDecimalOperators
{
    internal const int MaxScale = 28;

    private const int ScaleShift = 16;

    private readonly int _flags;
    private readonly uint _hi32;
    private readonly ulong _lo64;

    internal Decimal(UInt128 digits, int scale, bool isNegative)
    {
        _flags = (scale << ScaleShift) | (isNegative ? int.MinValue : 0);
        _hi32 = (uint)digits._upper;
        _lo64 = digits._lower;
    }

    public Decimal(int value) : this((long)value) { }
    public Decimal(uint value) : this((ulong)value) { }
    public Decimal(long value) : this((ulong)Integer.WrappingAbs(value), 0, value < 0) { }
    public Decimal(ulong value) : this(value, 0, false) { }
    public Decimal(float value) => this = LargeNumber.Checked<float, decimal>(value);
    public Decimal(double value) => this = LargeNumber.Checked<double, decimal>(value);

    public Decimal(int lo, int mid, int hi, bool isNegative, byte scale)
        : this(new((uint)hi, ((ulong)mid << 32) | (uint)lo), Argument.InRange<int>(scale, 0, MaxScale), isNegative) { }

    public Decimal(int[] bits) : this(new ReadOnlySpan<int>(bits)) { }

    public Decimal(ReadOnlySpan<int> bits)
    {
        if (bits.Length != 4 || (uint)(bits[3] & int.MaxValue) > MaxScale << ScaleShift || (ushort)bits[3] != 0)
            throw new ArgumentException();
        this = new(bits[0], bits[1], bits[2], bits[3] < 0, (byte)(bits[3] >> ScaleShift));
    }

    public static decimal MinusOne => new(1UL, 0, true);
    public static decimal MaxValue => new(-1, -1, -1, false, 0);
    public static decimal MinValue => Negate(MaxValue);
    public static decimal E => new(new(0x57D5_19AB, 0xEBEC_DE35_857A_ED5A), MaxScale, false);
    public static decimal Pi => new(new(0x6582_A536, 0x0B14_3885_41B6_5F29), MaxScale, false);
    public static decimal Tau => new(new(0xCB05_4A6C, 0x1628_710A_836C_BE52), MaxScale, false);
    public static int Radix => 10;

    public byte Scale => (byte)(_flags >> ScaleShift);

    internal UInt128 Digits => new(_hi32, _lo64);

    public static decimal Add(decimal left, decimal right) => InRange(DecimalArithmetic.Add(left, right));
    public static decimal Subtract(decimal left, decimal right) => Add(left, Negate(right));
    public static decimal Multiply(decimal left, decimal right) => InRange(DecimalArithmetic.Multiply(left, right));

    public static decimal Divide(decimal left, decimal right) =>
        InRange(DecimalArithmetic.Divide(left, Divisor(right)));

    public static decimal Remainder(decimal left, decimal right) => DecimalArithmetic.Remainder(left, Divisor(right));

    public static decimal MultiplyAddEstimate(decimal left, decimal right, decimal addend) =>
        Add(Multiply(left, right), addend);

    public static decimal Negate(decimal value) => new(value.Digits, value.Scale, !IsNegative(value));
    public static decimal Abs(decimal value) => new(value.Digits, value.Scale, false);
    public static decimal CopySign(decimal value, decimal sign) => new(value.Digits, value.Scale, IsNegative(sign));
    public static decimal MinMagnitude(decimal x, decimal y) => HasLessMagnitude(x, y) ? x : y;
    public static decimal MaxMagnitude(decimal x, decimal y) => HasLessMagnitude(x, y) ? y : x;
    public static decimal MinMagnitudeNumber(decimal x, decimal y) => MinMagnitude(x, y);
    public static decimal MaxMagnitudeNumber(decimal x, decimal y) => MaxMagnitude(x, y);

    public static decimal Truncate(decimal value) => DecimalDigits.Round(value, 0, MidpointRounding.ToZero);
    public static decimal Floor(decimal value) => DecimalDigits.Round(value, 0, MidpointRounding.ToNegativeInfinity);
    public static decimal Ceiling(decimal value) => DecimalDigits.Round(value, 0, MidpointRounding.ToPositiveInfinity);
    public static decimal Round(decimal value) => DecimalDigits.Round(value, 0, MidpointRounding.ToEven);
    public static decimal Round(decimal value, int decimals) => Round(value, decimals, MidpointRounding.ToEven);
    public static decimal Round(decimal value, MidpointRounding mode) => Round(value, 0, mode);

    public static decimal Round(decimal value, int decimals, MidpointRounding mode) => DecimalDigits.Round(
        value,
        Argument.InRange(decimals, 0, MaxScale),
        (uint)mode <= (uint)MidpointRounding.ToPositiveInfinity ? mode : throw new ArgumentException());

    public static bool IsNegative(decimal value) => value._flags < 0;
    public static bool IsPositive(decimal value) => !IsNegative(value);
    public static bool IsCanonical(decimal value) => DecimalDigits.Trim(value, 0).Scale == value.Scale;
    public static bool IsInteger(decimal value) => DecimalDigits.Trim(value, 0).Scale == 0;
    public static bool IsEvenInteger(decimal value) => IsInteger(value) && (Truncate(value)._lo64 & 1) == 0;
    public static bool IsOddInteger(decimal value) => IsInteger(value) && !IsEvenInteger(value);

    public static sbyte ToSByte(decimal value) => LargeNumber.Cast<decimal, sbyte>(value);
    public static byte ToByte(decimal value) => LargeNumber.Cast<decimal, byte>(value);
    public static short ToInt16(decimal value) => LargeNumber.Cast<decimal, short>(value);
    public static ushort ToUInt16(decimal value) => LargeNumber.Cast<decimal, ushort>(value);
    public static int ToInt32(decimal value) => LargeNumber.Cast<decimal, int>(value);
    public static uint ToUInt32(decimal value) => LargeNumber.Cast<decimal, uint>(value);
    public static long ToInt64(decimal value) => LargeNumber.Cast<decimal, long>(value);
    public static ulong ToUInt64(decimal value) => LargeNumber.Cast<decimal, ulong>(value);
    public static float ToSingle(decimal value) => LargeNumber.Cast<decimal, float>(value);
    public static double ToDouble(decimal value) => LargeNumber.Cast<decimal, double>(value);
    public static TInteger ConvertToInteger<TInteger>(decimal value) => LargeNumber.Saturated<decimal, TInteger>(value);
    public static TInteger ConvertToIntegerNative<TInteger>(decimal value) => ConvertToInteger<TInteger>(value);

    public static int[] GetBits(decimal value) =>
        [(int)value._lo64, (int)(value._lo64 >> 32), (int)value._hi32, value._flags];

    public static int GetBits(decimal value, Span<int> bits) =>
        TryGetBits(value, bits, out int count) ? count : throw new ArgumentException();

    public static bool TryGetBits(decimal value, Span<int> bits, out int count)
    {
        count = bits.Length < 4 ? 0 : 4;
        return new ReadOnlySpan<int>(GetBits(value)).TryCopyTo(bits);
    }

    public int CompareTo(decimal other) => DecimalArithmetic.Compare(this, other);

    public override int GetHashCode()
    {
        decimal shortest = DecimalDigits.Trim(this, 0);
        return Digits.IsNothing
            ? 0
            : shortest._flags ^ (int)shortest._hi32 ^ (int)(shortest._lo64 >> 32) ^ (int)shortest._lo64;
    }

    internal static bool Holds(UInt128 digits) => digits._upper <= uint.MaxValue;

    // A scale below zero marks a number that is too large.
    internal static decimal InRange(decimal value) => (sbyte)value.Scale >= 0 ? value : throw new OverflowException();

    private static decimal Divisor(decimal value) => value.Digits.IsNothing ? throw new DivideByZeroException() : value;
    private static bool HasLessMagnitude(decimal x, decimal y) => Abs(x).CompareTo(Abs(y)) < (IsNegative(x) ? 1 : 0);
}

/// <summary>No operation on decimals wraps, so the checked ones are the plain ones.</summary>
internal interface IDecimalOperators
{
    static decimal op_Addition(decimal left, decimal right) => decimal.Add(left, right);
    static decimal op_Subtraction(decimal left, decimal right) => decimal.Subtract(left, right);
    static decimal op_Multiply(decimal left, decimal right) => decimal.Multiply(left, right);
    static decimal op_Division(decimal left, decimal right) => decimal.Divide(left, right);
    static decimal op_Modulus(decimal left, decimal right) => decimal.Remainder(left, right);
    static decimal op_UnaryNegation(decimal value) => decimal.Negate(value);
    static decimal op_Increment(decimal value) => decimal.Subtract(value, decimal.MinusOne);
    static decimal op_Decrement(decimal value) => decimal.Add(value, decimal.MinusOne);
    static decimal op_CheckedAddition(decimal left, decimal right) => op_Addition(left, right);
    static decimal op_CheckedSubtraction(decimal left, decimal right) => op_Subtraction(left, right);
    static decimal op_CheckedMultiply(decimal left, decimal right) => op_Multiply(left, right);
    static decimal op_CheckedDivision(decimal left, decimal right) => op_Division(left, right);
    static decimal op_CheckedUnaryNegation(decimal value) => op_UnaryNegation(value);
    static decimal op_CheckedIncrement(decimal value) => op_Increment(value);
    static decimal op_CheckedDecrement(decimal value) => op_Decrement(value);
}
