using Cudafy.Interop;

namespace Cudafy.Host;

// Launches. Arguments follow the kernel's parameters without its GThread; each is a value or a device array.
public abstract partial class GPGPU
{
    private readonly KernelFinder _kernels;

    /// <summary>Launches a kernel by name. On a GPU this may return before the kernel has run.</summary>
    /// <exception cref="ArgumentException">An argument is a host array or another object that is not on the device.</exception>
    public void Launch(dim3 gridSize, dim3 blockSize, string methodName, params object?[] arguments) =>
        LaunchByName(new(gridSize, blockSize), methodName, arguments);

    /// <summary>Queues a kernel on a stream, by name.</summary>
    public void LaunchAsync(dim3 gridSize, dim3 blockSize, int streamId, string methodName, params object?[] arguments) =>
        LaunchByName(new(gridSize, blockSize, streamId), methodName, arguments);

    /// <summary>Launches a kernel by name, with a stream or dynamic shared memory.</summary>
    public void Launch(LaunchOptions options, string methodName, params object?[] arguments) =>
        LaunchByName(options.ToShape(), methodName, arguments);

    /// <summary>Launches a kernel whose arguments are checked and converted at run time, as in a launch by name.</summary>
    public void Launch(dim3 gridSize, dim3 blockSize, Delegate kernel, params object?[] arguments) =>
        LaunchBoxed(kernel, new(gridSize, blockSize), arguments);

    /// <summary>Queues a kernel whose arguments are checked and converted at run time, as in a launch by name.</summary>
    public void LaunchAsync(dim3 gridSize, dim3 blockSize, int streamId, Delegate kernel, params object?[] arguments) =>
        LaunchBoxed(kernel, new(gridSize, blockSize, streamId), arguments);

    /// <summary>Launches a kernel with a stream or dynamic shared memory.</summary>
    public void Launch(LaunchOptions options, Delegate kernel, params object?[] arguments) =>
        LaunchBoxed(kernel, options.ToShape(), arguments);

    /// <summary>Launches the kernel that is called on the result, on one thread: <c>gpu.Launch().add(1, 2, sum)</c>.</summary>
    public dynamic Launch() => new DynamicLauncher(this, new(1, 1));

    /// <summary>Launches the kernel that is called on the result: <c>gpu.Launch(blocks, 256).add(a, b, c)</c>.</summary>
    public dynamic Launch(dim3 gridSize, dim3 blockSize, int streamId = -1) =>
        new DynamicLauncher(this, new(gridSize, blockSize, streamId));

    /// <summary>Launches the kernel that is called on the result, with a stream or dynamic shared memory.</summary>
    public dynamic Launch(LaunchOptions options) => new DynamicLauncher(this, options.ToShape());

    internal void LaunchByName(in LaunchShape shape, string name, object?[]? arguments) =>
        LaunchBoxed(_kernels.Find(name, arguments ?? [null]), shape, arguments);

    // C# passes a lone null as the array itself.
    private void LaunchBoxed(LoadedKernel kernel, in LaunchShape shape, object?[]? arguments)
    {
        Core.LaunchBoxed(kernel, shape, arguments ?? [null]);
        NoteLaunch(kernel);
    }

    private void LaunchBoxed(Delegate action, in LaunchShape shape, object?[]? arguments)
    {
        LoadedKernel kernel = _kernels.Find(action);
        try
        {
            LaunchBoxed(kernel, shape, arguments);
        }
        catch (CudafyHostException error) when (WasUnloadedMeanwhile(kernel, error))
        {
            LaunchBoxed(action, shape, arguments);
        }
    }

    private void LaunchTyped(in LaunchShape shape, Delegate action, params ReadOnlySpan<TypedArgument> arguments)
    {
        LoadedKernel kernel = _kernels.Find(action);
        try
        {
            Core.LaunchTyped(kernel, shape, arguments);
            NoteLaunch(kernel);
        }
        catch (CudafyHostException error) when (WasUnloadedMeanwhile(kernel, error))
        {
            LaunchTyped(shape, action, arguments);
        }
    }

    // Another thread has loaded the module anew. The runtime finds that out before anything runs, unlike a fault.
    private static bool WasUnloadedMeanwhile(LoadedKernel kernel, CudafyHostException error) =>
        kernel.Program.IsUnloaded && (error.Message.StartsWith("The module was unloaded", StringComparison.Ordinal) ||
            error.Message.StartsWith("The device array was freed", StringComparison.Ordinal));
}
