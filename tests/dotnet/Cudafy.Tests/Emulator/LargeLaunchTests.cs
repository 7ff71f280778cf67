using Cudafy.Host;

namespace Cudafy.Tests.Emulator;

/// <summary>Launches with enough threads that the emulator runs them in vectors.</summary>
public class LargeLaunchTests
{
    private const int Height = 144, Width = 240;

    private static readonly int[,] Cells = RandomCells();

    private static GPGPU Gpu => TestDevice.With(typeof(EverydayKernels));

    [Theory]
    [InlineData(nameof(EverydayKernels.Blur), 16, 16)]
    [InlineData(nameof(EverydayKernels.Median), 60, 2)]
    [InlineData(nameof(EverydayKernels.Darts), 240, 1)]
    [InlineData(nameof(EverydayKernels.Collatz), 4, 12)]
    [InlineData(nameof(EverydayKernels.Search), 80, 3)]
    public void ThreadsComputeWhatDotNetDoes(string kernel, int blockWidth, int blockHeight) =>
        Assert.Equal(
            OnHost(kernel), OnDevice(kernel, new(Width / blockWidth, Height / blockHeight), new(blockWidth, blockHeight)));

    [Fact]
    public void ALoopStridesOverTheGrid() =>
        Assert.Equal(OnHost(nameof(EverydayKernels.Life)), OnDevice(nameof(EverydayKernels.Life), 129, 256));

    [Fact]
    public void BlocksOfOneThreadDiverge()
    {
        Assert.SkipWhen(TestDevice.IsGpu, "A GPU fuses multiplications and additions, which changes a chaotic result.");
        Assert.Equal(OnHost(nameof(EverydayKernels.Julia)), OnDevice(nameof(EverydayKernels.Julia), new(Width, Height), 1));
    }

    [Fact]
    public void ABadIndexInOneLaneIsReported()
    {
        var error = Assert.Throws<CudafyHostException>(
            () => OnDevice(nameof(EverydayKernels.Shift), new(Width / 16, Height / 16), new(16, 16)));
        Assert.Contains(nameof(EverydayKernels.Shift), error.Message);
    }

    private static int[,] RandomCells()
    {
        var random = new Random(7);
        var cells = new int[Height, Width];
        for (int i = 0; i < cells.Length; i++)
            cells[i / Width, i % Width] = i < Width ? 4 * i : random.Next(1000);
        return cells;
    }

    private static int[] OnHost(string kernel)
    {
        var work = typeof(EverydayKernels).GetMethod(kernel, [typeof(int[,]), typeof(int), typeof(int)])!
            .CreateDelegate<Func<int[,], int, int, int>>();
        return [.. Enumerable.Range(0, Cells.Length).Select(i => work(Cells, i % Width, i / Width))];
    }

    private static int[] OnDevice(string kernel, dim3 grid, dim3 block)
    {
        var result = new int[Height, Width];
        int[,] deviceCells = Gpu.CopyToDevice(Cells), deviceResult = Gpu.Allocate(result);
        Gpu.Launch(grid, block, kernel, deviceCells, deviceResult);
        Gpu.CopyFromDevice(deviceResult, result);
        Gpu.Free(deviceCells);
        Gpu.Free(deviceResult);
        return [.. result.Cast<int>()];
    }
}
