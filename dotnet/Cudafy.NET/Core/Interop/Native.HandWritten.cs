using System.Runtime.InteropServices;

namespace Cudafy.Interop;

internal static unsafe partial class Native
{
    [LibraryImport(Library, StringMarshalling = StringMarshalling.Utf8)]
    internal static partial Status cudafy_module_from_file(string path, string? arguments, nint* module);

    [LibraryImport(Library, StringMarshalling = StringMarshalling.Utf8)]
    internal static partial Status cudafy_module_from_code(byte* bytes, nuint size, string? arguments, nint* module);
}
