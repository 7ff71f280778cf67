namespace Cudafy.Host;

/// <summary>A device was misused, the CUDA driver failed, or a kernel faulted.</summary>
public class CudafyHostException : CudafyException
{
    /// <summary>Creates the exception with a message.</summary>
    public CudafyHostException(string message)
        : base(message)
    {
    }

    /// <summary>Creates the exception with its cause and a message.</summary>
    public CudafyHostException(Exception inner, string message)
        : base(inner, message)
    {
    }

    /// <summary>Creates the exception with a composite format for its message.</summary>
    public CudafyHostException(string errMsg, params object?[] args)
        : base(errMsg, args)
    {
    }

    /// <summary>Creates the exception with its cause and a composite format for its message.</summary>
    public CudafyHostException(Exception inner, string errMsg, params object?[] args)
        : base(inner, errMsg, args)
    {
    }
}
