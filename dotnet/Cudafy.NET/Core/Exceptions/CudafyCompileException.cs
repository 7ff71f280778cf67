namespace Cudafy;

/// <summary>The CUDA compiler is missing, failed or timed out. The message holds its output.</summary>
public class CudafyCompileException : CudafyException
{
    /// <summary>Creates the exception with a message.</summary>
    public CudafyCompileException(string message)
        : base(message)
    {
    }

    /// <summary>Creates the exception with its cause and a message.</summary>
    public CudafyCompileException(Exception inner, string message)
        : base(inner, message)
    {
    }

    /// <summary>Creates the exception with a composite format for its message.</summary>
    public CudafyCompileException(string errMsg, params object?[] args)
        : base(errMsg, args)
    {
    }

    /// <summary>Creates the exception with its cause and a composite format for its message.</summary>
    public CudafyCompileException(Exception inner, string errMsg, params object?[] args)
        : base(inner, errMsg, args)
    {
    }
}
