using System.Runtime.CompilerServices;

namespace Cudafy.Host;

/// <summary>Gives the host's objects just the fields and elements that a device has changed, so that other threads' writes stay.</summary>
/// <param name="image">One that was sent.</param>
/// <param name="other">One that it may point into.</param>
internal sealed unsafe class GraphReader(GraphImage image, GraphImage? other)
{
    /// <summary>Fetches and reads a part.</summary>
    public void Read(GraphExtent start, GraphExtent end)
    {
        image.Fetch(start, end);
        foreach (ref readonly GraphEntry entry in System.Runtime.InteropServices.CollectionsMarshal.AsSpan(image.Entries)[start.Entries..end.Entries])
        {
            Form form = entry.Form;
            if (!HasChanged(entry.Offset, entry.IsArray ? GraphImage.BytesOf(entry) : form.Size))
            {
                continue;
            }
            if (!entry.IsArray)
            {
                Read(ref Form.DataOf(entry.Host), form, form.Type, entry.Offset);
                continue;
            }
            ref byte first = ref Form.ElementsOf(entry.Host);
            Type real = entry.Host.GetType().GetElementType() ?? typeof(char);
            if (form.Kind == FormKind.Plain)
            {
                Merge(ref first, form, entry.Offset, Form.LengthOf(entry.Host));
                continue;
            }
            for (long i = 0, length = Form.LengthOf(entry.Host); i < length; i++)
            {
                Read(ref Unsafe.Add(ref first, (nint)(i * form.HostSize)), form, real, entry.Offset + i * form.Size);
            }
        }
    }

    /// <summary>Tells whether the value has changed.</summary>
    /// <param name="host">Where the host has it.</param>
    /// <param name="form">Its form.</param>
    /// <param name="allowed">What a reference there must be, which in an array may be narrower than its form says.</param>
    /// <param name="offset">Where the image has it.</param>
    public bool Read(ref byte host, Form form, Type allowed, long offset)
    {
        if (!HasChanged(offset, form.Size))
        {
            return false;
        }
        if (form.Kind == FormKind.Plain)
        {
            Merge(ref host, form, offset, 1);
        }
        else if (form.Kind == FormKind.Fields)
        {
            foreach (FormField field in form.Fields)
            {
                Read(ref Unsafe.Add(ref host, field.HostOffset), field.Form, field.Form.Type, offset + field.Offset);
            }
        }
        else
        {
            object? value = HostOf(form, image.Fetched.Start + offset);
            if (value is not null && !allowed.IsInstanceOfType(value))
            {
                throw new CudafyHostException(new ArrayTypeMismatchException(), $"System.ArrayTypeMismatchException: the loop stored a {value.GetType()} in an array of {allowed}.");
            }
            form.Mover.Write(ref host, value);
        }
        return true;
    }

    private bool HasChanged(long offset, long bytes) => bytes > int.MaxValue ||
        !new ReadOnlySpan<byte>(image.Sent.Start + offset, (int)bytes).SequenceEqual(new ReadOnlySpan<byte>(image.Fetched.Start + offset, (int)bytes));

    private void Merge(ref byte host, Form form, long offset, int count)
    {
        if (count == 1 && form.Type.IsPrimitive)
        {
            Unsafe.CopyBlockUnaligned(ref host, ref image.Fetched.Start[offset], (uint)form.Size);
            return;
        }
        fixed (byte* live = &host)
        {
            form.Merger.Merge(image.Sent.Start + offset, image.Fetched.Start + offset, live, count);
        }
    }

    private object? HostOf(Form form, byte* value)
    {
        (FormKind Kind, long Address, long Number) key = form.KeyOf(value);
        if (key.Address == 0 && (form.Kind != FormKind.Delegate || key.Number == 0))
        {
            return null;
        }
        if ((image.Find(key) ?? other?.Find(key)) is { } host)
        {
            return host;
        }
        if (form.Kind == FormKind.Array && key.Number == 0 && (form.Type.IsSZArray || form.Type == typeof(string)))
        {
            return form.Type.IsSZArray ? Array.CreateInstanceFromArrayType(form.Type, 0) : "";
        }
        throw new CudafyHostException($"The loop stored a {form.Type} of its own where the host finds it, but it ended with its iteration.");
    }
}
