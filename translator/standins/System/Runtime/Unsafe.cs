using Cudafy.StandIns;

namespace System.Runtime.CompilerServices;

public static unsafe class Unsafe
{
    public static int SizeOf<T>() => Op.SizeOf<T>();
    public static ref TTo As<TFrom, TTo>(ref TFrom source) => ref Op.As<TFrom, TTo>(ref source);
    public static ref T AsRef<T>(ref readonly T source) => ref Op.As<T, T>(in source);
    public static ref T AsRef<T>(void* source) => ref Op.Reference<T>(source);
    public static void* AsPointer<T>(ref readonly T value) => (void*)Op.Address(in value);
    public static ref T NullRef<T>() => ref Op.Reference<T>(null);
    public static bool IsNullRef<T>(ref readonly T source) => Op.Address(in source) == 0;
    public static void SkipInit<T>(ref T value) { }

    public static TTo BitCast<TFrom, TTo>(TFrom source) => Op.BitCast<TFrom, TTo>(source);

    public static ref T Add<T>(ref T source, int count) => ref Op.Offset(ref source, count);
    public static ref T Add<T>(ref T source, nint count) => ref Op.Offset(ref source, count);
    public static ref T Add<T>(ref T source, nuint count) => ref Op.Offset(ref source, (nint)count);
    public static void* Add<T>(void* source, int count) => (byte*)source + (nint)count * Op.SizeOf<T>();
    public static ref T Subtract<T>(ref T source, int count) => ref Op.Offset(ref source, -(nint)count);
    public static ref T Subtract<T>(ref T source, nint count) => ref Op.Offset(ref source, -count);
    public static ref T Subtract<T>(ref T source, nuint count) => ref Op.Offset(ref source, -(nint)count);
    public static void* Subtract<T>(void* source, int count) => (byte*)source - (nint)count * Op.SizeOf<T>();

    public static ref T AddByteOffset<T>(ref T source, nint bytes) =>
        ref As<byte, T>(ref Add(ref As<T, byte>(ref source), bytes));

    public static ref T AddByteOffset<T>(ref T source, nuint bytes) => ref AddByteOffset(ref source, (nint)bytes);
    public static ref T SubtractByteOffset<T>(ref T source, nint bytes) => ref AddByteOffset(ref source, -bytes);
    public static ref T SubtractByteOffset<T>(ref T source, nuint bytes) => ref AddByteOffset(ref source, -(nint)bytes);

    public static nint ByteOffset<T>(ref readonly T origin, ref readonly T target) =>
        Op.Address(in target) - Op.Address(in origin);

    public static bool AreSame<T>(ref readonly T x, ref readonly T y) => ByteOffset(in x, in y) == 0;
    public static bool IsAddressLessThan<T>(ref readonly T x, ref readonly T y) => ByteOffset(in x, in y) > 0;
    public static bool IsAddressGreaterThan<T>(ref readonly T x, ref readonly T y) => ByteOffset(in x, in y) < 0;
    public static bool IsAddressLessThanOrEqualTo<T>(ref readonly T x, ref readonly T y) => ByteOffset(in x, in y) >= 0;

    public static bool IsAddressGreaterThanOrEqualTo<T>(ref readonly T x, ref readonly T y) =>
        ByteOffset(in x, in y) <= 0;

    public static T Read<T>(void* source) => AsRef<T>(source);
    public static void Write<T>(void* destination, T value) => AsRef<T>(destination) = value;
    public static void Copy<T>(void* destination, ref readonly T source) => AsRef<T>(destination) = source;
    public static void Copy<T>(ref T destination, void* source) => destination = AsRef<T>(source);

    // A GPU faults on a misaligned access, so these go byte by byte.
    public static T ReadUnaligned<T>(void* source) => ReadUnaligned<T>(in *(byte*)source);
    public static void WriteUnaligned<T>(void* destination, T value) => WriteUnaligned(ref *(byte*)destination, value);

    public static T ReadUnaligned<T>(ref readonly byte source)
    {
        T value = default!;
        CopyBlock(ref As<T, byte>(ref value), in source, (uint)SizeOf<T>());
        return value;
    }

    public static void WriteUnaligned<T>(ref byte destination, T value) =>
        CopyBlock(ref destination, in As<T, byte>(ref value), (uint)SizeOf<T>());

    public static void CopyBlock(ref byte destination, ref readonly byte source, uint bytes)
    {
        for (uint i = 0; i < bytes; i++)
            Add(ref destination, (nuint)i) = Op.Offset(in source, (nint)i);
    }

    public static void InitBlock(ref byte start, byte value, uint bytes)
    {
        for (uint i = 0; i < bytes; i++)
            Add(ref start, (nuint)i) = value;
    }

    public static void CopyBlock(void* to, void* from, uint bytes) => CopyBlock(ref *(byte*)to, in *(byte*)from, bytes);
    public static void CopyBlockUnaligned(void* to, void* from, uint bytes) => CopyBlock(to, from, bytes);

    public static void CopyBlockUnaligned(ref byte to, ref readonly byte from, uint bytes) =>
        CopyBlock(ref to, in from, bytes);

    public static void InitBlock(void* start, byte value, uint bytes) => InitBlock(ref *(byte*)start, value, bytes);
    public static void InitBlockUnaligned(void* start, byte value, uint bytes) => InitBlock(start, value, bytes);
    public static void InitBlockUnaligned(ref byte start, byte value, uint bytes) => InitBlock(ref start, value, bytes);
}
