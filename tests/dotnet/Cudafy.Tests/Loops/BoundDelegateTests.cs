using Cudafy.Host;
using static Cudafy.Tests.Marshalling.Oracle;

namespace Cudafy.Tests.Loops;

/// <summary>The delegate of an extension method is bound to its first argument.</summary>
public class BoundDelegateTests
{
    private static readonly Func<int, int> Kept = new[] { 4, 5 }.OrMinusOne;

    [Fact]
    public void AnArrayIsReadAndWritten()
    {
        int[] values = new int[5];
        Agree(values, values.Fill);
        Assert.Equal(30, Gpu.Sum(0, 5, values.OrMinusOne));
    }

    [Fact]
    public void ItMayBeNull() => Assert.Equal(-3, Gpu.Sum(0, 3, ((int[]?)null).OrMinusOne));

    [Fact]
    public void ADeviceArrayIsUsedInPlace()
    {
        using DeviceArray<int> values = Gpu.CreateArray<int>([1, 2, 3]);
        Gpu.For(0, 3, values.Negate);
        Assert.Equal([-1, -2, -3], values.ToArray());
    }

    [Fact]
    public void AnObjectHasItsRealClass()
    {
        foreach (Scale scale in new[] { new Scale(2), new SquareScale(3) })
        {
            Assert.Equal(Enumerable.Range(0, 4).Sum(scale.Apply), Gpu.Sum(0, 4, scale.Apply));
        }
    }

    [Fact]
    public void OneMayBeInAStaticField() => Assert.Equal(4 + 5, Gpu.Sum(0, 2, i => Kept(i)));

    internal class Scale(int factor)
    {
        public virtual int Factor => factor;
    }

    private sealed class SquareScale(int factor) : Scale(factor)
    {
        public override int Factor => base.Factor * base.Factor;
    }
}

internal static class BoundMethods
{
    public static void Fill(this int[] values, int i) => values[i] = i * i;

    public static int OrMinusOne(this int[]? values, int i) => values?[i] ?? -1;

    public static void Negate(this DeviceArray<int> values, int i) => values[i] = -values[i];

    public static int Apply(this BoundDelegateTests.Scale scale, int i) => scale.Factor * i;
}
