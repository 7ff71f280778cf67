using System.Collections.Concurrent;
using System.Reflection;
using System.Runtime.CompilerServices;
using Cudafy.Interop;

namespace Cudafy.Host;

/// <summary>
/// Finds the kernel that a launch means among a device's programs, and remembers it for the next one. What a name means
/// is up to module/kernel_names.h; this adds what needs .NET's types: delegates, overloads and generic kernels.
/// </summary>
internal sealed class KernelFinder(Device device, ProgramSet programs)
{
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
        lock (programs.Gate)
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
        lock (programs.Gate)
        {
            return (LoadedKernel)(_found[method] = Search(method));
        }
    }

    private static Type? TypeOf(object? argument) => argument switch
    {
        IDeviceArray { Memory: { Dimensions: > 1 } memory } => memory.Element.Type.MakeArrayType(memory.Dimensions),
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
        List<LoadedKernel> named = Named(name, out string whyNone);
        if (named is [{ Function: var function }] && (function.SourceName != name || function.TypeArguments.Length == 0) && !IsLeftGeneric(name))
        {
            _found[name] = named[0];
            return named[0];
        }
        // The modules may change meanwhile, and then the choice goes to the old table.
        ConcurrentDictionary<object, object> found = _found;
        LoadedKernel chosen = Choose(name, named, arguments) ?? throw new CudafyHostException(whyNone);
        found.TryGetValue(name, out object? earlier);
        found[name] = (Choice[])[.. earlier as Choice[] ?? [], new Choice(arguments, chosen)];
        return chosen;
    }

    private List<LoadedKernel> Named(string name, out string whyNone)
    {
        LoadedProgram[] loaded = programs.Require();
        int[] places = ModuleHandle.FindKernels(Array.ConvertAll(loaded, program => program.Module.Handle), name, out whyNone);
        List<LoadedKernel> named = [];
        for (int i = 0; i < places.Length; i += 2)
        {
            named.Add(loaded[places[i]].Kernel(places[i + 1]));
        }
        return named;
    }

    private bool IsLeftGeneric(string name) => Array.Exists(
        programs.ToArray(), program => Array.Exists(program.Manifest.Deferred, kernel => kernel.IsGeneric && kernel.SourceName == name));

    // C# overloads of one type are told apart by the arguments. Anything else must be named in full. Null if there is none.
    private LoadedKernel? Choose(string name, List<LoadedKernel> named, object?[] arguments)
    {
        List<MethodInfo> generic = [.. programs.SelectMany(program => program.Module.FindGenericKernels(name)).Distinct()];
        List<string> owners =
            [.. named.Select(kernel => kernel.Function.Origin.Type).Concat(generic.Select(method => method.DeclaringType!.FullName!)).Distinct()];
        if (owners.Count == 0)
        {
            return null;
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
        if (FindNamesake(method) is { } namesake)
        {
            return namesake;
        }
        if (!method.IsStatic || method.DeclaringType is null)
        {
            throw new CudafyHostException($"A kernel is a static method, and {method.Name} is not. For a lambda, use For.");
        }
        LoadedKernel kernel = programs.KernelOf(method);
        kernel.Method = method;
        return kernel;
    }

    // A method with no mark may be only the signature of a kernel that has no C# of its own.
    private LoadedKernel? FindNamesake(MethodInfo method) => method.IsDefined(typeof(CudafyAttribute), inherit: false) || programs.ToArray() is []
        ? null
        : Only(Named(method.Name, out _).Where(kernel => kernel.Function.Dummy != Dummy.No || kernel.Method is null));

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
