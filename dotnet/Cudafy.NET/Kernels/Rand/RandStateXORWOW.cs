using System.Runtime.InteropServices;

namespace Cudafy.Rand;

/// <summary>The state of one XORWOW generator. On the device it is cuRAND's <c>curandStateXORWOW</c>.</summary>
public struct RandStateXORWOW
{
    /// <summary>The counter that is added to each output.</summary>
    public uint d;

    /// <summary>The five words of the shift register.</summary>
    [MarshalAs(UnmanagedType.ByValArray, SizeConst = Xorwow.Words)]
    public uint[] v;

    /// <summary>What <see cref="boxmuller_extra"/> holds: 0 for nothing.</summary>
    public int boxmuller_flag;

    /// <summary>What <see cref="boxmuller_extra_double"/> holds: 0 for nothing.</summary>
    public int boxmuller_flag_double;

    /// <summary>The second of a pair of floats, kept for the next call.</summary>
    public float boxmuller_extra;

    /// <summary>The second of a pair of doubles, kept for the next call.</summary>
    public double boxmuller_extra_double;
}
