using System.IO.Compression;

namespace Cudafy;

/// <summary>Unpacks the assemblies of a single-file program, for the kernels that its build could not translate.</summary>
internal static class SingleFileBundle
{
    private const byte AssemblyEntry = 1;
    private const int FirstVersionWithCompression = 6;

    private static readonly Lazy<string?> Folder = new(Unpack);

    // The host holds this mark, right after the offset of the bundle's table.
    private static ReadOnlySpan<byte> Mark =>
        [0x8B, 0x12, 0x02, 0xB9, 0x6A, 0x61, 0x20, 0x38, 0x72, 0x7B, 0x93, 0x02, 0x14, 0xD7, 0xA0, 0x32];

    /// <summary>A copy that lasts as long as the process, or null if the program does not bundle the assembly.</summary>
    internal static string? FileOf(string assemblyName) =>
        Folder.Value is { } folder && Path.Combine(folder, assemblyName + ".dll") is var path && File.Exists(path) ? path : null;

    private static string? Unpack()
    {
        if (Environment.ProcessPath is not { } program)
        {
            return null;
        }

        using FileStream file = File.OpenRead(program);
        if ((file.Position = FindTable(file)) == 0)
        {
            return null;
        }

        using var table = new BinaryReader(file);
        if (table.ReadInt32() < FirstVersionWithCompression)
        {
            return null;
        }

        table.ReadInt32(); // Minor version.
        int count = table.ReadInt32();
        table.ReadString(); // Bundle id.
        file.Position += 5 * sizeof(long); // Where two JSON files lie, and flags.

        DirectoryInfo folder = Directory.CreateTempSubdirectory("cudafy-");
        AppDomain.CurrentDomain.ProcessExit += (_, _) => Remove(folder);
        for (int i = 0; i < count; i++)
        {
            (long offset, long size, long packedSize) = (table.ReadInt64(), table.ReadInt64(), table.ReadInt64());
            (byte kind, string name) = (table.ReadByte(), table.ReadString());

            // The translator never reads the framework.
            if (kind == AssemblyEntry && name == Path.GetFileName(name) && !name.StartsWith("System.", StringComparison.Ordinal))
            {
                long next = file.Position;
                file.Position = offset;
                using Stream stored = new MemoryStream(table.ReadBytes((int)(packedSize != 0 ? packedSize : size)));
                using Stream content = packedSize != 0 ? new DeflateStream(stored, CompressionMode.Decompress) : stored;
                using FileStream copy = File.Create(Path.Combine(folder.FullName, name));
                content.CopyTo(copy);
                file.Position = next;
            }
        }

        return folder.FullName;
    }

    private static long FindTable(FileStream file)
    {
        const int LargestHost = 32 << 20;
        var start = new byte[Math.Min(file.Length, LargestHost)];
        file.ReadExactly(start);
        int mark = start.AsSpan().IndexOf(Mark);
        return mark < sizeof(long) ? 0 : BitConverter.ToInt64(start, mark - sizeof(long));
    }

    private static void Remove(DirectoryInfo folder)
    {
        try
        {
            folder.Delete(recursive: true);
        }
        catch (IOException)
        {
            // Someone cleaned the temporary folder first.
        }
    }
}
