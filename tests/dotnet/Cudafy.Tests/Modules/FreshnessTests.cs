using System.Reflection;

namespace Cudafy.Tests.Modules;

public class FreshnessTests
{
    private static readonly Assembly Plain = typeof(FreshnessTests).Assembly;

    // The runtime's own assemblies are compiled ahead.
    private static readonly Assembly ReadyToRun = typeof(object).Assembly;

    [Fact]
    public void OnlyReadyToRunMayChangeAFileUnderItsMvid()
    {
        Assert.True(Freshness.HasSameFile(Recorded(Plain), Plain));
        Assert.False(Freshness.HasSameFile(Recorded(Plain, checksum: 1), Plain));
        Assert.True(Freshness.HasSameCode(Recorded(Plain, checksum: 1), Plain));
        Assert.True(Freshness.HasSameFile(Recorded(ReadyToRun, checksum: 1), ReadyToRun));
    }

    [Fact]
    public void AnotherMvidOrNoAssemblyIsAChange()
    {
        Assert.False(Freshness.HasSameCode(Recorded(Plain), ReadyToRun));
        Assert.False(Freshness.HasSameFile(Recorded(Plain), ReadyToRun));
        Assert.False(Freshness.HasSameFile(Recorded(Plain), null));
    }

    private static ManifestAssembly Recorded(Assembly assembly, int? checksum = null) =>
        new(Assemblies.NameOf(assembly), "", "", Assemblies.MvidOf(assembly), checksum ?? (int)Assemblies.ChecksumOf(assembly));
}
