using System.Reflection;
using System.Security;
using Cudafy.Interop;

namespace Cudafy;

// Reading and writing .cdfy files.
public partial class CudafyModule
{
    private bool WasRead { get; init; }

    /// <summary>Reads the file that is named after the calling type.</summary>
    [DynamicSecurityMethod]
    public static CudafyModule Deserialize()
    {
        Type caller = Caller.Type();
        return ReadFor(caller, caller.Name);
    }

    /// <summary>Reads the file of that name, or else the one with <c>.cdfy</c> appended.</summary>
    /// <exception cref="CudafyException">The file is missing or damaged.</exception>
    public static CudafyModule Deserialize(string filename)
    {
        ArgumentException.ThrowIfNullOrEmpty(filename);
        string path = Path.GetFullPath(FindFile(filename));
        return new CudafyModule(new NativeModule(ModuleHandle.Read(path), [], path)) { WasRead = true };
    }

    /// <summary>Reads a module from the rest of the stream, and leaves the stream open.</summary>
    public static CudafyModule Deserialize(Stream stream)
    {
        ArgumentNullException.ThrowIfNull(stream);
        return new CudafyModule(ModuleHandle.Read(stream)) { WasRead = true };
    }

    /// <summary>Reads the file that is named after the calling type; null if that fails.</summary>
    [DynamicSecurityMethod]
    public static CudafyModule? TryDeserialize() => Caller.TryType() is { } caller ? TryReadFor(caller, caller.Name, out _) : null;

    /// <summary>Reads a module; null if that fails.</summary>
    [DynamicSecurityMethod]
    public static CudafyModule? TryDeserialize(string filename) => TryReadFor(Caller.TryType(), filename, out _);

    /// <summary>Reads a module; null, with the reason, if that fails.</summary>
    [DynamicSecurityMethod]
    public static CudafyModule? TryDeserialize(string filename, out string errorMsg) =>
        TryReadFor(Caller.TryType(), filename, out errorMsg);

    /// <summary>Deletes a module's file, and tells whether there was one.</summary>
    public static bool Clean(string filename)
    {
        string path = FindFile(filename);
        bool exists = File.Exists(path);
        if (exists)
        {
            File.Delete(path);
        }

        return exists;
    }

    /// <summary>Whether the calling assembly has a built module, beside it or embedded.</summary>
    [DynamicSecurityMethod]
    public static bool HasCudafyModuleInAssembly() => HasCudafyModule(Caller.Type().Assembly);

    /// <summary>Whether the assembly has a built module, beside it or embedded.</summary>
    public static bool HasCudafyModule(Assembly assembly)
    {
        ArgumentNullException.ThrowIfNull(assembly);
        return BuiltModule.Exists(assembly);
    }

    /// <summary>The calling assembly's built module.</summary>
    [DynamicSecurityMethod]
    public static CudafyModule GetFromAssembly() => GetFromAssembly(Caller.Type().Assembly);

    /// <summary>The assembly's built module.</summary>
    /// <exception cref="CudafyException">It has none.</exception>
    public static CudafyModule GetFromAssembly(Assembly assembly)
    {
        ArgumentNullException.ThrowIfNull(assembly);
        string name = Assemblies.NameOf(assembly);
        NativeModule module = BuiltModule.Read(assembly) ?? throw new CudafyException(
            $"There is no {name}{Extension} beside assembly {name} or embedded in it. `cudafy build` makes one.");
        return module.Manifest is { IsBuilt: true, HasMembers: false, Deferred: [] }
            ? throw new CudafyException($"The kernels of {name} could not be built as one module, as the build warned. Use CudafyTranslator.Cudafy(types).")
            : new CudafyModule(module) { WasRead = true };
    }

    /// <summary>The calling assembly's built module, or null.</summary>
    [DynamicSecurityMethod]
    public static CudafyModule? TryGetFromAssembly() => TryGetFromAssembly(Caller.Type().Assembly);

    /// <summary>The assembly's built module, or null.</summary>
    public static CudafyModule? TryGetFromAssembly(Assembly assembly)
    {
        try
        {
            return GetFromAssembly(assembly);
        }
        catch (CudafyException)
        {
            return null;
        }
    }

    /// <summary>Writes <c>Name.cdfy</c> in the current directory. A built module of that name is left as it is.</summary>
    public void Serialize() => Serialize(Name.EndsWith(Extension, StringComparison.Ordinal) ? Name : Name + Extension);

    /// <summary>Writes the file, with <c>.cdfy</c> appended to a name without an extension. A built module is left as it is.</summary>
    /// <exception cref="CudafyException">The file cannot be written. An older one is unharmed.</exception>
    public void Serialize(string filename)
    {
        ArgumentException.ThrowIfNullOrEmpty(filename);
        Native.cudafy_module_write_file(Snapshot.Handle, Path.GetFullPath(Path.HasExtension(filename) ? filename : filename + Extension)).Check();
    }

    /// <summary>Writes the module to the stream, and leaves the stream open.</summary>
    public void Serialize(Stream stream)
    {
        ArgumentNullException.ThrowIfNull(stream);
        stream.Write(Snapshot.Handle.ToFile());
    }

    /// <summary>Like <see cref="Serialize()"/>, but false if the file cannot be written.</summary>
    public bool TrySerialize()
    {
        try
        {
            Serialize();
            return true;
        }
        catch (Exception error) when (IsFileError(error))
        {
            return false;
        }
    }

    /// <summary>A copy, as if the module were written and read back.</summary>
    public CudafyModule Clone() => new(new NativeModule(ModuleHandle.Read(Snapshot.Handle.ToFile()), Context)) { WasRead = true };

    /// <summary>How a module records a type that it was asked for.</summary>
    internal static string RequestName(Type type) => type.ToString() + ", " + Assemblies.NameOf(type.Assembly);

    internal static CudafyModule? TryReadFor(Type? caller, string filename, out string errorMsg)
    {
        try
        {
            errorMsg = "";
            return ReadFor(caller, filename);
        }
        catch (Exception error) when (IsFileError(error))
        {
            errorMsg = error.Message;
            return null;
        }
    }

    private static bool IsFileError(Exception error) =>
        error is CudafyException or IOException or UnauthorizedAccessException or ArgumentException;

    // Files are named after types without their namespaces, so the one that a type finds may be another's.
    private static CudafyModule ReadFor(Type? caller, string filename)
    {
        CudafyModule module = Deserialize(filename);
        if (caller is null)
        {
            return module;
        }

        module.Context = [caller.Assembly];
        if (filename != caller.Name)
        {
            return module;
        }

        ModuleManifest manifest = module.Manifest;
        bool isAnothers = manifest.IsBuilt
            ? Array.Exists(manifest.Functions, function => function.Origin.Type == caller.FullName &&
                function.TypeArguments.Length == 0 && function.Name != function.SourceName)
            : manifest.RequestedTypes is [.., string last] && IsNamesake(last, caller) &&
                Array.IndexOf(manifest.RequestedTypes, RequestName(caller)) < 0;
        return isAnothers ? throw new CudafyException($"{module._module.FilePath} is not the module of {caller} alone.") : module;
    }

    private static bool IsNamesake(string requested, Type type) =>
        ("." + requested.Replace('+', '.')).Contains($".{type.Name}, ", StringComparison.Ordinal);

    // The name as given may be that of the program itself.
    private static string FindFile(string filename) =>
        File.Exists(filename) ? IsProgram(filename) ? filename + Extension : filename
        : filename.EndsWith(Extension, StringComparison.Ordinal) ? filename : filename + Extension;

    private static bool IsProgram(string path)
    {
        using FileStream file = File.OpenRead(path);
        return !path.EndsWith(Extension, StringComparison.Ordinal) && file.ReadByte() is 0x7F or 'M' or '#';
    }
}
