namespace Cudafy.Host;

// Loading and unloading modules.
public abstract partial class GPGPU
{
    // The module that each of the core's programs was loaded from. The programs' lock guards it.
    private readonly Dictionary<LoadedProgram, CudafyModule> _modules = [];
    private LoadedProgram? _current;

    /// <summary>The module that was last loaded or launched from, or null.</summary>
    public CudafyModule? CurrentModule
    {
        get
        {
            lock (Programs.Gate)
            {
                return _current is null ? null : _modules[_current];
            }
        }
    }

    /// <summary>The loaded modules, oldest first.</summary>
    public IEnumerable<CudafyModule> Modules
    {
        get
        {
            lock (Programs.Gate)
            {
                return Array.ConvertAll(Programs.ToArray(), program => _modules[program]);
            }
        }
    }

    private ProgramSet Programs => Core.Programs;

    /// <summary>
    /// Makes a module's kernels ready to launch, compiling it if the device lacks code for its current source.
    /// Device arrays stay. If loading fails, the earlier modules stay too.
    /// </summary>
    /// <param name="module">Later changes to it take effect when it is loaded again.</param>
    /// <param name="unload">Whether it replaces the earlier modules. If not, its kernels' names must be new.</param>
    public void LoadModule(CudafyModule module, bool unload = true)
    {
        ArgumentNullException.ThrowIfNull(module);
        Core.RequireOpen();
        // This may compile, so launches on other threads must not wait for it.
        var program = new LoadedProgram(Core, module.ForLoading(gpu: !Core.IsEmulator));
        lock (Programs.Gate)
        {
            try
            {
                if (!unload)
                {
                    RefuseClashes(module);
                }
            }
            catch (CudafyHostException)
            {
                program.Unload();
                throw;
            }
            if (unload && _modules.Count > 0)
            {
                UnloadModules();
            }
            Programs.Add(program);
            _modules[program] = module;
            _current = program;
        }
    }

    /// <summary>Reads a .cdfy file and loads it in place of the earlier modules.</summary>
    public void LoadModule(string filename) => LoadModule(CudafyModule.Deserialize(filename));

    /// <summary>Unloads <see cref="CurrentModule"/>, if there is one.</summary>
    public void UnloadModule()
    {
        lock (Programs.Gate)
        {
            if (_current is not null)
            {
                Unload(_current);
            }
        }
    }

    /// <summary>Waits for the module's kernels, then unloads it.</summary>
    public void UnloadModule(CudafyModule module)
    {
        ArgumentNullException.ThrowIfNull(module);
        lock (Programs.Gate)
        {
            Unload(Programs.FirstOrDefault(program => _modules[program] == module)
                ?? throw new CudafyHostException($"Module '{module.Name}' is not loaded."));
        }
    }

    /// <summary>Unloads all modules.</summary>
    public void UnloadModules()
    {
        lock (Programs.Gate)
        {
            while (Programs.ToArray() is [.., LoadedProgram last])
            {
                Unload(last);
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

    private void Unload(LoadedProgram program)
    {
        _modules.Remove(program);
        if (_current == program)
        {
            _current = Programs.LastOrDefault(other => other != program);
        }
        Programs.Unload(program);
    }

    private void NoteLaunch(LoadedKernel kernel)
    {
        if (_current != kernel.Root)
        {
            lock (Programs.Gate)
            {
                _current = _modules.ContainsKey(kernel.Root) ? kernel.Root : _current;
            }
        }
    }

    // Helpers and fields that two modules both pull in are no clash.
    private void RefuseClashes(CudafyModule module)
    {
        ModuleManifest manifest = module.Manifest;
        foreach (LoadedProgram other in Programs)
        {
            if (_modules[other] == module)
            {
                throw new CudafyHostException($"Module '{module.Name}' is loaded already.");
            }
            HashSet<string> kernels = [.. other.Functions.Where(function => function.IsKernel).Select(function => function.Name)];
            string? clash = Array.Find(manifest.Functions, function => function.IsKernel && kernels.Contains(function.Name))?.Name
                ?? Array.Find(manifest.Variables, mine => mine.IsMarked && Array.Exists(
                    other.Variables, theirs => theirs.IsMarked && theirs.Name == mine.Name && theirs.Origin.Type != mine.Origin.Type))?.Name;
            if (clash is not null)
            {
                throw new CudafyHostException($"Module '{module.Name}' has '{clash}', and so has the loaded module '{_modules[other].Name}'.");
            }
        }
    }

    private void ForgetModules()
    {
        lock (Programs.Gate)
        {
            _modules.Clear();
            _current = null;
        }
    }
}
