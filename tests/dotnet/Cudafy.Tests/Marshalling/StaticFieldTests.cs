using System.Runtime.InteropServices;
using Cudafy.Host;
using static Cudafy.Tests.Host.Refusal;

namespace Cudafy.Tests.Marshalling;

public sealed class StaticFieldTests : IDisposable
{
    private static readonly double[] Weights = new double[1];
    private static readonly int[] Literal = [1, 2, 3];
    private static readonly int[] Aliased = [1, 2, 3];
    private static readonly int[][] Rows = [[1], [2, 3]];
    private static readonly string[] Names = ["ab", "c"];
    private static readonly byte[] Odd = [1], Key = [1, 2, 3, 4, 5, 6, 7, 8];
    private static int _constructed;

    private readonly GPGPU _gpu = TestDevice.Create();

    public void Dispose() => _gpu.Dispose();

    [Fact]
    public void ALoopSeesATableAsItIsAtTheCall()
    {
        for (int round = 1; round <= 3; round++)
        {
            (Weights[0], Rows[1][1], Names[1]) = (round, 10 * round, round.ToString(null, null));
            Assert.Equal(round, _gpu.Sum(0, 1, i => Weights[i]));
            Assert.Equal(10 * round + '0' + round, _gpu.Sum(1, 2, i => Rows[i][i] + Names[i][0]));
        }
    }

    [Fact]
    public void ALaunchAndAReplaySeeItAsItIsWhenQueued()
    {
        int[] seen = _gpu.Allocate<int>(4);
        using GPGPUGraph graph = _gpu.Record(() => _gpu.Launch(1, 1, Look, seen, 3));
        for (int place = 0; place < 3; place++)
        {
            Literal[1] = 50 + place;
            _gpu.LaunchAsync(1, 1, place, Look, seen, place);
        }
        Literal[1] = 53;
        graph.Launch();
        Assert.Equal([50, 51, 52, 53], Host.Readback.Read(_gpu, seen));
    }

    [Fact]
    public void WhatADeviceCannotFollowIsRefused()
    {
        Assert.SkipWhen(_gpu is EmulatedGPU { Mode: eEmulatorMode.Managed }, ".NET itself runs the loop.");
        int[] alias = Aliased;
        Refused(() => _gpu.For(0, 1, i => alias[i] = Aliased[i] + 1), "'alias'", "one array");
        Ragged.Rows[0] = [1, 2];
        Refused(() => _gpu.Sum(0, 1, i => Ragged.Rows[i].Length), "Rows[0]", "1 elements");
    }

    [Fact]
    public void KernelsAndLoopsReadOneCopyOfAMarkedField()
    {
        (int, int) Both()
        {
            int[] seen = _gpu.Allocate<int>(1);
            _gpu.Launch(1, 1, Marked.Look, seen);
            return (_gpu.GetValue(seen, 0), _gpu.Sum(0, 1, i => Marked.Gains[i] * Marked.Scale));
        }
        Marked.Gains[0] = 2;
        Assert.Equal((2, 2), Both());
        _gpu.CopyToConstantMemory([5], Marked.Gains);
        _gpu.WriteVariable(nameof(Marked.Scale), 10);
        Marked.Gains[0] = 3;
        Assert.Equal((50, 50), Both());
        _gpu.LoadModule(TestDevice.Translate(typeof(Ragged)));
        Assert.Equal((50, 50), Both());
        _gpu.LoadModule(TestDevice.Translate(typeof(Marked)));
        Assert.Equal((3, 3), Both());
    }

    [Fact]
    public void ALoopFirstMetInAGraphGetsTheGraphsCopy()
    {
        _gpu.LoadModule(TestDevice.Translate(typeof(Marked)));
        using DeviceArray<int> seen = _gpu.CreateArray<int>(1);
        int[] gain = [0];
        using GPGPUGraph graph = _gpu.Record(() =>
        {
            _gpu.CopyToConstantMemory(gain, Marked.Gains);
            _gpu.For(0, 1, i => seen[i] = Marked.Gains[i]);
        });
        gain[0] = 8;
        graph.Launch();
        Assert.Equal([8], seen.ToArray());
    }

    [Fact]
    public void StaticConstructorsRunFirst()
    {
        Assert.Equal(128, _gpu.Sum(0, 1, _ => Doubling.Size));
        Assert.Equal(4, _gpu.Sum(0, 1, _ => Counting.Twice(2)));
        Assert.Equal(1, _constructed);
    }

    [Fact]
    public void OneThatThrowsFailsEveryLaunch()
    {
        for (int attempt = 0; attempt < 2; attempt++)
        {
            Assert.Throws<TypeInitializationException>(() => _gpu.Launch(1, 1, Throwing.Set, _gpu.Allocate<int>(1)));
        }
    }

    [Fact]
    public void ArraysOfBytesAreAlignedAsInDotNet()
    {
        long[] seen = _gpu.Allocate<long>(1);
        _gpu.Launch(1, 1, ReadAsLongs, seen);
        Assert.Equal(0x0807060504030201 + 1, _gpu.GetValue(seen, 0));
    }

    [Cudafy]
    private static void Look(GThread thread, int[] seen, int place) => seen[place] = Literal[1];

    [Cudafy]
    private static void ReadAsLongs(GThread thread, long[] seen)
    {
        byte[] first = thread.AllocateShared<byte>("first", 1), second = thread.AllocateShared<byte>("second", 8);
        first[thread.threadIdx.x] = Odd[thread.threadIdx.x];
        MemoryMarshal.Cast<byte, long>(second.AsSpan())[0] = MemoryMarshal.Cast<byte, long>(Key.AsSpan())[0];
        thread.SyncThreads();
        seen[0] = MemoryMarshal.Cast<byte, long>(second.AsSpan())[0] + first[0];
    }

    private static class Ragged
    {
        public static readonly int[][] Rows = [[1]];
    }

    private static class Marked
    {
        [Cudafy]
        public static readonly int[] Gains = [1];

        [Cudafy]
        public static int Scale = 1;

        [Cudafy]
        public static void Look(GThread thread, int[] seen) => seen[0] = Gains[0] * Scale;
    }

    private static class Doubling
    {
        public static readonly int Size = 1;

        static Doubling()
        {
            do
            {
                Size *= 2;
            }
            while (Size < 100);
        }
    }

    private static class Counting
    {
        static Counting() => _constructed++;

        public static int Twice(int x) => 2 * x;
    }

    private static class Throwing
    {
        static Throwing() => throw new InvalidOperationException();

        public static void Set(GThread thread, int[] seen) => seen[0] = 1;
    }
}
