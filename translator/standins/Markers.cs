using System;

namespace Cudafy.StandIns;

/// <summary>
/// Makes an extern stand-in the row of ir/intrinsics.def that has this name, or else the method's own. Its parameters are
/// the operands, but for a GThread.
/// </summary>
[AttributeUsage(AttributeTargets.Method)]
internal sealed class IntrinsicAttribute(string name = "") : Attribute
{
    public readonly string Name = name;
}

/// <summary>The host can copy one to a loop, since the real type has the same fields.</summary>
[AttributeUsage(AttributeTargets.Class | AttributeTargets.Struct)]
internal sealed class FromHostAttribute : Attribute;

/// <summary>It gets the fields from a surrogate that the host makes of the real one.</summary>
[AttributeUsage(AttributeTargets.Class)]
internal sealed class ConvertedAttribute : Attribute;

/// <summary>The real type lacks the field, which is zero in what comes from the host.</summary>
[AttributeUsage(AttributeTargets.Field)]
internal sealed class DeviceOnlyAttribute : Attribute;

/// <summary>The one field is repeated until the struct is as large as the host's <c>Vector&lt;T&gt;</c>.</summary>
[AttributeUsage(AttributeTargets.Struct)]
internal sealed class HostVectorAttribute : Attribute;

/// <summary>A struct that a prelude file or CUDA itself defines, with the same fields and layout.</summary>
[AttributeUsage(AttributeTargets.Struct)]
internal sealed class NativeAttribute(string name, string header = "", int alignment = 0) : Attribute
{
    public readonly string Name = name;
    public readonly string Header = header;
    public readonly int Alignment = alignment;
}
