using System.Runtime.CompilerServices;

namespace Cudafy.Host;

/// <summary>An argument of a launch by delegate: a plain value where it lies on the stack, or else an object.</summary>
internal readonly unsafe struct TypedArgument(ElementType? type, void* value, object? reference)
{
    public readonly ElementType? Type = type;
    public readonly void* Value = value;
    public readonly object? Reference = reference;

    /// <summary><paramref name="parameter"/> must be on the stack, where it cannot move.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static TypedArgument Of<T>(ref T parameter) => RuntimeHelpers.IsReferenceOrContainsReferences<T>()
        ? new(null, null, parameter)
        : new(ElementType.Of<T>(), Unsafe.AsPointer(ref parameter), null);

    public object? Box() => Type is null ? Reference : Type.Read((byte*)Value);
}
