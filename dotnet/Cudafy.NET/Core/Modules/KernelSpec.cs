using System.Reflection;
using Cudafy.Host;

namespace Cudafy;

/// <summary>A kernel that is known only at run time: a generic kernel's instance, or a lambda kernel.</summary>
/// <param name="Method">The kernel, closed if it is generic.</param>
/// <param name="Lambdas">The method of each of its delegate parameters.</param>
/// <param name="Shape">What the lambdas' objects are.</param>
internal sealed record KernelSpec(MethodInfo Method, MethodInfo[] Lambdas, ClosureShape Shape)
{
    public bool Equals(KernelSpec? other) =>
        Method == other?.Method && Lambdas.AsSpan().SequenceEqual(other.Lambdas) && Shape.Equals(other.Shape);

    public override int GetHashCode() => Method.GetHashCode() ^ (Lambdas is [MethodInfo first, ..] ? first.GetHashCode() : 0);
}
