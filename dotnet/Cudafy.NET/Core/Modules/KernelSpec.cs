using System.Reflection;
using Cudafy.Interop;

namespace Cudafy;

/// <summary>A kernel that is known only at run time: a generic kernel's instance, or a lambda kernel.</summary>
/// <param name="Method">The kernel, closed if it is generic.</param>
/// <param name="Lambdas">The method of each of its delegate parameters.</param>
/// <param name="Objects">What the lambdas' objects are, as KernelRequest in base/manifest/request.h has it.</param>
internal sealed record KernelSpec(MethodInfo Method, MethodInfo[] Lambdas, CapturedObject[] Objects)
{
    public bool Equals(KernelSpec? other) =>
        Method == other?.Method && Lambdas.AsSpan().SequenceEqual(other.Lambdas) && HasObjects(other.Objects);

    public override int GetHashCode() => Method.GetHashCode() ^ (Lambdas is [MethodInfo first, ..] ? first.GetHashCode() : 0);

    internal bool HasObjects(CapturedObject[] objects) => BytesOf(Objects).SequenceEqual(BytesOf(objects));

    private static ReadOnlySpan<byte> BytesOf(CapturedObject[] objects)
    {
        WireWriter writer = new WireWriter().Records(objects);
        return writer.Bytes.AsSpan(0, writer.Length);
    }
}
