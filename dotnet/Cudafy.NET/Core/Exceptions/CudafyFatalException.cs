using System.Globalization;

namespace Cudafy;

/// <summary>Cudafy reached a state that should be impossible.</summary>
public class CudafyFatalException : Exception
{
    /// <summary>Creates the exception with a message.</summary>
    public CudafyFatalException(string message)
        : base(message)
    {
    }

    /// <summary>Creates the exception with its cause and a message.</summary>
    public CudafyFatalException(Exception inner, string message)
        : base(message, inner)
    {
    }

    /// <summary>Creates the exception with a composite format for its message.</summary>
    public CudafyFatalException(string errMsg, params object?[] args)
        : base(string.Format(CultureInfo.CurrentCulture, errMsg, args))
    {
    }
}
