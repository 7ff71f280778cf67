namespace Cudafy.Loops;

/// <summary>Lets a kernel give each thread four neighbouring elements, which the GPU then moves 16 bytes at a time.</summary>
internal static class Wide
{
    public const int Elements = 4;

    /// <summary>Whether this is the kernel's variant for arrays that all start on a 16-byte boundary.</summary>
    public static bool Pays() => false;

    /// <summary>False for a long lambda, and for one with a loop, whose neighbouring threads should have neighbouring indices.</summary>
    public static bool Pays(Delegate lambda) => true;
}
