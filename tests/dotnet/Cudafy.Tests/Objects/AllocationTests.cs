using Cudafy.Host;
using static Cudafy.Tests.Marshalling.Oracle;

namespace Cudafy.Tests.Objects;

/// <summary>Objects and arrays that an iteration makes.</summary>
public class AllocationTests
{
    [Theory]
    [InlineData(0)]
    [InlineData(40)]
    [InlineData(3000)]
    [InlineData(300_000)]
    public void ScratchArraysHaveAnySizeAndStartAsZeros(int size) => Agree(
        i =>
        {
            int[] scratch = new int[size + i];
            long[,] grid = new long[i % 3, size / 100];
            for (int j = 1; j < scratch.Length; j++)
            {
                scratch[j] += scratch[j - 1] ^ j;
            }
            return scratch.LastOrDefault() + grid.Length;
        },
        70);

    [Fact]
    public void StackallocTakesASizeFromTheLoop() => Agree(i =>
    {
        Span<double> terms = stackalloc double[i * 100 + 1];
        terms.Fill(i);
        return terms[^1] * terms.Length;
    });

    [Fact]
    public void APoolsArraysAreAsLongAsDotNets() => Agree(i =>
    {
        int[] rented = System.Buffers.ArrayPool<int>.Shared.Rent(i * i * i);
        System.Buffers.ArrayPool<int>.Shared.Return(rented);
        return rented.Length;
    });

    [Fact]
    public void AListGrows() => Agree(
        i =>
        {
            var found = new List<int>();
            for (int divisor = 1; divisor <= 5 * i; divisor++)
            {
                found.Add(divisor * 7 % 11);
            }
            found.Remove(3);
            found.Sort();
            var pending = new Stack<int>(found);
            var queue = new Queue<int>();
            while (pending.TryPop(out int top))
            {
                queue.Enqueue(top);
            }
            return found.Count * 100 + (queue.Count > 0 ? queue.Dequeue() : -1);
        },
        300);

    [Fact]
    public void ListsAndTreesOfObjectsAreBuilt()
    {
        static Node? Tree(int depth) => depth == 0 ? null : new Node { Value = depth, Next = Tree(depth - 1), Other = Tree(depth / 2) };
        static int Weigh(Node? tree) => tree is null ? 0 : tree.Value + Weigh(tree.Next) + Weigh(tree.Other);
        Agree(i => Weigh(Tree(i)), 12);
        Agree(
            i =>
            {
                Node? list = null;
                for (int j = 0; j < i; j++)
                {
                    list = new Node { Value = j, Next = list };
                }
                return list?.Next?.Value ?? -1;
            },
            500);
    }

    [Fact]
    public void TemporariesOfALongLoopDoNotPileUp()
    {
        using GPGPU gpu = TestDevice.Create();
        gpu.ArenaBytes = 16 << 10;
        int size = 50;
        static int Last(int length, int value) => Enumerable.Repeat(value, length).ToArray()[^1];
        Assert.Equal(4 * 30_000, gpu.Sum(0, 4, _ =>
        {
            var sum = new Point2(0, 0);
            for (int round = 0; round < 10_000; round++)
            {
                int[] scratch = new int[size];
                scratch[round % size] = 1;
                sum += new Point2(scratch[round % size], Last(size, 2));
            }
            return sum.X + sum.Y;
        }));
    }

    [Fact]
    public void NorDoThoseThatAVariableCarriesFromRoundToRound()
    {
        using GPGPU gpu = TestDevice.Create();
        gpu.ArenaBytes = 16 << 10;
        static int Search(int seed)
        {
            (Point2 walker, Point2? best) = (new(seed, 0), null);
            IShape shape = new Tile(1);
            for (int round = 0; round < 50_000; round++)
            {
                walker = walker with { X = (walker.X * 75 + 74) % 65537 };
                var candidate = new Point2(walker.X, round);
                best = best is null || candidate.X > best.X ? candidate : best;
                var disc = new Disc(round % 100);
                shape = disc.Area() % 7 > shape.Area() % 5 ? disc : shape;
            }
            return best!.Y + shape.Area();
        }
        Assert.Equal(Search(0) + Search(1), gpu.Sum(0, 2, Search));
    }

    [Fact]
    public void RunningOutSaysWhatToRaise()
    {
        using GPGPU gpu = TestDevice.Create();
        TestDevice.SkipIfManaged(gpu, "C# has no arena.");
        int size = 100_000;
        int Run() => gpu.Sum(0, 40, i => Enumerable.Range(0, size + i).ToArray()[size - 1 - i] % 2);
        gpu.ArenaBytes = 64 << 10;
        CudafyHostException fault = Assert.Throws<CudafyHostException>(() => Run());
        Assert.IsType<OutOfMemoryException>(fault.InnerException);
        Assert.Contains(nameof(GPGPU.ArenaBytes), fault.Message);
        gpu.ArenaBytes = 1 << 20;
        Assert.Equal(20, Run());
        Assert.Throws<ArgumentOutOfRangeException>(() => gpu.ArenaBytes = 0);
    }

    [Fact]
    public void ANegativeSizeFails()
    {
        int[] r = [0];
        BothThrow<OverflowException>(i => r[0] = new int[r.Length - 2].Length);
    }

    [Fact]
    public void RangesOfArraysAreCopies() => Agree(i =>
    {
        int[] all = [1, 2, 3, 4, 5, 6, 7, 8, 9];
        int[] part = all[i..^1], joined = [.. part, i, .. all[..2]];
        all[^2] = 0;
        return part.Length * 100 + joined[0] + joined.Length;
    });

    [Fact]
    public void AnObjectCannotOutliveItsIteration()
    {
        var nodes = new Node[2];
        int[][] rows = [[], []];
        Refused(i => nodes[i] = new Node(), "AllocationTests.cs", "ends with");
        Refused(i => rows[i] = new int[i + 1], "AllocationTests.cs", "ends with");
    }

    [Fact]
    public void OneThatOnlyTheRunShowsIsAFault()
    {
        static Node Deep(Node[] nodes, int depth) => depth == 0 ? nodes[0] ?? new Node() : Deep(nodes, depth - 1).Next ?? Deep(nodes, 0);
        var nodes = new Node[2];
        using GPGPU gpu = TestDevice.Create();
        TestDevice.SkipIfManaged(gpu, "In C# an object outlives its iteration.");
        Assert.Contains("ends with", Assert.ThrowsAny<CudafyException>(() => gpu.For(1, 2, i => nodes[i] = Deep(nodes, i))).Message);
        Assert.Null(nodes[1]);
    }
}
