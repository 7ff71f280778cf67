namespace Cudafy.Host;

/// <summary>A device was misused, the CUDA driver failed, or a kernel faulted. A fault's inner exception is what .NET would have thrown.</summary>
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

    /// <summary>The index at which a loop faulted, or the first if it has several. Null for any other failure.</summary>
    public long? LoopIndex => LoopIndices.Count > 0 ? LoopIndices[0] : null;

    /// <summary>All the indices at which a loop faulted, in the order of its body's parameters. Empty for any other failure.</summary>
    public IReadOnlyList<long> LoopIndices { get; internal init; } = [];
}
