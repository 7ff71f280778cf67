using System.Reflection;

namespace Cudafy.Host;

/// <summary>A field of an instance in device memory: a <paramref name="Value"/>, or else an address and its lengths.</summary>
internal sealed record ClassField(FieldInfo Info, int Offset, int Rank, FieldPlace? Value);

/// <summary>A class's instance in device memory, as the translator laid it out.</summary>
internal sealed class ClassLayout
{
    private ClassLayout(Type type, int size, ClassField[] fields, ClassLayout? baseLayout)
    {
        Fields = fields;
        Instance = new ElementType(type, size, HostLayout.Define(ValueKind.Struct, type, size, [], baseLayout?.Instance.Native ?? 0));
        Reference = new ElementType(type, sizeof(long), HostLayout.Define(ValueKind.Class, type, sizeof(long), [], baseLayout?.Reference.Native ?? 0));
    }

    /// <summary>Those that a device can hold, inherited ones included.</summary>
    public ClassField[] Fields { get; }

    public ElementType Instance { get; }

    public ElementType Reference { get; }

    /// <summary>Device code that does not know the class sees only its base.</summary>
    public static ClassLayout OfBase(Type type, ClassLayout baseLayout) =>
        new(type, baseLayout.Instance.Size, baseLayout.Fields, baseLayout);

    /// <summary>Null if none of the layouts is that of the class.</summary>
    public static ClassLayout? Among(IEnumerable<ManifestType> layouts, Type type, ClassLayout? baseLayout)
    {
        string name = type.ToString();
        foreach (ManifestType layout in layouts)
        {
            if (layout.Type.Kind == ValueKind.Class && layout.Type.Name == name && Match(type, layout) is { } fields)
            {
                return new ClassLayout(type, Math.Max(layout.Size, 1), fields, baseLayout);
            }
        }
        return null;
    }

    /// <summary>The class's own first, then each base class's.</summary>
    public static IEnumerable<FieldInfo> AllFields(Type? type) => type is null ? [] : HostLayout.FieldsOf(type).Concat(AllFields(type.BaseType));

    // Each is the nearest free field of its name from its depth up, so a layout that gives no depths matches too.
    private static ClassField[]? Match(Type type, ManifestType layout)
    {
        var fields = new ClassField[layout.Fields.Length];
        var taken = new HashSet<FieldInfo>();
        for (int i = fields.Length - 1; i >= 0; i--)
        {
            ManifestField place = layout.Fields[i];
            Type? owner = type;
            for (int up = 0; up < place.Depth && owner is not null; up++)
            {
                owner = owner.BaseType;
            }
            if (AllFields(owner).FirstOrDefault(field => field.Name == place.Name && taken.Add(field)) is not { } match)
            {
                return null;
            }
            fields[i] = Describe(match, place, layout.Size);
        }
        return fields;
    }

    private static ClassField Describe(FieldInfo field, ManifestField place, int size)
    {
        Type held = (place.InlineCount > 0 ? field.FieldType.GetElementType() : null) ?? field.FieldType;
        FieldPlace? value = held.IsValueType || held.IsPointer || held.IsFunctionPointer
            ? new FieldPlace(field, ElementType.Of(held), place.Offset, place.InlineCount)
            : null;
        int end = value?.End ?? place.Offset + sizeof(long) + sizeof(int) * place.Rank;
        if (place.Offset < 0 || end > size || (place.Passing == Passing.Value && value is not null && value.Type.Size != place.Type.Size))
        {
            throw new CudafyHostException($"Field '{field.Name}' of {field.DeclaringType} is not as its module has it. Translate it again.");
        }
        return new ClassField(field, place.Offset, place.Rank, value);
    }
}
