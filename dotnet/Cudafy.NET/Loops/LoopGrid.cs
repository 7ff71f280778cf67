using System.Numerics;
using Cudafy.Host;
using Cudafy.Interop;

namespace Cudafy.Loops;

/// <summary>How a kernel deals a piece of a loop to its threads, and so which arguments it takes first.</summary>
internal enum Dealing
{
    Ints,
    Longs,
    Pairs,
    Triples,

    /// <summary>A bounded grid, whose threads each stride over many longs.</summary>
    Strides,
}

/// <summary>The launches for the pieces of one loop.</summary>
internal sealed class LoopGrid
{
    private const int Threads = ForKernels.BlockSize;
    private const int MostThreadsDeep = 64;

    private readonly Dealing _dealing;
    private readonly int _width, _height, _depth, _mostStridingBlocks;

    public LoopGrid(Device device, Dealing dealing, Box range)
    {
        _dealing = dealing;
        // A GPU's blocks are tiles, which share neighbours through the cache. A CPU's follow its vectors along a row.
        int tall = PowerOfTwo(range.Rows.Count, device.IsEmulator ? 1 : 4);
        _width = dealing is Dealing.Pairs or Dealing.Triples ? PowerOfTwo(range.Columns.Count, Threads / tall) : Threads;
        _height = dealing == Dealing.Triples ? PowerOfTwo(range.Rows.Count, Threads / _width) : Threads / _width;
        _depth = Math.Min(Threads / _width / _height, MostThreadsDeep);
        _mostStridingBlocks = device.Multiprocessors * (device.IsEmulator ? 1 : 4);
    }

    public IEnumerable<Box> Cut(Box range, Func<double> wanted) => range.Cut(_height, wanted);

    public (LaunchShape Shape, object[] Arguments) LaunchOf(Box piece)
    {
        int left = (int)piece.Columns.From, right = (int)piece.Columns.To, count = (int)piece.Columns.Count;
        switch (_dealing)
        {
            case Dealing.Ints:
                return (ShapeOf(left, right), [left, right]);
            case Dealing.Longs:
                return (new(Blocks(0, count, Threads), Threads), [piece.Columns.From, count]);
            case Dealing.Strides:
                return (new(Math.Min(Blocks(0, count, Threads), _mostStridingBlocks), Threads), [piece.Columns.From, count]);
        }
        int top = (int)piece.Rows.From, bottom = (int)piece.Rows.To, front = (int)piece.Planes.From, back = (int)piece.Planes.To;
        int origin = count >= Threads ? ForKernels.Origin(left) : left;
        var shape = new LaunchShape(Blocks(origin, right, _width), _width)
        {
            GridY = Blocks(top, bottom, _height),
            BlockY = _height,
            GridZ = Blocks(front, back, _depth),
            BlockZ = _depth,
        };
        return (shape, _dealing == Dealing.Pairs ? [top, bottom, origin, left, right] : [front, back, top, bottom, origin, left, right]);
    }

    /// <summary>For <see cref="Dealing.Ints"/>.</summary>
    public static LaunchShape ShapeOf(int from, int to) => new(Blocks(ForKernels.Origin(from), to, Threads), Threads);

    private static int Blocks(int from, int to, int size) => (to - from - 1) / size + 1;

    private static int PowerOfTwo(ulong wanted, int most) => (int)BitOperations.RoundUpToPowerOf2((uint)Math.Min(wanted, (ulong)most));
}
