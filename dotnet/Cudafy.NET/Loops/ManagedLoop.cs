using System.Runtime.ExceptionServices;

namespace Cudafy.Loops;

/// <summary>Runs a loop as C#, in order and on this thread.</summary>
internal sealed class ManagedLoop(Loop loop, CancellationToken cancellation)
{
    private (long Plane, long Row, long Column)? _current;

    private long[] Indices => _current is not var (plane, row, column) ? [] : loop.Dealing switch
    {
        Dealing.Triples => [plane, row, column],
        Dealing.Pairs => [row, column],
        _ => [column],
    };

    public ParallelLoopResult Run(LoopCall call)
    {
        ParallelLoopResult result = LoopEnding.Completed;
        call.RunAsCSharp(nameof(Parallel.For), () => Indices, () =>
        {
            loop.Local?.Init();
            result = loop.HasState ? RunWithState() : RunAll();
            _current = null;
            loop.Local?.Finally();
        });
        return result;
    }

    private ParallelLoopResult RunAll()
    {
        (Extent planes, Extent rows, Extent columns) = loop.Range;
        for (long plane = planes.From; plane < planes.To && !cancellation.IsCancellationRequested; plane++)
        {
            for (long row = rows.From; row < rows.To && !cancellation.IsCancellationRequested; row++)
            {
                for (long column = columns.From; column < columns.To && !cancellation.IsCancellationRequested; column++)
                {
                    _current = (plane, row, column);
                    loop.Round(plane, row, column, null!);
                }
            }
        }
        return LoopEnding.Completed;
    }

    // Only Parallel can make a state.
    private ParallelLoopResult RunWithState()
    {
        var options = new ParallelOptions { MaxDegreeOfParallelism = 1, CancellationToken = cancellation };
        try
        {
            return Parallel.For(loop.Range.Columns.From, loop.Range.Columns.To, options, (i, state) =>
            {
                _current = (0, 0, i);
                loop.Round(0, 0, i, state);
            });
        }
        catch (OperationCanceledException)
        {
            // It is no fault. The caller sees the token too.
            return default;
        }
        catch (AggregateException failure)
        {
            ExceptionDispatchInfo.Throw(failure.InnerExceptions[0]);
            throw;
        }
    }
}
