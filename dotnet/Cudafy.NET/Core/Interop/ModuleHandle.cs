using System.Runtime.InteropServices;
using System.Text;
using Cudafy.Interop;

namespace Cudafy;

/// <summary>Owns a native <c>cudafy_module</c>. Only the finaliser releases it, so keeping it alive is enough.</summary>
internal sealed unsafe class ModuleHandle() : SafeHandle(0, ownsHandle: true)
{
    internal ModuleHandle(nint module)
        : this() => SetHandle(module);

    public override bool IsInvalid => handle == 0;

    /// <summary>Set before a device loads a module that the program can edit. From then on it never changes: see <see cref="Writable"/>.</summary>
    internal bool IsLoaded { get; set; }

    internal static ModuleHandle Create()
    {
        nint module;
        Native.cudafy_bridge_create_module(&module).Check();
        return new ModuleHandle(module);
    }

    internal static ModuleHandle Read(string path)
    {
        nint module;
        fixed (byte* text = Encoding.UTF8.GetBytes(path + "\0"))
        {
            Native.cudafy_module_read_file(text, &module).Check();
        }

        return new ModuleHandle(module);
    }

    internal static ModuleHandle Read(byte[] file)
    {
        nint module;
        fixed (byte* bytes = file)
        {
            Native.cudafy_module_read(bytes, (nuint)file.Length, &module).Check();
        }

        return new ModuleHandle(module);
    }

    internal static ModuleHandle Build(string assemblyPath, int architecture)
    {
        nint module;
        fixed (byte* text = Encoding.UTF8.GetBytes(assemblyPath + "\0"))
        {
            Native.cudafy_module_build(text, architecture, &module).Check();
        }

        return new ModuleHandle(module);
    }

    internal static ModuleHandle Read(Stream stream)
    {
        using var bytes = new MemoryStream();
        stream.CopyTo(bytes);
        return Read(bytes.ToArray());
    }

    /// <summary>The module's and the function's index for each kernel of a name, one after the other.</summary>
    internal static int[] FindKernels(ModuleHandle[] modules, string name, out string whyNone)
    {
        var pointers = new nint[modules.Length];
        for (int i = 0; i < pointers.Length; i++)
        {
            pointers[i] = modules[i].handle;
        }

        NativeBytes reply;
        fixed (nint* first = pointers)
        {
            Native.cudafy_bridge_find_kernels(first, (nuint)pointers.Length, name, &reply).Check();
        }

        GC.KeepAlive(modules);
        var reader = new WireReader(reply);
        int[] places = reader.Numbers();
        whyNone = reader.Text();
        return places;
    }

    /// <summary>This module, or a copy if it is loaded.</summary>
    internal ModuleHandle Writable()
    {
        if (!IsLoaded)
        {
            return this;
        }

        nint copy;
        Finish(Native.cudafy_bridge_copy_module(handle, &copy));
        return new ModuleHandle(copy);
    }

    internal WireReader Describe(ModulePart part) => new(Fetch(part));

    internal byte[] ToFile()
    {
        NativeBytes file = Fetch(ModulePart.File);
        return new ReadOnlySpan<byte>(file.Data, checked((int)file.Size)).ToArray();
    }

    internal void Edit(ModuleEdit edit, WireWriter request)
    {
        fixed (byte* bytes = request.Bytes)
        {
            Finish(Native.cudafy_bridge_edit(handle, edit, bytes, (nuint)request.Length));
        }
    }

    internal ModuleHandle? Select(WireWriter request)
    {
        nint module;
        fixed (byte* bytes = request.Bytes)
        {
            Finish(Native.cudafy_bridge_select(handle, bytes, (nuint)request.Length, &module));
        }

        return module == 0 ? null : new ModuleHandle(module);
    }

    internal WireReader Compile(WireWriter request)
    {
        NativeBytes reply;
        fixed (byte* bytes = request.Bytes)
        {
            Finish(Native.cudafy_bridge_compile(handle, bytes, (nuint)request.Length, &reply));
        }

        return new WireReader(reply);
    }

    /// <summary>A sentence for each change to the translator or to an included file.</summary>
    internal string[] ChangedInputs(string[] includeFolders)
    {
        WireWriter request = new WireWriter().Texts(includeFolders);
        NativeBytes reply;
        fixed (byte* bytes = request.Bytes)
        {
            Finish(Native.cudafy_bridge_changed_inputs(handle, bytes, (nuint)request.Length, &reply));
        }

        return new WireReader(reply).Texts();
    }

    protected override bool ReleaseHandle()
    {
        Native.cudafy_module_destroy(handle);
        return true;
    }

    private NativeBytes Fetch(ModulePart part)
    {
        NativeBytes reply;
        Finish(Native.cudafy_bridge_describe(handle, part, &reply));
        return reply;
    }

    private void Finish(Status status)
    {
        GC.KeepAlive(this);
        status.Check();
    }
}
