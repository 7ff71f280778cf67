using System.Reflection;

namespace Cudafy;

/// <summary>A static field that lies in constant memory.</summary>
public class KernelConstantInfo : KernelMemberInfo
{
    private readonly ManifestVariable? _variable;
    private FieldInfo? _field;

    /// <summary>Ties a field to a <c>__constant__</c> of hand-written source, for <see cref="CudafyModule.Constants"/>.</summary>
    public KernelConstantInfo(string name, FieldInfo? fi, bool isDummy = false)
        : base(name, fi?.DeclaringType, isDummy, eCudafyDummyBehaviour.Default, null) => _field = fi;

    internal KernelConstantInfo(ManifestVariable variable, CudafyModule parentModule)
        : base(variable.Name, variable.Origin, variable.Dummy, parentModule) => _variable = variable;

    /// <summary>The .NET field; null for hand-written code and if it cannot be found.</summary>
    public FieldInfo? Information => _field ??= _variable is null ? null : ParentModule!.LastSnapshot.ResolveField(_variable);

    /// <summary>Kept for old programs. The library does not use it.</summary>
    public object? Handle { get; set; }

    /// <summary>Kept for old programs. The library does not use it.</summary>
    public object? CudaPointer { get; set; }

    /// <summary>The declaration in .NET's terms, such as <c>Single[] Gains</c>.</summary>
    public string GetDeclaration() => $"{Information?.FieldType.Name ?? _variable?.Type.Name} {Name}";

    /// <summary>The number of elements; 1 for a scalar.</summary>
    public int GetTotalLength() => _variable is { Lengths.Length: > 0 }
        ? _variable.Lengths.Aggregate((total, length) => total * length)
        : NativeModule.LiveArray(Information)?.Length ?? 1;
}
