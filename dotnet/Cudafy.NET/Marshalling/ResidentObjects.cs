using System.Runtime.CompilerServices;

namespace Cudafy.Host;

/// <summary>The objects that were copied to one device and stay there, each with a handle.</summary>
internal sealed class ResidentObjects(Device device)
{
    private readonly ConditionalWeakTable<object, DevicePtrEx> _copies = [];
    private readonly Dictionary<Type, ClassLayout> _layouts = [];

    // Of the graph that is being copied: what stands in for the layouts that are missing, and the classes that it holds.
    private readonly Dictionary<Type, ClassLayout?> _current = [];
    private readonly HashSet<ClassLayout> _classes = [];

    public DevicePtrEx? Find(object? host) =>
        host is not null && _copies.TryGetValue(host, out DevicePtrEx? memory) && !memory.Disposed ? memory : null;

    /// <summary>Copies an instance or an array with all that it refers to, but for what is there already.</summary>
    public DevicePtrEx Copy(object host)
    {
        lock (_current)
        {
            if (Find(host) is { } known)
            {
                return known;
            }
            var marshaller = new Marshaller(device, this);
            try
            {
                DevicePtrEx root = marshaller.Place(host).Memory;
                marshaller.Send();
                _classes.UnionWith(marshaller.Copies.Where(copy => copy.Host is not (Array or string)).Select(copy => LayoutOf(copy.Host.GetType())!));
                ClassLayout[] classes = [.. _classes];
                marshaller.Copies.ForEach(copy => Keep(copy, classes));
                return root;
            }
            catch (CudafyException) when (!device.IsDisposed)
            {
                marshaller.Free();
                throw;
            }
            finally
            {
                _current.Clear();
                _classes.Clear();
            }
        }
    }

    /// <summary>Gives an instance's value fields what device code has changed in them.</summary>
    public unsafe void FetchValues(object host, DevicePtrEx memory)
    {
        if (memory.Token is not DeviceObject { Known: { } known } handle)
        {
            return;
        }
        byte[] now = new byte[known.Length];
        fixed (byte* bytes = now)
        {
            device.Download(memory, 0, bytes, 1);
            foreach (ClassField field in Array.Find(handle.Classes, layout => layout.Instance == memory.Element)!.Fields)
            {
                if (field.Value is { } place && !now.AsSpan(place.Offset..place.End).SequenceEqual(known.AsSpan(place.Offset..place.End)))
                {
                    place.Read(host, bytes);
                }
            }
        }
        handle.Known = now;
    }

    /// <summary>As <see cref="Find"/>, for an object that the graph that is being copied refers to.</summary>
    public DevicePtrEx? Reuse(object host)
    {
        DevicePtrEx? memory = Find(host);
        _classes.UnionWith((memory?.Token as DeviceObject)?.Classes ?? []);
        return memory;
    }

    /// <summary>From a loaded module, else from translating the class if it is marked, else that of its base class.</summary>
    public ClassLayout? LayoutOf(Type? type)
    {
        if (type is null || type == typeof(object) || type.IsArray)
        {
            return null;
        }
        if (_layouts.TryGetValue(type, out ClassLayout? layout) || _current.TryGetValue(type, out layout))
        {
            return layout;
        }
        ClassLayout? baseLayout = LayoutOf(type.BaseType);
        layout = ClassLayout.Among(
            device.Programs.All.SelectMany(program => program.Manifest.Types), type, baseLayout);
        if (layout is null && type.IsDefined(typeof(CudafyAttribute), inherit: false))
        {
            layout = ClassLayout.Among(Translation.OfTypes([type], ProgramSettings.IncludeFolders(type.Assembly)).Manifest.Types, type, baseLayout);
        }
        // A module that is loaded later may know the class, so the lack of a layout is not kept.
        return layout is not null ? _layouts[type] = layout : _current[type] = baseLayout is null ? null : ClassLayout.OfBase(type, baseLayout);
    }

    private void Keep(DeviceCopy copy, ClassLayout[] classes)
    {
        Type element = copy.Memory.Element.Type;
        device.Register<object>(
            element.IsValueType
                ? Array.CreateInstance(element, new int[copy.Memory.Dimensions])
                : new DeviceObject(copy.Host.GetType(), classes) { Known = copy.SentValue },
            copy.Memory);
        _copies.AddOrUpdate(copy.Host, copy.Memory);
    }
}
