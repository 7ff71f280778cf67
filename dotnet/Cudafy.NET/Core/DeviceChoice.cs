using System.Diagnostics;
using Cudafy.Interop;

namespace Cudafy.Host;

/// <summary>
/// Decides which device and emulator mode a request gets. The variables are read here, not by the native library,
/// which does not see what a program sets through <see cref="Environment"/>.
/// </summary>
internal static unsafe class DeviceChoice
{
    private static int _toldOfOpenCL;
    private static int _toldOfManagedMode;

    /// <summary>What CUDAFY_DEVICE names, if it is set.</summary>
    public static eGPUType? Override => Setting("CUDAFY_DEVICE") switch
    {
        "" => null,
        "cuda" => eGPUType.Cuda,
        "emulator" => eGPUType.Emulator,
        string other => throw new CudafyHostException($"CUDAFY_DEVICE is '{other}', but must be 'cuda' or 'emulator'."),
    };

    public static eGPUType Best => Override ?? (GpuCount() > 0 ? eGPUType.Cuda : eGPUType.Emulator);

    /// <summary>Why the native emulator cannot run, or null.</summary>
    public static string? EmulatorProblem => Native.cudafy_emulator_probe() == Status.Ok ? null : Native.LastError;

    /// <summary>Cuda or Emulator.</summary>
    public static eGPUType For(eGPUType requested)
    {
        if (requested is eGPUType.Cuda or eGPUType.Emulator)
        {
            eGPUType chosen = Override ?? requested;
            if (chosen == eGPUType.Emulator)
            {
                HeadStart.BeginForEmulator();
            }
            return chosen;
        }
        if (requested != eGPUType.OpenCL)
        {
            throw new CudafyHostException($"There is no device type {requested}.");
        }
        eGPUType best = Best;
        TellOnce(ref _toldOfOpenCL, $"OpenCL was asked for; using {(best == eGPUType.Cuda ? "CUDA" : "the emulator")} instead.");
        return best;
    }

    public static int GpuCount()
    {
        HeadStart.Begin();
        int count;
        Native.cudafy_device_count(eGPUType.Cuda, &count).Check();
        return count;
    }

    public static eEmulatorMode DefaultEmulatorMode()
    {
        string setting = Setting("CUDAFY_EMULATOR");
        eEmulatorMode mode = setting switch
        {
            "" or "fast" => eEmulatorMode.Fast,
            "check" => eEmulatorMode.Check,
            "managed" => eEmulatorMode.Managed,
            _ => throw new CudafyHostException($"CUDAFY_EMULATOR is '{setting}', but must be 'fast', 'check' or 'managed'."),
        };
        if (setting == "" && Debugger.IsAttached)
        {
            TellOnce(ref _toldOfManagedMode, "a debugger is attached, so the emulator runs kernels as C#. CUDAFY_EMULATOR=fast overrides that.");
            return eEmulatorMode.Managed;
        }
        // Checking was asked for by name, and must not quietly turn into something else.
        if (mode == eEmulatorMode.Fast && EmulatorProblem is string problem)
        {
            TellOnce(ref _toldOfManagedMode, $"the emulator runs kernels as C#, which is slow, since its compiler is missing: {problem}");
            return eEmulatorMode.Managed;
        }
        return mode;
    }

    // ToLowerInvariant loads the system's Unicode library, which takes 10 ms.
    private static string Setting(string variable)
    {
        string value = Environment.GetEnvironmentVariable(variable) ?? "";
        foreach (char letter in value)
        {
            if (!char.IsAsciiLetterLower(letter))
            {
                return value.ToLowerInvariant();
            }
        }
        return value;
    }

    private static void TellOnce(ref int told, string notice)
    {
        if (Interlocked.Exchange(ref told, 1) == 0)
        {
            Console.Error.WriteLine("Cudafy: " + notice);
        }
    }
}
