using System.Reflection;

namespace Cudafy.Host;

// Constant memory, and other variables of loaded modules.
public abstract partial class GPGPU
{
    /// <summary>Copies a host array to a [Cudafy] static field's memory on the device. The second array is the field.</summary>
    public void CopyToConstantMemory<T>(T[] hostArray, T[] devArray)
        where T : struct => WriteConstant(devArray, hostArray, 0, 0, 0);

    /// <summary>Copies a host array to a [Cudafy] static field's memory on the device. The second array is the field.</summary>
    public void CopyToConstantMemory<T>(T[,] hostArray, T[,] devArray)
        where T : struct => WriteConstant(devArray, hostArray, 0, 0, 0);

    /// <summary>Copies a host array to a [Cudafy] static field's memory on the device. The second array is the field.</summary>
    public void CopyToConstantMemory<T>(T[,,] hostArray, T[,,] devArray)
        where T : struct => WriteConstant(devArray, hostArray, 0, 0, 0);

    /// <summary>Copies elements to a [Cudafy] static field's memory. A count of 0 means all from the host offset on.</summary>
    public void CopyToConstantMemory<T>(T[] hostArray, int hostOffset, T[] devArray, int devOffset, int count)
        where T : struct => WriteConstant(devArray, hostArray, hostOffset, devOffset, count);

    /// <summary>Queues a copy from pinned host memory to a [Cudafy] static field's memory.</summary>
    public void CopyToConstantMemoryAsync<T>(
        IntPtr hostArray, int hostOffset, T[] devArray, int devOffset, int count, int streamId)
        where T : struct =>
        WriteConstant(devArray, to => Core.QueueUpload(to, devOffset, hostArray, hostOffset, count, streamId));

    /// <summary>Queues a copy from pinned host memory to a [Cudafy] static field's memory.</summary>
    public void CopyToConstantMemoryAsync<T>(
        IntPtr hostArray, int hostOffset, T[,] devArray, int devOffset, int count, int streamId)
        where T : struct =>
        WriteConstant(devArray, to => Core.QueueUpload(to, devOffset, hostArray, hostOffset, count, streamId));

    /// <summary>Queues a copy from pinned host memory to a [Cudafy] static field's memory.</summary>
    public void CopyToConstantMemoryAsync<T>(
        IntPtr hostArray, int hostOffset, T[,,] devArray, int devOffset, int count, int streamId)
        where T : struct =>
        WriteConstant(devArray, to => Core.QueueUpload(to, devOffset, hostArray, hostOffset, count, streamId));

    /// <summary>Queues a smart copy from a managed array to a [Cudafy] static field's memory.</summary>
    public void CopyToConstantMemoryAsync<T>(
        T[] hostArray, int hostOffset, T[] devArray, int devOffset, int count, int streamId, IntPtr stagingPost)
        where T : struct =>
        WriteConstant(
            devArray, to => SmartCopy(to, devOffset, hostArray, hostOffset, count, streamId, stagingPost, toDevice: true));

    /// <summary>Sets a __constant__ or __device__ variable, or a [Cudafy] static field, of a loaded module.</summary>
    public void WriteVariable<T>(string name, T value)
        where T : struct => WriteVariable(name, new[] { value });

    /// <summary>Copies a host array to the start of an array variable of a loaded module.</summary>
    public void WriteVariable<T>(string name, T[] values)
        where T : struct
    {
        void Write(DevicePtrEx to) => Core.Upload(to, 0, values, 0, IntPtrEx.CountOrRest(values, 0, 0));
        foreach ((FieldInfo? field, DevicePtrEx memory) in Variables(name, ElementType.Of<T>()))
        {
            if (field is null)
            {
                Write(memory);
            }
            else
            {
                Core.Statics.Write(field, Write);
            }
        }
    }

    /// <summary>Waits for earlier work, then reads a variable of a loaded module, or its first element.</summary>
    public T ReadVariable<T>(string name)
        where T : struct => Core.ReadElement<T>(Variables(name, ElementType.Of<T>())[0].Memory, 0);

    /// <summary>Waits for earlier work, then fills a host array from the start of an array variable of a loaded module.</summary>
    public void ReadVariable<T>(string name, T[] values)
        where T : struct => Core.Download(Variables(name, ElementType.Of<T>())[0].Memory, 0, values, 0, values?.Length ?? 0);

    private void WriteConstant(Array fieldValue, Array host, int hostOffset, int offset, int count) =>
        WriteConstant(fieldValue, to => Core.Upload(to, offset, host, hostOffset, IntPtrEx.CountOrRest(host, hostOffset, count)));

    private void WriteConstant(Array fieldValue, Action<DevicePtrEx> write)
    {
        if (Core.InOrder.Statics.Holding(fieldValue) is not [_, ..] fields)
        {
            throw new CudafyHostException(
                "The destination is not the array of a [Cudafy] static field that this device has met, in a module, a launch or a loop. " +
                "Pass the field itself, after LoadModule.");
        }
        Array.ForEach(fields, field => Core.Statics.Write(field, write));
    }

    // Each module's variable of that name, with its [Cudafy] field if it has one.
    private List<(FieldInfo? Field, DevicePtrEx Memory)> Variables(string name, ElementType element)
    {
        ArgumentNullException.ThrowIfNull(name);
        Core.Calls.WaitForEarlier();
        lock (Programs.Gate)
        {
            List<(FieldInfo?, DevicePtrEx)> found = [];
            foreach (LoadedProgram program in Programs)
            {
                if (Array.Find(program.Manifest.Variables, variable => variable.Name == name) is { } variable)
                {
                    // This also refuses a wrong element type.
                    DevicePtrEx? own = Core.VariableMemory(program, name, element);
                    FieldInfo? field = variable.IsMarked ? program.Module.ResolveField(variable) : null;
                    if ((own ?? (field is null ? null : Core.Statics.HomeOf(field))) is { } memory)
                    {
                        found.Add((field, memory));
                    }
                }
            }
            if (found.Count == 0 && Core.Statics.Named(name) is [FieldInfo only] && Marshaller.ElementOf(only.FieldType) == element)
            {
                found.Add((only, Core.Statics.HomeOf(only)));
            }
            return found.Count > 0 ? found : [(null, UnlistedVariable(name, element))];
        }
    }

    // Only the driver knows the variables of a binary.
    private DevicePtrEx UnlistedVariable(string name, ElementType element)
    {
        LoadedProgram[] programs = Programs.Require();
        for (int i = 0; ; i++)
        {
            try
            {
                return Core.VariableMemory(programs[i], name, element) ?? throw new CudafyHostException(
                    $"Variable '{name}' has no memory on the device, since no kernel uses it.");
            }
            catch (CudafyHostException) when (i < programs.Length - 1)
            {
            }
        }
    }
}
