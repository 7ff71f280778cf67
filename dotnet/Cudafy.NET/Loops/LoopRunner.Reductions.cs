using System.Numerics;
using Cudafy.Host;
using Cudafy.Interop;

namespace Cudafy.Loops;

// Reductions and prefix sums. Their lambdas capture as those of For do.
internal sealed unsafe partial class LoopRunner
{
    /// <summary>Lets a test run, on any device, the path that a GPU takes for a long range.</summary>
    public bool AlwaysFoldsInWarps { get; init; }

    public T Reduce<T>(int fromInclusive, int toExclusive, T identity, Func<int, T> element, Func<T, T, T> combine)
        where T : unmanaged
    {
        ArgumentNullException.ThrowIfNull(combine);
        return Fold(FoldKernels.Reduce<T>, fromInclusive, toExclusive, identity, element, combine, passesOperator: true);
    }

    public T Sum<T>(int fromInclusive, int toExclusive, Func<int, T> element)
        where T : unmanaged, INumberBase<T> =>
        Fold(FoldKernels.Sum<T>, fromInclusive, toExclusive, T.Zero, element, (a, b) => a + b);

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
        if (source.Length == 0)
        {
            return;
        }
        // Check mode runs the GPU's kernel, so that a machine with no GPU still tests it.
        bool inRuns = device.IsEmulator && device.EmulatorMode != eEmulatorMode.Check;
        using LoopCall call = inRuns ? BeginLoop(ScanKernels.PrefixSumInRuns<T>) : BeginLoop(ScanKernels.PrefixSum<T>);
        if (call.RunsAsCSharp)
        {
            PrefixSumAsCSharp(source, destination, inclusive);
            return;
        }
        if (inRuns)
        {
            using DeviceArray<T> sums = device.CreateArray<T>(Math.Min(ScanKernels.Tiles(source.Length), 4 * device.Multiprocessors));
            call.Launch(new LaunchShape(sums.Length, 1), source, destination, inclusive, sums, false);
            call.Launch(new LaunchShape(sums.Length, 1), source, destination, inclusive, sums, true);
            return;
        }
        using DeviceArray<ulong> states = device.CreateArray<ulong>(ScanKernels.StateWords<T>(source.Length));
        call.Launch(new LaunchShape(ScanKernels.Tiles(source.Length), ScanKernels.BlockSize), source, destination, inclusive, states);
    }

    private static void PrefixSumAsCSharp<T>(DeviceArray<T> source, DeviceArray<T> destination, bool inclusive)
        where T : unmanaged, INumber<T>
    {
        T[] values = source.ToArray();
        T sum = T.Zero;
        foreach (ref T value in values.AsSpan())
        {
            T next = sum + value;
            (value, sum) = (inclusive ? next : sum, next);
        }
        destination.CopyFrom(values);
    }

    private static T FoldAsCSharp<T>(LoopCall call, string name, int from, int to, T result, Func<int, T> element, Func<T, T, T> combine)
    {
        call.RunAsCSharp(name, from, to, i => result = combine(result, element(i)));
        return result;
    }

    private void RequireScannable<T>(DeviceArray<T> source, DeviceArray<T> destination)
        where T : unmanaged
    {
        ArgumentNullException.ThrowIfNull(source);
        ArgumentNullException.ThrowIfNull(destination);
        long apart = Math.Abs(device.GetDeviceMemory(source).Pointer - device.GetDeviceMemory(destination).Pointer);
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
        using LoopCall call = BeginLoop(kernel, element, passesOperator ? combine : null);
        if (call.RunsAsCSharp)
        {
            return FoldAsCSharp(call, kernel.Method.Name, from, to, identity, element, combine);
        }

        FoldPlan plan = FoldsInWarps(from, to)
            ? FoldPlan.ForWarps(from, to, 16 * device.Multiprocessors)
            : FoldPlan.ForThreads(FoldSource.ThreadRuns, from, to, 8 * device.Multiprocessors);
        using var partials = new DeviceArray<T>(device.AllocateMemory(ElementType.Of<T>(), plan.Blocks));
        call.Launch(new LaunchShape(plan.Blocks, FoldKernels.BlockSize), plan, identity, partials);
        if (plan.Blocks > 1)
        {
            call.Launch(new LaunchShape(1, FoldKernels.BlockSize), plan.Finish(), identity, partials);
        }
        T result;
        device.Download(partials.Memory, 0, &result, 1);
        call.Finish();
        return result;
    }
}
