using Cudafy.Host;
using static Cudafy.Tests.Marshalling.Oracle;

namespace Cudafy.Tests.Marshalling;

public class IdentityTests
{
    [Cudafy]
    private static readonly int[] Marked = [1, 2];

    private static readonly short[] First = [1, 2], Other = [1, 2], Again = First;
    private static readonly byte[] Left = [1, 2], Right = [1, 2];

    private readonly int[] _r = new int[2];

    private static bool RunsAsCSharp => Gpu is EmulatedGPU { Mode: eEmulatorMode.Managed };

    [Fact]
    public void TwoNamesAreEqualJustWhenTheyAreOneObject()
    {
        Cell one = new(1), two = new(2), three = new(3);
        foreach ((Cell a, Cell b, Cell c) in new[] { (one, two, three), (one, two, one), (one, two, two), (two, two, two), (one, two, three) })
        {
            Agree(_r, i => _r[i] = (a == c ? 100 : 0) + (ReferenceEquals(b, c) ? 200 : 0) + (a != b ? 400 : 0) + a.Value + 10 * c.Value);
        }
    }

    [Fact]
    public void OneObjectMayHaveNamesOfTwoClasses()
    {
        Labelled labelled = new(3, 4);
        foreach (Cell cell in new[] { labelled, new Labelled(5, 6), new Cell(7) })
        {
            Agree(_r, i => _r[i] = (cell == labelled ? 100 : 0) + cell.Value + 10 * labelled.Label);
        }
    }

    [Fact]
    public void AFieldMayBeASecondName()
    {
        Cell cell = new(1);
        foreach (Holder holder in new Holder[] { new(cell), new(new Cell(1)), new(null) })
        {
            Agree(_r, i => _r[i] = holder.Holds(cell) ? 1 : 0);
        }
    }

    [Fact]
    public void AWriteThroughOneNameIsSeenThroughTheOther()
    {
        Cell a = new(1), b = a;
        int[] direct = a.Items;
        Agree(_r, i =>
        {
            a.Items[i] = 5 + i;
            direct[i] *= 2;
            _r[i] = b.Items[i];
        });
    }

    [Fact]
    public void ArraysAndStringsKeepTheirIdentityEvenWhenEmpty()
    {
        float[] empty = new float[int.Parse("0")], full = [1];
        foreach ((float[] a, float[] b) in new[] { (empty, empty), (empty, (float[])empty.Clone()), (full, full), (full, [1]) })
        {
            Agree(_r, i => _r[i] = a == b ? 1 : 0);
        }
        string text = "ab";
        foreach (string other in new[] { text, new string(text.AsSpan()) })
        {
            Agree(_r, i => _r[i] = ReferenceEquals(text, other) ? 1 : 0);
        }
    }

    [Fact]
    public void EmptyDeviceArraysAreDistinctAndNotNull()
    {
        GPGPU gpu = TestDevice.With(typeof(Kernels));
        int[] a = gpu.Allocate<int>(0), b = gpu.Allocate<int>(0), r = gpu.Allocate<int>(1);
        gpu.Launch(1, 1, Kernels.Compare, a, b, r);
        Assert.Equal([0], Host.Readback.Read(gpu, r));
        gpu.Launch(1, 1, Kernels.Compare, a, a, r);
        Assert.Equal([1], Host.Readback.Read(gpu, r));
    }

    [Fact]
    public void ASliceThatCannotBeToldFromItsArrayIsRefused()
    {
        using DeviceArray<int> whole = Gpu.CreateArray<int>(4);
        void Compare(DeviceArray<int> other) => Agree(_r, i => _r[i] = whole == other ? 1 : 0);
        Compare(whole);
        Compare(whole[1..]);
        Assert.SkipWhen(RunsAsCSharp, "C# tells them apart.");
        Host.Refusal.Refused(() => Compare(whole[..2]), "'whole'", "'other'");
    }

    [Fact]
    public void StaticArraysAreComparedOnlyWhereEachHasOneName()
    {
        Agree(_r, i => _r[i] = (i == 0 ? Left : Right) == Left ? 1 : 0);
        string text = "ab";
        Assert.Contains("static", Assert.Throws<CudafyLanguageException>(() => Agree(_r, i => _r[i] = First == Again ? 1 : 0)).Message);
        Assert.Contains("literal", Assert.Throws<CudafyLanguageException>(() => Agree(_r, i => _r[i] = ReferenceEquals(text, "ab") ? 1 : 0)).Message);
    }

    [Fact]
    public void CapturedArraysAreComparedBesideAStaticOneThatIsNoneOfThem()
    {
        short[] a = [1, 2], b = a;
        void Compare() => Agree(_r, i => _r[i] = (a == b ? 10 : 0) + (b == Other ? 20 : 0) + Other[i]);
        Compare();
        b = [1, 2];
        Compare();
        b = Other;
        Assert.SkipWhen(RunsAsCSharp, "C# has only one copy.");
        Host.Refusal.Refused(Compare, "compares 'b'", "Other");
    }

    [Fact]
    public void WritingAStaticArrayByASecondNameWhileReadingItIsRefused()
    {
        Assert.SkipWhen(RunsAsCSharp, "C# has only one copy.");
        int[] name = Marked;
        Host.Refusal.Refused(() => Gpu.For(0, 2, i => _r[i] = (name[i] = 9) + Marked[i]), "'name'", "Marked");
    }

    private class Cell(int value)
    {
        public readonly int Value = value;
        public readonly int[] Items = new int[2];
    }

    private sealed class Labelled(int value, int label) : Cell(value)
    {
        public readonly int Label = label;
    }

    private sealed class Holder(Cell? held)
    {
        public bool Holds(Cell cell) => held == cell;
    }

    private static class Kernels
    {
        [Cudafy]
        public static void Compare(int[] a, int[] b, int[] r) => r[0] = (a == b ? 1 : 0) + (a == null ? 2 : 0);
    }
}
