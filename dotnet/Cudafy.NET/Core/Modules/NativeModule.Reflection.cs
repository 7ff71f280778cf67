using System.Reflection;
using System.Runtime.CompilerServices;

namespace Cudafy;

// From the names in the manifest to the running program's types and members.
internal sealed partial class NativeModule
{
    internal const BindingFlags DeclaredStatics =
        BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

    /// <summary>The value of a static array field, or null if it has none.</summary>
    internal static Array? LiveArray(FieldInfo? field) =>
        field is { FieldType.IsArray: true, DeclaringType.ContainsGenericParameters: false } ? (Array?)LiveValue(field) : null;

    /// <summary>Reflection alone would wrap a static constructor's failure in an exception of its own.</summary>
    internal static object? LiveValue(FieldInfo field)
    {
        RuntimeHelpers.RunClassConstructor(field.DeclaringType!.TypeHandle);
        return field.GetValue(null);
    }

    internal void RunStaticConstructors(ManifestFunction kernel)
    {
        foreach (ManifestOrigin origin in kernel.InitializedTypes)
        {
            if (ResolveType(origin) is { } type)
            {
                RuntimeHelpers.RunClassConstructor(type.TypeHandle);
            }
        }
    }

    /// <summary>The index of the kernel that was made from that very method, or -1. Names alone would mistake another version's.</summary>
    internal int KernelOf(MethodInfo method)
    {
        foreach (int index in KernelsOf(method, []))
        {
            if (IsFrom(Manifest.Functions[index].Origin, method))
            {
                return index;
            }
        }

        return -1;
    }

    internal bool HasKernelsBeside(MethodInfo method) => KernelOrigins().Any(origin =>
        origin.Type == Translation.DefinitionName(method.DeclaringType!) && IsFrom(origin, method));

    /// <summary>Where its kernels were declared, those left for run time too.</summary>
    internal IEnumerable<ManifestOrigin> KernelOrigins() => Manifest.Functions.Where(function => function.IsKernel)
        .Select(function => function.Origin).Concat(Manifest.Deferred.Select(kernel => kernel.Origin)).Where(origin => origin.Type.Length > 0);

    internal Assembly? ResolveAssembly(string name) => Assemblies.Find(name, Context) ?? LoadAssembly(name);

    internal Type? ResolveType(ManifestOrigin origin) =>
        origin.Type.Length == 0 ? null : Assemblies.FindType(ResolveAssembly(origin.Assembly) ?? SuccessorOf(origin.Assembly), origin.Type);

    internal FieldInfo? ResolveField(ManifestVariable variable) =>
        ResolveType(variable.Origin)?.GetField(variable.FieldName, DeclaredStatics);

    /// <summary>Of a generic kernel's instance, this gives the definition.</summary>
    internal MethodInfo? ResolveMethod(ManifestFunction function)
    {
        MethodInfo[] methods = Overloads(function.Origin, function.MetadataName);
        return methods.Length == 1
            ? methods[0]
            : Array.Find(methods, method => HasParameters(method, function))
                ?? Array.Find(methods, method => IsGeneric(method) && method.GetParameters().Length == function.Parameters.Length);
    }

    /// <summary>The definitions of the generic kernels of that name.</summary>
    internal MethodInfo[] FindGenericKernels(string name) =>
    [
        .. Manifest.Deferred.Where(kernel => kernel.IsGeneric && kernel.SourceName == name).Select(kernel => kernel.Origin)
            .Concat(Manifest.Functions.Where(function => function.IsKernel && function.SourceName == name).Select(function => function.Origin))
            .SelectMany(origin => ResolveType(origin)?.GetMethods(DeclaredStatics) ?? [])
            .Where(method => IsGeneric(method) && method.IsDefined(typeof(CudafyAttribute)) &&
                (method.Name == name || method.Name.Contains($"g__{name}|", StringComparison.Ordinal)))
            .Distinct(),
    ];

    private static bool HasParameters(MethodInfo method, ManifestFunction function) =>
        method.GetParameters().Select(parameter => parameter.ParameterType.ToString())
            .SequenceEqual(function.Parameters.Select(parameter => parameter.DeclaredType));

    // An old file may name an assembly that is gone.
    private bool IsFrom(ManifestOrigin origin, MethodInfo method) => ResolveType(origin) is not { } type || type.Module == method.Module;

    private static bool IsGeneric(MethodInfo method) => method.ContainsGenericParameters;

    private MethodInfo[] Overloads(ManifestOrigin origin, string name) =>
        ResolveType(origin)?.GetMember(name, MemberTypes.Method, DeclaredStatics | BindingFlags.Instance) as MethodInfo[] ?? [];

    // CUDAfy.NET recorded no MVID. The program that opens its file may be the old one, rebuilt under another name.
    private Assembly? SuccessorOf(string name) =>
        Manifest.FindAssembly(name) is { Mvid: "" } ? Context.FirstOrDefault() ?? Assembly.GetEntryAssembly() : null;

    // A program may open a module of an assembly that it does not refer to.
    private Assembly? LoadAssembly(string name)
    {
        string beside = FilePath is null ? "" : Path.Combine(Path.GetDirectoryName(FilePath)!, name);
        return Assemblies.LoadFirst(beside + ".dll", beside + ".exe", Manifest.FindAssembly(name)?.Path ?? "");
    }
}
