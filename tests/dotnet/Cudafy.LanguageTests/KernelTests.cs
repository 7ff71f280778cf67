using System.Reflection;
using Cudafy.Host;

namespace Cudafy.LanguageTests;

/// <summary>What only a whole kernel can show: marked members, shared memory and overlapping arrays.</summary>
public sealed class KernelTests
{
    public static TheoryData<string> Builds() => ["Debug", "Release"];

    public static MatrixTheoryData<string, string> ClassicKernels() => new(["Debug", "Release"], ["Strings", "Constants", "SharedArrays", "References"]);

    public static MatrixTheoryData<string, string> Classes() => new(["Debug", "Release"], ["Classic", "Exchanging", "Faulting"]);

    [Theory]
    [MemberData(nameof(ClassicKernels))]
    public void ClassicDeviceCodeMatchesDotNet(string build, string kernel)
    {
        var expected = new long[5];
        Class(build, "Classic").GetMethod(kernel)!.Invoke(null, [expected, new GThread(0, 0, new GBlock(new GGrid(1), 1, 0, 0))]);
        Assert.Contains(expected, value => value != 0);
        Assert.Equal(expected, Run(Devices.Shared(build, "Classic"), kernel, 1, new long[5]));
    }

    [Theory]
    [MemberData(nameof(Builds))]
    public void ByValArraysLieInsideTheirStruct(string build)
    {
        Type type = Class(build, "Classic").GetNestedType("Histogram")!;
        object histogram = Activator.CreateInstance(type)!;
        FieldInfo bins = type.GetField("Bins")!;
        type.GetField("Tag")!.SetValue(histogram, (byte)10);
        bins.SetValue(histogram, new[] { 1, 2, 3 });
        var histograms = Array.CreateInstance(type, 1);
        histograms.SetValue(histogram, 0);

        Array result = Run(Devices.Shared(build, "Classic"), "Total", 1, (dynamic)histograms);
        Assert.Equal(new[] { 51, 2, 3 }, bins.GetValue(result.GetValue(0)));
    }

    [Theory]
    [MemberData(nameof(Builds))]
    public void WritesAreSeenAcrossBarriers(string build)
    {
        GPGPU gpu = Devices.Shared(build, "Exchanging", checks: false);
        int[] cells = Run(gpu, "Relay", 128, Enumerable.Range(0, 128).ToArray(), gpu.CopyToDevice<int>([1000, 2000, 3000, 4000]));
        Assert.Equal(Enumerable.Range(0, 128).Select(cell => ((cell + 124) % 128) + 10000), cells);
    }

    [Theory]
    [MemberData(nameof(Builds))]
    public void LambdasAndStructsCanHoldTheThread(string build) => Assert.Equal(
        Enumerable.Range(0, 64).Reverse(), Run(Devices.Shared(build, "Exchanging", checks: false), "Mirror", 64, Enumerable.Range(0, 64).ToArray()));

    [Theory]
    [MemberData(nameof(Builds))]
    public void AnArrayPassedTwiceSeesItsOwnWrites(string build)
    {
        GPGPU gpu = Devices.Shared(build, "Exchanging", checks: false);
        int[] both = gpu.CopyToDevice<int>([1, 0, 0, 0, 0]);
        gpu.Launch(1, 1, "Accumulate", both, both);
        Assert.Equal(32, gpu.GetValue(both, 0));
        Assert.Equal([6], Run(gpu, "Accumulate", 1, [1], gpu.CopyToDevice<int>([1, 0, 0, 0, 0])));
    }

    [Fact]
    public void AttributesAndIntrinsicsAreKnownByName()
    {
        using GPGPU gpu = Devices.With(Devices.Translate(FixtureCatalog.Class("Language.Framework", "OldProgram")));
        Assert.Equal([0, 2, 4], Run(gpu, "Number", 3, new int[3]));
    }

    [Theory]
    [MemberData(nameof(Classes))]
    public void TheSourceIsTheSameEachTimeAndCompilesForAGpu(string build, string type)
    {
        CudafyModule module = Devices.Translate(Class(build, type));
        Assert.Equal(module.SourceCode, Devices.Translate(Class(build, type)).SourceCode);
        Devices.CompileForAGpu(module);
    }

    private static Type Class(string build, string name) => FixtureCatalog.Class($"Language.Kernels.{build}", name);

    // Gives what the kernel makes of its first argument.
    private static T[] Run<T>(GPGPU gpu, string kernel, int threads, T[] first, params object[] others)
        where T : struct
    {
        T[] device = gpu.CopyToDevice(first);
        gpu.Launch(1, threads, kernel, [device, .. others]);
        gpu.CopyFromDevice(device, first);
        return first;
    }
}
