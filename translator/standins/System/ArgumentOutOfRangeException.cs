using System.Numerics;
using Cudafy.StandIns;

namespace System;

public class ArgumentOutOfRangeException : ArgumentException
{
    public ArgumentOutOfRangeException() { }
    public ArgumentOutOfRangeException(string? paramName) { }
    public ArgumentOutOfRangeException(string? paramName, string? message) { }

    public static void ThrowIfZero<T>(T value, string? name) where T : INumberBase<T> => ThrowIf(T.IsZero(value));

    public static void ThrowIfNegative<T>(T value, string? name) where T : INumberBase<T> =>
        ThrowIf(T.IsNegative(value));

    public static void ThrowIfNegativeOrZero<T>(T value, string? name) where T : INumberBase<T> =>
        ThrowIf(T.IsNegative(value) || T.IsZero(value));

    public static void ThrowIfEqual<T>(T value, T other, string? name) => ThrowIf(Op.DefaultEquals(value, other));
    public static void ThrowIfNotEqual<T>(T value, T other, string? name) => ThrowIf(!Op.DefaultEquals(value, other));

    public static void ThrowIfLessThan<T>(T value, T other, string? name) =>
        ThrowIf(Op.DefaultCompare(value, other) < 0);

    public static void ThrowIfGreaterThan<T>(T value, T other, string? name) =>
        ThrowIf(Op.DefaultCompare(value, other) > 0);

    public static void ThrowIfLessThanOrEqual<T>(T value, T other, string? name) =>
        ThrowIf(Op.DefaultCompare(value, other) <= 0);

    public static void ThrowIfGreaterThanOrEqual<T>(T value, T other, string? name) =>
        ThrowIf(Op.DefaultCompare(value, other) >= 0);

    private static void ThrowIf(bool condition)
    {
        if (condition)
            throw new ArgumentOutOfRangeException();
    }
}
