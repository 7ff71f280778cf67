using Cudafy.Host;

namespace Cudafy.Tests.Loops;

public class DeviceArrayRankTests
{
    private readonly GPGPU _gpu = TestDevice.With(typeof(DeviceArrayRankTests));

    [Fact]
    public void TwoDimensionsGoThereAndBack()
    {
        using DeviceArray2D<int> a = _gpu.CreateArray(new[,] { { 1, 2, 3 }, { 4, 5, 6 } });
        using DeviceArray2D<int> turned = _gpu.CreateArray<int>(3, 2);
        Assert.Equal(new int[3, 2], turned.ToArray());
        _gpu.For(0, a.GetLength(0), 0, a.GetLength(1), (row, column) => turned[column, row] = a[row, column] + 10 * a.GetLength(1) + 100 * a.Length);
        Assert.Equal(new[,] { { 631, 634 }, { 632, 635 }, { 633, 636 } }, turned.ToArray());
        Assert.Equal(635, turned[1, 1]);
    }

    [Fact]
    public void ThreeDimensionsGoThereAndBack()
    {
        using DeviceArray3D<short> a = _gpu.CreateArray<short>(2, 1, 3);
        a.CopyFrom(new short[,,] { { { 1, 2, 3 } }, { { 4, 5, 6 } } });
        using DeviceArray3D<short> b = _gpu.CreateArray(a.ToArray());
        _gpu.For(0, 2, 0, 1, 0, 3, (plane, row, column) => b[plane, row, column] += a[1 - plane, row, a.GetLength(2) - 1 - column]);
        short[,,] sums = new short[2, 1, 3];
        b.CopyTo(sums);
        Assert.Equal(Enumerable.Repeat<short>(7, 6), sums.Cast<short>());
        Assert.Equal((6, 3, 6), (a.Length, a.GetLength(2), a[1, 0, 2]));
    }

    [Fact]
    public void DeviceCodeHasSpansForeachAndFill()
    {
        using DeviceArray<int> line = _gpu.CreateArray<int>([1, 2, 3]);
        using DeviceArray2D<int> table = _gpu.CreateArray<int>(2, 2);
        using DeviceArray3D<int> cube = _gpu.CreateArray<int>(2, 2, 2);
        Assert.Equal(6 + 130 + 8000, _gpu.Sum(0, 1, _ =>
        {
            table.Fill(10);
            table.AsSpan()[^1] = 100;
            cube.Fill(1000);
            line.AsSpan().Reverse();
            int sum = 0;
            foreach (int item in line)
            {
                sum += item;
            }
            foreach (int item in table)
            {
                sum += item;
            }
            foreach (int item in cube)
            {
                sum += item;
            }
            return sum;
        }));
        Assert.Equal([3, 2, 1], line.ToArray());
    }

    [Fact]
    public void DeviceCodeMayCastThemToArrays()
    {
        using DeviceArray<int> line = _gpu.CreateArray<int>([1, 2, 3]);
        using DeviceArray2D<int> table = _gpu.CreateArray<int>(2, 2);
        using DeviceArray3D<int> cube = _gpu.CreateArray<int>(1, 2, 5);
        _gpu.For(0, 1, _ => Store((int[])line, (int[,])table, (int[,,])cube));
        Assert.Equal(3 + 5, table[1, 0]);
    }

    [Fact]
    public void AKernelTakesThemAsArraysOrAsThemselves()
    {
        using DeviceArray2D<int> table = _gpu.CreateArray<int>(2, 3);
        _gpu.Launch(1, 3, nameof(AddWidth), table);
        _gpu.Launch(1, 2, AddWidth, (int[,])table);
        _gpu.Launch(1, 1, AddHeight, table);
        Assert.Equal(new[,] { { 2, 0, 0 }, { 6, 6, 3 } }, table.ToArray());
    }

    [Theory]
    [InlineData(0)]
    [InlineData(5)]
    [InlineData(100_001)]
    public void FillSetsJustItsOwnElements(int length)
    {
        using DeviceArray<(int, float)> a = _gpu.CreateArray<(int, float)>(length + 2);
        a.Fill((1, 2));
        a[1..^1].Fill((3, -0f));
        a[^1..].Fill(default);
        Assert.Equal([(1, 2), .. Enumerable.Repeat((3, -0f), length), default], a.ToArray());
    }

    [Fact]
    public void TheHostMayFillAndEnumerateAnyRank()
    {
        using DeviceArray3D<byte> cube = _gpu.CreateArray<byte>(3, 4, 5);
        cube.Fill(2);
        int sum = 0;
        foreach (byte item in cube)
        {
            sum += item;
        }
        Assert.Equal(120, sum);
    }

    [Fact]
    public void MisuseIsRefused()
    {
        DeviceArray2D<int> table = _gpu.CreateArray<int>(2, 3);
        Assert.Contains("3 x 2", Assert.Throws<ArgumentException>("source", () => table.CopyFrom(new int[3, 2])).Message);
        Assert.Throws<IndexOutOfRangeException>(() => table[0, 3]);
        Assert.Throws<IndexOutOfRangeException>(() => table.GetLength(2));
        Assert.Throws<InvalidOperationException>(() => table.AsSpan().Length);
        Assert.Throws<ArgumentOutOfRangeException>("columns", () => _gpu.CreateArray<int>(1, -1));
        Assert.Throws<CudafyHostException>(() => _gpu.CreateArray<byte>(1 << 16, 1 << 16));
        table.Dispose();
        Assert.Throws<ObjectDisposedException>(() => table[0, 0]);
        Host.Refusal.Refused(() => _gpu.For(0, 1, i => table[i, i] = 1), "'table'");
    }

    private static void Store(int[] line, int[,] table, int[,,] cube) => table[1, 0] = line[^1] + cube.GetLength(2);

    [Cudafy]
    private static void AddWidth(GThread t, int[,] a) => a[1, t.threadIdx.x] += a.GetLength(1);

    [Cudafy]
    private static void AddHeight(GThread t, DeviceArray2D<int> a) => a[0, t.threadIdx.x] += a.GetLength(0);
}
