using System.Collections.Concurrent;
using Cudafy.Compilers;
using Cudafy.Host;
using Cudafy.Translator;

namespace Cudafy.Tests;

/// <summary>The device that the suite runs on: the one that CUDAFY_DEVICE names, else the best there is.</summary>
public static class TestDevice
{
    private static readonly ConcurrentDictionary<string, Lazy<GPGPU>> Shared = new();
    private static readonly Lazy<bool> HasCompiler = new(() => NvccCompilerOptions.Createx64().TryTest());

    /// <summary>Keeping the best device open also keeps a GPU's context, which is slow to start.</summary>
    public static bool IsGpu { get; } = CudafyHost.GetBestDevice() is CudaGPU;

    public static string? ForcedCompiler => Environment.GetEnvironmentVariable("CUDAFY_COMPILER");

    public static bool CompilesWithClang => ForcedCompiler == "clang";

    /// <summary>For a test of what only native code does.</summary>
    public static void SkipIfManaged(GPGPU gpu, string reason) => Assert.SkipWhen(gpu is EmulatedGPU { Mode: eEmulatorMode.Managed }, reason);

    /// <summary>For a test that C# cannot stand in for, where the emulator has no compiler to fall back on.</summary>
    public static void RequireNativeCode(string need) => Assert.SkipWhen(!IsGpu && Device.EmulatorProblem is not null, $"{need} needs the emulator's compiler.");

    /// <summary>For a test of compiled code. CI installs a compiler, so there its absence is a failure.</summary>
    public static void RequireCompiler() =>
        Assert.SkipUnless(Environment.GetEnvironmentVariable("CI") is not null || HasCompiler.Value, "There is no CUDA compiler.");

    /// <summary>A device of the test's own, to dispose afterwards.</summary>
    public static GPGPU Create() => IsGpu ? new CudaGPU() : new EmulatedGPU();

    /// <summary>A device of the test's own, with a module loaded.</summary>
    public static GPGPU Create(CudafyModule module)
    {
        GPGPU gpu = Create();
        gpu.LoadModule(module);
        return gpu;
    }

    /// <summary>A device with the types' kernels loaded. Tests share it, so they must not load, unload or free all.</summary>
    public static GPGPU With(params Type[] types) =>
        Shared.GetOrAdd(string.Join(',', types.Select(type => type.FullName)), _ => new(() => Create(Translate(types)))).Value;

    /// <summary>Compiling is left to loading, so a run on the emulator starts no CUDA compiler.</summary>
    public static CudafyModule Translate(params Type[] types) => CudafyTranslator.Cudafy(eArchitecture.Emulator, types);
}
