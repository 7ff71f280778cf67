namespace Cudafy;

/// <summary>How one image of a module is compiled.</summary>
public class CompileProperties
{
    /// <summary>The oldest GPU that the code must run on. The compiler's oldest is taken if that is newer.</summary>
    public eArchitecture Architecture { get; set; } = eArchitecture.sm_20;

    /// <summary>Kept for old programs. Code is always 64-bit.</summary>
    public ePlatform Platform { get; set; }

    /// <summary>Whether to make PTX, a cubin or nothing.</summary>
    public eCudafyCompileMode CompileMode { get; set; } = eCudafyCompileMode.Default;

    /// <summary>An nvcc or NVRTC library to use, or a toolkit's folder. Ignored if it does not exist.</summary>
    public string CompilerPath { get; set; } = "";

    /// <summary>A further folder of included files.</summary>
    public string IncludeDirectoryPath { get; set; } = "";

    /// <summary>Where included files are looked for first.</summary>
    public string WorkingDirectory { get; set; } = "";

    /// <summary>Further arguments for nvcc.</summary>
    public string AdditionalInputArgs { get; set; } = "";

    /// <summary>Kept for old programs, and ignored.</summary>
    public string AdditionalOutputArgs { get; set; } = "";

    /// <summary>Kept for old programs. The compiler's files lie in a private folder that is removed.</summary>
    public string InputFile { get; set; } = "CUDAFYSOURCETEMP.cu";

    /// <inheritdoc cref="InputFile"/>
    public string OutputFile { get; set; } = "CUDAFYSOURCETEMP.ptx";

    /// <inheritdoc cref="InputFile"/>
    public bool DeleteGeneratedFiles { get; set; }

    /// <inheritdoc cref="CudafyModule.GenerateDebug"/>
    public bool GenerateDebugInfo { get; set; }

    /// <summary>Overrides <see cref="Translator.CudafyTranslator.GenerateLineInfo"/> unless null.</summary>
    public bool? GenerateLineInfo { get; set; }

    /// <summary>Overrides <see cref="Translator.CudafyTranslator.FloatMode"/> unless null.</summary>
    public eFloatMode? FloatMode { get; set; }

    /// <summary>Overrides <see cref="Translator.CudafyTranslator.Checks"/> unless null.</summary>
    public bool? Checks { get; set; }

    /// <summary>The milliseconds after which nvcc is stopped.</summary>
    public int TimeOut { get; set; } = 20000;

    /// <summary>Folders in which nvcc looks for its host compiler first.</summary>
    public string[]? PathEnvVarExtraEntries { get; set; }

    /// <summary>The language that the architecture stands for.</summary>
    public eLanguage Language => Architectures.IsOpenCL(Architecture) ? eLanguage.OpenCL : eLanguage.Cuda;

    /// <summary>nvcc's argument for the word size.</summary>
    public string PlatformArg => Platform == ePlatform.x86 ? "-m32" : "-m64";

    internal bool Compiles => (CompileMode & eCudafyCompileMode.TranslateOnly) == 0 && Architecture != eArchitecture.Emulator;

    internal int MinimumArchitecture => Math.Max(
        Architectures.Number(Architecture), string.IsNullOrEmpty(AdditionalInputArgs) ? 0 : Architectures.InArguments(AdditionalInputArgs));

    /// <summary>These properties as nvcc's arguments. <see cref="CudafyModule.CompilerArguments"/> has those really used.</summary>
    public string GetCommandString()
    {
        string?[] parts =
        [
            string.IsNullOrEmpty(IncludeDirectoryPath) ? null : $"-I\"{IncludeDirectoryPath}\"",
            PlatformArg,
            Architectures.Number(Architecture) is > 0 and var number ? $"-arch=sm_{number}" : null,
            GenerateDebugInfo ? "-G" : null,
            AdditionalInputArgs,
            $"\"{InputFile}\" -o \"{OutputFile}\"",
            CompileMode.HasFlag(eCudafyCompileMode.Binary) ? "-cubin" : "-ptx",
        ];
        return string.Join(' ', parts.Where(part => !string.IsNullOrEmpty(part)));
    }

    internal CodeOptions Override(CodeOptions options) => options.With(new(FloatMode, Checks, GenerateLineInfo, GenerateDebugInfo)) with
    {
        Arguments = string.IsNullOrWhiteSpace(AdditionalInputArgs) ? options.Arguments : AdditionalInputArgs,
    };
}
