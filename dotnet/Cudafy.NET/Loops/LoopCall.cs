using Cudafy.Host;
using Cudafy.Interop;
using Cudafy.Managed;

namespace Cudafy.Loops;

/// <summary>One call of a loop: the kernel for what its lambdas capture now, and those values.</summary>
internal sealed class LoopCall : IDisposable
{
    private readonly LoopKernel _kernel;
    private readonly CapturedValues _captured;
    private LoadedKernel? _loaded;

    public LoopCall(LoopKernel declared, Delegate? first, Delegate? second)
    {
        _kernel = declared.For(first, second, out object?[] values);
        Device device = _kernel.Device;
        _captured = new CapturedValues(device, _kernel.Captures, values);
        RunsAsCSharp = device.EmulatorMode == eEmulatorMode.Managed && !device.IsRecording && !_kernel.NeedsCudaSource && !_captured.HasHandle;
    }

    /// <summary>Whether the caller should use <see cref="RunAsCSharp"/> instead of <see cref="Launch"/>.</summary>
    public bool RunsAsCSharp { get; }

    /// <summary>Runs the loop in order on this thread, where a debugger can step through it.</summary>
    public void RunAsCSharp(string name, int from, int to, Action<int> body, int? row = null)
    {
        using DeviceStatics? statics = _kernel.ReadsMarkedFields ? new(_kernel.Prepare().Program) : null;
        for (int i = from; i < to; i++)
        {
            if (KernelCode.Run(body, i) is { } cause)
            {
                IEnumerable<string> nulls = cause is NullReferenceException ? _kernel.Captures.NullNames : [];
                string index = row is null ? $"{i}" : $"({row}, {i})";
                throw KernelCode.Fault(cause, name, $"loop index {index}{string.Concat(nulls.Select(capture => $", the captured '{capture}' is null"))}");
            }
        }
    }

    /// <summary>Into how many launches to cut so many iterations, so that host arrays travel while the kernel runs.</summary>
    public int CountPieces(long iterations)
    {
        Prepare();
        return _captured.Traffic?.CountPieces(iterations) ?? 1;
    }

    /// <summary>Launches the kernel with its own arguments, and then the captured ones, at the latest in <see cref="Finish"/>.</summary>
    public void Launch(in LaunchShape shape, params ReadOnlySpan<object> own) => LaunchIterations(0, shape, own);

    /// <summary>The same, for a launch that calls the lambda so many times.</summary>
    public void LaunchIterations(long iterations, in LaunchShape shape, params ReadOnlySpan<object> own)
    {
        LoadedKernel loaded = Prepare();
        if (_captured.Traffic is { } traffic)
        {
            traffic.Add(loaded, shape, _captured.Arguments(own), iterations);
        }
        else
        {
            _kernel.Device.Run(loaded, shape, _captured.Arguments(own));
        }
    }

    public void Finish()
    {
        _captured.Traffic?.Run();
        // Using a null is the likeliest fault of all, and it belongs to this call rather than to a later one.
        if (_kernel.Captures.HasNull && !_kernel.Device.IsRecording)
        {
            _kernel.Device.Synchronize();
        }
    }

    public void Dispose() => _captured.Dispose();

    private LoadedKernel Prepare()
    {
        if (_loaded is null)
        {
            _loaded = _kernel.Prepare();
            _captured.Place(_loaded.Statics);
        }
        return _loaded;
    }
}
