using Cudafy.Atomics;
using Cudafy.Host;
using static Cudafy.Tests.Host.Readback;
using static Cudafy.Tests.Host.Refusal;

namespace Cudafy.Tests.Host;

public sealed class LaunchTests
{
    private static GPGPU Gpu => TestDevice.With(typeof(Kernels));

    [Fact]
    public void EveryFormLaunchesTheSameKernel()
    {
        int[] sum = Gpu.CopyToDevice(new int[1]);
        Gpu.Launch(1, 1, "Add", 1, sum);
        Gpu.Launch().Add(2, sum);
        Gpu.Launch(1, 1, Kernels.Add, 4, sum);
        Gpu.Launch(new dim3(1), 1, Kernels.Add, 8, sum);
        Gpu.Launch(1, 1, (Delegate)Kernels.Add, (short)16, sum);
        Gpu.LaunchAsync(1, 1, 0, "Add", 32, sum);
        Gpu.LaunchAsync(1, 1, 0, Kernels.Add, 64, sum);
        Gpu.Launch(new LaunchOptions(1, 1)).Add(128, sum);
        Gpu.Launch(new LaunchOptions(1, 1), Kernels.Add, 256, sum);
        Gpu.Launch(1, 1, Kernels.Nothing);
        Assert.Equal([511], Gpu.Read(sum));
    }

    [Fact]
    public void GridsAndBlocksHaveThreeDimensions()
    {
        int[,,] cells = Gpu.Allocate<int>(4, 6, 10);
        Gpu.Launch(new dim3(5, 2, 2), new dim3(2, 3, 2), Kernels.Number, cells);
        Assert.Equal(Enumerable.Range(0, 240), Gpu.Read(Gpu.Cast(cells, 240)));
    }

    [Fact]
    public void ArgumentsAreConvertedAsInCSharp()
    {
        double[] seen = Gpu.Allocate<double>(6);
        Gpu.Launch().Take(200, -1, -5, 'a', 0.5f, DayOfWeek.Friday, seen);
        Assert.Equal([200, uint.MaxValue, -5, 97, 0.5, 5], Gpu.Read(seen));
    }

    [Fact]
    public void ANullableTakesItsValueOrNull()
    {
        long[] seen = Gpu.Allocate<long>(3);
        Gpu.Launch(1, 1, "OrMinusOne", 7, 0, seen);
        Gpu.Launch(1, 1, "OrMinusOne", null, 1, seen);
        Gpu.Launch(1, 1, Kernels.OrMinusOne, (long?)9, 2, seen);
        Assert.Equal([7, -1, 9], Gpu.Read(seen));
    }

    [Fact]
    public void BadLaunchesNameTheKernelAndTheCause()
    {
        int[] sum = Gpu.CopyToDevice(new int[1]);
        int[] freed = Gpu.Allocate<int>(1);
        Gpu.Free(freed);
        Refused(() => Gpu.Launch(1, 1, "Add", 1), "'Add'", "takes 2 arguments", "given 1");
        Refused(() => Gpu.Launch(1, 1, "Add", 1.5, sum), "'Add'", "'amount'", "System.Int32", "System.Double");
        Refused(() => Gpu.Launch(1, 1, "Add", 1L, sum), "'amount'", "System.Int64");
        Refused(() => Gpu.Launch(1, 1, "Add", sum, sum), "'amount'", "device array");
        Refused(() => Gpu.Launch(1, 1, "Add", 1, 2), "'sum'", "System.Int32[]");
        Refused(() => Gpu.Launch(1, 1, "Add", 1, Gpu.Allocate<float>(1)), "'sum'", "System.Single[]");
        Refused(() => Gpu.Launch(1, 1, "Add", 1, Gpu.Allocate<int>(1, 1)), "'sum'", "System.Int32[,]");
        Refused(() => Gpu.Launch(1, 1, "Add", 1, null), "'sum'", "null");
        Refused(() => Gpu.Launch(1, 1, Kernels.Add, 1, freed), "'Add'", "'sum'", "freed");
        Refused(() => Gpu.Launch().Take(256, 0, 0, 0, 0, 0, Gpu.Allocate<double>(6)), "'small'", "does not fit");
        Refused(() => Gpu.Launch().Add(sum: sum, amount: 1), "named arguments");
        Refused(() => Gpu.Launch(1, 1, "add", 1, sum), "'add'", "Add");
        Refused(() => Gpu.Launch(1, 1, "Twice", 1), "device function");
        Refused(() => Gpu.Launch(1, 1025, "Add", 1, sum), "'Add'", "1025", "1024");
        Refused(() => Gpu.Launch(1, new dim3(32, 33), "Add", 1, sum), "1056 threads", "1024");
        Refused(() => Gpu.Launch(-1, 1, "Add", 1, sum), "grid", "from 0");
        Gpu.Launch(0, 1, "Add", 1, sum);
        Refused(() => Gpu.Launch(new dim3(1, 65536), 1, "Add", 1, sum), "grid", "65535");
        Refused(() => Gpu.Launch(new LaunchOptions(1, 1) { SharedBytes = 1 << 20 }, "Add", 1, sum), "shared memory");
        int[] misaligned = Gpu.Cast<byte, int>(Gpu.Cast(1, Gpu.Allocate<byte>(8), 4), 1);
        Refused(() => Gpu.Launch(1, 1, "Add", 1, misaligned), "'sum'", "multiple of 4");
        Assert.Contains("host array", Assert.Throws<ArgumentException>(() => Gpu.Launch(1, 1, "Add", 1, new int[1])).Message);
        Assert.Throws<ArgumentException>(() => Gpu.Launch(1, 1, Kernels.Add, 1, new int[1]));
        Assert.Throws<ArgumentException>(() => Gpu.Launch(1, 1, "Add", "1", sum));

        Gpu.Launch(1, 1, "Add", 3, sum);
        Assert.Equal([3], Gpu.Read(sum));
    }

    [Theory]
    [InlineData(64)]
    [InlineData(15_000)]
    public void DynamicSharedMemoryIsSizedAtLaunch(int length)
    {
        int[] data = Gpu.CopyToDevice(Counting(length));
        Gpu.Launch(new LaunchOptions(1, 64) { SharedBytes = length * sizeof(int) }, Kernels.Reverse, data);
        Assert.Equal(Enumerable.Reverse(Counting(length)), Gpu.Read(data));
    }

    [Fact]
    public void ALaunchByDelegateAllocatesNothing()
    {
        Assert.SkipWhen(Gpu is EmulatedGPU { Mode: eEmulatorMode.Managed }, "The managed mode boxes arguments.");
        int[] sum = Gpu.CopyToDevice(new int[1]);
        GPGPU gpu = Gpu;
        long Allocated()
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            gpu.Launch(1, 1, Kernels.Add, 1, sum);
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }
        Allocated();
        Assert.Equal(0, Allocated());
    }

    [Fact]
    public void ADynamicCallLaunchesAKernelNamedLikeAMemberOfObject()
    {
        int[] data = Gpu.CopyToDevice([1]);
        Assert.Null(Gpu.Launch().Equals(data));
        Assert.Equal([-1], Gpu.Read(data));
    }

    [Fact]
    public void RecursionHasMoreThanAGpusDefaultStack()
    {
        GPGPU gpu = TestDevice.With(typeof(Recursive));
        long[] results = gpu.Allocate<long>(64);
        gpu.Launch(1, 64, Recursive.Descend, results);
        Assert.Equal(Enumerable.Range(0, 64).Select(i => Recursive.Mix(100 + i, i)), gpu.Read(results));
    }

    [Fact]
    public void OverloadsAreChosenByTheArguments()
    {
        int[] ints = Gpu.Allocate<int>(1);
        float[] floats = Gpu.Allocate<float>(1);
        Gpu.Launch().Mark(ints, 1);
        Gpu.Launch().Mark(floats, 1);
        Assert.Equal((2, 1.5f), (Gpu.GetValue(ints, 0), Gpu.GetValue(floats, 0)));
        Gpu.Launch(1, 1, Kernels.Mark, floats, 2f);
        Assert.Equal(2.5f, Gpu.GetValue(floats, 0));
        Refused(() => Gpu.Launch().Mark(Gpu.Allocate<long>(1), 1), "System.Int32[] data", "System.Single[] data");
    }

    [Fact]
    public void ANameInTwoTypesListsTheChoices()
    {
        GPGPU gpu = TestDevice.With(typeof(First), typeof(Second));
        int[] data = gpu.Allocate<int>(1);
        Refused(() => gpu.Launch(1, 1, "Who", data), "ambiguous", "First", "Second");
        gpu.Launch(1, 1, Second.Who, data);
        Assert.Equal(2, gpu.GetValue(data, 0));
        gpu.Launch(1, 1, gpu.GetFunctionNames().Single(name => name.Contains("First")), data);
        Assert.Equal(1, gpu.GetValue(data, 0));
    }

    private static class Recursive
    {
        [Cudafy]
        public static void Descend(GThread thread, long[] results) =>
            results[thread.threadIdx.x] = Mix(100 + thread.threadIdx.x, thread.threadIdx.x);

        public static long Mix(int depth, long seed) => depth == 0 ? seed : Mix(depth - 1, seed * 3 + 1) * 5 ^ seed;
    }

    private static class First
    {
        [Cudafy]
        public static void Who(GThread thread, int[] data) => data[0] = 1;
    }

    private static class Second
    {
        [Cudafy]
        public static void Who(GThread thread, int[] data) => data[0] = 2;
    }

    private static class Kernels
    {
        [Cudafy]
        public static void Nothing(GThread thread)
        {
        }

        [Cudafy]
        public static void Add(GThread thread, int amount, int[] sum) => thread.atomicAdd(ref sum[0], amount);

        [Cudafy]
        public static void Equals(int[] data) => data[0] = -data[0];

        [Cudafy]
        public static int Twice(int x) => 2 * x;

        [Cudafy]
        public static void Number(GThread thread, int[,,] cells)
        {
            (int x, int y, int z) = (thread.get_global_id(0), thread.get_global_id(1), thread.get_global_id(2));
            cells[z, y, x] = (z * cells.GetLength(1) + y) * cells.GetLength(2) + x;
        }

        [Cudafy]
        public static void Take(byte small, uint unsigned, long wide, float single, double real, int day, double[] seen) =>
            (seen[0], seen[1], seen[2], seen[3], seen[4], seen[5]) = (small, unsigned, wide, single, real, day);

        [Cudafy]
        public static void OrMinusOne(GThread thread, long? value, int index, long[] seen) => seen[index] = value ?? -1;

        [Cudafy]
        public static void Reverse(GThread thread, int[] data)
        {
            int[] copy = thread.DynamicShared<int>();
            for (int i = thread.threadIdx.x; i < copy.Length; i += thread.blockDim.x)
            {
                copy[i] = data[i];
            }
            thread.SyncThreads();
            for (int i = thread.threadIdx.x; i < copy.Length; i += thread.blockDim.x)
            {
                data[i] = copy[copy.Length - 1 - i];
            }
        }

        [Cudafy]
        public static void Mark(GThread thread, int[] data, int value) => data[0] = value + 1;

        [Cudafy]
        public static void Mark(GThread thread, float[] data, float value) => data[0] = value + 0.5f;
    }
}
