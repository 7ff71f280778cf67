using System.Reflection;
using Cudafy.Interop;

namespace Cudafy.Translator;

/// <summary>One call for the module of some types: takes it from a built module, from its file, or from the translator.</summary>
internal sealed class ModuleRequest
{
    private readonly Type[] _types;
    private readonly CompileProperties[] _targets;
    private readonly Type? _last;

    internal ModuleRequest(Type?[]? types, CompileProperties[] targets)
    {
        List<Type> distinct = [];
        foreach (Type? type in types ?? [])
        {
            if (type is not null && !distinct.Contains(type))
            {
                distinct.Add(type);
            }

            _last = type ?? _last;
        }

        // The last type names the module, so it stays last even if it came before.
        if (_last is not null && distinct.Remove(_last))
        {
            distinct.Add(_last);
        }

        _types = distinct.ToArray();
        _targets = targets;
        foreach (CompileProperties target in targets)
        {
            CudafyTranslator.Language = CompilerHelper.GetLanguage(target.Architecture);
        }
    }

    internal CudafyModule Get() => Complete(FromBuiltModule(), useFile: false);

    internal CudafyModule GetCached() => Complete(FromBuiltModule(), useFile: true);

    internal CudafyModule Translate()
    {
        CompileProperties? first = _targets.Length > 0 ? _targets[0] : null;
        string[] folders = [.. ProgramSettings.IncludeFolders(_last?.Assembly, first?.WorkingDirectory), first?.IncludeDirectoryPath ?? ""];
        return Describe(_last is null ? new CudafyModule() : new CudafyModule(Translation.OfTypes(_types, folders)));
    }

    private static bool IsWhole(CudafyModule module)
    {
        foreach (ManifestDeferredKernel kernel in module.Manifest.Deferred)
        {
            if (!kernel.IsGeneric)
            {
                return false;
            }
        }

        return true;
    }

    // A built module holds what its own kernels use of other assemblies, but never their kernels or unused fields.
    private static bool NeedsOwnModule(Type type, NativeModule module)
    {
        foreach (MemberInfo member in type.GetMembers(NativeModule.DeclaredStatics))
        {
            eCudafyType? mark = member.GetCustomAttribute<CudafyAttribute>()?.CudafyType ?? member.GetCustomAttribute<CudafyDummyAttribute>()?.CudafyType;
            bool needs = member switch
            {
                Type nested => NeedsOwnModule(nested, module),
                MethodInfo method => mark is eCudafyType.Auto or eCudafyType.Global && method.ReturnType == typeof(void),
                FieldInfo field => mark is not null && !field.IsLiteral &&
                    !Array.Exists(module.Manifest.Variables, variable => module.ResolveField(variable) == field),
                _ => false,
            };
            if (needs)
            {
                return true;
            }
        }

        return false;
    }

    private CudafyModule Complete(CudafyModule? built, bool useFile)
    {
        if (built is not null && IsWhole(built))
        {
            AddImages(built);
            return built;
        }

        CudafyModule? saved = useFile ? FromFile() : null;
        CudafyModule module = saved ?? Translate();
        bool compiled = AddImages(module);
        if (useFile && (saved is null || compiled))
        {
            module.TrySerialize();
        }

        if (built is not null && built.Manifest.HasImages && !module.Manifest.HasImages && Array.Exists(_targets, target => target.Compiles))
        {
            module.GpuFallback = built;
        }

        return module;
    }

    private CudafyModule? FromBuiltModule()
    {
        if (_targets is [{ Compiles: true }])
        {
            Host.HeadStart.Begin(startDriver: true);
        }

        foreach (Type type in _types)
        {
            if (type.IsConstructedGenericType)
            {
                return null;
            }
        }

        Assembly? tried = null;
        for (int i = _types.Length - 1; i >= 0; i--)
        {
            Assembly assembly = _types[i].Assembly;
            if (assembly != tried && BuiltModule.Of(tried = assembly)?.SelectTypes(_types) is { } module && Covers(module, assembly))
            {
                return Describe(new CudafyModule(module));
            }
        }

        return null;
    }

    private bool Covers(NativeModule module, Assembly builtFrom)
    {
        foreach (Type type in _types)
        {
            if (type.Assembly != builtFrom && NeedsOwnModule(type, module))
            {
                return false;
            }
        }

        return true;
    }

    private CudafyModule? FromFile()
    {
        // A module is code, and only those who may replace the assembly are trusted with that.
        if (Path.GetRelativePath(Assemblies.FolderOf(_last!.Assembly), ".") != ".")
        {
            return null;
        }

        CudafyModule? module = CudafyModule.TryReadFor(_last, _last.Name + CudafyModule.Extension, out _);
        return module?.Manifest is { RequestedTypes: [string only] } manifest && only == CudafyModule.RequestName(_last) &&
            manifest.Options == manifest.ProgramOptions && module.TryVerifyChecksums()
            ? module
            : null;
    }

    // Gives the module its name, its options and a source for each target.
    private CudafyModule Describe(CudafyModule module)
    {
        if (_last is null)
        {
            return module;
        }

        CodeOptions programOptions = BuiltModule.OptionsFor(_last.Assembly);
        CodeOptions options = programOptions;
        foreach (CompileProperties target in _targets)
        {
            options = target.Override(options);
        }

        var names = new string[_types.Length];
        for (int i = 0; i < names.Length; i++)
        {
            names[i] = CudafyModule.RequestName(_types[i]);
        }

        module.SetIdentity(_last.Name, names, programOptions);
        module.SetOptions(options, _targets.Length > 0 ? _targets[0].WorkingDirectory : null);
        if (_targets.Length > 1)
        {
            RepeatSource(module);
        }

        return module;
    }

    private void RepeatSource(CudafyModule module)
    {
        string source = module.SourceCode!;
        module.SetSources(Array.ConvertAll(_targets, target => new SourceCodeFile(source, eLanguage.Cuda, target.Architecture)));
    }

    // True if any was added.
    private bool AddImages(CudafyModule module)
    {
        bool added = false;
        for (int i = 0; i < _targets.Length && _last is not null; i++)
        {
            if (_targets[i].Compiles)
            {
                added |= _targets.Length == 1
                    ? module.AddImage(_targets[i], ImagePolicy.IfMissing)
                    : module.AddImage(_targets[i], added ? ImagePolicy.Add : ImagePolicy.Replace, sourceId: module.Sources[i].ID);
            }
        }

        return added;
    }
}
