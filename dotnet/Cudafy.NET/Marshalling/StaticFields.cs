using System.Reflection;

namespace Cudafy.Host;

/// <summary>
/// One device's values of the [Cudafy] static fields. Each has a home that outlives programs, and each program that
/// reads it has a copy, which every write reaches.
/// </summary>
internal sealed class StaticFields(Device device)
{
    private readonly Lock _gate = new();
    private readonly Dictionary<FieldInfo, Marked> _marked = [];

    /// <summary>Gives a new program's variables their values, and returns those that stand for static fields.</summary>
    /// <param name="program">The program.</param>
    /// <param name="restarts">Whether its marked fields take their .NET values even if the device has others.</param>
    public StaticCopy[] Join(LoadedProgram program, bool restarts)
    {
        List<StaticCopy> copies = [];
        foreach (ManifestVariable variable in program.Manifest.Variables)
        {
            if (program.Module.ResolveField(variable) is not { DeclaringType.ContainsGenericParameters: false } field)
            {
                if (variable.NeedsLiveValue)
                {
                    throw new CudafyHostException(
                        $"Module '{program.Module.Name}' needs the value of {variable.Origin.Type}.{variable.FieldName}, which this program lacks.");
                }
            }
            else if (!variable.IsMarked)
            {
                copies.Add(new LiveTable(program, variable, field));
                // Foreign CUDA C may read it from any kernel.
                if (variable.NeedsLiveValue)
                {
                    copies[^1].Refresh();
                }
            }
            else if (JoinMarked(program, variable, field, restarts) is { } copy)
            {
                copies.Add(copy);
            }
        }
        return [.. copies];
    }

    public void Leave(LoadedProgram program)
    {
        lock (_gate)
        {
            foreach (Marked marked in _marked.Values)
            {
                marked.Copies.RemoveAll(copy => copy.Program == program);
            }
        }
    }

    /// <summary>The marked fields that hold an array in .NET.</summary>
    public FieldInfo[] Holding(Array? value) =>
        Array.FindAll(Known(), field => field.FieldType == value?.GetType() && NativeModule.LiveArray(field) == value);

    public FieldInfo[] Named(string name) => Array.FindAll(Known(), field => field.Name == name);

    public DevicePtrEx HomeOf(FieldInfo field)
    {
        object? value = NativeModule.LiveValue(field);
        lock (_gate)
        {
            Marked marked = _marked[field];
            if (marked.Home is null)
            {
                device.OutsideRecording(() => Restart(marked, field, value));
            }
            return marked.Home!;
        }
    }

    /// <summary>Applies a write to the field's home and to each of its copies.</summary>
    public void Write(FieldInfo field, Action<DevicePtrEx> write)
    {
        HomeOf(field);
        lock (_gate)
        {
            Marked marked = _marked[field];
            write(marked.Home!);
            marked.IsWrittenByGraph |= device.IsRecording;
            foreach (MarkedCopy copy in marked.Copies)
            {
                if (copy.Fits)
                {
                    write(copy.Memory!);
                }
            }
        }
    }

    private FieldInfo[] Known()
    {
        device.RequireOpen();
        lock (_gate)
        {
            return [.. _marked.Keys];
        }
    }

    private void Forget(FieldInfo field)
    {
        lock (_gate)
        {
            if (_marked.Remove(field, out Marked? marked) && marked.Home is { } home && !device.IsDisposed)
            {
                device.FreeMemoryOf(home);
            }
        }
    }

    // Null if the program has no memory for it.
    private MarkedCopy? JoinMarked(LoadedProgram program, ManifestVariable variable, FieldInfo field, bool restarts)
    {
        Marked? marked;
        lock (_gate)
        {
            if (!_marked.TryGetValue(field, out marked))
            {
                _marked[field] = marked = new Marked();
                LoadContexts.WhenUnloaded(field.DeclaringType!, () => Forget(field));
            }
        }
        // These may compile or run a static constructor, so they come before the lock.
        var copy = new MarkedCopy(program, variable, field, marked);
        bool hasMemory = variable.Symbol.Length > 0 && copy.Memory is not null;
        object? value = hasMemory || (restarts && marked.Home is not null) ? NativeModule.LiveValue(field) : null;
        lock (_gate)
        {
            if ((value is not null || field.FieldType.IsValueType) && (hasMemory ? restarts || !copy.Fits : restarts && marked.Home is not null))
            {
                object? checkedValue = hasMemory ? copy.LiveValue() : value;
                device.OutsideRecording(() => Restart(marked, field, checkedValue));
            }
            if (!hasMemory)
            {
                return null;
            }
            if (copy.Fits)
            {
                device.OutsideRecording(copy.TakeHome);
            }
            copy.FollowsHome = marked.IsWrittenByGraph;
            marked.Copies.Add(copy);
            return copy;
        }
    }

    private void Restart(Marked marked, FieldInfo field, object? value)
    {
        if (value is null && !field.FieldType.IsValueType)
        {
            throw new CudafyHostException($"{field.DeclaringType}.{field.Name} is null, which a static field cannot be on a device.");
        }
        int length = (value as Array)?.Length ?? 1;
        if (marked.Home?.TotalSize != length)
        {
            DevicePtrEx? old = marked.Home;
            marked.Home = device.AllocateMemory(Marshaller.ElementOf(field.FieldType), length);
            if (old is not null)
            {
                device.FreeMemoryOf(old);
            }
        }
        new Marshaller(device).Fill(value, marked.Home!);
        marked.Copies.FindAll(copy => copy.Fits).ForEach(copy => copy.TakeHome());
    }

    private sealed class Marked
    {
        /// <summary>Null until code reads the field, or the program asks for it.</summary>
        public DevicePtrEx? Home { get; set; }

        public List<MarkedCopy> Copies { get; } = [];

        public bool IsWrittenByGraph { get; set; }
    }

    private sealed class MarkedCopy(LoadedProgram program, ManifestVariable variable, FieldInfo source, Marked marked)
        : StaticCopy(program, variable, source)
    {
        /// <summary>False if the field was given an array of another size after this program was translated.</summary>
        public bool Fits => marked.Home?.TotalSize == Memory!.TotalSize;

        /// <summary>A graph that was recorded before this copy was made writes only the others.</summary>
        public bool FollowsHome { get; set; }

        public override void Refresh()
        {
            if (marked.Home is not { } home)
            {
                throw new CudafyHostException($"{Name} was null when its module was loaded, which a static field cannot be on a device.");
            }
            RequireLength(home.TotalSize, Memory!.TotalSize, "elements");
            if (FollowsHome)
            {
                TakeHome();
            }
        }

        public void TakeHome() => Program.Device.CopyBetween(marked.Home!, 0, Memory!, 0, Memory!.TotalSize);
    }
}
