using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Cudafy.Interop;

namespace Cudafy.Host;

/// <summary>Makes the exception for a fault of native code, with the one that .NET would have thrown inside it.</summary>
internal static class Faults
{
    private const BindingFlags AnyInstance = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

    // The translator's own remark on a null, which stands where a literal would.
    private const string NullCaptureNote = "the captured '";

    private static readonly ConditionalWeakTable<LoadedProgram, NativeModule> Modules = [];

    /// <summary>The type of an exception is looked for as the program's own code would find it.</summary>
    public static void Expect(LoadedProgram program) => Modules.Add(program, program.Module);

    /// <summary>Null unless the calling thread's last failed call was for a fault.</summary>
    public static unsafe CudafyHostException? Last(string message)
    {
        NativeFault fault;
        if (Native.cudafy_bridge_last_fault(&fault) == 0)
        {
            return null;
        }
        long[] indices = new ReadOnlySpan<long>(fault.Indices, (int)fault.IndexCount).ToArray();
        string name = Marshal.PtrToStringUTF8(fault.Exception)!, literal = Marshal.PtrToStringUTF8(fault.Literal)!;
        return CauseOf(fault.Program, name, literal) is { } cause
            ? new CudafyHostException(cause, message) { LoopIndices = indices }
            : new CudafyHostException(message) { LoopIndices = indices };
    }

    private static Exception? CauseOf(ulong program, string name, string literal)
    {
        // .NET keeps that type to itself.
        if (name == "System.Diagnostics.DebugAssertException")
        {
            return new CudafyException($"An assertion failed. {literal}");
        }
        Type? type = name.Length == 0 ? null : AssembliesFor(program).Select(assembly => assembly?.GetType(name))
            .FirstOrDefault(type => type is { IsAbstract: false, ContainsGenericParameters: false } && type.IsAssignableTo(typeof(Exception)));
        return type is null ? null : Make(type, literal.StartsWith(NullCaptureNote, StringComparison.Ordinal) ? "" : literal);
    }

    // Lazily, since the later ones may have to be loaded.
    private static IEnumerable<Assembly?> AssembliesFor(ulong program)
    {
        yield return typeof(object).Assembly;
        NativeModule? module = Modules.FirstOrDefault(entry => entry.Key.Id == program).Value;
        Assembly?[] used = module is null ? [] : Array.ConvertAll(module.Manifest.Assemblies, assembly => module.ResolveAssembly(assembly.Name));
        IEnumerable<Assembly?> referenced = used.SelectMany(assembly => assembly?.GetReferencedAssemblies() ?? [])
            .Select(reference => module!.ResolveAssembly(reference.Name!));
        foreach (Assembly? assembly in used.Concat(referenced).Concat(AppDomain.CurrentDomain.GetAssemblies()))
        {
            yield return assembly;
        }
    }

    // The device kept no argument but a lone literal. Where no constructor will do with that, none runs.
    private static Exception Make(Type type, string literal)
    {
        object[] arguments = literal.Length > 0 ? [literal] : [];
        try
        {
            // The translator ends a message with its parameter's name, as .NET does.
            if (literal.Split(" (Parameter '") is [string message, [.. var name, '\'', ')']] &&
                type.GetConstructor([typeof(string), typeof(string)]) is { } both)
            {
                return (Exception)both.Invoke(both.GetParameters()[0].Name == "message" ? [message, name] : [name, message]);
            }
            if (type.GetConstructor(AnyInstance, Type.GetTypeArray(arguments)) is { } constructor)
            {
                return (Exception)constructor.Invoke(arguments);
            }
        }
        catch (TargetInvocationException)
        {
            // The fault matters more than a constructor's own failure.
        }
        var bare = (Exception)RuntimeHelpers.GetUninitializedObject(type);
        typeof(Exception).GetConstructor(Type.GetTypeArray(arguments))!.Invoke(bare, arguments);
        return bare;
    }
}
