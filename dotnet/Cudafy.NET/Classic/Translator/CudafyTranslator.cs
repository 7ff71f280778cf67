using System.Security;

namespace Cudafy.Translator;

/// <summary>
/// Makes modules from the members that are marked <c>[Cudafy]</c>. A current module from the build step is used
/// when there is one. With no CUDA compiler, a module holds source alone, which the emulator runs.
/// </summary>
public class CudafyTranslator
{
    /// <summary>Kept for old programs. The output is CUDA C either way.</summary>
    public static eLanguage Language
    {
        get => CudafyModes.Language;
        set => CudafyModes.Language = value;
    }

    /// <summary>Whether code is compiled for a debugger: unoptimised, with checks and line information.</summary>
    public static bool GenerateDebug
    {
        get => ProgramSettings.Current.Debug;
        set => ProgramSettings.Current.Debug = value;
    }

    /// <summary>How floating-point arithmetic is compiled. Null leaves that to the project's properties.</summary>
    public static eFloatMode? FloatMode
    {
        get => ProgramSettings.Current.FloatMode;
        set => ProgramSettings.Current.FloatMode = value;
    }

    /// <summary>Whether indices and divisions are checked. Null leaves that to the project's properties, and so by default on.</summary>
    public static bool? Checks
    {
        get => ProgramSettings.Current.Checks;
        set => ProgramSettings.Current.Checks = value;
    }

    /// <summary>Whether profilers can show the program's lines. Null leaves that to the project's properties.</summary>
    public static bool? GenerateLineInfo
    {
        get => ProgramSettings.Current.LineInfo;
        set => ProgramSettings.Current.LineInfo = value;
    }

    /// <summary>Kept for old programs. Classes are always allowed.</summary>
    public static bool AllowClasses { get; set; }

    /// <summary>Where the files of dummies are looked for first.</summary>
    public static string? WorkingDirectory
    {
        get => ProgramSettings.WorkingDirectory;
        set => ProgramSettings.WorkingDirectory = value;
    }

    /// <summary>The milliseconds after which nvcc is stopped.</summary>
    public static int TimeOut { get; set; } = 60000;

    /// <summary>Kept for old programs. No file is ever left behind.</summary>
    public static bool DeleteTempFiles { get; set; }

    /// <summary>The module of the calling type and its nested types, cached as <c>Type.cdfy</c> in the current directory.</summary>
    /// <exception cref="CudafyLanguageException">Some code cannot be translated. The message lists all of it.</exception>
    /// <exception cref="CudafyCompileException">The compiler failed or timed out.</exception>
    [DynamicSecurityMethod]
    public static CudafyModule Cudafy() => OfCaller(eArchitecture.Unknown);

    /// <summary>Like <see cref="Cudafy()"/>, for GPUs from that architecture on.</summary>
    [DynamicSecurityMethod]
    public static CudafyModule Cudafy(eArchitecture arch) => OfCaller(arch);

    /// <summary>The same as <see cref="Cudafy()"/>: code is always 64-bit.</summary>
    [DynamicSecurityMethod]
    public static CudafyModule Cudafy(ePlatform platform) => OfCaller(eArchitecture.Unknown);

    /// <summary>The same as <see cref="Cudafy(eArchitecture)"/>: code is always 64-bit.</summary>
    [DynamicSecurityMethod]
    public static CudafyModule Cudafy(ePlatform platform, eArchitecture arch) => OfCaller(arch);

    /// <summary>The module of these types and their nested types, named after the last. Nulls and repeats are skipped.</summary>
    /// <exception cref="CudafyLanguageException">Some code cannot be translated. The message lists all of it.</exception>
    /// <exception cref="CudafyCompileException">The compiler failed or timed out.</exception>
    public static CudafyModule Cudafy(params Type?[] types) => Cudafy(eArchitecture.Unknown, types);

    /// <summary>Like <see cref="Cudafy(Type[])"/>, for GPUs from that architecture on.</summary>
    public static CudafyModule Cudafy(eArchitecture arch, params Type?[] types) => new ModuleRequest(types, [For(arch)]).Get();

    /// <summary>The same as <see cref="Cudafy(eArchitecture, Type[])"/>: code is always 64-bit.</summary>
    public static CudafyModule Cudafy(ePlatform platform, eArchitecture arch, params Type?[] types) => Cudafy(arch, types);

    /// <summary>Like <see cref="Cudafy(Type[])"/>, with one source and one image for each entry.</summary>
    public static CudafyModule Cudafy(IEnumerable<CompileProperties> props, params Type?[] types)
    {
        ArgumentNullException.ThrowIfNull(props);
        return new ModuleRequest(types, [.. props]).Get();
    }

    /// <summary>Like <see cref="Cudafy(Type[])"/>, compiled as the properties say.</summary>
    public static CudafyModule Cudafy(CompileProperties prop, params Type?[] types)
    {
        ArgumentNullException.ThrowIfNull(prop);
        return new ModuleRequest(types, [prop]).Get();
    }

    /// <summary>The module of the object's type.</summary>
    public static CudafyModule Cudafy(object o)
    {
        ArgumentNullException.ThrowIfNull(o);

        // A single Type fits this overload as well as the list of types, and some compilers choose this one.
        return Cudafy(types: [o as Type ?? o.GetType()]);
    }

    /// <summary>Like <see cref="Cudafy(eArchitecture, Type[])"/>. The installed toolkit is used, whatever the version says.</summary>
    public static CudafyModule Cudafy(ePlatform platform, eArchitecture arch, Version? cudaVersion, bool compile, params Type?[] types) =>
        compile ? Cudafy(arch, types) : Translate(arch, types);

    /// <inheritdoc cref="Cudafy(ePlatform, eArchitecture, Version, bool, Type[])"/>
    public static CudafyModule CudafyOld(ePlatform platform, eArchitecture arch, Version? cudaVersion, bool compile, params Type?[] types) =>
        Cudafy(platform, arch, cudaVersion, compile, types);

    /// <summary>A module that holds the source of just these types, and no compiled code.</summary>
    public static CudafyModule Translate(eArchitecture arch, params Type?[] types) => new ModuleRequest(types, [For(arch)]).Translate();

    private static CudafyModule OfCaller(eArchitecture arch)
    {
        // Reading the stack takes some milliseconds.
        if (arch != eArchitecture.Emulator)
        {
            Host.HeadStart.Begin(startDriver: true);
        }

        return new ModuleRequest([Caller.Type()], [For(arch)]).GetCached();
    }

    private static CompileProperties For(eArchitecture arch) => new() { Architecture = arch, TimeOut = TimeOut };
}
