using Cudafy.Interop;

namespace Cudafy;

/// <summary>The choices that change the code made from one source; see toolchain/compile_unit.h.</summary>
internal sealed record CodeOptions(eFloatMode FloatMode, bool Checks, bool Debug, bool LineInfo, string Arguments)
{
    internal static readonly CodeOptions Default = new(eFloatMode.Default, Checks: true, Debug: false, LineInfo: false, "");

    internal static CodeOptions Read(WireReader reader) =>
        new((eFloatMode)reader.Number(), reader.Flag(), reader.Flag(), reader.Flag(), reader.Text());

    internal WireWriter Write(WireWriter writer) =>
        writer.Number((int)FloatMode).Flag(Checks).Flag(Debug).Flag(LineInfo).Text(Arguments);

    internal CodeOptions With(ProgramSettings settings) => new(
        settings.FloatMode ?? FloatMode, settings.Checks ?? Checks, settings.Debug || Debug, settings.LineInfo ?? LineInfo, Arguments);
}
