using System.Reflection;

namespace Cudafy.Host;

/// <summary>Where a field lies in device memory. <paramref name="InlineCount"/> is a ByValArray field's length, else 0.</summary>
internal sealed unsafe record FieldPlace(FieldInfo Field, ElementType Type, int Offset, int InlineCount = 0, int Alignment = 1)
{
    public int End => Offset + Type.Size * Math.Max(InlineCount, 1);

    public void Write(object owner, byte* start)
    {
        object? value = Field.GetValue(owner);
        if (InlineCount == 0)
        {
            Type.Write(value, start + Offset);
        }
        else if (value is Array array)
        {
            if (array.Length < InlineCount)
            {
                throw new CudafyHostException(
                    $"Field '{Field.Name}' of {Field.DeclaringType} has {array.Length} elements, but its SizeConst is {InlineCount}.");
            }
            Type.Write(array, 0, InlineCount, start + Offset);
        }
    }

    public void Read(object owner, byte* start)
    {
        if (InlineCount == 0)
        {
            Field.SetValue(owner, Type.Read(start + Offset));
            return;
        }
        var array = Array.CreateInstanceFromArrayType(Field.FieldType, InlineCount);
        Type.Read(array, 0, InlineCount, start + Offset);
        Field.SetValue(owner, array);
    }
}
