using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Cudafy.Bench;

/// <summary>A kernel with its inputs and launch shape, and a way to tell whether one launch gave the right result.</summary>
/// <param name="Title">Its name in tables.</param>
/// <param name="Kernel">Its name in every implementation.</param>
/// <param name="Grid">Blocks in the grid.</param>
/// <param name="Block">Threads in a block.</param>
/// <param name="Arguments">Scalars and host arrays, which must be left unchanged. The last is the result.</param>
/// <param name="IsRight">Whether the result array is right at a flat index. Null if it is to be compared with another.</param>
public sealed record Workload(
    string Title, string Kernel, dim3 Grid, dim3 Block, object[] Arguments, Func<Array, int, bool>? IsRight = null)
{
    /// <summary>The share of elements that may be wrong, where rounding differences grow without bound.</summary>
    public double Slack { get; init; }

    /// <summary>How many places of the result are checked.</summary>
    public int Checks { get; init; } = 1000;

    public bool HasIndicesFromData { get; init; }

    /// <summary>The same, taking this result to be right.</summary>
    public Workload Expecting(Array right) => this with
    {
        Checks = 100_000,
        IsRight = (result, i) => result is float[] reals
            ? Math.Abs(reals[i] - ((float[])right)[i]) <= 1e-3 * Math.Max(1, Math.Abs(reals[i]))
            : Equals(result.GetValue(i), right.GetValue(i)),
    };

    /// <summary>A zeroed array like the result, for a contender to fill.</summary>
    public Array NewResult() =>
        Array.CreateInstanceFromArrayType(Arguments[^1].GetType(), [.. Lengths((Array)Arguments[^1])]);

    /// <summary>Throws unless the result of one launch on fresh inputs is right at both ends and at random places.</summary>
    public void Verify(Array result, string contender)
    {
        var random = new Random(1);
        int[] places = [0, result.Length - 1, .. Enumerable.Range(0, Checks).Select(_ => random.Next(result.Length))];
        int[] wrong = [.. places.Where(i => !IsRight!(result, i))];
        if (wrong.Length > Slack * places.Length)
        {
            throw new InvalidOperationException(
                $"{Title} by {contender} is wrong at {wrong.Length} of {places.Length} places, such as {wrong[0]}.");
        }
    }

    /// <summary>The elements of an array of any rank, in row-major order.</summary>
    public static Span<T> Flat<T>(Array array) => MemoryMarshal.CreateSpan(
        ref Unsafe.As<byte, T>(ref MemoryMarshal.GetArrayDataReference(array)), array.Length);

    public static Span<byte> Bytes(Array array) => MemoryMarshal.CreateSpan(
        ref MemoryMarshal.GetArrayDataReference(array), array.Length * Marshal.SizeOf(array.GetType().GetElementType()!));

    public static IEnumerable<int> Lengths(Array array) => Enumerable.Range(0, array.Rank).Select(array.GetLength);
}
