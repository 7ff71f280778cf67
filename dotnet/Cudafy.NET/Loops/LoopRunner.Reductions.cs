using System.Numerics;
using Cudafy.Host;
using Cudafy.Interop;

namespace Cudafy.Loops;

// Reductions and prefix sums. Their lambdas capture as those of For do.
internal sealed unsafe partial class LoopRunner
{
    private readonly Spare<DeviceArray<long>> _spareTotals = new();

    /// <summary>Lets a test run, on any device, the path that a GPU takes for a long range.</summary>
    public bool AlwaysFoldsInWarps { get; init; }

    public T Reduce<T>(int fromInclusive, int toExclusive, T identity, Func<int, T> element, Func<T, T, T> combine)
        where T : unmanaged
    {
        ArgumentNullException.ThrowIfNull(combine);
        return Fold(FoldKernels.Reduce<T>, fromInclusive, toExclusive, identity, element, combine, passesOperator: true);
    }

    public T Sum<T>(int fromInclusive, int toExclusive, Func<int, T> element)
        where T : unmanaged, INumberBase<T>
    {
        if (!IsInteger<T>())
        {
            return Total(FoldKernels.Sum<T>, fromInclusive, toExclusive, element, T.Zero, FoldKernels.Plus);
        }
        return Narrowed<T>(IntegerTotal(FoldKernels.Sum<T>, fromInclusive, toExclusive, element));
    }

    /// <summary>The true total, by one of the kernels of <see cref="FoldKernels.Sum"/>.</summary>
    public Int128 IntegerTotal<T>(Delegate kernel, int from, int to, Func<int, T> element)
        where T : unmanaged, INumberBase<T>
    {
        if (sizeof(T) == sizeof(long))
        {
            return Total(kernel, from, to, element, default(WideTotal), (total, value) => total + WideTotal.Of(value)).Value;
        }
        return Widened<T>(Total(kernel, from, to, element, 0L, (total, value) => total + long.CreateTruncating(value)));
    }

    public T Min<T>(int fromInclusive, int toExclusive, Func<int, T> element)
        where T : unmanaged, INumber<T>
    {
        ArgumentOutOfRangeException.ThrowIfLessThanOrEqual(toExclusive, fromInclusive);
        return Fold(FoldKernels.Min<T>, fromInclusive, toExclusive, T.CreateSaturating(double.PositiveInfinity), element, T.Min);
    }

    public T Max<T>(int fromInclusive, int toExclusive, Func<int, T> element)
        where T : unmanaged, INumber<T>
    {
        ArgumentOutOfRangeException.ThrowIfLessThanOrEqual(toExclusive, fromInclusive);
        return Fold(FoldKernels.Max<T>, fromInclusive, toExclusive, T.CreateSaturating(double.NegativeInfinity), element, T.Max);
    }

    public void PrefixSum<T>(DeviceArray<T> source, DeviceArray<T> destination, bool inclusive)
        where T : unmanaged, INumber<T>
    {
        RequireScannable(source, destination);
        device.RefuseRecording("A prefix sum");
        Pause.RunThrough(PrefixSumSteps(source, destination, inclusive));
    }

    private IEnumerable<Pause> PrefixSumSteps<T>(DeviceArray<T> source, DeviceArray<T> destination, bool inclusive)
        where T : unmanaged, INumber<T>
    {
        if (source.Length == 0)
        {
            yield break;
        }
        // Check mode runs the GPU's kernel, so that a machine with no GPU still tests it.
        bool inRuns = device.IsEmulator && device.EmulatorMode != eEmulatorMode.Check;
        using LoopCall call = inRuns ? BeginLoop(ScanKernels.PrefixSumInRuns<T>) : BeginLoop(ScanKernels.PrefixSum<T>);
        if (call.RunsAsCSharp)
        {
            PrefixSumAsCSharp(source, destination, inclusive);
            yield break;
        }
        using DeviceArray<int> wrapped = device.CreateArray<int>(1);
        if (inRuns)
        {
            using DeviceArray<T> sums = device.CreateArray<T>(Math.Min(ScanKernels.Tiles(source.Length), 4 * device.Multiprocessors));
            call.Launch(new LaunchShape(sums.Length, 1), source, destination, inclusive, sums, false, wrapped);
            call.Launch(new LaunchShape(sums.Length, 1), source, destination, inclusive, sums, true, wrapped);
        }
        else
        {
            using DeviceArray<ulong> states = device.CreateArray<ulong>(ScanKernels.StateWords<T>(source.Length));
            call.Launch(new LaunchShape(ScanKernels.Tiles(source.Length), ScanKernels.BlockSize), source, destination, inclusive, states, wrapped);
        }
        yield return Pause.ForDevice;
        if (IsInteger<T>() && wrapped.ToArray()[0] != 0)
        {
            throw Overflow<T>("A prefix sum");
        }
    }

    private static bool IsInteger<T>() => typeof(T).IsPrimitive && typeof(T) != typeof(float) && typeof(T) != typeof(double);

    private static Int128 Widened<T>(long total) => typeof(T) == typeof(uint) ? (Int128)(ulong)total : total;

    private static T Narrowed<T>(Int128 total)
        where T : INumberBase<T>
    {
        T result = T.CreateTruncating(total);
        return Int128.CreateTruncating(result) == total ? result : throw Overflow<T>($"The sum, {total},");
    }

    private static OverflowException Overflow<T>(string what) =>
        new($"{what} does not fit a {typeof(T)}. Use a wider type; Reduce with (a, b) => a + b wraps.");

    private static void PrefixSumAsCSharp<T>(DeviceArray<T> source, DeviceArray<T> destination, bool inclusive)
        where T : unmanaged, INumber<T>
    {
        T[] values = source.ToArray();
        int[] wrapped = [0];
        ScanKernels.ScanRun(values, values, 0, values.Length, T.Zero, inclusive, wrapped);
        destination.CopyFrom(values);
        if (wrapped[0] != 0)
        {
            throw Overflow<T>("A prefix sum");
        }
    }

    private static TTotal FoldAsCSharp<T, TTotal>(
        LoopCall call, string name, int from, int to, TTotal result, Func<int, T> element, Func<TTotal, T, TTotal> combine)
    {
        call.RunAsCSharp(name, from, to, i => result = combine(result, element(i)));
        return result;
    }

    private void RequireScannable<T>(DeviceArray<T> source, DeviceArray<T> destination)
        where T : unmanaged
    {
        ArgumentNullException.ThrowIfNull(source);
        ArgumentNullException.ThrowIfNull(destination);
        long apart = Math.Abs(device.GetDeviceMemory(source).Address - device.GetDeviceMemory(destination).Address);
        string? problem =
            sizeof(T) > sizeof(ulong) ? $"A prefix sum takes numbers of up to 8 bytes, and so no {typeof(T)}."
            : source.Length != destination.Length ? $"The source has {source.Length} elements, but the destination has {destination.Length}."
            : apart != 0 && apart < (long)source.Length * sizeof(T) ? "The destination overlaps the source in part."
            : null;
        if (problem is not null)
        {
            throw new ArgumentException(problem, nameof(destination));
        }
    }

    // Where every multiprocessor still has its fill of threads when each takes several elements. A CPU gains nothing by it.
    private bool FoldsInWarps(int from, int to) =>
        AlwaysFoldsInWarps || (!device.IsEmulator && (long)to - from >= device.Multiprocessors * 2048L * Wide.Elements);

    private T Fold<T>(
        Delegate kernel, int from, int to, T identity, Func<int, T> element, Func<T, T, T> combine, bool passesOperator = false)
        where T : unmanaged
    {
        ArgumentNullException.ThrowIfNull(element);
        device.RefuseRecording("A reduction");
        if (from >= to)
        {
            return identity;
        }
        using LoopCall call = passesOperator ? BeginLoop(kernel, element, combine) : BeginLoop(kernel, element);
        return call.RunsAsCSharp
            ? FoldAsCSharp(call, kernel.Method.Name, from, to, identity, element, combine)
            : RunFold<T, T>(call, from, to, identity);
    }

    private TTotal Total<T, TTotal>(Delegate kernel, int from, int to, Func<int, T> element, TTotal zero, Func<TTotal, T, TTotal> add)
        where TTotal : unmanaged
    {
        ArgumentNullException.ThrowIfNull(element);
        device.RefuseRecording("A reduction");
        if (from >= to)
        {
            return zero;
        }
        using LoopCall call = BeginLoop(kernel, element);
        return call.RunsAsCSharp
            ? FoldAsCSharp(call, nameof(Sum), from, to, zero, element, add)
            : RunFold<TTotal, long>(call, from, to);
    }

    private TTotal RunFold<TTotal, TStored>(LoopCall call, int from, int to, params ReadOnlySpan<object> others)
        where TTotal : unmanaged
        where TStored : unmanaged
    {
        FoldPlan plan = PlanFold(from, to);
        DeviceArray<TStored> partials = TakeScratch<TStored>(plan.Blocks * StoredPerTotal<TTotal, TStored>());
        using var scratch = new Scratch(this, partials);
        LaunchFold(call, plan, others, partials);
        call.Finish();
        return ReadTotal<TTotal, TStored>(partials);
    }

    private FoldPlan PlanFold(int from, int to) => FoldsInWarps(from, to)
        ? FoldPlan.ForWarps(from, to, 16 * device.Multiprocessors)
        : FoldPlan.ForThreads(FoldSource.ThreadRuns, from, to, 8 * device.Multiprocessors);

    // The kernel takes a plan, any other arguments, and an array that holds a total for each block.
    private static void LaunchFold(LoopCall call, FoldPlan plan, ReadOnlySpan<object> others, object partials)
    {
        call.Launch(new LaunchShape(plan.Blocks, FoldKernels.BlockSize), [plan, .. others, partials]);
        if (plan.Blocks > 1)
        {
            call.Launch(new LaunchShape(1, FoldKernels.BlockSize), [plan.Finish(), .. others, partials]);
        }
    }

    private static int StoredPerTotal<TTotal, TStored>()
        where TTotal : unmanaged
        where TStored : unmanaged => (sizeof(TTotal) - 1) / sizeof(TStored) + 1;

    private TTotal ReadTotal<TTotal, TStored>(DeviceArray<TStored> partials)
        where TTotal : unmanaged
        where TStored : unmanaged
    {
        int each = StoredPerTotal<TTotal, TStored>();
        TStored* result = stackalloc TStored[each];
        device.Download(partials.Memory, 0, result, each);
        return *(TTotal*)result;
    }

    private DeviceArray<T> TakeScratch<T>(int length)
        where T : unmanaged
    {
        IDisposable? spare = typeof(T) == typeof(long) ? _spareTotals.Take() : null;
        if (spare is DeviceArray<T> array && array.Length >= length)
        {
            return array;
        }
        spare?.Dispose();
        return new DeviceArray<T>(device.AllocateMemory(ElementType.Of<T>(), length));
    }

    // A sum's array is kept for the next, since to allocate and free it takes longer than a launch.
    private readonly struct Scratch(LoopRunner runner, IDisposable array) : IDisposable
    {
        public void Dispose()
        {
            if (array is DeviceArray<long> totals)
            {
                runner._spareTotals.Give(totals);
            }
            else
            {
                array.Dispose();
            }
        }
    }
}
