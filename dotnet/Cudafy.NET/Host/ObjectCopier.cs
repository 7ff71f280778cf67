using System.Reflection;
using System.Runtime.CompilerServices;

namespace Cudafy.Host;

/// <summary>Copies graphs of objects to one device, each object once.</summary>
internal sealed unsafe class ObjectCopier(Device gpu)
{
    private readonly ConditionalWeakTable<object, DevicePtrEx> _copies = [];
    private readonly Dictionary<Type, ClassLayout> _layouts = [];

    // Objects that have memory, with those still to be filled at the end. A list, since a graph may be deep or cyclic.
    private readonly List<(object Host, DevicePtrEx Memory)> _placed = [];

    public DevicePtrEx? Find(object? host) =>
        host is not null && _copies.TryGetValue(host, out DevicePtrEx? memory) && !memory.Disposed ? memory : null;

    public DevicePtrEx Copy(object host)
    {
        lock (_placed)
        {
            try
            {
                DevicePtrEx root = Place(host);
                for (int i = 0; i < _placed.Count; i++)
                {
                    Fill(_placed[i].Host, _placed[i].Memory);
                }
                return root;
            }
            catch (CudafyException) when (!gpu.IsDisposed)
            {
                _placed.ForEach(placed => gpu.FreeMemoryOf(placed.Memory));
                throw;
            }
            finally
            {
                _placed.Clear();
            }
        }
    }

    private ClassLayout LayoutOf(Type type) => ClassLayout.Find(gpu, type, _layouts) ?? throw new CudafyHostException(
        $"The device's layout of {type} is not known. Mark the class [Cudafy], or first load a module whose kernels use it.");

    private DevicePtrEx Place(object host)
    {
        if (Find(host) is { } known)
        {
            return known;
        }
        Type type = host.GetType();
        Type? element = host is string ? typeof(char) : type.GetElementType();
        DevicePtrEx memory = host switch
        {
            string text => gpu.AllocateMemory(ElementType.Of<char>(), text.Length),
            Array array => gpu.AllocateLike(element!.IsValueType ? ElementType.Of(element) : LayoutOf(element).Reference, array),
            _ => gpu.AllocateMemory(LayoutOf(type).Instance, 1),
        };
        gpu.Register<object>(element is { IsValueType: true } ? Array.CreateInstance(element, new int[memory.Dimensions]) : new DeviceObject(type), memory);
        _copies.AddOrUpdate(host, memory);
        _placed.Add((host, memory));
        return memory;
    }

    private void Fill(object host, DevicePtrEx memory)
    {
        if ((host is string text ? text.ToCharArray() : host) is Array array)
        {
            if (memory.Element.Type.IsValueType)
            {
                gpu.Upload(memory, 0, array, 0, array.Length);
                return;
            }
            long[] addresses = [.. array.Cast<object?>().Select(item => item is null ? 0 : (long)Place(item).Pointer)];
            gpu.Upload(memory, 0, addresses, 0, addresses.Length);
            return;
        }
        fixed (byte* instance = new byte[memory.Element.Size])
        {
            foreach ((FieldInfo field, ManifestField place) in LayoutOf(host.GetType()).Fields)
            {
                WriteField(host, field, place, instance, memory.Element.Size);
            }
            gpu.Upload(memory, 0, instance, 1);
        }
    }

    private void WriteField(object host, FieldInfo field, ManifestField place, byte* instance, int size)
    {
        Type held = place.InlineCount > 0 ? field.FieldType.GetElementType()! : field.FieldType;
        bool isValue = held.IsValueType || held.IsPointer;
        FieldPlace? value = isValue ? new FieldPlace(field, ElementType.Of(held), place.Offset, place.InlineCount) : null;
        int end = value?.End ?? place.Offset + sizeof(long) + sizeof(int) * place.Rank;
        if (place.Offset < 0 || end > size || (place.Passing == Passing.Value && value is not null && value.Type.Size != place.Type.Size))
        {
            throw new CudafyHostException($"Field '{field.Name}' of {field.DeclaringType} is not as its module has it. Translate it again.");
        }
        if (value is not null)
        {
            value.Write(host, instance);
        }
        else if (place.Passing != Passing.Value && field.GetValue(host) is { } target)
        {
            DevicePtrEx memory = gpu.TryGetDeviceMemory(target) ?? Place(target);
            Unsafe.WriteUnaligned(instance + place.Offset, memory.Pointer);
            memory.GetDimensions().AsSpan(0, place.Rank).CopyTo(new Span<int>(instance + place.Offset + sizeof(long), place.Rank));
        }
    }
}
