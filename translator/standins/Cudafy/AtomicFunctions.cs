using Cudafy.StandIns;

namespace Cudafy.Atomics;

/// <summary>The overloads that CUDA lacks. The others are the intrinsics of their names.</summary>
public static class AtomicFunctions
{
    public static long atomicAdd(GThread thread, ref long address, long val) =>
        (long)AtomicAdd(ref Bits(ref address), (ulong)val);

    public static long atomicExch(GThread thread, ref long address, long val) =>
        (long)AtomicExch(ref Bits(ref address), (ulong)val);

    public static long atomicAnd(GThread thread, ref long address, long val) =>
        (long)AtomicAnd(ref Bits(ref address), (ulong)val);

    public static long atomicOr(GThread thread, ref long address, long val) =>
        (long)AtomicOr(ref Bits(ref address), (ulong)val);

    public static long atomicXor(GThread thread, ref long address, long val) =>
        (long)AtomicXor(ref Bits(ref address), (ulong)val);

    public static long atomicCAS(GThread thread, ref long address, long compare, long val) =>
        (long)AtomicCas(ref Bits(ref address), (ulong)compare, (ulong)val);

    public static long atomicSub(GThread thread, ref long address, long val) => atomicAdd(thread, ref address, 0 - val);
    public static ulong atomicSub(GThread thread, ref ulong address, ulong val) => AtomicAdd(ref address, 0 - val);

    [Intrinsic("AtomicAddDouble")]
    public static extern double atomicAdd(GThread thread, ref double address, double val);

    public static double atomicExch(GThread thread, ref double address, double val) =>
        Op.BitCast<ulong, double>(AtomicExch(ref Bits(ref address), Op.BitCast<double, ulong>(val)));

    public static uint atomicIncEx(GThread thread, ref uint address) => AtomicAdd(ref address, 1u);
    public static uint atomicDecEx(GThread thread, ref uint address) => AtomicSub(ref address, 1u);

    private static ref ulong Bits<T>(ref T address) => ref Op.As<T, ulong>(ref address);

    [Intrinsic] private static extern T AtomicAdd<T>(ref T address, T val);
    [Intrinsic] private static extern T AtomicSub<T>(ref T address, T val);
    [Intrinsic] private static extern T AtomicExch<T>(ref T address, T val);
    [Intrinsic] private static extern T AtomicAnd<T>(ref T address, T val);
    [Intrinsic] private static extern T AtomicOr<T>(ref T address, T val);
    [Intrinsic] private static extern T AtomicXor<T>(ref T address, T val);
    [Intrinsic] private static extern T AtomicCas<T>(ref T address, T compare, T val);
}
