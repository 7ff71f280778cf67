using Cudafy.Host;

namespace Cudafy.Tests.Marshalling;

/// <summary>How many elements of a loop's host arrays go to the device and come home.</summary>
public sealed class HostTrafficTests : IDisposable
{
    private const int Length = 1000;

    private readonly GPGPU _gpu = TestDevice.Create();
    private readonly int[] _source = [.. Enumerable.Range(0, Length)], _target = [.. Enumerable.Repeat(-1, Length)];

    public HostTrafficTests()
    {
        Assert.SkipWhen(_gpu is EmulatedGPU { Mode: eEmulatorMode.Managed }, ".NET itself runs the loop.");
        _gpu.Core.AlwaysCopiesHostArrays = true;
    }

    public void Dispose() => _gpu.Dispose();

    [Fact]
    public void OnlyWhatIsTouchedTravels()
    {
        (int[] source, int[] target) = (_source, _target);
        Check(500, 600, i => target[i] += 1, (100, 100));
        Check(10, 20, i => target[3 * i] = source[i - 1] + source[i + 2], (13 + 28, 28));
        Check(0, 50, i => target[source[i]] = 7, (50 + Length, Length));
        Assert.Equal((100, 0), Moved(() => Assert.Equal(14950, _gpu.Sum(100, 200, i => source[i]))));
    }

    [Fact]
    public void WhatIsSureToBeOverwrittenDoesNotGoOut()
    {
        (int[] source, int[] target) = (_source, _target);
        int width = 30;
        Check(5, 105, i => target[i] = source[i], (100, 100));
        Check(0, 100, i => target[99 - i] = i, (0, 100));
        Check(0, 100, i => (target[2 * i], target[2 * i + 1]) = (i, -i), (0, 200));
        Check(0, 100, i =>
        {
            if (source[i] % 3 == 0)
                target[i] = 1;
            else
                target[i] = 2;
        }, (100, 100));
        Check(2, 12, y =>
        {
            for (int x = 0; x < width; x++)
                target[y * width + x] = x;
        }, (0, 300));
        Assert.Equal((0, 300), Moved(() => _gpu.For(0, 10, 0, width, (y, x) => target[x * 10 + y] = 5)));
        Assert.Equal(Enumerable.Repeat(5, 300), target[..300]);
    }

    [Fact]
    public void WhatMayBeLeftAloneGoesOut()
    {
        (int[] source, int[] target) = (_source, _target);
        int width = 30;
        Check(0, 100, i => target[i] = 1000 / (source[i] + 1), (200, 100));
        Check(0, 100, i => (target[3 * i], target[3 * i + 2]) = (i, -i), (300, 300));
        Check(0, 100, i =>
        {
            if (source[i] != 40)
                target[i] = 3;
        }, (200, 100));
        Check(0, 10, y =>
        {
            for (int x = 0; x < width && source[x] != 20; x++)
                target[y * width + x] = x;
        }, (330, 300));
        Assert.Equal((299, 299), Moved(() => _gpu.For(0, 10, 0, width - 1, (y, x) => target[y * width + x] = 5)));

        var padded = new (byte Small, int Large)[10];
        Assert.Equal((10, 10), Moved(() => _gpu.For(0, 10, i => padded[i] = (1, 2))));
    }

    [Fact]
    public void AFaultLeavesOldOrWrittenValues()
    {
        int[] target = _target;
        Assert.Throws<CudafyHostException>(() => _gpu.For(0, Length + 1, i => target[i] = 4));
        Assert.Throws<CudafyHostException>(() => _gpu.For(Length, Length + 5, i => target[i] = 5));
        Assert.All(target, value => Assert.True(value is -1 or 4));
    }

    [Fact]
    public void LargeArraysTravelInPieces()
    {
        const int Large = 5_000_003;
        int[] source = [.. Enumerable.Range(0, Large)], sums = new int[Large], reversed = new int[Large], bins = new int[4], odd = [.. source];
        Assert.Equal((Large + 2 * (Large - 2) + 4, 3 * (Large - 2) + 4), Moved(() => _gpu.For(1, Large - 1, i =>
        {
            sums[i] = source[i - 1] + source[i + 1];
            reversed[Large - 1 - i] = i;
            Interlocked.Increment(ref bins[i & 3]);
            if (i % 2 == 0)
                odd[i] = 0;
        })));
        Assert.True(Enumerable.Range(1, Large - 2).All(i => sums[i] == 2 * i && reversed[Large - 1 - i] == i && odd[i] == i % 2 * i));
        Assert.Equal(Large - 2, bins.Sum());
    }

    private static (long Out, long Home) Moved(Action loop)
    {
        Parcel.Moved = default;
        loop();
        return Parcel.Moved;
    }

    private void Check(int from, int to, Action<int> body, (long Out, long Home) moved)
    {
        int[] before = [.. _target];
        for (int i = from; i < to; i++)
            body(i);
        int[] expected = [.. _target];
        before.CopyTo(_target, 0);
        Assert.Equal(moved, Moved(() => _gpu.For(from, to, body)));
        Assert.Equal(expected, _target);
    }
}
