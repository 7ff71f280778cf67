using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Cudafy.Interop;
using Cudafy.Translator;

namespace Cudafy.Host;

/// <summary>
/// The driver takes some 300 ms to start. One thread starts it while the program gets its module, and another has .NET
/// compile the way to the first launch meanwhile. Neither creates a context.
/// </summary>
internal static class HeadStart
{
    private const BindingFlags Declared =
        BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;

    private static readonly object StartingDriver = new();
    private static int _begun;
    private static int _begunForEmulator;
    private static bool _exiting;

    /// <summary>Call when the program shows that it may want a GPU.</summary>
    public static void Begin()
    {
        if (Interlocked.Exchange(ref _begun, 1) == 0 && Environment.ProcessorCount > 1 &&
            !"emulator".Equals(Environment.GetEnvironmentVariable("CUDAFY_DEVICE"), StringComparison.OrdinalIgnoreCase))
        {
            InBackground(StartDriver);
        }
    }

    /// <summary>The emulator starts at once, which leaves time only for the first dynamic call and the launch.</summary>
    public static void BeginForEmulator()
    {
        if (Interlocked.Exchange(ref _begunForEmulator, 1) == 0 && Environment.ProcessorCount > 1)
        {
            InBackground(() =>
            {
                DynamicLauncher.WarmUp();
                Compile(
                    typeof(LoadedKernel), typeof(KernelFinder), typeof(ElementType), typeof(ArrayShape), typeof(Argument),
                    typeof(DevicePtrEx), typeof(LoadedProgram));
            });
        }
    }

    /// <summary>Compiles types in the order in which a program needs them.</summary>
    public static void CompileAhead()
    {
        Compile(
            typeof(CudafyTranslator), typeof(Caller), typeof(ModuleRequest), typeof(BuiltModule), typeof(Assemblies), typeof(ModuleHandle),
            typeof(WireReader), typeof(WireWriter), typeof(CodeOptions), typeof(ModuleManifest), typeof(Native), typeof(GPGPU),
            typeof(LoadedProgram), typeof(LoadedKernel), typeof(StaticFields), typeof(KernelFinder), typeof(ManifestFunction),
            typeof(ManifestOrigin), typeof(ManifestParameter), typeof(ManifestValueType), typeof(ElementType), typeof(ArrayShape),
            typeof(DevicePtrEx), typeof(CUDevicePtrEx), typeof(LaunchShape), typeof(Argument), typeof(dim3),
            typeof(DeviceHandle.Marshaller), typeof(CudafyModule), typeof(DynamicLauncher));
        DynamicLauncher.WarmUp();
    }

    private static void InBackground(Action work) => new Thread(() =>
    {
        try
        {
            work();
        }
        catch (Exception)
        {
            // This only saves time. If the program needs what failed, it meets the same error on its own thread.
        }
    })
    { IsBackground = true, Name = "Cudafy start" }.UnsafeStart();

    private static void StartDriver()
    {
        AppDomain.CurrentDomain.ProcessExit += WaitForDriver;
        try
        {
            lock (StartingDriver)
            {
                if (!_exiting && NativeLibrary.TryLoad("libcuda.so.1", out _))
                {
                    InBackground(CompileAhead);
                    DeviceChoice.GpuCount();
                }
            }
        }
        finally
        {
            AppDomain.CurrentDomain.ProcessExit -= WaitForDriver;
        }
    }

    // The process must not unload the driver while that is starting.
    private static void WaitForDriver(object? sender, EventArgs e)
    {
        lock (StartingDriver)
        {
            _exiting = true;
        }
    }

    private static void Compile(params Type[] types)
    {
        foreach (Type type in types)
        {
            foreach (MemberInfo member in type.GetMembers(Declared))
            {
                if (member is MethodInfo { Attributes: var attributes } import && (attributes & MethodAttributes.PinvokeImpl) != 0)
                {
                    Marshal.Prelink(import);
                }
                else if (member is MethodBase { IsAbstract: false, ContainsGenericParameters: false } method)
                {
                    RuntimeHelpers.PrepareMethod(method.MethodHandle);
                }
            }
        }
    }
}
