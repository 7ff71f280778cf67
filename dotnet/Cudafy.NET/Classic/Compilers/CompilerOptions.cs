namespace Cudafy.Compilers;

/// <summary>The older way to describe a compile; see <see cref="CudafyModule.CompilerOptionsList"/>.</summary>
public abstract class CompilerOptions
{
    private readonly List<string> _options = [];
    private readonly List<string> _sources = [];
    private readonly List<string> _outputs = [];

    private protected CompilerOptions(string name, string compiler, string includeDirectory, Version? compilerVersion, ePlatform platform)
    {
        Name = name;
        CompilerPath = compiler;
        Include = includeDirectory;
        Version = compilerVersion;
        Platform = platform;
    }

    /// <summary>A name for the program's own use.</summary>
    public string Name { get; }

    /// <inheritdoc cref="CompileProperties.Platform"/>
    public ePlatform Platform { get; }

    /// <inheritdoc cref="CompileProperties.Architecture"/>
    public eArchitecture Architecture { get; private protected init; } = eArchitecture.sm_20;

    /// <summary>The toolkit version that was asked for, if any. The installed toolkit is used whatever this says.</summary>
    public Version? Version { get; }

    /// <summary>Further arguments for the compiler.</summary>
    public IEnumerable<string> Options => _options;

    /// <summary>Kept for old programs. The module's own source is what is compiled.</summary>
    public IEnumerable<string> Sources => _sources;

    /// <summary>Kept for old programs. The output goes into the module.</summary>
    public IEnumerable<string> Outputs => _outputs;

    /// <inheritdoc cref="CompileProperties.CompilerPath"/>
    public string CompilerPath { get; set; }

    /// <inheritdoc cref="CompileProperties.IncludeDirectoryPath"/>
    public string Include { get; set; }

    /// <inheritdoc cref="CompileProperties.GenerateDebugInfo"/>
    public bool GenerateDebugInfo { get; set; }

    /// <summary>Kept for old programs, and ignored.</summary>
    public bool CanEdit { get; set; }

    /// <inheritdoc cref="CompileProperties.TimeOut"/>
    public int TimeOut { get; set; } = 20000;

    /// <inheritdoc cref="CompileProperties.CompileMode"/>
    public eCudafyCompileMode CompileMode { get; set; } = eCudafyCompileMode.Default;

    /// <summary>Adds to <see cref="Options"/>.</summary>
    public void AddOption(string opt) => _options.Add(opt);

    /// <summary>Adds to <see cref="Sources"/>.</summary>
    public void AddSource(string src) => _sources.Add(src);

    /// <summary>Adds to <see cref="Outputs"/>.</summary>
    public void AddOutput(string output) => _outputs.Add(output);

    /// <summary>Empties <see cref="Options"/>.</summary>
    public void ClearOptions() => _options.Clear();

    /// <summary>Empties <see cref="Sources"/>.</summary>
    public void ClearSources() => _sources.Clear();

    /// <summary>Empties <see cref="Outputs"/>.</summary>
    public void ClearOutputs() => _outputs.Clear();

    /// <summary>The compiler's path, or "nvcc" if it is left to be found.</summary>
    public string GetFileName() => string.IsNullOrEmpty(CompilerPath) ? "nvcc" : CompilerPath;

    /// <summary>These options as nvcc's arguments.</summary>
    public string GetArguments() => ToProperties().GetCommandString();

    /// <summary>The name, the compiler and the arguments.</summary>
    public string GetSummary() => $"{Name}: {GetFileName()} {GetArguments()}";

    /// <summary>Compiles an empty kernel with these options.</summary>
    /// <exception cref="CudafyCompileException">That failed.</exception>
    public void Test() => new CudafyModule { SourceCode = "__global__ void test() {}\n" }.Compile(ToProperties());

    /// <summary>Whether an empty kernel compiles with these options.</summary>
    public bool TryTest()
    {
        try
        {
            Test();
            return true;
        }
        catch (CudafyCompileException)
        {
            return false;
        }
    }

    internal CompileProperties ToProperties()
    {
        var properties = new CompileProperties
        {
            Architecture = Architecture,
            Platform = Platform,
            CompileMode = CompileMode,
            CompilerPath = CompilerPath,
            IncludeDirectoryPath = Include,
            AdditionalInputArgs = string.Join(' ', _options),
            GenerateDebugInfo = GenerateDebugInfo,
            TimeOut = TimeOut,
        };
        properties.InputFile = _sources.FirstOrDefault(properties.InputFile);
        properties.OutputFile = _outputs.FirstOrDefault(properties.OutputFile);
        return properties;
    }
}
