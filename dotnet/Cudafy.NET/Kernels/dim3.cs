namespace Cudafy;

/// <summary>The size of a grid or block, or a position in one.</summary>
#pragma warning disable CS8981 // The lower-case name is CUDA's.
public class dim3
#pragma warning restore CS8981
{
    /// <summary>A 1-D size.</summary>
    public dim3(int x)
        : this(x, 1, 1)
    {
    }

    /// <summary>A 2-D size.</summary>
    public dim3(int x, int y)
        : this(x, y, 1)
    {
    }

    /// <summary>A 3-D size.</summary>
    public dim3(int x, int y, int z)
    {
        this.x = x;
        this.y = y;
        this.z = z;
    }

    /// <summary>A 3-D size.</summary>
    /// <exception cref="OverflowException">A size does not fit an int.</exception>
    public dim3(long x, long y, long z)
        : this(checked((int)x), checked((int)y), checked((int)z))
    {
    }

    /// <summary>Takes up to three sizes. Those left out are 0.</summary>
    public dim3(long[] dimensions)
        : this(SizeAt(dimensions, 0), SizeAt(dimensions, 1), SizeAt(dimensions, 2))
    {
    }

    /// <summary>The first dimension, along which threads are neighbours in a warp.</summary>
    public int x { get; }

    /// <summary>The second dimension.</summary>
    public int y { get; }

    /// <summary>The third dimension.</summary>
    public int z { get; }

    /// <summary>A 1-D size.</summary>
    public static implicit operator dim3(int dimX) => new(dimX);

    /// <summary>The sizes up to the last one above 1, and always <see cref="x"/>.</summary>
    public long[] ToArray() => ToFixedSizeArray(z > 1 ? 3 : y > 1 ? 2 : 1);

    /// <summary>The first <paramref name="size"/> sizes, 1 to 3 of them.</summary>
    public long[] ToFixedSizeArray(int size) => size switch
    {
        1 => [x],
        2 => [x, y],
        3 => [x, y, z],
        _ => throw new ArgumentOutOfRangeException(nameof(size), size, "A dim3 gives 1, 2 or 3 sizes."),
    };

    /// <summary>The three values, as in <c>(4, 2, 1)</c>.</summary>
    public override string ToString() => $"({x}, {y}, {z})";

    private static long SizeAt(long[] dimensions, int index)
    {
        ArgumentNullException.ThrowIfNull(dimensions);
        return index < dimensions.Length ? dimensions[index] : 0;
    }
}
