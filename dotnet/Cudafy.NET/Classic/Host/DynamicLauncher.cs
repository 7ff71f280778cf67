using System.Dynamic;
using System.Linq.Expressions;
using System.Reflection;
using Cudafy.Interop;

namespace Cudafy.Host;

/// <summary>What <see cref="GPGPU.Launch()"/> returns: calling any method on it launches the kernel of that name.</summary>
public class DynamicLauncher : DynamicObject
{
    private readonly GPGPU? _device;
    private readonly LaunchShape _shape;

    internal DynamicLauncher(GPGPU? device, in LaunchShape shape)
    {
        _device = device;
        _shape = shape;
    }

    /// <summary>Launches the kernel that the call names.</summary>
    public override bool TryInvokeMember(InvokeMemberBinder binder, object?[]? args, out object? result)
    {
        RefuseNamedArguments(binder);
        result = Launch(binder.Name, args ?? []);
        return true;
    }

    /// <summary>Binds every call to a launch, even one whose name a member of <see cref="object"/> has.</summary>
    public override DynamicMetaObject GetMetaObject(Expression parameter) => new Binding(parameter, this);

    /// <summary>Makes a dynamic call that does nothing, since a program's first takes tens of milliseconds.</summary>
    internal static void WarmUp() => ((dynamic)new DynamicLauncher(null, default)).Nothing(0);

    private static void RefuseNamedArguments(InvokeMemberBinder binder)
    {
        if (binder.CallInfo.ArgumentNames.Count > 0)
        {
            throw new CudafyHostException($"Kernel '{binder.Name}' was given named arguments. Pass them in order.");
        }
    }

    private object? Launch(string name, object?[] arguments)
    {
        _device?.LaunchByName(_shape, name, arguments);
        return null;
    }

    // DynamicObject's own binding first has the language look for a real member, which is slow to start.
    private sealed class Binding(Expression parameter, DynamicLauncher launcher)
        : DynamicMetaObject(parameter, BindingRestrictions.Empty, launcher)
    {
        public override DynamicMetaObject BindInvokeMember(InvokeMemberBinder binder, DynamicMetaObject[] args)
        {
            RefuseNamedArguments(binder);
            MethodCallExpression launch = Expression.Call(
                Expression.Convert(Expression, typeof(DynamicLauncher)),
                typeof(DynamicLauncher).GetMethod(nameof(Launch), BindingFlags.Instance | BindingFlags.NonPublic)!,
                Expression.Constant(binder.Name),
                Expression.NewArrayInit(typeof(object), Array.ConvertAll(args, Boxed)));
            return new DynamicMetaObject(launch, BindingRestrictions.GetTypeRestriction(Expression, typeof(DynamicLauncher)));
        }

        private static Expression Boxed(DynamicMetaObject argument) => Expression.Convert(argument.Expression, typeof(object));
    }
}
