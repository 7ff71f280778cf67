using Cudafy.StandIns;

namespace System;

/// <summary>As in .NET, each operation is done in float and rounded back.</summary>
public readonly struct Half :
    IRealMembers<Half, float, short>, ICasts<Half, decimal>, ICasts<Half, Int128>, ICasts<Half, UInt128>
{
    private readonly ushort _value;

    private Half(ushort bits) => _value = bits;

    public static explicit operator Half(float value) => new(Round(value));
    public static explicit operator Half(double value) => new(Round(value));
    public static explicit operator float(Half value) => Widen(value._value);
    public static explicit operator double(Half value) => Widen(value._value);

    public static implicit operator Half(sbyte value) => (Half)(float)value;
    public static implicit operator Half(byte value) => (Half)(float)value;
    public static explicit operator Half(short value) => (Half)(float)value;
    public static explicit operator Half(ushort value) => (Half)(float)value;
    public static explicit operator Half(char value) => (Half)(float)value;
    public static explicit operator Half(int value) => (Half)(float)value;
    public static explicit operator Half(uint value) => (Half)(float)value;
    public static explicit operator Half(long value) => (Half)(float)value;
    public static explicit operator Half(ulong value) => (Half)(float)value;
    public static explicit operator Half(nint value) => (Half)(float)value;
    public static explicit operator Half(nuint value) => (Half)(float)value;

    public static explicit operator sbyte(Half value) => (sbyte)(float)value;
    public static explicit operator byte(Half value) => (byte)(float)value;
    public static explicit operator short(Half value) => (short)(float)value;
    public static explicit operator ushort(Half value) => (ushort)(float)value;
    public static explicit operator char(Half value) => (char)(float)value;
    public static explicit operator int(Half value) => (int)(float)value;
    public static explicit operator uint(Half value) => (uint)(float)value;
    public static explicit operator long(Half value) => (long)(float)value;
    public static explicit operator ulong(Half value) => (ulong)(float)value;
    public static explicit operator nint(Half value) => (nint)(float)value;
    public static explicit operator nuint(Half value) => (nuint)(float)value;

    public static explicit operator checked sbyte(Half value) => checked((sbyte)(float)value);
    public static explicit operator checked byte(Half value) => checked((byte)(float)value);
    public static explicit operator checked short(Half value) => checked((short)(float)value);
    public static explicit operator checked ushort(Half value) => checked((ushort)(float)value);
    public static explicit operator checked char(Half value) => checked((char)(float)value);
    public static explicit operator checked int(Half value) => checked((int)(float)value);
    public static explicit operator checked uint(Half value) => checked((uint)(float)value);
    public static explicit operator checked long(Half value) => checked((long)(float)value);
    public static explicit operator checked ulong(Half value) => checked((ulong)(float)value);
    public static explicit operator checked nint(Half value) => checked((nint)(float)value);
    public static explicit operator checked nuint(Half value) => checked((nuint)(float)value);

    public static Half operator +(Half left, Half right) => (Half)((float)left + (float)right);
    public static Half operator -(Half left, Half right) => (Half)((float)left - (float)right);
    public static Half operator *(Half left, Half right) => (Half)((float)left * (float)right);
    public static Half operator /(Half left, Half right) => (Half)((float)left / (float)right);
    public static Half operator %(Half left, Half right) => (Half)((float)left % (float)right);
    public static Half operator +(Half value) => value;
    public static Half operator ++(Half value) => (Half)((float)value + 1);
    public static Half operator --(Half value) => (Half)((float)value - 1);
    public static bool operator ==(Half left, Half right) => (float)left == (float)right;
    public static bool operator !=(Half left, Half right) => (float)left != (float)right;
    public static bool operator <(Half left, Half right) => (float)left < (float)right;
    public static bool operator <=(Half left, Half right) => (float)left <= (float)right;
    public static bool operator >(Half left, Half right) => (float)left > (float)right;
    public static bool operator >=(Half left, Half right) => (float)left >= (float)right;

    public static Half op_CheckedDivision(Half left, Half right) => left / right;

    [Intrinsic("ToHalf")] private static extern ushort Round(float value);
    [Intrinsic("ToHalf")] private static extern ushort Round(double value);
    [Intrinsic("FromHalf")] private static extern float Widen(ushort bits);
}
