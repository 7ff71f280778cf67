using System.Reflection;

namespace Cudafy.Host;

/// <summary>A lambda's target, or a value that fields lead to from there.</summary>
internal sealed class Capture
{
    private const BindingFlags Declared =
        BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

    public readonly int Index;
    public readonly int Lambda;

    /// <summary>Each step is "DeclaringType::field".</summary>
    public readonly string[] Path;

    /// <summary>Both are null for a target.</summary>
    public readonly Capture? Holder;
    public readonly FieldInfo? Field;

    public readonly Type DeclaredType;
    public readonly bool IsReference;
    public readonly bool IsDeviceArray;
    public readonly bool HasDimensions;

    /// <summary>The real class that the kernel was translated for, if it was told one.</summary>
    public Type? RealType;

    /// <summary>Whether the code could tell that it is another's second name.</summary>
    public bool IsObserved;

    /// <summary>Whether the code may follow it as a pointer.</summary>
    public bool MayBeAddress;

    /// <summary>Those that were bound for its declared class, if any.</summary>
    public VirtualCalls? Calls;

    /// <summary>Null for what is only on the way to others.</summary>
    public ManifestParameter? Parameter;

    /// <summary>How many of the kernel's parameters before it are arrays.</summary>
    public int ArrayNumber;

    /// <summary>The target of a static method's delegate is its first argument.</summary>
    public Capture(int index, int lambda, MethodInfo method)
        : this(index, lambda, [], null, method.IsStatic ? method.GetParameters()[0].ParameterType : method.DeclaringType!)
    {
    }

    public Capture(int index, Capture holder, string step)
        : this(index, holder.Lambda, [.. holder.Path, step], FindField(holder.RealType ?? holder.DeclaredType, step), null) => Holder = holder;

    private Capture(int index, int lambda, string[] path, FieldInfo? field, Type? target)
    {
        (Index, Lambda, Path, Field, DeclaredType) = (index, lambda, path, field, target ?? field!.FieldType);
        IsReference = !DeclaredType.IsValueType && !DeclaredType.IsPointer;
        IsDeviceArray = DeclaredType.IsAssignableTo(typeof(IDeviceArray));
        HasDimensions = DeclaredType.IsVariableBoundArray;
    }

    /// <summary>As the program spells it, without the compiler's own fields and marks.</summary>
    public string Name => Holder is null ? "this" : FieldNames;

    private string FieldNames => $"{Holder?.FieldNames}.{SourceName(Field?.Name ?? "")}".Trim('.');

    // `<X>k__BackingField` is X; `<>4__this` and `CS$<>8__locals1` are nothing.
    private static string SourceName(string field) =>
        field.IndexOf('<') is >= 0 and var open ? field[(open + 1)..field.IndexOf('>')] : field;

    private static FieldInfo FindField(Type? type, string step)
    {
        int split = step.IndexOf("::", StringComparison.Ordinal);
        string name = step[(split + 2)..];
        for (; type is not null && split >= 0; type = type.BaseType)
        {
            // Reflection escapes some of the characters that F# puts in names.
            if (type.GetField(name, Declared) is { } field && Translation.DefinitionName(type).Replace("\\", "") == step[..split])
            {
                return field;
            }
        }
        throw new CudafyHostException($"The lambda's captured '{SourceName(name)}' is not in the running program.");
    }
}
