namespace Cudafy.Host;

/// <summary>How the emulator runs kernels.</summary>
public enum eEmulatorMode
{
    /// <summary>Native code on all cores.</summary>
    Fast,

    /// <summary>Slower and deterministic; also finds races, bad pointers, unwritten memory and misused barriers.</summary>
    Check,

    /// <summary>The C# method itself, so that a debugger can stop in it.</summary>
    Managed,
}
