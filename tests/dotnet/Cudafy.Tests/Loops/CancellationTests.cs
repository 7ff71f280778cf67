using Cudafy.Host;

namespace Cudafy.Tests.Loops;

public sealed class CancellationTests : IDisposable
{
    private readonly GPGPU _gpu = TestDevice.Create();
    private readonly CancellationTokenSource _source = new();

    // Host arrays then travel as they do to a GPU.
    public CancellationTests() => _gpu.Core.AlwaysCopiesHostArrays = true;

    private ParallelOptions Options => new() { CancellationToken = _source.Token };

    public void Dispose()
    {
        _gpu.Dispose();
        _source.Dispose();
    }

    [Fact]
    public void ATokenThatIsNeverCancelledChangesNothing()
    {
        // More than a first piece has.
        int many = _gpu.Core.Multiprocessors * (TestDevice.IsGpu ? 1500 : 400);
        int[] line = new int[many];
        int[,] table = new int[3, many];
        int[,,] cube = new int[3, many / 50, 50];
        Assert.True(_gpu.For(1, line.Length, Options, i => line[i] += i).IsCompleted);
        _gpu.For(0, 3, 0, many, Options, (row, column) => table[row, column]++);
        _gpu.For(0, 3, 0, many / 50, 0, 50, Options, (plane, row, column) => cube[plane, row, column]++);
        Assert.Equal(Enumerable.Range(0, line.Length), line);
        Assert.Equal([1], table.Cast<int>().Concat(cube.Cast<int>()).Distinct());
    }

    [Fact]
    public void ACancelledTokenRunsNothing()
    {
        int[] ran = [0];
        _source.Cancel();
        var thrown = Assert.Throws<OperationCanceledException>(() => _gpu.ForEach([1], Options, (int item) => ran[0] = item));
        Assert.Equal((_source.Token, 0), (thrown.CancellationToken, ran[0]));
    }

    [Fact]
    public unsafe void AnEndlessLoopEndsAndKeepsWhatItWrote()
    {
        int* begun = (int*)_gpu.HostAllocate<int>(1);
        *begun = 0;
        int[] written = [0, 5];
        CancelOnce(begun);
        Assert.Throws<OperationCanceledException>(() => _gpu.For(0, long.MaxValue, Options, i =>
        {
            if (i == 0)
            {
                written[0] = 9;
                *begun = 1;
            }
        }));
        Assert.Equal([9, 5], written);
    }

    [Fact]
    public unsafe void ALoopWithLocalsEndsThoseThatItMade()
    {
        int* begun = (int*)_gpu.HostAllocate<int>(1);
        *begun = 0;
        int[] open = [0];
        CancelOnce(begun);
        Assert.Throws<OperationCanceledException>(() => _gpu.For(
            0, long.MaxValue, Options, () => Interlocked.Increment(ref open[0]), (i, _, local) => i == 0 ? *begun = 1 : local,
            _ => Interlocked.Decrement(ref open[0])));
        Assert.Equal(0, open[0]);
    }

    private unsafe void CancelOnce(int* isSet) => new Thread(() =>
    {
        SpinWait.SpinUntil(() => _gpu.IsDisposed || Volatile.Read(ref *isSet) != 0);
        if (!_gpu.IsDisposed)
        {
            _source.Cancel();
        }
    }).Start();
}
