namespace Cudafy.Host;

/// <summary>
/// The driver takes some 300 ms to start, and a program's first dynamic call tens. Each gets a thread while the program
/// gets its module. Neither creates a context.
/// </summary>
internal static class HeadStart
{
    private static readonly object StartingDriver = new();
    private static int _driverBegun;
    private static int _binderBegun;
    private static bool _exiting;

    /// <summary>Call when the program shows that it will launch.</summary>
    /// <param name="startDriver">Whether it may want a GPU, and has other work to do before it asks for one.</param>
    public static void Begin(bool startDriver)
    {
        if (Environment.ProcessorCount == 1)
        {
            return;
        }
        if (startDriver && Interlocked.Exchange(ref _driverBegun, 1) == 0)
        {
            InBackground(StartDriver);
        }
        if (Interlocked.Exchange(ref _binderBegun, 1) == 0)
        {
            InBackground(DynamicLauncher.WarmUp);
        }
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
                if (!_exiting && DeviceChoice.For(eGPUType.Cuda) == eGPUType.Cuda)
                {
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
}
