using System;

namespace Cudafy.StandIns;

internal static class Argument
{
    public static T InRange<T>(T value, T min, T max) =>
        Op.Less(value, min) || Op.Less(max, value) ? throw new ArgumentOutOfRangeException() : value;
}
