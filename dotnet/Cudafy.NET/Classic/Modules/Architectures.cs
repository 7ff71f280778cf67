namespace Cudafy;

/// <summary>Converts between <see cref="eArchitecture"/> and numbers such as 75.</summary>
internal static class Architectures
{
    private const uint SmBase = 256;
    private const uint OpenCLBit = 32768;

    internal static bool IsOpenCL(eArchitecture arch) => ((uint)arch & OpenCLBit) != 0;

    /// <summary>0 for anything but a CUDA architecture.</summary>
    internal static int Number(eArchitecture arch) => (uint)arch > SmBase && !IsOpenCL(arch) ? (int)((uint)arch - SmBase) : 0;

    internal static eArchitecture FromNumber(int number) => number == 0 ? eArchitecture.Unknown : (eArchitecture)(SmBase + number);

    /// <summary>The number of the first sm_N or compute_N that follows "arch" in nvcc's arguments, or 0.</summary>
    internal static int InArguments(string arguments)
    {
        string[] words = arguments.Split([' ', '=', ',', '_', '"'], StringSplitOptions.RemoveEmptyEntries);
        for (int i = 0; i + 2 < words.Length; i++)
        {
            if (words[i] is "-arch" or "arch" or "--gpu-architecture" && int.TryParse(words[i + 2].TrimEnd('a', 'f'), out int number))
            {
                return number;
            }
        }

        return 0;
    }
}
