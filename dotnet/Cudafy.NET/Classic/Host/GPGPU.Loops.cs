using System.Collections.Concurrent;
using System.Numerics;
using System.Reflection;
using Cudafy.Interop;
using Cudafy.Loops;
using Cudafy.Translator;

namespace Cudafy.Host;

// Loops over lambdas, and the arrays that they work on. These choose their own grid and leave loaded modules alone.
public abstract partial class GPGPU
{
    private readonly ConcurrentDictionary<LoopKey, LoopKernel> _loopKernels = new();

    private int Multiprocessors => field > 0 ? field : field = Math.Max(1, GetDeviceProperties().MultiProcessorCount);

    /// <summary>Makes an array of zeros on this device.</summary>
    public DeviceArray<T> CreateArray<T>(int length)
        where T : unmanaged
    {
        ArgumentOutOfRangeException.ThrowIfNegative(length);
        DevicePtrEx memory = AllocateMemory(ElementType.Of<T>(), length);
        Native.cudafy_array_clear(Handle, memory.Id, 0, length, 0).Check();
        return new DeviceArray<T>(memory);
    }

    /// <summary>Makes an array on this device that holds a copy of the values.</summary>
    public DeviceArray<T> CreateArray<T>(ReadOnlySpan<T> values)
        where T : unmanaged
    {
        RefuseRecording("A copy from a span");
        var array = new DeviceArray<T>(AllocateMemory(ElementType.Of<T>(), values.Length));
        array.CopyFrom(values);
        return array;
    }

    /// <summary>
    /// Runs <paramref name="body"/> for each index on this device, in no particular order. What it captures is read
    /// now. Host arrays are copied in, and those that it writes hold their results on return.
    /// </summary>
    /// <exception cref="CudafyLanguageException">The lambda, or something that it captures, cannot go to a device.</exception>
    [LambdaKernel(typeof(ForKernels), nameof(ForKernels.For))]
    public void For(int fromInclusive, int toExclusive, Action<int> body)
    {
        ArgumentNullException.ThrowIfNull(body);
        if (fromInclusive >= toExclusive)
        {
            return;
        }
        using LoopCall call = BeginLoop(ForKernels.For, body);
        if (call.RunsAsCSharp)
        {
            LoopCall.RunAsCSharp(nameof(For), fromInclusive, toExclusive, body);
            return;
        }
        int perThread = FillsGpu(fromInclusive, toExclusive) ? Wide.Elements : 1;
        int blocks = ForKernels.Blocks(fromInclusive, toExclusive, perThread);
        call.Launch(new LaunchShape(blocks, ForKernels.BlockSize), fromInclusive, toExclusive, perThread);
        call.Finish();
    }

    /// <summary>
    /// Runs <paramref name="body"/> for each row and column, as <see cref="For(int, int, Action{int})"/> does for
    /// each index. Neighbouring threads get neighbouring columns, so use the column as an array's last index.
    /// </summary>
    [LambdaKernel(typeof(ForKernels), nameof(ForKernels.For2D))]
    public void For(int fromRow, int toRow, int fromColumn, int toColumn, Action<int, int> body)
    {
        ArgumentNullException.ThrowIfNull(body);
        if (fromRow >= toRow || fromColumn >= toColumn)
        {
            return;
        }
        using LoopCall call = BeginLoop(ForKernels.For2D, body);
        if (call.RunsAsCSharp)
        {
            RunRowsAsCSharp(fromRow, toRow, fromColumn, toColumn, body);
            return;
        }

        // A GPU's blocks are tiles, which share neighbours through the cache. A CPU's follow its vectors along a row.
        const uint Threads = ForKernels.BlockSize;
        uint rows = (uint)(toRow - fromRow), columns = (uint)(toColumn - fromColumn);
        uint tall = BitOperations.RoundUpToPowerOf2(Math.Min(rows, IsEmulator ? 1u : 4));
        uint width = BitOperations.RoundUpToPowerOf2(Math.Min(columns, Threads / tall)), height = Threads / width;
        uint across = (columns - 1) / width + 1;
        long blocks = (long)across * ((rows - 1) / height + 1);
        if (blocks > int.MaxValue)
        {
            throw new ArgumentOutOfRangeException(nameof(toRow), $"{rows} rows of {columns} columns are too many for one loop.");
        }
        var shape = new LaunchShape((int)blocks, (int)width) { BlockY = (int)height };
        call.Launch(shape, fromRow, rows, fromColumn, columns, across);
        call.Finish();
    }

    private static void RunRowsAsCSharp(int fromRow, int toRow, int fromColumn, int toColumn, Action<int, int> body)
    {
        for (int row = fromRow; row < toRow; row++)
        {
            LoopCall.RunAsCSharp(nameof(For), fromColumn, toColumn, column => body(row, column));
        }
    }

    private static MethodInfo? LambdaOf(Delegate? lambda) => lambda is null || lambda.HasSingleTarget
        ? lambda?.Method
        : throw new ArgumentException("A delegate with several targets cannot run on a device.");

    // Whether every multiprocessor still has its fill of threads when each takes several elements.
    private bool FillsGpu(int from, int to) => !IsEmulator && (long)to - from >= Multiprocessors * 2048L * Wide.Elements;

    private LoopCall BeginLoop(Delegate kernel, Delegate? first = null, Delegate? second = null)
    {
        RequireOpen();
        var settings = new LoopSettings(
            CudafyTranslator.FloatMode, CudafyTranslator.Checks, CudafyTranslator.GenerateLineInfo, CudafyTranslator.GenerateDebug);
        var key = new LoopKey(kernel.Method, LambdaOf(first), LambdaOf(second), settings);
        LoopKernel found = _loopKernels.GetOrAdd(key, static (key, device) => new(device, key.Kernel, key.Lambdas), this);
        return new LoopCall(found, first, second);
    }

    private readonly record struct LoopSettings(eFloatMode? FloatMode, bool? Checks, bool? LineInfo, bool Debug);

    private readonly record struct LoopKey(MethodInfo Kernel, MethodInfo? First, MethodInfo? Second, LoopSettings Settings)
    {
        public MethodInfo[] Lambdas => First is null ? [] : Second is null ? [First] : [First, Second];
    }
}
