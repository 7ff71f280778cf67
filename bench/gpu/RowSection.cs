using Cudafy.Host;

namespace Cudafy.Bench.Gpu;

/// <summary>Loops over the rows of an image, against the same with an index for each pixel.</summary>
internal static class RowSection
{
    public static void Run(GPGPU gpu, Report report)
    {
        int height = 2160, width = 3840;
        using DeviceArray<float> image = gpu.CreateArray<float>(height * width), result = gpu.CreateArray<float>(image.Length),
            curve = gpu.CreateArray<float>(256);
        gpu.For(0, image.Length, i => image[i] = i % 251 / 251f);
        gpu.For(0, curve.Length, i => curve[i] = MathF.Sqrt(i));

        report.Table("An image of 2160 x 3840, in ms", "Body", "Rows, before tuning", "Rows", "Pixels", "Rows over pixels");
        Compare("Arithmetic", () => gpu.For(0, height, y =>
        {
            for (int x = 0; x < width; x++)
                result[y * width + x] = MathF.Min(1, 1.2f * image[y * width + x] + 0.1f);
        }), () => gpu.For(0, height, 0, width, (y, x) => result[y * width + x] = MathF.Min(1, 1.2f * image[y * width + x] + 0.1f)));
        Compare("A table lookup that may fail", () => gpu.For(0, height, y =>
        {
            for (int x = 0; x < width; x++)
                result[y * width + x] = curve[(int)(255 * image[y * width + x])];
        }), () => gpu.For(0, height, 0, width, (y, x) => result[y * width + x] = curve[(int)(255 * image[y * width + x])]));

        void Compare(string body, Action rows, Action pixels)
        {
            Samples before = Samples.InTurns(5, () => Driver.Time(rows))[0];
            Tuning.Settle(rows);
            Tuning.Settle(pixels);
            if (!ResultOf(rows).AsSpan().SequenceEqual(ResultOf(pixels)))
                throw new InvalidOperationException("the two loops differ");
            Samples[] after = Samples.InTurns(101, () => Driver.Time(rows), () => Driver.Time(pixels));
            report.Row(body, before, after[0], after[1], after[0].Median / after[1].Median);
            report.AtMost($"A row loop over its 2-D form ({body})", after[0].Median / after[1].Median, 1.2);
        }

        float[] ResultOf(Action loop)
        {
            gpu.For(0, result.Length, i => result[i] = -1);
            loop();
            return result.ToArray();
        }
    }
}
