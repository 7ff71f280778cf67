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
    /// <param name="unload">
    /// Whether it replaces the earlier modules for launches by name, and its [Cudafy] fields start afresh. If not, its
    /// kernels' names must be new, and loading it a second time does nothing.
    /// </param>
    public void LoadModule(CudafyModule module, bool unload = true)
    {
        ArgumentNullException.ThrowIfNull(module);
        Core.RequireOpen();
        Core.Calls.WaitForEarlier();
        if (!unload && Modules.Contains(module))
        {
            return;
        }
        // This may compile, so launches on other threads must not wait for it.
        var program = new LoadedProgram(Core, module.ForLoading(gpu: !Core.IsEmulator), restartsFields: unload);
        lock (Programs.Gate)
        {
            if (unload)
            {
                _modules.Clear();
            }
            else if (_modules.Any(other => other.Value == module || IsSame(other.Value, module)))
            {
                program.Unload();
                return;
            }
            else if (FindClash(module) is { } clash)
            {
                program.Unload();
                throw new CudafyHostException(clash);
            }
            _modules[program] = module;
            _current = program;
            Programs.Add(program, replaces: unload);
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

    // As when the program has asked for the module of its types once more.
    private static bool IsSame(CudafyModule loaded, CudafyModule module) =>
        loaded.Manifest.RequestedTypes is [_, ..] types && types.SequenceEqual(module.Manifest.RequestedTypes) &&
        loaded.Manifest.Options == module.Manifest.Options && loaded.SourceCode == module.SourceCode;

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
        if (kernel.Root is { } root && _current != root)
        {
            lock (Programs.Gate)
            {
                _current = _modules.ContainsKey(root) ? root : _current;
            }
        }
    }

    // Helpers and fields that two modules both pull in are no clash.
    private string? FindClash(CudafyModule module)
    {
        ModuleManifest manifest = module.Manifest;
        foreach (LoadedProgram other in Programs)
        {
            HashSet<string> kernels = [.. other.Functions.Where(function => function.IsKernel).Select(function => function.Name)];
            string? clash = Array.Find(manifest.Functions, function => function.IsKernel && kernels.Contains(function.Name))?.Name
                ?? Array.Find(manifest.Variables, mine => mine.IsMarked && Array.Exists(
                    other.Manifest.Variables, theirs => theirs.IsMarked && theirs.Name == mine.Name && theirs.Origin.Type != mine.Origin.Type))?.Name;
            if (clash is not null)
            {
                return $"Module '{module.Name}' has '{clash}', and so has the loaded module '{_modules[other].Name}'.";
            }
        }
        return null;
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
