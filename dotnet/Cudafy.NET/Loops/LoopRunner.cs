using System.Collections.Concurrent;
using System.Reflection;
using Cudafy.Host;

namespace Cudafy.Loops;

/// <summary>Runs loops over lambdas on one device. They choose their own grid and leave loaded modules alone.</summary>
internal sealed partial class LoopRunner(Device device)
{
    private readonly ConcurrentDictionary<LoopKey, LoopKernel> _loopKernels = new();
    private Found? _last;

    /// <summary>The commonest loop, which takes a shorter way than <see cref="Run"/> does.</summary>
    public ParallelLoopResult For(int fromInclusive, int toExclusive, Action<int> body)
    {
        ArgumentNullException.ThrowIfNull(body);
        if (fromInclusive >= toExclusive)
        {
            return LoopEnding.Completed;
        }
        using LoopCall call = BeginLoop(ForKernels.For, body);
        if (call.AsCSharp() is { } managed)
        {
            ForAsCSharp(managed, fromInclusive, toExclusive);
            return LoopEnding.Completed;
        }
        long count = (long)toExclusive - fromInclusive;
        long most = Math.Min(((count - 1) / call.CountPieces(count) / ForKernels.BlockSize + 1) * ForKernels.BlockSize, ForKernels.MostIndices);
        using FaultClaim claim = call.Waits ? new(device) : default;
        for (int from = fromInclusive, to; from < toExclusive; from = to)
        {
            to = (int)Math.Min(from + most, toExclusive);
            call.LaunchIterations(to - from, LoopGrid.ShapeOf(from, to), from, to);
        }
        call.Finish();
        return LoopEnding.Completed;
    }

    public ParallelLoopResult Run(Loop loop, CancellationToken cancellation = default)
    {
        cancellation.ThrowIfCancellationRequested();
        if (loop.Range.Count == 0)
        {
            return LoopEnding.Completed;
        }
        var run = new LoopRun(device, loop, BeginLoop(loop.Kernel, loop.Lambdas), cancellation);
        // Only the steps know whether this loop waits, and a claim that is not needed does no harm.
        using var claim = new FaultClaim(device);
        Pause.RunThrough(run.Steps());
        return run.Result;
    }

    public LoopCall BeginLoop(Delegate kernel, params ReadOnlySpan<Delegate> lambdas)
    {
        device.Calls.WaitForEarlier();
        return new LoopCall(KernelFor(kernel, lambdas), lambdas, isQueued: false);
    }

    // Apart, so that only this way makes a closure.
    private static void ForAsCSharp(ManagedCall managed, int from, int to) =>
        managed.Run(nameof(For), (lambdas, crew) => ManagedLoop.For(crew, from, to, (Action<int>)lambdas[0]));

    private static MethodInfo MethodOf(Delegate lambda) =>
        lambda.HasSingleTarget ? lambda.Method : throw new ArgumentException("A delegate with several targets cannot run on a device.");

    // This reads the captures, and does nothing on the device yet.
    private LoopCall BeginQueued(Delegate kernel, params ReadOnlySpan<Delegate> lambdas) => new(KernelFor(kernel, lambdas), lambdas, isQueued: true);

    private LoopKernel KernelFor(Delegate kernel, ReadOnlySpan<Delegate> lambdas)
    {
        device.RequireOpen();
        if (_last is not { } last || !last.Key.Is(kernel, lambdas))
        {
            var methods = new MethodInfo[lambdas.Length];
            for (int i = 0; i < methods.Length; i++)
            {
                methods[i] = MethodOf(lambdas[i]);
            }
            var key = new LoopKey(new(kernel.Method, methods, ClosureShape.Declared), ProgramSettings.Current);
            _last = last = new(key, _loopKernels.GetOrAdd(key, static (key, runner) => runner.Translate(key), this));
        }
        return last.Kernel;
    }

    private LoopKernel Translate(LoopKey key) => new(device, key.Spec, forget: () =>
    {
        _loopKernels.TryRemove(key, out _);
        _last = null;
    });

    private sealed record Found(LoopKey Key, LoopKernel Kernel);

    private sealed record LoopKey(KernelSpec Spec, ProgramSettings Settings)
    {
        // A kernel always takes the same number of lambdas.
        public bool Is(Delegate kernel, ReadOnlySpan<Delegate> lambdas)
        {
            bool isSame = ReferenceEquals(Spec.Method, kernel.Method) && Settings == ProgramSettings.Current;
            for (int i = 0; isSame && i < lambdas.Length; i++)
            {
                isSame = ReferenceEquals(Spec.Lambdas[i], MethodOf(lambdas[i]));
            }
            return isSame;
        }
    }
}
