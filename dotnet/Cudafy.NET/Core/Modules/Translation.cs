using System.Reflection;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Runtime.Loader;
using Cudafy.Interop;

namespace Cudafy;

/// <summary>One run of the native translator on code of the running program.</summary>
internal sealed unsafe class Translation
{
    private readonly List<Assembly> _assemblies = [];
    private ExceptionDispatchInfo? _failure;

    internal static NativeModule OfTypes(Type[] types, string[] includeFolders)
    {
        var translation = new Translation();
        return translation.Run(Array.ConvertAll(types, type => translation.NameOf(type, null)), [], includeFolders);
    }

    internal static NativeModule OfKernel(KernelSpec spec, string[] includeFolders)
    {
        var translation = new Translation();
        MemberName NameOf(MethodInfo method) => translation.NameOf(
            method.DeclaringType ?? throw new CudafyLanguageException("A delegate that was compiled at run time has no IL to translate."),
            method);
        var request = new KernelRequest(
            NameOf(spec.Method), Array.ConvertAll(spec.Lambdas, NameOf), Array.ConvertAll(spec.Shape.Facts, translation.Describe));
        return translation.Run([], [request], includeFolders);
    }

    /// <summary>The declaring type's arguments and then the method's.</summary>
    internal static Type[] TypeArguments(Type type, MethodInfo? method) =>
        method is { IsGenericMethod: true } ? [.. type.GenericTypeArguments, .. method.GetGenericArguments()] : type.GenericTypeArguments;

    internal static string DefinitionName(Type type) =>
        (type.IsGenericType ? type.GetGenericTypeDefinition() : type).FullName ?? type.Name;

    [UnmanagedCallersOnly]
    private static int LiveLengths(nint context, nint assemblyPath, nint typeName, nint fieldName, int* lengths)
    {
        var translation = (Translation)GCHandle.FromIntPtr(context).Target!;
        try
        {
            string path = Marshal.PtrToStringUTF8(assemblyPath)!;
            Assembly? assembly = translation._assemblies.Find(known => Assemblies.HasFile(known) && known.Location == path)
                ?? Assemblies.Find(Path.GetFileNameWithoutExtension(path), [.. translation._assemblies]);
            FieldInfo? field = Assemblies.FindType(assembly, Marshal.PtrToStringUTF8(typeName)!)
                ?.GetField(Marshal.PtrToStringUTF8(fieldName)!, NativeModule.DeclaredStatics);
            if (NativeModule.LiveArray(field) is not { } array)
            {
                return 0;
            }

            for (int i = 0; i < array.Rank; i++)
            {
                lengths[i] = array.GetLength(i);
            }

            return array.Rank;
        }
        catch (Exception error)
        {
            // A static constructor failed. No exception may pass through native code.
            translation._failure ??= ExceptionDispatchInfo.Capture(error);
            return 0;
        }
    }

    private MemberName NameOf(Type type, MethodInfo? method)
    {
        Type[] arguments = TypeArguments(type, method);
        Note(type);
        Array.ForEach(arguments, Note);
        return new MemberName(
            Assemblies.FileOf(type.Assembly), DefinitionName(type), method?.Name ?? "", method?.MetadataToken ?? 0,
            Array.ConvertAll(arguments, argument => argument.AssemblyQualifiedName ?? ""));
    }

    private CapturedObject Describe(Host.ObjectFact fact)
    {
        for (Type? type = fact.Type; type is not null; type = type.BaseType)
        {
            Note(type);
        }

        MethodInfo? method = fact.Method;
        Type[] types = method is null ? []
            : [.. method.GetGenericArguments(), method.ReturnType, .. method.GetParameters().Select(parameter => parameter.ParameterType)];
        Array.ForEach(types, Note);
        return new CapturedObject(
            fact.Lambda, fact.Path, fact.Type?.AssemblyQualifiedName ?? "", fact.SameAs, fact.LowerBounds, method?.Name ?? "", method?.MetadataToken ?? 0,
            Array.ConvertAll(types, type => type.AssemblyQualifiedName ?? ""), method is null ? 0 : Host.GraphLayout.NumberOf(method), fact.IsInGraph);
    }

    private void Note(Type type)
    {
        if (!_assemblies.Contains(type.Assembly) && type.Assembly != typeof(object).Assembly)
        {
            _assemblies.Add(type.Assembly);
        }

        Array.ForEach(type.GenericTypeArguments, Note);
    }

    // The files that the program has loaded come first, since those are the ones whose code it would run.
    private string[] References()
    {
        string? framework = Path.GetDirectoryName(typeof(object).Assembly.Location);
        string baseFolder = Path.TrimEndingDirectorySeparator(AppContext.BaseDirectory);
        var paths = _assemblies.ConvertAll(Assemblies.FileOf);
        void AddFiles(IEnumerable<Assembly> assemblies) => paths.AddRange(assemblies.Where(Assemblies.HasFile).Select(assembly => assembly.Location));
        AddFiles(LoadContexts.Dependencies(LoadContexts.Of(_assemblies)));
        AddFiles(AssemblyLoadContext.Default.Assemblies);
        paths.AddRange((AppContext.GetData("TRUSTED_PLATFORM_ASSEMBLIES") as string ?? "").Split(Path.PathSeparator));
        AddFiles(AppDomain.CurrentDomain.GetAssemblies());
        var seen = new HashSet<string>();
        paths.RemoveAll(path => path.Length == 0 || !seen.Add(Path.GetFileName(path)) ||
            (framework != baseFolder && Path.GetDirectoryName(path) == framework));
        paths.Add(baseFolder);
        return [.. paths];
    }

    private NativeModule Run(MemberName[] types, KernelRequest[] kernels, string[] includeFolders)
    {
        WireWriter request = new WireWriter().Records(types).Records(kernels).Number(System.Numerics.Vector<byte>.Count)
            .Texts(References()).Texts(includeFolders);
        GCHandle context = GCHandle.Alloc(this);
        nint result = 0;
        Status status;
        fixed (byte* bytes = request.Bytes)
        {
            status = Native.cudafy_bridge_translate(bytes, (nuint)request.Length, &LiveLengths, GCHandle.ToIntPtr(context), &result);
        }

        context.Free();
        var handle = new ModuleHandle(result);
        _failure?.Throw();
        status.Check();

        var module = new NativeModule(handle, [.. _assemblies]);
        foreach (Assembly assembly in _assemblies)
        {
            if (module.Manifest.FindAssembly(Assemblies.NameOf(assembly)) is { } read && !Freshness.HasSameCode(read, assembly))
            {
                throw new CudafyException($"{read.Path} was replaced after the program loaded it. Start the program again.");
            }
        }

        return module;
    }
}
