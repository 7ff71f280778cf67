using System.Collections.Concurrent;
using System.Numerics;
using System.Reflection;
using Cudafy.Host;
using Cudafy.Interop;

namespace Cudafy.Loops;

/// <summary>Runs loops over lambdas on one device. They choose their own grid and leave loaded modules alone.</summary>
internal sealed partial class LoopRunner(Device device)
{
    private const int MostBlocksDown = ushort.MaxValue;

    private readonly ConcurrentDictionary<LoopKey, LoopKernel> _loopKernels = new();
    private Found? _last;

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
        long count = (long)toExclusive - fromInclusive;
        int most = PieceSize(count, call.CountPieces(count), ForKernels.BlockSize, ForKernels.MostIndices);
        for (int from = fromInclusive, to; from < toExclusive; from = to)
        {
            to = EndOfPiece(from, toExclusive, most);
            var shape = new LaunchShape(Blocks(ForKernels.Origin(from), to, ForKernels.BlockSize), ForKernels.BlockSize);
            call.LaunchIterations(to - from, shape, from, to);
        }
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
        const int Threads = ForKernels.BlockSize;
        int tall = PowerOfTwo((long)toRow - fromRow, device.IsEmulator ? 1 : 4);
        int width = PowerOfTwo((long)toColumn - fromColumn, Threads / tall), height = Threads / width;
        long rows = (long)toRow - fromRow;
        int mostRows = PieceSize(rows, call.CountPieces(rows * ((long)toColumn - fromColumn)), height, MostBlocksDown * height);
        for (int top = fromRow, bottom; top < toRow; top = bottom)
        {
            bottom = EndOfPiece(top, toRow, mostRows);
            for (int left = fromColumn, right; left < toColumn; left = right)
            {
                right = EndOfPiece(left, toColumn, ForKernels.MostIndices);
                int origin = (long)right - left >= Threads ? ForKernels.Origin(left) : left;
                var shape = new LaunchShape(Blocks(origin, right, width), width) { GridY = Blocks(top, bottom, height), BlockY = height };
                call.LaunchIterations((long)(bottom - top) * (right - left), shape, top, bottom, origin, left, right);
            }
        }
        call.Finish();
    }

    private static int PieceSize(long count, int pieces, int unit, int most) => (int)Math.Min(((count - 1) / pieces / unit + 1) * unit, most);

    private static int EndOfPiece(int from, int to, int most) => (int)Math.Min((long)from + most, to);

    private static int Blocks(int from, int to, int size) => (to - from - 1) / size + 1;

    private static int PowerOfTwo(long wanted, int most) => (int)BitOperations.RoundUpToPowerOf2((uint)Math.Min(wanted, most));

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
        if (_last is not { } last || !last.Key.IsSame(key))
        {
            _last = last = new(key, _loopKernels.GetOrAdd(key, static (key, runner) => runner.Translate(key), this));
        }
        return new LoopCall(last.Kernel, first, second);
    }

    private LoopKernel Translate(LoopKey key) => new(device, new(key.Kernel, key.Lambdas, ClosureShape.Declared), forget: () =>
    {
        _loopKernels.TryRemove(key, out _);
        _last = null;
    });

    private sealed record Found(LoopKey Key, LoopKernel Kernel);

    private readonly record struct LoopKey(MethodInfo Kernel, MethodInfo? First, MethodInfo? Second, ProgramSettings Settings)
    {
        public MethodInfo[] Lambdas => First is null ? [] : Second is null ? [First] : [First, Second];

        public bool IsSame(in LoopKey other) =>
            ReferenceEquals(Kernel, other.Kernel) && ReferenceEquals(First, other.First) && ReferenceEquals(Second, other.Second) &&
                Settings == other.Settings;
    }
}
