namespace Cudafy.Loops;

/// <summary>The indices from <paramref name="From"/> up to but not including <paramref name="To"/>.</summary>
internal readonly record struct Extent(long From, long To)
{
    public static readonly Extent One = new(0, 1);

    public ulong Count => From < To ? (ulong)(To - From) : 0;

    /// <summary>The part from an index on that has as many as are wanted, in whole units.</summary>
    public Extent Take(long from, double wanted, int unit, int most)
    {
        ulong count = (ulong)Math.Min(Math.Ceiling(wanted / unit) * unit, most);
        return new Extent(from, from + (long)Math.Min(count, (ulong)(To - from)));
    }
}

/// <summary>A loop's iterations, or some of them. A loop with one index has only columns.</summary>
internal readonly record struct Box(Extent Planes, Extent Rows, Extent Columns)
{
    private const int MostBlocksDown = ushort.MaxValue;

    public Box(long from, long to)
        : this(Extent.One, Extent.One, new(from, to))
    {
    }

    public double Count => (double)Planes.Count * Rows.Count * Columns.Count;

    /// <summary>Cuts it, in order, into pieces that each fit one launch of blocks of that height.</summary>
    /// <param name="height">The rows of a block.</param>
    /// <param name="wanted">About how many iterations the next piece should have.</param>
    public IEnumerable<Box> Cut(int height, Func<double> wanted)
    {
        Extent planes, rows, columns;
        for (long plane = Planes.From; plane < Planes.To; plane = planes.To)
        {
            planes = Planes.Take(plane, wanted() / Rows.Count / Columns.Count, 1, MostBlocksDown);
            for (long row = Rows.From; row < Rows.To; row = rows.To)
            {
                rows = Rows.Take(row, wanted() / Columns.Count, height, MostBlocksDown * height);
                for (long column = Columns.From; column < Columns.To; column = columns.To)
                {
                    double across = wanted() < Columns.Count ? wanted() / rows.Count : Columns.Count;
                    columns = Columns.Take(column, across, ForKernels.BlockSize, ForKernels.MostIndices);
                    yield return new Box(planes, rows, columns);
                }
            }
        }
    }
}
