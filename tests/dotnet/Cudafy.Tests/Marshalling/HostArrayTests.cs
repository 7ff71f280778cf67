using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Cudafy.Host;
using static Cudafy.Tests.Host.Refusal;

namespace Cudafy.Tests.Marshalling;

/// <summary>A loop changes only the host data that it writes.</summary>
public class HostArrayTests
{
    private static GPGPU Gpu => Oracle.Gpu;

    [Fact]
    public void LoopsOnTwoThreadsKeepEachOthersHalves()
    {
        int n = TestDevice.IsGpu ? 1_000_000 : 3000;
        int[] a = new int[2 * n];
        for (int round = 1; round <= 20; round++)
        {
            Parallel.For(0, 2, half => Gpu.For(half * n, (half + 1) * n, i => a[i] = round));
            Assert.Equal(-1, a.AsSpan().IndexOfAnyExcept(round));
        }
    }

    [Fact]
    public void AfterAFaultEachElementIsOldOrWritten()
    {
        int[] a = [7, 7, 7, 7];
        Refused(() => Gpu.For(0, 5, i => a[i] = 1), "IndexOutOfRange");
        Assert.All(a, value => Assert.True(value is 7 or 1));
    }

    [Theory]
    [InlineData(1)]
    [InlineData(37)]
    [InlineData(9_000_001)]
    public void OnlyChangedNumbersComeBack(int length)
    {
        int[] host = new int[length], device = [.. Enumerable.Range(0, length).Select(i => i / 5 % 2 * 256)];
        RoundTrip(host, device, () => Array.Fill(host, 1));
        Assert.True(host.AsSpan().SequenceEqual(Array.ConvertAll(device, value => value == 0 ? 1 : value)));
    }

    [Fact]
    public void OnlyChangedFieldsComeBackAndEachWhole()
    {
        var host = new Mixed[1];
        var device = new Mixed { Wide = 256, Maybe = 4 };
        device.Inline[1] = 256;
        RoundTrip(host, [device], () => (host[0].Small, host[0].Wide, host[0].Inline[0], host[0].Inline[1]) = (1, 1, 1, 1));
        Mixed got = host[0];
        Assert.Equal((1, 256, 1, 256, 4), ((int)got.Small, got.Wide, (int)got.Inline[0], (int)got.Inline[1], got.Maybe));
    }

    [Fact]
    public void SoDoThoseOfAMarshalledStruct()
    {
        Row[] host = [new() { Cells = [0, 0] }];
        RoundTrip(host, [new Row { Cells = [0, 5] }], () => host[0].Cells[0] = 3);
        Assert.Equal([3, 5], host[0].Cells);
    }

    [Fact]
    public void AnArrayThatADeviceCannotIndexIsRefused()
    {
        Assert.SkipWhen(Gpu is EmulatedGPU { Mode: eEmulatorMode.Managed }, ".NET itself runs the loop.");
        var huge = new byte[50_000, 50_000];
        Refused(() => Gpu.For(0, 1, i => huge[i, i] = 1), "at most 2147483647 elements");
    }

    [Fact]
    public void AnObjectGetsBackTheFieldsThatAKernelChanged()
    {
        GPGPU gpu = TestDevice.With(typeof(HostArrayTests));
        var tally = new Tally();
        gpu.Launch(1, 1, nameof(Count), DeviceClassHelper.CreateDeviceObject(gpu, tally));
        tally.OnHost = 8;
        DeviceClassHelper.UpdateFromDevice(gpu, tally);
        Assert.Equal((3, 8), (tally.OnDevice, tally.OnHost));
    }

    [Cudafy]
    private static void Count(Tally tally) => tally.OnDevice = 3 + tally.OnHost;

    // The way that a GPU takes, which the emulator would not.
    private static void RoundTrip<T>(T[] host, T[] onDevice, Action meanwhile)
    {
        DevicePtrEx memory = Gpu.Core.AllocateMemory(ElementType.Of<T>(), host.Length);
        using var parcel = new Parcel(host, memory, 0, host.Length, Parcel.Use.Written);
        parcel.Send();
        Gpu.Core.Upload(memory, 0, onDevice, 0, host.Length);
        meanwhile();
        parcel.Fetch();
        Gpu.Core.FreeMemoryOf(memory);
    }

    private struct Mixed
    {
        public byte Small;
        public long Wide;
        public Pair Inline;
        public int? Maybe;
    }

    [InlineArray(2)]
    private struct Pair
    {
        private short _first;
    }

    private struct Row
    {
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 2)]
        public int[] Cells;
    }

    private sealed class Tally
    {
        public int OnDevice;
        public int OnHost;
    }
}
