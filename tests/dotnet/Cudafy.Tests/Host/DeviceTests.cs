using Cudafy.Host;
using static Cudafy.Tests.Host.Refusal;

namespace Cudafy.Tests.Host;

public sealed class DeviceTests
{
    [Fact]
    public void PropertiesDescribeTheDevice()
    {
        using GPGPU gpu = TestDevice.Create();
        GPGPUProperties all = gpu.GetDeviceProperties();
        GPGPUProperties basic = gpu.GetDeviceProperties(useAdvanced: false);
        Assert.Equal((32, 1024, 65536, !TestDevice.IsGpu), (all.WarpSize, all.MaxThreadsPerBlock, all.TotalConstantMemory, all.IsSimulated));
        Assert.Equal((1024, 1024, 64), (all.MaxThreadsSize.x, all.MaxThreadsSize.y, all.MaxThreadsSize.z));
        Assert.Equal(TestDevice.IsGpu, all.Name != "Emulated GPGPU Kernel");
        Assert.Equal(TestDevice.IsGpu, gpu.GetArchitecture() != eArchitecture.Emulator);
        Assert.Equal(TestDevice.IsGpu ? $"CUDA {gpu.GetDriverVersion()}" : null, all.PlatformName);
        Assert.True(all.MultiProcessorCount > 0 && all.TotalGlobalMem > 0);
        Assert.Equal((0, 1, false), (basic.MultiProcessorCount, basic.AsynchEngineCount, basic.UseAdvanced));
        Assert.InRange(gpu.FreeMemory, 1UL, gpu.TotalMemory);
    }

    [Fact]
    public void AGpuBehindAnEmulatorHasNoManagedMode()
    {
        Assert.SkipUnless(TestDevice.IsGpu, "It needs a GPU.");
        using var gpu = new EmulatedGPU(eGPUType.Cuda, 0) { Mode = eEmulatorMode.Managed };
        Assert.Equal(eEmulatorMode.Fast, gpu.Mode);
    }

    [Fact]
    public void LockIsAReentrantMutexOnceEnabled()
    {
        using GPGPU gpu = TestDevice.Create();
        Refused(gpu.Lock, "not enabled");
        gpu.EnableMultithreading();
        Refused(gpu.Unlock, "not locked");
        int[] counter = gpu.CopyToDevice([0]);
        Parallel.For(0, 200, _ =>
        {
            gpu.Lock();
            gpu.Lock();
            gpu.Unlock();
            gpu.CopyToDevice([gpu.GetValue(counter, 0) + 1], counter);
            gpu.Unlock();
        });
        Assert.Equal(200, gpu.GetValue(counter, 0));
        Assert.False(gpu.IsLocked);
    }

    [Fact]
    public void TwoEmulatorsArePeers()
    {
        using var first = new EmulatedGPU(eGPUType.Emulator, 0);
        using var second = new EmulatedGPU(eGPUType.Emulator, 1);
        Assert.True(first.CanAccessPeer(second));
        Refused(() => first.EnablePeerAccess(first), "itself");
        Refused(() => first.DisablePeerAccess(second), "not enabled");
        first.EnablePeerAccess(second);
        Refused(() => first.EnablePeerAccess(second), "already");
        first.DisablePeerAccess(second);
        CopyBothWays(first, second);
    }

    [Fact]
    public void CopiesReachAnyOtherDeviceWithoutPeerAccess()
    {
        using GPGPU gpu = TestDevice.Create();
        using GPGPU twin = TestDevice.Create();
        using var emulator = new EmulatedGPU(eGPUType.Emulator, 1);
        CopyBothWays(gpu, twin);
        CopyBothWays(gpu, emulator);
    }

    private static void CopyBothWays(GPGPU first, GPGPU second)
    {
        int[] here = first.CopyToDevice([1, 2, 3]);
        int[] there = second.CopyToDevice([7, 8, 9]);
        first.CopyDeviceToDevice(here, 1, second, there, 0, 2);
        second.CopyDeviceToDeviceAsync(there, 2, first, here, 0, 1, 1);
        second.SynchronizeStream(1);
        Assert.Equal([9, 2, 3], first.Read(here));
        Assert.Equal([2, 3, 9], second.Read(there));
        Refused(() => first.CopyDeviceToDevice(here, 0, second, here, 0, 1), "another device");
    }
}
