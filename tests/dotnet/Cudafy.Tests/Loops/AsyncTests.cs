using Cudafy.Host;

namespace Cudafy.Tests.Loops;

public sealed class AsyncTests : IDisposable
{
    private readonly GPGPU _gpu = TestDevice.Create();

    // Host arrays then travel as they do to a GPU.
    public AsyncTests() => _gpu.Core.AlwaysCopiesHostArrays = true;

    private static CancellationToken Never => CancellationToken.None;

    public void Dispose() => _gpu.Dispose();

    [Fact]
    public async Task EveryLoopHasAnAsyncForm()
    {
        int[] a = new int[8];
        long[] total = [0];
        await _gpu.ForAsync(0, 8, i => a[i] = i, Never);
        await _gpu.ForAsync(0L, 8, i => a[i] += 10, Never);
        await _gpu.ForAsync(0, 2, 0, 4, (row, column) => a[4 * row + column] += 100, Never);
        await _gpu.ForAsync(0, 2, 0, 2, 0, 2, (x, y, z) => a[4 * x + 2 * y + z] += 1000, Never);
        await _gpu.ForEachAsync([1, 3], (int i) => a[i] = 0, Never);
        await _gpu.ForEachAsync(a, () => 0, (item, _, sum) => sum + item, sum => Interlocked.Add(ref total[0], sum), Never);
        Assert.Equal([1110, 0, 1112, 0, 1114, 1115, 1116, 1117], a);
        Assert.Equal(a.Sum(), total[0]);
        Assert.Equal(0, (await _gpu.ForAsync(0, 8, (_, state) => state.Break(), Never)).LowestBreakIteration);
    }

    [Fact]
    public async Task EveryReductionHasAnAsyncForm()
    {
        int[] a = [.. Enumerable.Range(-5, 3000)];
        Assert.Equal(a.Sum(), await _gpu.SumAsync(0, a.Length, i => a[i], Never));
        Assert.Equal(3L << 40, await _gpu.SumAsync(0, 3, i => (long)i << 40, Never));
        Assert.Equal(1.5, await _gpu.SumAsync(0, 3, i => 0.5 * i, Never));
        Assert.Equal(600, await _gpu.SumAsync(0, 3, _ => (byte)200, Never));
        Assert.Equal(-5, await _gpu.MinAsync(0, a.Length, i => a[i], Never));
        Assert.Equal(2994, await _gpu.MaxAsync(0, a.Length, i => a[i], Never));
        Assert.Equal(24, await _gpu.ReduceAsync(1, 5, 1, i => i, (x, y) => x * y, Never));
        Assert.Equal(0, await _gpu.SumAsync(3, 3, i => i, Never));
        await Assert.ThrowsAsync<OverflowException>(() => _gpu.SumAsync(0, 2, _ => int.MaxValue, Never));
    }

    [Fact]
    public async Task CopiesHaveAsyncForms()
    {
        using DeviceArray2D<int> table = _gpu.CreateArray<int>(1, 2);
        using DeviceArray3D<int> cube = _gpu.CreateArray<int>(1, 1, 2);
        int[,] back = new int[1, 2];
        await Task.WhenAll(table.CopyFromAsync(new[,] { { 1, 2 } }, Never), table.CopyToAsync(back, Never));
        await cube.CopyFromAsync(new[, ,] { { { 3, 4 } } }, Never);
        Assert.Equal(new[,] { { 1, 2 } }, back);
        Assert.Equal(new[, ,] { { { 3, 4 } } }, await cube.ToArrayAsync(Never));
        Assert.Throws<ArgumentException>(() => { _ = table.CopyToAsync(new int[2, 1], Never); });
    }

    [Fact]
    public async Task CallsKeepTheirOrderWithoutBeingAwaited()
    {
        DeviceArray<long> a = _gpu.CreateArray<long>(2);
        List<Task> calls = [a.CopyFromAsync(new long[] { 1, 1 }, Never)];
        long expected = 1;
        for (int step = 0; step < 30; step++)
        {
            // The lambda sees the variable as it is at the call.
            calls.Add(_gpu.ForAsync(0, 2, i => a[i] = (3 * a[i] + step) % 1_000_003, Never));
            expected = (3 * expected + step) % 1_000_003;
            if (step % 10 == 5)
            {
                Assert.Equal(expected, a[1]);
                _gpu.For(0, 2, i => a[i]++);
                expected++;
            }
        }
        calls.Add(_gpu.PrefixSumAsync(a, a, true, Never));
        Task<long[]> result = a.ToArrayAsync(Never);
        a.Dispose();
        await Task.WhenAll(calls);
        Assert.Equal(new[] { expected, 2 * expected }, await result);
        Assert.Throws<ObjectDisposedException>(a.ToArray);
    }

    [Fact]
    public async Task AFaultFailsJustItsOwnTask()
    {
        int[] divisors = [1, 2, 0], quotients = new int[3], other = new int[3];
        Task bad = _gpu.ForAsync(0, 3, i => quotients[i] = 6 / divisors[i], Never);
        Task good = _gpu.ForAsync(0, 3, i => other[i] = divisors[i], Never);
        Assert.Equal(3, _gpu.Sum(0, 3, i => other[i]));
        await good;
        var fault = await Assert.ThrowsAsync<CudafyHostException>(() => bad);
        Assert.Equal(2, fault.LoopIndex);
        Assert.IsType<DivideByZeroException>(fault.InnerException);
    }

    [Fact]
    public async Task ACallCanBeCancelledInTheQueueOrWhileItRuns()
    {
        using CancellationTokenSource running = new(), queued = new();
        using DeviceArray<int> a = _gpu.CreateArray<int>(2);
        Task endless = _gpu.ForAsync(0, long.MaxValue, _ => { }, running.Token);
        Task dropped = _gpu.ForAsync(0, 1, _ => a[0] = 1, queued.Token);
        Task kept = _gpu.ForAsync(0, 1, _ => a[1] = 1, Never);

        await queued.CancelAsync();
        await Assert.ThrowsAnyAsync<OperationCanceledException>(() => dropped);
        Assert.False(endless.IsCompleted || kept.IsCompleted);
        await running.CancelAsync();
        await kept;
        await Assert.ThrowsAnyAsync<OperationCanceledException>(() => endless);
        Assert.True(endless.IsCanceled);
        Assert.Equal([0, 1], a.ToArray());
    }

    [Fact]
    public async Task DisposingTheDeviceEndsItsCalls()
    {
        Task[] calls = [_gpu.ForAsync(0, long.MaxValue, _ => { }, Never), _gpu.SumAsync(0, 9, i => i, Never)];
        _gpu.Dispose();
        foreach (Task call in calls)
        {
            await Assert.ThrowsAsync<CudafyHostException>(() => call);
        }
    }

    [Fact]
    public void ItCannotBeRecorded() => Host.Refusal.Refused(() => _gpu.Record(() => _gpu.ForAsync(0, 1, _ => { }, Never)), "cannot be recorded");
}
