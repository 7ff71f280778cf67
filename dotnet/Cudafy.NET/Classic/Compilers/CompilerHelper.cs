namespace Cudafy;

/// <summary>Makes <see cref="CompileProperties"/>, and tells what an architecture stands for.</summary>
public class CompilerHelper
{
    /// <summary>Properties for the given choices. No toolkit is needed until they are used.</summary>
    public static CompileProperties Create(
        ePlatform platform = ePlatform.Auto,
        eArchitecture arch = eArchitecture.sm_20,
        eCudafyCompileMode mode = eCudafyCompileMode.Default,
        string? workingDir = null,
        bool debugInfo = false) => new()
        {
            Platform = platform,
            Architecture = arch == eArchitecture.Unknown ? eArchitecture.sm_20 : arch,
            CompileMode = GetGPUType(arch) == eGPUType.Cuda ? mode : eCudafyCompileMode.TranslateOnly,
            WorkingDirectory = Directory.Exists(workingDir) ? workingDir : Environment.CurrentDirectory,
            GenerateDebugInfo = debugInfo,
        };

    /// <summary>The kind of device that the architecture belongs to.</summary>
    public static eGPUType GetGPUType(eArchitecture arch) =>
        arch == eArchitecture.Emulator ? eGPUType.Emulator : Architectures.IsOpenCL(arch) ? eGPUType.OpenCL : eGPUType.Cuda;

    /// <summary>The language that the architecture belongs to; <see cref="CudafyModes.Language"/> for Unknown.</summary>
    public static eLanguage GetLanguage(eArchitecture arch) =>
        arch == eArchitecture.Unknown ? CudafyModes.Language : Architectures.IsOpenCL(arch) ? eLanguage.OpenCL : eLanguage.Cuda;
}
