using Cudafy.Compilers;
using Cudafy.DynamicParallelism;
using Cudafy.Host;
using Cudafy.Translator;

namespace Cudafy.Tests.DeviceLibrary;

public class ChildLaunchTests
{
    public ChildLaunchTests()
    {
        TestDevice.RequireNativeCode("A launch from a kernel");
        Assert.SkipWhen(TestDevice.IsGpu && TestDevice.CompilesWithClang, "It needs a toolkit's compiler.");
    }

    [Fact]
    public void ChildrenGetArraysWithTheirLengthsAndConvertedNumbers() => Assert.Equal([101, 3, 4, 5, 6, 7], Run(typeof(Family), "Parent", 6));

    [Fact]
    public void AKernelLaunchesItself() => Assert.Equal([1, 2, 3, 4], Run(typeof(Family), "Descend", 4, 0));

    [Fact]
    public void AChildsFaultIsItsLaunchs() =>
        Assert.IsType<IndexOutOfRangeException>(Assert.Throws<CudafyHostException>(() => Run(typeof(Family), "Overreach", 2)).InnerException);

    [Fact]
    public void AChildThatCannotStartIsAFault() => Assert.Throws<CudafyHostException>(() => Run(typeof(Family), "TooWide", 1));

    [Fact]
    public void AKernelThatLaunchesNothingMayAskForItsDevice() => Assert.Equal([0, 0], Run(typeof(Asking), "Ask", 2));

    [Fact]
    public void ThatKernelCallsTheRealRuntime()
    {
        TestDevice.RequireCompiler();
        string? ptx = CudafyTranslator.Cudafy(new CompileProperties(), typeof(Asking)).PTX?.PTX;
        Assert.Matches(@"\.extern \.func .* __cudaCDP2GetDevice\b", ptx);
    }

    [Theory]
    [InlineData(typeof(ReadsAfterWaiting), "CDFY0027")]
    [InlineData(typeof(NamesNoKernel), "'Absent'")]
    [InlineData(typeof(PassesTheWrongArray), "not of the type")]
    public void WhatCannotWorkIsRefused(Type type, string cause) =>
        Assert.Contains(cause, Assert.Throws<CudafyLanguageException>(() => TestDevice.Translate(type)).Message);

    private static int[] Run(Type type, string kernel, int length, params object[] others)
    {
        using GPGPU gpu = TestDevice.Create(TestDevice.Translate(type));
        using DeviceArray<int> values = gpu.CreateArray(new int[length]);
        gpu.Launch(1, 1, kernel, [values, .. others]);
        gpu.Synchronize();
        return values.ToArray();
    }

    private static class Family
    {
        [Cudafy]
        public static void Parent(GThread thread, int[] values)
        {
            int devices = 0;
            thread.GetDeviceCount(ref devices);
            values[0] = devices > 0 ? 99 : 0;
            thread.Launch(2, new dim3(2, 2), "AddPlace", values, 2);
            thread.SynchronizeDevice();
            thread.GetDeviceID(ref devices);
        }

        [Cudafy]
        public static void AddPlace(GThread thread, int[] values, float amount)
        {
            int i = thread.blockIdx.x * 4 + thread.threadIdx.y * 2 + thread.threadIdx.x;
            if (i < values.Length)
            {
                values[i] += i + (int)amount;
            }
        }

        [Cudafy]
        public static void Descend(GThread thread, int[] values, int depth)
        {
            values[depth] = depth == 0 ? 1 : values[depth - 1] + 1;
            if (depth + 1 < values.Length)
            {
                thread.Launch(1, 1, nameof(Descend), values, depth + 1);
            }
        }

        [Cudafy]
        public static void Overreach(GThread thread, int[] values) => thread.Launch(1, 1, nameof(Descend), values, 2);

        [Cudafy]
        public static void TooWide(GThread thread, int[] values) => thread.Launch(1, 2048, nameof(Descend), values, 0);
    }

    private static class Asking
    {
        [Cudafy]
        public static void Ask(GThread thread, int[] values)
        {
            int id = -1;
            values[0] = thread.GetDeviceID(ref id);
            values[1] = id;
        }
    }

    private static class ReadsAfterWaiting
    {
        [Cudafy]
        public static void Waits(GThread thread, int[] values)
        {
            thread.Launch(1, 1, "AddPlace", values, 1f);
            thread.SynchronizeDevice();
            values[1] = values[0];
        }
    }

    private static class NamesNoKernel
    {
        [Cudafy]
        public static void Misspelt(GThread thread) => thread.Launch(1, 1, "Absent");
    }

    private static class PassesTheWrongArray
    {
        [Cudafy]
        public static void Mistyped(GThread thread, float[] values) => thread.Launch(1, 1, "AddPlace", values, 1f);
    }
}
