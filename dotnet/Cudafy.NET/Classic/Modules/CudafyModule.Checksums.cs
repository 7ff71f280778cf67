using System.Reflection;

namespace Cudafy;

// Whether the module still stands for the running program.
public partial class CudafyModule
{
    /// <summary>
    /// False if the module has no members, or if anything that it was made from has changed: an assembly, an included
    /// file, the size of a static array, the options or the translator.
    /// </summary>
    public bool TryVerifyChecksums() => FindChange() is null;

    /// <summary>Also needs compiled code for the architecture, unless that is Unknown or Emulator.</summary>
    public bool TryVerifyChecksums(ePlatform platform, eArchitecture arch) =>
        TryVerifyChecksums() && (Architectures.Number(arch) == 0 || HasProgramModuleForPlatform(platform, arch));

    /// <summary>Throws unless <see cref="TryVerifyChecksums()"/> holds and the module has compiled code.</summary>
    /// <exception cref="CudafyException">The message says what has changed or is missing.</exception>
    public void VerifyChecksums()
    {
        if ((FindChange() ?? (HasProgramModuleForPlatform(CurrentPlatform) ? null : "It has no PTX for this platform.")) is { } problem)
        {
            throw new CudafyException($"Module '{Name}' does not pass its checksums. {problem}");
        }
    }

    // Looking for the assembly may load it, which is of no use if the module recorded nothing to compare.
    internal bool IsUnchanged(ManifestAssembly recorded) =>
        Freshness.HasSameFile(recorded, null) || Freshness.HasSameFile(recorded, _module.ResolveAssembly(recorded.Name));

    private string? FindChange()
    {
        ModuleManifest manifest = Manifest;
        if (!manifest.HasMembers)
        {
            return "It has no members.";
        }

        foreach (ManifestAssembly assembly in manifest.Assemblies)
        {
            if (!IsUnchanged(assembly))
            {
                return $"Assembly {assembly.Name} has changed or cannot be found.";
            }
        }

        return HasOtherOptions(manifest) ? "The program now asks for other options." : Freshness.FindChangedInput(Snapshot, _workingDirectory);
    }

    private bool HasOtherOptions(ModuleManifest manifest)
    {
        if (manifest.RequestedTypes is not [.., string last])
        {
            return manifest.IsBuilt && manifest.Options.With(ProgramSettings.Current) != manifest.Options;
        }

        Assembly? assembly = Assemblies.Find(last[(last.LastIndexOf(", ", StringComparison.Ordinal) + 2)..], Context);
        return BuiltModule.OptionsFor(assembly) != manifest.ProgramOptions;
    }
}
