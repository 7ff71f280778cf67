using System.Runtime.CompilerServices;
using Cudafy.Interop;

namespace Cudafy.Host;

/// <summary>When the program ends, has the GPUs that are still open print the faults that no call waited for.</summary>
internal static class ExitReport
{
    private static readonly ConditionalWeakTable<DeviceHandle, object?> Devices = [];

    static ExitReport() => AppDomain.CurrentDomain.ProcessExit += (_, _) =>
    {
        foreach (KeyValuePair<DeviceHandle, object?> device in Devices)
        {
            Native.cudafy_bridge_report_at_exit(device.Key);
        }
    };

    public static void Watch(DeviceHandle device) => Devices.Add(device, null);
}
