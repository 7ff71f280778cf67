using System.Collections.Concurrent;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Cudafy.Host;

/// <summary>Finds the kernel that a launch means among a device's modules, and remembers it for the next one.</summary>
/// <param name="device">The device.</param>
/// <param name="programs">Its modules. The list is also the lock for loading and for all slow paths here.</param>
internal sealed class KernelFinder(GPGPU device, List<LoadedProgram> programs)
{
    private const int MostNamesListed = 20;
    private const int RecentSlots = 64;

    // A name gives a LoadedKernel, or the Choice[] made so far where the arguments' types decide.
    // A MethodInfo gives a LoadedKernel.
    private volatile ConcurrentDictionary<object, object> _found = new();

    // By the hash of the delegate that last launched each, which is quicker than finding the delegate's method.
    private volatile LoadedKernel?[] _recent = new LoadedKernel?[RecentSlots];

    /// <summary>Call, under the lock, when the modules change.</summary>
    public void Forget()
    {
        // A launch that is under way then writes to the old tables. It reads them in the other order.
        _found = new();
        _recent = new LoadedKernel?[RecentSlots];
    }

    public LoadedKernel Find(string name, object?[] arguments)
    {
        ArgumentNullException.ThrowIfNull(name, "methodName");
        _found.TryGetValue(name, out object? found);
        if (found is LoadedKernel kernel)
        {
            return kernel;
        }
        foreach (Choice choice in found as Choice[] ?? [])
        {
            if (choice.IsFor(arguments))
            {
                return choice.Kernel;
            }
        }
        lock (programs)
        {
            return Search(name, arguments);
        }
    }

    public LoadedKernel Find(Delegate action)
    {
        ArgumentNullException.ThrowIfNull(action);
        ref LoadedKernel? recent = ref _recent[RuntimeHelpers.GetHashCode(action) & (RecentSlots - 1)];
        LoadedKernel? kernel = recent;
        if (kernel is null || !ReferenceEquals(kernel.LastDelegate, action))
        {
            recent = kernel = Find(action.Method);
            kernel.LastDelegate = action;
        }
        return kernel;
    }

    private LoadedKernel Find(MethodInfo method)
    {
        if (_found.TryGetValue(method, out object? found))
        {
            return (LoadedKernel)found;
        }
        lock (programs)
        {
            return (LoadedKernel)(_found[method] = Search(method));
        }
    }

    private static bool IsOrigin(ManifestOrigin origin, MethodInfo method) =>
        method.DeclaringType is { } type && origin.Type == Translation.DefinitionName(type);

    private static bool IsMethod(ManifestFunction function, MethodInfo method) =>
        function.IsKernel && function.MetadataName == method.Name && IsOrigin(function.Origin, method) && function.Lambdas.Length == 0 &&
        CudafyModule.HasParameters(method, function) &&
        function.TypeArguments.SequenceEqual(Translation.TypeArguments(method.DeclaringType!, method).Select(type => type.ToString()));

    private static Type? TypeOf(object? argument) => argument switch
    {
        IDeviceArray array => array.Memory.Element.Type.MakeArrayType(),
        DeviceObject instance => instance.HostType,
        _ => argument?.GetType(),
    };

    private static IEnumerable<ManifestParameter> Parameters(ManifestFunction function) =>
        function.Parameters.Where(parameter => parameter.Passing != Passing.Thread);

    private static string Describe(LoadedKernel kernel) =>
        $"{kernel.Function.Name}({string.Join(", ", Parameters(kernel.Function).Select(p => $"{p.DeclaredType} {p.Name}"))})";

    private static LoadedKernel? Only(IEnumerable<LoadedKernel> kernels) => kernels.Take(2).ToList() is [LoadedKernel only] ? only : null;

    private LoadedKernel Search(string name, object?[] arguments)
    {
        device.RequireModule();
        List<LoadedKernel> named = Named(name, out bool mayBeGeneric);
        if (named.Count == 1 && !mayBeGeneric)
        {
            _found[name] = named[0];
            return named[0];
        }
        LoadedKernel chosen = Choose(name, named, arguments);
        _found.TryGetValue(name, out object? earlier);
        _found[name] = (Choice[])[.. earlier as Choice[] ?? [], new Choice(arguments, chosen)];
        return chosen;
    }

    // Written without LINQ: every program's first launch comes this way.
    private List<LoadedKernel> Named(string name, out bool mayBeGeneric)
    {
        var byKey = new List<LoadedKernel>();
        var bySourceName = new List<LoadedKernel>();
        mayBeGeneric = false;
        foreach (LoadedProgram program in programs)
        {
            foreach (ManifestFunction function in program.Functions)
            {
                // Programs for the driver API know C++ kernels by their mangled symbols.
                bool isSymbol = function.Symbol == name && name.StartsWith("_Z", StringComparison.Ordinal);
                if (function.IsKernel && (function.Name == name || function.SourceName == name || isSymbol))
                {
                    (function.SourceName == name ? bySourceName : byKey).Add(program.Kernel(function));
                    mayBeGeneric |= function.SourceName == name && function.TypeArguments.Length > 0;
                }
            }
            foreach (ManifestDeferredKernel deferred in program.Manifest.Deferred)
            {
                mayBeGeneric |= deferred.IsGeneric && deferred.SourceName == name;
            }
        }
        return byKey.Count > 0 ? byKey : bySourceName;
    }

    // C# overloads of one type are told apart by the arguments. Anything else must be named in full.
    private LoadedKernel Choose(string name, List<LoadedKernel> named, object?[] arguments)
    {
        List<MethodInfo> generic = [.. programs.SelectMany(program => program.Module.FindGenericKernels(name)).Distinct()];
        List<string> owners =
            [.. named.Select(kernel => kernel.Function.Origin.Type).Concat(generic.Select(method => method.DeclaringType!.FullName!)).Distinct()];
        if (owners.Count == 0)
        {
            throw Unknown(name);
        }
        string choices = string.Join("; ", named.Select(Describe).Concat(generic.Select(method => $"{method.DeclaringType}: {method}")));
        if (owners is not [{ Length: > 0 }])
        {
            throw new CudafyHostException($"'{name}' is ambiguous. Launch one of these, by its full name or by delegate: {choices}.");
        }

        Type?[] types = Array.ConvertAll(arguments, TypeOf);
        IEnumerable<string?> typeNames = types.Select(type => type?.ToString());
        return Only(named.Where(kernel => Parameters(kernel.Function).Select(p => p.DeclaredType).SequenceEqual(typeNames)))
            ?? Only(generic.Select(method => GenericKernels.Infer(method, types)).OfType<MethodInfo>().Select(Search)
                .Where(kernel => generic.Count == 1 || device.Accepts(kernel, arguments)))
            ?? Only(named.Where(kernel => device.Accepts(kernel, arguments)))
            ?? throw new CudafyHostException(
                $"The arguments ({string.Join(", ", typeNames.Select(type => type ?? "null"))}) do not single out a kernel '{name}', " +
                $"so the launch is ambiguous or fits none. Launch one of these, by its full name or by delegate: {choices}.");
    }

    private LoadedKernel Search(MethodInfo method)
    {
        device.RequireModule();
        LoadedKernel kernel = FindLoaded(method) ?? Instantiate(method) ?? FindNamesake(method) ?? throw Unknown(method.Name);
        if (IsOrigin(kernel.Function.Origin, method))
        {
            kernel.Method = method;
        }
        return kernel;
    }

    private LoadedKernel? FindLoaded(MethodInfo method)
    {
        foreach (LoadedProgram program in programs.SelectMany(loaded => loaded.Instances.Prepend(loaded)))
        {
            if (Array.Find(program.Functions, function => IsMethod(function, method)) is { } found)
            {
                return program.Kernel(found);
            }
        }
        return null;
    }

    private LoadedKernel? Instantiate(MethodInfo method)
    {
        LoadedProgram? owner = programs.Find(program =>
            program.Manifest.Deferred.Select(deferred => deferred.SourceName).Concat(program.Functions.Select(function => function.SourceName))
                .Where(method.Name.Contains).Distinct().SelectMany(program.Module.FindGenericKernels).Any(method.HasSameMetadataDefinitionAs));
        if (owner is null)
        {
            return null;
        }
        (CudafyModule module, ManifestFunction function) = owner.Module.Instantiate(method);
        return new LoadedProgram(device, module, owner).Kernel(function);
    }

    // A C# method may be only the signature of a dummy or of hand-written code.
    private LoadedKernel? FindNamesake(MethodInfo method) =>
        Only(Named(method.Name, out _).Where(kernel => kernel.Function.TypeArguments.Length == 0));

    private CudafyHostException Unknown(string name)
    {
        ManifestFunction[] functions = [.. programs.SelectMany(program => program.Functions)];
        if (functions.Any(function => !function.IsKernel && (function.Name == name || function.SourceName == name)))
        {
            return new($"'{name}' is a device function, not a kernel, so it cannot be launched.");
        }
        if (programs.SelectMany(program => program.Manifest.Deferred).FirstOrDefault(kernel => kernel.SourceName == name) is { } deferred)
        {
            return new($"Kernel '{name}' was left out of its module. {deferred.Reason}");
        }
        List<string> names = [.. functions.Where(function => function.IsKernel).Select(function => function.Name)];
        string rest = names.Count > MostNamesListed ? $" and {names.Count - MostNamesListed} more" : "";
        string known = names.Count == 0 ? "none" : string.Join(", ", names.Take(MostNamesListed)) + rest;
        return new($"There is no kernel '{name}' in the loaded modules. Their kernels are: {known}.");
    }

    private sealed class Choice(object?[] example, LoadedKernel kernel)
    {
        private readonly Type?[] _types = Array.ConvertAll(example, KeyOf);

        public LoadedKernel Kernel => kernel;

        public bool IsFor(object?[] arguments)
        {
            bool same = arguments.Length == _types.Length;
            for (int i = 0; same && i < arguments.Length; i++)
            {
                same = KeyOf(arguments[i]) == _types[i];
            }
            return same;
        }

        private static Type? KeyOf(object? argument) => argument is DeviceObject instance ? instance.HostType : argument?.GetType();
    }
}
