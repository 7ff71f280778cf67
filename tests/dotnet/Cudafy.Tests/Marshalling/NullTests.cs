using Cudafy.Host;
using static Cudafy.Tests.Marshalling.Oracle;

namespace Cudafy.Tests.Marshalling;

public class NullTests
{
    [Cudafy]
    private static int[]? _table = [1, 2];

    private readonly int[] _r = new int[2];

    [Fact]
    public void AnObjectIsNullAtOneCallAndNotAtTheNext()
    {
        foreach (Options? options in new Options?[] { null, new() { Scale = 3 }, null, new() { Scale = 4, Inner = new() } })
        {
            Agree(_r, i => _r[i] = options == null ? 1 : 0);
            Agree(_r, i => _r[i] = (options?.Scale ?? 7) + (options?.Inner?.Step ?? 100) * i);
        }
    }

    [Fact]
    public void CoalescingChoosesAnObject()
    {
        Options fallback = new() { Scale = 5 };
        foreach (Options? given in new Options?[] { null, new() { Scale = 6 } })
        {
            Agree(_r, i => _r[i] = (given ?? fallback).Scale + i);
        }
    }

    [Fact]
    public void AnEmptyArrayIsNotNull()
    {
        float[] fallback = [1, 2, 3];
        foreach (float[]? given in new float[]?[] { null, [], [4] })
        {
            Agree(_r, i => _r[i] = (given == null ? 100 : 0) + 10 * (given ?? fallback).Length + (given?.Length ?? 9));
        }
    }

    [Fact]
    public void AnEmptyStringIsNotNull()
    {
        foreach (string? text in new[] { null, "", "ab" })
        {
            Agree(_r, i => _r[i] = (text is null ? 1000 : 0) + (string.IsNullOrEmpty(text) ? 100 : 0) + (text == "" ? 10 : 0) + (text ?? "abc").Length);
        }
    }

    [Fact]
    public void ADeviceArrayMayBeNullOrEmpty()
    {
        using DeviceArray<int> empty = Gpu.CreateArray<int>(0);
        foreach (DeviceArray<int>? array in new[] { null, empty })
        {
            Agree(_r, i => _r[i] = array?.Length ?? 5);
        }
    }

    [Fact]
    public void AStructMayHoldNulls()
    {
        foreach ((int[]? Values, Options? Options, int? Count) held in new (int[]?, Options?, int?)[] { (null, new(), null), ([8], null, 2) })
        {
            Agree(_r, i => _r[i] = (held.Values?[0] ?? 1) + (held.Options is null ? 10 : 20) + (held.Count ?? 300));
        }
    }

    [Fact]
    public void ANullThatIsNeverUsedDoesNoHarm()
    {
        int[]? bias = null;
        Options? options = null;
        bool isOn = false;
        Agree(_r, i => _r[i] = (isOn ? bias![i] + options!.Scale : i) + bias.AsSpan().Length);
    }

    [Fact]
    public void BothLambdasOfAReductionSeeTheirNulls()
    {
        Options? first = null, second = null;
        Assert.Equal(6, Gpu.Reduce(0, 4, 0, i => first?.Scale ?? i, (x, y) => second is null ? x + y : Math.Max(x, y)));
        second = new();
        Assert.Equal(3, Gpu.Reduce(0, 4, 0, i => first?.Scale ?? i, (x, y) => second is null ? x + y : Math.Max(x, y)));
    }

    [Fact]
    public void UsingACapturedNullFaults()
    {
        Options? options = null;
        int[]? values = null;
        int[,]? grid = null;
        string? text = null;
        Assert.Contains("'options'", BothThrow<NullReferenceException>(i => _r[i] = options!.Scale));
        BothThrow<NullReferenceException>(i => _r[i] = options!.Constant());
        BothThrow<NullReferenceException>(i => _r[i] = values!.Length);
        BothThrow<NullReferenceException>(i => values![i] = 1);
        BothThrow<NullReferenceException>(i => _r[i] = grid!.GetLength(1));
        BothThrow<NullReferenceException>(i => _r[i] = text!.Length);
        BothThrow<ArgumentNullException>(i => _r[i] = Array.IndexOf(values!, 1));
    }

    [Fact]
    public void UsingANullOfTheKernelsOwnFaults()
    {
        Options some = new();
        BothThrow<NullReferenceException>(i =>
        {
            Options? none = null;
            _r[i] = none!.Constant();
        });
        BothThrow<NullReferenceException>(i => _r[i] = (i == 0 ? null : some)!.Scale);
        BothThrow<NullReferenceException>(i => _r[i] = (int)(object?)null!);
    }

    [Fact]
    public void AMarkedArrayThatIsNullWhenADeviceFirstReadsItIsRefused()
    {
        _table = null;
        Host.Refusal.Refused(() => Gpu.For(0, 2, i => _r[i] = _table == null ? 0 : _table[i]), "_table", "null");
    }

    private sealed class Options
    {
        public int Scale;
        public Detail? Inner;

        public int Constant() => 42;
    }

    private sealed class Detail
    {
        public int Step = 2;
    }
}
