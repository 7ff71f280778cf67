using Cudafy.Host;

namespace Cudafy.LanguageTests;

/// <summary>Random loops that make, follow and change objects leave them as .NET does, or name its exception.</summary>
public sealed class RandomStoryTests
{
    private static readonly GPGPU Gpu = Devices.IsGpu ? new CudaGPU() : new EmulatedGPU();

    public static MatrixTheoryData<string, string> Stories() => new(["Debug", "Release"], IRandomSet.ClassesNamed("Story"));

    [Theory]
    [MemberData(nameof(Stories))]
    public void MatchDotNet(string build, string story)
    {
        (int Count, Action<int> Body, Func<string> Show) Make() =>
            ((int, Action<int>, Func<string>))FixtureCatalog.Class($"Language.Random.{build}", story).GetMethod("Make")!.Invoke(null, null)!;
        (int count, Action<int> body, Func<string> show) = Make();
        Exception?[] thrown = [.. Enumerable.Range(0, count).Select(i => Record.Exception(() => body(i)))];
        string expected = show();
        (_, body, show) = Make();
        if (thrown.All(error => error is null))
        {
            Gpu.For(0, count, body);
            Assert.Equal(expected, show());
        }
        else
        {
            CudafyHostException fault = Assert.Throws<CudafyHostException>(() => Gpu.For(0, count, body));
            Assert.True(thrown[fault.LoopIndex!.Value]?.GetType() == fault.InnerException!.GetType(), $"{thrown[fault.LoopIndex.Value]}\n{fault}");
        }
    }
}
