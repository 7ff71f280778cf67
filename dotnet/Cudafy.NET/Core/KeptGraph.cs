namespace Cudafy.Host;

/// <summary>
/// An object that stays on a device between loops, with all that they reach from it. Loops use and change the device's
/// copy; the host's is as it was until <see cref="CopyToHost"/> or <see cref="Dispose"/>.
/// </summary>
public sealed class KeptGraph : IDisposable
{
    private readonly Device _device;
    private object? _root;

    internal KeptGraph(Device device, object root)
    {
        ArgumentNullException.ThrowIfNull(root);
        if (root is ValueType or string or Delegate or IDeviceArray || device.IsOnGPU(root))
        {
            throw new ArgumentException($"Only an object of a class or an array on the host can be kept, and so not this {root.GetType()}.", nameof(root));
        }
        device.RequireOpen();
        device.Kept.Add(root);
        (_device, _root) = (device, root);
    }

    /// <summary>Gives the host's objects the fields and elements that loops have changed.</summary>
    public void CopyToHost()
    {
        ObjectDisposedException.ThrowIf(_root is null, this);
        _device.RequireOpen();
        _device.Kept.CopyToHost();
    }

    /// <summary>Makes later loops see the host's objects as they are by the next one, in place of the device's copy.</summary>
    public void CopyFromHost()
    {
        ObjectDisposedException.ThrowIf(_root is null, this);
        _device.RequireOpen();
        _device.Kept.CopyFromHost(_root);
    }

    /// <summary>Copies the changes to the host, and frees the device's copy.</summary>
    public void Dispose()
    {
        if (Interlocked.Exchange(ref _root, null) is { } root)
        {
            _device.Kept.Remove(root);
        }
    }
}
