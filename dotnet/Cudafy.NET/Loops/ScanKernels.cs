using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Cudafy.Atomics;
using Cudafy.WarpShuffleFunctions;

namespace Cudafy.Loops;

/// <summary>
/// Prefix sums in one pass, by Merrill and Garland's decoupled look-back: a block sums its tile and publishes that,
/// then adds up what earlier tiles have published until it meets one that knows the sum of everything before it.
/// </summary>
internal static class ScanKernels
{
    public const int BlockSize = 256;
    public const int Tile = BlockSize * PerThread;

    private const int Lanes = GThread.LanesPerWarp;
    private const uint All = GThread.AllLanes;
    private const int PerThread = 48;

    // Each 32 bits of a published sum share a word with their status, so no fence is needed between the two.
    private const uint Pending = 0;
    private const uint TileOnly = 1;
    private const uint FromStart = 2;

    public static int Tiles(int length) => (length - 1) / Tile + 1;

    /// <summary>The length of the kernel's <c>states</c>, which must start as zeros. The last one deals out tiles.</summary>
    public static int StateWords<T>(int length) => Tiles(length) * Words<T>() + 1;

    [CudafyLaunchBounds(BlockSize)]
    public static void PrefixSum<T>(GThread thread, T[] source, T[] destination, bool inclusive, ulong[] states, int[] wrapped)
        where T : unmanaged, INumber<T>
    {
        T[] warpSums = thread.AllocateShared<T>("warpSums", BlockSize / Lanes);
        int tile = TakeTile(thread, states);
        int warp = thread.threadIdx.x / Lanes;
        int first = tile * Tile + warp * Lanes * PerThread + thread.LaneId * Wide.Elements;
        bool isWhole = source.Length - tile * Tile >= Tile;

        Span<T> values = stackalloc T[PerThread];
        if (isWhole && Wide.Pays())
        {
            for (int k = 0; k < PerThread; k++)
            {
                values[k] = Unchecked(source, first + Offset(k));
            }
        }
        else
        {
            for (int k = 0; k < PerThread; k++)
            {
                values[k] = (uint)(first + Offset(k)) < (uint)source.Length ? Unchecked(source, first + Offset(k)) : T.Zero;
            }
        }

        T warpSum = T.Zero;
        for (int k = 0; k < PerThread; k += Wide.Elements)
        {
            T sum = warpSum + SumOfEarlierLanes(thread, values[k] + values[k + 1] + values[k + 2] + values[k + 3]);
            for (int j = 0; j < Wide.Elements; j++)
            {
                values[k + j] = sum += values[k + j];
            }
            warpSum = thread.ShuffleSync(All, sum, Lanes - 1);
        }

        T before = SumBeforeWarp(thread, warpSum, warpSums, tile, states);
        int counted = source.Length - (inclusive ? 0 : 1) - first;
        bool wraps = false;
        T lastOfEarlierRow = before;
        for (int k = 0; k < PerThread; k += Wide.Elements)
        {
            // The sum before these neighbours is the last of the lane before. To have kept it would cost a block's registers.
            T last = before + values[k + Wide.Elements - 1];
            T sum = thread.ShuffleSync(All, thread.LaneId == Lanes - 1 ? lastOfEarlierRow : last, (thread.LaneId + Lanes - 1) % Lanes);
            lastOfEarlierRow = last;
            for (int j = 0; j < Wide.Elements; j++)
            {
                T next = before + values[k + j];
                wraps |= Wraps(sum, next - sum, next) & Offset(k + j) < counted;
                values[k + j] = inclusive ? next : sum;
                sum = next;
            }
        }
        if (wraps)
        {
            wrapped[0] = 1;
        }

        if (isWhole && Wide.Pays())
        {
            for (int k = 0; k < PerThread; k++)
            {
                Unchecked(destination, first + Offset(k)) = values[k];
            }
            return;
        }
        for (int k = 0; k < PerThread; k++)
        {
            if ((uint)(first + Offset(k)) < (uint)source.Length)
            {
                Unchecked(destination, first + Offset(k)) = values[k];
            }
        }
    }

    /// <summary>
    /// For a CPU, where warps cost more than they save: each block is one thread with a run of its own. The first
    /// launch leaves each run's sum in <c>sums</c>, and the second writes.
    /// </summary>
    public static void PrefixSumInRuns<T>(GThread thread, T[] source, T[] destination, bool inclusive, T[] sums, bool writes, int[] wrapped)
        where T : unmanaged, INumber<T>
    {
        int run = thread.blockIdx.x;
        int start = (int)((long)source.Length * run / sums.Length), end = (int)((long)source.Length * (run + 1) / sums.Length);
        T sum = T.Zero;
        if (!writes)
        {
            for (int i = start; i < end; i++)
            {
                sum += source[i];
            }
            sums[run] = sum;
            return;
        }
        for (int earlier = 0; earlier < run; earlier++)
        {
            sum += sums[earlier];
        }
        ScanRun(source, destination, start, end, sum, inclusive, wrapped);
    }

    [CudafyInline]
    public static void ScanRun<T>(T[] source, T[] destination, int start, int end, T sum, bool inclusive, int[] wrapped)
        where T : unmanaged, INumber<T>
    {
        int counted = source.Length - (inclusive ? 0 : 1);
        bool wraps = false;
        for (int i = start; i < end; i++)
        {
            T value = source[i], next = sum + value;
            wraps |= Wraps(sum, value, next) & i < counted;
            destination[i] = inclusive ? next : sum;
            sum = next;
        }
        if (wraps)
        {
            wrapped[0] = 1;
        }
    }

    // Wrapped sums are the true ones up to the first that does not fit, in whatever order they were added up.
    [CudafyInline]
    private static bool Wraps<T>(T sum, T value, T next)
        where T : INumber<T> =>
        typeof(T).IsPrimitive && typeof(T) != typeof(float) && typeof(T) != typeof(double) && next < sum != value < T.Zero;

    // Checks would keep neighbours from sharing an access, and cost registers. The arrays have one length.
    [CudafyInline]
    private static ref T Unchecked<T>(T[] array, int index) => ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(array), index);

    // A warp reads rows in which each lane has four neighbours.
    [CudafyInline]
    private static int Offset(int k) => k / Wide.Elements * Lanes * Wide.Elements + k % Wide.Elements;

    [CudafyInline]
    private static int Words<T>() => Unsafe.SizeOf<T>() > sizeof(uint) ? 2 : 1;

    // Tiles go out in the order in which blocks start, so a block only ever waits for one that is running.
    [CudafyInline]
    private static int TakeTile(GThread thread, ulong[] states)
    {
        int[] tile = thread.AllocateShared<int>("tile", 1);
        if (thread.threadIdx.x == 0)
        {
            tile[0] = (int)thread.atomicAdd(ref states[states.Length - 1], 1);
        }
        thread.SyncThreads();
        return tile[0];
    }

    [CudafyInline]
    private static T SumOfEarlierLanes<T>(GThread thread, T value)
        where T : unmanaged, INumber<T>
    {
        for (int distance = 1; distance < Lanes; distance *= 2)
        {
            T earlier = thread.ShuffleUpSync(All, value, (uint)distance);
            value = thread.LaneId >= distance ? earlier + value : value;
        }
        value = thread.ShuffleUpSync(All, value, 1);
        return thread.LaneId == 0 ? T.Zero : value;
    }

    [CudafyInline]
    private static T SumBeforeWarp<T>(GThread thread, T warpSum, T[] warpSums, int tile, ulong[] states)
        where T : unmanaged, INumber<T>
    {
        int lane = thread.LaneId;
        if (lane == 0)
        {
            warpSums[thread.threadIdx.x / Lanes] = warpSum;
        }
        thread.SyncThreads();
        if (thread.threadIdx.x < Lanes)
        {
            T own = lane < warpSums.Length ? warpSums[lane] : T.Zero;
            T inTile = SumOfEarlierLanes(thread, own);
            T tileSum = thread.ShuffleSync(All, inTile + own, Lanes - 1);
            Publish(thread, states, tile, TileOnly, tileSum);
            T beforeTile = LookBack<T>(thread, states, tile);
            Publish(thread, states, tile, FromStart, beforeTile + tileSum);
            if (lane < warpSums.Length)
            {
                warpSums[lane] = beforeTile + inTile;
            }
        }
        thread.SyncThreads();
        return warpSums[thread.threadIdx.x / Lanes];
    }

    // Lane n watches the tile n + 1 places back; the window moves until it holds a sum from the start.
    [CudafyInline]
    private static T LookBack<T>(GThread thread, ulong[] states, int tile)
        where T : unmanaged, INumber<T>
    {
        T sum = T.Zero;
        uint complete = 0;
        for (int watched = tile - 1 - thread.LaneId; complete == 0; watched -= Lanes)
        {
            T value = T.Zero;
            uint status;
            do
            {
                status = watched < 0 ? FromStart : Read(states, watched, out value);
            }
            while (thread.AnySync(All, status == Pending));

            complete = thread.BallotSync(All, status == FromStart);
            value = thread.LaneId <= BitOperations.TrailingZeroCount(complete) ? value : T.Zero;
            for (int bit = 1; bit < Lanes; bit *= 2)
            {
                value += thread.ShuffleXorSync(All, value, bit);
            }
            sum += value;
        }
        return sum;
    }

    [CudafyInline]
    private static void Publish<T>(GThread thread, ulong[] states, int tile, uint status, T sum)
    {
        ulong bits = 0;
        Unsafe.As<ulong, T>(ref bits) = sum;
        if (thread.LaneId < Words<T>())
        {
            ulong word = (ulong)status << 32 | (uint)(bits >> (32 * thread.LaneId));
            Relaxed.Write(ref states[tile * Words<T>() + thread.LaneId], word);
        }
    }

    [CudafyInline]
    private static uint Read<T>(ulong[] states, int tile, out T sum)
    {
        ulong low = Relaxed.Read(ref states[tile * Words<T>()]);
        ulong high = Words<T>() == 2 ? Relaxed.Read(ref states[tile * 2 + 1]) : low;
        ulong bits = high << 32 | (uint)low;
        sum = Unsafe.As<ulong, T>(ref bits);
        return low >> 32 == high >> 32 ? (uint)(low >> 32) : Pending;
    }
}
