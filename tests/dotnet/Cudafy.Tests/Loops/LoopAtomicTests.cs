using Cudafy.Host;

namespace Cudafy.Tests.Loops;

public class LoopAtomicTests
{
    private const int Count = 20_000;

    private static readonly double[] Edges = [0.0, -0.0, 1.5, -1.5, double.NaN, -double.NaN, double.PositiveInfinity, double.NegativeInfinity];

    private readonly GPGPU _gpu = TestDevice.With(typeof(ForTests));

    [Theory]
    [InlineData(true)]
    [InlineData(false)]
    public void NoUpdateIsLost(bool onDevice)
    {
        var (ints, longs, floats, doubles) = (new int[3], new long[3], new float[3], new double[3]);
        Run(onDevice, Count, i =>
        {
            int value = Noise(i);
            _ = (Atomic.Add(ref ints[0], value), Atomic.Min(ref ints[1], value), Atomic.Max(ref ints[2], value));
            _ = (Atomic.Add(ref longs[0], (long)value << 32), Atomic.Min(ref longs[1], (long)value << 32), Atomic.Max(ref longs[2], (long)value << 32));
            _ = (Atomic.Add(ref floats[0], value), Atomic.Min(ref floats[1], value), Atomic.Max(ref floats[2], value));
            _ = (Atomic.Add(ref doubles[0], value), Atomic.Min(ref doubles[1], value), Atomic.Max(ref doubles[2], value));
        });
        int[] values = [.. Enumerable.Range(0, Count).Select(Noise)];
        int[] expected = [values.Sum(), values.Min(), values.Max()];
        Assert.Equal(expected, ints);
        Assert.Equal(expected.Select(value => (long)value << 32), longs);
        Assert.Equal(expected.Select(value => (float)value), floats);
        Assert.Equal(expected.Select(value => (double)value), doubles);
    }

    [Theory]
    [InlineData(true)]
    [InlineData(false)]
    public void AddGivesEachOldValueOnce(bool onDevice)
    {
        var (total, seen) = (new float[1], new float[Count]);
        Run(onDevice, Count, i => seen[i] = Atomic.Add(ref total[0], 1));
        Assert.Equal(Enumerable.Range(0, Count).Select(i => (float)i), seen.Order());
    }

    [Theory]
    [InlineData(true)]
    [InlineData(false)]
    public void MinAndMaxChooseAsMathDoes(bool onDevice)
    {
        double[] before = [.. Edges.SelectMany(first => Edges.Select(_ => first))], values = [.. Edges.SelectMany(_ => Edges)];
        double[] least = [.. before], old = new double[before.Length];
        float[] greatest = [.. before.Select(value => (float)value)];
        Run(onDevice, before.Length, i =>
        {
            old[i] = Atomic.Min(ref least[i], values[i]);
            Atomic.Max(ref greatest[i], (float)values[i]);
        });
        Assert.Equal(before.Select(Bits), old.Select(Bits));
        Assert.Equal(before.Zip(values, Math.Min).Select(Bits), least.Select(Bits));
        Assert.Equal(before.Zip(values, Math.Max).Select(Bits), greatest.Select(value => Bits(value)));
    }

    // Small enough that floats add up exactly in any order.
    private static int Noise(int i) => i * 7919 % 1009 - 500;

    private static long Bits(double value) => BitConverter.DoubleToInt64Bits(double.IsNaN(value) ? double.NaN : value);

    private void Run(bool onDevice, int count, Action<int> body)
    {
        if (onDevice)
        {
            _gpu.For(0, count, body);
        }
        else
        {
            Parallel.For(0, count, body);
        }
    }
}
