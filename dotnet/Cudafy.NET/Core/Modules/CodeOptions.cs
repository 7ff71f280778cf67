using Cudafy.Interop;
using Cudafy.Translator;

namespace Cudafy;

/// <summary>The choices that change the code made from one source; see toolchain/compile_unit.h.</summary>
internal sealed record CodeOptions(eFloatMode FloatMode, bool Checks, bool Debug, bool LineInfo, string Arguments)
{
    internal static readonly CodeOptions Default = new(eFloatMode.Default, false, false, false, "");

    internal static CodeOptions Read(WireReader reader) =>
        new((eFloatMode)reader.Number(), reader.Flag(), reader.Flag(), reader.Flag(), reader.Text());

    internal WireWriter Write(WireWriter writer) =>
        writer.Number((int)FloatMode).Flag(Checks).Flag(Debug).Flag(LineInfo).Text(Arguments);

    /// <summary>These options, overridden by what the program has set on <see cref="CudafyTranslator"/>.</summary>
    internal CodeOptions WithProgramSettings() => CudafyTranslator.Settings is { } settings ? With(settings) : this;

    internal CodeOptions With(CompileProperties properties) => new(
        properties.FloatMode ?? FloatMode,
        properties.Checks ?? Checks,
        properties.GenerateDebugInfo || Debug,
        properties.GenerateLineInfo ?? LineInfo,
        string.IsNullOrWhiteSpace(properties.AdditionalInputArgs) ? Arguments : properties.AdditionalInputArgs);
}
