namespace Cudafy;

/// <summary>The grid of a kernel that is run as ordinary C#.</summary>
/// <param name="size">The number of blocks.</param>
public class GGrid(dim3 size)
{
    /// <summary>The number of blocks.</summary>
    public dim3 Dim { get; set; } = size;
}
