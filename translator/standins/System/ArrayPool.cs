using System.Numerics;
using Cudafy.StandIns;

namespace System.Buffers;

/// <summary>Its arrays are the thread's own, and as long as .NET's.</summary>
public class ArrayPool<T>
{
    private const int LeastLength = 16;

    public static ArrayPool<T> Shared => new();

    public T[] Rent(int minimumLength)
    {
        Op.Check<ArgumentOutOfRangeException>(minimumLength >= 0);
        return new T[minimumLength is 0 or > 1 << 30 ? minimumLength : (int)BitOperations.RoundUpToPowerOf2((uint)Math.Max(minimumLength, LeastLength))];
    }

    public void Return(T[] array, bool clearArray) { }
}
