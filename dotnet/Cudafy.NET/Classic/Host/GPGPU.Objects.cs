using Cudafy.Loops;

namespace Cudafy.Host;

// The objects that loops use and make.
public abstract partial class GPGPU
{
    /// <summary>The size of the largest block in which one iteration of a loop makes its objects and arrays: 64 MB at first.</summary>
    public long ArenaBytes
    {
        get => Core.ArenaBytes;
        set
        {
            ArgumentOutOfRangeException.ThrowIfLessThan(value, Workspace.LeastArenaBytes);
            ArgumentOutOfRangeException.ThrowIfGreaterThan(value, Workspace.MostArenaBytes);
            Core.InOrder.ArenaBytes = value;
        }
    }

    /// <summary>Keeps an object or an array on the device, with all that loops reach from it, until the result is disposed.</summary>
    public KeptGraph Keep(object root) => new(Core, root);
}
