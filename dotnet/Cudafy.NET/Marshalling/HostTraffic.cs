using Cudafy.Interop;

namespace Cudafy.Host;

/// <summary>A parameter that is a host array, with its number among the kernel's arrays.</summary>
internal sealed record ArrayUse(DeviceCopy Copy, ManifestParameter Parameter, int Number);

/// <summary>
/// Runs the launches of one loop, and moves the parts of its host arrays that they touch. While one launch runs, the
/// parts for the next go out and those of the last come home.
/// </summary>
internal sealed class HostTraffic(Device device, List<ArrayUse> uses)
{
    private const int MostPieces = 12;
    private const long FewestBytesOfAPiece = 8 << 20;
    private const long ThreadsThatFillAMultiprocessor = 2048;
    private const long Unknown = long.MinValue;

    private readonly List<Piece> _pieces = [];

    public int CountPieces(long iterations)
    {
        long bytes = uses.Sum(use => ((Array)use.Copy.Host).LongLength * use.Copy.Memory.Element.Size);
        long fills = iterations / (2 * ThreadsThatFillAMultiprocessor * device.Multiprocessors);
        return (int)Math.Clamp(Math.Min(fills, bytes / FewestBytesOfAPiece), 1, MostPieces);
    }

    public void Add(LoadedKernel kernel, in LaunchShape shape, object?[] arguments, long iterations)
    {
        long[] reach = ReachOf(kernel, (shape, arguments));
        _pieces.Add(new Piece(Launch(kernel, shape, arguments), reach, KnowsIterations: reach[0] == iterations));
    }

    /// <summary>Adds launches that may end early. They touch no more than <paramref name="whole"/> would.</summary>
    public void AddParts(LoadedKernel kernel, (LaunchShape, object?[])? whole, IEnumerable<Pause> parts) =>
        _pieces.Add(new Piece(parts, ReachOf(kernel, whole), KnowsIterations: false));

    public IEnumerable<Pause> Steps()
    {
        try
        {
            foreach (IGrouping<DeviceCopy, ArrayUse> names in uses.GroupBy(use => use.Copy))
            {
                Plan(names.Key, [.. names]);
            }
            _pieces[0].Outward.ForEach(parcel => parcel.Send());
            for (int i = 0; i < _pieces.Count; i++)
            {
                List<Parcel> outward = i + 1 < _pieces.Count ? _pieces[i + 1].Outward : [], homeward = i > 0 ? _pieces[i - 1].Homeward : [];
                foreach (Pause pause in RunBeside(_pieces[i], outward, homeward))
                {
                    yield return pause;
                }
            }
            yield return Pause.ForDevice;
            _pieces[^1].Homeward.ForEach(parcel => parcel.Fetch());
            // Its indices may all have been out of range, and that fault is this call's.
            if (_pieces[^1].Homeward.Count == 0 && uses.Exists(use => use.Parameter.Written))
            {
                device.Synchronize();
            }
        }
        finally
        {
            foreach (Parcel parcel in _pieces.SelectMany(piece => piece.Outward.Concat(piece.Homeward)))
            {
                parcel.Dispose();
            }
        }
    }

    private long[] ReachOf(LoadedKernel kernel, (LaunchShape, object?[])? launch)
    {
        long[] reach = new long[1 + 3 * kernel.Function.Parameters.Length];
        reach.AsSpan().Fill(Unknown);
        if (launch is var (shape, arguments))
        {
            device.FindReach(kernel, shape, arguments, reach);
        }
        return reach;
    }

    private IEnumerable<Pause> Launch(LoadedKernel kernel, LaunchShape shape, object?[] arguments)
    {
        device.Run(kernel, shape, arguments);
        yield break;
    }

    private IEnumerable<Pause> RunBeside(Piece piece, List<Parcel> outward, List<Parcel> homeward)
    {
        Transfer[] transfers = [.. outward.Select(parcel => parcel.Outward()), .. homeward.Select(parcel => parcel.Homeward())];
        if (transfers.Length > 0)
        {
            yield return Pause.ForDevice;
            device.Synchronize();
        }
        foreach (Pause pause in piece.Launches)
        {
            yield return pause;
        }
        if (transfers.Length > 0)
        {
            device.Exchange(transfers);
        }
        homeward.ForEach(parcel => parcel.Arrive());
    }

    // An array travels piece by piece if the pieces go along it, and no two of them share what one may write.
    private void Plan(DeviceCopy copy, ArrayUse[] names)
    {
        var host = (Array)copy.Host;
        bool isRead = Array.Exists(names, use => use.Parameter.Read), isWritten = Array.Exists(names, use => use.Parameter.Written);
        void Post(Piece before, Piece after, int first, int end, bool isCovered)
        {
            Parcel.Use use = !isWritten ? Parcel.Use.Read : !isCovered ? Parcel.Use.Written : isRead ? Parcel.Use.Updated : Parcel.Use.Replaced;
            foreach (Parcel parcel in Parcel.Cut(host, copy.Memory, first, end, use))
            {
                (parcel.GoesOut ? before.Outward : null)?.Add(parcel);
                (parcel.ComesHome ? after.Homeward : null)?.Add(parcel);
            }
        }

        Part[] parts = [.. _pieces.Select(piece => piece.PartOf(names, host.Length)).Where(part => part.First < part.End)];
        if (parts.Zip(parts.Skip(1)).Any(pair => pair.Second.First < (isWritten ? pair.First.End : pair.First.First)))
        {
            Post(parts[0].Piece, parts[^1].Piece, parts.Min(part => part.First), parts.Max(part => part.End), isCovered: false);
            return;
        }
        int sent = 0;
        foreach (Part part in parts)
        {
            Post(part.Piece, part.Piece, Math.Max(part.First, sent), part.End, part.IsCovered);
            sent = Math.Max(sent, part.End);
        }
    }

    private readonly record struct Part(Piece Piece, int First, int End, bool IsCovered);

    private sealed record Piece(IEnumerable<Pause> Launches, long[] Reach, bool KnowsIterations)
    {
        public List<Parcel> Outward { get; } = [];

        public List<Parcel> Homeward { get; } = [];

        public Part PartOf(ArrayUse[] names, int length)
        {
            long first = long.MaxValue, last = long.MinValue;
            bool isCovered = false;
            foreach (ArrayUse name in names)
            {
                ReadOnlySpan<long> reach = Reach.AsSpan(1 + 3 * name.Number, 3);
                (first, last) = (Math.Min(first, reach[0]), Math.Max(last, reach[1] == Unknown ? length : reach[1]));
                isCovered = names.Length == 1 && KnowsIterations && reach[2] is <= 0 and not Unknown;
            }
            return new Part(this, (int)Math.Clamp(first, 0, length), (int)Math.Clamp(last, -1, length - 1) + 1, isCovered);
        }
    }
}
