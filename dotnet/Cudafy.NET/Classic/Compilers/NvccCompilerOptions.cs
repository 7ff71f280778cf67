namespace Cudafy.Compilers;

/// <summary>Options for nvcc. The x86 forms make 64-bit code too.</summary>
public class NvccCompilerOptions : CompilerOptions
{
    /// <summary>Options for the toolkit that is found.</summary>
    public NvccCompilerOptions(string name)
        : this(name, "", "", null, ePlatform.Auto)
    {
    }

    /// <summary>Options for a given nvcc.</summary>
    public NvccCompilerOptions(string name, string compiler, string includeDirectory, Version? compilerVersion, ePlatform platform)
        : base(name, compiler, includeDirectory, compilerVersion, platform)
    {
    }

    /// <summary>Options for the compiler's oldest architecture.</summary>
    public static NvccCompilerOptions Create() => Createx86();

    /// <inheritdoc cref="Create"/>
    public static NvccCompilerOptions Createx86() => Createx86(eArchitecture.sm_20);

    /// <summary>Options for an architecture.</summary>
    public static NvccCompilerOptions Createx86(eArchitecture arch) => Createx86(null, arch);

    /// <inheritdoc cref="Createx86(eArchitecture)"/>
    public static NvccCompilerOptions Createx86(Version? cudaVersion, eArchitecture arch) =>
        new("nvcc (x86)", "", "", cudaVersion, ePlatform.x86) { Architecture = arch };

    /// <inheritdoc cref="Create"/>
    public static NvccCompilerOptions Createx64() => Createx64(eArchitecture.sm_20);

    /// <inheritdoc cref="Createx86(eArchitecture)"/>
    public static NvccCompilerOptions Createx64(eArchitecture arch) => Createx64(null, arch);

    /// <inheritdoc cref="Createx86(eArchitecture)"/>
    public static NvccCompilerOptions Createx64(Version? cudaVersion, eArchitecture arch) =>
        new("nvcc (x64)", "", "", cudaVersion, ePlatform.x64) { Architecture = arch };
}
