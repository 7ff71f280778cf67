using System.Reflection;
using System.Reflection.Emit;
using Cudafy.Host;

namespace Cudafy.Managed;

/// <summary>Finds casts of device arrays to .NET arrays. No such array can share a device's memory, so that code cannot run as C#.</summary>
internal static class ArrayCasts
{
    public static bool AreReachedFrom(IEnumerable<MethodBase> roots)
    {
        var pending = new Stack<MethodBase>(roots);
        var seen = new HashSet<(Module, int)>();
        while (pending.TryPop(out MethodBase? method))
        {
            if (method.Name == "op_Explicit" && method.DeclaringType!.IsAssignableTo(typeof(IDeviceArray)))
            {
                return true;
            }
            if (IsProgramsOwn(method.Module) && seen.Add((method.Module, method.MetadataToken)))
            {
                CalleesOf(method).ForEach(pending.Push);
            }
        }
        return false;
    }

    private static bool IsProgramsOwn(Module module) =>
        module != typeof(ArrayCasts).Module && !module.ScopeName.StartsWith("System.", StringComparison.Ordinal);

    private static List<MethodBase> CalleesOf(MethodBase method)
    {
        byte[] il = method.GetMethodBody()?.GetILAsByteArray() ?? [];
        Type[]? ofType = method.DeclaringType?.GetGenericArguments(), own = method.IsGenericMethod ? method.GetGenericArguments() : null;
        return
        [
            .. Instructions.Of(il).Where(instruction => instruction.Type == OperandType.InlineMethod)
                .Select(call => method.Module.ResolveMethod(BitConverter.ToInt32(il, call.Operand), ofType, own)!),
        ];
    }
}
