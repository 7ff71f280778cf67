using System.Reflection;
using Cudafy.Host;

namespace Cudafy.Loops;

/// <summary>One of our kernels with the caller's lambdas built in, on one device.</summary>
internal sealed class LoopKernel
{
    private readonly Device _device;
    private readonly KernelModule _module;
    private readonly ManifestFunction _function;
    private readonly Lock _loading = new();
    private LoadedKernel? _loaded;

    public LoopKernel(Device device, MethodInfo kernel, MethodInfo[] lambdas)
    {
        _device = device;
        _module = KernelModules.For(new KernelSpec(kernel, lambdas, []));
        _function = _module.Function;

        // The delegates come last, and each is replaced by parameters that start with its name.
        ParameterInfo[] declared = kernel.GetParameters();
        Captures = Array.ConvertAll(_function.Parameters[(declared.Length - lambdas.Length)..], parameter =>
            new Capture(parameter, lambdas.Length == 2 && parameter.Name.StartsWith(declared[^1].Name!, StringComparison.Ordinal)));
    }

    public Device Device => _device;

    public Capture[] Captures { get; }

    public bool NeedsCudaSource => _function.NeedsCudaSource;

    /// <summary>Loads the kernel on first use. Its [Cudafy] static fields get their live values each time.</summary>
    public LoadedKernel Prepare()
    {
        lock (_loading)
        {
            _loaded ??= new LoadedProgram(_device, _module.Module).Kernel(_module.Index);
        }
        if (_loaded.Program.Variables.Length > 0)
        {
            _device.OutsideRecording(_loaded.Program.Statics.UploadMarked);
        }
        return _loaded;
    }
}
