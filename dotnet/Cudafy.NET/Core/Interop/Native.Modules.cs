using System.Runtime.InteropServices;

namespace Cudafy.Interop;

[StructLayout(LayoutKind.Sequential)]
internal readonly unsafe struct NativeBytes
{
    internal readonly byte* Data;
    internal readonly nuint Size;
}

// See cudafy/module.h and abi/module_bridge.h. With plain pointers there is no marshalling code to compile
// on the way to a program's first result.
internal static unsafe partial class Native
{
    [LibraryImport(Library)]
    internal static partial Status cudafy_module_read_file(byte* path, nint* module);

    [LibraryImport(Library)]
    internal static partial Status cudafy_module_read(byte* bytes, nuint size, nint* module);

    [LibraryImport(Library)]
    internal static partial Status cudafy_module_build(byte* assemblyPath, int architecture, nint* module);

    [LibraryImport(Library, StringMarshalling = StringMarshalling.Utf8)]
    internal static partial Status cudafy_module_write_file(ModuleHandle module, string path);

    [LibraryImport(Library)]
    internal static partial void cudafy_module_destroy(nint module);

    [LibraryImport(Library)]
    internal static partial Status cudafy_bridge_create_module(nint* module);

    [LibraryImport(Library)]
    internal static partial Status cudafy_bridge_copy_module(nint module, nint* copy);

    [LibraryImport(Library)]
    internal static partial Status cudafy_bridge_translate(
        byte* request, nuint size, delegate* unmanaged<nint, nint, nint, nint, int*, int> liveLengths, nint context, nint* module);

    [LibraryImport(Library)]
    internal static partial Status cudafy_bridge_select(nint built, byte* request, nuint size, nint* module);

    [LibraryImport(Library)]
    internal static partial Status cudafy_bridge_describe(nint module, ModulePart part, NativeBytes* reply);

    [LibraryImport(Library)]
    internal static partial Status cudafy_bridge_edit(nint module, ModuleEdit edit, byte* request, nuint size);

    [LibraryImport(Library)]
    internal static partial Status cudafy_bridge_compile(nint module, byte* request, nuint size, NativeBytes* reply);

    [LibraryImport(Library)]
    internal static partial Status cudafy_bridge_changed_inputs(nint module, byte* request, nuint size, NativeBytes* reply);

    [LibraryImport(Library)]
    internal static partial Status cudafy_bridge_assembly_unchanged(byte* request, nuint size, int* unchanged);

    [LibraryImport(Library, StringMarshalling = StringMarshalling.Utf8)]
    internal static partial Status cudafy_bridge_find_kernels(nint* modules, nuint count, string name, NativeBytes* reply);

    [LibraryImport(Library, StringMarshalling = StringMarshalling.Utf8)]
    internal static partial Status cudafy_bridge_file_checksum(string path, out uint checksum);
}
