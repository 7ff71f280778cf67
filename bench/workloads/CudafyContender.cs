using Cudafy.Host;

namespace Cudafy.Bench;

/// <summary>Runs a workload by name, on a device that has its module loaded.</summary>
public sealed class CudafyContender(GPGPU gpu, Workload workload, string name = "Cudafy") : IContender
{
    private readonly object[] arguments =
        [.. workload.Arguments.Select(argument => argument is Array ? (object)gpu.CopyToDevice((dynamic)argument) : argument)];

    public string Name => name;

    public void Launch() => gpu.Launch(workload.Grid, workload.Block, workload.Kernel, arguments);

    public Array ReadResult()
    {
        Array result = workload.NewResult();
        gpu.CopyFromDevice((dynamic)arguments[^1], (dynamic)result);
        return result;
    }

    public void Dispose()
    {
        foreach (Array array in arguments.OfType<Array>())
            gpu.Free(array);
    }
}
