using System.Diagnostics;
using Cudafy.Host;

namespace Cudafy.Bench.Gpu;

/// <summary>Copies of ordinary .NET arrays, and allocation, against the driver's own calls.</summary>
internal static class MemorySection
{
    private const int KB = 1 << 10, MB = 1 << 20;

    public static void RunCopies(GPGPU gpu, Report report)
    {
        report.Table("Copies of an ordinary array, in µs", "Size",
            "To the GPU", "Driver", "Times as fast", "From the GPU", "Driver", "Times as fast");
        int[] sizes = [4, 256, 4 * KB, 64 * KB, 128 * KB, 256 * KB, 512 * KB, MB, 2 * MB, 4 * MB, 16 * MB, 64 * MB, 256 * MB];
        WarmUp(gpu);
        (double To, double From)[] gains = [.. sizes.Select(size => CompareCopies(gpu, report, size))];
        report.AtLeast("256 MB to the GPU, times as fast as the driver", gains[^1].To, 3);
        report.AtLeast("256 MB from the GPU, times as fast as the driver", gains[^1].From, 3);
        var (least, size) = gains.Select(gain => Math.Min(gain.To, gain.From)).Zip(sizes).Min();
        report.AtLeast($"Worst copy, times as fast as the driver ({Describe(size)})", least, 1);
    }

    public static void RunAllocation(GPGPU gpu, Report report)
    {
        report.Table("Allocating and freeing, in µs", "Size", "Cudafy", "Driver", "Times as fast");
        foreach (int size in new[] { 4 * KB, 16 * MB, 256 * MB })
        {
            Samples[] times = Samples.InTurns(51,
                () => Samples.Microseconds(1000, () => gpu.Free(gpu.AllocateUninitialized<byte>(size))),
                () => Samples.Microseconds(20, () =>
                {
                    Driver.cuMemAlloc_v2(out nint address, size).Check();
                    Driver.cuMemFree_v2(address).Check();
                }));
            double gain = times[1].Median / times[0].Median;
            report.Row(Describe(size), times[0], times[1], gain);
            report.AtLeast($"Allocating and freeing {Describe(size)}, times as fast as the driver", gain, 10);
        }
    }

    /// <summary>Gives .NET time to optimise, and the device enough copies to set up its pinned buffers.</summary>
    private static void WarmUp(GPGPU gpu)
    {
        gpu.Free(gpu.CopyToDevice(new byte[64 * MB]));
        byte[] host = new byte[4], device = gpu.Allocate(host);
        for (var warming = Stopwatch.StartNew(); warming.Elapsed.TotalSeconds < 1;)
        {
            gpu.CopyToDevice(host, device);
            gpu.CopyFromDevice(device, host);
        }
        gpu.Free(device);
    }

    private static (double To, double From) CompareCopies(GPGPU gpu, Report report, int size)
    {
        byte[] source = new byte[size], target = new byte[size], device = gpu.Allocate<byte>(size);
        new Random(size).NextBytes(source);
        gpu.CopyToDevice(source, device);
        gpu.CopyFromDevice(device, target);
        if (!source.AsSpan().SequenceEqual(target))
            throw new InvalidOperationException($"{Describe(size)} came back changed");

        nint address = gpu.GetDevicePointer(device);
        int calls = Math.Clamp(4 * MB / size, 1, 100);
        Samples[] times = Samples.InTurns(size > 16 * MB ? 9 : 41,
            Finished(() => gpu.CopyToDevice(source, device)),
            Finished(() => Driver.cuMemcpyHtoD_v2(address, source, size).Check()),
            Finished(() => gpu.CopyFromDevice(device, target)),
            Finished(() => Driver.cuMemcpyDtoH_v2(target, address, size).Check()));
        gpu.Free(device);
        double to = times[1].Median / times[0].Median, from = times[3].Median / times[2].Median;
        report.Row(Describe(size), times[0], times[1], to, times[2], times[3], from);
        return (to, from);

        Func<double> Finished(Action copy) => () =>
        {
            // A copy to the GPU may return while its last part is still on the way.
            Action whole = copy + (() => Driver.cuCtxSynchronize().Check());
            // Untimed, or whoever goes first would bring the array into the caches for the other.
            whole();
            return Samples.Microseconds(calls, whole);
        };
    }

    private static string Describe(int bytes) => bytes < KB ? $"{bytes} B" : bytes < MB ? $"{bytes / KB} KB" : $"{bytes / MB} MB";
}
