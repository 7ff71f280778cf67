using System.Text.RegularExpressions;
using Cudafy.Host;

namespace Cudafy.LanguageTests;

/// <summary>A fault says what failed and where, and the device goes on working.</summary>
public sealed class FaultTests
{
    private static readonly string[] Source = FixtureCatalog.SourceLines("Faulting.cs");

    public static MatrixTheoryData<string, (string Kernel, string Pattern)> AlwaysReported() => new(["Debug", "Release"],
    [
        ("Throw", "InvalidOperationException"),
        ("Overflow", "OverflowException"),
        ("Assert", "the chosen one"),
        ("InterpolatedAssert", "was chosen"),
        ("InsideTheFramework", "OverflowException"),
        ("BeforeABarrier", "NotSupportedException"),
    ]);

    public static MatrixTheoryData<string, (string Kernel, string Pattern)> ReportedWithChecks() => new(["Debug", "Release"],
    [
        ("Index", @"IndexOutOfRangeException.*\b77\b.*\b20\b"),
        ("SecondDimension", @"IndexOutOfRangeException.*\b14\b.*\b13\b"),
        ("SpanIndex", @"IndexOutOfRangeException.*\b12\b.*\b11\b"),
        ("Division", "DivideByZeroException"),
    ]);

    [Theory]
    [MemberData(nameof(AlwaysReported))]
    public void AreReportedWithoutChecks(string build, (string Kernel, string Pattern) fault) =>
        Expect(Devices.Shared(build, "Faulting", checks: false), fault.Kernel, fault.Pattern);

    [Theory]
    [MemberData(nameof(ReportedWithChecks))]
    public void BadIndicesAndDivisionsAreReportedWithChecks(string build, (string Kernel, string Pattern) fault) =>
        Expect(Devices.Shared(build, "Faulting"), fault.Kernel, fault.Pattern);

    private static void Expect(GPGPU gpu, string kernel, string pattern)
    {
        void Run(int chosen)
        {
            int[] data = gpu.CopyToDevice<int>([chosen, .. new int[19]]);
            gpu.Launch(new dim3(3, 2), 32, kernel, data, gpu.Allocate<int>(3, 13));
            gpu.Synchronize();
        }

        string message = Assert.Throws<CudafyHostException>(() => Run(1)).Message;
        int line = Array.FindIndex(Source, text => text.EndsWith($"// {kernel}", StringComparison.Ordinal)) + 1;
        string[] wanted = [pattern, $@"\b{kernel}\b", $@"Faulting\.cs:{line}\b", @"block \(2, ?1\b", @"thread \(?5\b"];
        Assert.All(wanted, part => Assert.True(Regex.IsMatch(message, part, RegexOptions.Singleline), $"No {part} in: {message}"));
        Run(0);
    }
}
