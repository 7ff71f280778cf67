using Cudafy.Atomics;

namespace Cudafy.Tests.KernelSpeed;

public record struct Quad(float A, float B, float C, float D);

public record struct Rgba(byte R, byte G, byte B, byte A);

/// <summary>Kernels that a wrong __restrict__, alignment or unrolling would break.</summary>
public static class SharingKernels
{
    public const int Threads = 64;

    [Cudafy]
    public static void Accumulate(int[] source, int[] sum)
    {
        for (int i = 0; i < source.Length; i++)
            sum[0] += source[i];
    }

    [Cudafy]
    public static void CopyAddingOne(int step, int[] from, int[] to)
    {
        for (int i = 0; i < to.Length; i += step)
            to[i] = from[i] + 1;
    }

    [Cudafy]
    public static void WriteBoth(int[] source, int[] first, int[] second)
    {
        first[0] = source[0];
        second[0] = source[0] + 1;
        first[1] = first[0];
    }

    [Cudafy]
    public static void PassRound(GThread thread, int[] gifts, int[] ring)
    {
        int t = thread.threadIdx.x;
        for (int round = 0; round < gifts.Length; round++)
        {
            int passed = ring[(t + 1) % Threads];
            thread.SyncThreads();
            ring[t] = passed + gifts[round];
            thread.SyncThreads();
        }
    }

    [Cudafy]
    public static void PassRoundInCallee(GThread thread, int[] gifts, int[] ring)
    {
        for (int round = 0; round < gifts.Length; round++)
            Pass(thread, ring, gifts[round]);
    }

    [Cudafy]
    public static void LastBlockSums(GThread thread, int[] values, int[] partials, int[] tickets, int[] total)
    {
        partials[thread.blockIdx.x] = 2 * values[thread.blockIdx.x];
        thread.ThreadFence();
        if (thread.atomicAdd(ref tickets[0], 1) != partials.Length - 1)
            return;
        thread.ThreadFence();
        foreach (int partial in partials)
            total[0] += partial;
    }

    [Cudafy]
    public static void AddUnderLock(GThread thread, int[] values, int[] gate, int[] total)
    {
        while (Interlocked.CompareExchange(ref gate[0], 1, 0) != 0)
        {
        }
        total[0] += values[thread.blockIdx.x];
        Interlocked.Exchange(ref gate[0], 0);
    }

    [Cudafy]
    public static void WaitForMessage(GThread thread, int[] source, int[] message, int[] ready, int[] received)
    {
        if (thread.threadIdx.x == Threads - 1)
        {
            message[0] = source[0];
            Volatile.Write(ref ready[0], 1);
        }
        else if (thread.threadIdx.x == 0)
        {
            while (Volatile.Read(ref ready[0]) == 0)
            {
            }
            received[0] = message[0];
        }
    }

    [Cudafy]
    public static void RaiseThenLook(int[] mine, int[] other, int[] saw)
    {
        Interlocked.Exchange(ref mine[0], 1);
        saw[0] = other[0];
    }

    [Cudafy]
    public static void Publish(int[] data, int[] ready)
    {
        data[0] = 42;
        Interlocked.Increment(ref ready[0]);
    }

    [Cudafy]
    public static void StoreThenRead(long[] mine, long[] other)
    {
        mine[0] = 1;
        mine[1] = Interlocked.Read(ref other[0]);
    }

    [Cudafy]
    public static void Count(GThread thread, int[] values, int[] counts) =>
        Interlocked.Increment(ref counts[values[thread.get_global_id(0)]]);

    [Cudafy]
    public static void ReverseQuads(GThread thread, Quad[] quads)
    {
        Quad quad = quads[thread.threadIdx.x];
        quads[thread.threadIdx.x] = new Quad(quad.D, quad.C, quad.B, quad.A);
    }

    [Cudafy]
    public static void RotateChannels(GThread thread, Rgba[] pixels)
    {
        Rgba pixel = pixels[thread.threadIdx.x];
        pixels[thread.threadIdx.x] = new Rgba(pixel.G, pixel.B, pixel.A, pixel.R);
    }

    // The step may be negative, or wrap the counter, so the loop also ends after a number of rounds.
    [Cudafy]
    public static void Stride(int start, int step, int end, int[] values, int[] trace)
    {
        for (int i = start; i < end; i += step)
        {
            if (++trace[0] == 50)
                return;
            if (i % 3 == 0)
                continue;
            trace[1] = trace[1] * 31 + i + values[i & 7];
        }
    }

    [Cudafy]
    public static void StrideUnsigned(ulong start, ulong step, ulong end, int[] values, int[] trace)
    {
        for (ulong i = start; i < end; i += step)
        {
            if (++trace[0] == 50)
                return;
            trace[1] = trace[1] * 31 + (int)i + values[(int)i & 7];
        }
    }

    [Cudafy]
    public static void GrowingStride(int start, int step, int end, int[] values, int[] trace)
    {
        for (int i = start; i < end; i += step)
        {
            trace[1] = trace[1] * 31 + i + values[i & 7];
            step += 3;
        }
    }

    private static void Pass(GThread thread, int[] ring, int gift)
    {
        int passed = ring[(thread.threadIdx.x + 1) % Threads];
        thread.SyncThreads();
        ring[thread.threadIdx.x] = passed + gift;
        thread.SyncThreads();
    }
}
