namespace Cudafy.Host;

// Constant memory, and other variables of loaded modules.
public abstract partial class GPGPU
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
        ConstantMemory(devArray).ForEach(to => Core.QueueUpload(to, devOffset, hostArray, hostOffset, count, streamId));

    /// <summary>Queues a copy from pinned host memory to a [Cudafy] static field's memory.</summary>
    public void CopyToConstantMemoryAsync<T>(
        IntPtr hostArray, int hostOffset, T[,] devArray, int devOffset, int count, int streamId)
        where T : struct =>
        ConstantMemory(devArray).ForEach(to => Core.QueueUpload(to, devOffset, hostArray, hostOffset, count, streamId));

    /// <summary>Queues a copy from pinned host memory to a [Cudafy] static field's memory.</summary>
    public void CopyToConstantMemoryAsync<T>(
        IntPtr hostArray, int hostOffset, T[,,] devArray, int devOffset, int count, int streamId)
        where T : struct =>
        ConstantMemory(devArray).ForEach(to => Core.QueueUpload(to, devOffset, hostArray, hostOffset, count, streamId));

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
        where T : struct => Core.ReadElement<T>(NamedMemory(name, ElementType.Of<T>())[0], 0);

    /// <summary>Waits for earlier work, then fills a host array from the start of an array variable of a loaded module.</summary>
    public void ReadVariable<T>(string name, T[] values)
        where T : struct => Core.Download(NamedMemory(name, ElementType.Of<T>())[0], 0, values, 0, values?.Length ?? 0);

    private void WriteAll(List<DevicePtrEx> copies, Array host, int hostOffset, int offset, int count)
    {
        foreach (DevicePtrEx copy in copies)
        {
            Core.Upload(copy, offset, host, hostOffset, IntPtrEx.CountOrRest(host, hostOffset, count));
        }
    }

    // Each module that reads a field has its own copy of it.
    private List<DevicePtrEx> ConstantMemory(Array fieldValue)
    {
        lock (Core.Programs.Gate)
        {
            Core.RequireOpen();
            var copies = new List<DevicePtrEx>();
            foreach (LoadedProgram program in fieldValue is null ? [] : Core.Programs.ToArray())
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
        lock (Core.Programs.Gate)
        {
            LoadedProgram[] programs = Core.Programs.Require();
            var copies = new List<DevicePtrEx>();
            foreach (LoadedProgram program in programs)
            {
                program.Statics.AddCopiesOf(name, element, copies);
            }
            // Only the driver knows the variables of a binary.
            for (int i = 0; copies.Count == 0 && i < programs.Length; i++)
            {
                try
                {
                    copies.Add(Core.VariableMemory(programs[i], name, element) ?? throw new CudafyHostException(
                        $"Variable '{name}' has no memory on the device, since no kernel uses it."));
                }
                catch (CudafyHostException) when (i < programs.Length - 1)
                {
                }
            }
            return copies;
        }
    }
}
