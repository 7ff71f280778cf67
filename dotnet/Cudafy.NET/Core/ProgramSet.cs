using System.Collections;
using System.Reflection;

namespace Cudafy.Host;

/// <summary>The programs of a device in which a launch by name looks for its kernel, oldest first. Loops keep their own.</summary>
internal sealed class ProgramSet : IEnumerable<LoadedProgram>
{
    private readonly Device _device;
    private readonly List<LoadedProgram> _programs = [];

    // Launches by delegate still use these, until a later program has the kernels of all their types. Oldest first.
    private readonly List<LoadedProgram> _replaced = [];

    // Each has one kernel that no module had: a generic kernel's instance, or the method of a delegate.
    private readonly Dictionary<NativeModule, LoadedProgram> _single = [];

    public ProgramSet(Device device)
    {
        _device = device;
        Kernels = new KernelFinder(device, this);
    }

    /// <summary>Held for loading, unloading and searching.</summary>
    public Lock Gate { get; } = new();

    public KernelFinder Kernels { get; }

    /// <summary>Those that launches by name see, and the others.</summary>
    public LoadedProgram[] All
    {
        get
        {
            lock (Gate)
            {
                return [.. _programs, .. _replaced, .. _single.Values];
            }
        }
    }

    public void Add(LoadedProgram program, bool replaces)
    {
        lock (Gate)
        {
            if (replaces)
            {
                _replaced.AddRange(_programs);
                _programs.Clear();
            }
            _programs.Add(program);
            Kernels.Forget();
            if (_replaced.Count > 0)
            {
                UnloadSuperseded();
            }
        }
    }

    /// <summary>Waits for the program's kernels first.</summary>
    public void Unload(LoadedProgram program)
    {
        lock (Gate)
        {
            _programs.Remove(program);
            Kernels.Forget();
            program.Unload();
        }
    }

    /// <summary>The latest module with kernels of the method's type, if it has this one; else the method by itself, with that module's options.</summary>
    /// <remarks>Call it under the lock, which it lets go of while it translates.</remarks>
    public LoadedKernel KernelOf(MethodInfo method)
    {
        while (true)
        {
            _device.RequireOpen();
            LoadedProgram? home = HomeOf(method);
            if (home?.Module.KernelOf(method) is >= 0 and int index)
            {
                return Rooted(home.Kernel(index), home);
            }
            KernelModule made = Unlocked(() => KernelModules.For(new KernelSpec(method, [], ClosureShape.Declared), home?.Manifest.Options));
            if (!_single.ContainsKey(made.Module))
            {
                LoadedProgram loaded = Unlocked(() => new LoadedProgram(_device, made.Module));
                if (_single.TryAdd(made.Module, loaded))
                {
                    LoadContexts.WhenUnloaded(made.Module.Context, () => UnloadSingle(made.Module));
                }
                else
                {
                    loaded.Unload();
                }
            }
            if (home == HomeOf(method))
            {
                return Rooted(_single[made.Module].Kernel(made.Index), home);
            }
        }
    }

    /// <summary>For when the device has closed, which unloads them.</summary>
    public void Forget()
    {
        lock (Gate)
        {
            _programs.Clear();
            _replaced.Clear();
            _single.Clear();
            Kernels.Forget();
        }
    }

    public LoadedProgram[] ToArray()
    {
        lock (Gate)
        {
            return _programs.ToArray();
        }
    }

    /// <summary>The programs, of which there must be one.</summary>
    public LoadedProgram[] Require()
    {
        _device.RequireOpen();
        return ToArray() is [_, ..] programs ? programs : throw new CudafyHostException("No module is loaded: call LoadModule first.");
    }

    public IEnumerator<LoadedProgram> GetEnumerator() => ToArray().AsEnumerable().GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    private LoadedProgram? HomeOf(MethodInfo method) =>
        _programs.Find(program => program.Module.KernelOf(method) >= 0)
        ?? _programs.FindLast(program => program.Module.HasKernelsBeside(method))
        ?? _replaced.FindLast(program => program.Module.HasKernelsBeside(method));

    private LoadedKernel Rooted(LoadedKernel kernel, LoadedProgram? home)
    {
        kernel.Root = home is not null && _programs.Contains(home) ? home : null;
        return kernel;
    }

    // Launches on other threads must not wait for the translator or a compiler.
    private T Unlocked<T>(Func<T> work)
    {
        Gate.Exit();
        try
        {
            return work();
        }
        finally
        {
            Gate.Enter();
        }
    }

    private void UnloadSingle(NativeModule module)
    {
        lock (Gate)
        {
            if (_single.Remove(module, out LoadedProgram? program))
            {
                Kernels.Forget();
                program.Unload();
            }
        }
    }

    private void UnloadSuperseded()
    {
        static IEnumerable<string> TypesOf(LoadedProgram program) => program.Module.KernelOrigins().Select(origin => $"{origin.Type}, {origin.Assembly}");
        HashSet<string> later = [.. _programs.SelectMany(TypesOf)];
        for (int i = _replaced.Count - 1; i >= 0; i--)
        {
            LoadedProgram program = _replaced[i];
            int count = later.Count;
            later.UnionWith(TypesOf(program));
            if (later.Count == count)
            {
                _replaced.RemoveAt(i);
                program.Unload();
            }
        }
    }
}
