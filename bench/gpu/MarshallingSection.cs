using Cudafy.Host;

namespace Cudafy.Bench.Gpu;

/// <summary>How long objects and jagged arrays take to reach the device, against flat arrays.</summary>
internal static class MarshallingSection
{
    private const int Side = 4096, ParticleCount = 1_000_000;

    public static void Run(GPGPU gpu, Report report)
    {
        report.Table("Whole calls on the host's clock, in ms", "Data", "As written", "Flat", "Ratio");
        Jagged(gpu, report);
        Particles(gpu, report);
    }

    private static void Jagged(GPGPU gpu, Report report)
    {
        float[] flat = [.. Enumerable.Range(0, Side * Side).Select(i => i % 251f)];
        float[][] rows = [.. flat.Chunk(Side)];
        (double ofRows, double ofFlat) = (0, 1);
        Compare(
            "`float[4096][4096]`, read",
            () => ofRows = gpu.Sum(0, Side * Side, i => (double)rows[i / Side][i % Side]),
            () => ofFlat = gpu.Sum(0, Side * Side, i => (double)flat[i]));
        Compare(
            "`float[4096][4096]`, read and written",
            () => gpu.For(0, Side, 0, Side, (row, column) => rows[row][column] += 1),
            () => gpu.For(0, Side, 0, Side, (row, column) => flat[row * Side + column] += 1));
        if (ofRows != ofFlat || !rows.SelectMany(row => row).SequenceEqual(flat))
            throw new InvalidOperationException("the jagged array differs from the flat one");

        void Compare(string data, Action jagged, Action plain)
        {
            Samples[] times = Samples.InTurns(31, Timed(jagged), Timed(plain));
            report.Row(data, times[0], times[1], times[0].Median / times[1].Median);
            report.AtMost($"{data}, over a flat array", times[0].Median / times[1].Median, 1.5);
        }
    }

    private static void Particles(GPGPU gpu, Report report)
    {
        Particle[] particles = [.. Enumerable.Range(0, ParticleCount).Select(i => new Particle { X = i % 9, Y = i % 5, Mass = i % 3 })];
        var flat = new (float X, float Y, float Mass)[ParticleCount];
        (double ofObjects, double ofFlat) = (0, 1);
        void Flatten()
        {
            for (int i = 0; i < particles.Length; i++)
                flat[i] = (particles[i].X, particles[i].Y, particles[i].Mass);
        }
        void SumObjects() => ofObjects = gpu.Sum(0, ParticleCount, i => (double)particles[i].Mass * (particles[i].X + particles[i].Y));
        Samples[] times = Samples.InTurns(
            31, Timed(SumObjects), Timed(Flatten), Timed(() => ofFlat = gpu.Sum(0, ParticleCount, i => (double)flat[i].Mass * (flat[i].X + flat[i].Y))));
        double byHand = times[1].Median + times[2].Median;
        report.Row("A million objects, read", times[0], $"{times[1]} to flatten, {times[2]} to call", times[0].Median / byHand);
        report.AtMost("A million objects over flattening them by hand, both with their call", times[0].Median / byHand, 3);
        using (gpu.Keep(particles))
            report.Row("The same, kept on the device", Samples.InTurns(31, Timed(SumObjects))[0], "", "");
        if (ofObjects != ofFlat)
            throw new InvalidOperationException("the objects differ from the structs");
    }

    private static Func<double> Timed(Action call) => () => Samples.Microseconds(1, call) / 1000;

    private sealed class Particle
    {
        public float X, Y, Mass;

        public string Label { get; set; } = "unread";
    }
}
