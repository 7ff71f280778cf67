using System.Text;
using Cudafy.Interop;

namespace Cudafy;

// Modules of code that was written in CUDA C.
public partial class CudafyModule
{
    /// <summary>
    /// Makes a module of the kernels and variables in a <c>.cu</c>, <c>.ptx</c>, <c>.cubin</c> or <c>.fatbin</c> file.
    /// Host code in CUDA C is ignored. The module keeps a copy of the file and of those that it includes.
    /// </summary>
    /// <param name="path">The file. Only CUDA C can run on the emulator.</param>
    /// <param name="compilerArguments">In nvcc's spelling, such as <c>-DSIZE=16 -Iinclude -arch=sm_80</c>.</param>
    /// <exception cref="CudafyCompileException">The device code does not compile, or has no kernel.</exception>
    /// <exception cref="CudafyException">The file is missing, damaged or of another kind.</exception>
    public static unsafe CudafyModule FromFile(string path, string? compilerArguments = null)
    {
        ArgumentNullException.ThrowIfNull(path);
        nint module;
        Native.cudafy_module_from_file(path, compilerArguments, &module).Check();
        return new CudafyModule(new ModuleHandle(module));
    }

    /// <summary>As <see cref="FromFile"/>, for CUDA C or PTX. Included files are sought in the current directory.</summary>
    public static CudafyModule FromSource(string source, string? compilerArguments = null)
    {
        ArgumentNullException.ThrowIfNull(source);
        return FromCode(Encoding.UTF8.GetBytes(source), compilerArguments);
    }

    /// <summary>
    /// As <see cref="FromSource"/>, for the rest of a stream, such as an embedded resource, that holds any of the
    /// kinds of file that <see cref="FromFile"/> takes. The stream stays open.
    /// </summary>
    public static CudafyModule FromStream(Stream stream, string? compilerArguments = null)
    {
        ArgumentNullException.ThrowIfNull(stream);
        using var bytes = new MemoryStream();
        stream.CopyTo(bytes);
        return FromCode(bytes.ToArray(), compilerArguments);
    }

    private static unsafe CudafyModule FromCode(byte[] code, string? compilerArguments)
    {
        nint module;
        fixed (byte* bytes = code)
        {
            Native.cudafy_module_from_code(bytes, (nuint)code.Length, compilerArguments, &module).Check();
        }

        return new CudafyModule(new ModuleHandle(module));
    }
}
