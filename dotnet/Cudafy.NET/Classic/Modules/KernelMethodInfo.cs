using System.Reflection;

namespace Cudafy;

/// <summary>A kernel or a device function.</summary>
public class KernelMethodInfo : KernelMemberInfo
{
    private readonly ManifestFunction? _function;
    private MethodInfo? _method;

    /// <summary>Describes a function of hand-written source, for <see cref="CudafyModule.Functions"/>.</summary>
    public KernelMethodInfo(
        Type? type, MethodInfo? method, eKernelMethodType gpuMethodType, bool isDummy, eCudafyDummyBehaviour behaviour, CudafyModule? parentModule)
        : base(method?.Name ?? "", type, isDummy, behaviour, parentModule)
    {
        _method = method;
        MethodType = gpuMethodType;
    }

    internal KernelMethodInfo(ManifestFunction function, CudafyModule parentModule)
        : base(function.Name, function.Origin, function.Dummy, parentModule)
    {
        _function = function;
        MethodType = function.IsKernel ? eKernelMethodType.Global : eKernelMethodType.Device;
    }

    /// <summary>The .NET method; null for hand-written code and if it cannot be found.</summary>
    public MethodInfo? Method => _method ??= _function is null ? null : ParentModule!.LastSnapshot.ResolveMethod(_function);

    /// <summary>Whether it is a kernel.</summary>
    public eKernelMethodType MethodType { get; }

    /// <summary>Kept for old programs, and null: each device holds its own function.</summary>
    public object? KernelFunction => null;

    /// <summary>The parameters, such as <c>Int32 a, Single[] b</c>.</summary>
    public string GetParametersString() => string.Join(
        ", ",
        Method?.GetParameters().Select(parameter => $"{parameter.ParameterType.Name} {parameter.Name}")
            ?? _function?.Parameters.Select(parameter => $"{parameter.DeclaredType} {parameter.Name}")
            ?? []);
}
