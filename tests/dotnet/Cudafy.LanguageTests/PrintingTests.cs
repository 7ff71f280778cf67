using System.Collections.Concurrent;
using System.Diagnostics;
using System.Globalization;
using System.Reflection;
using Cudafy.Host;

namespace Cudafy.LanguageTests;

/// <summary>A kernel prints what .NET prints in the invariant culture. These tests run alone, as they take over standard output.</summary>
[Collection(nameof(PrintingTests))]
[CollectionDefinition(nameof(PrintingTests), DisableParallelization = true)]
public sealed class PrintingTests
{
    public const string FixtureClass = "Printing";

    private static readonly ConcurrentDictionary<Type, GPGPU> Loaded = new();

    public static MatrixTheoryData<string, string> Methods() => new(
        ["CSharp.Debug", "CSharp.Release"], FixtureCatalog.In(Class("CSharp.Debug")).Select(method => method.Name).Where(name => name != "OldForm"));

    [Theory]
    [MemberData(nameof(Methods))]
    [InlineData("VisualBasic.Debug", "Lines")]
    [InlineData("VisualBasic.Release", "Lines")]
    [InlineData("FSharp.Debug", "Lines")]
    [InlineData("FSharp.Release", "Lines")]
    [InlineData("Framework", "Lines")]
    public void MatchesDotNet(string build, string name)
    {
        (string expected, string actual) = Print(build, name);
        Assert.NotEmpty(expected);
        foreach ((string first, string second) in expected.Split('\n').Zip(actual.Split('\n')))
        {
            Assert.True(first == second, $".NET:   {first}\ndevice: {second}");
        }

        Assert.Equal(expected, actual);
    }

    [Theory]
    [InlineData("CSharp.Debug")]
    [InlineData("CSharp.Release")]
    public void TakesPrintfFormats(string build) => Assert.Equal(
        "-42 4294967254 ffffffd6|-5.25 1.000000e+10 0.5|e text -42 -180388626432 100%\n-42  |-0042|-42.000000\n", Print(build, "OldForm").Device);

    [Fact]
    public void LinesOfDifferentThreadsDoNotMix() => AssertChorus("Sing", i => $"thread {i} has {i}.5");

    [Fact]
    public void NorDoLinesOfMoreValuesThanPrintfTakes() => AssertChorus("Chant", i => string.Concat(Enumerable.Repeat(i, 40)));

    [Fact]
    public void CompilesForAGpu() => Devices.CompileForAGpu(Translate(Class("CSharp.Release")));

    private static void AssertChorus(string kernel, Func<int, string> line)
    {
        GPGPU gpu = Devices.Shared("Release", "Chorus");
        string printed = NativeOutput.Of(() =>
        {
            gpu.Launch(4, 64, kernel);
            gpu.Synchronize();
        });
        Assert.Equal(Enumerable.Range(0, 256).Select(line).Order(), printed.TrimEnd().Split('\n').Order());
    }

    private static Type Class(string build) => FixtureCatalog.Class($"Language.{build}", FixtureClass);

    private static CudafyModule Translate(Type type) => Devices.Translate(KernelAssembly.For(type.GetMethods(FixtureCatalog.PublicStatics)));

    private static (string DotNet, string Device) Print(string build, string name)
    {
        MethodInfo fixture = Class(build).GetMethod(name)!;
        GPGPU gpu = Loaded.GetOrAdd(Class(build), type => Devices.With(Translate(type)));
        Trial[] trials = [];
        string expected = ManagedOutput(() => trials = Trial.AllOf(fixture, 100));

        // One at a time, so that the lines come in order.
        return (expected, NativeOutput.Of(() => Assert.All(trials, trial => Assert.Empty(new FixtureRun(gpu, fixture, hasChecks: true).Differences([trial])))));
    }

    private static string ManagedOutput(Action action)
    {
        (TextWriter console, CultureInfo culture) = (Console.Out, CultureInfo.CurrentCulture);
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        using var output = new StringWriter();
        using var listener = new TextWriterTraceListener(output);
        Console.SetOut(output);
        Trace.Listeners.Add(listener);
        try
        {
            action();
            return output.ToString();
        }
        finally
        {
            Trace.Listeners.Remove(listener);
            Console.SetOut(console);
            CultureInfo.CurrentCulture = culture;
        }
    }
}
