using static Cudafy.Tests.Marshalling.Oracle;

namespace Cudafy.Tests.Objects;

public class SystemRandomTests
{
    [Fact]
    public void ASeedGivesDotNetsSequence() => Agree(
        i =>
        {
            var random = new Random(i == 0 ? int.MinValue : (i - 9) * 123_456_789);
            Span<byte> bytes = stackalloc byte[3];
            random.NextBytes(bytes);
            double total = bytes[2];
            for (int round = 0; round < 30; round++)
            {
                total += random.Next() % 1000 + random.Next(50) + random.Next(-5, 5) + random.Next(int.MinValue, int.MaxValue) % 9;
                total += random.NextDouble() + random.NextSingle() + random.NextInt64(1L << 40) % 77;
            }
            return total;
        },
        20);

    [Fact]
    public void EachIterationAndCallHasItsOwnSharedStream()
    {
        const int Count = 20_000;
        double[] Draw()
        {
            double[] values = new double[2 * Count];
            Gpu.For(0, Count, i => (values[2 * i], values[2 * i + 1]) = (Random.Shared.NextDouble(), new Random().NextDouble()));
            return values;
        }
        double[] all = [.. Draw(), .. Draw()];
        Assert.Equal(all.Length, all.Distinct().Count());
        Assert.InRange(all.Average(), 0.49, 0.51);
        Assert.InRange(all.Zip(all.Skip(2), (x, y) => (x - 0.5) * (y - 0.5)).Average(), -0.003, 0.003);
    }

    [Fact]
    public void ACapturedRandomIsRefused()
    {
        var random = new Random(1);
        int[] r = [0];
        Refused(i => r[i] = random.Next(), "'random'", "Random.Shared");
    }
}
