namespace Cudafy;

/// <summary>What a marked member becomes on the device.</summary>
public enum eCudafyType
{
    /// <summary>A void method is a kernel, and any other a device function.</summary>
    Auto = 0,

    /// <summary>A function that only device code calls.</summary>
    Device = 1,

    /// <summary>A kernel, which the host launches.</summary>
    Global = 2,

    /// <summary>A struct.</summary>
    Struct = 3,

    /// <summary>A field in constant memory.</summary>
    Constant = 4,
}

/// <summary>An OpenCL address space. It has no effect.</summary>
public enum eCudafyAddressSpace
{
    /// <summary>Unspecified.</summary>
    None = 0,

    /// <summary>Device memory.</summary>
    Global = 1,

    /// <summary>Constant memory.</summary>
    Constant = 2,

    /// <summary>The memory of a block.</summary>
    Shared = 4,

    /// <summary>The memory of a thread.</summary>
    Private = 8,
}

/// <summary>Whether a device function is inlined.</summary>
public enum eCudafyInlineMode
{
    /// <summary>The CUDA compiler decides.</summary>
    Auto = 0,

    /// <summary>Never: <c>__noinline__</c>.</summary>
    No = 1,

    /// <summary>Always: <c>__forceinline__</c>.</summary>
    Force = 2,
}

/// <summary>How the CUDA C of a dummy gets into the source.</summary>
public enum eCudafyDummyBehaviour
{
    /// <summary>The file <c>Name.cu</c> is included.</summary>
    Default = 0,

    /// <summary>No file is included; another dummy's file defines it.</summary>
    SuppressInclude = 1,
}
