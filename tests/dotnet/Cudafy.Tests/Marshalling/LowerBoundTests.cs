using static Cudafy.Tests.Marshalling.Oracle;

namespace Cudafy.Tests.Marshalling;

/// <summary>Arrays whose indices do not start at 0, as spreadsheets give.</summary>
public class LowerBoundTests
{
    private static readonly int[,] Table = { { 1, 2 }, { 3, 4 } };

    private readonly int[] _r = new int[3];

    [Theory]
    [InlineData(1, 1)]
    [InlineData(0, 0)]
    [InlineData(-7, 0)]
    public void EachArrayHasItsOwn(int firstRow, int firstColumn)
    {
        int[,] sheet = Sheet(firstRow, firstColumn), plain = Sheet(0, 0);
        Agree(_r, i => _r[i] = 1000 * Total(i == 0 ? plain : i == 1 ? sheet : Table) + sheet[firstRow + i, firstColumn + 1] + Total(new int[2, 2]));
        Agree(_r, i => _r[i] = 100 * sheet.GetLowerBound(i % 2) + 10 * sheet.GetUpperBound(i % 2) + sheet.GetLength(i % 2));
    }

    [Fact]
    public void WritesReachTheirElements()
    {
        var cube = (int[,,])Array.CreateInstance(typeof(int), [2, 2, 2], [1, 10, -1]);
        Gpu.For(1, 3, 10, 12, (i, j) => cube[i, j, -1] = i * j);
        Assert.Equal([10, 0, 11, 0, 20, 0, 22, 0], cube.Cast<int>());

        int[,] sheet = Sheet(1, 1), expected = Sheet(1, 1);
        Array.Clear(expected, 2, 3);
        Gpu.For(0, 1, _ => Array.Clear(sheet, 2, 3));
        Assert.Equal(expected.Cast<int>(), sheet.Cast<int>());
    }

    [Fact]
    public void AnIndexBelowThemIsAFault()
    {
        int[,] sheet = Sheet(1, 1);
        BothThrow<IndexOutOfRangeException>(i => _r[i] = sheet[1, 0]);
    }

    private static int[,] Sheet(int firstRow, int firstColumn)
    {
        var sheet = (int[,])Array.CreateInstance(typeof(int), [3, 2], [firstRow, firstColumn]);
        for (int i = 0; i < sheet.Length; i++)
        {
            sheet[firstRow + i / 2, firstColumn + i % 2] = (i + 1) * (i + firstRow);
        }
        return sheet;
    }

    private static int Total(int[,] cells)
    {
        int total = 0;
        foreach (int cell in cells)
        {
            total = 2 * total + cell;
        }
        return total;
    }
}
