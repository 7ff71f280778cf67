using System.Numerics;
using System.Runtime.InteropServices;
using Cudafy.Host;

namespace Cudafy.Loops;

/// <summary>The locks of a loop's threads, and the blocks that their arenas grow into, as workspace.cuh has them.</summary>
internal sealed unsafe class Workspace : IDisposable
{
    public const long LeastArenaBytes = 16 << 10, DefaultArenaBytes = 64 << 20, MostArenaBytes = 4L << 30;

    private const int LevelCount = 5, Growth = 8, LocksBytes = 4096 * 8;
    private const long LeastShare = 64 << 20, MostShare = 512 << 20;

    private readonly Device _device;
    private readonly long _arenaBytes;
    private readonly DevicePtrEx _memory;

    private Workspace(Device device, long arenaBytes)
    {
        (_device, _arenaBytes) = (device, arenaBytes);
        var levels = new Level[LevelCount];
        long size = LevelCount * sizeof(Level) + LocksBytes;
        for (int i = 0; arenaBytes > 0 && i < LevelCount; i++)
        {
            long bytes = GraphImage.Align(Math.Max(arenaBytes >> BitOperations.Log2(Growth) * (LevelCount - 1 - i), LeastArenaBytes), GraphImage.MostAlignment);
            levels[i] = new Level { BlockBytes = bytes, Blocks = BlocksOf(bytes), Turns = size };
            size = GraphImage.Align(size + levels[i].Blocks * sizeof(int), GraphImage.MostAlignment);
        }
        long zeros = size;
        foreach (ref Level level in levels.AsSpan())
        {
            level.FirstBlock = size;
            size += level.Blocks * level.BlockBytes;
        }
        _memory = device.AllocateMemory(ElementType.Of<long>(), (int)(size / sizeof(long)));
        foreach (ref Level level in levels.AsSpan())
        {
            level.FirstBlock += _memory.Address;
            level.Turns += _memory.Address;
        }
        device.Clear(_memory, 0, zeros / sizeof(long), 0);
        fixed (Level* first = levels)
        {
            device.Upload(_memory, 0, first, LevelCount * sizeof(Level) / sizeof(long));
        }
    }

    public ulong Address => (ulong)_memory.Address;

    /// <summary>Give it back to the device's spare if no thread has failed, since one may have held a block or a lock.</summary>
    public static Workspace Rent(Device device, bool needsBlocks)
    {
        Workspace? spare = device.SpareWorkspace.Take();
        if (spare is not null && (!needsBlocks || spare._arenaBytes == device.ArenaBytes))
        {
            return spare;
        }
        spare?.Dispose();
        return new Workspace(device, needsBlocks ? device.ArenaBytes : 0);
    }

    public void Dispose()
    {
        if (!_device.IsDisposed)
        {
            _device.FreeMemoryOf(_memory);
        }
    }

    // Each level has the same share of the device's memory. The emulator runs one thread a core at a time.
    private int BlocksOf(long bytes)
    {
        long share = Math.Clamp((long)Device.PropertiesOf(_device.Kind, _device.Id).TotalMemory / 256, LeastShare, MostShare);
        long wanted = _device.IsEmulator ? Math.Min(MostShare / bytes, 4 * _device.Multiprocessors) : share / bytes;
        return 1 << BitOperations.Log2((ulong)wanted);
    }

    [StructLayout(LayoutKind.Sequential)]
    private struct Level
    {
        public long FirstBlock, BlockBytes, Turns;
        public int Blocks, Tickets;
    }
}
