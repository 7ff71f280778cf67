using System.Runtime.InteropServices;

namespace Cudafy.Atomics;

/// <summary>Atomic operations on device or shared memory. Each returns the old value, and also works as C#.</summary>
public static class AtomicFunctions
{
    /// <summary>Adds a value.</summary>
    public static int atomicAdd(this GThread thread, ref int address, int val) =>
        Update(thread, ref address, val, (old, val) => old + val);

    /// <summary>Adds a value.</summary>
    public static uint atomicAdd(this GThread thread, ref uint address, uint val) =>
        Update(thread, ref address, val, (old, val) => old + val);

    /// <summary>Adds a value.</summary>
    public static long atomicAdd(this GThread thread, ref long address, long val) =>
        Update(thread, ref address, val, (old, val) => old + val);

    /// <summary>Adds a value.</summary>
    public static ulong atomicAdd(this GThread thread, ref ulong address, ulong val) =>
        Update(thread, ref address, val, (old, val) => old + val);

    /// <summary>Adds a value.</summary>
    public static float atomicAdd(this GThread thread, ref float address, float val) =>
        Update(thread, ref address, val, (old, val) => old + val);

    /// <summary>Adds a value.</summary>
    public static double atomicAdd(this GThread thread, ref double address, double val) =>
        Update(thread, ref address, val, (old, val) => old + val);

    /// <summary>Subtracts a value.</summary>
    public static int atomicSub(this GThread thread, ref int address, int val) =>
        Update(thread, ref address, val, (old, val) => old - val);

    /// <summary>Subtracts a value.</summary>
    public static uint atomicSub(this GThread thread, ref uint address, uint val) =>
        Update(thread, ref address, val, (old, val) => old - val);

    /// <summary>Subtracts a value.</summary>
    public static long atomicSub(this GThread thread, ref long address, long val) =>
        Update(thread, ref address, val, (old, val) => old - val);

    /// <summary>Subtracts a value.</summary>
    public static ulong atomicSub(this GThread thread, ref ulong address, ulong val) =>
        Update(thread, ref address, val, (old, val) => old - val);

    /// <summary>Stores a value.</summary>
    public static int atomicExch(this GThread thread, ref int address, int val) =>
        Update(thread, ref address, val, (_, val) => val);

    /// <summary>Stores a value.</summary>
    public static uint atomicExch(this GThread thread, ref uint address, uint val) =>
        Update(thread, ref address, val, (_, val) => val);

    /// <summary>Stores a value.</summary>
    public static long atomicExch(this GThread thread, ref long address, long val) =>
        Update(thread, ref address, val, (_, val) => val);

    /// <summary>Stores a value.</summary>
    public static ulong atomicExch(this GThread thread, ref ulong address, ulong val) =>
        Update(thread, ref address, val, (_, val) => val);

    /// <summary>Stores a value.</summary>
    public static float atomicExch(this GThread thread, ref float address, float val) =>
        Update(thread, ref address, val, (_, val) => val);

    /// <summary>Stores a value.</summary>
    public static double atomicExch(this GThread thread, ref double address, double val) =>
        Update(thread, ref address, val, (_, val) => val);

    /// <summary>Keeps the smaller value.</summary>
    public static int atomicMin(this GThread thread, ref int address, int val) =>
        Update(thread, ref address, val, (old, val) => Math.Min(old, val));

    /// <summary>Keeps the smaller value.</summary>
    public static uint atomicMin(this GThread thread, ref uint address, uint val) =>
        Update(thread, ref address, val, (old, val) => Math.Min(old, val));

    /// <summary>Keeps the smaller value.</summary>
    public static long atomicMin(this GThread thread, ref long address, long val) =>
        Update(thread, ref address, val, (old, val) => Math.Min(old, val));

    /// <summary>Keeps the smaller value.</summary>
    public static ulong atomicMin(this GThread thread, ref ulong address, ulong val) =>
        Update(thread, ref address, val, (old, val) => Math.Min(old, val));

    /// <summary>Keeps the larger value.</summary>
    public static int atomicMax(this GThread thread, ref int address, int val) =>
        Update(thread, ref address, val, (old, val) => Math.Max(old, val));

    /// <summary>Keeps the larger value.</summary>
    public static uint atomicMax(this GThread thread, ref uint address, uint val) =>
        Update(thread, ref address, val, (old, val) => Math.Max(old, val));

    /// <summary>Keeps the larger value.</summary>
    public static long atomicMax(this GThread thread, ref long address, long val) =>
        Update(thread, ref address, val, (old, val) => Math.Max(old, val));

    /// <summary>Keeps the larger value.</summary>
    public static ulong atomicMax(this GThread thread, ref ulong address, ulong val) =>
        Update(thread, ref address, val, (old, val) => Math.Max(old, val));

    /// <summary>Keeps the bits that are set in both.</summary>
    public static int atomicAnd(this GThread thread, ref int address, int val) =>
        Update(thread, ref address, val, (old, val) => old & val);

    /// <summary>Keeps the bits that are set in both.</summary>
    public static uint atomicAnd(this GThread thread, ref uint address, uint val) =>
        Update(thread, ref address, val, (old, val) => old & val);

    /// <summary>Keeps the bits that are set in both.</summary>
    public static long atomicAnd(this GThread thread, ref long address, long val) =>
        Update(thread, ref address, val, (old, val) => old & val);

    /// <summary>Keeps the bits that are set in both.</summary>
    public static ulong atomicAnd(this GThread thread, ref ulong address, ulong val) =>
        Update(thread, ref address, val, (old, val) => old & val);

    /// <summary>Sets bits.</summary>
    public static int atomicOr(this GThread thread, ref int address, int val) =>
        Update(thread, ref address, val, (old, val) => old | val);

    /// <summary>Sets bits.</summary>
    public static uint atomicOr(this GThread thread, ref uint address, uint val) =>
        Update(thread, ref address, val, (old, val) => old | val);

    /// <summary>Sets bits.</summary>
    public static long atomicOr(this GThread thread, ref long address, long val) =>
        Update(thread, ref address, val, (old, val) => old | val);

    /// <summary>Sets bits.</summary>
    public static ulong atomicOr(this GThread thread, ref ulong address, ulong val) =>
        Update(thread, ref address, val, (old, val) => old | val);

    /// <summary>Flips bits.</summary>
    public static int atomicXor(this GThread thread, ref int address, int val) =>
        Update(thread, ref address, val, (old, val) => old ^ val);

    /// <summary>Flips bits.</summary>
    public static uint atomicXor(this GThread thread, ref uint address, uint val) =>
        Update(thread, ref address, val, (old, val) => old ^ val);

    /// <summary>Flips bits.</summary>
    public static long atomicXor(this GThread thread, ref long address, long val) =>
        Update(thread, ref address, val, (old, val) => old ^ val);

    /// <summary>Flips bits.</summary>
    public static ulong atomicXor(this GThread thread, ref ulong address, ulong val) =>
        Update(thread, ref address, val, (old, val) => old ^ val);

    /// <summary>Adds 1, or goes back to 0 from <paramref name="val"/> and above.</summary>
    public static uint atomicInc(this GThread thread, ref uint address, uint val) =>
        Update(thread, ref address, val, (old, val) => old >= val ? 0 : old + 1);

    /// <summary>Subtracts 1, or goes to <paramref name="val"/> from 0 and from above it.</summary>
    public static uint atomicDec(this GThread thread, ref uint address, uint val) =>
        Update(thread, ref address, val, (old, val) => old == 0 || old > val ? val : old - 1);

    /// <summary>Stores a value if the old one equals <paramref name="compare"/>.</summary>
    public static int atomicCAS(this GThread thread, ref int address, int compare, int val) =>
        Polled(thread, Interlocked.CompareExchange(ref address, val, compare));

    /// <summary>Stores a value if the old one equals <paramref name="compare"/>.</summary>
    public static uint atomicCAS(this GThread thread, ref uint address, uint compare, uint val) =>
        Polled(thread, Interlocked.CompareExchange(ref address, val, compare));

    /// <summary>Stores a value if the old one equals <paramref name="compare"/>.</summary>
    public static long atomicCAS(this GThread thread, ref long address, long compare, long val) =>
        Polled(thread, Interlocked.CompareExchange(ref address, val, compare));

    /// <summary>Stores a value if the old one equals <paramref name="compare"/>.</summary>
    public static ulong atomicCAS(this GThread thread, ref ulong address, ulong compare, ulong val) =>
        Polled(thread, Interlocked.CompareExchange(ref address, val, compare));

    /// <summary>Adds 1, wrapping.</summary>
    public static uint atomicIncEx(this GThread thread, ref uint address) => thread.atomicAdd(ref address, 1u);

    /// <summary>Subtracts 1, wrapping.</summary>
    public static uint atomicDecEx(this GThread thread, ref uint address) => thread.atomicSub(ref address, 1u);

    internal static T Update<T>(GThread? thread, ref T address, T operand, Func<T, T, T> operation)
        where T : unmanaged
    {
        T old;
        do
        {
            old = address;
        }
        while (!TryReplace(ref address, old, operation(old, operand)));
        return Polled(thread, old);
    }

    // Compares bits, since a NaN equals nothing.
    private static bool TryReplace<T>(ref T address, T old, T value)
        where T : unmanaged
    {
        var found = Interlocked.CompareExchange(ref address, value, old);
        return MemoryMarshal.AsBytes(new Span<T>(ref found)).SequenceEqual(MemoryMarshal.AsBytes(new Span<T>(ref old)));
    }

    private static T Polled<T>(GThread? thread, T result)
    {
        thread?.Peers.Poll(thread);
        return result;
    }
}
