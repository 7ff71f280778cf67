using System;

namespace Cudafy.StandIns;

/// <summary>What the importer calls to compare and unbox references.</summary>
internal static class Objects
{
    public static bool AreEqual<T>(T x, T y) where T : class => x is null || y is null ? x == y : x.Equals(y);

    public static bool AreEquatable<T>(T x, T y) where T : class, IEquatable<T> => x is null || y is null ? x == y : x.Equals(y);

    public static int Compare<T>(T x, T y) where T : class, IComparable<T> =>
        x is null || y is null ? (x is null ? 0 : 1) - (y is null ? 0 : 1) : x.CompareTo(y);

    public static bool ValueEquals<T>(T x, object? other) where T : struct => other is T && Op.ObjectEquals(x, (T)other);

    public static T? ToNullable<T>(object? boxed) where T : struct => boxed is null ? default(T?) : (T)boxed;
}

[Native("cudafy::Locks", "locks")]
internal struct Locks
{
    private readonly ulong workspace;
    private readonly uint held, depth;
}
