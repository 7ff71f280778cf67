using System.Runtime.InteropServices;
using Cudafy.StandIns;

namespace System.Buffers.Binary;

public static class BinaryPrimitives
{
    public static sbyte ReverseEndianness(sbyte value) => value;
    public static byte ReverseEndianness(byte value) => value;
    public static short ReverseEndianness(short value) => (short)ReverseEndianness((ushort)value);
    public static ushort ReverseEndianness(ushort value) => (ushort)((value << 8) | (value >> 8));
    public static int ReverseEndianness(int value) => (int)ReverseEndianness((uint)value);
    public static uint ReverseEndianness(uint value) => BytePerm(value, 0, 0x0123);
    public static long ReverseEndianness(long value) => (long)ReverseEndianness((ulong)value);
    public static nint ReverseEndianness(nint value) => (nint)ReverseEndianness((ulong)value);
    public static nuint ReverseEndianness(nuint value) => (nuint)ReverseEndianness((ulong)value);

    public static ulong ReverseEndianness(ulong value) =>
        ((ulong)ReverseEndianness((uint)value) << 32) | ReverseEndianness((uint)(value >> 32));

    public static short ReadInt16LittleEndian(ReadOnlySpan<byte> bytes) => MemoryMarshal.Read<short>(bytes);
    public static ushort ReadUInt16LittleEndian(ReadOnlySpan<byte> bytes) => MemoryMarshal.Read<ushort>(bytes);
    public static int ReadInt32LittleEndian(ReadOnlySpan<byte> bytes) => MemoryMarshal.Read<int>(bytes);
    public static uint ReadUInt32LittleEndian(ReadOnlySpan<byte> bytes) => MemoryMarshal.Read<uint>(bytes);
    public static long ReadInt64LittleEndian(ReadOnlySpan<byte> bytes) => MemoryMarshal.Read<long>(bytes);
    public static ulong ReadUInt64LittleEndian(ReadOnlySpan<byte> bytes) => MemoryMarshal.Read<ulong>(bytes);
    public static float ReadSingleLittleEndian(ReadOnlySpan<byte> bytes) => MemoryMarshal.Read<float>(bytes);
    public static double ReadDoubleLittleEndian(ReadOnlySpan<byte> bytes) => MemoryMarshal.Read<double>(bytes);

    public static short ReadInt16BigEndian(ReadOnlySpan<byte> bytes) => Swap(MemoryMarshal.Read<short>(bytes));
    public static ushort ReadUInt16BigEndian(ReadOnlySpan<byte> bytes) => Swap(MemoryMarshal.Read<ushort>(bytes));
    public static int ReadInt32BigEndian(ReadOnlySpan<byte> bytes) => Swap(MemoryMarshal.Read<int>(bytes));
    public static uint ReadUInt32BigEndian(ReadOnlySpan<byte> bytes) => Swap(MemoryMarshal.Read<uint>(bytes));
    public static long ReadInt64BigEndian(ReadOnlySpan<byte> bytes) => Swap(MemoryMarshal.Read<long>(bytes));
    public static ulong ReadUInt64BigEndian(ReadOnlySpan<byte> bytes) => Swap(MemoryMarshal.Read<ulong>(bytes));
    public static float ReadSingleBigEndian(ReadOnlySpan<byte> bytes) => Swap(MemoryMarshal.Read<float>(bytes));
    public static double ReadDoubleBigEndian(ReadOnlySpan<byte> bytes) => Swap(MemoryMarshal.Read<double>(bytes));

    public static void WriteInt16LittleEndian(Span<byte> bytes, short value) => MemoryMarshal.Write(bytes, value);
    public static void WriteUInt16LittleEndian(Span<byte> bytes, ushort value) => MemoryMarshal.Write(bytes, value);
    public static void WriteInt32LittleEndian(Span<byte> bytes, int value) => MemoryMarshal.Write(bytes, value);
    public static void WriteUInt32LittleEndian(Span<byte> bytes, uint value) => MemoryMarshal.Write(bytes, value);
    public static void WriteInt64LittleEndian(Span<byte> bytes, long value) => MemoryMarshal.Write(bytes, value);
    public static void WriteUInt64LittleEndian(Span<byte> bytes, ulong value) => MemoryMarshal.Write(bytes, value);
    public static void WriteSingleLittleEndian(Span<byte> bytes, float value) => MemoryMarshal.Write(bytes, value);
    public static void WriteDoubleLittleEndian(Span<byte> bytes, double value) => MemoryMarshal.Write(bytes, value);

    public static void WriteInt16BigEndian(Span<byte> bytes, short value) => MemoryMarshal.Write(bytes, Swap(value));
    public static void WriteUInt16BigEndian(Span<byte> bytes, ushort value) => MemoryMarshal.Write(bytes, Swap(value));
    public static void WriteInt32BigEndian(Span<byte> bytes, int value) => MemoryMarshal.Write(bytes, Swap(value));
    public static void WriteUInt32BigEndian(Span<byte> bytes, uint value) => MemoryMarshal.Write(bytes, Swap(value));
    public static void WriteInt64BigEndian(Span<byte> bytes, long value) => MemoryMarshal.Write(bytes, Swap(value));
    public static void WriteUInt64BigEndian(Span<byte> bytes, ulong value) => MemoryMarshal.Write(bytes, Swap(value));
    public static void WriteSingleBigEndian(Span<byte> bytes, float value) => MemoryMarshal.Write(bytes, Swap(value));
    public static void WriteDoubleBigEndian(Span<byte> bytes, double value) => MemoryMarshal.Write(bytes, Swap(value));

    private static T Swap<T>(T value)
    {
        if (typeof(T) == typeof(short) || typeof(T) == typeof(ushort))
            return Op.BitCast<ushort, T>(ReverseEndianness(Op.BitCast<T, ushort>(value)));
        if (typeof(T) == typeof(int) || typeof(T) == typeof(uint) || typeof(T) == typeof(float))
            return Op.BitCast<uint, T>(ReverseEndianness(Op.BitCast<T, uint>(value)));
        return Op.BitCast<ulong, T>(ReverseEndianness(Op.BitCast<T, ulong>(value)));
    }

    [Intrinsic] private static extern uint BytePerm(uint low, uint high, uint selector);
}
