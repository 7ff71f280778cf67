using Cudafy.Interop;

namespace Cudafy;

/// <summary>Compiled code in a module.</summary>
public abstract class ProgramModuleBase
{
    // The compiler had nothing older, so this is what a request for an older architecture gets.
    private readonly bool _isLowest;

    private protected ProgramModuleBase(WireReader reader)
    {
        Platform = reader.Flag() ? ePlatform.x86 : ePlatform.x64;
        Architecture = Architectures.FromNumber(reader.Number());
        _isLowest = reader.Flag();
        SourceCodeID = reader.Text();
    }

    /// <summary>The word size that it was compiled for.</summary>
    public ePlatform Platform { get; }

    /// <summary>The architecture that it was compiled for, which may be newer than the one asked for.</summary>
    public eArchitecture Architecture { get; }

    /// <summary>The <see cref="SourceCodeFile.ID"/> of its source.</summary>
    public string SourceCodeID { get; }

    internal static ProgramModuleBase Read(WireReader reader) => reader.Flag() ? new PTXModule(reader) : new BinaryModule(reader);

    internal bool Suits(ePlatform platform, eArchitecture arch) =>
        (platform == ePlatform.x86) == (Platform == ePlatform.x86) &&
        (Architectures.Number(arch) == 0 || arch == Architecture || (arch < Architecture ? StandsFor(arch) : this is PTXModule));

    private bool StandsFor(eArchitecture older) => _isLowest || (Architectures.Number(older) < 50 && Architectures.Number(Architecture) <= 70);
}

/// <summary>PTX, which the driver compiles for any GPU from its architecture on.</summary>
public class PTXModule : ProgramModuleBase
{
    internal PTXModule(WireReader reader)
        : base(reader) => PTX = reader.Text();

    /// <summary>The text.</summary>
    public string PTX { get; }
}

/// <summary>Machine code for one generation of GPUs.</summary>
public class BinaryModule : ProgramModuleBase
{
    internal BinaryModule(WireReader reader)
        : base(reader) => Binary = reader.Bytes().ToArray();

    /// <summary>The cubin or fatbin.</summary>
    public byte[] Binary { get; }
}
