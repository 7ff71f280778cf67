using static Cudafy.Bench.EverydayKernels;
using static Cudafy.Bench.FieldKernels;

namespace Cudafy.Bench;

/// <summary>The workloads of <see cref="EverydayKernels"/> and <see cref="FieldKernels"/>, at sizes for a large GPU.</summary>
public sealed class EverydayWorkloads
{
    private const int Elements = 1 << 26, Matrix = 2048, Image = 8192;

    private readonly Random random = new(42);

    /// <summary>Each is made when its turn comes. The last is the one that counts.</summary>
    public IEnumerable<Workload> Everyday()
    {
        yield return Linear("Addition", nameof(Add), Elements, Reals(Elements), Reals(Elements), Elements, new float[Elements]);
        yield return Planar("Product", nameof(Product), Matrix, Matrix, Reals(Matrix * Matrix), Reals(Matrix * Matrix), Matrix,
            new float[Matrix * Matrix]);
        yield return new("Product in tiles", nameof(ProductInTiles), new(Matrix / 32, Matrix / 32), new(32, 32),
            [Reals(Matrix * Matrix), Reals(Matrix * Matrix), Matrix, new float[Matrix * Matrix]]);
        yield return Planar("Blur", nameof(Blur), Image, Image, Reals(Elements), Reals(49), Image, 3, new float[Elements]);
        yield return Planar("Heat", nameof(Heat), Image, Image, Reals(Elements), Image, new float[Elements]);
        yield return Planar("Flip", nameof(Flip), Image, Image, Reals(Elements), Image, new float[Elements]);
        yield return Linear("Dot product of each row", nameof(RowProducts), 65536, Reals(Elements), Reals(1024), 65536, 1024, new float[65536]);
        yield return Linear("Nearest centre", nameof(Nearest), 1 << 21, Reals(16 << 21), Reals(16 * 64), 1 << 21, 16, 64,
            new int[1 << 21]) with
        { Slack = 0.001 };
        yield return Linear("Colour to grey", nameof(Grey), Elements, Bytes(3 * Elements, 256), Elements, new byte[Elements]);
        yield return Linear("Counting", nameof(Count), Elements, Bytes(Elements, 256), Elements, new int[256]);
    }

    public IEnumerable<Workload> Fields()
    {
        const int Width = 9001, Height = 7003, Samples = 30_000_001, Maps = 3001, Side = 113, Pooled = 56;
        yield return Planar("Sobel edges", nameof(Sobel), Width, Height, Bytes(Width * Height, 256), Width, Height, new byte[Width * Height]);
        yield return Planar("Game of Life", nameof(Life), Width, Height, Bytes(Width * Height, 2), Width, Height, new byte[Width * Height]);
        yield return Linear("Audio filter", nameof(Filter), Samples, Reals(Samples), Reals(31), Samples, 31, new float[Samples]);
        yield return Sparse(2_000_003);
        yield return Planar("Shortest two hops", nameof(TwoHops), 1499, 1499, Integers(1499 * 1499, 1000), 1499, new int[1499 * 1499]);
        yield return Planar("Dense layer", nameof(DenseLayer), 501, 4001, Reals(4001 * 300), Reals(501 * 300), Reals(501), 4001, 300,
            501, new float[4001 * 501]);
        yield return Linear("Pooling", nameof(Pool), Maps * Pooled * Pooled, Reals(Maps * Side * Side), Maps, Side, Pooled,
            new float[Maps * Pooled * Pooled]);
        yield return Planar("Hamming distances", nameof(Hamming), 5003, 4001,
            Integers(4001 * 10, int.MaxValue), Integers(5003 * 10, int.MaxValue), 4001, 5003, 10, new int[4001 * 5003]);
        yield return Planar("Electric potential", nameof(Potential), 1001, 999, Reals(4 * 333), 333, 1001, 999, new float[1001 * 999]);
        yield return Planar("Bilinear resize", nameof(Resize), Width, Height, Reals(5001 * 3333), 5001, 3333, Width, Height,
            new float[Width * Height]);
    }

    private static Workload Linear(string title, string kernel, int threads, params object[] arguments) =>
        new(title, kernel, (threads + 255) / 256, 256, arguments);

    private static Workload Planar(string title, string kernel, int width, int height, params object[] arguments) =>
        new(title, kernel, new((width + 31) / 32, (height + 7) / 8), new(32, 8), arguments);

    // Each row has 5 to 24 entries, within a band.
    private Workload Sparse(int rows)
    {
        var starts = new int[rows + 1];
        List<int> columns = [];
        for (int row = 0; row < rows; starts[++row] = columns.Count)
        {
            for (int entries = random.Next(5, 25); entries > 0; entries--)
                columns.Add(Math.Clamp(row + random.Next(-500, 500), 0, rows - 1));
        }
        return Linear("Sparse product", nameof(SparseProduct), rows, starts, columns.ToArray(), Reals(columns.Count), Reals(rows),
            rows, new float[rows])
            with
        { HasIndicesFromData = true };
    }

    private float[] Reals(int count) => Fill(count, random.NextSingle);

    private int[] Integers(int count, int limit) => Fill(count, () => random.Next(limit));

    private byte[] Bytes(int count, int limit)
    {
        var bytes = new byte[count];
        random.NextBytes(bytes);
        foreach (ref byte value in bytes.AsSpan())
            value &= (byte)(limit - 1);
        return bytes;
    }

    private static T[] Fill<T>(int count, Func<T> next)
    {
        var values = new T[count];
        foreach (ref T value in values.AsSpan())
            value = next();
        return values;
    }
}
