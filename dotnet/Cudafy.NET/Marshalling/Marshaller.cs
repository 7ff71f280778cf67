using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Cudafy.Host;

/// <summary>
/// One transfer of host data to a device: what a loop captures, a graph of objects, or static fields. Each array, string
/// and instance gets one place however many names it has, an instance is laid out as its real class, and null is address 0.
/// </summary>
/// <param name="device">Where the data goes.</param>
/// <param name="resident">What earlier transfers left there, which is referred to and not sent again.</param>
internal sealed unsafe class Marshaller(Device device, ResidentObjects? resident = null)
{
    // Of the elements of a .NET array.
    private const int HostAlignment = 8;

    private readonly Dictionary<object, DeviceCopy> _byHost = new(ReferenceEqualityComparer.Instance);

    /// <summary>In the order in which they were placed. A list and no recursion, since a graph may be deep or cyclic.</summary>
    public List<DeviceCopy> Copies { get; } = [];

    /// <summary>What device memory holds of a field or an array of this type, which must be plain data.</summary>
    public static ElementType ElementOf(Type type) =>
        ElementType.Of(type == typeof(string) ? typeof(char) : type.IsArray ? type.GetElementType()! : type);

    /// <summary>None if all are 0.</summary>
    public static int[] LowerBoundsOf(Array? host)
    {
        for (int dimension = 0; dimension < host?.Rank; dimension++)
        {
            if (host.GetLowerBound(dimension) != 0)
            {
                return [.. Enumerable.Range(0, host.Rank).Select(host.GetLowerBound)];
            }
        }
        return [];
    }

    /// <summary>Only a loop is translated for the bounds of what it captures. Other code would get other elements than .NET does.</summary>
    public static void RequireZeroBased(Array? host)
    {
        if (LowerBoundsOf(host) is { Length: > 0 } bounds)
        {
            throw new CudafyHostException($"The indices of a {host!.GetType()} start at ({string.Join(", ", bounds)}), and those of a field " +
                "on a device at 0. Capture it in a loop, or use Array.Copy to make one that starts at 0.");
        }
    }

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

    /// <summary>Gives an array memory for one call, and leaves it unfilled. On the emulator that is its own, if it can be.</summary>
    public DeviceCopy Lend(Array host, int alignment)
    {
        ElementType element = ElementOf(host.GetType());
        if (_byHost.ContainsKey(host) || !device.IsEmulator || device.AlwaysCopiesHostArrays || element.IsMarshalled || alignment > HostAlignment)
        {
            return Place(host, isNeeded: false);
        }
        int[] lengths = device.LengthsOf(host);
        var pin = GCHandle.Alloc(host, GCHandleType.Pinned);
        try
        {
            nint start = (nint)Unsafe.AsPointer(ref element.At(host, 0));
            Copies.Add(_byHost[host] = new DeviceCopy(host, device.Wrap(start, element, lengths)) { Pin = pin });
            return Copies[^1];
        }
        catch (CudafyHostException)
        {
            pin.Free();
            throw;
        }
    }

    /// <summary>Fills what was placed, placing in turn all that it refers to.</summary>
    public void Send()
    {
        for (int i = 0; i < Copies.Count; i++)
        {
            DeviceCopy copy = Copies[i];
            if (copy.IsNeeded)
            {
                copy.SentValue = Fill(copy.Host, copy.Memory);
            }
        }
    }

    public void Free()
    {
        foreach (DeviceCopy copy in Copies)
        {
            if (copy.Pin.IsAllocated)
            {
                copy.Pin.Free();
            }
        }
        Copies.ForEach(copy => device.FreeMemoryOf(copy.Memory));
    }

    /// <summary>Writes a value of any kind to memory of its size. Gives the bytes of one that is no array or string.</summary>
    public byte[]? Fill(object? host, DevicePtrEx memory)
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
                byte[] value = new byte[memory.Element.Size];
                fixed (byte* bytes = value)
                {
                    Write(host, memory.Element, bytes);
                    device.Upload(memory, 0, bytes, 1);
                }
                return value;
        }
        return null;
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
                RequireZeroBased(target as Array);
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

    /// <summary>Whether <see cref="Marshaller.Send"/> is to fill it.</summary>
    public bool IsNeeded { get; set; }

    /// <summary>Of an instance.</summary>
    public byte[]? SentValue { get; set; }

    /// <summary>Allocated if the memory is the host array's own.</summary>
    public GCHandle Pin { get; init; }
}
