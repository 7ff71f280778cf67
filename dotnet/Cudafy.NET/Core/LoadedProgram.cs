using Cudafy.Interop;

namespace Cudafy.Host;

/// <summary>A module on a device.</summary>
internal sealed unsafe class LoadedProgram
{
    /// <summary>Loads a module, which may compile it.</summary>
    public LoadedProgram(Device device, NativeModule module)
        : this(device, module, LoadCode(device, module), parent: null)
    {
    }

    /// <param name="device">Where it is loaded.</param>
    /// <param name="module">Its module.</param>
    /// <param name="id">From <see cref="LoadCode"/>.</param>
    /// <param name="parent">For a generic kernel's instance, the program whose static fields it shares.</param>
    public LoadedProgram(Device device, NativeModule module, ulong id, LoadedProgram? parent)
    {
        Device = device;
        Module = module;
        Parent = parent;
        Manifest = module.Manifest;
        Functions = Manifest.Functions;
        Variables = Manifest.Variables;
        HasCode = CanHaveCode(device);
        Id = id;
        Statics = parent?.Statics ?? new StaticFields(this);
        try
        {
            if (Variables.Length > 0)
            {
                device.OutsideRecording(() => Statics.Initialize(this));
            }
        }
        catch
        {
            Native.cudafy_program_unload(device.Handle, id);
            throw;
        }
        parent?.Instances.Add(this);
    }

    public Device Device { get; }

    public NativeModule Module { get; }

    public ModuleManifest Manifest { get; }

    public ManifestFunction[] Functions { get; }

    public ManifestVariable[] Variables { get; }

    public ulong Id { get; }

    /// <summary>False where the emulator's compiler is missing, so that kernels can only run as C#.</summary>
    public bool HasCode { get; }

    public LoadedProgram? Parent { get; }

    /// <summary>The instances of its generic kernels that were translated on first use.</summary>
    public List<LoadedProgram> Instances { get; } = [];

    public StaticFields Statics { get; }

    /// <summary>The step that may compile, and so needs no lock.</summary>
    public static ulong LoadCode(Device device, NativeModule module)
    {
        ulong id;
        Status status = CanHaveCode(device)
            ? Native.cudafy_program_load(device.Handle, module.Handle, &id)
            : Native.cudafy_program_declare(device.Handle, module.Handle, &id);
        status.Check();
        return id;
    }

    /// <summary>By its index among <see cref="Functions"/>.</summary>
    public LoadedKernel Kernel(int function)
    {
        ulong id;
        Native.cudafy_bridge_kernel_at(Device.Handle, Id, function, &id).Check();
        return new LoadedKernel(this, Functions[function], id);
    }

    public void Unload()
    {
        Instances.ForEach(instance => instance.Unload());
        if (Parent is null)
        {
            Statics.Free();
        }
        Native.cudafy_program_unload(Device.Handle, Id).Check();
    }

    private static bool CanHaveCode(Device device) => device.EmulatorMode != eEmulatorMode.Managed || Device.EmulatorProblem is null;
}

/// <summary>A kernel of a loaded program.</summary>
internal sealed class LoadedKernel(LoadedProgram program, ManifestFunction function, ulong id)
{
    public readonly LoadedProgram Program = program;
    public readonly ManifestFunction Function = function;
    public readonly ulong Id = id;

    /// <summary>Its program, or for a generic kernel's instance the one that has the definition.</summary>
    public readonly LoadedProgram Root = program.Parent ?? program;

    public Delegate? LastDelegate;

    /// <summary>Its C# method, closed if generic; null for hand-written code.</summary>
    public System.Reflection.MethodInfo? Method
    {
        get => field ??= GenericKernels.Close(Program.Module.ResolveMethod(Function), Function.TypeArguments);
        set;
    }

    /// <summary>Such as " ('a')" for the argument at an index, or nothing if there is no such parameter.</summary>
    public string QuoteParameter(int index) =>
        Function.Parameters.Where(parameter => parameter.Passing != Passing.Thread).ElementAtOrDefault(index) is { } found
            ? $" ('{found.Name}')"
            : "";
}
