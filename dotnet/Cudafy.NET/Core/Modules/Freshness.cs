using System.Reflection;
using Cudafy.Interop;

namespace Cudafy;

/// <summary>
/// Whether a module still stands for the running program. module/builder/verify.h has the rules for assemblies and
/// files; this gives it what only the program knows.
/// </summary>
internal static class Freshness
{
    /// <summary>By its MVID alone.</summary>
    internal static bool HasSameCode(ManifestAssembly recorded, Assembly? loaded) => IsUnchanged(recorded, loaded, "");

    /// <summary>By its file too, if it has one.</summary>
    internal static bool HasSameFile(ManifestAssembly recorded, Assembly? loaded) =>
        IsUnchanged(recorded, loaded, loaded is not null && Assemblies.HasFile(loaded) ? loaded.Location : "");

    /// <summary>A sentence on the first change to anything but the assemblies and the options, or null.</summary>
    internal static string? FindChangedInput(NativeModule module, string? workingDirectory = null)
    {
        if (module.Handle.ChangedInputs(module.IncludeFolders(workingDirectory)) is [string change, ..])
        {
            return change;
        }

        foreach (ManifestVariable variable in module.Manifest.Variables)
        {
            // A readonly field keeps the array of its literal.
            if ((variable.IsMarked || variable.NeedsLiveValue) && variable.Lengths.Length > 0 && variable.Symbol.Length > 0 &&
                HasOtherSize(module, variable))
            {
                return $"The size of {variable.Origin.Type}.{variable.FieldName} has changed.";
            }
        }

        return null;
    }

    private static unsafe bool IsUnchanged(ManifestAssembly recorded, Assembly? loaded, string path)
    {
        WireWriter request = new WireWriter().Record(recorded).Text(path).Text(loaded is null ? "" : Assemblies.MvidOf(loaded));
        int unchanged;
        fixed (byte* bytes = request.Bytes)
        {
            Native.cudafy_bridge_assembly_unchanged(bytes, (nuint)request.Length, &unchanged).Check();
        }

        return unchanged != 0;
    }

    private static bool HasOtherSize(NativeModule module, ManifestVariable variable)
    {
        if (NativeModule.LiveArray(module.ResolveField(variable)) is not { } array)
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
}
