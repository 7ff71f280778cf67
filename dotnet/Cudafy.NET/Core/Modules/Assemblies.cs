using System.Reflection;
using System.Runtime.Loader;
using Cudafy.Interop;

namespace Cudafy;

/// <summary>Relates the assemblies that a module names to those of the running program.</summary>
internal static class Assemblies
{
    /// <summary>The simple name. <c>GetName</c> would load the culture data, which takes tens of milliseconds.</summary>
    internal static string NameOf(Assembly assembly)
    {
        string name = assembly.FullName!;
        int comma = name.IndexOf(',');
        return comma < 0 || name.Contains('\\') || name.Contains('"') ? assembly.GetName().Name! : name[..comma];
    }

    internal static string MvidOf(Assembly assembly) => assembly.ManifestModule.ModuleVersionId.ToString();

    /// <summary>The CRC-32 of the file, or 0 if there is none.</summary>
    internal static uint ChecksumOf(Assembly assembly)
    {
        uint checksum = 0;
        if (HasFile(assembly))
        {
            Native.cudafy_bridge_file_checksum(assembly.Location, out checksum).Check();
        }

        return checksum;
    }

    internal static bool HasFile(Assembly assembly) => !assembly.IsDynamic && assembly.Location.Length > 0;

    internal static string FolderOf(Assembly assembly) =>
        HasFile(assembly) ? Path.GetDirectoryName(assembly.Location)! : AppContext.BaseDirectory;

    /// <summary>A file that holds the assembly's IL.</summary>
    internal static string FileOf(Assembly assembly) =>
        HasFile(assembly)
            ? assembly.Location
            : SingleFileBundle.FileOf(NameOf(assembly)) ?? throw new CudafyException(
                $"Assembly {NameOf(assembly)} was not loaded from a file, so its kernels cannot be translated. " +
                "Load it by its path, or build its module ahead with `cudafy build`.");

    /// <summary>The assembly as the code in <paramref name="context"/> would get it, or null.</summary>
    internal static Assembly? Find(string name, Assembly[] context)
    {
        foreach (Assembly assembly in context)
        {
            if (NameOf(assembly) == name)
            {
                return assembly;
            }
        }

        return name == NameOf(typeof(Assemblies).Assembly) ? typeof(Assemblies).Assembly : Load(name, context);
    }

    /// <summary>Loads an assembly that the program does not refer to from the first of these files that exists.</summary>
    internal static Assembly? LoadFirst(params string[] paths)
    {
        try
        {
            return Array.Find(paths, File.Exists) is { } path ? Assembly.LoadFrom(path) : null;
        }
        catch (Exception error) when (error is IOException or BadImageFormatException)
        {
            return null;
        }
    }

    /// <summary>The name is as Type.ToString() gives it, so it does not say where a type argument is defined.</summary>
    internal static Type? FindType(Assembly? assembly, string name) =>
        assembly is null || !name.EndsWith(']') ? assembly?.GetType(name) : Type.GetType(name, null, (_, part, _) =>
            AppDomain.CurrentDomain.GetAssemblies().Prepend(assembly).Select(holder => holder.GetType(part)).FirstOrDefault(type => type is not null));

    private static Assembly? Load(string name, Assembly[] context)
    {
        AssemblyLoadContext loader = LoadContexts.Of(context);
        foreach (Assembly assembly in loader.Assemblies)
        {
            if (NameOf(assembly) == name)
            {
                return assembly;
            }
        }

        return LoadContexts.TryLoad(loader, new AssemblyName { Name = name })
            ?? Array.Find(AppDomain.CurrentDomain.GetAssemblies(), assembly => NameOf(assembly) == name);
    }
}
