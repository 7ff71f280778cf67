using System.Reflection;

namespace Cudafy.Host;

/// <summary>What the lambdas of one call capture, and the device's copies of the host arrays among that.</summary>
internal sealed class CapturedValues : IDisposable
{
    private readonly Device _device;
    private readonly Capture[] _parameters;
    private readonly object?[] _values;
    private bool _needsSending;
    private Marshaller? _copies;

    /// <param name="device">The device that is to run the kernel.</param>
    /// <param name="captures">Those of a kernel that was translated for the shape of the values.</param>
    /// <param name="values">From <see cref="Captures.Read"/>.</param>
    public CapturedValues(Device device, Captures captures, object?[] values)
    {
        (_device, _parameters, _values) = (device, captures.Parameters, values);
        foreach (Capture capture in _parameters)
        {
            if (!capture.IsDeviceArray)
            {
                _needsSending |= capture.IsReference;
                if (capture.MayBeAddress)
                {
                    RequireReachable(capture, values[capture.Index]);
                }
                continue;
            }
            DevicePtrEx memory = ((IDeviceArray)values[capture.Index]!).Memory;
            if (memory.Disposed || memory.Device != device)
            {
                throw new CudafyHostException($"The lambda uses '{capture.Name}', which was disposed or belongs to another device.");
            }
            _needsSending |= capture.IsObserved;
        }
    }

    /// <summary>Whether one is a handle from Allocate, which C# sees as an empty array.</summary>
    public bool HasHandle => Array.Exists(_parameters, capture => _values[capture.Index] is Array array && _device.IsOnGPU(array));

    /// <summary>The host arrays that must travel, or null. They are known once <see cref="Place(StaticCopy[])"/> has run.</summary>
    public HostTraffic? Traffic { get; private set; }

    /// <summary>Gives what is on the host its memory on the device, once.</summary>
    public void Place(StaticCopy[] statics)
    {
        if (!_needsSending)
        {
            return;
        }
        _needsSending = false;
        List<ArrayUse>? uses = null;
        foreach (Capture capture in _parameters)
        {
            object? value = _values[capture.Index];
            if (value is string || (value is Array host && (host.LongLength > 0 || !_device.IsOnGPU(host))))
            {
                DeviceCopy copy = Place(capture, value, statics);
                _values[capture.Index] = copy;
                if (value is Array { LongLength: > 0 } && !copy.Pin.IsAllocated && (capture.Parameter!.Read || capture.Parameter.Written))
                {
                    (uses ??= []).Add(new ArrayUse(copy, capture.Parameter, capture.ArrayNumber));
                }
            }
            else if (capture.IsObserved)
            {
                RequireOwnAddress(capture, value!);
            }
        }
        _copies?.Send();
        Traffic = uses is null ? null : new HostTraffic(_device, uses);
    }

    /// <summary>The kernel's own arguments, and then the captured ones.</summary>
    public object?[] Arguments(ReadOnlySpan<object> own)
    {
        object?[] arguments = new object?[own.Length + _parameters.Length];
        for (int i = 0; i < own.Length; i++)
        {
            arguments[i] = own[i];
        }
        for (int i = 0; i < _parameters.Length; i++)
        {
            arguments[own.Length + i] = _values[_parameters[i].Index];
        }
        return arguments;
    }

    public void Dispose() => _copies?.Free();

    private static FieldInfo? FieldHolding(Array array, StaticCopy[] statics) => Array.Find(statics, copy => copy.Holds(array))?.Field;

    private DeviceCopy Place(Capture capture, object host, StaticCopy[] statics)
    {
        _device.RefuseRecording($"A lambda that uses the host array '{capture.Name}'");
        ManifestParameter use = capture.Parameter!;
        if (host is Array array && (capture.IsObserved || (use.Written && array.LongLength > 0)) && FieldHolding(array, statics) is { } field)
        {
            throw new CudafyHostException($"The lambda {(use.Written ? "writes" : "compares")} '{capture.Name}' and reads " +
                $"{field.DeclaringType}.{field.Name}, which are one array. Use '{capture.Name}' for both.");
        }
        _copies ??= new Marshaller(_device);
        return host is Array lent ? _copies.Lend(lent, use.Type.Alignment) : _copies.Place(host, use.Read);
    }

    private unsafe void RequireReachable(Capture capture, object? value)
    {
        // A small number is an index or a size, which may be added to a pointer.
        nuint address = value switch
        {
            Pointer pointer => (nuint)Pointer.Unbox(pointer),
            nint number when number > uint.MaxValue => (nuint)number,
            nuint number when number > uint.MaxValue => number,
            _ => 0,
        };
        if (address != 0 && !_device.CanReach(address))
        {
            throw new CudafyHostException(
                $"The lambda uses '{capture.Name}', which points to host memory. Capture an array, or use HostAllocate or a DeviceArray.");
        }
    }

    // A slice may start where its array does, and the code would take the two for one.
    private void RequireOwnAddress(Capture capture, object array)
    {
        foreach (Capture other in _parameters)
        {
            if (other.IsObserved && other.DeclaredType == capture.DeclaredType && _values[other.Index] is { } value && value != array &&
                _device.TryGetDeviceMemory(value)?.Address == _device.GetDeviceMemory(array).Address)
            {
                throw new CudafyHostException(
                    $"The lambda compares arrays, and cannot tell '{capture.Name}' from '{other.Name}', which starts at the same address.");
            }
        }
    }
}
