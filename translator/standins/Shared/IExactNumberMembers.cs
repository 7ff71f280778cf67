using System;

namespace Cudafy.StandIns;

/// <summary>What Int128, UInt128 and decimal have alike.</summary>
internal interface IExactNumberMembers<T> :
    IComparisons<T>, ICasts<T, sbyte>, ICasts<T, byte>, ICasts<T, short>, ICasts<T, ushort>, ICasts<T, char>,
    ICasts<T, int>, ICasts<T, uint>, ICasts<T, long>, ICasts<T, ulong>, ICasts<T, nint>, ICasts<T, nuint>,
    ICasts<T, Half>, ICasts<T, float>, ICasts<T, double>, ICasts<T, decimal>, ICasts<T, Int128>, ICasts<T, UInt128>
{
    static T Zero => CreateChecked(0);
    static T One => CreateChecked(1);
    static T NegativeOne => CreateChecked(-1);
    static T AdditiveIdentity => Zero;
    static T MultiplicativeIdentity => One;

    static T op_UnaryPlus(T value) => value;

    static T CreateChecked<TOther>(TOther value) => LargeNumber.Checked<TOther, T>(value);
    static T CreateSaturating<TOther>(TOther value) => LargeNumber.Saturated<TOther, T>(value);
    static T CreateTruncating<TOther>(TOther value) => LargeNumber.Truncated<TOther, T>(value);

    static bool IsZero(T value) => Equals(value, Zero);
    static bool IsNormal(T value) => !IsZero(value);
    static bool IsFinite(T value) => true;
    static bool IsRealNumber(T value) => true;
    static bool IsComplexNumber(T value) => false;
    static bool IsImaginaryNumber(T value) => false;
    static bool IsNaN(T value) => false;
    static bool IsSubnormal(T value) => false;
    static bool IsInfinity(T value) => false;
    static bool IsPositiveInfinity(T value) => false;
    static bool IsNegativeInfinity(T value) => false;

    // Which of two equal decimals is chosen shows in the scale.
    static T Min(T x, T y) => op_LessThan(x, y) ? x : y;
    static T Max(T x, T y) => op_LessThan(x, y) ? y : x;
    static T MinNumber(T x, T y) => Min(x, y);
    static T MaxNumber(T x, T y) => Max(x, y);
    static int Sign(T value) => Compare(value, Zero);

    static T Clamp(T value, T min, T max) => op_LessThan(max, min)
        ? throw new ArgumentException()
        : op_LessThan(value, min) ? min : op_LessThan(max, value) ? max : value;
}

/// <summary>The conversion operators between two number types, either way.</summary>
internal interface ICasts<T, TOther>
{
    static T op_Implicit(TOther value) => op_Explicit(value);
    static T op_Explicit(TOther value) => LargeNumber.Cast<TOther, T>(value);
    static TOther op_Explicit(T value) => LargeNumber.Cast<T, TOther>(value);
    static T op_CheckedExplicit(TOther value) => LargeNumber.Checked<TOther, T>(value);
    static TOther op_CheckedExplicit(T value) => LargeNumber.Checked<T, TOther>(value);
}
