using System.Globalization;
using System.Reflection;
using Cudafy.Interop;

namespace Cudafy;

// The members as the old API shows them. The dictionaries are made on first use, and programs may change them.
public partial class CudafyModule
{
    // The native name of each entry that the native module has.
    private readonly Dictionary<KernelMemberInfo, string> _listed = [];
    private Dictionary<string, KernelMethodInfo>? _functions;
    private Dictionary<string, KernelConstantInfo>? _constants;
    private Dictionary<string, KernelTypeInfo>? _types;

    /// <summary>The kernels and device functions, by name. Only those listed here can be launched.</summary>
    public Dictionary<string, KernelMethodInfo> Functions
    {
        get
        {
            lock (_gate)
            {
                return _functions ??= List(Contents.Functions.Select(function => new KernelMethodInfo(function, this)));
            }
        }
    }

    /// <summary>The static fields marked <c>[Cudafy]</c>, by name.</summary>
    public Dictionary<string, KernelConstantInfo> Constants
    {
        get
        {
            lock (_gate)
            {
                return _constants ??= List(Contents.Variables.Where(variable => variable.IsMarked)
                    .Select(variable => new KernelConstantInfo(variable, this)));
            }
        }
    }

    /// <summary>
    /// The types marked <c>[Cudafy]</c>: by full name without <c>+</c> after translation, by simple name in a file.
    /// </summary>
    public Dictionary<string, KernelTypeInfo> Types
    {
        get
        {
            lock (_gate)
            {
                return _types ??= ListTypes();
            }
        }
    }

    /// <summary>The names of the functions, the constants and the types.</summary>
    public IEnumerable<string> GetMemberNames() => [.. Functions.Keys, .. Constants.Keys, .. Types.Keys];

    /// <summary>The <c>#include</c> line of each dummy function.</summary>
    public IEnumerable<string> GetDummyIncludes() => IncludeLines(Functions.Values);

    /// <summary>The <c>#include</c> line of each dummy struct.</summary>
    public IEnumerable<string> GetDummyStructIncludes() => IncludeLines(Types.Values);

    /// <summary>The <c>#define</c> line of each dummy field.</summary>
    public IEnumerable<string> GetDummyDefines() => Constants.Values.Where(constant => constant.IsDummy).Select(
        constant => string.Create(CultureInfo.InvariantCulture, $"#define {constant.Name} {constant.Information?.GetValue(null)}"));

    private static IEnumerable<string> IncludeLines(IEnumerable<KernelMemberInfo> members) => members
        .Where(member => member.IsDummy && member.Behaviour == eCudafyDummyBehaviour.Default)
        .Select(member => $"#include \"{member.Name}.cu\"");

    private static void WriteOrigin(WireWriter request, KernelMemberInfo member)
    {
        Assembly? assembly = member.Type?.Assembly;
        request.Text(member.Name).Text(member.Type?.FullName).Record(assembly is null
            ? new ManifestAssembly("", "", "", "", 0)
            : new ManifestAssembly(
                Assemblies.NameOf(assembly), assembly.FullName!, Assemblies.HasFile(assembly) ? assembly.Location : "",
                Assemblies.MvidOf(assembly), (int)Assemblies.ChecksumOf(assembly)));
        request.Number((int)member.Dummy);
    }

    private static void WriteFunction(WireWriter request, KernelMethodInfo function)
    {
        ParameterInfo[] parameters = function.Method?.GetParameters() ?? [];
        request.Flag(function.MethodType == eKernelMethodType.Global)
            .Text((function.Method?.ReturnType ?? typeof(void)).ToString()).Number(parameters.Length);
        foreach (ParameterInfo parameter in parameters)
        {
            request.Text(parameter.Name).Text(parameter.ParameterType.ToString());
        }
    }

    private Dictionary<string, T> List<T>(IEnumerable<T> members)
        where T : KernelMemberInfo
    {
        Dictionary<string, T> byName = [];
        foreach (T member in members)
        {
            // Overloads in hand-written code share a name.
            string key = member.Name;
            for (int copy = 2; !byName.TryAdd(key, member); copy++)
            {
                key = $"{member.Name}#{copy}";
            }

            _listed[member] = key;
        }

        return byName;
    }

    private Dictionary<string, KernelTypeInfo> ListTypes()
    {
        Dictionary<string, KernelTypeInfo> types = [];
        foreach (ManifestType layout in Contents.Types.Where(layout => layout.IsMarked || layout.Dummy != Dummy.No))
        {
            var type = new KernelTypeInfo(layout, this);
            if (!WasRead || !types.TryAdd(type.Name, type))
            {
                types.TryAdd(layout.Type.Name.Replace("+", ""), type);
            }
        }

        return types;
    }

    // True if the program added a member.
    private bool ApplyMemberEdits() =>
        ApplyEdits(ModuleEdit.Functions, _functions, WriteFunction) |
        ApplyEdits(ModuleEdit.Variables, _constants, (request, constant) => request.Text(constant.Information?.Name));

    private bool ApplyEdits<T>(ModuleEdit edit, Dictionary<string, T>? members, Action<WireWriter, T> writeNew)
        where T : KernelMemberInfo
    {
        if (members is null ||
            (members.Count == _listed.Keys.Count(member => member is T) && members.All(entry => _listed.GetValueOrDefault(entry.Value) == entry.Key)))
        {
            return false;
        }

        bool added = false;
        WireWriter request = new WireWriter().Number(members.Count);
        foreach ((string key, T member) in members)
        {
            request.Text(key).Text(_listed.GetValueOrDefault(member));
            if (!_listed.ContainsKey(member))
            {
                added = true;
                member.NameIfUnnamed(key);
                WriteOrigin(request, member);
                writeNew(request, member);
                if (member.Type?.Assembly is { } assembly && !Context.Contains(assembly))
                {
                    Context = [.. Context, assembly];
                }
            }
        }

        Edit(edit, request);
        foreach (KernelMemberInfo old in _listed.Keys.Where(member => member is T).ToList())
        {
            _listed.Remove(old);
        }

        foreach ((string key, T member) in members)
        {
            _listed[member] = key;
        }

        return added;
    }
}
