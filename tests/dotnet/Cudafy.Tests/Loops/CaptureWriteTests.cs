using System.Numerics;
using System.Runtime.CompilerServices;
using Cudafy.Host;
using static Cudafy.Tests.Marshalling.Oracle;

namespace Cudafy.Tests.Loops;

/// <summary>Each thread has its own copy of a capture, unless it is written, however that is done.</summary>
public class CaptureWriteTests
{
    private readonly GPGPU _gpu = TestDevice.With(typeof(ForTests));

    [Fact]
    public void EveryRouteToAFieldChangesTheHosts()
    {
        var box = new Box();
        _gpu.For(1, 2, i => box.Low = new Vector3(i));
        _gpu.For(1, 2, i => ((Span<int>)box.Cells).Fill(i));
        _gpu.For(5, 6, i => box.CountByReference() = i);
        Assert.Equal((Vector3.One, 1, 5), (box.Low, box.Cells[1], box.Count));
    }

    [Fact]
    public void EveryRouteThatAlsoReadsItIsRefusedByItsName()
    {
        var box = new Box();
        Refused(i => box.Low += Vector3.One, "'Low'");
        Refused(
            i =>
            {
                ref int chosen = ref i == 0 ? ref box.Count : ref box.Cells[0];
                chosen++;
            },
            "'Count'",
            "'Cells'");
        Refused(i => box.CountByReference() += i, "'Count'");
        Refused(i => box.Holder.Inner.Raise(), "'Holder'", "Sum");
    }

    [Fact]
    public void ReadingThroughTheSameRoutesIsNoRace()
    {
        var box = new Box { Count = 3, Low = Vector3.UnitX };
        box.Cells[1] = 20;
        int[] r = new int[1];
        _gpu.For(0, 1, i =>
        {
            foreach (int cell in box.Cells)
            {
                r[i] += cell;
            }
            r[i] += box.CountByReference() + Twice(ref box.Count) + (int)box.Low.Length() + Volatile.Read(ref box.Count);
        });
        Assert.Equal([33], r);
    }

    [Fact]
    public void AllOfALambdasRefusalsComeAtOnce()
    {
        (int total, int last) = (0, 0);
        var random = new Random(1);
        Action<int> body = i =>
        {
            last ^= total += random.Next();
            File.Delete("never");
        };
        Refused(body, "'total'", "'last'", "'random'", "Delete");
    }

    [Fact]
    public void ARefusalSaysWhatToUseInstead()
    {
        int[] r = new int[1];
        Refused(i => _gpu.For(0, 1, j => r[j] = i), "cannot start a loop");
    }

    private static int Twice(ref int value) => 2 * value;

    [InlineArray(2)]
    private struct Pair
    {
        private int _first;
    }

    private struct Counter
    {
        private int _count;

        public void Raise() => Add(ref _count);

        private static void Add(ref int count) => count++;
    }

    private sealed class Box
    {
        public Vector3 Low;
        public int Count;
        public Pair Cells;
        public (Counter Inner, int Other) Holder = default;

        public ref int CountByReference() => ref Count;
    }
}
