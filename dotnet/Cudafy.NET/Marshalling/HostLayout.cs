using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Cudafy.Interop;

namespace Cudafy.Host;

/// <summary>Finds how .NET really lays a struct out, so that a launch can compare that with the module's layout.</summary>
internal static unsafe class HostLayout
{
    public static ElementType Describe(Type type)
    {
        FieldInfo[] fields = FieldsOf(type);
        if (!Array.TrueForAll(fields, field => IsPlain(field.FieldType)))
        {
            return DescribeMarshalled(type, fields);
        }
        int size = RuntimeHelpers.SizeOf(type.TypeHandle);
        var places = new List<FieldPlace>();
        // A Nullable cannot be boxed as itself, so it cannot be measured.
        foreach (FieldInfo field in Nullable.GetUnderlyingType(type) is null ? fields : [])
        {
            ElementType inner = ElementType.Of(field.FieldType);
            if (MeasureOffset(type, size, field, inner) is >= 0 and int offset)
            {
                places.Add(new FieldPlace(field, inner, offset));
            }
        }
        return new ElementType(type, size, Define(ValueKind.Struct, type, size, places)) { Fields = [.. places] };
    }

    /// <summary>The instance fields that the type itself declares, in the order of the source.</summary>
    public static FieldInfo[] FieldsOf(Type type)
    {
        FieldInfo[] fields = type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly);
        Array.Sort(fields, (a, b) => a.MetadataToken.CompareTo(b.MetadataToken));
        return fields;
    }

    public static int AlignmentOf(Type plain) =>
        RuntimeHelpers.SizeOf(typeof(AfterByte<>).MakeGenericType(plain).TypeHandle) - RuntimeHelpers.SizeOf(plain.TypeHandle);

    public static int AlignmentOf(IEnumerable<FieldPlace> fields) => fields.Aggregate(1, (most, field) => Math.Max(most, field.Alignment));

    public static int Align(int offset, int alignment) => (offset + alignment - 1) / alignment * alignment;

    /// <summary>The length of a ByValArray field, else 0.</summary>
    public static int InlineCount(FieldInfo field) =>
        field.FieldType.IsSZArray && field.GetCustomAttribute<MarshalAsAttribute>() is { Value: UnmanagedType.ByValArray } marshal
            ? Math.Max(marshal.SizeConst, 1)
            : 0;

    public static nint Define(ValueKind kind, Type type, int size, IReadOnlyList<FieldPlace> places, nint baseType = 0)
    {
        var fields = new NativeField[places.Count];
        for (int i = 0; i < fields.Length; i++)
        {
            fields[i].Name = Marshal.StringToCoTaskMemUTF8(places[i].Field.Name);
            fields[i].Type = places[i].Type.Native;
            fields[i].Offset = places[i].Offset;
            fields[i].Count = Math.Max(places[i].InlineCount, 1);
        }
        nint name = Marshal.StringToCoTaskMemUTF8(type.ToString());
        nint native = 0;
        Status status;
        fixed (NativeField* first = fields)
        {
            var definition = new TypeDefinition { Kind = kind, Size = size, Name = name, Fields = first, FieldCount = fields.Length, Base = baseType };
            status = Native.cudafy_type_define(&definition, &native);
        }
        Marshal.FreeCoTaskMem(name);
        Array.ForEach(fields, field => Marshal.FreeCoTaskMem(field.Name));
        status.Check();
        return native;
    }

    private static bool IsPlain(Type type) =>
        type.IsPrimitive || type.IsPointer || type.IsFunctionPointer ||
        (type.IsValueType && Array.TrueForAll(FieldsOf(type), field => IsPlain(field.FieldType)));

    // Reflection gives no offsets, so set the field's bits in an empty instance and see where they land.
    private static int MeasureOffset(Type type, int size, FieldInfo field, ElementType inner)
    {
        object instance = RuntimeHelpers.GetUninitializedObject(type);
        byte[] ones = new byte[inner.Size];
        ones.AsSpan().Fill(1);
        field.SetValue(instance, RuntimeHelpers.Box(ref ones[0], inner.Type.TypeHandle));
        return MemoryMarshal.CreateReadOnlySpan(ref ElementType.Unbox(instance), size).IndexOfAnyExcept((byte)0);
    }

    // As C lays it out, with each ByValArray field's elements in the struct itself.
    private static ElementType DescribeMarshalled(Type type, FieldInfo[] fields)
    {
        StructLayoutAttribute? layout = type.StructLayoutAttribute;
        int pack = layout is { Pack: > 0 } ? layout.Pack : int.MaxValue;
        var places = new FieldPlace[fields.Length];
        int end = 0;
        for (int i = 0; i < fields.Length; i++)
        {
            FieldInfo field = fields[i];
            int count = InlineCount(field);
            Type held = count > 0 ? field.FieldType.GetElementType()! : field.FieldType;
            if (!(held.IsValueType || held.IsPointer) || held == type || Nullable.GetUnderlyingType(type) is not null)
            {
                throw new CudafyHostException(
                    $"Device memory cannot hold {type}: its field '{field.Name}' is a reference, to {field.FieldType}. " +
                    "An array field needs [MarshalAs(UnmanagedType.ByValArray, SizeConst = n)].");
            }
            ElementType inner = ElementType.Of(held);
            int alignment = Math.Min(inner.Alignment, pack);
            int offset = field.GetCustomAttribute<FieldOffsetAttribute>()?.Value ?? Align(end, alignment);
            places[i] = new FieldPlace(field, inner, offset, count, alignment);
            end = Math.Max(end, places[i].End);
        }
        int size = Math.Max(Align(end, AlignmentOf(places)), layout?.Size ?? 0);
        return new ElementType(type, size, Define(ValueKind.Struct, type, size, places), places) { Fields = places };
    }

    private readonly record struct AfterByte<T>(byte First, T Value);
}
