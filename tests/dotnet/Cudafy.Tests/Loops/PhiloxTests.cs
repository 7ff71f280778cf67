using Cudafy.Host;

namespace Cudafy.Tests.Loops;

public class PhiloxTests
{
    private readonly GPGPU _gpu = TestDevice.With(typeof(ForTests));

    // The known answers that come with Random123, the library of Philox's authors.
    [Theory]
    [InlineData(0UL, 0UL, 0UL, "6627e8d5 e169c58d bc57ac4c 9b00dbd8")]
    [InlineData(ulong.MaxValue, ulong.MaxValue, ulong.MaxValue, "408f276d 41c83b0e a20bc7c6 6d5451fd")]
    [InlineData(0x299f31d0_a4093822UL, 0x03707344_13198a2eUL, 0x85a308d3_243f6a88UL, "d16cfe09 94fdcceb 5001e420 24126ea1")]
    public void TheWordsAreThePublishedOnes(ulong seed, ulong stream, ulong block, string expected)
    {
        var words = new uint[4];
        _gpu.For(0, 1, _ =>
        {
            var random = new Philox((long)seed, (long)stream, (long)block);
            for (int i = 0; i < words.Length; i++)
            {
                words[i] = random.NextUInt32();
            }
        });
        Assert.Equal(expected, string.Join(' ', words.Select(word => $"{word:x8}")));
    }

    [Fact]
    public void ADeviceDrawsWhatTheHostDoesAndKeepsTheState()
    {
        Philox[] onDevice = [.. Enumerable.Range(0, 2000).Select(i => new Philox(42, i))], onHost = [.. onDevice];
        var draws = new Draws[onDevice.Length];
        for (int round = 0; round < 2; round++)
        {
            _gpu.For(0, draws.Length, i => draws[i] = Draw(ref onDevice[i]));
            Assert.Equal(Enumerable.Range(0, draws.Length).Select(i => Draw(ref onHost[i])).ToArray(), draws);
        }
    }

    [Fact]
    public void ABlockIsFourWordsOn()
    {
        var random = new Philox(7, 8, uint.MaxValue);
        _ = (random.NextUInt64(), random.NextUInt64());
        Assert.Equal(new Philox(7, 8, 1L << 32).NextUInt64(), random.NextUInt64());
    }

    [Fact]
    public void NormalsAreBoxAndMullersToRoundingError()
    {
        Philox normals = new(1, 2), uniforms = normals;
        for (int i = 0; i < 100_000; i++)
        {
            double expected = Math.Sqrt(-2 * Math.Log(1 - uniforms.NextDouble())) * Math.Sin((uniforms.NextDouble() - 0.5) * Math.PI);
            Assert.Equal(expected, normals.NextNormal(), 1e-14);
        }
    }

    [Fact]
    public void DrawsHaveTheirDistributions()
    {
        const int Count = 100_000;
        var random = new Philox(3, 4);
        Draws[] draws = [.. Enumerable.Range(0, Count).Select(_ => Draw(ref random))];
        Assert.Equal([1, 2, 3, 4, 5, 6], draws.Select(draw => draw.Die).Distinct().Order());
        Assert.Equal(0.5, draws.Average(draw => draw.Single), 0.005);
        Assert.Equal(0.5, draws.Average(draw => draw.Double), 0.005);
        Assert.Equal(0, draws.Average(draw => draw.Normal), 0.015);
        Assert.Equal(1, draws.Average(draw => draw.Normal * draw.Normal), 0.02);
        // Without rejection, half of these would be multiples of three.
        Assert.Equal(1.0 / 3, draws.Count(draw => (draw.Wide - (long)int.MinValue) % 3 == 0) / (double)Count, 0.01);
    }

    [Fact]
    public void RangesAreAsRandomsAre()
    {
        Assert.Equal(5, default(Philox).Next(5, 5));
        Assert.Throws<ArgumentOutOfRangeException>(() => default(Philox).Next(-1));
    }

    private static Draws Draw(ref Philox random) =>
        new(random.Next(1, 7), random.Next(int.MinValue, 1 << 30), random.NextSingle(), random.NextDouble(), random.NextNormal());

    private record struct Draws(int Die, int Wide, float Single, double Double, double Normal);
}
