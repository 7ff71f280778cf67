using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Cudafy.Bench;
using Cudafy.Compilers;
using Cudafy.Translator;

namespace Cudafy.Tests.KernelSpeed;

/// <summary>Guards, with no GPU, what makes the benchmark's kernels fast when checks are off.</summary>
public sealed class PtxTests
{
    private static readonly Lazy<string?> Plain = new(() =>
        Compile(new() { Checks = false }, typeof(Kernels), typeof(SharingKernels), typeof(LibraryKernels)));

    public static TheoryData<string> SimpleKernels => [.. typeof(Kernels).GetMethods().Concat(typeof(LibraryKernels).GetMethods())
        .Where(method => method.IsDefined(typeof(CudafyAttribute), false)).Select(method => method.Name)];

    [Theory, MemberData(nameof(SimpleKernels))]
    public void AKernelHasNoLocalMemoryCallsOrChecks(string kernel)
    {
        bool usesOneArray = kernel is nameof(Kernels.Mandelbrot) or nameof(Kernels.Iterate);
        foreach (string entry in (string[])[kernel, usesOneArray ? kernel : kernel + "_restricted"])
            Assert.DoesNotMatch(@"\.local|\bcall\b|cudafy_fault|\btrap\b|\b(ld|st)\.(?!global|shared|param)", Entry(entry));
    }

    [Fact]
    public void ChecksAreThereByDefault() =>
        Assert.Contains("cudafy_fault", Entry("Accumulate", Compile(new(), typeof(SharingKernels))));

    [Theory]
    [InlineData("VectorAdd")]
    [InlineData("Transpose")]
    [InlineData("TiledProduct")]
    [InlineData("Convolve")]
    [InlineData("Stencil")]
    public void InputsAreLoadedAsReadOnly(string kernel)
    {
        Assert.Contains("ld.global.nc", Entry(kernel + "_restricted"));
        Assert.DoesNotMatch(@"ld\.global\.(?!nc)", Entry(kernel + "_restricted"));
        Assert.DoesNotContain("ld.global.nc", Entry(kernel));
    }

    [Fact]
    public void TheNaiveProductKeepsItsSumInARegister()
    {
        Assert.Equal(1, Count(@"st\.global", "NaiveProduct_restricted"));
        Assert.True(Count(@"st\.global", "NaiveProduct") > 1);
    }

    [Theory]
    [InlineData("NBody", @"ld\.global(\.nc)?\.v4\.")]
    [InlineData("AbstractNBody", @"ld\.global(\.nc)?\.v4\.")]
    [InlineData("ReverseQuads", @"ld\.global\.v4\.")]
    [InlineData("RotateChannels", @"ld\.global\.(v4\.[ub]8|[ub]32)")]
    public void AStructIsLoadedAtOnce(string kernel, string wideLoad)
    {
        Assert.Matches(wideLoad, Entry(kernel + "_restricted"));
        // Clang takes two loads for a struct of which three fields are used.
        Assert.InRange(Count(@"ld\.global", kernel + "_restricted") - Count(wideLoad, kernel + "_restricted"), 0,
            TestDevice.CompilesWithClang ? 2 : 0);
        Assert.DoesNotMatch(wideLoad, Entry(kernel));
    }

    [Theory]
    [InlineData("Reduce")]
    [InlineData("Histogram")]
    public void AGridStrideLoopLoadsInBatches(string kernel) => Assert.True(Count(@"ld\.global\.nc", kernel + "_restricted") > 8);

    [Fact]
    public void GenericsTuplesAndLambdasAddNoArithmetic()
    {
        const string Work = @"\b(fma|add|sub|mul|div|sqrt)(\.rn)?\.f32|\b(ld|st)\.global";
        Assert.Equal(Count(Work, "NBody_restricted"), Count(Work, "AbstractNBody_restricted"));
    }

    [Theory]
    [InlineData("PassRound", "gifts")]
    [InlineData("PassRoundInCallee", "gifts")]
    [InlineData("LastBlockSums", "values")]
    [InlineData("AddUnderLock", "values")]
    [InlineData("WaitForMessage", "source")]
    public void WhereThreadsTalkOnlyAnUnwrittenArrayIsRestricted(string kernel, string array)
    {
        string source = TestDevice.Translate(typeof(SharingKernels)).SourceCode!;
        string parameters = Regex.Match(source, $@"void {kernel}_restricted\((.*)\)").Groups[1].Value;
        Assert.Equal([array], Regex.Matches(parameters, @"__restrict__ (\w+)").Select(match => match.Groups[1].Value));
    }

    [Fact]
    public void InterlockedHasFencesOnlyWhereTheyCanBeNoticed()
    {
        Assert.Matches(@"(atom|red)\.global\.add", Entry("Count_restricted"));
        Assert.DoesNotMatch("membar|fence", Entry("Count_restricted"));
        Assert.Matches(@"(?s)atom\.global\.exch.*(membar|fence).*ld\.global", Entry("RaiseThenLook"));
        Assert.Matches(@"(?s)st\.global.*(membar|fence).*(atom|red)\.global\.add", Entry("Publish"));
        Assert.Matches(@"(?s)st\.global.*(membar|fence).*ld\.volatile", Entry("StoreThenRead"));
        Assert.Matches(@"(?s)(membar|fence).*atom\.global\.cas.*(membar|fence).*atom\.global\.exch", Entry("AddUnderLock"));
    }

    [Theory]
    [InlineData(nameof(PackedKernels.ReadByFour))]
    [InlineData(nameof(PackedKernels.ReadNested))]
    public void APackedFieldIsNotTakenToBeAligned(string kernel)
    {
        string entry = Entry(kernel, Compile(new(), typeof(PackedKernels)));
        Assert.Contains("ld.global", entry);
        Assert.DoesNotMatch(@"ld\.global\.(\w+64|v2\.\w32)", entry);
    }

    [Fact]
    public void LineInformationLeadsToTheCSharp()
    {
        string? ptx = Compile(new() { GenerateLineInfo = true }, typeof(LineKernels));
        string entry = Entry(nameof(LineKernels.RecordLine), ptx);
        string file = Regex.Match(ptx!, @"\.file\s+(\d+) ""[^""]*PtxTests\.cs""").Groups[1].Value;
        var line = new int[1];
        LineKernels.RecordLine(line);
        Assert.Equal($"{file} {line[0]}", Regex.Matches(entry[..entry.IndexOf("st.global")], @"\.loc\s+(\d+ \d+)")[^1].Groups[1].Value);
        Assert.DoesNotMatch(@"\.loc\s", Entry("Saxpy"));
    }

    private static int Count(string pattern, string entry) => Regex.Count(Entry(entry), pattern);

    private static string Entry(string name) => Entry(name, Plain.Value);

    private static string Entry(string name, string? ptx)
    {
        TestDevice.RequireCompiler();
        Assert.NotNull(ptx);
        Match entry = Regex.Match(ptx, $@"(?s)\.entry {name}\(.*?\n}}");
        Assert.True(entry.Success, $"The PTX has no entry point {name}.");
        return entry.Value;
    }

    private static string? Compile(CompileProperties properties, params Type[] types) =>
        CudafyTranslator.Cudafy(properties, types).PTX?.PTX;

    private static class PackedKernels
    {
        [Cudafy]
        public static void ReadByFour(GThread thread, ByFour[] items, long[] result)
        {
            ByFour item = items[thread.threadIdx.x];
            result[0] = item.Wide;
        }

        [Cudafy]
        public static void ReadNested(GThread thread, Holder[] items, long[] result)
        {
            Holder item = items[thread.threadIdx.x];
            result[0] = item.Inner.Wide;
        }

        [StructLayout(LayoutKind.Sequential, Pack = 4)]
        public record struct ByFour(long Wide, byte Tag);

        [StructLayout(LayoutKind.Sequential, Pack = 1)]
        public record struct ByOne(long Wide);

        public record struct Holder(ByOne Inner, int Count);
    }

    private static class LineKernels
    {
        [Cudafy]
        public static void RecordLine(int[] line)
        {
            line[0] = Here();
        }

        private static int Here([System.Runtime.CompilerServices.CallerLineNumber] int line = 0) => line;
    }
}
