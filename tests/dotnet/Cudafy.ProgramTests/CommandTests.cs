using System.Text.Json;

namespace Cudafy.ProgramTests;

public class CommandTests : Workspace
{
    [Fact]
    public void HelpHasExamplesAndWrongUsageIsStatusTwo()
    {
        Assert.Matches(@"^cudafy \d+\.\d+\.\d+", Succeeds("--version"));
        foreach (string command in new[] { "build", "translate", "inspect", "verify", "devices", "doctor", "cache" })
        {
            Assert.Contains($"Examples:\n  cudafy {command}", Succeeds(command, "--help"));
        }

        string[][] wrong =
        [
            [], ["frob"], ["build"], ["build", "Program.dll", "--float", "slow"], ["build", "Program.dll", "--arch", "x"],
            ["translate", "Program.dll", "--stage", "x"], ["inspect", "x", "--json", "--ptx"],
        ];
        Assert.All(wrong.Select(Cudafy), outcome => Assert.True(outcome is { Status: 2, Output: "", Errors.Length: > 0 }, outcome.ToString()));
    }

    [Fact]
    public void TranslatePrintsTheSameSourceEachTimeAndAnyStage()
    {
        string source = Succeeds("translate", "Program.dll");
        Assert.Contains("__global__ void Scaled(", source);
        Assert.Equal(source, Succeeds("translate", "Program.dll"));
        Assert.StartsWith("#define CUDAFY_CHECKS 1\n", Succeeds("translate", "Program.dll"));
        Assert.DoesNotContain("#define CUDAFY_CHECKS 1", Succeeds("translate", "Program.dll", "--no-checks"));
        Assert.Contains("ldarg", Succeeds("translate", "Program.dll", "--stage", "il"));
        Assert.Contains("Scaled", Succeeds("translate", "Program.dll", "--stage", "import"));
        Assert.Equal(0, Compiles);
    }

    [Fact]
    public void BuildTakesAResponseFileAndListsItsInputs()
    {
        Directory.CreateDirectory(At("other place"));
        File.Move(At("Library.dll"), At("other place/Library.dll"));
        File.WriteAllLines(At("arguments"), ["build", "Program.dll", "-o", "out/M.cdfy", "--arch", "sm_20,sm_35,sm_86", "-r", "other place", "--deps", "deps"]);
        Assert.Contains("PTX for sm_75, PTX for sm_90\n", Succeeds("@arguments"));
        Assert.Contains(At("other place/Library.dll"), File.ReadAllLines(At("deps")));
        Succeeds("verify", "out/M.cdfy");
    }

    [Theory]
    [InlineData("Absent.dll", "Absent.dll")]
    [InlineData("Program", "apphost")]
    [InlineData("libcudafy.so", "native")]
    [InlineData("Program.ref", "reference assembly")]
    [InlineData("Library.dll", "has no kernels")]
    public void WrongInputGetsAMessageThatSaysJustThat(string input, string cause)
    {
        File.Copy(Own("Cudafy.ProgramTests"), At("Program"));
        Use("plain/Program.ref");
        Outcome outcome = Cudafy("build", input);
        Assert.Equal(1, outcome.Status);
        Assert.Contains(cause, Assert.Single(outcome.Errors.TrimEnd().Split('\n')));
        Assert.Empty(Directory.GetFiles(At(""), "*.cdfy"));
    }

    [Fact]
    public void MissingDependencyIsNamed()
    {
        File.Delete(At("Library.dll"));
        Assert.True(Cudafy("build", "Program.dll") is { Status: 1 } outcome && outcome.Errors.Contains("Library"));
    }

    [Fact]
    public void RefusalIsInTheFormThatIdesShow()
    {
        Use("plain/Refused.dll");
        Outcome outcome = Cudafy("build", "Refused.dll", "--build-step");
        Assert.Equal(1, outcome.Status);
        Assert.Matches(@"^\S.*Refused\.cs\(5,\d+\): error CDFY\d{4}: ", outcome.Errors);
    }

    [Fact]
    public void FailedBuildLeavesTheOldModuleAndNeverReplacesItsInput()
    {
        Succeeds("build", "Program.dll");
        Assert.Contains("is an input", Cudafy("build", "Program.dll", "-o", "Program.dll").Errors);
        InstallNvcc("echo out of luck; exit 1");
        Assert.True(Cudafy("build", "Program.dll") is { Status: 1 } outcome && outcome.Errors.Contains("out of luck"));
        Succeeds("verify", "Program.dll");
    }

    [Fact]
    public void FullDiskLeavesTheOldModuleAndNoOtherFile()
    {
        Succeeds("build", "Program.dll");
        string[] files = Directory.GetFiles(At(""));
        Outcome outcome = Shell("ulimit -f 1; \"$CUDAFY\" build Program.dll --compiler none");
        Assert.True(outcome.Status == 1 && outcome.Errors.Contains("Program.cdfy"), outcome.ToString());
        Assert.Equal(files.Order(), Directory.GetFiles(At("")).Order());
        Assert.Contains("PTX for sm_75", Succeeds("inspect", "Program.cdfy"));
    }

    [Fact]
    public void InterruptEndsTheCompilerAndLeavesNoFile()
    {
        Variables["TMPDIR"] = Directory.CreateDirectory(At("temporary")).FullName;
        InstallNvcc("echo $$ > \"${0%/bin/nvcc}/pid\"; kill -TERM $PPID; exec sleep 60");
        Assert.Equal(new Outcome(128 + 15, "", ""), Cudafy("build", "Program.dll"));
        Assert.False(Directory.Exists("/proc/" + File.ReadAllText(At("toolkit/pid")).Trim()));
        Assert.Empty(Directory.GetFileSystemEntries(At("temporary")));
        Assert.False(File.Exists(At("Program.cdfy")));
    }

    [Fact]
    public void ProgressShowsOnATerminalOnly()
    {
        Assert.SkipUnless(Shell("command -v script").Status == 0, "There is no script command to make a terminal with.");
        Variables["TERM"] = "xterm";
        InstallNvcc("sleep 1; echo '.version 9.0' > module.out");
        Assert.Contains("Compiling Program for sm_75", Shell("script -qec '\"$CUDAFY\" build Program.dll' /dev/null </dev/null").Output);
        Assert.Equal("", Cudafy("build", "Program.dll", "--no-checks").Errors);
    }

    [Fact]
    public void DriverIsFoundWhereWslKeepsIt()
    {
        string mock = Own("../../../../tests/mock_driver/libcuda.so.1");
        Variables["CUDAFY_DEVICE"] = "";
        Assert.SkipUnless(File.Exists(mock), "The mock driver is built with the C++ tests.");
        Assert.SkipUnless(Succeeds("devices").Contains("no NVIDIA driver"), "This machine's own driver comes first.");
        File.Copy(mock, Path.Combine(Directory.CreateDirectory(At("upper/wsl/lib")).FullName, "libcuda.so.1"));

        // Only this process sees the folder.
        const string AsOnWsl = "unshare --map-root-user --mount sh -c 'mount -t overlay none -o lowerdir=upper:/usr/lib /usr/lib && \"$CUDAFY\" \"$0\"' ";
        Assert.SkipUnless(Shell(AsOnWsl + "--version").Status == 0, "This user may not have a private mount.");
        Assert.StartsWith("cuda     0  ", Shell(AsOnWsl + "devices").Output);
    }

    [Theory]
    [InlineData("803", "^Cudafy: running on the CPU, since the NVIDIA driver did not start: .*\n$")]
    [InlineData("100", "^$")]
    public void ADriverThatFailsIsToldOfOnceButOneWithNoGpuIsNot(string error, string notice)
    {
        Variables["LD_LIBRARY_PATH"] = Own("../../../../tests/mock_driver");
        Assert.SkipUnless(Directory.Exists(Variables["LD_LIBRARY_PATH"]), "The mock driver is built with the C++ tests.");
        (Variables["CUDAFY_DEVICE"], Variables["MOCK_INIT_ERROR"]) = ("", error);
        Outcome outcome = RunProgram("for", "for");
        Assert.Equal("14\n14\n", outcome.Output);
        Assert.Matches(notice, outcome.Errors);
    }

    [Fact]
    public void AnArchitectureTooOldForTheCompilerIsAnErrorUnlessNoCompilerHasIt()
    {
        Assert.True(Cudafy("build", "Program.dll", "--arch", "sm_61") is { Status: 1 } outcome && outcome.Errors.Contains("for sm_61"));
        Assert.Contains("PTX for sm_75", Succeeds("build", "Program.dll", "--arch", "sm_20"));
    }

    [Fact]
    public void BuildStepFailsNothingThatWouldRun()
    {
        File.WriteAllText(At("Library.cdfy"), "from when it had kernels");
        Assert.Equal(new Outcome(0, "", ""), Cudafy("build", "Library.dll", "--build-step"));
        Assert.False(File.Exists(At("Library.cdfy")));

        Variables["CUDAFY_COMPILER"] = "none";
        Assert.Matches("^cudafy : warning CDFY9001: .*\n$", Cudafy("build", "Program.dll").Errors);
        Assert.Equal("10", Program("first"));

        Variables["CUDAFY_COMPILER"] = "nvcc";
        File.WriteAllText(At("Answer.cu"), "needs a macro that the program gives");
        InstallNvcc("exit 1");
        Assert.True(Cudafy("build", "Program.dll", "--build-step", "--float=exact") is { Status: 0 } outcome && outcome.Errors.Contains("CDFY9004"));
        Variables["CUDAFY_COMPILER"] = "none";
        Assert.Equal("10|mode Exact", Program("first", "mode"));
    }

    [Fact]
    public void VerifyTellsAChangedAssemblyFromADamagedFile()
    {
        Succeeds("build", "Program.dll");
        Use("LIBRARY_EDIT/Library.dll");
        Assert.True(Cudafy("verify", "Program.cdfy") is { Status: 1 } stale && stale.Errors.Contains("Library.dll has changed"));
        File.WriteAllText(At("Program.cdfy"), File.ReadAllText(At("Program.cdfy"))[..^99]);
        Assert.True(Cudafy("verify", "Program.cdfy") is { Status: 1 } cut && cut.Errors.Contains("cut short"));
    }

    [Fact]
    public void InspectShowsSignaturesCodeAndResources()
    {
        UseRealToolkitAndDevice();
        Succeeds("build", "Program.dll");
        Assert.Matches(@"void Scaled\(int\[\] result\)\s+\d+ registers, 0 bytes of shared memory", Succeeds("inspect", "Program.cdfy"));
        using var json = JsonDocument.Parse(Succeeds("inspect", "Program.cdfy", "--json"));
        Assert.All(json.RootElement.GetProperty("kernels").EnumerateArray(), kernel => Assert.True(kernel.GetProperty("registers").GetInt32() > 0));
        Assert.Equal(Succeeds("inspect", "Program.cdfy", "--source"), json.RootElement.GetProperty("source").GetString());
        Assert.Contains(".entry Scaled(", Succeeds("inspect", "Program.cdfy", "--ptx"));
    }

    [Fact]
    public void InspectShowsOldModules() =>
        Assert.Matches(@"(?s)CUDAfy\.NET 1\.29.*void Apply\(GThread thread, Pixel\[,\] image, float bias\)", Succeeds("inspect", Own("Tint.cdfy")));

    [Fact]
    public void OldFormIsSilentAndIgnoresUnknownFlags()
    {
        Assert.Equal(new Outcome(0, "", ""), Cudafycl("Program.dll", "-arch=sm_20", "-what"));
        Assert.Equal(new Outcome(0, "", ""), Cudafy("Program.dll"));
        Assert.Equal(new Outcome(0, "", ""), Cudafy("Program.dll", "-arch=sm_80", "-cdfy"));
        Assert.Contains("PTX for sm_80", Succeeds("inspect", "Program.dll"));
        Assert.True(Cudafycl() is { Status: 255 } usage && usage.Output.StartsWith("Usage"));
        Assert.True(Cudafycl("Library.dll") is { Status: 255 } error && error.Output.Contains("no kernels"));
    }

    [Fact]
    public void CacheIsShownAndCleared()
    {
        Succeeds("build", "Program.dll");
        Assert.Contains("1 entries", Succeeds("cache"));
        Succeeds("cache", "clear");
        Succeeds("build", "Program.dll");
        Assert.Equal(2, Compiles);
    }

    [Fact]
    public void DevicesAndDoctorReportTheMachine()
    {
        using var json = JsonDocument.Parse(Succeeds("devices", "--json"));
        Assert.Equal("emulator", Assert.Single(json.RootElement.EnumerateArray()).GetProperty("kind").GetString());
        InstallNvcc("echo 'gcc: No such file or directory'; exit 1");
        Assert.Matches(@"(?s)Driver .*GPU.*nvcc .*no host compiler.*->.*NVRTC .*Emulator .*Cache ", Succeeds("doctor"));
    }
}
