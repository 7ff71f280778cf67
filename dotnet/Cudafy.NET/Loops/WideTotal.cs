using System.Numerics;

namespace Cudafy.Loops;

/// <summary>A sum of 64-bit integers, in 128 bits.</summary>
internal readonly record struct WideTotal(long High, ulong Low)
{
    public Int128 Value => new((ulong)High, Low);

    public static WideTotal operator +(WideTotal a, WideTotal b)
    {
        ulong low = a.Low + b.Low;
        return new(a.High + b.High + (low < a.Low ? 1 : 0), low);
    }

    public static WideTotal Of<T>(T value)
        where T : INumberBase<T> => new(T.IsNegative(value) ? -1 : 0, ulong.CreateTruncating(value));
}
