// Most members of these come from their interfaces, where the importer looks for what a type lacks.

using Cudafy.StandIns;

namespace System;

public readonly struct Boolean
{
    public bool Equals(bool other) => this == other;
    public int CompareTo(bool other) => (this ? 1 : 0) - (other ? 1 : 0);
    public override int GetHashCode() => this ? 1 : 0;
}

public readonly struct SByte : IIntegerMembers<sbyte, byte>;
public readonly struct Byte : IIntegerMembers<byte, byte>;
public readonly struct Int16 : IIntegerMembers<short, ushort>;
public readonly struct UInt16 : IIntegerMembers<ushort, ushort>;

public readonly struct Int32 : IIntegerMembers<int, uint>
{
    public const int MinValue = -0x8000_0000;
    public const int MaxValue = 0x7FFF_FFFF;

    public static long BigMul(int left, int right) => Math.BigMul(left, right);
}

public readonly struct UInt32 : IIntegerMembers<uint, uint>
{
    public const uint MaxValue = 0xFFFF_FFFF;

    public static ulong BigMul(uint left, uint right) => Math.BigMul(left, right);
}

public readonly struct Int64 : IIntegerMembers<long, ulong>
{
    public const long MinValue = -0x8000_0000_0000_0000;
    public const long MaxValue = 0x7FFF_FFFF_FFFF_FFFF;

    public static Int128 BigMul(long left, long right) => Math.BigMul(left, right);
}

public readonly struct UInt64 : IIntegerMembers<ulong, ulong>
{
    public const ulong MaxValue = 0xFFFF_FFFF_FFFF_FFFF;

    public static UInt128 BigMul(ulong left, ulong right) => Math.BigMul(left, right);
}

public readonly struct Single : IPrimitiveOperators<float>, IRealMembers<float, float, int>
{
    public const float Epsilon = 1.4e-45f;
    public const float MinValue = -MaxValue;
    public const float MaxValue = 3.4028235e38f;
    public const float NaN = 0f / 0f;
    public const float PositiveInfinity = 1f / 0f;
    public const float NegativeInfinity = -1f / 0f;

    public static bool IsNaN(float value) => Real.IsNaN(value);
    public static bool IsInfinity(float value) => Real.IsInfinity(value);
}

public readonly struct Double : IPrimitiveOperators<double>, IRealMembers<double, double, long>
{
    public const double MinValue = -MaxValue;
    public const double MaxValue = 1.7976931348623157e308;
    public const double NaN = 0.0 / 0.0;
    public const double PositiveInfinity = 1.0 / 0.0;
    public const double NegativeInfinity = -1.0 / 0.0;

    public static bool IsNaN(double value) => Real.IsNaN(value);
    public static bool IsInfinity(double value) => Real.IsInfinity(value);
}
