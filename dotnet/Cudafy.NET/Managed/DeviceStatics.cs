using System.Reflection;
using Cudafy.Host;

namespace Cudafy.Managed;

/// <summary>Gives a program's [Cudafy] static fields the values that they have on the device, until it is disposed.</summary>
internal sealed unsafe class DeviceStatics : IDisposable
{
    // Static fields hold one device's values at a time.
    private static readonly Lock OneAtATime = new();

    private readonly Stack<Action> _undo = new();

    public DeviceStatics(LoadedProgram program)
    {
        OneAtATime.Enter();
        _undo.Push(OneAtATime.Exit);
        try
        {
            foreach (StaticCopy copy in program.Statics)
            {
                if (copy.Variable.IsMarked && (copy.Field.FieldType.GetElementType() ?? copy.Field.FieldType).IsValueType)
                {
                    Swap(copy.Field, copy.Memory!, copy.Variable.Lengths);
                }
            }
        }
        catch
        {
            Dispose();
            throw;
        }
    }

    public void Dispose()
    {
        while (_undo.TryPop(out Action? undo))
        {
            undo();
        }
    }

    private void Swap(FieldInfo field, DevicePtrEx memory, int[] lengths)
    {
        object? live = field.GetValue(null);
        if (live is Array array && array.Length == memory.TotalSize)
        {
            var saved = (Array)array.Clone();
            memory.Element.Read(array, 0, array.Length, (byte*)memory.Address);
            _undo.Push(() => Array.Copy(saved, array, array.Length));
        }
        else if (!field.IsInitOnly)
        {
            field.SetValue(null, field.FieldType.IsArray ? ReadArray(field, memory, lengths) : memory.Element.Read((byte*)memory.Address));
            _undo.Push(() => field.SetValue(null, live));
        }
    }

    private static Array ReadArray(FieldInfo field, DevicePtrEx memory, int[] lengths)
    {
        var array = Array.CreateInstanceFromArrayType(field.FieldType, lengths);
        memory.Element.Read(array, 0, array.Length, (byte*)memory.Address);
        return array;
    }
}
