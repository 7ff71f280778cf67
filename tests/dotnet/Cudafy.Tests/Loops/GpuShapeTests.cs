using Cudafy.Host;
using Cudafy.Loops;
using Cudafy.Managed;

namespace Cudafy.Tests.Loops;

// The emulator never takes the paths that a GPU takes for large ranges, so these force them or run them as C#.
public class GpuShapeTests
{
    [Theory]
    [InlineData(0, 1)]
    [InlineData(-5, 9000)]
    [InlineData(int.MaxValue - 1030, int.MaxValue)]
    public void WarpRunsKeepTheOrder(int from, int to)
    {
        var plan = FoldPlan.ForWarps(from, to, maxBlocks: 2);
        var partials = new Affine[plan.Blocks];
        foreach (var stage in new[] { plan, plan.Finish() })
        {
            Run(stage.Blocks, t => FoldKernels.Reduce(t, stage, Affine.Identity, partials, Affine.Of, Affine.Then));
        }
        Assert.Equal(Enumerable.Range(from, to - from).Select(Affine.Of).Aggregate(Affine.Then), partials[0]);
    }

    [Theory]
    [InlineData(0, 0)]
    [InlineData(3, 0)]
    [InlineData(0, 1)]
    public void TranslatedWarpRunsKeepTheOrderAtAnyAlignment(int from, int offset)
    {
        const int To = 3000;
        GPGPU gpu = TestDevice.With(typeof(ForTests));
        var loops = new LoopRunner(gpu.Core) { AlwaysFoldsInWarps = true };
        using DeviceArray<int> whole = gpu.CreateArray<int>([.. Enumerable.Range(-offset, To + offset)]);
        DeviceArray<int> values = whole[offset..];
        Assert.Equal(
            Enumerable.Range(from, To - from).Select(Affine.Of).Aggregate(Affine.Then),
            loops.Reduce(from, To, Affine.Identity, i => Affine.Of(values[i]), Affine.Then));
    }

    [Fact]
    public void APlanCoversTheLargestRange()
    {
        var plan = FoldPlan.ForWarps(int.MinValue, int.MaxValue, maxBlocks: 100);
        Assert.InRange(plan.Blocks, 1, 100);
        Assert.InRange((long)plan.Blocks * 8 * plan.Run, uint.MaxValue, 1.02 * uint.MaxValue);
    }

    // Blocks run in order here, so the states of earlier tiles are planted: none knows its sum from the start.
    [Fact]
    public void LookBackAddsUpSeveralWindowsOfTiles()
    {
        const int Earlier = 70;
        const ulong TileOnly = 1UL << 32;
        var data = new long[Earlier * ScanKernels.Tile + 3];
        data.AsSpan(^3).Fill(1);
        var states = new ulong[ScanKernels.StateWords<long>(data.Length)];
        states.AsSpan(0, 2 * Earlier).Fill(TileOnly | 5);
        states[^1] = Earlier;
        Run(1, t => ScanKernels.PrefixSum(t, data, data, true, states, [0]));
        const long Before = Earlier * (5L << 32 | 5);
        Assert.Equal([Before + 1, Before + 2, Before + 3], data[^3..]);
    }

    private static void Run(int blocks, Action<GThread> kernel) =>
        Assert.Null(new GridRun(blocks, 256, 0, kernel).Run());
}
