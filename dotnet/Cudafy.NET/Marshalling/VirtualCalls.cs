using System.Reflection;
using System.Runtime.CompilerServices;

namespace Cudafy.Host;

/// <summary>
/// The virtual methods that a kernel calls on one class. Which override a call runs is the translator's to say; this only
/// tells when a derived class surely has the same ones.
/// </summary>
internal sealed class VirtualCalls(Type boundFor, string[] names)
{
    private const BindingFlags Declared =
        BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

    private readonly ConditionalWeakTable<Type, string[]> _overridden = [];

    /// <summary>Null if the kernel binds no call for exactly that class.</summary>
    public static VirtualCalls? Of(ManifestFunction kernel, Type type) =>
        Array.Find(kernel.BoundCalls, calls => calls.Type == type.ToString()) is { } bound ? new VirtualCalls(type, bound.Methods) : null;

    /// <summary>The names of those that a derived class may override. GetType stands for a test of the type.</summary>
    public string[] OverriddenBy(Type real) =>
        real == boundFor ? []
        : _overridden.TryGetValue(real, out string[]? known) ? known
        : _overridden.GetValue(real, type => Array.FindAll(names, name => name == nameof(GetType) || Declares(type, name) || Reimplements(type, name)));

    private static IEnumerable<RuntimeMethodHandle?> Implementations(Type type, Type face, string name)
    {
        InterfaceMapping map = type.GetInterfaceMap(face);
        return map.TargetMethods.Where((_, i) => map.InterfaceMethods[i].Name == name).Select(method => method?.MethodHandle);
    }

    private bool Declares(Type? type, string name) => type != boundFor && type is not null &&
        (Array.Exists(type.GetMethods(Declared), method => method.IsVirtual && method.Name == name) || Declares(type.BaseType, name));

    // That can be done under another name, or with an inherited method.
    private bool Reimplements(Type type, string name) =>
        Array.Exists(boundFor.GetInterfaces(), face => !Implementations(type, face, name).SequenceEqual(Implementations(boundFor, face, name)));
}
