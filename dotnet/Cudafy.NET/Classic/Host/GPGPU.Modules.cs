namespace Cudafy.Host;

// Loading and unloading modules.
public abstract partial class GPGPU
{
    private readonly List<LoadedProgram> _programs = [];
    private readonly KernelFinder _kernels;

    /// <summary>The module that was last loaded or launched from, or null.</summary>
    public CudafyModule? CurrentModule { get; private set; }

    /// <summary>The loaded modules, oldest first.</summary>
    public IEnumerable<CudafyModule> Modules => Programs.Select(program => program.Module);

    internal LoadedProgram[] Programs
    {
        get
        {
            lock (_programs)
            {
                return [.. _programs];
            }
        }
    }

    /// <summary>
    /// Makes a module's kernels ready to launch, compiling it if the device lacks code for its current source.
    /// Device arrays stay. If loading fails, the earlier modules stay too.
    /// </summary>
    /// <param name="module">Later changes to it take effect when it is loaded again.</param>
    /// <param name="unload">Whether it replaces the earlier modules. If not, its kernels' names must be new.</param>
    public void LoadModule(CudafyModule module, bool unload = true)
    {
        ArgumentNullException.ThrowIfNull(module);
        lock (_programs)
        {
            RequireOpen();
            if (!unload)
            {
                RefuseClashes(module);
            }
            var program = new LoadedProgram(this, module);
            if (unload && _programs.Count > 0)
            {
                UnloadModules();
            }
            _programs.Add(program);
            _kernels.Forget();
            CurrentModule = module;
        }
    }

    /// <summary>Reads a .cdfy file and loads it in place of the earlier modules.</summary>
    public void LoadModule(string filename) => LoadModule(CudafyModule.Deserialize(filename));

    /// <summary>Unloads <see cref="CurrentModule"/>, if there is one.</summary>
    public void UnloadModule()
    {
        lock (_programs)
        {
            if (CurrentModule is { } module && _programs.Exists(program => program.Module == module))
            {
                UnloadModule(module);
            }
        }
    }

    /// <summary>Waits for the module's kernels, then unloads it.</summary>
    public void UnloadModule(CudafyModule module)
    {
        ArgumentNullException.ThrowIfNull(module);
        lock (_programs)
        {
            LoadedProgram program = _programs.Find(loaded => loaded.Module == module)
                ?? throw new CudafyHostException($"Module '{module.Name}' is not loaded.");
            _programs.Remove(program);
            _kernels.Forget();
            if (CurrentModule == module)
            {
                CurrentModule = _programs.Count > 0 ? _programs[^1].Module : null;
            }
            program.Unload();
        }
    }

    /// <summary>Unloads all modules.</summary>
    public void UnloadModules()
    {
        lock (_programs)
        {
            while (_programs.Count > 0)
            {
                UnloadModule(_programs[^1].Module);
            }
        }
    }

    /// <summary>Whether a module of that name is loaded.</summary>
    public bool IsModuleLoaded(string moduleName) => Modules.Any(module => module.Name == moduleName);

    /// <summary>The names of the loaded modules' kernels.</summary>
    public IEnumerable<string> GetFunctionNames() =>
        Programs.SelectMany(program => program.Functions).Where(function => function.IsKernel).Select(function => function.Name);

    /// <summary>The names of the loaded modules' functions, constants and types.</summary>
    public IEnumerable<string> GetMemberNames() => Modules.SelectMany(module => module.GetMemberNames());

    /// <summary>Loads code of our own, which is not listed among <see cref="Modules"/> and stays until disposal.</summary>
    internal LoadedProgram LoadProgram(CudafyModule module) => new(this, module);

    internal void RequireModule()
    {
        RequireOpen();
        if (_programs.Count == 0)
        {
            throw new CudafyHostException("No module is loaded: call LoadModule first.");
        }
    }

    private void NoteLaunch(LoadedKernel kernel)
    {
        if (CurrentModule != kernel.UserModule && _programs.Count > 1)
        {
            lock (_programs)
            {
                CurrentModule = _programs.Contains(kernel.Program.Parent ?? kernel.Program) ? kernel.UserModule : CurrentModule;
            }
        }
    }

    // Helpers and fields that two modules both pull in are no clash.
    private void RefuseClashes(CudafyModule module)
    {
        ModuleManifest manifest = module.Manifest;
        foreach (LoadedProgram other in _programs)
        {
            if (other.Module == module)
            {
                throw new CudafyHostException($"Module '{module.Name}' is loaded already.");
            }
            HashSet<string> kernels = [.. other.Functions.Where(function => function.IsKernel).Select(function => function.Name)];
            string? clash = Array.Find(manifest.Functions, function => function.IsKernel && kernels.Contains(function.Name))?.Name
                ?? Array.Find(manifest.Variables, mine => mine.IsMarked && Array.Exists(
                    other.Variables, theirs => theirs.IsMarked && theirs.Name == mine.Name && theirs.Origin.Type != mine.Origin.Type))?.Name;
            if (clash is not null)
            {
                throw new CudafyHostException($"Module '{module.Name}' has '{clash}', and so has the loaded module '{other.Module.Name}'.");
            }
        }
    }

    private void ForgetModules()
    {
        lock (_programs)
        {
            _programs.Clear();
            _kernels.Forget();
            CurrentModule = null;
        }
    }
}
