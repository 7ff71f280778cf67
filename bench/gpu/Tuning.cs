using System.Diagnostics;
using System.Runtime.InteropServices;

namespace Cudafy.Bench.Gpu;

/// <summary>Lets a kernel be tuned from a cold cache, and sees by the cache when that is over.</summary>
internal static partial class Tuning
{
    private static readonly TimeSpan Limit = TimeSpan.FromSeconds(15);
    private static readonly string Cache = Directory.CreateTempSubdirectory("cudafy-bench").FullName;

    /// <summary>Call before anything is compiled. The driver's own cache is left out too.</summary>
    public static void StartCold()
    {
        if (SetVariable("CUDAFY_CACHE_DIR", Cache, 1) != 0 || SetVariable("CUDA_CACHE_DISABLE", "1", 1) != 0)
            throw new InvalidOperationException("the environment could not be set");
        AppDomain.CurrentDomain.ProcessExit += (_, _) => Directory.Delete(Cache, recursive: true);
    }

    /// <summary>Launches back to back until a choice is made, and gives the seconds until all of them have ended.</summary>
    public static double Settle(Action launch)
    {
        int before = Choices();
        var clock = Stopwatch.StartNew();
        while (Environment.GetEnvironmentVariable("CUDAFY_TUNE") != "off" && Choices() == before && clock.Elapsed < Limit)
        {
            for (int i = 0; i < 20; i++)
                launch();
        }
        Driver.cuCtxSynchronize().Check();
        return clock.Elapsed.TotalSeconds;
    }

    private static int Choices() => Directory.GetFiles(Cache, "*.choice.entry").Length;

    // .NET keeps its own copy of the environment.
    [LibraryImport("libc", EntryPoint = "setenv", StringMarshalling = StringMarshalling.Utf8)]
    private static partial int SetVariable(string name, string value, int overwrites);
}
