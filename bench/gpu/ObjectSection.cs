using Cudafy.Host;

namespace Cudafy.Bench.Gpu;

/// <summary>Loops that use objects, LINQ and delegates, against the same flattened by hand.</summary>
internal static class ObjectSection
{
    private const int Length = 1 << 25, ShapeCount = 96;

    public static void Run(GPGPU gpu, Report report)
    {
        int taps = 16, steps = 40;
        using DeviceArray<float> x = gpu.CreateArray<float>(Length + taps), y = gpu.CreateArray<float>(Length), weights = gpu.CreateArray<float>(taps);
        gpu.For(0, x.Length, i => x[i] = i % 1021 / 1021f);
        gpu.For(0, taps, i => weights[i] = i % 5 - 1.5f);
        float gain = 1.5f, bias = 0.25f;
        report.Table("2^25 iterations on the host's clock, in ms", "Body", "As written", "Flattened", "Ratio");

        ITransfer transfer = new Affine(gain, bias);
        Func<float, float> function = value => gain * value + bias;
        void Flat() => gpu.For(0, Length, i => y[i] = gain * x[i] + bias);
        Compare("An interface call on one real type", () => gpu.For(0, Length, i => y[i] = transfer.Apply(x[i])), Flat);
        Compare("A captured `Func`", () => gpu.For(0, Length, i => y[i] = function(x[i])), () => gpu.For(0, Length, i => y[i] = gain * x[i] + bias));

        Shape[] shapes = [.. Enumerable.Range(0, ShapeCount).Select(Shape.Numbered)];
        FlatShape[] flatShapes = [.. shapes.Select(shape => shape.Flatten())];
        Compare($"Virtual calls on {ShapeCount} objects of three classes", () => gpu.For(0, Length, i =>
        {
            float nearest = float.MaxValue;
            foreach (Shape shape in shapes)
                nearest = MathF.Min(nearest, shape.Distance(x[i], x[i + 7]));
            y[i] = nearest;
        }), () => gpu.For(0, Length, i =>
        {
            float nearest = float.MaxValue;
            foreach (FlatShape shape in flatShapes)
                nearest = MathF.Min(nearest, shape.Distance(x[i], x[i + 7]));
            y[i] = nearest;
        }));

        Compare("LINQ", () => gpu.For(0, Length, i =>
            y[i] = Enumerable.Range(0, taps).Select(j => weights[j] * x[i + j]).Where(term => term > 0).Sum()), () => gpu.For(0, Length, i =>
        {
            // As LINQ adds floats.
            double total = 0;
            for (int j = 0; j < taps; j++)
            {
                float term = weights[j] * x[i + j];
                if (term > 0)
                    total += term;
            }
            y[i] = (float)total;
        }));

        Compare("Temporary objects", () => gpu.For(0, Length, i =>
        {
            var start = new Pair(x[i], x[i + 1]);
            y[i] = (start * start + new Pair(gain, bias)).Real;
        }), () => gpu.For(0, Length, i => y[i] = x[i] * x[i] - x[i + 1] * x[i + 1] + gain));

        Compare("A new object in each round of an inner loop", () => gpu.For(0, Length, i =>
        {
            Pair c = new(x[i] - 1, x[i + 1] / 4), z = c;
            for (int step = 0; step < steps; step++)
                z = z * z + c;
            y[i] = z.Real;
        }), () => gpu.For(0, Length, i =>
        {
            float cReal = x[i] - 1, cImaginary = x[i + 1] / 4, real = cReal, imaginary = cImaginary;
            for (int step = 0; step < steps; step++)
                (real, imaginary) = (real * real - imaginary * imaginary + cReal, real * imaginary + imaginary * real + cImaginary);
            y[i] = real;
        }));

        void Compare(string body, Action written, Action flattened)
        {
            Tuning.Settle(written);
            Tuning.Settle(flattened);
            if (Math.Abs(DigestOf(written) / DigestOf(flattened) - 1) is not < 1e-4)
                throw new InvalidOperationException($"the two loops differ: {body}");
            Samples[] times = Samples.InTurns(31, () => Milliseconds(written), () => Milliseconds(flattened));
            report.Row(body, times[0], times[1], times[0].Median / times[1].Median);
            report.AtMost($"{body} over its flattened twin", times[0].Median / times[1].Median, 1.15);
        }

        double Milliseconds(Action loop) => Samples.Microseconds(1, () =>
        {
            loop();
            gpu.Synchronize();
        }) / 1000;

        double DigestOf(Action loop)
        {
            y.Fill(0);
            loop();
            return gpu.Sum(0, Length, i => MathF.Abs(y[i]) < 2 ? y[i] * (i % 3 + 1.0) : 0);
        }
    }

    private interface ITransfer
    {
        float Apply(float value);
    }

    private sealed class Affine(float gain, float bias) : ITransfer
    {
        public float Apply(float value) => gain * value + bias;
    }

    private sealed record Pair(float Real, float Imaginary)
    {
        public static Pair operator +(Pair a, Pair b) => new(a.Real + b.Real, a.Imaginary + b.Imaginary);

        public static Pair operator *(Pair a, Pair b) => new(a.Real * b.Real - a.Imaginary * b.Imaginary, a.Real * b.Imaginary + a.Imaginary * b.Real);
    }
}
