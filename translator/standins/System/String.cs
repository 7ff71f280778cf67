using System.Runtime.CompilerServices;
using Cudafy.StandIns;

namespace System;

/// <summary>The members that make no new string and need no culture.</summary>
public sealed class String
{
    public static string Empty => "";
    public extern int Length { get; }

    [IndexerName("Chars")]
    public extern char this[int index] { get; }

    public static implicit operator ReadOnlySpan<char>(string text) => text.AsSpan();
    public static bool operator ==(string? left, string? right) => Equals(left, right);
    public static bool operator !=(string? left, string? right) => !Equals(left, right);

    public static bool Equals(string? left, string? right) =>
        left is null || right is null ? left is null == right is null : left.AsSpan().SequenceEqual(right.AsSpan());

    public static bool IsNullOrEmpty(string? text) => text is null || text.Length == 0;
    public static int CompareOrdinal(string? left, string? right) =>
        left is null || right is null ? (left is null ? 0 : 1) - (right is null ? 0 : 1) : left.AsSpan().SequenceCompareTo(right.AsSpan());

    public bool Equals(string? other) => Equals(this, other);
    public ref readonly char GetPinnableReference() => ref Op.Data(this);
    public int IndexOf(char value) => this.AsSpan().IndexOf(value);
    public int LastIndexOf(char value) => this.AsSpan().LastIndexOf(value);
    public bool Contains(char value) => this.AsSpan().Contains(value);
    public bool Contains(string value) => this.AsSpan().IndexOf(value.AsSpan()) >= 0;
    public bool StartsWith(char value) => this.AsSpan().StartsWith(value);
    public bool EndsWith(char value) => this.AsSpan().EndsWith(value);
    public void CopyTo(Span<char> destination) => this.AsSpan().CopyTo(destination);
}
