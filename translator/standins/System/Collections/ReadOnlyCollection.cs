using System.Collections.Generic;
using Cudafy.StandIns;

namespace System.Collections.ObjectModel;

[FromHost]
public class ReadOnlyCollection<T>(IList<T> items) : IReadOnlyList<T>, ICollection<T>
{
    private readonly IList<T> list = items;

    public int Count => list.Count;
    public T this[int index] => list[index];

    public bool Contains(T item) => list.Contains(item);
    public int IndexOf(T item) => list.IndexOf(item);
    public IEnumerator<T> GetEnumerator() => list.GetEnumerator();
    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}
