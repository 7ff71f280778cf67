namespace Cudafy;

/// <summary>Code cannot be translated. The message lists every refusal with its line.</summary>
public class CudafyLanguageException : CudafyException
{
    /// <summary>Creates the exception with a message.</summary>
    public CudafyLanguageException(string message)
        : base(message)
    {
    }

    /// <summary>Creates the exception with its cause and a message.</summary>
    public CudafyLanguageException(Exception inner, string message)
        : base(inner, message)
    {
    }

    /// <summary>Creates the exception with a composite format for its message.</summary>
    public CudafyLanguageException(string errMsg, params object?[] args)
        : base(errMsg, args)
    {
    }

    /// <summary>Creates the exception with its cause and a composite format for its message.</summary>
    public CudafyLanguageException(Exception inner, string errMsg, params object?[] args)
        : base(inner, errMsg, args)
    {
    }
}
