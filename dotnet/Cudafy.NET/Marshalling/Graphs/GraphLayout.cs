using System.Collections.Concurrent;
using System.Reflection;

namespace Cudafy.Host;

/// <summary>The types and the delegates' methods that one kernel's graph may hold, or those of several kernels together.</summary>
internal sealed class GraphLayout
{
    public static readonly GraphLayout Empty = new([], [], hasLowerBounds: false);

    private const BindingFlags Any = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

    private readonly Dictionary<string, GraphType> _types = [];
    private readonly Dictionary<MethodInfo, int> _methods;
    private readonly ConcurrentDictionary<Type, Form> _values = [];
    private readonly ConcurrentDictionary<Type, Form?> _objects = [];

    // Arrays are larger then.
    private readonly bool _hasLowerBounds;
    private GraphLayout? _coveredBy;

    public GraphLayout(IEnumerable<GraphType> types, IEnumerable<MethodInfo> methods, bool hasLowerBounds)
    {
        _hasLowerBounds = hasLowerBounds;
        foreach (GraphType type in types)
        {
            _types[type.Name] = _types.TryGetValue(type.Name, out GraphType? other) ? Join(other, type) : type;
        }
        _methods = methods.Distinct().ToDictionary(method => method, NumberOf);
        if (_methods.Values.Distinct().Count() < _methods.Count)
        {
            throw new CudafyLanguageException("Two methods of the loop's delegates have one hash. Rename one of them.");
        }
    }

    /// <summary>The same in every run, so that compiled code is found again, and above all that the translator gives out.</summary>
    public static int NumberOf(MethodInfo method) =>
        (int)(KeyTable.HashOf($"{method.DeclaringType} {method}") >> 2) | 1 << 30;

    /// <summary>Whether a place of that type holds one address and no more.</summary>
    public static bool IsReference(Type type) => !type.IsValueType && !type.IsArray && type != typeof(string) &&
        !type.IsAssignableTo(typeof(IDeviceArray)) && !type.IsSubclassOf(typeof(MulticastDelegate));

    /// <summary>0 if the code does not allow for it.</summary>
    public int KnownNumberOf(MethodInfo method) => _methods.GetValueOrDefault(method);

    public bool Has(Type type) => type.IsArray ? _types.ContainsKey(type.ToString()) : ObjectOf(type) is not null;

    public bool Knows(MemberInfo member) => member is Type type ? ObjectOf(type) is not null : _methods.ContainsKey((MethodInfo)member);

    /// <summary>Of a place of that declared type.</summary>
    public Form ValueOf(Type type) => _values.TryGetValue(type, out Form? known) ? known : _values.GetOrAdd(type, Describe(type));

    /// <summary>Of what a reference to that real type points to. Null if the code does not allow for it.</summary>
    public Form? ObjectOf(Type type) => _objects.TryGetValue(type, out Form? known) ? known : _objects.GetOrAdd(type, DescribeObject(type));

    /// <summary>Found late, since a struct may hold an array of itself.</summary>
    public Form ElementOf(Form array) => array.Element ??= ValueOf(
        array.Type == typeof(string) ? typeof(char) : array.Type.GetElementType() ?? array.Type.GenericTypeArguments[0]);

    /// <summary>Whether a graph that was written by this layout has all that the other's code reads.</summary>
    public bool Covers(GraphLayout other) => other._coveredBy == this || (other._coveredBy = Includes(other) ? this : null) is not null;

    public GraphLayout With(GraphLayout other) => other._hasLowerBounds != _hasLowerBounds ? other
        : new(_types.Values.Concat(other._types.Values), _methods.Keys.Concat(other._methods.Keys), _hasLowerBounds);

    private bool Includes(GraphLayout other) => other._hasLowerBounds == _hasLowerBounds &&
        other._methods.Keys.All(_methods.ContainsKey) && other._types.Values.All(type =>
        _types.TryGetValue(type.Name, out GraphType? own) && own.Size >= type.Size && (type.Id == 0 || own.Id != 0) &&
        type.Fields.All(field => Array.Exists(own.Fields, mine => mine.Step == field.Step && (mine.IsUsed || !field.IsUsed))));

    private static GraphType Join(GraphType one, GraphType other) => new(
        one.Name, Math.Max(one.Size, other.Size), one.Alignment, one.Id | other.Id, one.IsPlain,
        [.. one.Fields.Concat(other.Fields).OrderBy(field => !field.IsUsed).DistinctBy(field => field.Step)]);

    private Form Describe(Type type)
    {
        bool isDelegate = type.IsSubclassOf(typeof(MulticastDelegate));
        if (IsReference(type))
        {
            return new Form(type, FormKind.Reference, sizeof(long), sizeof(long));
        }
        GraphType described = _types.GetValueOrDefault(type.ToString()) ??
            throw new CudafyLanguageException($"The loop reaches a {type}, which cannot be copied to a device there.");
        if (!type.IsValueType)
        {
            return new Form(type, isDelegate ? FormKind.Delegate : FormKind.Array, described.Size, described.Alignment) { Id = described.Id };
        }
        if (described.IsPlain && ElementType.Of(type) is var element && (element.IsMarshalled || element.Size != described.Size))
        {
            throw new CudafyLanguageException($"A {type} lies otherwise on a device, so it cannot be copied there among objects.");
        }
        return new Form(type, described.IsPlain ? FormKind.Plain : FormKind.Fields, described.Size, described.Alignment)
        {
            Id = described.Id,
            Fields = FieldsOf(type, described),
        };
    }

    private Form? DescribeObject(Type type)
    {
        if (_types.GetValueOrDefault(type.ToString()) is not { Id: not 0 } described)
        {
            return null;
        }
        if (ValueOf(type) is { Kind: not FormKind.Reference } boxed)
        {
            return boxed;
        }
        Type? surrogate = described.Fields.Length > 0 ? KeyTable.TypeFor(type) : null;
        FormField[] fields = FieldsOf(surrogate ?? type, described);
        return new Form(type, FormKind.Fields, described.Size, described.Alignment)
        {
            Id = described.Id,
            IsConverted = surrogate is not null,
            Fields = fields,
        };
    }

    private FormField[] FieldsOf(Type holder, GraphType described) => Array.ConvertAll(described.Fields, place =>
    {
        FieldInfo field = holder.IsSubclassOf(typeof(KeyTable))
            ? holder.GetField(place.Step[(place.Step.LastIndexOf(':') + 1)..], Any)!
            : Capture.FindField(holder, place.Step);
        Form form = place.IsUsed ? ValueOf(field.FieldType) : new Form(field.FieldType, FormKind.Token, sizeof(long), sizeof(long));
        // A delegate's address is its second half.
        bool isSecond = !place.IsUsed && field.FieldType.IsSubclassOf(typeof(MulticastDelegate));
        return new FormField(Form.HostOffsetOf(field), place.Offset + (isSecond ? sizeof(long) : 0), form);
    });
}
