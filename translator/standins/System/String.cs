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

    // .NET compares two characters at a time, so the zero that ends the shorter string may take part.
    public static int CompareOrdinal(string? left, string? right)
    {
        if (left is null || right is null)
            return (left is null ? 0 : 1) - (right is null ? 0 : 1);
        int common = Math.Min(left.Length, right.Length);
        for (int i = 0; i < common || (i == common && (i == 0 || i % 2 == 1)); i++)
        {
            if ((i < left.Length ? left[i] : 0) - (i < right.Length ? right[i] : 0) is not 0 and int order)
                return order;
        }
        return left.Length - right.Length;
    }

    public bool Equals(string? other) => Equals(this, other);
    public override bool Equals(object? other) => other is string text && Equals(this, text);
    public ref readonly char GetPinnableReference() => ref Op.Data(this);
    public int IndexOf(char value) => this.AsSpan().IndexOf(value);
    public int LastIndexOf(char value) => this.AsSpan().LastIndexOf(value);
    public bool Contains(char value) => this.AsSpan().Contains(value);
    public bool Contains(string value) => this.AsSpan().IndexOf(value.AsSpan()) >= 0;
    public bool StartsWith(char value) => this.AsSpan().StartsWith(value);
    public bool EndsWith(char value) => this.AsSpan().EndsWith(value);
    public void CopyTo(Span<char> destination) => this.AsSpan().CopyTo(destination);
}
