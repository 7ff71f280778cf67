using System.Buffers.Binary;
using System.Text;

namespace Cudafy.Interop;

internal interface IWireRecord
{
    void Write(WireWriter writer);
}

/// <summary>Writes a request for the native library; see abi/wire.h.</summary>
internal sealed class WireWriter
{
    private byte[] _bytes = new byte[1024];

    internal byte[] Bytes => _bytes;

    internal int Length { get; private set; }

    internal WireWriter Number(int value)
    {
        BinaryPrimitives.WriteInt32LittleEndian(Reserve(sizeof(int)), value);
        return this;
    }

    internal WireWriter Flag(bool value) => Number(value ? 1 : 0);

    internal WireWriter Text(string? value)
    {
        value ??= "";
        int size = Encoding.UTF8.GetByteCount(value);
        Number(size);
        Encoding.UTF8.GetBytes(value, Reserve(size));
        return this;
    }

    internal WireWriter Texts(string?[] values)
    {
        Number(values.Length);
        foreach (string? value in values)
        {
            Text(value);
        }

        return this;
    }

    internal WireWriter Numbers(int[] values)
    {
        Number(values.Length);
        Array.ForEach(values, value => Number(value));
        return this;
    }

    internal WireWriter Record(IWireRecord record)
    {
        record.Write(this);
        return this;
    }

    internal WireWriter Records(IWireRecord[] records)
    {
        Number(records.Length);
        foreach (IWireRecord record in records)
        {
            record.Write(this);
        }

        return this;
    }

    private Span<byte> Reserve(int size)
    {
        if (_bytes.Length - Length < size)
        {
            Array.Resize(ref _bytes, Length + Math.Max(size, Length));
        }

        Length += size;
        return new Span<byte>(_bytes, Length - size, size);
    }
}

/// <summary>Reads a reply of the native library, which lasts until this thread's next call into it.</summary>
internal sealed unsafe class WireReader(NativeBytes reply)
{
    private byte* _next = reply.Data;

    internal int Number()
    {
        _next += sizeof(int);
        return *(int*)(_next - sizeof(int));
    }

    internal bool Flag() => Number() != 0;

    internal ReadOnlySpan<byte> Bytes()
    {
        int size = Number();
        _next += size;
        return new ReadOnlySpan<byte>(_next - size, size);
    }

    internal string Text() => Encoding.UTF8.GetString(Bytes());

    internal string[] Texts() => List(static reader => reader.Text());

    internal int[] Numbers()
    {
        var values = new int[Number()];
        for (int i = 0; i < values.Length; i++)
        {
            values[i] = Number();
        }

        return values;
    }

    internal T[] List<T>(Func<WireReader, T> read)
        where T : class
    {
        var items = new T[Number()];
        for (int i = 0; i < items.Length; i++)
        {
            items[i] = read(this);
        }

        return items;
    }
}
