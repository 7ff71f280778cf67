namespace Cudafy.Host;

/// <summary>The handle of an instance, or of an array of them, on a device.</summary>
/// <param name="hostType">The type of what was copied.</param>
/// <param name="classes">The real classes of all the instances that were copied with it, or that those refer to.</param>
internal sealed class DeviceObject(Type hostType, ClassLayout[] classes)
{
    private ManifestFunction? _lastKernel;

    public Type HostType => hostType;

    public ClassLayout[] Classes => classes;

    /// <summary>Of an instance: its bytes when they last went to the device, or came from it.</summary>
    public byte[]? Known { get; set; }

    /// <summary>Refuses a kernel that would take one of the instances for something else.</summary>
    public void RequireKnownTo(ManifestFunction kernel, ModuleManifest manifest)
    {
        if (kernel == _lastKernel)
        {
            return;
        }
        foreach (ClassLayout layout in classes)
        {
            if (Mismatch(layout, kernel, manifest) is { } problem)
            {
                throw new CudafyHostException($"Kernel '{kernel.Name}' cannot take this {hostType}, which is or holds a {layout.Instance.Type}. {problem}");
            }
        }
        _lastKernel = kernel;
    }

    private static string? Mismatch(ClassLayout layout, ManifestFunction kernel, ModuleManifest manifest)
    {
        Type real = layout.Instance.Type;
        VirtualCalls? nearest = null;
        for (Type? type = real; type is not null; type = type.BaseType)
        {
            string name = type.ToString();
            if (Array.Exists(manifest.Types, known => known.Type.Name == name && known.Fields.Length > layout.Fields.Length))
            {
                return "That was copied without its own fields, before a module that uses them was loaded. Mark the class [Cudafy].";
            }
            if (nearest is null && (nearest = VirtualCalls.Of(kernel, type))?.OverriddenBy(real) is [string method, ..])
            {
                string use = method == nameof(GetType) ? "The kernel's type test" : $"That overrides '{method}', and the kernel's virtual call";
                return $"{use} was translated for a {type}. Declare the parameter or field with the derived class.";
            }
        }
        return null;
    }
}
