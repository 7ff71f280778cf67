using System.Runtime.CompilerServices;

namespace Cudafy.Host;

/// <summary>
/// Numbers objects. Giving each a hash code would take longer than all the rest of a walk, so it goes by their addresses,
/// which hold as long as no garbage is collected.
/// </summary>
internal sealed class Identities
{
    // Objects lie further apart than this.
    private const int CellShift = 4;
    private const int PageShift = 8;

    private readonly Dictionary<nint, int> _pages = [];
    private readonly Dictionary<object, int> _byHash = new(ReferenceEqualityComparer.Instance);
    private int[] _cells = new int[1 << PageShift];
    private nint _lastPage;
    private int _lastStart, _collections;
    private bool _isLasting;

    /// <summary>If not, objects may have moved, and so been numbered twice or taken for others.</summary>
    public bool AreSound => _isLasting || GC.CollectionCount(0) == _collections;

    /// <summary>Forgets all. With <paramref name="isLasting"/> it goes by hash codes.</summary>
    public void Start(bool isLasting)
    {
        _isLasting = isLasting;
        _byHash.Clear();
        _pages.Clear();
        _lastPage = 0;
        _collections = GC.CollectionCount(0);
    }

    /// <summary>The object's number, or 0 for a new one, to be set before the next call.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public ref int Of(object host)
    {
        nint cell = Unsafe.As<object, nint>(ref host) >> CellShift;
        if (cell >> PageShift != _lastPage)
        {
            if (_isLasting)
            {
                return ref OfLarge(host);
            }
            TurnTo(cell >> PageShift);
        }
        return ref _cells[_lastStart + (int)(cell & ((1 << PageShift) - 1))];
    }

    /// <summary>The same for an object that would have a page to itself.</summary>
    public ref int OfLarge(object host) => ref System.Runtime.InteropServices.CollectionsMarshal.GetValueRefOrAddDefault(_byHash, host, out _);

    /// <summary>Either, but it keeps nothing of an object that is new.</summary>
    public int Find(object host) => _byHash.TryGetValue(host, out int number) || _isLasting ? number : Of(host);

    private void TurnTo(nint page)
    {
        if (!_pages.TryGetValue(page, out _lastStart))
        {
            _pages[page] = _lastStart = _pages.Count << PageShift;
            if (_lastStart == _cells.Length)
            {
                Array.Resize(ref _cells, 2 * _lastStart);
            }
            _cells.AsSpan(_lastStart, 1 << PageShift).Clear();
        }
        _lastPage = page;
    }
}
