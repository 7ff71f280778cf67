using System.Runtime.CompilerServices;
using Cudafy.StandIns;

namespace System.Runtime.InteropServices;

public static class MemoryMarshal
{
    public static ref T GetArrayDataReference<T>(T[] array) => ref Op.Data(array);
    public static ref T GetReference<T>(Span<T> span) => ref span.At(0);
    public static ref T GetReference<T>(ReadOnlySpan<T> span) => ref Unsafe.AsRef(in span.At(0));
    public static Span<T> CreateSpan<T>(ref T first, int length) => new(ref first, length);
    public static ReadOnlySpan<T> CreateReadOnlySpan<T>(ref readonly T first, int length) => new(in first, length);
    public static Span<byte> AsBytes<T>(Span<T> span) => Cast<T, byte>(span);
    public static ReadOnlySpan<byte> AsBytes<T>(ReadOnlySpan<T> span) => Cast<T, byte>(span);

    public static Span<TTo> Cast<TFrom, TTo>(Span<TFrom> span) =>
        new(ref Aligned<TFrom, TTo>(in span.At(0), span.Length), CastLength<TFrom, TTo>(span.Length));

    public static ReadOnlySpan<TTo> Cast<TFrom, TTo>(ReadOnlySpan<TFrom> span) =>
        new(in Aligned<TFrom, TTo>(in span.At(0), span.Length), CastLength<TFrom, TTo>(span.Length));

    public static ref T AsRef<T>(Span<byte> bytes) => ref Aligned<byte, T>(ref Start<T>(bytes), bytes.Length);
    public static ref readonly T AsRef<T>(ReadOnlySpan<byte> bytes) => ref Aligned<byte, T>(ref Start<T>(bytes), bytes.Length);
    public static T Read<T>(ReadOnlySpan<byte> bytes) => Unsafe.ReadUnaligned<T>(ref Start<T>(bytes));
    public static void Write<T>(Span<byte> bytes, in T value) => Unsafe.WriteUnaligned(ref Start<T>(bytes), value);

    public static bool TryRead<T>(ReadOnlySpan<byte> bytes, out T value)
    {
        bool fits = bytes.Length >= Op.SizeOf<T>();
        value = fits ? Read<T>(bytes) : default!;
        return fits;
    }

    public static bool TryWrite<T>(Span<byte> bytes, in T value)
    {
        bool fits = bytes.Length >= Op.SizeOf<T>();
        if (fits)
            Write(bytes, value);
        return fits;
    }

    private static ref byte Start<T>(ReadOnlySpan<byte> bytes) => ref GetReference(bytes.Slice(0, Op.SizeOf<T>()));

    // A misaligned access would destroy a GPU's context.
    private static ref TTo Aligned<TFrom, TTo>(ref readonly TFrom first, int length)
    {
        ref TTo result = ref Op.As<TFrom, TTo>(in first);
        if (Op.AlignmentOf<TTo>() > Op.AlignmentOf<TFrom>())
            Op.Check<DataMisalignedException>(CanAccess(ref result) || CastLength<TFrom, TTo>(length) == 0);
        return ref result;
    }

    [Intrinsic]
    private static extern bool CanAccess<T>(ref T place);

    private static int CastLength<TFrom, TTo>(int length)
    {
        ulong result = (ulong)(uint)length * (uint)Op.SizeOf<TFrom>() / (uint)Op.SizeOf<TTo>();
        return Op.SizeOf<TFrom>() <= Op.SizeOf<TTo>() ? (int)result : checked((int)result);
    }
}
