using Cudafy.Interop;

namespace Cudafy.Host;

/// <summary>All that a launch takes apart from the kernel and its arguments.</summary>
/// <param name="GridSize">The number of blocks.</param>
/// <param name="BlockSize">The number of threads in a block.</param>
public readonly record struct LaunchOptions(dim3 GridSize, dim3 BlockSize)
{
    /// <summary>The bytes of dynamic shared memory that each block gets.</summary>
    public int SharedBytes { get; init; }

    /// <summary>The stream; 0 is the default one.</summary>
    public int StreamId { get; init; }

    internal LaunchShape ToShape() => new(GridSize, BlockSize, StreamId) { SharedBytes = SharedBytes };
}
