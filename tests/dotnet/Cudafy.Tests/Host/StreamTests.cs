using Cudafy.Host;
using static Cudafy.Tests.Host.Readback;
using static Cudafy.Tests.Host.Refusal;

namespace Cudafy.Tests.Host;

public sealed class StreamTests : IDisposable
{
    private const int Length = 4096;
    private static readonly CudafyModule Module = TestDevice.Translate(typeof(Kernels));
    private readonly GPGPU _gpu = TestDevice.Create(Module);

    public void Dispose() => _gpu.Dispose();

    [Fact]
    public void EachStreamKeepsItsOrder()
    {
        IntPtr pinned = _gpu.HostAllocate<int>(3, Length);
        pinned.Write(Counting(3 * Length));
        for (int stream = 1; stream <= 3; stream++)
        {
            int[] data = _gpu.Allocate<int>(Length);
            int[] copy = _gpu.Allocate<int>(Length);
            _gpu.CopyToDeviceAsync(pinned, (stream - 1) * Length, data, 0, Length, stream);
            _gpu.LaunchAsync(Length / 256, 256, stream, Kernels.Step, data, 0);
            _gpu.Launch(Length / 256, 256, stream).Step(data, 1);
            _gpu.CopyOnDeviceAsync(data, 0, copy, 0, Length, stream);
            _gpu.CopyFromDeviceAsync(copy, 0, pinned, (stream - 1) * Length, Length, stream);
            _gpu.Free(data);
        }
        Array.ForEach([1, 2, 3], _gpu.SynchronizeStream);
        var results = new int[3 * Length];
        pinned.Read(results);
        Assert.Equal(Counting(3 * Length).Select(x => 4 * x + 1), results);
    }

    [Fact]
    public void StreamsAreCreatedAndDestroyedById()
    {
        Refused(() => _gpu.SynchronizeStream(5), "no stream 5");
        _gpu.CreateStream(5);
        _gpu.CreateStream(6);
        Assert.Equal(TestDevice.IsGpu, (IntPtr)_gpu.GetStream(5) != 0);
        Refused(() => _gpu.CreateStream(5), "exists");
        _gpu.DestroyStream(5);
        Refused(() => _gpu.DestroyStream(5), "no stream 5");
        _gpu.SynchronizeStream(6);
        _gpu.DestroyStreams();
        Refused(() => _gpu.SynchronizeStream(6), "no stream 6");
    }

    [Fact]
    public void SmartCopiesShareOneStagingBufferAndSurviveCollections()
    {
        IntPtr staging = _gpu.HostAllocate<int>(Length);
        int[] data = _gpu.Allocate<int>(Length);
        Refused(() => _gpu.CopyToDeviceAsync(Counting(1), 0, data, 0, 1, 1, staging), "not enabled");
        _gpu.EnableSmartCopy();
        Refused(_gpu.EnableSmartCopy, "already");
        Assert.True(_gpu.IsMultithreadingEnabled);

        var results = new int[4 * Length];
        for (int round = 0; round < 4; round++)
        {
            _gpu.CopyToDeviceAsync(Counting(4 * Length), round * Length, data, 0, Length, 1, staging);
            _gpu.LaunchAsync(Length / 256, 256, 1, Kernels.Step, data, 1);
            _gpu.CopyFromDeviceAsync(data, 0, results, round * Length, Length, 1, staging);
            GC.Collect();
        }
        _gpu.SynchronizeStream(1);
        Assert.Equal(Counting(4 * Length).Select(x => 2 * x + 1), results);
        Assert.False(_gpu.Core.Handle.HoldsPins);
        _gpu.DisableSmartCopy();
        Assert.False(_gpu.IsMultithreadingEnabled);
    }

    [Fact]
    public void ATimerMustBeStarted()
    {
        Refused(() => _gpu.StopTimer(), "not started");
        int[] data = _gpu.CopyToDevice(new int[Length]);
        _gpu.StartTimer();
        _gpu.Launch(Length / 256, 256, Kernels.Step, data, 0);
        Assert.True(_gpu.StopTimer() > 0);
    }

    [Fact]
    public void AGraphReplaysWithTheArraysPresentContents()
    {
        int[] host = [1, 2];
        int[] data = _gpu.CopyToDevice([9, 9, 9, 9]);
        var results = new int[4];
        using GPGPUGraph graph = _gpu.Record(() =>
        {
            _gpu.Set(data);
            _gpu.CopyToDevice(host, data);
            _gpu.Launch(1, 2, Kernels.Step, data, 1);
            _gpu.LaunchAsync(1, 2, 7, "Step", data, 0);
            _gpu.CopyOnDevice(data, 0, data, 3, 1);
            _gpu.CopyFromDevice(data, results);
        });
        Assert.Equal([9, 9, 9, 9], _gpu.Read(data));
        GC.Collect();
        graph.Launch();
        Assert.Equal([6, 10, 0, 6], results);

        host[0] = 10;
        graph.LaunchAsync(2);
        _gpu.SynchronizeStream(2);
        Assert.Equal([42, 10, 0, 42], results);
    }

    [Fact]
    public void AGraphRefusesWhatIsGone()
    {
        int[] data = _gpu.CopyToDevice([1]);
        IntPtr pinned = _gpu.HostAllocate<int>(1);
        GPGPUGraph launch = _gpu.Record(() => _gpu.Launch(1, 1, Kernels.Step, data, 1));
        GPGPUGraph copy = _gpu.Record(() => _gpu.CopyFromDeviceAsync(data, 0, pinned, 0, 1));
        _gpu.HostFree(pinned);
        Refused(copy.Launch, "pinned host memory that was freed");
        _gpu.UnloadModules();
        Refused(launch.Launch, "unloaded");
        _gpu.Free(data);
        Refused(launch.Launch, "array that was freed");
        launch.Dispose();
        Refused(launch.Launch, "disposed");
    }

    [Fact]
    public void AFailedRecordingLeavesTheDeviceAsItWas()
    {
        int[] data = _gpu.CopyToDevice([1]);
        Refused(() => _gpu.Record(() => _gpu.GetValue(data, 0)), "cannot be recorded");
        Refused(() => _gpu.Record(() => _gpu.Record(() => { })), "already");
        Refused(
            () => _gpu.Record(() =>
            {
                _gpu.CopyToDevice([5], data);
                _gpu.Synchronize();
            }),
            "cannot be recorded");
        Assert.False(_gpu.Core.Handle.HoldsPins);
        _gpu.Record(() => { }).Launch();
        _gpu.Launch(1, 1, Kernels.Step, data, 1);
        Assert.Equal([3], _gpu.Read(data));
    }

    private static class Kernels
    {
        [Cudafy]
        public static void Step(GThread thread, int[] data, int extra)
        {
            int i = thread.get_global_id(0);
            data[i] = 2 * data[i] + extra;
        }
    }
}
