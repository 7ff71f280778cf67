using Cudafy.Interop;

namespace Cudafy;

// These mirror base/manifest/manifest.h, which explains each member. Their fields are read in the order in
// which abi/module_describe.cpp writes them, and are fields so that there are no getters to compile at start.

internal enum ValueKind
{
    Void,
    Bool,
    Char,
    Int8,
    UInt8,
    Int16,
    UInt16,
    Int32,
    UInt32,
    Int64,
    UInt64,
    Float32,
    Float64,
    Struct,
    Class,
    Opaque,
}

internal enum Passing
{
    Value,
    Array,
    Pointer,
    Thread,
}

internal enum Dummy
{
    No,
    Included,
    NotIncluded,
}

internal sealed class ManifestValueType(WireReader reader)
{
    internal readonly ValueKind Kind = (ValueKind)reader.Number();
    internal readonly string Name = reader.Text();
    internal readonly int Size = reader.Number();
    internal readonly int Alignment = reader.Number();
}

internal sealed class ManifestOrigin(WireReader reader)
{
    internal readonly string Type = reader.Text();
    internal readonly string Assembly = reader.Text();
}

internal sealed class ManifestAssembly(WireReader reader)
{
    internal readonly string Name = reader.Text();
    internal readonly string Path = reader.Text();
    internal readonly string Mvid = reader.Text();
    internal readonly uint Checksum = (uint)reader.Number();
}

internal sealed class ManifestParameter(WireReader reader)
{
    internal readonly string Name = reader.Text();
    internal readonly string DeclaredType = reader.Text();
    internal readonly Passing Passing = (Passing)reader.Number();
    internal readonly ManifestValueType Type = new(reader);
    internal readonly int Rank = reader.Number();
    internal readonly bool Read = reader.Flag();
    internal readonly bool Written = reader.Flag();
    internal readonly string[] CapturePath = reader.Texts();
}

internal sealed class ManifestFunction(WireReader reader)
{
    internal readonly string Name = reader.Text();
    internal readonly string SourceName = reader.Text();
    internal readonly string MetadataName = reader.Text();
    internal readonly string Symbol = reader.Text();
    internal readonly ManifestOrigin Origin = new(reader);
    internal readonly bool IsKernel = reader.Flag();
    internal readonly Dummy Dummy = (Dummy)reader.Number();
    internal readonly bool NeedsCudaSource = reader.Flag();
    internal readonly string[] TypeArguments = reader.Texts();
    internal readonly string[] Lambdas = reader.Texts();
    internal readonly ManifestParameter[] Parameters = reader.List(static reader => new ManifestParameter(reader));
}

internal sealed class ManifestVariable(WireReader reader)
{
    internal readonly string Name = reader.Text();
    internal readonly string FieldName = reader.Text();
    internal readonly string Symbol = reader.Text();
    internal readonly ManifestOrigin Origin = new(reader);
    internal readonly ManifestValueType Type = new(reader);
    internal readonly int[] Lengths = reader.Numbers();
    internal readonly int Rank = reader.Number();
    internal readonly bool IsMarked = reader.Flag();
    internal readonly bool NeedsLiveValue = reader.Flag();
    internal readonly Dummy Dummy = (Dummy)reader.Number();
}

internal sealed class ManifestField(WireReader reader)
{
    internal readonly string Name = reader.Text();
    internal readonly int Offset = reader.Number();
    internal readonly Passing Passing = (Passing)reader.Number();
    internal readonly ManifestValueType Type = new(reader);
    internal readonly int Rank = reader.Number();
    internal readonly int InlineCount = reader.Number();
}

internal sealed class ManifestType(WireReader reader)
{
    internal readonly ManifestValueType Type = new(reader);
    internal readonly string Symbol = reader.Text();
    internal readonly ManifestOrigin Origin = new(reader);
    internal readonly bool IsMarked = reader.Flag();
    internal readonly Dummy Dummy = (Dummy)reader.Number();
    internal readonly int Size = reader.Number();
    internal readonly ManifestField[] Fields = reader.List(static reader => new ManifestField(reader));
}

internal sealed class ManifestDeferredKernel(WireReader reader)
{
    internal readonly string SourceName = reader.Text();
    internal readonly ManifestOrigin Origin = new(reader);
    internal readonly bool IsGeneric = reader.Flag();
    internal readonly string Reason = reader.Text();
}
