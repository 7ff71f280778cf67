using System.Diagnostics.CodeAnalysis;
using System.Reflection;
using Cudafy.Interop;

namespace Cudafy;

/// <summary>Kernels as CUDA C and as compiled code, with a description of what they take.</summary>
public partial class CudafyModule
{
    internal const string Extension = NativeModule.Extension;

    private readonly object _gate = new();
    private NativeModule _module;
    private string? _workingDirectory;
    private bool _sourceEdited;

    /// <summary>Creates an empty module, to be given source and members by hand.</summary>
    public CudafyModule()
        : this(ModuleHandle.Create())
    {
    }

    internal CudafyModule(ModuleHandle handle)
        : this(new NativeModule(handle, []))
    {
    }

    internal CudafyModule(NativeModule module) => _module = module;

    /// <summary>The name under which <see cref="Serialize()"/> saves the module.</summary>
    public string Name
    {
        get => Contents.Name;
        set => SetIdentity(value, Contents.RequestedTypes, Contents.ProgramOptions);
    }

    /// <summary>Free for the program's own use.</summary>
    public object? Tag { get; set; }

    /// <summary>Kept for old programs. Kernels can always print.</summary>
    public bool CanPrint { get; set; } = true;

    /// <summary>Kept for old programs. The compiler never opens a window.</summary>
    public bool SuppressWindow { get; set; } = true;

    /// <summary>The milliseconds that <see cref="Compile(eGPUCompiler, bool, eCudafyCompileMode)"/> gives nvcc.</summary>
    public int TimeOut { get; set; } = 60000;

    /// <summary>Where included files are looked for first: the current directory if unset or missing.</summary>
    [AllowNull]
    public string WorkingDirectory
    {
        get => Directory.Exists(_workingDirectory) ? _workingDirectory : Environment.CurrentDirectory;
        set => _workingDirectory = value;
    }

    /// <summary>Always <see cref="ePlatform.x64"/>.</summary>
    public ePlatform CurrentPlatform => ePlatform.x64;

    /// <summary>How floating-point arithmetic is compiled. A change takes effect at the next <c>LoadModule</c>.</summary>
    public eFloatMode FloatMode
    {
        get => Contents.Options.FloatMode;
        set => SetOptions(Contents.Options with { FloatMode = value }, null);
    }

    /// <summary>Whether indices, slices and integer divisions are checked, as they are by default.</summary>
    public bool Checks
    {
        get => Contents.Options.Checks;
        set => SetOptions(Contents.Options with { Checks = value }, null);
    }

    /// <summary>Whether the code is compiled for a debugger: unoptimised, with checks and line information.</summary>
    public bool GenerateDebug
    {
        get => Contents.Options.Debug;
        set => SetOptions(Contents.Options with { Debug = value }, null);
    }

    /// <summary>Whether profilers and compute-sanitizer can show the lines of the program's source.</summary>
    public bool GenerateLineInfo
    {
        get => Contents.Options.LineInfo;
        set => SetOptions(Contents.Options with { LineInfo = value }, null);
    }

    /// <summary>
    /// The built form of this module, which lacks the kernels that its build deferred.
    /// It is set when there was no compiler for the whole.
    /// </summary>
    internal CudafyModule? GpuFallback { get; set; }

    /// <summary>The module with all that the program has changed.</summary>
    internal NativeModule Snapshot
    {
        get
        {
            lock (_gate)
            {
                if (_sourceEdited || _functions is not null || _constants is not null)
                {
                    ApplyEdits();
                }

                return _module;
            }
        }
    }

    /// <summary>Without the changes to members, which the program may be half-way through.</summary>
    internal NativeModule LastSnapshot => _module;

    internal ModuleManifest Manifest
    {
        get
        {
            lock (_gate)
            {
                return Snapshot.Manifest;
            }
        }
    }

    private ModuleManifest Contents
    {
        get
        {
            lock (_gate)
            {
                return _module.Manifest;
            }
        }
    }

    private Assembly[] Context
    {
        get => _module.Context;
        set => _module = new NativeModule(_module.Handle, value, _module.FilePath);
    }

    /// <summary>Drops the members, the compiled code and the options. The source stays.</summary>
    public void Reset()
    {
        Edit(ModuleEdit.Reset, new WireWriter());
        _functions?.Clear();
        _constants?.Clear();
        _types?.Clear();
        _listed.Clear();
        CompilerOptionsList.Clear();
    }

    /// <summary>The module for a device to load, which later edits leave alone.</summary>
    internal NativeModule ForLoading(bool gpu)
    {
        lock (_gate)
        {
            if (!Manifest.HasImages && gpu && GpuFallback is { } fallback)
            {
                (_module, GpuFallback) = (new NativeModule(fallback._module.Handle, Context, _module.FilePath), null);
                (_functions, _constants) = (null, null);
                _listed.Clear();
            }

            _module.Handle.IsLoaded = true;
            return _module;
        }
    }

    internal void SetIdentity(string name, string[] requestedTypes, CodeOptions programOptions)
    {
        lock (_gate)
        {
            _module = _module.WithIdentity(name, requestedTypes, programOptions);
        }
    }

    internal void SetOptions(CodeOptions options, string? workingDirectory)
    {
        lock (_gate)
        {
            (_module, GpuFallback) = (_module.WithOptions(options, workingDirectory), null);
        }
    }

    private void ApplyEdits()
    {
        if (ApplyMemberEdits() | _sourceEdited)
        {
            Edit(ModuleEdit.IncludeFolders, new WireWriter().Texts(_module.IncludeFolders(_workingDirectory)));
            Edit(ModuleEdit.ReadSignatures, new WireWriter());
            _sourceEdited = false;
        }
    }

    private void Edit(ModuleEdit edit, WireWriter request)
    {
        lock (_gate)
        {
            (_module, GpuFallback) = (_module.Edited(edit, request), null);
        }
    }
}
