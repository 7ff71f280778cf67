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

/// <summary>A struct that a prelude file or CUDA itself defines, with the same fields and layout.</summary>
[AttributeUsage(AttributeTargets.Struct)]
internal sealed class NativeAttribute(string name, string header = "", int alignment = 0) : Attribute
{
    public readonly string Name = name;
    public readonly string Header = header;
    public readonly int Alignment = alignment;
}
