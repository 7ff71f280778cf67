using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Cudafy.StandIns;

namespace System;

/// <summary>Not static, so that it can list an interface for each type that it writes.</summary>
public sealed class BitConverter :
    IByteWriter<bool>, IByteWriter<char>, IByteWriter<short>, IByteWriter<ushort>, IByteWriter<int>, IByteWriter<uint>,
    IByteWriter<long>, IByteWriter<ulong>, IByteWriter<Half>, IByteWriter<float>, IByteWriter<double>,
    IByteWriter<Int128>, IByteWriter<UInt128>
{
    public static bool IsLittleEndian => true;

    public static int SingleToInt32Bits(float value) => Op.BitCast<float, int>(value);
    public static float Int32BitsToSingle(int value) => Op.BitCast<int, float>(value);
    public static uint SingleToUInt32Bits(float value) => Op.BitCast<float, uint>(value);
    public static float UInt32BitsToSingle(uint value) => Op.BitCast<uint, float>(value);
    public static long DoubleToInt64Bits(double value) => Op.BitCast<double, long>(value);
    public static double Int64BitsToDouble(long value) => Op.BitCast<long, double>(value);
    public static ulong DoubleToUInt64Bits(double value) => Op.BitCast<double, ulong>(value);
    public static double UInt64BitsToDouble(ulong value) => Op.BitCast<ulong, double>(value);
    public static short HalfToInt16Bits(Half value) => Op.BitCast<Half, short>(value);
    public static Half Int16BitsToHalf(short value) => Op.BitCast<short, Half>(value);
    public static ushort HalfToUInt16Bits(Half value) => Op.BitCast<Half, ushort>(value);
    public static Half UInt16BitsToHalf(ushort value) => Op.BitCast<ushort, Half>(value);

    public static bool ToBoolean(ReadOnlySpan<byte> bytes) => MemoryMarshal.Read<byte>(bytes) != 0;
    public static char ToChar(ReadOnlySpan<byte> bytes) => MemoryMarshal.Read<char>(bytes);
    public static short ToInt16(ReadOnlySpan<byte> bytes) => MemoryMarshal.Read<short>(bytes);
    public static ushort ToUInt16(ReadOnlySpan<byte> bytes) => MemoryMarshal.Read<ushort>(bytes);
    public static int ToInt32(ReadOnlySpan<byte> bytes) => MemoryMarshal.Read<int>(bytes);
    public static uint ToUInt32(ReadOnlySpan<byte> bytes) => MemoryMarshal.Read<uint>(bytes);
    public static long ToInt64(ReadOnlySpan<byte> bytes) => MemoryMarshal.Read<long>(bytes);
    public static ulong ToUInt64(ReadOnlySpan<byte> bytes) => MemoryMarshal.Read<ulong>(bytes);
    public static Int128 ToInt128(ReadOnlySpan<byte> bytes) => MemoryMarshal.Read<Int128>(bytes);
    public static UInt128 ToUInt128(ReadOnlySpan<byte> bytes) => MemoryMarshal.Read<UInt128>(bytes);
    public static Half ToHalf(ReadOnlySpan<byte> bytes) => MemoryMarshal.Read<Half>(bytes);
    public static float ToSingle(ReadOnlySpan<byte> bytes) => MemoryMarshal.Read<float>(bytes);
    public static double ToDouble(ReadOnlySpan<byte> bytes) => MemoryMarshal.Read<double>(bytes);

    public static bool ToBoolean(byte[] bytes, int start) => Read<byte>(bytes, start) != 0;
    public static char ToChar(byte[] bytes, int start) => Read<char>(bytes, start);
    public static short ToInt16(byte[] bytes, int start) => Read<short>(bytes, start);
    public static ushort ToUInt16(byte[] bytes, int start) => Read<ushort>(bytes, start);
    public static int ToInt32(byte[] bytes, int start) => Read<int>(bytes, start);
    public static uint ToUInt32(byte[] bytes, int start) => Read<uint>(bytes, start);
    public static long ToInt64(byte[] bytes, int start) => Read<long>(bytes, start);
    public static ulong ToUInt64(byte[] bytes, int start) => Read<ulong>(bytes, start);
    public static Int128 ToInt128(byte[] bytes, int start) => Read<Int128>(bytes, start);
    public static UInt128 ToUInt128(byte[] bytes, int start) => Read<UInt128>(bytes, start);
    public static Half ToHalf(byte[] bytes, int start) => Read<Half>(bytes, start);
    public static float ToSingle(byte[] bytes, int start) => Read<float>(bytes, start);
    public static double ToDouble(byte[] bytes, int start) => Read<double>(bytes, start);

    private static T Read<T>(byte[] bytes, int start)
    {
        Op.Check<ArgumentOutOfRangeException>((uint)start < (uint)bytes.Length);
        Op.Check<ArgumentException>(Op.SizeOf<T>() <= bytes.Length - start);
        return Unsafe.ReadUnaligned<T>(ref Op.Offset(ref Op.Data(bytes), start));
    }
}

internal interface IByteWriter<T>
{
    static bool TryWriteBytes(Span<byte> bytes, T value) => MemoryMarshal.TryWrite(bytes, value);
}
