using System.Numerics;
using Cudafy.Host;

namespace Cudafy.Tests.Loops;

public class ForTests
{
    // Enough for a GPU to give each thread several elements.
    internal static readonly int Large = TestDevice.IsGpu ? 5_000_003 : 5_003;

    private readonly GPGPU _gpu = TestDevice.With(typeof(ForTests));
    private readonly List<int> _unused = [];
    private readonly float[] _weights = [1, 2, 3];

    private float Scale { get; set; }

    [Fact]
    public void HostArraysGoInAndComeBack()
    {
        float[] a = Ramp(1000), b = Ramp(1000), c = new float[1000];
        for (float k = 2; k < 4; k++)
        {
            _gpu.For(0, a.Length, i => c[i] = a[i] + k * b[i]);
            Assert.Equal(a.Select(x => x + k * x), c);
        }
    }

    [Fact]
    public void ElementsOutsideTheRangeKeepTheirValues()
    {
        int[] a = [9, 9, 9, 9, 9];
        _gpu.For(-2, 1, i => a[i + 3] = i);
        _gpu.For(4, 2, i => a[i] = 0);
        Assert.Equal([9, -2, -1, 0, 9], a);
    }

    [Fact]
    public void TwoNamesForOneArrayStayOneArray()
    {
        int[] a = new int[64], b = a;
        _gpu.For(0, 64, i =>
        {
            a[i] = i;
            b[i] += a[i];
        });
        Assert.Equal(Enumerable.Range(0, 64).Select(i => 2 * i), a);
    }

    [Fact]
    public void FieldsOfThisAreReadAtEachCall()
    {
        var r = new float[3];
        for (Scale = 1; Scale < 3; Scale++)
        {
            _gpu.For(0, 3, i => r[i] = _weights[i] * Scale);
            Assert.Equal([Scale, 2 * Scale, 3 * Scale], r);
        }
        Assert.Empty(_unused);
    }

    [Fact]
    public void StructsStringsAndObjectsAreCaptured()
    {
        var map = new Affine(3, 4);
        (byte Small, double Wide) pair = (7, 0.5);
        Vector3 direction = new(1, 2, 3);
        string text = "abc";
        var settings = new Settings { Offsets = [10, 20, 30], Names = ["unused"] };
        var r = new double[3];
        _gpu.For(0, 3, i => r[i] = map.Scale * map.Shift + pair.Small * pair.Wide + direction.Y + text[i] + settings.Offsets[i]);
        Assert.Equal([17.5 + 'a' + 10, 17.5 + 'b' + 20, 17.5 + 'c' + 30], r);
    }

    [Fact]
    public void OnlyCapturesThatTheBodyUsesCount()
    {
        var list = new List<int> { 5 };
        Func<int> other = () => list[0];
        var r = new int[2];
        _gpu.For(0, 2, i => r[i] = i + 1);
        Assert.Equal([1, 2, 5], r.Append(other()));
    }

    [Fact]
    public void LocalFunctionsAndMethodGroupsWork()
    {
        var r = new int[4];
        int step = 3;
        int Times(int i) => i * step;
        void Store(int i) => r[i] = Times(i);
        _gpu.For(0, 4, Store);
        Assert.Equal([0, 3, 6, 9], r);
    }

    [Fact]
    public void ALambdaInGenericCodeHasAKernelForEachType()
    {
        Assert.Equal([2, 4], Doubled([1, 2]));
        Assert.Equal([1.0, 3], Doubled([0.5, 1.5]));
    }

    [Fact]
    public void InterlockedCountsEveryIndex()
    {
        var counts = new int[4];
        _gpu.For(0, 4000, i => Interlocked.Increment(ref counts[i % 4]));
        Assert.Equal([1000, 1000, 1000, 1000], counts);
    }

    [Theory]
    [InlineData(0, 0)]
    [InlineData(3, 0)]
    [InlineData(0, 1)]
    public void ALargeRangeOnDeviceArraysIsCoveredOnce(int from, int misalignment)
    {
        using DeviceArray<float> whole = _gpu.CreateArray<float>(Ramp(Large + misalignment)), sum = _gpu.CreateArray<float>(Large);
        DeviceArray<float> a = whole[misalignment..];
        _gpu.For(from, a.Length, i => sum[i] += a[i] + 1);
        Assert.True(sum.ToArray().AsSpan().SequenceEqual(
            [.. Enumerable.Range(0, Large).Select(i => i < from ? 0f : i + misalignment + 1)]));
    }

    [Theory]
    [InlineData(1, 1)]
    [InlineData(3, 700)]
    [InlineData(700, 3)]
    public void TheTwoDimensionalFormVisitsEachCell(int rows, int columns)
    {
        var grid = new int[rows, columns];
        _gpu.For(-1, rows - 1, 5, columns + 5, (y, x) => grid[y + 1, x - 5] += (y + 1) * columns + x - 4);
        Assert.Equal(Enumerable.Range(1, rows * columns), grid.Cast<int>());
    }

    [Fact]
    public void AClassicHandleIsCapturedWithNoCopy()
    {
        int[] handle = _gpu.CopyToDevice(new[] { 1, 2, 3 }), r = new int[3];
        _gpu.For(0, 3, i => handle[i] *= handle.Length);
        _gpu.CopyFromDevice(handle, r);
        Assert.Equal([3, 6, 9], r);
    }

    [Fact]
    public void AGraphRecordsALoopOverDeviceArraysOnly()
    {
        using GPGPU gpu = TestDevice.Create();
        DeviceArray<int> a = gpu.CreateArray<int>(2);
        var host = new int[2];
        using GPGPUGraph graph = gpu.Record(() => gpu.For(0, 2, i => a[i] += i + 1));
        graph.Launch();
        graph.Launch();
        Assert.Equal([2, 4], a.ToArray());
        Assert.Contains("'host'", Assert.Throws<CudafyHostException>(() => gpu.Record(() => gpu.For(0, 2, i => host[i] = 1))).Message);
    }

    [Fact]
    public void ManyHostThreadsShareOneLambda() => Parallel.For(0, 64, offset =>
    {
        var r = new int[50];
        _gpu.For(0, r.Length, i => r[i] = offset + i);
        Assert.Equal(Enumerable.Range(offset, 50), r);
    });

    [Fact]
    public void LoadedModulesAreLeftAlone()
    {
        CudafyModule? before = _gpu.CurrentModule;
        var r = new int[1];
        _gpu.For(0, 1, i => r[i] = 1);
        Assert.Same(before, _gpu.CurrentModule);
        Assert.Empty(_gpu.GetFunctionNames());
    }

    [Fact]
    public void ChangingACapturedScalarIsRefused()
    {
        int total = 0;
        Assert.Contains("'total'", Assert.Throws<CudafyLanguageException>(() => _gpu.For(0, 9, i => total += i)).Message);
    }

    [Fact]
    public void AMethodThatChangesACapturedStructIsRefusedButOneOnACopyIsNot()
    {
        Counter counter = default;
        var r = new int[2];
        Assert.Contains("'counter'", Assert.Throws<CudafyLanguageException>(() => _gpu.For(0, 2, i => r[i] = counter.Next())).Message);
        _gpu.For(0, 2, i =>
        {
            Counter own = counter;
            r[i] = own.Next() + counter.Peek();
        });
        Assert.Equal([1, 1], r);
    }

    [Fact]
    public void WhatCannotGoIsRefusedByName()
    {
        var pending = new Stack<int>();
        var error = Assert.Throws<CudafyLanguageException>(() => _gpu.For(0, 1, i => _weights[i] = pending.Count));
        Assert.Contains("'pending'", error.Message);
        Assert.Contains("ForTests.cs(", error.Message);
    }

    [Fact]
    public void ThisMayDeriveFromAFrameworkClass()
    {
        using var window = new Window();
        Assert.Equal([7, 8], window.Paint(_gpu));
    }

    [Fact]
    public void ArraysInsideStructsAndTuplesAreCaptured()
    {
        var image = new Image(new int[2], 5);
        (int[] Values, int Step) extra = ([1, 2], 10);
        _gpu.For(0, 2, i => image.Pixels[i] = image.Width + extra.Values[i] * extra.Step);
        Assert.Equal([15, 25], image.Pixels);
    }

    [Fact]
    public void ANullArrayIsNamed()
    {
        int[]? missing = null;
        Assert.Contains("'missing'", Assert.Throws<CudafyHostException>(() => _gpu.For(0, 1, i => missing![i] = 1)).Message);
    }

    [Fact]
    public void ABadIndexNamesTheLambdasLineAndTheDeviceGoesOn()
    {
        var r = new int[4];
        void Fill(int count) => _gpu.For(0, count, i => r[i] = count);
        string message = Assert.Throws<CudafyHostException>(() => Fill(5)).Message;
        Assert.Contains("IndexOutOfRange", message);
        Assert.Contains("ForTests.cs:", message);
        Fill(4);
        Assert.Equal([4, 4, 4, 4], r);
    }

    private static float[] Ramp(int length) => [.. Enumerable.Range(0, length).Select(i => (float)i)];

    private T[] Doubled<T>(T[] values)
        where T : unmanaged, INumber<T>
    {
        _gpu.For(0, values.Length, i => values[i] += values[i]);
        return values;
    }

    private readonly record struct Image(int[] Pixels, int Width);

    private struct Counter
    {
        private int _count;

        public int Next()
        {
            Step();
            return _count;
        }

        public int Peek() => _count;

        private void Step() => _count++;
    }

    private sealed class Window : System.ComponentModel.Component
    {
        private readonly int[] _pixels = new int[2];
        private readonly int _shade = 7;

        public int[] Paint(GPGPU gpu)
        {
            gpu.For(0, 2, i => _pixels[i] = _shade + i);
            return _pixels;
        }
    }

    private sealed class Settings
    {
        public required int[] Offsets { get; init; }

        public required List<string> Names { get; init; }
    }
}
