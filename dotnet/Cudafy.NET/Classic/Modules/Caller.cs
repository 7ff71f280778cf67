using System.Diagnostics;
using System.Reflection;

namespace Cudafy;

/// <summary>
/// Finds the type that called into this library. The public method that asks must have
/// <see cref="System.Security.DynamicSecurityMethodAttribute"/>, or its caller may be inlined out of the stack.
/// </summary>
internal static class Caller
{
    internal static Type Type() =>
        TryType() ?? throw new CudafyException("The calling type cannot be found on the stack. Name the types or the file.");

    /// <summary>The nearest type that a person wrote around the calling code.</summary>
    internal static Type? TryType()
    {
        var stack = new StackTrace(fNeedFileInfo: false);
        for (int i = 0; i < stack.FrameCount; i++)
        {
            Type? type = stack.GetFrame(i)?.GetMethod()?.DeclaringType;
            if (type is null || type.Assembly == typeof(Caller).Assembly || IsCallMachinery(type))
            {
                continue;
            }

            while (IsGenerated(type.Name) && type.DeclaringType is { } outer)
            {
                type = outer;
            }

            // F# puts the top-level code of module M in <StartupCode$App>.$M.
            return type.Namespace is ['<', ..] && type.FullName is { } name
                ? type.Assembly.GetType(name[(name.IndexOf(">.$", StringComparison.Ordinal) + 3)..]) ?? type
                : type;
        }

        return null;
    }

    private static bool IsCallMachinery(Type type) =>
        type.Assembly == typeof(MethodBase).Assembly || type.Namespace == "System.Dynamic";

    // The closures and state machines of C#, VB and F# have these characters in their names.
    private static bool IsGenerated(string name) => name.Contains('<') || name.Contains('$') || name.Contains('@');
}
