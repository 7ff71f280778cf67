using static Cudafy.Atomics.AtomicFunctions;

namespace Cudafy;

/// <summary>
/// Atomic updates for loop bodies and kernels, which are atomic as plain C# too. Each returns the old value, and on a
/// device orders no other access.
/// </summary>
public static class Atomic
{
    /// <summary>Adds a value.</summary>
    public static int Add(ref int location, int value) => Update(null, ref location, value, (old, value) => old + value);

    /// <summary>Adds a value.</summary>
    public static long Add(ref long location, long value) => Update(null, ref location, value, (old, value) => old + value);

    /// <summary>Adds a value.</summary>
    public static float Add(ref float location, float value) => Update(null, ref location, value, (old, value) => old + value);

    /// <summary>Adds a value.</summary>
    public static double Add(ref double location, double value) => Update(null, ref location, value, (old, value) => old + value);

    /// <summary>Keeps the lesser value.</summary>
    public static int Min(ref int location, int value) => Update(null, ref location, value, Math.Min);

    /// <summary>Keeps the lesser value.</summary>
    public static long Min(ref long location, long value) => Update(null, ref location, value, Math.Min);

    /// <summary>Keeps the lesser value, as <see cref="Math.Min(float, float)"/> chooses it.</summary>
    public static float Min(ref float location, float value) => Update(null, ref location, value, Math.Min);

    /// <summary>Keeps the lesser value, as <see cref="Math.Min(double, double)"/> chooses it.</summary>
    public static double Min(ref double location, double value) => Update(null, ref location, value, Math.Min);

    /// <summary>Keeps the greater value.</summary>
    public static int Max(ref int location, int value) => Update(null, ref location, value, Math.Max);

    /// <summary>Keeps the greater value.</summary>
    public static long Max(ref long location, long value) => Update(null, ref location, value, Math.Max);

    /// <summary>Keeps the greater value, as <see cref="Math.Max(float, float)"/> chooses it.</summary>
    public static float Max(ref float location, float value) => Update(null, ref location, value, Math.Max);

    /// <summary>Keeps the greater value, as <see cref="Math.Max(double, double)"/> chooses it.</summary>
    public static double Max(ref double location, double value) => Update(null, ref location, value, Math.Max);
}
