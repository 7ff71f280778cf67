using System.Reflection;
using System.Runtime.InteropServices;

namespace Cudafy.Host;

/// <summary>The copy of a static readonly field that is not marked. It follows the host's, whose elements may change.</summary>
internal sealed unsafe class LiveTable(LoadedProgram program, ManifestVariable variable, FieldInfo source)
    : StaticCopy(program, variable, source)
{
    private readonly Lock _sending = new();
    private byte[]? _sent;

    public override void Refresh()
    {
        if (Memory is not { } memory || (_sent is not null && Variable.Rank == 0 && !Element.IsMarshalled))
        {
            return;
        }
        object? value = LiveValue();
        lock (_sending)
        {
            if (_sent is not null && IsUnchanged(value, _sent))
            {
                return;
            }
            byte[] now = BytesOf(value, memory.TotalSize);
            if (_sent is null || !now.AsSpan().SequenceEqual(_sent))
            {
                _sent = null;
                Program.Device.OutsideRecording(() => Upload(now, memory));
                _sent = now;
            }
        }
    }

    private static void Upload(byte[] bytes, DevicePtrEx memory)
    {
        fixed (byte* start = bytes)
        {
            memory.Device.Upload(memory, 0, start, memory.TotalSize);
        }
    }

    // The usual case, with no copy.
    private bool IsUnchanged(object? value, byte[] sent) =>
        value is Array array && Variable.RowLengths.Length == 0 && !Element.IsMarshalled &&
        MemoryMarshal.CreateReadOnlySpan(ref Element.At(array, 0), sent.Length).SequenceEqual(sent);

    private byte[] BytesOf(object? value, int count)
    {
        byte[] bytes = new byte[(long)count * Element.Size];
        fixed (byte* start = bytes)
        {
            if (Variable.RowLengths.Length > 0)
            {
                WriteRows((object?[])value!, start);
            }
            else if (value is Array array)
            {
                Element.Write(array, 0, count, start);
            }
            else
            {
                Element.Write(value, start);
            }
        }
        return bytes;
    }

    private void WriteRows(object?[] rows, byte* to)
    {
        RequireLength(rows.Length, Variable.RowLengths.Length, "rows");
        for (int i = 0; i < rows.Length; i++)
        {
            Array? row = rows[i] is string text ? text.ToCharArray() : (Array?)rows[i];
            if (row?.Length != Variable.RowLengths[i])
            {
                throw new CudafyHostException(
                    $"{Name}[{i}] no longer has the {Variable.RowLengths[i]} elements of its initialiser, which a device needs it to keep.");
            }
            Element.Write(row, 0, row.Length, to);
            to += row.Length * Element.Size;
        }
    }
}
