using Cudafy.Interop;

namespace Cudafy;

/// <summary>What a native module holds. The long lists are fetched on first use.</summary>
internal sealed class ModuleManifest
{
    internal readonly string Name;
    internal readonly bool IsBuilt;
    internal readonly bool HasMembers;
    internal readonly bool HasImages;
    internal readonly string[] RequestedTypes;
    internal readonly CodeOptions Options;
    internal readonly CodeOptions ProgramOptions;
    internal readonly ManifestAssembly[] Assemblies;
    internal readonly ManifestDeferredKernel[] Deferred;

    private readonly ModuleHandle _handle;

    internal ModuleManifest(ModuleHandle handle)
    {
        _handle = handle;
        WireReader reader = handle.Describe(ModulePart.Summary);
        Name = reader.Text();
        IsBuilt = reader.Flag();
        HasMembers = reader.Flag();
        HasImages = reader.Flag();
        RequestedTypes = reader.Texts();
        Options = CodeOptions.Read(reader);
        ProgramOptions = CodeOptions.Read(reader);
        Assemblies = reader.List(static reader => new ManifestAssembly(reader));
        Deferred = reader.List(static reader => new ManifestDeferredKernel(reader));
    }

    internal ManifestFunction[] Functions =>
        field ??= _handle.Describe(ModulePart.Functions).List(static reader => new ManifestFunction(reader));

    internal ManifestVariable[] Variables =>
        field ??= _handle.Describe(ModulePart.Variables).List(static reader => new ManifestVariable(reader));

    internal ManifestType[] Types =>
        field ??= _handle.Describe(ModulePart.Types).List(static reader => new ManifestType(reader));

    internal ManifestAssembly? FindAssembly(string name)
    {
        foreach (ManifestAssembly assembly in Assemblies)
        {
            if (assembly.Name == name)
            {
                return assembly;
            }
        }

        return null;
    }
}
