using System.Reflection;

namespace Cudafy.Host;

/// <summary>What is true of the object at the end of a path from a lambda's target. A null type means null.</summary>
/// <remarks>The manifest's CapturedObject explains each part.</remarks>
internal sealed record ObjectFact(int Lambda, string[] Path, Type? Type, int SameAs, int[] LowerBounds, MethodInfo? Method, bool IsInGraph)
{
    public const string AnyOfGraph = "*";

    public bool IsOfGraph => Path is [AnyOfGraph];

    /// <summary>That the graph holds an object of a class, or a delegate of a method.</summary>
    public static ObjectFact OfGraph(MemberInfo member) =>
        new(0, [AnyOfGraph], member as Type ?? member.DeclaringType, -1, [], member as MethodInfo, IsInGraph: false);

    public bool Equals(ObjectFact? other) =>
        other is not null && (Lambda, Type, SameAs, Method, IsInGraph) == (other.Lambda, other.Type, other.SameAs, other.Method, other.IsInGraph) &&
        Path.AsSpan().SequenceEqual(other.Path) && LowerBounds.AsSpan().SequenceEqual(other.LowerBounds);

    public override int GetHashCode() => HashCode.Combine(Lambda, Path.LastOrDefault(), Type, SameAs, Method);
}

/// <summary>
/// How a closure differs from what its declarations say, in ways that its code could tell: what is null, what is of a
/// derived class, what its delegates call, which names are one object, and where arrays' indices start. Each shape has a kernel of its own.
/// </summary>
internal sealed class ClosureShape(ObjectFact[] facts) : IEquatable<ClosureShape>
{
    /// <summary>The shape that the build step compiles.</summary>
    public static readonly ClosureShape Declared = new([]);

    public ObjectFact[] Facts => facts;

    public bool Equals(ClosureShape? other) => this == other || (other is not null && facts.AsSpan().SequenceEqual(other.Facts));

    public override bool Equals(object? obj) => Equals(obj as ClosureShape);

    public override int GetHashCode()
    {
        var hash = default(HashCode);
        foreach (ObjectFact fact in facts)
        {
            hash.Add(fact);
        }
        return hash.ToHashCode();
    }
}
