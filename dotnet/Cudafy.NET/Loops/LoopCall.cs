using Cudafy.Host;
using Cudafy.Interop;
using Cudafy.Managed;

namespace Cudafy.Loops;

/// <summary>One call of a loop: what its lambdas capture now, and the device's copies of the host arrays among that.</summary>
internal sealed class LoopCall : IDisposable
{
    private readonly LoopKernel _kernel;
    private readonly object?[] _captured;
    private List<StagedArray>? _staged;

    public LoopCall(LoopKernel kernel, Delegate? first, Delegate? second)
    {
        _kernel = kernel;
        _captured = new object?[kernel.Captures.Length];
        Device device = kernel.Device;
        RunsAsCSharp = device.EmulatorMode == eEmulatorMode.Managed && !device.IsRecording && !kernel.NeedsCudaSource;
        for (int i = 0; i < _captured.Length; i++)
        {
            object? value = _captured[i] = kernel.Captures[i].Read(first, second);
            if (value is IDeviceArray { Memory: var memory } && (memory.Disposed || memory.Device != device))
            {
                throw new CudafyHostException(
                    $"The lambda uses '{kernel.Captures[i].Name}', which was disposed or belongs to another device.");
            }
            // C# sees a handle as an empty array.
            RunsAsCSharp = RunsAsCSharp && !(value is Array && device.IsOnGPU(value));
        }
    }

    /// <summary>Whether the caller should use <see cref="RunAsCSharp"/> instead of <see cref="Launch"/>.</summary>
    public bool RunsAsCSharp { get; }

    /// <summary>Runs the loop in order on this thread, where a debugger can step through it.</summary>
    public static void RunAsCSharp(string name, int from, int to, Action<int> body)
    {
        for (int i = from; i < to; i++)
        {
            if (KernelCode.Run(body, i) is { } cause)
            {
                throw KernelCode.Fault(cause, name, $"index {i}");
            }
        }
    }

    /// <summary>Launches the kernel with its own arguments, and then the captured ones.</summary>
    public void Launch(in LaunchShape shape, params ReadOnlySpan<object> own)
    {
        LoadedKernel loaded = _kernel.Prepare();
        if (_staged is null)
        {
            StageHostArrays();
        }
        _kernel.Device.Run(loaded, shape, (object?[])[.. own, .. _captured]);
    }

    /// <summary>Copies back the host arrays that the lambdas write.</summary>
    public void Finish() => _staged?.ForEach(array => array.CopyBack());

    public void Dispose() => _staged?.ForEach(array => array.Free());

    private void StageHostArrays()
    {
        for (int i = 0; i < _captured.Length; i++)
        {
            object? value = _captured[i] is string text ? text.ToCharArray() : _captured[i];
            if (value is Array host && (host.Length > 0 || !_kernel.Device.IsOnGPU(host)))
            {
                _kernel.Device.RefuseRecording($"A lambda that uses the host array '{_kernel.Captures[i].Name}'");
                StagedArray? staged = (_staged ??= []).Find(earlier => earlier.Host == host);
                if (staged is null)
                {
                    _staged.Add(staged = new StagedArray(_kernel.Device, host));
                }
                staged.AddUse(_kernel.Captures[i].Parameter);
                _captured[i] = staged;
            }
        }
        _staged?.ForEach(array => array.CopyIn());
    }

    private sealed class StagedArray(Device device, Array host) : IDeviceArray
    {
        private bool _read;
        private bool _written;

        public Array Host => host;

        public DevicePtrEx Memory { get; } = device.AllocateLike(ElementType.Of(host.GetType().GetElementType()!), host);

        public void AddUse(ManifestParameter parameter) =>
            (_read, _written) = (_read || parameter.Read, _written || parameter.Written);

        // An array that is only written goes too, so that the elements that the loop leaves alone come back.
        public void CopyIn()
        {
            if (_read || _written)
            {
                device.Upload(Memory, 0, host, 0, host.Length);
            }
        }

        public void CopyBack()
        {
            if (_written)
            {
                device.Download(Memory, 0, host, 0, host.Length);
            }
        }

        public void Free() => device.FreeMemoryOf(Memory);
    }
}
