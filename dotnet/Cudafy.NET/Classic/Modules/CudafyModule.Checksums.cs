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

    /// <summary>A sentence on the first change to anything but the assemblies and the options, or null.</summary>
    internal string? FindChangedInput()
    {
        if (Handle.ChangedInputs(IncludeFolders()) is [string change, ..])
        {
            return change;
        }

        foreach (ManifestVariable variable in Manifest.Variables)
        {
            if (variable.Lengths.Length > 0 && variable.Symbol.Length > 0 && HasOtherSize(variable))
            {
                return $"The size of {variable.Origin.Type}.{variable.FieldName} has changed.";
            }
        }

        return null;
    }

    internal bool IsUnchanged(ManifestAssembly recorded)
    {
        // CUDAfy.NET wrote 0 for "do not check".
        if (recorded.Checksum == 0 && recorded.Mvid.Length == 0)
        {
            return true;
        }

        if (ResolveAssembly(recorded.Name) is not { } assembly || (recorded.Mvid.Length > 0 && recorded.Mvid != Assemblies.MvidOf(assembly)))
        {
            return false;
        }

        return Assemblies.HasFile(assembly) ? recorded.Checksum == Assemblies.ChecksumOf(assembly) : recorded.Mvid.Length > 0;
    }

    private bool HasOtherSize(ManifestVariable variable)
    {
        if (LiveArray(ResolveField(variable)) is not { } array)
        {
            return false;
        }

        // A manifest that was read from CUDA C knows only the total.
        if (array.Rank != variable.Lengths.Length)
        {
            return array.Length != variable.Lengths[0];
        }

        for (int i = 0; i < array.Rank; i++)
        {
            if (array.GetLength(i) != variable.Lengths[i])
            {
                return true;
            }
        }

        return false;
    }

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

        return HasOtherOptions(manifest) ? "The program now asks for other options." : FindChangedInput();
    }

    private bool HasOtherOptions(ModuleManifest manifest)
    {
        if (manifest.RequestedTypes is not [.., string last])
        {
            return manifest.IsBuilt && manifest.Options.WithProgramSettings() != manifest.Options;
        }

        Assembly? assembly = Assemblies.Find(last[(last.LastIndexOf(", ", StringComparison.Ordinal) + 2)..], Context);
        return BuiltModule.OptionsFor(assembly) != manifest.ProgramOptions;
    }
}
