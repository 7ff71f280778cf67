using System.Reflection;
using Cudafy.Host;

namespace Cudafy.LanguageTests;

public sealed class OtherLanguageTests
{
    [Theory]
    [InlineData("Debug")]
    [InlineData("Release")]
    public void ALoopCapturesFSharpsFunctionsUnionsAndCells(string build)
    {
        MethodInfo make = Assembly.Load($"Language.FSharp.{build}").GetType("Fixtures.Functions+Loops")!
            .GetMethod("Make", BindingFlags.Static | BindingFlags.NonPublic)!;
        int[] results = new int[4];
        using GPGPU gpu = Devices.IsGpu ? new CudaGPU() : new EmulatedGPU();
        gpu.For(0, results.Length, (Action<int>)make.Invoke(null, [results])!);
        Assert.Equal([8, 16, 10, 16], results);
    }
}
