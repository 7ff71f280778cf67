using System.Runtime.CompilerServices;

namespace Cudafy.Host;

/// <summary>Copies class instances to a device, for kernels that take them.</summary>
public static class DeviceClassHelper
{
    private static readonly ConditionalWeakTable<GPGPU, ResidentObjects> Residents = [];

    /// <summary>
    /// Copies an instance or an array, with all that it refers to, and returns the handle to launch with.
    /// What is on the device already is not copied again, until <see cref="GPGPU.FreeAll"/> has freed it.
    /// </summary>
    public static object CreateDeviceObject<T>(GPGPU gpu, T hostObject)
    {
        ArgumentNullException.ThrowIfNull(hostObject);
        return ResidentOn(gpu).Copy(hostObject).Token!;
    }

    /// <summary>The handle of an object that was copied, directly or as part of another; otherwise null.</summary>
    public static object? TryGetDeviceObjectFromHostObject(GPGPU gpu, object hostObject) =>
        TryGetDeviceMemoryFromHostObject(gpu, hostObject)?.Token;

    /// <summary>The memory of an object that was copied, directly or as part of another; otherwise null.</summary>
    public static DevicePtrEx? TryGetDeviceMemoryFromHostObject(GPGPU gpu, object hostObject) => ResidentOn(gpu).Find(hostObject);

    /// <summary>Copies back an array of values, or an object's own arrays of values and the value fields that kernels changed.</summary>
    public static void UpdateFromDevice<T>(GPGPU gpu, T hostObject)
    {
        ArgumentNullException.ThrowIfNull(hostObject);
        ResidentObjects resident = ResidentOn(gpu);
        if (resident.Find(hostObject) is not { } own)
        {
            throw new CudafyHostException($"This {hostObject.GetType()} is not on the device: call CreateDeviceObject first.");
        }
        resident.FetchValues(hostObject, own);
        IEnumerable<object?> held = hostObject is Array
            ? [hostObject]
            : ClassLayout.AllFields(hostObject.GetType()).Where(field => field.FieldType.IsArray).Select(field => field.GetValue(hostObject));
        foreach (Array array in held.OfType<Array>())
        {
            if (array.GetType().GetElementType()!.IsValueType && resident.Find(array) is { } memory)
            {
                gpu.Core.Download(memory, 0, array, 0, array.Length);
            }
        }
    }

    private static ResidentObjects ResidentOn(GPGPU gpu)
    {
        ArgumentNullException.ThrowIfNull(gpu);
        gpu.Core.Calls.WaitForEarlier();
        return Residents.GetValue(gpu, static device => new ResidentObjects(device.Core));
    }
}
