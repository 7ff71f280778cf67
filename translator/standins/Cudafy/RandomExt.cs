using System.Runtime.InteropServices;
using Cudafy.StandIns;

namespace Cudafy.Rand;

[Native("curandStateXORWOW", "xorwow")]
public struct RandStateXORWOW
{
    public uint d;
    [MarshalAs(UnmanagedType.ByValArray, SizeConst = 5)]
    public uint[] v;
    public int boxmuller_flag;
    public int boxmuller_flag_double;
    public float boxmuller_extra;
    public double boxmuller_extra_double;
}

/// <summary>Its other members are the intrinsics of their names.</summary>
public static class RandomExt
{
    public static float curand_log_normal_double(GThread thread, ref RandStateXORWOW state, double mean, double stddev) =>
        (float)CurandLogNormalDouble(ref state, mean, stddev);

    [Intrinsic] private static extern double CurandLogNormalDouble(ref RandStateXORWOW state, double mean, double stddev);
}
