using Cudafy.StandIns;

namespace System.Threading;

/// <summary>Not static, so that it can list an interface for each type of operand.</summary>
public sealed class Interlocked :
    IAtomicArithmetic<int>, IAtomicArithmetic<uint>, IAtomicArithmetic<long>, IAtomicArithmetic<ulong>,
    IAtomicExchange<sbyte>, IAtomicExchange<byte>, IAtomicExchange<short>, IAtomicExchange<ushort>,
    IAtomicExchange<nint>, IAtomicExchange<nuint>, IAtomicExchange<float>, IAtomicExchange<double>
{
    [Intrinsic("ThreadFence")] public static extern void MemoryBarrier();

    public static T Exchange<T>(ref T location, T value) =>
        typeof(T).IsValueType && !typeof(T).IsPrimitive && !typeof(T).IsEnum
            ? throw new NotSupportedException()
            : Atomic.Exchange(ref location, value);

    public static T CompareExchange<T>(ref T location, T value, T comparand) =>
        typeof(T).IsValueType && !typeof(T).IsPrimitive && !typeof(T).IsEnum
            ? throw new NotSupportedException()
            : Atomic.CompareExchange(ref location, value, comparand);
}

public sealed class Volatile :
    IVolatileAccess<bool>, IVolatileAccess<sbyte>, IVolatileAccess<byte>, IVolatileAccess<short>,
    IVolatileAccess<ushort>, IVolatileAccess<int>, IVolatileAccess<uint>, IVolatileAccess<long>,
    IVolatileAccess<ulong>, IVolatileAccess<nint>, IVolatileAccess<nuint>, IVolatileAccess<float>,
    IVolatileAccess<double>
{
    public static void ReadBarrier() => Interlocked.MemoryBarrier();
    public static void WriteBarrier() => Interlocked.MemoryBarrier();
}

public static class Thread
{
    public static void MemoryBarrier() => Interlocked.MemoryBarrier();
}

internal interface IAtomicExchange<T>
{
    static T Exchange(ref T location, T value) => Atomic.Exchange(ref location, value);

    static T CompareExchange(ref T location, T value, T comparand) =>
        Atomic.CompareExchange(ref location, value, comparand);
}

internal interface IAtomicArithmetic<T> : IAtomicExchange<T>
{
    static T Add(ref T location, T value) => Op.Add(Atomic.Add(ref location, value), value);
    static T Increment(ref T location) => Add(ref location, Number.Of<T>(1));
    static T Decrement(ref T location) => Add(ref location, Number.Of<T>(-1));
    static T And(ref T location, T value) => Atomic.And(ref location, value);
    static T Or(ref T location, T value) => Atomic.Or(ref location, value);

    static T Read(ref readonly T location)
    {
        Interlocked.MemoryBarrier();
        return Atomic.Read(in location);
    }
}

internal interface IVolatileAccess<T>
{
    static T Read(ref readonly T location) => Atomic.Read(in location);
    static void Write(ref T location, T value) => Atomic.Write(ref location, value);
}

/// <summary>Each gives the old value. Unlike CUDA's atomics, they also order the thread's other accesses.</summary>
internal static class Atomic
{
    [Intrinsic("InterlockedAdd")]
    public static extern T Add<T>(ref T location, T value);

    [Intrinsic("InterlockedAnd")]
    public static extern T And<T>(ref T location, T value);

    [Intrinsic("InterlockedOr")]
    public static extern T Or<T>(ref T location, T value);

    [Intrinsic("InterlockedExchange")]
    public static extern T Exchange<T>(ref T location, T value);

    [Intrinsic("InterlockedCompareExchange")]
    public static extern T CompareExchange<T>(ref T location, T value, T comparand);

    [Intrinsic("VolatileRead")]
    public static extern T Read<T>(ref readonly T location);

    [Intrinsic("VolatileWrite")]
    public static extern void Write<T>(ref T location, T value);
}
