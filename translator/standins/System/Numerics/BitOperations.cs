using Cudafy.StandIns;

namespace System.Numerics;

public static class BitOperations
{
    [Intrinsic] public static extern int PopCount(uint value);
    [Intrinsic("PopCountLl")] public static extern int PopCount(ulong value);
    public static int PopCount(nuint value) => PopCount((ulong)value);

    [Intrinsic("Clz")] public static extern int LeadingZeroCount(uint value);
    [Intrinsic("ClzLl")] public static extern int LeadingZeroCount(ulong value);
    public static int LeadingZeroCount(nuint value) => LeadingZeroCount((ulong)value);

    public static int TrailingZeroCount(uint value) => PopCount(~value & (value - 1));
    public static int TrailingZeroCount(ulong value) => PopCount(~value & (value - 1));
    public static int TrailingZeroCount(nuint value) => TrailingZeroCount((ulong)value);
    public static int TrailingZeroCount(int value) => TrailingZeroCount((uint)value);
    public static int TrailingZeroCount(long value) => TrailingZeroCount((ulong)value);
    public static int TrailingZeroCount(nint value) => TrailingZeroCount((ulong)value);

    public static int Log2(uint value) => 31 - LeadingZeroCount(value | 1);
    public static int Log2(ulong value) => 63 - LeadingZeroCount(value | 1);
    public static int Log2(nuint value) => Log2((ulong)value);

    public static bool IsPow2(uint value) => PopCount(value) == 1;
    public static bool IsPow2(ulong value) => PopCount(value) == 1;
    public static bool IsPow2(nuint value) => IsPow2((ulong)value);
    public static bool IsPow2(int value) => value > 0 && IsPow2((uint)value);
    public static bool IsPow2(long value) => value > 0 && IsPow2((ulong)value);
    public static bool IsPow2(nint value) => IsPow2((long)value);

    public static uint RoundUpToPowerOf2(uint value) => value == 1 ? 1 : 2u << Log2(value - 1);
    public static ulong RoundUpToPowerOf2(ulong value) => value == 1 ? 1 : 2ul << Log2(value - 1);
    public static nuint RoundUpToPowerOf2(nuint value) => (nuint)RoundUpToPowerOf2((ulong)value);

    public static uint RotateLeft(uint value, int count) => (value << count) | (value >> -count);
    public static ulong RotateLeft(ulong value, int count) => (value << count) | (value >> -count);
    public static nuint RotateLeft(nuint value, int count) => (nuint)RotateLeft((ulong)value, count);
    public static uint RotateRight(uint value, int count) => (value >> count) | (value << -count);
    public static ulong RotateRight(ulong value, int count) => (value >> count) | (value << -count);
    public static nuint RotateRight(nuint value, int count) => (nuint)RotateRight((ulong)value, count);

    public static uint Crc32C(uint crc, byte data) => Crc32CBits(crc ^ data, 8);
    public static uint Crc32C(uint crc, ushort data) => Crc32CBits(crc ^ data, 16);
    public static uint Crc32C(uint crc, uint data) => Crc32CBits(crc ^ data, 32);
    public static uint Crc32C(uint crc, ulong data) => Crc32C(Crc32C(crc, (uint)data), (uint)(data >> 32));

    private static uint Crc32CBits(uint crc, int bits)
    {
        const uint ReflectedPolynomial = 0x82F63B78;
        for (int i = 0; i < bits; i++)
            crc = (crc >> 1) ^ ((crc & 1) * ReflectedPolynomial);
        return crc;
    }
}
