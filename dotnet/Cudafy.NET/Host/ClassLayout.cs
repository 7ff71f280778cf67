using System.Reflection;

namespace Cudafy.Host;

/// <summary>A class's instance in device memory, as the translator laid it out.</summary>
internal sealed class ClassLayout
{
    private ClassLayout(Type type, int size, (FieldInfo, ManifestField)[] fields, ClassLayout? baseLayout)
    {
        Fields = fields;
        Instance = new ElementType(type, size, HostLayout.Define(ValueKind.Struct, type, size, [], baseLayout?.Instance.Native ?? 0));
        Reference = new ElementType(type, sizeof(long), HostLayout.Define(ValueKind.Class, type, sizeof(long), [], baseLayout?.Reference.Native ?? 0));
    }

    /// <summary>Those that a device can hold, inherited ones included.</summary>
    public (FieldInfo Field, ManifestField Place)[] Fields { get; }

    public ElementType Instance { get; }

    public ElementType Reference { get; }

    /// <summary>Inherited ones first.</summary>
    public static IEnumerable<FieldInfo> AllFields(Type? type) => type is null ? [] : AllFields(type.BaseType).Concat(HostLayout.FieldsOf(type));

    /// <summary>From a loaded module, else from translating the class if it is marked, else that of its base class.</summary>
    public static ClassLayout? Find(Device gpu, Type? type, Dictionary<Type, ClassLayout> known)
    {
        if (type is null || type == typeof(object) || type.IsArray)
        {
            return null;
        }
        if (known.TryGetValue(type, out ClassLayout? layout))
        {
            return layout;
        }
        ClassLayout? baseLayout = Find(gpu, type.BaseType, known);
        layout = Among(gpu.Programs.SelectMany(program => program.Instances.Prepend(program)).SelectMany(program => program.Manifest.Types));
        if (layout is null && type.IsDefined(typeof(CudafyAttribute), inherit: false))
        {
            layout = Among(Translation.OfTypes([type], ProgramSettings.IncludeFolders(type.Assembly)).Manifest.Types);
        }
        if (layout is not null)
        {
            return known[type] = layout;
        }
        // Device code that does not know the class sees only its base.
        return baseLayout is null ? null : new ClassLayout(type, baseLayout.Instance.Size, baseLayout.Fields, baseLayout);

        ClassLayout? Among(IEnumerable<ManifestType> types) => types
            .Where(candidate => candidate.Type.Kind == ValueKind.Class && candidate.Type.Name == type.ToString())
            .Select(candidate => Match(type, candidate) is { } fields ? new ClassLayout(type, Math.Max(candidate.Size, 1), fields, baseLayout) : null)
            .FirstOrDefault(found => found is not null);
    }

    // In order, since a derived class may hide a field's name.
    private static (FieldInfo, ManifestField)[]? Match(Type type, ManifestType layout)
    {
        List<FieldInfo> unmatched = [.. AllFields(type)];
        var fields = new List<(FieldInfo, ManifestField)>();
        foreach (ManifestField place in layout.Fields)
        {
            if (unmatched.Find(field => field.Name == place.Name) is not { } match)
            {
                return null;
            }
            unmatched.Remove(match);
            fields.Add((match, place));
        }
        return [.. fields];
    }
}
