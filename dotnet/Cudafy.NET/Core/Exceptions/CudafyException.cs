using System.Globalization;

namespace Cudafy;

/// <summary>A module or assembly is missing, damaged or out of date. It is also the base of the other expected errors.</summary>
public class CudafyException : Exception
{
    /// <summary>Creates the exception with a message.</summary>
    public CudafyException(string message)
        : base(message)
    {
    }

    /// <summary>Creates the exception with its cause and a message.</summary>
    public CudafyException(Exception inner, string message)
        : base(message, inner)
    {
    }

    /// <summary>Creates the exception with a composite format for its message.</summary>
    public CudafyException(string errMsg, params object?[] args)
        : base(string.Format(CultureInfo.CurrentCulture, errMsg, args))
    {
    }

    /// <summary>Creates the exception with its cause and a composite format for its message.</summary>
    public CudafyException(Exception inner, string errMsg, params object?[] args)
        : base(string.Format(CultureInfo.CurrentCulture, errMsg, args), inner)
    {
    }
}
