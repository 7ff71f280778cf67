using Cudafy.Compilers;
using Cudafy.Interop;

namespace Cudafy;

// The source and the compiled code.
public partial class CudafyModule
{
    /// <summary>The CUDA C, or null. After a change, <c>LoadModule</c> compiles it again.</summary>
    public string? SourceCode
    {
        get => Sources.FirstOrDefault()?.Source;
        set => EditSources(string.IsNullOrEmpty(value) ? [] : [new SourceCodeFile(value, eLanguage.Cuda, eArchitecture.Unknown)]);
    }

    /// <summary>The same as <see cref="SourceCode"/>.</summary>
    [Obsolete("Use SourceCode.")]
    public string? CudaSourceCode
    {
        get => SourceCode;
        set => SourceCode = value;
    }

    /// <summary>Whether there is any source.</summary>
    public bool HasSourceCode => Sources.Length > 0;

    /// <summary>The same as <see cref="HasSourceCode"/>.</summary>
    [Obsolete("Use HasSourceCode.")]
    public bool HasCudaSourceCode => HasSourceCode;

    /// <summary>What the compiler last printed, or why there was none.</summary>
    public string CompilerOutput { get; set; } = "";

    /// <summary>The arguments that the compiler was last given.</summary>
    public string CompilerArguments { get; private set; } = "";

    /// <summary>What <see cref="Compile(eGPUCompiler, bool, eCudafyCompileMode)"/> compiles for.</summary>
    public List<CompilerOptions> CompilerOptionsList => field ??= [];

    /// <summary>All the PTX.</summary>
    public PTXModule[] PTXModules => [.. Images.OfType<PTXModule>()];

    /// <summary>All the cubins.</summary>
    public BinaryModule[] BinaryModules => [.. Images.OfType<BinaryModule>()];

    /// <summary>The first PTX for this platform, or null.</summary>
    public PTXModule? PTX => PTXModules.FirstOrDefault(image => image.Platform == CurrentPlatform);

    /// <summary>The first cubin for this platform, or null.</summary>
    public BinaryModule? Binary => BinaryModules.FirstOrDefault(image => image.Platform == CurrentPlatform);

    /// <summary>Whether there is any PTX.</summary>
    public bool HasPTX => PTXModules.Length > 0;

    /// <summary>Whether there is PTX for this platform.</summary>
    public bool HasSuitablePTX => PTX is not null;

    /// <summary>Whether there is any cubin.</summary>
    public bool HasBinary => BinaryModules.Length > 0;

    internal SourceCodeFile[] Sources => _module.Handle.Describe(ModulePart.Sources).List(static reader => new SourceCodeFile(reader));

    private ProgramModuleBase[] Images => _module.Handle.Describe(ModulePart.Images).List(ProgramModuleBase.Read);

    /// <summary>Adds a source. The first is the one that is compiled.</summary>
    public void AddSourceCodeFile(SourceCodeFile scf)
    {
        ArgumentNullException.ThrowIfNull(scf);
        EditSources([.. Sources, scf]);
    }

    /// <summary>The source with the highest architecture not above this one, or null. Unknown gives the first.</summary>
    public SourceCodeFile? GetSourceCodeFile(eArchitecture arch = eArchitecture.Unknown) => arch == eArchitecture.Unknown
        ? Sources.FirstOrDefault()
        : Sources.Where(source => source.Architecture <= arch).MaxBy(source => source.Architecture);

    /// <summary>Drops the PTX.</summary>
    public void RemovePTXModules() => Edit(ModuleEdit.RemoveImages, new WireWriter().Flag(true));

    /// <summary>Drops the cubins.</summary>
    public void RemoveBinaryModules() => Edit(ModuleEdit.RemoveImages, new WireWriter().Flag(false));

    /// <summary>Whether there is PTX for the platform.</summary>
    public bool HasPTXForPlatform(ePlatform platform) => HasPTXForPlatform(platform, eArchitecture.Unknown);

    /// <summary>Whether there is PTX for the architecture, an older one, or the oldest that the compiler had.</summary>
    public bool HasPTXForPlatform(ePlatform platform, eArchitecture arch) => PTXModules.Any(image => image.Suits(platform, arch));

    /// <summary>Whether there is a cubin for the platform.</summary>
    public bool HasBinaryForPlatform(ePlatform platform) => HasBinaryForPlatform(platform, eArchitecture.Unknown);

    /// <summary>Whether there is a cubin for the architecture.</summary>
    public bool HasBinaryForPlatform(ePlatform platform, eArchitecture arch) => BinaryModules.Any(image => image.Suits(platform, arch));

    /// <summary>Whether there is PTX or a cubin for the platform.</summary>
    public bool HasProgramModuleForPlatform(ePlatform platform) => HasProgramModuleForPlatform(platform, eArchitecture.Unknown);

    /// <summary>Whether there is PTX or a cubin for the architecture.</summary>
    public bool HasProgramModuleForPlatform(ePlatform platform, eArchitecture arch) => Images.Any(image => image.Suits(platform, arch));

    /// <summary>Replaces the compiled code.</summary>
    /// <exception cref="CudafyCompileException">There is no source or no compiler, or the compiler failed or timed out.</exception>
    public void Compile(CompileProperties p) => Compile([p]);

    /// <summary>Replaces the compiled code with one image for each entry.</summary>
    /// <exception cref="CudafyCompileException">There is no source or no compiler, or the compiler failed or timed out.</exception>
    public void Compile(CompileProperties[] props)
    {
        ArgumentNullException.ThrowIfNull(props);
        if (!HasSourceCode)
        {
            throw new CudafyCompileException($"Module '{Name}' has no source to compile.");
        }

        RemovePTXModules();
        RemoveBinaryModules();
        CodeOptions options = Manifest.Options;
        foreach (CompileProperties properties in props)
        {
            ArgumentNullException.ThrowIfNull(properties, nameof(props));
            SetOptions(options = properties.Override(options), properties.WorkingDirectory);
            Edit(ModuleEdit.IncludeFolders, new WireWriter().Texts([properties.WorkingDirectory, properties.IncludeDirectoryPath]));
        }

        foreach (CompileProperties properties in props)
        {
            if (properties.Compiles && !AddImage(properties, ImagePolicy.Add, preferNvcc: true))
            {
                throw new CudafyCompileException($"No CUDA compiler could be used. Install a CUDA toolkit and set CUDA_PATH.\n{CompilerOutput}");
            }
        }
    }

    /// <summary>Compiles for each entry of <see cref="CompilerOptionsList"/>, and returns the compiler's arguments.</summary>
    /// <param name="mode">Nothing is compiled unless this includes <see cref="eGPUCompiler.CudaNvcc"/>.</param>
    /// <param name="deleteGeneratedCode">Kept for old programs. No file is ever left behind.</param>
    /// <param name="compileMode">Whether to make PTX or cubins.</param>
    public string Compile(eGPUCompiler mode, bool deleteGeneratedCode = false, eCudafyCompileMode compileMode = eCudafyCompileMode.Default)
    {
        if (!mode.HasFlag(eGPUCompiler.CudaNvcc))
        {
            return "";
        }

        CompileProperties[] props = [.. CompilerOptionsList.DefaultIfEmpty(NvccCompilerOptions.Createx64()).Select(options => options.ToProperties())];
        foreach (CompileProperties properties in props)
        {
            properties.CompileMode |= compileMode;
            properties.TimeOut = Math.Max(properties.TimeOut, TimeOut);
            properties.WorkingDirectory = WorkingDirectory;
        }

        Compile(props);
        return CompilerArguments;
    }

    /// <summary>False if nothing was added: there is no compiler, or the policy found code already there.</summary>
    internal bool AddImage(CompileProperties properties, ImagePolicy policy, bool preferNvcc = false, string sourceId = "")
    {
        WireWriter request = new WireWriter().Number((int)policy).Flag((properties.CompileMode & eCudafyCompileMode.Binary) != 0)
            .Number(properties.MinimumArchitecture).Text(sourceId).Flag(preferNvcc).Text(properties.CompilerPath)
            .Number(properties.TimeOut).Texts(properties.PathEnvVarExtraEntries ?? []);
        lock (_gate)
        {
            _module = Snapshot.Writable();
            WireReader reply = _module.Handle.Compile(request);
            bool added = reply.Flag();
            (string output, string arguments, string problems) = (reply.Text(), reply.Text(), reply.Text());
            (CompilerOutput, CompilerArguments) = (added ? output : problems, arguments);
            return added;
        }
    }

    internal void SetSources(SourceCodeFile[] sources)
    {
        WireWriter request = new WireWriter().Number(sources.Length);
        foreach (SourceCodeFile source in sources)
        {
            request.Text(source.Source).Text(source.ID).Text(source.Architecture.ToString());
        }

        Edit(ModuleEdit.Sources, request);
    }

    private void EditSources(SourceCodeFile[] sources)
    {
        SetSources(sources);
        _sourceEdited = true;
    }
}
