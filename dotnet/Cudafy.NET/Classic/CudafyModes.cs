namespace Cudafy;

/// <summary>Choices that a program keeps here to pass on by itself. The library does not act on them.</summary>
public class CudafyModes
{
    /// <summary>The kind of device to ask for.</summary>
    public static eGPUType Target = eGPUType.Cuda;

    /// <summary>The architecture to compile for.</summary>
    public static eArchitecture Architecture = eArchitecture.Unknown;

    /// <summary>The same value as <see cref="Translator.CudafyTranslator.Language"/>.</summary>
    public static eLanguage Language = eLanguage.Cuda;

    /// <summary>The compiler to use.</summary>
    public static eGPUCompiler Compiler = eGPUCompiler.CudaNvcc;

    /// <summary>Whether to use the GPU or the emulator.</summary>
    public static eCudafyQuickMode Mode = eCudafyQuickMode.Cuda;

    /// <summary>A message for a program to show when a module fails its checksums.</summary>
    public static string csCRCWARNING = "The module does not match the assembly. Translate it again.";

    /// <summary>The device to ask for.</summary>
    public static int DeviceId { get; set; }
}
