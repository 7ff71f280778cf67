using System.Collections;

namespace Cudafy.Host;

/// <summary>The programs of a device in which a launch looks for its kernel, oldest first. Loops keep their own.</summary>
internal sealed class ProgramSet : IEnumerable<LoadedProgram>
{
    private readonly Device _device;
    private readonly List<LoadedProgram> _programs = [];

    public ProgramSet(Device device)
    {
        _device = device;
        Kernels = new KernelFinder(device, this);
    }

    /// <summary>Held for loading, unloading and searching.</summary>
    public Lock Gate { get; } = new();

    public KernelFinder Kernels { get; }

    public void Add(LoadedProgram program)
    {
        lock (Gate)
        {
            _programs.Add(program);
            Kernels.Forget();
        }
    }

    /// <summary>Waits for the program's kernels first.</summary>
    public void Unload(LoadedProgram program)
    {
        lock (Gate)
        {
            _programs.Remove(program);
            Kernels.Forget();
            program.Unload();
        }
    }

    /// <summary>For when the device has closed, which unloads them.</summary>
    public void Forget()
    {
        lock (Gate)
        {
            _programs.Clear();
            Kernels.Forget();
        }
    }

    public LoadedProgram[] ToArray()
    {
        lock (Gate)
        {
            return _programs.ToArray();
        }
    }

    /// <summary>The programs, of which there must be one.</summary>
    public LoadedProgram[] Require()
    {
        _device.RequireOpen();
        return ToArray() is [_, ..] programs ? programs : throw new CudafyHostException("No module is loaded: call LoadModule first.");
    }

    public IEnumerator<LoadedProgram> GetEnumerator() => ToArray().AsEnumerable().GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}
