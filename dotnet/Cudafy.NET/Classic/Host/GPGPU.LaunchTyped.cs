using static Cudafy.Host.TypedArgument;

namespace Cudafy.Host;

// Launch by delegate, for 0 to 15 arguments. The compiler checks their types, and nothing is boxed or allocated.
public abstract partial class GPGPU
{
    /// <summary>Launches a kernel.</summary>
    public void Launch(
        dim3 gridSize, dim3 blockSize, Action<GThread> action) =>
        LaunchTyped(new(gridSize, blockSize), action);

    /// <summary>Launches a kernel, on a 1-D grid.</summary>
    public void Launch(
        int gridSize, int blockSize, Action<GThread> action) =>
        LaunchTyped(new(gridSize, blockSize), action);

    /// <summary>Launches a kernel.</summary>
    public void Launch<T1>(
        dim3 gridSize, dim3 blockSize, Action<GThread, T1> action, T1 t1) =>
        LaunchTyped(new(gridSize, blockSize), action, Of(ref t1));

    /// <summary>Launches a kernel, on a 1-D grid.</summary>
    public void Launch<T1>(
        int gridSize, int blockSize, Action<GThread, T1> action, T1 t1) =>
        LaunchTyped(new(gridSize, blockSize), action, Of(ref t1));

    /// <summary>Launches a kernel.</summary>
    public void Launch<T1, T2>(
        dim3 gridSize, dim3 blockSize, Action<GThread, T1, T2> action, T1 t1, T2 t2) =>
        LaunchTyped(new(gridSize, blockSize), action, Of(ref t1), Of(ref t2));

    /// <summary>Launches a kernel, on a 1-D grid.</summary>
    public void Launch<T1, T2>(
        int gridSize, int blockSize, Action<GThread, T1, T2> action, T1 t1, T2 t2) =>
        LaunchTyped(new(gridSize, blockSize), action, Of(ref t1), Of(ref t2));

    /// <summary>Launches a kernel.</summary>
    public void Launch<T1, T2, T3>(
        dim3 gridSize, dim3 blockSize, Action<GThread, T1, T2, T3> action, T1 t1, T2 t2, T3 t3) =>
        LaunchTyped(new(gridSize, blockSize), action, Of(ref t1), Of(ref t2), Of(ref t3));

    /// <summary>Launches a kernel, on a 1-D grid.</summary>
    public void Launch<T1, T2, T3>(
        int gridSize, int blockSize, Action<GThread, T1, T2, T3> action, T1 t1, T2 t2, T3 t3) =>
        LaunchTyped(new(gridSize, blockSize), action, Of(ref t1), Of(ref t2), Of(ref t3));

    /// <summary>Launches a kernel.</summary>
    public void Launch<T1, T2, T3, T4>(
        dim3 gridSize, dim3 blockSize, Action<GThread, T1, T2, T3, T4> action, T1 t1, T2 t2, T3 t3, T4 t4) =>
        LaunchTyped(new(gridSize, blockSize), action, Of(ref t1), Of(ref t2), Of(ref t3), Of(ref t4));

    /// <summary>Launches a kernel, on a 1-D grid.</summary>
    public void Launch<T1, T2, T3, T4>(
        int gridSize, int blockSize, Action<GThread, T1, T2, T3, T4> action, T1 t1, T2 t2, T3 t3, T4 t4) =>
        LaunchTyped(new(gridSize, blockSize), action, Of(ref t1), Of(ref t2), Of(ref t3), Of(ref t4));

    /// <summary>Launches a kernel.</summary>
    public void Launch<T1, T2, T3, T4, T5>(
        dim3 gridSize, dim3 blockSize, Action<GThread, T1, T2, T3, T4, T5> action, T1 t1, T2 t2, T3 t3, T4 t4, T5 t5) =>
        LaunchTyped(new(gridSize, blockSize), action, Of(ref t1), Of(ref t2), Of(ref t3), Of(ref t4), Of(ref t5));

    /// <summary>Launches a kernel, on a 1-D grid.</summary>
    public void Launch<T1, T2, T3, T4, T5>(
        int gridSize, int blockSize, Action<GThread, T1, T2, T3, T4, T5> action, T1 t1, T2 t2, T3 t3, T4 t4, T5 t5) =>
        LaunchTyped(new(gridSize, blockSize), action, Of(ref t1), Of(ref t2), Of(ref t3), Of(ref t4), Of(ref t5));

    /// <summary>Launches a kernel.</summary>
    public void Launch<T1, T2, T3, T4, T5, T6>(
        dim3 gridSize, dim3 blockSize, Action<GThread, T1, T2, T3, T4, T5, T6> action, T1 t1, T2 t2, T3 t3, T4 t4,
        T5 t5, T6 t6) =>
        LaunchTyped(new(gridSize, blockSize), action, Of(ref t1), Of(ref t2), Of(ref t3), Of(ref t4), Of(ref t5), Of(ref t6));

    /// <summary>Launches a kernel, on a 1-D grid.</summary>
    public void Launch<T1, T2, T3, T4, T5, T6>(
        int gridSize, int blockSize, Action<GThread, T1, T2, T3, T4, T5, T6> action, T1 t1, T2 t2, T3 t3, T4 t4,
        T5 t5, T6 t6) =>
        LaunchTyped(new(gridSize, blockSize), action, Of(ref t1), Of(ref t2), Of(ref t3), Of(ref t4), Of(ref t5), Of(ref t6));

    /// <summary>Launches a kernel.</summary>
    public void Launch<T1, T2, T3, T4, T5, T6, T7>(
        dim3 gridSize, dim3 blockSize, Action<GThread, T1, T2, T3, T4, T5, T6, T7> action, T1 t1, T2 t2, T3 t3,
        T4 t4, T5 t5, T6 t6, T7 t7) =>
        LaunchTyped(new(gridSize, blockSize), action, Of(ref t1), Of(ref t2), Of(ref t3), Of(ref t4), Of(ref t5), Of(ref t6),
            Of(ref t7));

    /// <summary>Launches a kernel, on a 1-D grid.</summary>
    public void Launch<T1, T2, T3, T4, T5, T6, T7>(
        int gridSize, int blockSize, Action<GThread, T1, T2, T3, T4, T5, T6, T7> action, T1 t1, T2 t2, T3 t3, T4 t4,
        T5 t5, T6 t6, T7 t7) =>
        LaunchTyped(new(gridSize, blockSize), action, Of(ref t1), Of(ref t2), Of(ref t3), Of(ref t4), Of(ref t5), Of(ref t6),
            Of(ref t7));

    /// <summary>Launches a kernel.</summary>
    public void Launch<T1, T2, T3, T4, T5, T6, T7, T8>(
        dim3 gridSize, dim3 blockSize, Action<GThread, T1, T2, T3, T4, T5, T6, T7, T8> action, T1 t1, T2 t2, T3 t3,
        T4 t4, T5 t5, T6 t6, T7 t7, T8 t8) =>
        LaunchTyped(new(gridSize, blockSize), action, Of(ref t1), Of(ref t2), Of(ref t3), Of(ref t4), Of(ref t5), Of(ref t6),
            Of(ref t7), Of(ref t8));

    /// <summary>Launches a kernel, on a 1-D grid.</summary>
    public void Launch<T1, T2, T3, T4, T5, T6, T7, T8>(
        int gridSize, int blockSize, Action<GThread, T1, T2, T3, T4, T5, T6, T7, T8> action, T1 t1, T2 t2, T3 t3,
        T4 t4, T5 t5, T6 t6, T7 t7, T8 t8) =>
        LaunchTyped(new(gridSize, blockSize), action, Of(ref t1), Of(ref t2), Of(ref t3), Of(ref t4), Of(ref t5), Of(ref t6),
            Of(ref t7), Of(ref t8));

    /// <summary>Launches a kernel.</summary>
    public void Launch<T1, T2, T3, T4, T5, T6, T7, T8, T9>(
        dim3 gridSize, dim3 blockSize, Action<GThread, T1, T2, T3, T4, T5, T6, T7, T8, T9> action, T1 t1, T2 t2,
        T3 t3, T4 t4, T5 t5, T6 t6, T7 t7, T8 t8, T9 t9) =>
        LaunchTyped(new(gridSize, blockSize), action, Of(ref t1), Of(ref t2), Of(ref t3), Of(ref t4), Of(ref t5), Of(ref t6),
            Of(ref t7), Of(ref t8), Of(ref t9));

    /// <summary>Launches a kernel, on a 1-D grid.</summary>
    public void Launch<T1, T2, T3, T4, T5, T6, T7, T8, T9>(
        int gridSize, int blockSize, Action<GThread, T1, T2, T3, T4, T5, T6, T7, T8, T9> action, T1 t1, T2 t2, T3 t3,
        T4 t4, T5 t5, T6 t6, T7 t7, T8 t8, T9 t9) =>
        LaunchTyped(new(gridSize, blockSize), action, Of(ref t1), Of(ref t2), Of(ref t3), Of(ref t4), Of(ref t5), Of(ref t6),
            Of(ref t7), Of(ref t8), Of(ref t9));

    /// <summary>Launches a kernel.</summary>
    public void Launch<T1, T2, T3, T4, T5, T6, T7, T8, T9, T10>(
        dim3 gridSize, dim3 blockSize, Action<GThread, T1, T2, T3, T4, T5, T6, T7, T8, T9, T10> action, T1 t1, T2 t2,
        T3 t3, T4 t4, T5 t5, T6 t6, T7 t7, T8 t8, T9 t9, T10 t10) =>
        LaunchTyped(new(gridSize, blockSize), action, Of(ref t1), Of(ref t2), Of(ref t3), Of(ref t4), Of(ref t5), Of(ref t6),
            Of(ref t7), Of(ref t8), Of(ref t9), Of(ref t10));

    /// <summary>Launches a kernel, on a 1-D grid.</summary>
    public void Launch<T1, T2, T3, T4, T5, T6, T7, T8, T9, T10>(
        int gridSize, int blockSize, Action<GThread, T1, T2, T3, T4, T5, T6, T7, T8, T9, T10> action, T1 t1, T2 t2,
        T3 t3, T4 t4, T5 t5, T6 t6, T7 t7, T8 t8, T9 t9, T10 t10) =>
        LaunchTyped(new(gridSize, blockSize), action, Of(ref t1), Of(ref t2), Of(ref t3), Of(ref t4), Of(ref t5), Of(ref t6),
            Of(ref t7), Of(ref t8), Of(ref t9), Of(ref t10));

    /// <summary>Launches a kernel.</summary>
    public void Launch<T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11>(
        dim3 gridSize, dim3 blockSize, Action<GThread, T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11> action, T1 t1,
        T2 t2, T3 t3, T4 t4, T5 t5, T6 t6, T7 t7, T8 t8, T9 t9, T10 t10, T11 t11) =>
        LaunchTyped(new(gridSize, blockSize), action, Of(ref t1), Of(ref t2), Of(ref t3), Of(ref t4), Of(ref t5), Of(ref t6),
            Of(ref t7), Of(ref t8), Of(ref t9), Of(ref t10), Of(ref t11));

    /// <summary>Launches a kernel, on a 1-D grid.</summary>
    public void Launch<T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11>(
        int gridSize, int blockSize, Action<GThread, T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11> action, T1 t1,
        T2 t2, T3 t3, T4 t4, T5 t5, T6 t6, T7 t7, T8 t8, T9 t9, T10 t10, T11 t11) =>
        LaunchTyped(new(gridSize, blockSize), action, Of(ref t1), Of(ref t2), Of(ref t3), Of(ref t4), Of(ref t5), Of(ref t6),
            Of(ref t7), Of(ref t8), Of(ref t9), Of(ref t10), Of(ref t11));

    /// <summary>Launches a kernel.</summary>
    public void Launch<T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12>(
        dim3 gridSize, dim3 blockSize, Action<GThread, T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12> action,
        T1 t1, T2 t2, T3 t3, T4 t4, T5 t5, T6 t6, T7 t7, T8 t8, T9 t9, T10 t10, T11 t11, T12 t12) =>
        LaunchTyped(new(gridSize, blockSize), action, Of(ref t1), Of(ref t2), Of(ref t3), Of(ref t4), Of(ref t5), Of(ref t6),
            Of(ref t7), Of(ref t8), Of(ref t9), Of(ref t10), Of(ref t11), Of(ref t12));

    /// <summary>Launches a kernel, on a 1-D grid.</summary>
    public void Launch<T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12>(
        int gridSize, int blockSize, Action<GThread, T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12> action,
        T1 t1, T2 t2, T3 t3, T4 t4, T5 t5, T6 t6, T7 t7, T8 t8, T9 t9, T10 t10, T11 t11, T12 t12) =>
        LaunchTyped(new(gridSize, blockSize), action, Of(ref t1), Of(ref t2), Of(ref t3), Of(ref t4), Of(ref t5), Of(ref t6),
            Of(ref t7), Of(ref t8), Of(ref t9), Of(ref t10), Of(ref t11), Of(ref t12));

    /// <summary>Launches a kernel.</summary>
    public void Launch<T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13>(
        dim3 gridSize, dim3 blockSize,
        Action<GThread, T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13> action, T1 t1, T2 t2, T3 t3, T4 t4,
        T5 t5, T6 t6, T7 t7, T8 t8, T9 t9, T10 t10, T11 t11, T12 t12, T13 t13) =>
        LaunchTyped(new(gridSize, blockSize), action, Of(ref t1), Of(ref t2), Of(ref t3), Of(ref t4), Of(ref t5), Of(ref t6),
            Of(ref t7), Of(ref t8), Of(ref t9), Of(ref t10), Of(ref t11), Of(ref t12), Of(ref t13));

    /// <summary>Launches a kernel, on a 1-D grid.</summary>
    public void Launch<T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13>(
        int gridSize, int blockSize, Action<GThread, T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13> action,
        T1 t1, T2 t2, T3 t3, T4 t4, T5 t5, T6 t6, T7 t7, T8 t8, T9 t9, T10 t10, T11 t11, T12 t12, T13 t13) =>
        LaunchTyped(new(gridSize, blockSize), action, Of(ref t1), Of(ref t2), Of(ref t3), Of(ref t4), Of(ref t5), Of(ref t6),
            Of(ref t7), Of(ref t8), Of(ref t9), Of(ref t10), Of(ref t11), Of(ref t12), Of(ref t13));

    /// <summary>Launches a kernel.</summary>
    public void Launch<T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, T14>(
        dim3 gridSize, dim3 blockSize,
        Action<GThread, T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, T14> action, T1 t1, T2 t2, T3 t3,
        T4 t4, T5 t5, T6 t6, T7 t7, T8 t8, T9 t9, T10 t10, T11 t11, T12 t12, T13 t13, T14 t14) =>
        LaunchTyped(new(gridSize, blockSize), action, Of(ref t1), Of(ref t2), Of(ref t3), Of(ref t4), Of(ref t5), Of(ref t6),
            Of(ref t7), Of(ref t8), Of(ref t9), Of(ref t10), Of(ref t11), Of(ref t12), Of(ref t13), Of(ref t14));

    /// <summary>Launches a kernel, on a 1-D grid.</summary>
    public void Launch<T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, T14>(
        int gridSize, int blockSize,
        Action<GThread, T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, T14> action, T1 t1, T2 t2, T3 t3,
        T4 t4, T5 t5, T6 t6, T7 t7, T8 t8, T9 t9, T10 t10, T11 t11, T12 t12, T13 t13, T14 t14) =>
        LaunchTyped(new(gridSize, blockSize), action, Of(ref t1), Of(ref t2), Of(ref t3), Of(ref t4), Of(ref t5), Of(ref t6),
            Of(ref t7), Of(ref t8), Of(ref t9), Of(ref t10), Of(ref t11), Of(ref t12), Of(ref t13), Of(ref t14));

    /// <summary>Launches a kernel.</summary>
    public void Launch<T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, T14, T15>(
        dim3 gridSize, dim3 blockSize,
        Action<GThread, T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, T14, T15> action, T1 t1, T2 t2,
        T3 t3, T4 t4, T5 t5, T6 t6, T7 t7, T8 t8, T9 t9, T10 t10, T11 t11, T12 t12, T13 t13, T14 t14, T15 t15) =>
        LaunchTyped(new(gridSize, blockSize), action, Of(ref t1), Of(ref t2), Of(ref t3), Of(ref t4), Of(ref t5), Of(ref t6),
            Of(ref t7), Of(ref t8), Of(ref t9), Of(ref t10), Of(ref t11), Of(ref t12), Of(ref t13), Of(ref t14),
            Of(ref t15));

    /// <summary>Launches a kernel, on a 1-D grid.</summary>
    public void Launch<T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, T14, T15>(
        int gridSize, int blockSize,
        Action<GThread, T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, T14, T15> action, T1 t1, T2 t2,
        T3 t3, T4 t4, T5 t5, T6 t6, T7 t7, T8 t8, T9 t9, T10 t10, T11 t11, T12 t12, T13 t13, T14 t14, T15 t15) =>
        LaunchTyped(new(gridSize, blockSize), action, Of(ref t1), Of(ref t2), Of(ref t3), Of(ref t4), Of(ref t5), Of(ref t6),
            Of(ref t7), Of(ref t8), Of(ref t9), Of(ref t10), Of(ref t11), Of(ref t12), Of(ref t13), Of(ref t14),
            Of(ref t15));
}
