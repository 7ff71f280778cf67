using System;

namespace Cudafy.StandIns;

internal interface IHashable
{
    uint AddTo(uint hash);
}

/// <summary>A hash of what equal keys are sure to share. Of a type with an equality of its own that is nothing.</summary>
internal static class KeyHash
{
    public const uint Prime = 16777619;

    public static uint Add<T>(uint hash, T key)
    {
        if (typeof(T) == typeof(string))
        {
            foreach (char unit in Op.As<T, string>(ref key).AsSpan())
                hash = (hash ^ unit) * Prime;
            return hash;
        }
        if (typeof(T) == typeof(float) || typeof(T) == typeof(double))
            return Op.Equal(key, key) ? Add(hash, BitConverter.DoubleToInt64Bits(Op.Convert<T, double>(key)) << 1) : hash;
        if (typeof(T).IsPrimitive || typeof(T).IsEnum)
            return (uint)((hash + Op.Convert<T, ulong>(key)) * 0x9E3779B97F4A7C15 >> 32);
        return typeof(T).IsValueType && key is IHashable ? ((IHashable)key).AddTo(hash) : hash;
    }
}
