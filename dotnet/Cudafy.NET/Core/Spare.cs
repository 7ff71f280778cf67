namespace Cudafy.Host;

/// <summary>Keeps one of something that is costly to make, for the next call.</summary>
internal sealed class Spare<T>
    where T : class, IDisposable
{
    private T? _kept;

    public T? Take() => Interlocked.Exchange(ref _kept, null);

    public void Give(T spare) => Interlocked.Exchange(ref _kept, spare)?.Dispose();
}
