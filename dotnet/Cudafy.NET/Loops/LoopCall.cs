using Cudafy.Host;
using Cudafy.Interop;
using Cudafy.Managed;

namespace Cudafy.Loops;

/// <summary>One call of a loop: the kernel for what its lambdas capture now, and those values.</summary>
internal sealed class LoopCall : IDisposable
{
    private readonly bool _isQueued;
    private LoopKernel _kernel;
    private CapturedValues? _captured;
    private Action? _begin;
    private LoadedKernel? _loaded;

    public LoopCall(LoopKernel declared, ReadOnlySpan<Delegate> lambdas, bool isQueued)
    {
        (_kernel, _isQueued) = (declared, isQueued);
        if (isQueued && declared.For(lambdas, out object?[] values) is { WalksObjects: true } kernel)
        {
            _begin = BeginLater(lambdas.ToArray(), kernel.Captures.All.ToDictionary(capture => capture.Key, capture => values[capture.Index]));
        }
        else
        {
            Begin(lambdas, null);
        }
    }

    /// <summary>Ask this first, in the call's turn: whether to use <c>RunAsCSharp</c> instead of <see cref="Launch"/>.</summary>
    public bool RunsAsCSharp
    {
        get
        {
            Interlocked.Exchange(ref _begin, null)?.Invoke();
            return field;
        }
        private set;
    }

    private CapturedValues Captured => _captured!;

    /// <summary>Runs the loop in order on this thread, where a debugger can step through it.</summary>
    public void RunAsCSharp(string name, int from, int to, Action<int> body)
    {
        int i = from;
        RunAsCSharp(name, () => [i], () =>
        {
            for (; i < to; i++)
            {
                body(i);
            }
        });
    }

    /// <summary>The same for any loop, which can tell the indices that it has come to.</summary>
    public void RunAsCSharp(string name, Func<long[]> current, Action loop)
    {
        using DeviceStatics? statics = _kernel.ReadsMarkedFields ? new(_kernel.Prepare().Program) : null;
        if (KernelCode.Run(static loop => loop(), loop) is { } cause)
        {
            IEnumerable<string> nulls = cause is NullReferenceException ? _kernel.Captures.NullNames : [];
            long[] indices = current();
            string round = indices switch
            {
                [] => "outside the body",
                [long index] => $"loop index {index}",
                _ => $"loop index ({string.Join(", ", indices)})",
            };
            throw KernelCode.Fault(cause, name, round + string.Concat(nulls.Select(capture => $", the captured '{capture}' is null")), indices);
        }
    }

    /// <summary>Into how many launches to cut so many iterations, so that host arrays travel while the kernel runs.</summary>
    public int CountPieces(long iterations)
    {
        Prepare();
        return Captured.Traffic?.CountPieces(iterations) ?? 1;
    }

    /// <summary>Launches the kernel with its own arguments, and then the captured ones, at the latest in <see cref="Finish"/>.</summary>
    public void Launch(in LaunchShape shape, params ReadOnlySpan<object> own) => LaunchIterations(0, shape, own);

    /// <summary>The same, for a launch that calls the lambda so many times.</summary>
    public void LaunchIterations(long iterations, in LaunchShape shape, params ReadOnlySpan<object> own)
    {
        LoadedKernel loaded = Prepare();
        if (Captured.Traffic is { } traffic)
        {
            traffic.Add(loaded, shape, Captured.Arguments(own), iterations);
        }
        else
        {
            _kernel.Device.Run(loaded, shape, Captured.Arguments(own));
        }
    }

    /// <summary>For a loop that decides its launches as it goes. Its host arrays travel once, around them all.</summary>
    /// <param name="whole">One launch that would touch all that they may, if there is such a one.</param>
    /// <param name="parts">Steps that call <see cref="LaunchPart"/>.</param>
    /// <returns>The steps to take before <see cref="Finishing"/>.</returns>
    public IEnumerable<Pause> LaunchInParts((LaunchShape Shape, object[] Own)? whole, IEnumerable<Pause> parts)
    {
        LoadedKernel loaded = Prepare();
        if (Captured.Traffic is not { } traffic)
        {
            return parts;
        }
        traffic.AddParts(loaded, whole is var (shape, own) ? (shape, Captured.Arguments(own)) : null, parts);
        return [];
    }

    public void LaunchPart(in LaunchShape shape, ReadOnlySpan<object> own) => _kernel.Device.Run(Prepare(), shape, Captured.Arguments(own));

    /// <summary>Takes the steps of <see cref="Finishing"/> on this thread. Most calls have none that do anything.</summary>
    public void Finish()
    {
        if (Captured.Traffic is not null || Captured.MustWait || _kernel.Captures.HasNull)
        {
            Pause.RunThrough(Finishing());
        }
    }

    /// <summary>What follows the last launch. After these steps an asynchronous call's device is idle.</summary>
    public IEnumerable<Pause> Finishing()
    {
        foreach (Pause pause in Captured.Traffic?.Steps() ?? [])
        {
            yield return pause;
        }
        yield return Pause.ForDevice;
        // Using a null is the likeliest fault of all, and it belongs to this call rather than to a later one.
        if (Captured.MustWait || (_kernel.Captures.HasNull && !_kernel.Device.IsRecording))
        {
            _kernel.Device.Synchronize();
            Captured.Receive();
        }
    }

    /// <summary>Where every call ends, waiting or asynchronous, also after a fault or a cancellation.</summary>
    public void Dispose() => _captured?.Dispose();

    // The captures are as they were at the call, and the objects that they lead to as the calls before it leave them.
    private Action BeginLater(Delegate[] lambdas, Dictionary<string, object?> captured) => () => Begin(lambdas, captured);

    private void Begin(ReadOnlySpan<Delegate> lambdas, Dictionary<string, object?>? earlier)
    {
        _kernel = _kernel.For(lambdas, earlier, out object?[] values, out CallGraph? graph);
        Device device = _kernel.Device;
        try
        {
            _captured = new CapturedValues(device, _kernel.Captures, values, graph);
            // As C#, a queued call would see its variables as they are later.
            if (RunsAsCSharp = device.EmulatorMode == eEmulatorMode.Managed && !device.IsRecording && !_kernel.NeedsCudaSource &&
                !_captured.HasHandle && !_kernel.CastsDeviceArrays && !(_isQueued && Device.EmulatorProblem is null))
            {
                graph?.BringKeptHome();
            }
        }
        catch
        {
            graph?.Dispose();
            throw;
        }
    }

    private LoadedKernel Prepare()
    {
        if (_loaded is null)
        {
            _loaded = _kernel.Prepare();
            Captured.Place(_loaded.Statics);
        }
        return _loaded;
    }
}
