using System.Numerics;
using System.Runtime.CompilerServices;
using Cudafy.Host;

namespace Cudafy.Tests.Loops;

/// <summary>Each thread has its own copy of a capture, so a write to one is refused, however it is made.</summary>
public class CaptureWriteTests
{
    private readonly GPGPU _gpu = TestDevice.With(typeof(ForTests));

    [Fact]
    public void EveryRouteToAFieldIsRefusedByItsName()
    {
        var box = new Box();
        Refused(i => box.Low += Vector3.One, "'Low'");
        Refused(i => box.Low = default, "'Low'");
        Refused(
            i =>
            {
                ref int chosen = ref i == 0 ? ref box.Count : ref box.Cells[0];
                chosen++;
            },
            "'Count'",
            "'Cells'");
        Refused(i => box.CountByReference() = i, "'Count'");
        Refused(i => ((Span<int>)box.Cells).Fill(i), "'Cells'");
        Refused(i => box.Holder.Inner.Raise(), "'Holder'");
        Refused(i => Interlocked.Add(ref box.Count, i), "'Count'", "Sum");
    }

    [Fact]
    public void ReadingThroughTheSameRoutesIsNot()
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
        int[][] rows = [[1]];
        Action<int> body = i =>
        {
            last = total += rows[i][0];
            File.Delete("never");
        };
        Refused(body, "'total'", "'last'", "'rows'", "Delete");
        Refused(i => total = Environment.TickCount, "'total'", "Environment");
    }

    [Fact]
    public void ARefusalSaysWhatToUseInstead()
    {
        int[] r = new int[1];
        Refused(i => _gpu.For(0, 1, j => r[j] = i), "cannot start a loop");
        Refused(i => r[i] = Random.Shared.Next(), "RandStateXORWOW");
        Refused(i => r[i] = new Vector<int>(r, i)[0], "'Vector<int>' is not available");
    }

    private static int Twice(ref int value) => 2 * value;

    private void Refused(Action<int> body, params string[] parts)
    {
        string message = Assert.Throws<CudafyLanguageException>(() => _gpu.For(0, 1, body)).Message;
        Assert.All(parts, part => Assert.True(message.Contains(part, StringComparison.Ordinal), message));
    }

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
