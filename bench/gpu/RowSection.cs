using Cudafy.Host;

namespace Cudafy.Bench.Gpu;

/// <summary>A loop over the rows of an image, against the same with an index for each pixel.</summary>
internal static class RowSection
{
    public static void Run(GPGPU gpu, Report report)
    {
        int height = 2160, width = 3840;
        using DeviceArray<float> image = gpu.CreateArray<float>(height * width), byRows = gpu.CreateArray<float>(image.Length), byPixels = gpu.CreateArray<float>(image.Length);
        gpu.For(0, image.Length, i => image[i] = i % 251 / 251f);
        void Rows() => gpu.For(0, height, y =>
        {
            for (int x = 0; x < width; x++)
                byRows[y * width + x] = MathF.Min(1, 1.2f * image[y * width + x] + 0.1f);
        });
        void Pixels() => gpu.For(0, height, 0, width, (y, x) => byPixels[y * width + x] = MathF.Min(1, 1.2f * image[y * width + x] + 0.1f));

        Samples[] before = Samples.InTurns(5, () => Driver.Time(Rows), () => Driver.Time(Pixels));
        Tuning.Settle(Rows);
        Tuning.Settle(Pixels);
        gpu.For(0, image.Length, i => byRows[i] = -1);
        Samples[] after = Samples.InTurns(101, () => Driver.Time(Rows), () => Driver.Time(Pixels));
        if (!byRows.ToArray().AsSpan().SequenceEqual(byPixels.ToArray()))
            throw new InvalidOperationException("the two loops differ");

        report.Table("An image of 2160 x 3840, in ms", "Loop", "Before tuning", "Tuned");
        report.Row("Over rows", before[0], after[0]);
        report.Row("Over pixels", before[1], after[1]);
        report.AtMost("A row loop over its 2-D form", after[0].Median / after[1].Median, 1.2);
    }
}
