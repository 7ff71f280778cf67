namespace Cudafy.Host;

// Views: new handles to the memory of a device array.
public abstract partial class GPGPU
{
    /// <summary>A 1-D view of a device array's memory, as elements of another type.</summary>
    public U[] Cast<T, U>(T[] devArray, int n) => Core.Register(new U[0], ViewOf<U>(devArray, 0, n));

    /// <summary>A 1-D view of a device array's memory.</summary>
    public T[] Cast<T>(T[,] devArray, int n) => Core.Register(new T[0], ViewOf<T>(devArray, 0, n));

    /// <summary>A 1-D view of a device array's memory, as elements of another type.</summary>
    public U[] Cast<T, U>(T[,] devArray, int n) => Core.Register(new U[0], ViewOf<U>(devArray, 0, n));

    /// <summary>A 1-D view of a device array's memory.</summary>
    public T[] Cast<T>(T[,,] devArray, int n) => Core.Register(new T[0], ViewOf<T>(devArray, 0, n));

    /// <summary>A 1-D view of a device array's memory, as elements of another type.</summary>
    public U[] Cast<T, U>(T[,,] devArray, int n) => Core.Register(new U[0], ViewOf<U>(devArray, 0, n));

    /// <summary>A 2-D view of a device array's memory.</summary>
    public T[,] Cast<T>(T[] devArray, int x, int y) => Core.Register(new T[0, 0], ViewOf<T>(devArray, 0, x, y));

    /// <summary>A 2-D view of a device array's memory, as elements of another type.</summary>
    public U[,] Cast<T, U>(T[] devArray, int x, int y) => Core.Register(new U[0, 0], ViewOf<U>(devArray, 0, x, y));

    /// <summary>A 3-D view of a device array's memory.</summary>
    public T[,,] Cast<T>(T[] devArray, int x, int y, int z) =>
        Core.Register(new T[0, 0, 0], ViewOf<T>(devArray, 0, x, y, z));

    /// <summary>A 3-D view of a device array's memory, as elements of another type.</summary>
    public U[,,] Cast<T, U>(T[] devArray, int x, int y, int z) =>
        Core.Register(new U[0, 0, 0], ViewOf<U>(devArray, 0, x, y, z));

    /// <summary>A 1-D view of a device array's memory. The offset counts the view's elements.</summary>
    public T[] Cast<T>(int offset, T[] devArray, int n) => Core.Register(new T[0], ViewOf<T>(devArray, offset, n));

    /// <summary>A 1-D view of a device array's memory, as elements of another type. The offset counts the view's elements.</summary>
    public U[] Cast<T, U>(int offset, T[] devArray, int n) => Core.Register(new U[0], ViewOf<U>(devArray, offset, n));

    /// <summary>A 1-D view of a device array's memory. The offset counts the view's elements.</summary>
    public T[] Cast<T>(int offset, T[,] devArray, int n) => Core.Register(new T[0], ViewOf<T>(devArray, offset, n));

    /// <summary>A 1-D view of a device array's memory, as elements of another type. The offset counts the view's elements.</summary>
    public U[] Cast<T, U>(int offset, T[,] devArray, int n) => Core.Register(new U[0], ViewOf<U>(devArray, offset, n));

    /// <summary>A 1-D view of a device array's memory. The offset counts the view's elements.</summary>
    public T[] Cast<T>(int offset, T[,,] devArray, int n) => Core.Register(new T[0], ViewOf<T>(devArray, offset, n));

    /// <summary>A 1-D view of a device array's memory, as elements of another type. The offset counts the view's elements.</summary>
    public U[] Cast<T, U>(int offset, T[,,] devArray, int n) => Core.Register(new U[0], ViewOf<U>(devArray, offset, n));

    /// <summary>A 2-D view of a device array's memory. The offset counts the view's elements.</summary>
    public T[,] Cast<T>(int offset, T[] devArray, int x, int y) =>
        Core.Register(new T[0, 0], ViewOf<T>(devArray, offset, x, y));

    /// <summary>A 2-D view of a device array's memory, as elements of another type. The offset counts the view's elements.</summary>
    public U[,] Cast<T, U>(int offset, T[] devArray, int x, int y) =>
        Core.Register(new U[0, 0], ViewOf<U>(devArray, offset, x, y));

    /// <summary>A 2-D view of a device array's memory. The offset counts the view's elements.</summary>
    public T[,] Cast<T>(int offset, T[,] devArray, int x, int y) =>
        Core.Register(new T[0, 0], ViewOf<T>(devArray, offset, x, y));

    /// <summary>A 2-D view of a device array's memory, as elements of another type. The offset counts the view's elements.</summary>
    public U[,] Cast<T, U>(int offset, T[,] devArray, int x, int y) =>
        Core.Register(new U[0, 0], ViewOf<U>(devArray, offset, x, y));

    /// <summary>A 3-D view of a device array's memory. The offset counts the view's elements.</summary>
    public T[,,] Cast<T>(int offset, T[] devArray, int x, int y, int z) =>
        Core.Register(new T[0, 0, 0], ViewOf<T>(devArray, offset, x, y, z));

    /// <summary>A 3-D view of a device array's memory, as elements of another type. The offset counts the view's elements.</summary>
    public U[,,] Cast<T, U>(int offset, T[] devArray, int x, int y, int z) =>
        Core.Register(new U[0, 0, 0], ViewOf<U>(devArray, offset, x, y, z));

    /// <summary>A 3-D view of a device array's memory. The offset counts the view's elements.</summary>
    public T[,,] Cast<T>(int offset, T[,,] devArray, int x, int y, int z) =>
        Core.Register(new T[0, 0, 0], ViewOf<T>(devArray, offset, x, y, z));

    /// <summary>A 3-D view of a device array's memory, as elements of another type. The offset counts the view's elements.</summary>
    public U[,,] Cast<T, U>(int offset, T[,,] devArray, int x, int y, int z) =>
        Core.Register(new U[0, 0, 0], ViewOf<U>(devArray, offset, x, y, z));

    private DevicePtrEx ViewOf<TElement>(object devArray, int offset, params ReadOnlySpan<int> lengths) =>
        Core.View(GetDeviceMemory(devArray), ElementType.Of<TElement>(), offset, lengths);
}
