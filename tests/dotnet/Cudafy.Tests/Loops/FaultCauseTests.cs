using Cudafy.Host;

namespace Cudafy.Tests.Loops;

public sealed class FaultCauseTests : IDisposable
{
    private readonly GPGPU _gpu = TestDevice.Create();

    public void Dispose() => _gpu.Dispose();

    [Theory]
    [InlineData(long.MinValue)]
    [InlineData(-1L)]
    [InlineData(3_000_000_000L)]
    [InlineData(long.MaxValue - 700)]
    public void ALongIndexIsNamed(long at)
    {
        long from = at == long.MinValue ? at : at - 300;
        HasIndices(() => _gpu.For(from, from + 1000, i => Fail(i == at)), at);
        HasIndices(() => _gpu.For(from, from + 1000, (i, _) => Fail(i == at)), at);
        HasIndices(() => _gpu.For(from, from + 1000, () => 0, (i, _, _) => Fail(i == at), _ => { }), at);
    }

    [Theory]
    [InlineData(0)]
    [InlineData(2)]
    [InlineData(-1_000_000_000)]
    [InlineData(1 << 30)]
    [InlineData(int.MaxValue - 2)]
    public void ThreeIndicesAreNamed(int at) => HasIndices(
        () => _gpu.For(at - 3, at + 2, -9, 9, 0, 40, (plane, row, column) => Fail(plane == at && row == -4 && column == 33)), at, -4, 33);

    [Fact]
    public void TheOtherFormsNameTheirIndices()
    {
        HasIndices(() => _gpu.For(-5, 900, i => Fail(i == -2)), -2);
        HasIndices(() => _gpu.For(0, 9, 0, 9, (row, column) => Fail(row == 7 && column == 2)), 7, 2);
        HasIndices(() => _gpu.Sum(0, 900, i => Fail(i == 77)), 77);
        HasIndices(() => _gpu.ForEach([5, 6, 7], (int item) => Fail(item == 7)), 2);
        HasIndices(() => _gpu.ForEach([5, 6, 7], () => 0, (int item, ParallelLoopState _, int _) => Fail(item == 6), _ => { }), 1);
    }

    [Fact]
    public void OnlyABodyHasAnIndex()
    {
        Assert.Null(FaultOf(() => _gpu.For(0, 9, () => Fail(true), (_, _, local) => local, _ => { })).LoopIndex);
        Assert.Null(FaultOf(() => _gpu.For(0, 9, () => 0, (_, _, local) => local + 1, local => Fail(local > 0))).LoopIndex);
        var misuse = Assert.Throws<CudafyHostException>(() => _gpu.Free(new int[1]));
        Assert.Equal((null, null), (misuse.LoopIndex, misuse.InnerException));
    }

    [Fact]
    public void TheCauseIsWhatDotNetThrows()
    {
        int[]? none = null;
        SameCause(i => 1 / i);
        SameCause(i => checked(int.MaxValue + (i + 1)));
        SameCause(i => none![i]);
        SameCause(i => throw new InvalidOperationException("No más."));
        SameCause(i => throw new ArgumentOutOfRangeException(nameof(i)));
        SameCause(i => throw new UriFormatException());
        SameCause(i => throw new WordedException("rate"));
    }

    [Fact]
    public void AnExceptionNeedsNoParticularConstructor()
    {
        Exception? cause = FaultOf(() => _gpu.Sum<int>(0, 1, i => throw new NumberedException(i, 2))).InnerException;
        Assert.Contains(nameof(NumberedException), Assert.IsType<NumberedException>(cause).Message);
    }

    private static int Fail(bool isTime) => isTime ? throw new InvalidOperationException() : 0;

    private CudafyHostException FaultOf(Action loop) => Assert.Throws<CudafyHostException>(loop + _gpu.Synchronize);

    private void HasIndices(Action loop, params long[] indices)
    {
        CudafyHostException fault = FaultOf(loop);
        Assert.Equal(indices, fault.LoopIndices);
        Assert.Equal(indices[0], fault.LoopIndex);
        Assert.Contains(indices.Length == 1 ? $"loop index {indices[0]}" : $"loop index ({string.Join(", ", indices)})", fault.Message);
    }

    private void SameCause(Func<int, int> element)
    {
        Exception expected = Assert.ThrowsAny<Exception>(() => element(0));
        Exception? cause = FaultOf(() => _gpu.Sum(0, 1, element)).InnerException;
        Assert.Equal((expected.GetType(), expected.Message), (cause?.GetType(), cause?.Message));
    }

    private sealed class WordedException(string what) : Exception($"The {what} is wrong.");

    private sealed class NumberedException(int first, int second) : Exception
    {
        public int Sum => first + second;
    }
}
