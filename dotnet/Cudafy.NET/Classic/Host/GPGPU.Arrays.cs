namespace Cudafy.Host;

// The arrays that loops work on, which free themselves.
public abstract partial class GPGPU
{
    /// <summary>Makes an array of zeros on this device.</summary>
    public DeviceArray<T> CreateArray<T>(int length)
        where T : unmanaged
    {
        ArgumentOutOfRangeException.ThrowIfNegative(length);
        return Core.CreateArray<T>(length).Leased();
    }

    /// <summary>Makes an array of zeros on this device.</summary>
    public DeviceArray2D<T> CreateArray<T>(int rows, int columns)
        where T : unmanaged
    {
        ArgumentOutOfRangeException.ThrowIfNegative(rows);
        ArgumentOutOfRangeException.ThrowIfNegative(columns);
        return new(Core.CreateArray<T>(rows, columns).Leased());
    }

    /// <summary>Makes an array of zeros on this device.</summary>
    public DeviceArray3D<T> CreateArray<T>(int planes, int rows, int columns)
        where T : unmanaged
    {
        ArgumentOutOfRangeException.ThrowIfNegative(planes);
        ArgumentOutOfRangeException.ThrowIfNegative(rows);
        ArgumentOutOfRangeException.ThrowIfNegative(columns);
        return new(Core.CreateArray<T>(planes, rows, columns).Leased());
    }

    /// <summary>Makes an array on this device that holds a copy of the values.</summary>
    public DeviceArray<T> CreateArray<T>(ReadOnlySpan<T> values)
        where T : unmanaged
    {
        Core.RefuseRecording("A copy from a span");
        var array = new DeviceArray<T>(Core.AllocateMemory(ElementType.Of<T>(), values.Length)).Leased();
        array.CopyFrom(values);
        return array;
    }

    /// <summary>Makes an array on this device that holds a copy of the values. Its indices start at 0.</summary>
    public DeviceArray2D<T> CreateArray<T>(T[,] values)
        where T : unmanaged => new(CreateCopy<T>(values));

    /// <summary>Makes an array on this device that holds a copy of the values. Its indices start at 0.</summary>
    public DeviceArray3D<T> CreateArray<T>(T[,,] values)
        where T : unmanaged => new(CreateCopy<T>(values));

    private DeviceArray<T> CreateCopy<T>(Array values)
        where T : unmanaged
    {
        ArgumentNullException.ThrowIfNull(values);
        Core.RefuseRecording("Making an array of the host's values");
        return new DeviceArray<T>(Core.InOrder.AllocateCopy(ElementType.Of<T>(), values)).Leased();
    }
}
