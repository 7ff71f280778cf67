using System.Numerics;

namespace Cudafy.SIMDFunctions;

/// <summary>Applies an operation to each pair of <typeparamref name="T"/> lanes in two words.</summary>
internal static unsafe class Lanes<T>
    where T : unmanaged, IBinaryInteger<T>
{
    private static int Bits => 8 * sizeof(T);

    public static uint Wrap(uint a, uint b, Func<int, int, int> operation) => Pack(a, b, operation, T.CreateTruncating);

    public static uint Saturate(uint a, uint b, Func<int, int, int> operation) =>
        Pack(a, b, operation, T.CreateSaturating);

    public static uint Sum(uint a, uint b, Func<int, int, int> operation)
    {
        int sum = 0;
        for (int shift = 0; shift < 32; shift += Bits)
        {
            sum += operation(Lane(a, shift), Lane(b, shift));
        }
        return (uint)sum;
    }

    private static uint Pack(uint a, uint b, Func<int, int, int> operation, Func<int, T> narrow)
    {
        uint result = 0;
        for (int shift = 0; shift < 32; shift += Bits)
        {
            uint lane = uint.CreateTruncating(narrow(operation(Lane(a, shift), Lane(b, shift))));
            result |= (lane & ((1u << Bits) - 1)) << shift;
        }
        return result;
    }

    private static int Lane(uint word, int shift) => int.CreateTruncating(T.CreateTruncating(word >> shift));
}
