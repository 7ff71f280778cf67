using System.Reflection;
using Cudafy.Translator;

namespace Cudafy;

/// <summary>Gives a module for one kernel that is known only at run time: a generic kernel's instance, or a lambda kernel.</summary>
internal static class KernelModules
{
    private static readonly Dictionary<MethodInfo, List<Entry>> Known = [];

    internal static (CudafyModule Module, ManifestFunction Kernel) For(MethodInfo kernel, params MethodInfo[] lambdas) =>
        For(kernel, lambdas, null);

    /// <summary>From a current built module if one has the kernel, else translated. Compiling is left to loading.</summary>
    internal static (CudafyModule Module, ManifestFunction Kernel) For(MethodInfo kernel, MethodInfo[] lambdas, CodeOptions? options)
    {
        Assembly[] owners = Owners(kernel, lambdas);
        options ??= BuiltModule.OptionsFor(Array.Find(owners, owner => BuiltModule.Of(owner) is not null));
        lock (Known)
        {
            if (Known.TryGetValue(kernel, out List<Entry>? entries) &&
                entries.Find(entry => entry.Options == options && entry.Lambdas.SequenceEqual(lambdas)) is { } known)
            {
                return (known.Module, known.Kernel);
            }
        }

        // No lock is held here, since translating runs the program's static constructors.
        CudafyModule module = FromBuiltModule(kernel, lambdas, owners)
            ?? Translation.OfKernel(kernel, lambdas, CudafyTranslator.IncludeFolders(owners[0], null));
        module.SetOptions(options, null);
        ManifestFunction function = Array.Find(module.Manifest.Functions, function => function.IsKernel && function.MetadataName == kernel.Name)
            ?? throw new CudafyLanguageException($"{kernel.Name} cannot be a kernel. {module.Manifest.Deferred.FirstOrDefault()?.Reason}");
        module.SetIdentity(function.Name, [], options);
        lock (Known)
        {
            Known.TryAdd(kernel, []);
            Known[kernel].Add(new Entry([.. lambdas], options, module, function));
        }

        return (module, function);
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

    private static CudafyModule? FromBuiltModule(MethodInfo kernel, MethodInfo[] lambdas, Assembly[] owners)
    {
        foreach (Assembly owner in owners)
        {
            if (BuiltModule.Of(owner) is { } built &&
                Array.FindIndex(built.Manifest.Functions, function => Matches(built.Manifest, function, kernel, lambdas)) is >= 0 and var index &&
                built.SelectKernel(index) is { } module)
            {
                return module;
            }
        }

        return null;
    }

    private static bool Matches(ModuleManifest manifest, ManifestFunction function, MethodInfo kernel, MethodInfo[] lambdas)
    {
        Type type = kernel.DeclaringType!;
        if (!function.IsKernel || function.MetadataName != kernel.Name || function.Origin.Type != Translation.DefinitionName(type) ||
            function.Origin.Assembly != Assemblies.NameOf(type.Assembly))
        {
            return false;
        }

        // Names do not say which assembly they are from, so each must be one that the module was built from.
        bool IsListed(Type part) =>
            part.Assembly == typeof(object).Assembly || part.Namespace == "System.Numerics" ||
            manifest.FindAssembly(Assemblies.NameOf(part.Assembly)) is not null;

        // A name tells apart neither overloads nor the instances of a lambda in generic code.
        bool IsNamedBy(MethodInfo lambda) =>
            lambda.DeclaringType is { IsGenericType: false } owner && !lambda.IsGenericMethod && IsListed(owner) &&
            owner.GetMember(lambda.Name, CudafyModule.DeclaredStatics | BindingFlags.Instance).Length == 1;

        Type[] arguments = Translation.TypeArguments(type, kernel);
        return function.TypeArguments.SequenceEqual(Array.ConvertAll(arguments, argument => argument.ToString())) &&
            function.Lambdas.SequenceEqual(Array.ConvertAll(lambdas, lambda => $"{lambda.DeclaringType}::{lambda.Name}")) &&
            Array.TrueForAll(arguments, IsListed) && Array.TrueForAll(lambdas, IsNamedBy) &&
            (lambdas.Length > 0 || CudafyModule.HasParameters(kernel, function));
    }

    private sealed record Entry(MethodInfo[] Lambdas, CodeOptions Options, CudafyModule Module, ManifestFunction Kernel);
}
