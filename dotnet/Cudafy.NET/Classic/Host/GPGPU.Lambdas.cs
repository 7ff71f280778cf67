using System.Numerics;
using Cudafy.Loops;

namespace Cudafy.Host;

// Loops and reductions over lambdas, and the arrays that they work on. The build step finds their calls by the attribute.
public abstract partial class GPGPU
{
    /// <summary>Makes an array of zeros on this device.</summary>
    public DeviceArray<T> CreateArray<T>(int length)
        where T : unmanaged
    {
        ArgumentOutOfRangeException.ThrowIfNegative(length);
        return Core.CreateArray<T>(length).Leased();
    }

    /// <summary>Makes an array on this device that holds a copy of the values.</summary>
    public DeviceArray<T> CreateArray<T>(ReadOnlySpan<T> values)
        where T : unmanaged
    {
        Core.RefuseRecording("A copy from a span");
        var array = new DeviceArray<T>(Core.AllocateMemory(ElementType.Of<T>(), values.Length)).Leased();
        array.CopyFrom(values);
        return array;
    }

    /// <summary>
    /// Runs <paramref name="body"/> for each index on this device, in no particular order. What it captures is read
    /// now. Host arrays are copied in, and those that it writes hold their results on return.
    /// </summary>
    /// <exception cref="CudafyLanguageException">The lambda, or something that it captures, cannot go to a device.</exception>
    [LambdaKernel(typeof(ForKernels), nameof(ForKernels.For))]
    public void For(int fromInclusive, int toExclusive, Action<int> body) => _loops.For(fromInclusive, toExclusive, body);

    /// <summary>
    /// Runs <paramref name="body"/> for each row and column, as <see cref="For(int, int, Action{int})"/> does for
    /// each index. Neighbouring threads get neighbouring columns, so use the column as an array's last index.
    /// </summary>
    [LambdaKernel(typeof(ForKernels), nameof(ForKernels.For2D))]
    public void For(int fromRow, int toRow, int fromColumn, int toColumn, Action<int, int> body) =>
        _loops.For(fromRow, toRow, fromColumn, toColumn, body);

    /// <summary>Combines the elements for a range of indices, in order but in any grouping, and waits for the result.</summary>
    /// <param name="fromInclusive">The first index.</param>
    /// <param name="toExclusive">One past the last index.</param>
    /// <param name="identity">A value that changes nothing it is combined with; the result of an empty range.</param>
    /// <param name="element">Gives the element for an index. It runs once for each.</param>
    /// <param name="combine">An associative operator. It need not be commutative.</param>
    [LambdaKernel(typeof(FoldKernels), nameof(FoldKernels.Reduce))]
    public T Reduce<T>(int fromInclusive, int toExclusive, T identity, Func<int, T> element, Func<T, T, T> combine)
        where T : unmanaged => _loops.Reduce(fromInclusive, toExclusive, identity, element, combine);

    /// <summary>The sum of the elements for a range of indices.</summary>
    /// <exception cref="OverflowException">The elements are integers, and their true total does not fit their type.</exception>
    [LambdaKernel(typeof(FoldKernels), nameof(FoldKernels.Sum))]
    public T Sum<T>(int fromInclusive, int toExclusive, Func<int, T> element)
        where T : unmanaged, INumberBase<T> => _loops.Sum(fromInclusive, toExclusive, element);

    /// <summary>The sum of the elements for a range of indices, in a type that holds any total.</summary>
    [LambdaKernel(typeof(FoldKernels), nameof(FoldKernels.SumBytes))]
    public long Sum(int fromInclusive, int toExclusive, Func<int, byte> element) =>
        (long)_loops.IntegerTotal(FoldKernels.SumBytes, fromInclusive, toExclusive, element);

    /// <summary>The sum of the elements for a range of indices, in a type that holds any total.</summary>
    [LambdaKernel(typeof(FoldKernels), nameof(FoldKernels.SumSBytes))]
    public long Sum(int fromInclusive, int toExclusive, Func<int, sbyte> element) =>
        (long)_loops.IntegerTotal(FoldKernels.SumSBytes, fromInclusive, toExclusive, element);

    /// <summary>The sum of the elements for a range of indices, in a type that holds any total.</summary>
    [LambdaKernel(typeof(FoldKernels), nameof(FoldKernels.SumShorts))]
    public long Sum(int fromInclusive, int toExclusive, Func<int, short> element) =>
        (long)_loops.IntegerTotal(FoldKernels.SumShorts, fromInclusive, toExclusive, element);

    /// <summary>The sum of the elements for a range of indices, in a type that holds any total.</summary>
    [LambdaKernel(typeof(FoldKernels), nameof(FoldKernels.SumUShorts))]
    public long Sum(int fromInclusive, int toExclusive, Func<int, ushort> element) =>
        (long)_loops.IntegerTotal(FoldKernels.SumUShorts, fromInclusive, toExclusive, element);

    /// <summary>The least of the elements for a range of indices, or NaN if one is.</summary>
    /// <exception cref="ArgumentOutOfRangeException">The range is empty.</exception>
    [LambdaKernel(typeof(FoldKernels), nameof(FoldKernels.Min))]
    public T Min<T>(int fromInclusive, int toExclusive, Func<int, T> element)
        where T : unmanaged, INumber<T> => _loops.Min(fromInclusive, toExclusive, element);

    /// <summary>The greatest of the elements for a range of indices, or NaN if one is.</summary>
    /// <exception cref="ArgumentOutOfRangeException">The range is empty.</exception>
    [LambdaKernel(typeof(FoldKernels), nameof(FoldKernels.Max))]
    public T Max<T>(int fromInclusive, int toExclusive, Func<int, T> element)
        where T : unmanaged, INumber<T> => _loops.Max(fromInclusive, toExclusive, element);

    /// <summary>Sets each element of the destination to the sum of the source up to that index.</summary>
    /// <param name="source">The numbers, of up to 8 bytes each.</param>
    /// <param name="destination">The source itself, or an array of its length that does not overlap it.</param>
    /// <param name="inclusive">Whether a sum takes in the element at its own index. If not, the first sum is 0.</param>
    /// <exception cref="OverflowException">A sum of integers does not fit. The destination then holds wrapped sums.</exception>
    [LambdaKernel(typeof(ScanKernels), nameof(ScanKernels.PrefixSum), nameof(ScanKernels.PrefixSumInRuns))]
    public void PrefixSum<T>(DeviceArray<T> source, DeviceArray<T> destination, bool inclusive = true)
        where T : unmanaged, INumber<T> => _loops.PrefixSum(source, destination, inclusive);
}
