using System.Runtime.CompilerServices;
using Cudafy.Interop;
using Cudafy.Managed;

namespace Cudafy.Host;

// Launches. Arguments follow the kernel's parameters without its GThread; each is a value or a device array.
public abstract unsafe partial class GPGPU
{
    // More arguments than this, or more bytes of values, take memory from the heap.
    private const int StackArguments = 32;
    private const int StackValueBytes = 512;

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
        LaunchBoxed(_kernels.Find(kernel), new(gridSize, blockSize), arguments);

    /// <summary>Queues a kernel whose arguments are checked and converted at run time, as in a launch by name.</summary>
    public void LaunchAsync(dim3 gridSize, dim3 blockSize, int streamId, Delegate kernel, params object?[] arguments) =>
        LaunchBoxed(_kernels.Find(kernel), new(gridSize, blockSize, streamId), arguments);

    /// <summary>Launches a kernel with a stream or dynamic shared memory.</summary>
    public void Launch(LaunchOptions options, Delegate kernel, params object?[] arguments) =>
        LaunchBoxed(_kernels.Find(kernel), options.ToShape(), arguments);

    /// <summary>Launches the kernel that is called on the result, on one thread: <c>gpu.Launch().add(1, 2, sum)</c>.</summary>
    public dynamic Launch() => new DynamicLauncher(this, new(1, 1));

    /// <summary>Launches the kernel that is called on the result: <c>gpu.Launch(blocks, 256).add(a, b, c)</c>.</summary>
    public dynamic Launch(dim3 gridSize, dim3 blockSize, int streamId = -1) =>
        new DynamicLauncher(this, new(gridSize, blockSize, streamId));

    /// <summary>Launches the kernel that is called on the result, with a stream or dynamic shared memory.</summary>
    public dynamic Launch(LaunchOptions options) => new DynamicLauncher(this, options.ToShape());

    internal void LaunchByName(in LaunchShape shape, string name, object?[]? arguments)
    {
        // C# passes a lone null as the array itself.
        arguments ??= [null];
        LaunchBoxed(_kernels.Find(name, arguments), shape, arguments);
    }

    internal void LaunchBoxed(LoadedKernel kernel, in LaunchShape shape, object?[]? arguments)
    {
        arguments ??= [null];
        if (_emulatorMode == eEmulatorMode.Managed && !IsRecording)
        {
            Submit(kernel, shape, arguments, checkOnly: true).Check();
            if (new ManagedLaunch(kernel).TryRun(shape, arguments))
            {
                NoteLaunch(kernel);
                return;
            }
        }
        Submit(kernel, shape, arguments, checkOnly: false).Check();
        NoteLaunch(kernel);
    }

    /// <summary>Launches in native code, whatever the emulator's mode.</summary>
    internal void Run(LoadedKernel kernel, in LaunchShape shape, ReadOnlySpan<Argument> arguments) =>
        Submit(kernel, shape, arguments, checkOnly: false).Check();

    internal void Run(LoadedKernel kernel, in LaunchShape shape, object?[] arguments) =>
        Submit(kernel, shape, arguments, checkOnly: false).Check();

    internal bool Accepts(LoadedKernel kernel, object?[] arguments) =>
        Submit(kernel, new(1, 1), arguments, checkOnly: true) == Status.Ok;

    [SkipLocalsInit]
    private void LaunchTyped(in LaunchShape shape, Delegate action, params ReadOnlySpan<TypedArgument> arguments)
    {
        LoadedKernel kernel = _kernels.Find(action);
        Argument* packed = stackalloc Argument[StackArguments];
        bool isPlain = _emulatorMode != eEmulatorMode.Managed;
        for (int i = 0; isPlain && i < arguments.Length; i++)
        {
            ref readonly TypedArgument argument = ref arguments[i];
            if (argument.Type is not null)
            {
                packed[i] = new Argument(argument.Type, argument.Value);
            }
            else if (TryGetDeviceMemory(argument.Reference!) is { } memory)
            {
                packed[i] = new Argument(memory);
            }
            else
            {
                isPlain = false;
            }
        }
        if (isPlain)
        {
            Run(kernel, shape, new ReadOnlySpan<Argument>(packed, arguments.Length));
            NoteLaunch(kernel);
        }
        else
        {
            LaunchBoxed(kernel, shape, Array.ConvertAll(arguments.ToArray(), argument => argument.Box()));
        }
    }

    [SkipLocalsInit]
    private Status Submit(LoadedKernel kernel, in LaunchShape shape, object?[] arguments, bool checkOnly)
    {
        Span<Argument> packed = arguments.Length <= StackArguments ? stackalloc Argument[StackArguments] : new Argument[arguments.Length];
        byte* next = stackalloc byte[StackValueBytes];
        int room = StackValueBytes;
        List<byte[]>? pinned = null;
        for (int i = 0; i < arguments.Length; i++)
        {
            object? argument = arguments[i];
            if (argument is not (null or ValueType or System.Reflection.Pointer))
            {
                packed[i] = new Argument(TryGetDeviceMemory(argument) ?? throw NotOnDevice(kernel, i, argument));
                continue;
            }
            ElementType type = TypeOf(argument);
            if (type.Size > room)
            {
                room = type.Size + StackValueBytes;
                (pinned ??= []).Add(GC.AllocateUninitializedArray<byte>(room, pinned: true));
                next = (byte*)Unsafe.AsPointer(ref pinned[^1][0]);
            }
            type.Write(argument, next);
            packed[i] = new Argument(type, next);
            next += type.Size;
            room -= type.Size;
        }
        Status status = Submit(kernel, shape, packed[..arguments.Length], checkOnly);
        GC.KeepAlive(pinned);
        return status;
    }

    private Status Submit(LoadedKernel kernel, LaunchShape shape, ReadOnlySpan<Argument> arguments, bool checkOnly)
    {
        fixed (Argument* first = arguments)
        {
            return checkOnly
                ? Native.cudafy_launch_check(Handle, kernel.Id, &shape, first, arguments.Length)
                : Native.cudafy_launch(Handle, kernel.Id, &shape, first, arguments.Length);
        }
    }

    private static ElementType TypeOf(object? value) => value switch
    {
        int => ElementType.Of<int>(),
        float => ElementType.Of<float>(),
        null => ElementType.Null,
        System.Reflection.Pointer => ElementType.Of<nint>(),
        _ => ElementType.Of(value.GetType()),
    };

    private Exception NotOnDevice(LoadedKernel kernel, int index, object argument)
    {
        string which = $"Argument {index + 1}{kernel.QuoteParameter(index)} of kernel '{kernel.Function.Name}'";
        return argument switch
        {
            GThread => new CudafyFatalException($"{which} is a GThread. Leave it out: the device supplies it."),
            Array { LongLength: 0 } or IDeviceArray or DeviceObject => new CudafyHostException($"{which} {WhyNotOnGPU(argument)}."),
            Array => new ArgumentException($"{which} {WhyNotOnGPU(argument)}."),
            string => new ArgumentException($"{which} is a string. Pass the char[] that CopyToDevice makes of it."),
            _ => new ArgumentException($"{which} is a {argument.GetType()} on the host. DeviceClassHelper copies objects to the device."),
        };
    }
}
