using System.Collections.Concurrent;
using System.Numerics;
using System.Reflection;
using Cudafy.Host;
using Cudafy.Interop;

namespace Cudafy.Loops;

/// <summary>Runs loops over lambdas on one device. They choose their own grid and leave loaded modules alone.</summary>
internal sealed partial class LoopRunner(Device device)
{
    private readonly ConcurrentDictionary<LoopKey, LoopKernel> _loopKernels = new();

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
            call.RunAsCSharp(nameof(For), fromInclusive, toExclusive, body);
            return;
        }
        call.Launch(new LaunchShape(ForKernels.Blocks(fromInclusive, toExclusive), ForKernels.BlockSize), fromInclusive, toExclusive);
        call.Finish();
    }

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
            RunRowsAsCSharp(call, fromRow, toRow, fromColumn, toColumn, body);
            return;
        }

        // A GPU's blocks are tiles, which share neighbours through the cache. A CPU's follow its vectors along a row.
        const uint Threads = ForKernels.BlockSize;
        uint rows = (uint)(toRow - fromRow), columns = (uint)(toColumn - fromColumn);
        uint tall = BitOperations.RoundUpToPowerOf2(Math.Min(rows, device.IsEmulator ? 1u : 4));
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

    private static void RunRowsAsCSharp(LoopCall call, int fromRow, int toRow, int fromColumn, int toColumn, Action<int, int> body)
    {
        for (int row = fromRow; row < toRow; row++)
        {
            call.RunAsCSharp(nameof(For), fromColumn, toColumn, column => body(row, column), row);
        }
    }

    private static MethodInfo? LambdaOf(Delegate? lambda) => lambda switch
    {
        { HasSingleTarget: false } => throw new ArgumentException("A delegate with several targets cannot run on a device."),
        _ => lambda?.Method,
    };

    private LoopCall BeginLoop(Delegate kernel, Delegate? first = null, Delegate? second = null)
    {
        device.RequireOpen();
        var key = new LoopKey(kernel.Method, LambdaOf(first), LambdaOf(second), ProgramSettings.Current);
        return new LoopCall(_loopKernels.GetOrAdd(key, static (key, runner) => runner.Translate(key), this), first, second);
    }

    private LoopKernel Translate(LoopKey key) =>
        new(device, new(key.Kernel, key.Lambdas, ClosureShape.Declared), forget: () => _loopKernels.TryRemove(key, out _));

    private readonly record struct LoopKey(MethodInfo Kernel, MethodInfo? First, MethodInfo? Second, ProgramSettings Settings)
    {
        public MethodInfo[] Lambdas => First is null ? [] : Second is null ? [First] : [First, Second];
    }
}
