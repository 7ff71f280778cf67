using System.Reflection;

namespace Cudafy;

/// <summary>Builds and finds the module of a whole assembly, which lies beside it as <c>Name.cdfy</c>.</summary>
public static class AssemblyExtensions
{
    /// <summary>Whether the assembly has a built module.</summary>
    public static bool HasCudafyModule(this Assembly assembly) => CudafyModule.HasCudafyModule(assembly);

    /// <summary>The assembly's built module.</summary>
    /// <exception cref="CudafyException">It has none.</exception>
    public static CudafyModule GetCudafyModule(this Assembly assembly) => CudafyModule.GetFromAssembly(assembly);

    /// <summary>Does what <c>cudafy build</c> does, and returns its warnings.</summary>
    /// <exception cref="CudafyCompileException">The module could not be built or written.</exception>
    public static string Cudafy(this Assembly assembly, eArchitecture arch = eArchitecture.sm_20)
    {
        ArgumentNullException.ThrowIfNull(assembly);
        try
        {
            var module = new CudafyModule(ModuleHandle.Build(Assemblies.FileOf(assembly), Architectures.Number(arch)));
            module.Serialize(Path.Combine(Assemblies.FolderOf(assembly), module.Name + CudafyModule.Extension));
            BuiltModule.Forget(assembly);
            return module.Manifest.HasImages ? "" : "No CUDA compiler could be used, so the module holds source alone.";
        }
        catch (CudafyException error) when (error is not CudafyCompileException)
        {
            throw new CudafyCompileException(error, error.Message);
        }
    }

    /// <summary>Like <see cref="Cudafy"/>, but false if it fails.</summary>
    public static bool TryCudafy(this Assembly assembly, eArchitecture arch = eArchitecture.sm_20) => assembly.TryCudafy(out _, arch);

    /// <summary>Like <see cref="Cudafy"/>, but false, with the reason, if it fails.</summary>
    public static bool TryCudafy(this Assembly assembly, out string messages, eArchitecture arch = eArchitecture.sm_20)
    {
        try
        {
            messages = assembly.Cudafy(arch);
            return true;
        }
        catch (CudafyCompileException error)
        {
            messages = error.Message;
            return false;
        }
    }
}
