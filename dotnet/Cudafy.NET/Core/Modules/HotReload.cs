using System.Reflection;
using System.Reflection.Metadata;
using Cudafy;
using Cudafy.Host;

[assembly: MetadataUpdateHandler(typeof(HotReload))]

namespace Cudafy;

/// <summary>Hot reload edits the running code but not the files, which are all that the translator can read.</summary>
internal static class HotReload
{
    // The names of the edited assemblies. A null one stands for any.
    private static volatile string?[] _edited = [];

    public static void RefuseEdited(ModuleManifest manifest)
    {
        if (_edited.Length > 0)
        {
            Array.ForEach(manifest.Assemblies, assembly => RefuseEdited(assembly.Name));
        }
    }

    public static void RefuseEdited(Assembly assembly)
    {
        if (_edited.Length > 0)
        {
            RefuseEdited(Assemblies.NameOf(assembly));
        }
    }

    /// <summary>The host of hot reload calls this after each edit.</summary>
    internal static void ClearCache(Type[]? updatedTypes) =>
        _edited = [.. _edited.Union(updatedTypes?.Select(type => Assemblies.NameOf(type.Assembly)) ?? new string?[] { null })];

    private static void RefuseEdited(string assembly)
    {
        if (Array.Exists(_edited, edited => edited is null || edited == assembly))
        {
            throw new CudafyHostException(
                $"Hot reload has changed {assembly}, and a device would still run the old code. Restart the program.");
        }
    }
}
