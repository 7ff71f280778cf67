using Cudafy.Interop;

namespace Cudafy.Host;

// Constant memory, and other variables of loaded modules.
public abstract unsafe partial class GPGPU
{
    /// <summary>Copies a host array to a [Cudafy] static field's memory on the device. The second array is the field.</summary>
    public void CopyToConstantMemory<T>(T[] hostArray, T[] devArray)
        where T : struct => WriteAll(ConstantMemory(devArray), hostArray, 0, 0, 0);

    /// <summary>Copies a host array to a [Cudafy] static field's memory on the device. The second array is the field.</summary>
    public void CopyToConstantMemory<T>(T[,] hostArray, T[,] devArray)
        where T : struct => WriteAll(ConstantMemory(devArray), hostArray, 0, 0, 0);

    /// <summary>Copies a host array to a [Cudafy] static field's memory on the device. The second array is the field.</summary>
    public void CopyToConstantMemory<T>(T[,,] hostArray, T[,,] devArray)
        where T : struct => WriteAll(ConstantMemory(devArray), hostArray, 0, 0, 0);

    /// <summary>Copies elements to a [Cudafy] static field's memory. A count of 0 means all from the host offset on.</summary>
    public void CopyToConstantMemory<T>(T[] hostArray, int hostOffset, T[] devArray, int devOffset, int count)
        where T : struct => WriteAll(ConstantMemory(devArray), hostArray, hostOffset, devOffset, count);

    /// <summary>Queues a copy from pinned host memory to a [Cudafy] static field's memory.</summary>
    public void CopyToConstantMemoryAsync<T>(
        IntPtr hostArray, int hostOffset, T[] devArray, int devOffset, int count, int streamId)
        where T : struct =>
        ConstantMemory(devArray).ForEach(to => QueueUpload(to, devOffset, hostArray, hostOffset, count, streamId));

    /// <summary>Queues a copy from pinned host memory to a [Cudafy] static field's memory.</summary>
    public void CopyToConstantMemoryAsync<T>(
        IntPtr hostArray, int hostOffset, T[,] devArray, int devOffset, int count, int streamId)
        where T : struct =>
        ConstantMemory(devArray).ForEach(to => QueueUpload(to, devOffset, hostArray, hostOffset, count, streamId));

    /// <summary>Queues a copy from pinned host memory to a [Cudafy] static field's memory.</summary>
    public void CopyToConstantMemoryAsync<T>(
        IntPtr hostArray, int hostOffset, T[,,] devArray, int devOffset, int count, int streamId)
        where T : struct =>
        ConstantMemory(devArray).ForEach(to => QueueUpload(to, devOffset, hostArray, hostOffset, count, streamId));

    /// <summary>Queues a smart copy from a managed array to a [Cudafy] static field's memory.</summary>
    public void CopyToConstantMemoryAsync<T>(
        T[] hostArray, int hostOffset, T[] devArray, int devOffset, int count, int streamId, IntPtr stagingPost)
        where T : struct =>
        ConstantMemory(devArray).ForEach(
            to => SmartCopy(to, devOffset, hostArray, hostOffset, count, streamId, stagingPost, toDevice: true));

    /// <summary>Sets a __constant__ or __device__ variable, or a [Cudafy] static field, of a loaded module.</summary>
    public void WriteVariable<T>(string name, T value)
        where T : struct => WriteVariable(name, new[] { value });

    /// <summary>Copies a host array to the start of an array variable of a loaded module.</summary>
    public void WriteVariable<T>(string name, T[] values)
        where T : struct => WriteAll(NamedMemory(name, ElementType.Of<T>()), values, 0, 0, 0);

    /// <summary>Waits for earlier work, then reads a variable of a loaded module, or its first element.</summary>
    public T ReadVariable<T>(string name)
        where T : struct => ReadElement<T>(NamedMemory(name, ElementType.Of<T>())[0], 0);

    /// <summary>Waits for earlier work, then fills a host array from the start of an array variable of a loaded module.</summary>
    public void ReadVariable<T>(string name, T[] values)
        where T : struct => Download(NamedMemory(name, ElementType.Of<T>())[0], 0, values, 0, values?.Length ?? 0);

    /// <summary>A variable's memory, flat, which goes with its program. Null if it has none.</summary>
    internal DevicePtrEx? VariableMemory(LoadedProgram program, string name, ElementType element)
    {
        ulong id;
        int length;
        Native.cudafy_program_variable(Handle, program.Id, name, element.Native, &id, &length).Check();
        return id == 0 ? null : Describe(id, element, ShapeOf(element, length));
    }

    private void WriteAll(List<DevicePtrEx> copies, Array host, int hostOffset, int offset, int count)
    {
        foreach (DevicePtrEx copy in copies)
        {
            Upload(copy, offset, host, hostOffset, IntPtrEx.CountOrRest(host, hostOffset, count));
        }
    }

    // Each module that reads a field has its own copy of it.
    private List<DevicePtrEx> ConstantMemory(Array fieldValue)
    {
        lock (_programs)
        {
            RequireOpen();
            var copies = new List<DevicePtrEx>();
            foreach (LoadedProgram program in fieldValue is null ? [] : _programs)
            {
                program.Statics.AddCopiesOf(fieldValue!, copies);
            }
            return copies.Count > 0 ? copies : throw new CudafyHostException(
                "The destination is not the array of a [Cudafy] static field in any loaded module. Pass the field itself.");
        }
    }

    private List<DevicePtrEx> NamedMemory(string name, ElementType element)
    {
        ArgumentNullException.ThrowIfNull(name);
        lock (_programs)
        {
            RequireModule();
            var copies = new List<DevicePtrEx>();
            foreach (LoadedProgram program in _programs)
            {
                program.Statics.AddCopiesOf(name, element, copies);
            }
            // Only the driver knows the variables of a binary.
            for (int i = 0; copies.Count == 0 && i < _programs.Count; i++)
            {
                try
                {
                    copies.Add(VariableMemory(_programs[i], name, element) ?? throw new CudafyHostException(
                        $"Variable '{name}' has no memory on the device, since no kernel uses it."));
                }
                catch (CudafyHostException) when (i < _programs.Count - 1)
                {
                }
            }
            return copies;
        }
    }
}
