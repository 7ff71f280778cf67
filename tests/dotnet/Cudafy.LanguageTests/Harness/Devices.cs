using System.Collections.Concurrent;
using Cudafy.Host;
using Cudafy.Translator;

namespace Cudafy.LanguageTests;

/// <summary>Modules and devices, as every test of this suite wants them.</summary>
internal static class Devices
{
    private static readonly ConcurrentDictionary<(Type Kernels, bool Checks), GPGPU> Loaded = new();

    public static bool IsGpu { get; } = CudafyHost.GetBestDevice() is CudaGPU;

    /// <summary>A device that tests share, with a class of fixtures/language/kernels loaded.</summary>
    public static GPGPU Shared(string build, string type, bool checks = true) =>
        Loaded.GetOrAdd((FixtureCatalog.Class($"Language.Kernels.{build}", type), checks), key => With(Translate(key.Kernels, key.Checks)));

    /// <summary>Starts no compiler.</summary>
    public static CudafyModule Translate(Type kernels, bool checks = true)
    {
        CudafyModule module = CudafyTranslator.Translate(eArchitecture.Unknown, kernels);
        module.FloatMode = eFloatMode.Exact;
        module.Checks = checks;
        return module;
    }

    /// <summary>A device of its own, so that tests can run side by side.</summary>
    public static GPGPU With(CudafyModule module)
    {
        GPGPU gpu = IsGpu ? new CudaGPU() : new EmulatedGPU();
        gpu.LoadModule(module);
        return gpu;
    }

    public static void CompileForAGpu(CudafyModule module)
    {
        try
        {
            module.Compile(new CompileProperties { TimeOut = 600_000 });
        }
        catch (CudafyCompileException error) when (error.Message.StartsWith("No CUDA compiler", StringComparison.Ordinal) && Environment.GetEnvironmentVariable("CI") != "true")
        {
            Assert.Skip("No CUDA compiler is installed.");
        }

        Assert.True(module.HasPTX);

        // Fixtures do compare bytes with -1, divide floats by 0 and fill arrays that nothing reads.
        // An atomic on a local is behind a test that nvcc folds too late, and NVRTC 12.0's isnan gives an int.
        // NVRTC 12.9 calls sm_70 deprecated, and has no option against that.
        Assert.DoesNotMatch("(?m)^(?!.*(pointless comparison|never used|division by zero|atomic on local memory|to \"__nv_bool|Architectures prior)).*warning[ :]", module.CompilerOutput);
    }
}
