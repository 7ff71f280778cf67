namespace Cudafy;

/// <summary>How closely floating-point arithmetic on the GPU follows .NET's.</summary>
public enum eFloatMode
{
    /// <summary>The GPU may fuse a multiplication and an addition, as CUDA C does.</summary>
    Default = 0,

    /// <summary>The four basic operations and square root are bit-equal to .NET's.</summary>
    Exact = 1,

    /// <summary>nvcc's fast math: approximate division and functions, and no subnormal numbers.</summary>
    Fast = 2,
}
