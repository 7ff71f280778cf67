using Cudafy.Host;

namespace Cudafy.Bench;

/// <summary>Loops on ordinary arrays, copies included, on the host's clock.</summary>
public static class HostArraySection
{
    private const int Length = 1 << 26, Touched = 100;

    public static void Run(GPGPU gpu, Report report)
    {
        float[] a = new float[Length], b = new float[Length], ours = new float[Length], theirs = new float[Length];
        Parallel.For(0, Length, i => (a[i], b[i]) = (i % 1000, i % 7));
        float k = 2;
        Samples[] times = Samples.InTurns(15,
            () => Samples.Microseconds(1, () => gpu.For(0, a.Length, i => ours[i] = a[i] + k * b[i])) / 1000,
            () => Samples.Microseconds(1, () => Parallel.For(0, a.Length, i => theirs[i] = a[i] + k * b[i])) / 1000);
        if (!ours.AsSpan().SequenceEqual(theirs))
            throw new InvalidOperationException("the loop gave a wrong result");
        report.Line($"\n`c[i] = a[i] + k * b[i]` on 2^26 host floats takes {times[0]} ms, and {times[1]} ms with `Parallel.For`.");
        report.AtMost("That loop over `Parallel.For`", times[0].Median / times[1].Median, gpu is EmulatedGPU ? 0.6 : 0.5);

        Func<double> Touch(float[] values) => () => Samples.Microseconds(20, () => gpu.For(500, 500 + Touched, i => values[i] += 1));
        times = Samples.InTurns(201, Touch(new float[16_000_000]), Touch(new float[1000]));
        report.Line($"Touching {Touched} of 16 million elements takes {times[0]} µs, and {times[1]} µs of 1,000.");
        report.AtMost("That over the same of 1,000, less their spreads", times[0].Median / times[1].Median - times[0].Spread - times[1].Spread, 1);
    }
}
