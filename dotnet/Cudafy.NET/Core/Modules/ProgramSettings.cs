using System.Reflection;

namespace Cudafy;

/// <summary>What the running program has asked of all its kernels. Null leaves a choice to the project's properties.</summary>
internal record struct ProgramSettings(eFloatMode? FloatMode, bool? Checks, bool? LineInfo, bool Debug)
{
    internal static ProgramSettings Current;

    /// <summary>Where the files of dummies are looked for first.</summary>
    internal static string? WorkingDirectory { get; set; }

    /// <summary>Where included files are looked for, in order. Empty entries are skipped.</summary>
    internal static string[] IncludeFolders(Assembly? assembly, string? first = null) =>
        [first ?? "", WorkingDirectory ?? "", ".", assembly is null ? "" : Assemblies.FolderOf(assembly), AppContext.BaseDirectory];
}
