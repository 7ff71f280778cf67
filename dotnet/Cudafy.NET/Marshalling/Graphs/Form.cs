using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Cudafy.Host;

internal enum FormKind
{
    /// <summary>The same bytes on both sides.</summary>
    Plain,

    /// <summary>A struct that holds references, or the instance of a class.</summary>
    Fields,

    /// <summary>The address of an instance or of a box.</summary>
    Reference,

    /// <summary>The address of the elements of an array or a string, then its lengths.</summary>
    Array,

    /// <summary>The number of a delegate's method, then the address of its target.</summary>
    Delegate,

    /// <summary>What the code at most copies. It is the address of the place that it was sent in.</summary>
    Token,
}

internal readonly record struct FormField(int HostOffset, int Offset, Form Form);

/// <summary>Four bytes that are the same on both sides.</summary>
internal readonly record struct FormWord(int HostOffset, int Offset);

/// <summary>How a value of one type lies in a graph.</summary>
internal sealed class Form(Type type, FormKind kind, int size, int alignment)
{
    public const int SmallBytes = 64;

    public readonly Type Type = type;
    public readonly FormKind Kind = kind;
    public readonly int Size = size;
    public readonly int Alignment = alignment;
    public readonly int HostSize = type.IsValueType ? RuntimeHelpers.SizeOf(type.TypeHandle) : IntPtr.Size;

    /// <summary>What an object of the type starts with.</summary>
    public readonly nint Handle = type.TypeHandle.Value;

    /// <summary>The <see cref="Fields"/> again: the small plain ones as words, and the others.</summary>
    public FormWord[] Words = [];
    public FormField[] OtherFields = [];

    /// <summary>An instance of a few words, and nothing else.</summary>
    public bool IsSmall;

    /// <summary>Of an array.</summary>
    public Form? Element;

    /// <summary>Not 0 for what a reference may point to.</summary>
    public int Id;

    /// <summary>Its fields are those of a <see cref="KeyTable"/> that is made of it.</summary>
    public bool IsConverted;

    public FormField[] Fields
    {
        get;
        init
        {
            static bool IsWords(FormField one) => one.Form is { Kind: FormKind.Plain, Size: 4 or 8 or 12 or 16 };
            field = value;
            Words = [.. from one in value where IsWords(one) from at in Enumerable.Range(0, one.Form.Size / 4) select new FormWord(one.HostOffset + 4 * at, one.Offset + 4 * at)];
            OtherFields = Array.FindAll(value, one => !IsWords(one));
            // A stand-in's own fields must be zeros.
            IsSmall = OtherFields.Length == 0 && Size is > 0 and <= SmallBytes && Alignment <= sizeof(long) && !Type.IsValueType &&
                !Type.IsAssignableTo(typeof(System.Collections.IEnumerable));
        }
    } = [];

    /// <summary>Of plain data.</summary>
    public ChangeMerger Merger => field ??= ChangeMerger.Of(ElementType.Of(Type));

    public Mover Mover => field ??= (Mover)Activator.CreateInstance(typeof(Mover<>).MakeGenericType(Type))!;

    /// <summary>Where the fields of an instance, or the value in a box, start.</summary>
    public static ref byte DataOf(object instance) => ref ElementType.Unbox(instance);

    /// <summary>Much quicker than its type.</summary>
    public static nint HandleOf(object instance) => Unsafe.Add(ref Unsafe.As<byte, nint>(ref DataOf(instance)), -1);

    /// <summary>The first element of an array or a string.</summary>
    public static ref byte ElementsOf(object sequence) => ref sequence is string text
        ? ref Unsafe.As<char, byte>(ref Unsafe.AsRef(in text.GetPinnableReference()))
        : ref MemoryMarshal.GetArrayDataReference(Unsafe.As<Array>(sequence));

    public static int LengthOf(object sequence) => sequence is string text ? text.Length : Unsafe.As<Array>(sequence).Length;

    /// <summary>What tells a reference in this form from others, without its padding.</summary>
    public unsafe (FormKind Kind, long Address, long Number) KeyOf(byte* value) => Kind switch
    {
        FormKind.Delegate => (Kind, ((long*)value)[1], *(int*)value),
        FormKind.Array => (Kind, *(long*)value, ((int*)value)[2]),
        _ => (Kind, *(long*)value, 0),
    };

    /// <summary>From <see cref="DataOf"/>, or from the start of a struct. Reflection does not tell, so the JIT is asked.</summary>
    public static int HostOffsetOf(FieldInfo field)
    {
        var method = new DynamicMethod("Offset", typeof(int), [typeof(object)], typeof(Form).Module, skipVisibility: true);
        ILGenerator code = method.GetILGenerator();
        FieldInfo start = typeof(StrongBox<byte>).GetField(nameof(StrongBox<byte>.Value))!;
        code.Emit(OpCodes.Ldarg_0);
        if (field.DeclaringType!.IsValueType)
        {
            code.Emit(OpCodes.Ldflda, start);
        }
        code.Emit(OpCodes.Ldflda, field);
        code.Emit(OpCodes.Ldarg_0);
        code.Emit(OpCodes.Ldflda, start);
        code.Emit(OpCodes.Sub);
        code.Emit(OpCodes.Conv_I4);
        code.Emit(OpCodes.Ret);
        // No field is read, so any object will do.
        return method.CreateDelegate<Func<object, int>>()(method);
    }
}

/// <summary>Reads and writes a value of any type where it lies, as the garbage collector must see it done.</summary>
internal abstract class Mover
{
    public abstract object? Read(ref byte place);

    public abstract void Write(ref byte place, object? value);
}

internal sealed class Mover<T> : Mover
{
    public override object? Read(ref byte place) => Unsafe.As<byte, T>(ref place);

    public override void Write(ref byte place, object? value) => Unsafe.As<byte, T?>(ref place) = value is null ? default : (T)value;
}
