using System.Collections.Immutable;
using System.Reflection;

namespace Cudafy.Host;

/// <summary>
/// What only a walk of a loop's graph shows. A loop keeps those of its earlier calls, so that it walks once a call, and
/// has one kernel for all the classes that it has met.
/// </summary>
/// <param name="Members">The classes and the delegates' methods that the declarations do not name.</param>
/// <param name="Aliases">The <see cref="Capture.Key"/> of each capture that must be taken from the graph.</param>
internal sealed record GraphFacts(ObjectFact[] Members, ImmutableHashSet<string> Aliases)
{
    public static readonly GraphFacts None = new([], []);

    /// <summary>A plug-in must be free to go.</summary>
    public bool CanBeKept => !Array.Exists(Members, fact => fact.Type!.IsCollectible || fact.Method is { IsCollectible: true });

    /// <summary>This very one if nothing is new.</summary>
    public GraphFacts With(IEnumerable<MemberInfo> members, IEnumerable<Capture> aliases)
    {
        ObjectFact[] added = [.. members.Select(ObjectFact.OfGraph).Except(Members)];
        ImmutableHashSet<string> keys = Aliases.Union(aliases.Select(capture => capture.Key));
        // In one order, so that a later run finds the compiled code again.
        return added.Length == 0 && keys == Aliases ? this
            : new([.. Members.Concat(added).OrderBy(fact => $"{fact.Type} {fact.Method}", StringComparer.Ordinal)], keys);
    }
}
