using System.Collections.Concurrent;
using System.Reflection;

namespace Cudafy;

/// <summary>Gives a module for one kernel that is known only at run time, and keeps it for all devices.</summary>
internal static class KernelModules
{
    private static readonly ConcurrentDictionary<Key, KernelModule> Known = [];

    /// <summary>From a current built module if one has the kernel, else translated. Compiling is left to loading.</summary>
    /// <param name="spec">The kernel.</param>
    /// <param name="options">Null for those of the project and the program.</param>
    internal static KernelModule For(KernelSpec spec, CodeOptions? options = null)
    {
        Assembly[] owners = Owners(spec.Method, spec.Lambdas);
        var key = new Key(spec, options ?? BuiltModule.OptionsFor(Array.Find(owners, owner => BuiltModule.Of(owner) is not null)));
        if (Known.TryGetValue(key, out KernelModule? known))
        {
            return known;
        }

        Array.ForEach([spec.Method, .. spec.Lambdas], method => HotReload.RefuseEdited(method.Module.Assembly));

        NativeModule module = FromBuiltModule(spec, owners) ?? Translation.OfKernel(spec, ProgramSettings.IncludeFolders(owners[0]));
        ModuleManifest manifest = module.Manifest;
        int index = Array.FindIndex(manifest.Functions, function => function.IsKernel && function.MetadataName == spec.Method.Name);
        if (index < 0)
        {
            throw new CudafyLanguageException($"{spec.Method.Name} cannot be a kernel. {manifest.Deferred.FirstOrDefault()?.Reason}");
        }

        var made = new KernelModule(module.WithOptions(key.Options).WithIdentity(manifest.Functions[index].Name, [], key.Options), index);
        LoadContexts.WhenUnloaded(module.Context, () => Known.TryRemove(key, out _));
        return Known[key] = made;
    }

    // The assemblies whose build may have met the kernel, the likeliest first.
    private static Assembly[] Owners(MethodInfo kernel, MethodInfo[] lambdas)
    {
        List<Assembly> owners = [];
        foreach (MethodInfo lambda in lambdas)
        {
            Add(lambda.Module.Assembly);
        }

        Add(kernel.Module.Assembly);
        foreach (Type argument in Translation.TypeArguments(kernel.DeclaringType!, kernel))
        {
            Add(argument.Assembly);
        }

        Add(Assembly.GetEntryAssembly());
        return owners.Count > 0 ? [.. owners] : [kernel.Module.Assembly];

        void Add(Assembly? assembly)
        {
            if (assembly is not null && assembly != typeof(object).Assembly && assembly != typeof(KernelModules).Assembly &&
                !owners.Contains(assembly))
            {
                owners.Add(assembly);
            }
        }
    }

    private static NativeModule? FromBuiltModule(KernelSpec spec, Assembly[] owners)
    {
        foreach (Assembly owner in owners)
        {
            if (BuiltModule.Of(owner)?.SelectKernel(spec) is { } module)
            {
                return module;
            }
        }

        return null;
    }

    private sealed record Key(KernelSpec Spec, CodeOptions Options);
}

/// <summary>A module, and the index among its functions of the kernel that it was made for.</summary>
internal sealed record KernelModule(NativeModule Module, int Index)
{
    internal ManifestFunction Function => Module.Manifest.Functions[Index];
}
