using System.Runtime.CompilerServices;

namespace Cudafy.Host;

/// <summary>
/// One transfer of host data to a device: what a loop captures, a graph of objects, or static fields. Each array, string
/// and instance gets one place however many names it has, an instance is laid out as its real class, and null is address 0.
/// </summary>
/// <param name="device">Where the data goes.</param>
/// <param name="resident">What earlier transfers left there, which is referred to and not sent again.</param>
internal sealed unsafe class Marshaller(Device device, ResidentObjects? resident = null)
{
    private readonly Dictionary<object, DeviceCopy> _byHost = new(ReferenceEqualityComparer.Instance);

    /// <summary>In the order in which they were placed. A list and no recursion, since a graph may be deep or cyclic.</summary>
    public List<DeviceCopy> Copies { get; } = [];

    /// <summary>What device memory holds of a field or an array of this type, which must be plain data.</summary>
    public static ElementType ElementOf(Type type) =>
        ElementType.Of(type == typeof(string) ? typeof(char) : type.IsArray ? type.GetElementType()! : type);

    /// <summary>Gives an array, a string or an instance its memory, which <see cref="Send"/> fills.</summary>
    public DeviceCopy Place(object host, bool isNeeded = true)
    {
        if (!_byHost.TryGetValue(host, out DeviceCopy? copy))
        {
            Copies.Add(_byHost[host] = copy = new DeviceCopy(host, Allocate(host)));
        }
        copy.IsNeeded |= isNeeded;
        return copy;
    }

    /// <summary>Fills what was placed, placing in turn all that it refers to.</summary>
    public void Send()
    {
        for (int i = 0; i < Copies.Count; i++)
        {
            if (Copies[i].IsNeeded)
            {
                Fill(Copies[i].Host, Copies[i].Memory);
            }
        }
    }

    /// <summary>Copies back what the device may have changed.</summary>
    public void Fetch()
    {
        foreach (DeviceCopy copy in Copies)
        {
            if (copy.IsWritten)
            {
                Fetch((Array)copy.Host, copy.Memory);
            }
        }
    }

    public void Fetch(Array host, DevicePtrEx memory) => device.Download(memory, 0, host, 0, host.Length);

    public void Free() => Copies.ForEach(copy => device.FreeMemoryOf(copy.Memory));

    /// <summary>Writes a value of any kind to memory of its size.</summary>
    public void Fill(object? host, DevicePtrEx memory)
    {
        switch (host)
        {
            case string text:
                fixed (char* first = text)
                {
                    device.Upload(memory, 0, first, text.Length);
                }
                break;
            case Array values when memory.Element.Type.IsValueType:
                device.Upload(memory, 0, values, 0, values.Length);
                break;
            case Array references:
                long[] addresses = [.. references.Cast<object?>().Select(item => item is null ? 0 : (long)MemoryOf(item).Pointer)];
                device.Upload(memory, 0, addresses, 0, addresses.Length);
                break;
            default:
                fixed (byte* bytes = new byte[memory.Element.Size])
                {
                    Write(host, memory.Element, bytes);
                    device.Upload(memory, 0, bytes, 1);
                }
                break;
        }
    }

    private DevicePtrEx Allocate(object host) => host switch
    {
        string text => device.AllocateMemory(ElementType.Of<char>(), text.Length),
        Array array when array.GetType().GetElementType() is { IsValueType: false, IsPointer: false } held =>
            device.AllocateMemory(LayoutOf(held).Reference, device.LengthsOf(array)),
        Array array => device.AllocateMemory(ElementOf(array.GetType()), device.LengthsOf(array)),
        _ => device.AllocateMemory(LayoutOf(host.GetType()).Instance, 1),
    };

    private ClassLayout LayoutOf(Type type) => resident?.LayoutOf(type) ?? throw new CudafyHostException(
        $"The device's layout of {type} is not known. Mark the class [Cudafy], or first load a module whose kernels use it.");

    private DevicePtrEx MemoryOf(object host) => device.TryGetDeviceMemory(host) ?? resident?.Reuse(host) ?? Place(host).Memory;

    private void Write(object? host, ElementType type, byte* to)
    {
        if (type.Type.IsValueType)
        {
            type.Write(host, to);
            return;
        }
        foreach (ClassField field in LayoutOf(type.Type).Fields)
        {
            if (field.Value is not null)
            {
                field.Value.Write(host!, to);
            }
            else if (field.Info.GetValue(host) is { } target)
            {
                DevicePtrEx memory = MemoryOf(target);
                Unsafe.WriteUnaligned(to + field.Offset, memory.Pointer);
                memory.GetDimensions().AsSpan(0, field.Rank).CopyTo(new Span<int>(to + field.Offset + sizeof(long), field.Rank));
            }
        }
    }
}

/// <summary>A host object and its memory on a device.</summary>
internal sealed class DeviceCopy(object host, DevicePtrEx memory) : IDeviceArray
{
    public object Host => host;

    public DevicePtrEx Memory => memory;

    /// <summary>False if device code uses only its address and lengths.</summary>
    public bool IsNeeded { get; set; }

    public bool IsWritten { get; set; }
}
