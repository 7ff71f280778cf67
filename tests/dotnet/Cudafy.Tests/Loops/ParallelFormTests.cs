using System.Collections.Concurrent;
using Cudafy.Host;

namespace Cudafy.Tests.Loops;

public sealed class ParallelFormTests : IDisposable
{
    private readonly GPGPU _gpu = TestDevice.Create();

    // Host arrays then travel as they do to a GPU.
    public ParallelFormTests() => _gpu.Core.AlwaysCopiesHostArrays = true;

    public void Dispose() => _gpu.Dispose();

    [Theory]
    [InlineData(long.MinValue)]
    [InlineData(-500L)]
    [InlineData(int.MaxValue - 500L)]
    [InlineData(uint.MaxValue - 500L)]
    [InlineData(long.MaxValue - 1000)]
    public void ALongLoopRunsEachIndexOnce(long from)
    {
        long[] seen = new long[1000];
        Assert.True(_gpu.For(from, from + 1000, i => seen[i - from] += i).IsCompleted);
        Assert.Equal(Enumerable.Range(0, 1000).Select(i => from + i), seen);
    }

    [Fact]
    public void ALongLoopMayHaveMoreIndicesThanAnInt()
    {
        Assert.SkipUnless(TestDevice.IsGpu || _gpu is EmulatedGPU { Mode: eEmulatorMode.Fast }, "It would take minutes.");
        const long Step = 1L << 29;
        long[] seen = new long[10];
        _gpu.For(-Step, 8 * Step + 1, i =>
        {
            if (i % Step == 0)
            {
                seen[i / Step + 1] += i + 1;
            }
        });
        Assert.Equal(Enumerable.Range(-1, 10).Select(i => i * Step + 1), seen);
    }

    [Theory]
    [InlineData(0, 3, 0, 5, 0, 7)]
    [InlineData(-2, 130, 4, 5, -1, 1)]
    [InlineData(1, 3, -3, 8, 5, 300)]
    [InlineData(0, 70_000, 0, 1, 0, 1)]
    [InlineData(int.MaxValue - 3, int.MaxValue, int.MaxValue - 3, int.MaxValue, int.MinValue, int.MinValue + 3)]
    public void ThreeIndicesCoverTheirBox(int front, int back, int top, int bottom, int left, int right)
    {
        int[,,] seen = new int[back - front, bottom - top, right - left];
        _gpu.For(front, back, top, bottom, left, right, (plane, row, column) => seen[plane - front, row - top, column - left]++);
        Assert.Equal(Enumerable.Repeat(1, seen.Length), seen.Cast<int>());
    }

    [Fact]
    public void AnEmptyLoopRunsNothing()
    {
        int[] ran = [0];
        Assert.True(_gpu.For(long.MaxValue, long.MinValue, i => ran[0] = 1).IsCompleted);
        _gpu.For(0, 4, 3, 3, 0, 4, (_, _, _) => ran[0] = 1);
        _gpu.ForEach(new List<int>(), () => ran[0] = 1, (_, _, local) => local, _ => ran[0] = 1);
        Assert.Equal(0, ran[0]);
    }

    [Fact]
    public void ForEachTakesAnySequence()
    {
        int[] items = [3, 0, 4, 1];
        using DeviceArray<int> onDevice = _gpu.CreateArray<int>(items);
        IEnumerable<int>[] sources = [items, items.ToList(), items.ToHashSet(), items.Select(item => item), onDevice];
        foreach (IEnumerable<int> source in sources)
        {
            int[] seen = new int[5];
            _gpu.ForEach(source, item => seen[item] += item + 1);
            Assert.Equal([1, 2, 0, 4, 5], seen);
        }
    }

    [Fact]
    public void ForEachGivesStructsWithTheirIndices()
    {
        List<(byte Weight, double Value)> items = [(2, 1.5), (3, 2.5), (4, 0.25)];
        double[] products = new double[3];
        _gpu.ForEach(items, (item, _, index) => products[index] = item.Weight * item.Value);
        Assert.Equal([3, 7.5, 1], products);
    }

    [Fact]
    public void ForEachMayWriteItsOwnSource()
    {
        int[] items = [1, 2, 3];
        _gpu.ForEach(items, (item, _, index) => items[index] = -item);
        Assert.Equal([-1, -2, -3], items);
    }

    [Fact]
    public void ForEachTakesAPartitionersRanges()
    {
        int[] seen = new int[1000];
        long[] total = [0];
        _gpu.ForEach(Partitioner.Create(0, seen.Length), range =>
        {
            for (int i = range.Item1; i < range.Item2; i++)
            {
                seen[i]++;
            }
        });
        _gpu.ForEach(
            Partitioner.Create(5L, 5_000_000_005L, 1 << 24), () => 0L, (range, _, sum) => sum + range.Item2 - range.Item1,
            sum => Interlocked.Add(ref total[0], sum));
        Assert.Equal(Enumerable.Repeat(1, seen.Length), seen);
        Assert.Equal(5_000_000_000, total[0]);
        Assert.False(_gpu.ForEach(Partitioner.Create(0, 9, 2), (_, state) => state.Stop()).IsCompleted);
    }

    [Fact]
    public void EachLocalIsMadeOnceAndEndedOnce()
    {
        long[] total = [0];
        int[] begun = [0], ended = [0];
        int bias = 7;
        _gpu.For(
            -5, 100_000,
            () =>
            {
                Interlocked.Increment(ref begun[0]);
                return (Sum: 0L, Bias: bias);
            },
            (i, _, local) => (local.Sum + i + local.Bias, local.Bias),
            local =>
            {
                Interlocked.Add(ref total[0], local.Sum);
                Interlocked.Increment(ref ended[0]);
            });
        Assert.Equal(Enumerable.Range(-5, 100_005).Sum(i => (long)i + bias), total[0]);
        Assert.InRange(begun[0], 1, 100_005);
        Assert.Equal(begun, ended);
    }

    [Fact]
    public void EveryFormTakesALocal()
    {
        long[] totals = new long[3];
        short[] items = [5, 6, 7];
        _gpu.For(long.MaxValue - 3, long.MaxValue, () => 0L, (i, _, sum) => sum + (long.MaxValue - i), sum => Interlocked.Add(ref totals[0], sum));
        _gpu.ForEach(items, () => 0, (item, _, sum) => sum + item, sum => Interlocked.Add(ref totals[1], sum));
        _gpu.ForEach(items, () => 0L, (item, _, index, sum) => sum + item * index, sum => Interlocked.Add(ref totals[2], sum));
        Assert.Equal([6, 18, 20], totals);
    }

    [Fact]
    public void StopEndsEvenAnEndlessLoop()
    {
        int[] found = [0, 0];
        ParallelLoopResult result = _gpu.For(0, long.MaxValue, (i, state) =>
        {
            if (i == 12_345)
            {
                state.Stop();
                found[0] = state.IsStopped && state.ShouldExitCurrentIteration && !state.IsExceptional ? 1 : -1;
                found[1] = state.LowestBreakIteration is null ? 1 : -1;
            }
        });
        Assert.Equal([1, 1], found);
        Assert.Equal((false, null), (result.IsCompleted, result.LowestBreakIteration));
    }

    [Theory]
    [InlineData(-3000)]
    [InlineData(0)]
    public void BreakLetsAllLowerIndicesRun(int from)
    {
        bool[] ran = new bool[5000];
        ParallelLoopResult result = _gpu.For(from, from + ran.Length, (i, state) =>
        {
            ran[i - from] = true;
            if (i - from >= 2000 && i % 7 == 0)
            {
                state.Break();
            }
        });
        int lowest = Enumerable.Range(from + 2000, 7).First(i => i % 7 == 0);
        Assert.Equal((false, lowest), (result.IsCompleted, result.LowestBreakIteration));
        Assert.DoesNotContain(false, ran[..(lowest - from + 1)]);
    }

    [Fact]
    public void WhatAStoppedLoopSkipsKeepsItsValue()
    {
        int[] a = [.. Enumerable.Repeat(5, 1_000_000)];
        _gpu.For(0, a.Length, (i, state) => a[i] = StopAndGive(state, 7));
        Assert.Equal([5, 7], a.Distinct().Order());
    }

    [Fact]
    public void ALoopThatNeitherStopsNorBreaksIsComplete()
    {
        int[] seen = new int[3];
        int[] items = [2, 0, 1];
        Assert.True(_gpu.ForEach(items, (item, state) => seen[item] = state.ShouldExitCurrentIteration ? -1 : 1).IsCompleted);
        Assert.Equal([1, 1, 1], seen);
    }

    [Fact]
    public void AStoppedLoopStillEndsItsLocals()
    {
        int[] stops = [0];
        ParallelLoopResult result = _gpu.For(0, 9000, () => 0, (i, state, count) =>
        {
            if (i == 4000)
            {
                state.Stop();
                count++;
            }
            return count;
        }, count => Interlocked.Add(ref stops[0], count));
        Assert.Equal((false, 1), (result.IsCompleted, stops[0]));
    }

    [Fact]
    public void StopAndBreakExcludeEachOther()
    {
        var fault = Assert.Throws<CudafyHostException>(() => _gpu.For(0, 1, (_, state) =>
        {
            state.Break();
            state.Stop();
        }));
        Assert.IsType<InvalidOperationException>(fault.InnerException);
    }

    [Fact]
    public void BadArgumentsAreNamed()
    {
        Assert.Throws<ArgumentNullException>("body", () => _gpu.For(0L, 1, (Action<long>)null!));
        Assert.Throws<ArgumentNullException>("source", () => _gpu.ForEach((int[])null!, _ => { }));
        Assert.Throws<ArgumentNullException>("parallelOptions", () => _gpu.For(0, 1, null!, _ => { }));
        Assert.Throws<ArgumentNullException>("localFinally", () => _gpu.ForEach([1], () => 0, (int _, ParallelLoopState _, int sum) => sum, null!));
        using GPGPU other = TestDevice.Create();
        using DeviceArray<int> foreign = other.CreateArray<int>(1);
        Host.Refusal.Refused(() => _gpu.ForEach(foreign, _ => { }), "another device");
        Host.Refusal.Refused(() => _gpu.Record(() => _gpu.For(0, 1, (_, state) => state.Stop())), "cannot be recorded");
    }

    private static int StopAndGive(ParallelLoopState state, int value)
    {
        Action stop = () => state.Stop();
        stop();
        return value;
    }
}
