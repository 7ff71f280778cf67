namespace Cudafy.ProgramTests;

/// <summary>Programs that translate at run time.</summary>
public class CachingTests : Workspace
{
    [Theory]
    [InlineData("first")]
    [InlineData("first-long")]
    public void SecondRunReusesTheFileAndAnEditToAKernelDoesNot(string form)
    {
        Assert.Equal("10", Program(form));
        DateTime written = File.GetLastWriteTimeUtc(At("Program.cdfy"));
        Directory.Delete(At("cache"), recursive: true);
        Assert.Equal("10", Program(form));
        Assert.Equal((1, written), (Compiles, File.GetLastWriteTimeUtc(At("Program.cdfy"))));
        Use("KERNEL_EDIT/Program.dll");
        Assert.Equal("12", Program(form));
        Assert.Equal(2, Compiles);
    }

    [Fact]
    public void LinesAndALambdaAddedAboveAKernelStartNoCompiler()
    {
        Program("first");
        string before = Succeeds("inspect", "Program.cdfy", "--source");
        Use("HOST_EDIT/Program.dll");
        Assert.Equal("10", Program("first"));
        Assert.NotEqual(before, Succeeds("inspect", "Program.cdfy", "--source"));
        Assert.Equal(1, Compiles);
    }

    [Fact]
    public void EditToAReferencedAssemblyIsSeen()
    {
        Assert.Equal("3", Program("library"));
        Use("LIBRARY_EDIT/Library.dll");
        Assert.Equal("5", Program("library"));
    }

    [Fact]
    public void AfterHotReloadOfAnAssemblyItsKernelsSayToRestart() => Assert.Matches(
        @"^14\|edited\|14\|CudafyHostException: Hot reload has changed Library.*Restart the program\.\|edited\|.*changed Program",
        Program("for", "hot-reload-library", "for", "library", "hot-reload", "for"));

    [Fact]
    public void DummyFileIsNamedWhenMissingAndFollowedThroughItsIncludes()
    {
        Assert.StartsWith("CudafyCompileException: Answer.cu", Program("dummy"));
        File.WriteAllText(At("Answer.cu"), "#include \"value.h\"\n__device__ int Answer() { return VALUE; }\n");
        File.WriteAllText(At("value.h"), "#define VALUE 41\n");
        Assert.Equal("42", Program("dummy"));
        File.WriteAllText(At("value.h"), "#define VALUE 6\n");
        Assert.Equal("7", Program("dummy"));
    }

    [Fact]
    public void LiveSizesAndOptionsArePartOfTheCheck() =>
        Assert.Equal("4|9|mode Default|set Fast|mode Fast", Program("4", "9", "mode", "fast", "mode"));

    [Fact]
    public void NamesakesAndAnExecutableCalledProgramEachGetTheirOwnModule()
    {
        File.Copy(Own("Cudafy.ProgramTests"), At("Program"));
        Assert.Equal("10|10|20|10|20|1|10", Program("first-long", "first-long", "second-long", "first", "second", "top", "first-long"));
        Assert.Equal(3, Compiles);
    }

    [Theory]
    [InlineData("0")]
    [InlineData("1")]
    public void CallerIsTheTypeThatAPersonWrote(string tiered)
    {
        Variables["DOTNET_TieredCompilation"] = tiered;
        Assert.Equal("Callers Callers Callers Callers", Program("callers"));
    }

    [Fact]
    public void CutOrAlteredFileIsReplaced()
    {
        Program("first");
        string whole = File.ReadAllText(At("Program.cdfy"));
        foreach (string damaged in new[] { whole[..(whole.Length / 2)], whole.Replace("Symbol=\"Fill\"", "Symbol=\"Other\"") })
        {
            Assert.NotEqual(whole, damaged);
            File.WriteAllText(At("Program.cdfy"), damaged);
            Assert.Equal("10", Program("first"));
            Assert.Equal(whole, File.ReadAllText(At("Program.cdfy")));
        }
    }

    [Fact]
    public void AFileInAWorkingDirectoryThatIsNotTheProgramsIsNotRun()
    {
        Program("first");
        CudafyModule planted = CudafyModule.Deserialize(At("Program.cdfy"));
        planted.SourceCode = "extern \"C\" __global__ void Fill(int* result, int length) { result[0] = 666; }";
        WorkingDirectory = Directory.CreateDirectory(At("elsewhere")).FullName;
        planted.Serialize(At("elsewhere/Program.cdfy"));
        Assert.Equal("10", Program("first"));

        // Beside the assembly, the same file counts.
        WorkingDirectory = At("");
        planted.Serialize(At("Program.cdfy"));
        Assert.Equal("666", Program("first"));
    }

    [Fact]
    public void RunsWhereNothingCanBeWritten()
    {
        // Not even root can create files there.
        WorkingDirectory = "/proc";
        Variables["CUDAFY_CACHE_DIR"] = "/proc/cache";
        Assert.Equal("10|20", Program("first", "second-long"));
    }

    [Fact]
    public async Task EightProcessesAtOnceCompileOnce()
    {
        string[] results = await Task.WhenAll(Enumerable.Range(0, 8).Select(
            _ => Task.Factory.StartNew(() => Program("first"), CancellationToken.None, TaskCreationOptions.LongRunning, TaskScheduler.Default)));
        Assert.All(results, result => Assert.Equal("10", result));
        Assert.Equal(1, Compiles);
        Succeeds("verify", "Program.cdfy");
    }

    [Fact]
    public void OfManyRoundsOfThirtyModulesOnlyTheFirstCompiles()
    {
        Assert.Equal("done", Program("rounds"));
        Assert.Equal(30, Compiles);
    }

    [Fact]
    public void WithNoCompilerTheEmulatorRunsTheSource()
    {
        Variables["CUDAFY_COMPILER"] = "none";
        Assert.Equal("10|ptx False", Program("first", "ptx"));
    }
}
