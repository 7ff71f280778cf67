using System.Globalization;
using System.Linq.Expressions;
using System.Reflection;
using System.Runtime.CompilerServices;
using Cudafy.Host;
using Cudafy.Interop;

namespace Cudafy.Managed;

/// <summary>
/// One checked launch on the emulator, run as C# on copies of its arrays. Device memory changes only at the end,
/// so a launch that cannot finish as C# can start again in native code.
/// </summary>
internal sealed unsafe class ManagedLaunch(LoadedKernel kernel)
{
    // No launch may overwrite another's results with its copies.
    private static readonly Lock OneAtATime = new();

    private static readonly ConditionalWeakTable<MethodInfo, Caller> Callers = [];

    private readonly List<ArrayCopy> _copies = [];

    /// <summary>False if the launch is left to native code.</summary>
    public bool TryRun(LaunchShape shape, object?[] arguments)
    {
        if (kernel.Function.NeedsCudaSource || kernel.Function.Dummy != Dummy.No || kernel.Method is not { } method)
        {
            return false;
        }
        // Only native code checks launch bounds, and words the refusal.
        if (method.GetCustomAttribute<CudafyLaunchBoundsAttribute>()?.MaxThreads < shape.BlockX * shape.BlockY * shape.BlockZ)
        {
            return false;
        }
        lock (OneAtATime)
        {
            if (Bind(method.GetParameters(), arguments) is not { } values)
            {
                return false;
            }
            KernelFailure? failure;
            using (new DeviceStatics(kernel.Program))
            {
                failure = RunGrid(method, shape, values);
            }

            // Native code names the index and length, and leaves the other threads' results, as in every mode.
            if (failure is { IsDeadlock: false } && kernel.Program.HasCode)
            {
                return false;
            }
            _copies.ForEach(copy => copy.WriteBack());
            return failure is null ? true : throw KernelCode.Fault(
                failure.Cause, kernel.Function.Name, $"block {failure.Thread.blockIdx}, thread {failure.Thread.threadIdx}");
        }
    }

    private static KernelFailure? RunGrid(MethodInfo method, LaunchShape shape, object?[] values)
    {
        var (target, invoker) = Callers.GetValue(method, CallerOf);
        dim3 grid = new(shape.GridX, shape.GridY, shape.GridZ), block = new(shape.BlockX, shape.BlockY, shape.BlockZ);
        return new GridRun(grid, block, shape.SharedBytes, thread =>
            invoker.Invoke(target, Array.ConvertAll(values, value => value is GThread ? thread : value).AsSpan())).Run();
    }

    // Through a delegate, or the invoker's stub would inline the kernel and hide its call sites.
    private static Caller CallerOf(MethodInfo method)
    {
        Type type = Expression.GetDelegateType([.. method.GetParameters().Select(parameter => parameter.ParameterType), typeof(void)]);
        return new Caller(method.CreateDelegate(type), MethodInvoker.Create(type.GetMethod(nameof(Action.Invoke))!));
    }

    // The launch was checked, so a value of another type is a number that C# widens, or has the same width.
    private static object? Convert(object value, Type wanted)
    {
        if (wanted.IsInstanceOfType(value))
        {
            return value;
        }
        if (value is not ValueType || !wanted.IsValueType)
        {
            return null;
        }
        ElementType from = ElementType.Of(value.GetType()), to = ElementType.Of(wanted);
        if (from.Size == to.Size && wanted != typeof(float) && wanted != typeof(double))
        {
            fixed (byte* bits = new byte[to.Size])
            {
                from.Write(value, bits);
                return to.Read(bits);
            }
        }
        object number = value switch
        {
            char letter => (ushort)letter,
            nint signed => (long)signed,
            nuint unsigned => (ulong)unsigned,
            _ => value,
        };
        return number is not IConvertible || Type.GetTypeCode(wanted) == TypeCode.Object ? null
            : wanted.IsEnum ? Enum.ToObject(wanted, number)
            : System.Convert.ChangeType(number, wanted, CultureInfo.InvariantCulture);
    }

    private object?[]? Bind(ParameterInfo[] parameters, object?[] arguments)
    {
        var values = new object?[parameters.Length];
        for (int i = 0, next = 0; i < values.Length; i++)
        {
            Type type = parameters[i].ParameterType;
            if (type == typeof(GThread))
            {
                values[i] = new GThread(0, 0, null);
            }
            else if (arguments[next++] is { } argument)
            {
                values[i] = kernel.Program.Device.TryGetDeviceMemory(argument) is { } memory
                    ? CopyIn(memory, type, kernel.Function.Parameters[i].Written)
                    : Convert(argument, type);
                if (values[i] is null)
                {
                    return null;
                }
            }
        }
        return values;
    }

    // Null for what a C# array cannot stand for: pointers, objects, and memory that overlaps another argument's.
    private Array? CopyIn(DevicePtrEx memory, Type type, bool written)
    {
        if (memory.IsForeign || !type.IsArray || type.GetArrayRank() != memory.Dimensions || !type.GetElementType()!.IsValueType)
        {
            return null;
        }
        ArrayCopy? copy = _copies.Find(earlier => earlier.Overlaps(memory) || earlier.Is(memory, type));
        if (copy is null)
        {
            _copies.Add(copy = new ArrayCopy(memory, type));
        }
        else if (!copy.Is(memory, type))
        {
            return null;
        }
        copy.IsWritten |= written;
        return copy.Values;
    }

    private sealed record Caller(Delegate Target, MethodInvoker Invoker);

    private sealed class ArrayCopy
    {
        private readonly DevicePtrEx _memory;
        private readonly ElementType _element;

        public ArrayCopy(DevicePtrEx memory, Type type)
        {
            _memory = memory;
            _element = ElementType.Of(type.GetElementType()!);
            Values = Array.CreateInstanceFromArrayType(type, memory.GetDimensions());
            _element.Read(Values, 0, Values.Length, (byte*)memory.Address);
        }

        public Array Values { get; }

        public bool IsWritten { get; set; }

        public bool Overlaps(DevicePtrEx other) => other.Address < End(_memory) && _memory.Address < End(other);

        public bool Is(DevicePtrEx other, Type type) => other.Address == _memory.Address && type == Values.GetType() &&
            other.GetDimensions().SequenceEqual(_memory.GetDimensions());

        public void WriteBack()
        {
            if (IsWritten)
            {
                _element.Write(Values, 0, Values.Length, (byte*)_memory.Address);
            }
        }

        private static long End(DevicePtrEx memory) => memory.Address + (long)memory.TotalSize * memory.Element.Size;
    }
}
