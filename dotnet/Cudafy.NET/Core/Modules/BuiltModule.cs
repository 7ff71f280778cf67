using System.Reflection;
using System.Runtime.CompilerServices;
using Cudafy.Interop;

namespace Cudafy;

/// <summary>The module that <c>cudafy build</c> made from an assembly. It is read once, and handed out only in parts.</summary>
internal sealed class BuiltModule
{
    private static readonly ConditionalWeakTable<Assembly, BuiltModule?> Known = [];

    private readonly CudafyModule _module;
    private readonly bool _isCurrent;

    private BuiltModule(CudafyModule module)
    {
        _module = module;
        _isCurrent = true;
        foreach (ManifestAssembly recorded in module.Manifest.Assemblies)
        {
            _isCurrent &= Assemblies.Find(recorded.Name, module.Context) is { } loaded && Assemblies.MvidOf(loaded) == recorded.Mvid;
        }
    }

    internal ModuleManifest Manifest => _module.Manifest;

    /// <summary>The assembly's built module, current or not; null if there is none that can be read.</summary>
    internal static BuiltModule? Of(Assembly assembly)
    {
        if (!Known.TryGetValue(assembly, out BuiltModule? built))
        {
            try
            {
                built = Read(assembly) is { Manifest.IsBuilt: true } module ? new BuiltModule(module) : null;
            }
            catch (CudafyException)
            {
                // Translating again gives the right result whatever happened to the file.
            }

            Known.AddOrUpdate(assembly, built);
        }

        return built;
    }

    /// <summary>Makes the next lookup read the file again.</summary>
    internal static void Forget(Assembly assembly) => Known.Remove(assembly);

    /// <summary>The options that a project's properties and then the program's settings give its kernels.</summary>
    internal static CodeOptions OptionsFor(Assembly? assembly) =>
        ((assembly is null ? null : Of(assembly))?.Manifest.Options ?? CodeOptions.Default).WithProgramSettings();

    internal static bool Exists(Assembly assembly) => FileOf(assembly) is not null || ResourceOf(assembly) is not null;

    /// <summary>The module beside the assembly or embedded in it, or null.</summary>
    internal static CudafyModule? Read(Assembly assembly)
    {
        if (FileOf(assembly) is { } path)
        {
            return new CudafyModule(ModuleHandle.Read(path)) { Context = [assembly], FilePath = path };
        }

        return ResourceOf(assembly) is { } name ? ReadResource(assembly, name) : null;
    }

    internal CudafyModule? SelectTypes(Type[] types)
    {
        WireWriter request = new WireWriter().Number(-1).Number(types.Length);
        foreach (Type type in types)
        {
            request.Text(type.FullName).Text(Assemblies.NameOf(type.Assembly));
        }

        return Select(request);
    }

    internal CudafyModule? SelectKernel(int index) => Select(new WireWriter().Number(index).Number(0));

    private static string? FileOf(Assembly assembly)
    {
        string name = Assemblies.NameOf(assembly) + CudafyModule.Extension;
        string path = Assemblies.HasFile(assembly)
            ? Path.ChangeExtension(assembly.Location, CudafyModule.Extension)
            : Path.Combine(AppContext.BaseDirectory, name);
        return File.Exists(path) || File.Exists(path = Path.Combine(AppContext.BaseDirectory, name)) ? path : null;
    }

    private static string? ResourceOf(Assembly assembly)
    {
        string name = Assemblies.NameOf(assembly) + CudafyModule.Extension;
        return !assembly.IsDynamic && assembly.GetManifestResourceInfo(name) is not null ? name : null;
    }

    private static CudafyModule ReadResource(Assembly assembly, string name)
    {
        using Stream stream = assembly.GetManifestResourceStream(name)!;
        CudafyModule module = CudafyModule.Deserialize(stream);
        module.Context = [assembly];
        return module;
    }

    // Null if anything that the part was made from has changed.
    private CudafyModule? Select(WireWriter request)
    {
        if (!_isCurrent || _module.Handle.Select(request) is not { } handle)
        {
            return null;
        }

        var part = new CudafyModule(handle) { Context = _module.Context };
        return part.FindChangedInput() is null ? part : null;
    }
}
