using System.Collections.Concurrent;

namespace Cudafy.Loops;

/// <summary>An <see cref="ItemSource{T}"/> for the ranges of <c>Partitioner.Create(from, to)</c>, which travel as values.</summary>
internal sealed class RangeSource<T>
{
    private readonly (T From, T To)[] _ranges;

    public RangeSource(Partitioner<Tuple<T, T>> source)
    {
        ArgumentNullException.ThrowIfNull(source);
        _ranges = [.. source.GetDynamicPartitions().Select(range => (range.Item1, range.Item2))];
    }

    public Box Range => new(0, _ranges.Length);

    public Tuple<T, T> At(int index) => new(_ranges[index].From, _ranges[index].To);
}
