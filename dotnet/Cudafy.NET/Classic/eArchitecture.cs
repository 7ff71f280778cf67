namespace Cudafy;

/// <summary>The oldest GPU that code is compiled for. <c>sm_N</c> has the value 256 + N.</summary>
public enum eArchitecture : uint
{
    /// <summary>The default target of the compiler.</summary>
    Unknown = 0,

    /// <summary>The CPU emulator, which needs no compiled code.</summary>
    Emulator = 8,

    /// <summary>Compute capability 1.0 (Tesla).</summary>
    sm_10 = 266,

    /// <summary>Compute capability 1.1 (Tesla).</summary>
    sm_11 = 267,

    /// <summary>Compute capability 1.2 (Tesla).</summary>
    sm_12 = 268,

    /// <summary>Compute capability 1.3 (Tesla).</summary>
    sm_13 = 269,

    /// <summary>Compute capability 2.0 (Fermi).</summary>
    sm_20 = 276,

    /// <summary>Compute capability 2.1 (Fermi).</summary>
    sm_21 = 277,

    /// <summary>Compute capability 3.0 (Kepler).</summary>
    sm_30 = 286,

    /// <summary>Compute capability 3.5 (Kepler).</summary>
    sm_35 = 291,

    /// <summary>Compute capability 3.7 (Kepler).</summary>
    sm_37 = 293,

    /// <summary>Compute capability 5.0 (Maxwell).</summary>
    sm_50 = 306,

    /// <summary>Compute capability 5.2 (Maxwell).</summary>
    sm_52 = 308,

    /// <summary>Compute capability 5.3 (Maxwell).</summary>
    sm_53 = 309,

    /// <summary>Compute capability 6.0 (Pascal).</summary>
    sm_60 = 316,

    /// <summary>Compute capability 6.1 (Pascal).</summary>
    sm_61 = 317,

    /// <summary>Compute capability 6.2 (Pascal).</summary>
    sm_62 = 318,

    /// <summary>Compute capability 7.0 (Volta).</summary>
    sm_70 = 326,

    /// <summary>Compute capability 7.2 (Volta).</summary>
    sm_72 = 328,

    /// <summary>Compute capability 7.5 (Turing).</summary>
    sm_75 = 331,

    /// <summary>Compute capability 8.0 (Ampere).</summary>
    sm_80 = 336,

    /// <summary>Compute capability 8.6 (Ampere).</summary>
    sm_86 = 342,

    /// <summary>Compute capability 8.7 (Ampere).</summary>
    sm_87 = 343,

    /// <summary>Compute capability 8.8 (Ampere).</summary>
    sm_88 = 344,

    /// <summary>Compute capability 8.9 (Ada).</summary>
    sm_89 = 345,

    /// <summary>Compute capability 9.0 (Hopper).</summary>
    sm_90 = 346,

    /// <summary>Compute capability 10.0 (Blackwell).</summary>
    sm_100 = 356,

    /// <summary>Compute capability 10.1 (Blackwell).</summary>
    sm_101 = 357,

    /// <summary>Compute capability 10.3 (Blackwell).</summary>
    sm_103 = 359,

    /// <summary>Compute capability 11.0 (Blackwell).</summary>
    sm_110 = 366,

    /// <summary>Compute capability 12.0 (Blackwell).</summary>
    sm_120 = 376,

    /// <summary>Compute capability 12.1 (Blackwell).</summary>
    sm_121 = 377,

    /// <summary>Kept for old programs; means the default target.</summary>
    OpenCL = 32778,

    /// <summary>Kept for old programs; means the default target.</summary>
    OpenCL11 = 32779,

    /// <summary>Kept for old programs; means the default target.</summary>
    OpenCL12 = 32780,
}
