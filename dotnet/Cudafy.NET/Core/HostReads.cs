using System.Runtime.CompilerServices;

namespace Cudafy.Host;

/// <summary>
/// The elements of a device array that its indexer has given to the host. It gives a <c>ref</c>, for the device's sake,
/// and that may be written at any later time. So each element is kept twice, and a difference is such a write.
/// </summary>
internal sealed class HostReads(int elementSize)
{
    private const int PageElements = 64;

    private readonly Dictionary<long, Page> _pages = [];

    /// <summary>Gives a place that holds the value just read.</summary>
    public ref T Keep<T>(long index, T value)
        where T : unmanaged
    {
        lock (_pages)
        {
            long number = index / PageElements;
            if (!_pages.TryGetValue(number, out Page? page))
            {
                _pages[number] = page = new(new byte[PageElements * elementSize], new byte[PageElements * elementSize]);
            }
            RefuseWrites(number, page);
            int at = (int)(index % PageElements) * elementSize;
            ref T given = ref Unsafe.As<byte, T>(ref page.Given[at]);
            given = value;
            Array.Copy(page.Given, at, page.Read, at, elementSize);
            return ref given;
        }
    }

    /// <summary>Throws once for what was written.</summary>
    public void RefuseWrites()
    {
        lock (_pages)
        {
            foreach ((long number, Page page) in _pages)
            {
                RefuseWrites(number, page);
            }
        }
    }

    private void RefuseWrites(long number, Page page)
    {
        int same = page.Given.AsSpan().CommonPrefixLength(page.Read);
        if (same < page.Read.Length)
        {
            foreach (Page any in _pages.Values)
            {
                any.Read.CopyTo(any.Given, 0);
            }
            throw new InvalidOperationException(
                $"The host wrote element {number * PageElements + same / elementSize} of a device array through its indexer, " +
                "which does not reach the device. Use CopyFrom or Fill, on a slice if need be.");
        }
    }

    private sealed record Page(byte[] Given, byte[] Read);
}
