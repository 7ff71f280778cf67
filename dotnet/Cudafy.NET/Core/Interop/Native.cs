using System.Runtime.InteropServices;
using Cudafy.Host;

namespace Cudafy.Interop;

/// <summary>What a function of the C interface returns; see cudafy/status.h.</summary>
internal enum Status
{
    Ok,
    Input,
    Language,
    Compile,
    Host,
    Argument,
    Internal,
}

/// <summary>The native library. Each topic declares its functions in a file of its own.</summary>
internal static partial class Native
{
    /// <summary>The library's name. .NET finds it beside this assembly or among a package's native files.</summary>
    internal const string Library = "cudafy";

    /// <summary>The message of the calling thread's last failed call.</summary>
    internal static string LastError => Marshal.PtrToStringUTF8(cudafy_last_error()) ?? "";

    /// <summary>Throws the exception that a failed call stands for, with the message that the call left.</summary>
    internal static void Check(this Status status)
    {
        if (status != Status.Ok)
        {
            throw ToException(status);
        }
    }

    private static Exception ToException(Status status)
    {
        string message = LastError;
        return status switch
        {
            Status.Input => new CudafyException(message),
            Status.Language => new CudafyLanguageException(message),
            Status.Compile => new CudafyCompileException(message),
            Status.Host => Faults.Last(message) ?? new CudafyHostException(message),
            Status.Argument => new ArgumentException(message),
            _ => new CudafyFatalException(message),
        };
    }

    [LibraryImport(Library)]
    private static partial nint cudafy_last_error();
}
