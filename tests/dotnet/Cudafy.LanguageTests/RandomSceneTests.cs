using Cudafy.Host;

namespace Cudafy.LanguageTests;

/// <summary>Random loops over captured objects, nulls and statics give .NET's result, or name its exception.</summary>
public sealed class RandomSceneTests
{
    private static readonly GPGPU Gpu = Devices.IsGpu ? new CudaGPU() : new EmulatedGPU();

    public static MatrixTheoryData<string, string> Scenes() => new(["Debug", "Release"], IRandomSet.ClassesNamed("Scene"));

    [Theory]
    [MemberData(nameof(Scenes))]
    public void MatchDotNet(string build, string scene)
    {
        int[] result = [0];
        var body = (Action<int>)FixtureCatalog.Class($"Language.Random.{build}", scene).GetMethod("Body")!.Invoke(null, [result])!;
        Exception? thrown = Record.Exception(() => body(1));
        int expected = result[0];
        result[0] = ~expected;
        if (thrown is null)
        {
            Gpu.For(1, 2, body);
            Assert.Equal(expected, result[0]);
        }
        else
        {
            Assert.Contains(thrown.GetType().Name, Assert.Throws<CudafyHostException>(() => Gpu.For(1, 2, body)).Message);
        }
    }
}
