using Cudafy.Interop;

namespace Cudafy;

/// <summary>One source text of a module.</summary>
/// <param name="source">The text.</param>
/// <param name="language">The language that it is in.</param>
/// <param name="arch">The architecture that it is meant for.</param>
public class SourceCodeFile(string source, eLanguage language, eArchitecture arch)
{
    /// <summary>Creates an empty source.</summary>
    public SourceCodeFile()
        : this("", eLanguage.Cuda, eArchitecture.Unknown)
    {
    }

    internal SourceCodeFile(WireReader reader)
        : this()
    {
        ID = reader.Text();
        Source = reader.Text();
        Language = reader.Text() == nameof(eLanguage.OpenCL) ? eLanguage.OpenCL : eLanguage.Cuda;
        Architecture = Enum.TryParse(reader.Text(), out eArchitecture parsed) ? parsed : eArchitecture.Unknown;
    }

    /// <summary>A GUID, by which compiled code names its source.</summary>
    public string ID { get; } = Guid.NewGuid().ToString();

    /// <summary>The text.</summary>
    public string Source { get; } = source;

    /// <summary>The language that it is in.</summary>
    public eLanguage Language { get; } = language;

    /// <summary>The architecture that it is meant for.</summary>
    public eArchitecture Architecture { get; } = arch;
}
