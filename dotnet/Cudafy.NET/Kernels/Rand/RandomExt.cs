namespace Cudafy.Rand;

/// <summary>cuRAND's XORWOW calls. They give cuRAND's own stream on a GPU, on the emulator and as C#.</summary>
public static class RandomExt
{
    private const uint CounterStep = 362437;
    private const int HoldsNormal = 1;
    private const int HoldsLogNormal = 2;
    private const float FloatStep = 1f / (1L << 32);
    private const double DoubleStep = 1.0 / (1L << 53);

    /// <summary>Starts a seed's stream at output 2^67 * <paramref name="subsequence"/> + <paramref name="offset"/>.</summary>
    public static void curand_init(
        this GThread thread, ulong seed, ulong subsequence, ulong offset, ref RandStateXORWOW state)
    {
        uint low = ((uint)seed ^ 0xAAD26B49) * 1099087573;
        uint high = ((uint)(seed >> 32) ^ 0xF7DCEFDD) * 2591861531;
        state = new RandStateXORWOW
        {
            d = 6615241 + low + high,
            v = [123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low],
        };
        thread.skipahead_sequence(subsequence, ref state);
        thread.skipahead(offset, ref state);
    }

    /// <summary>Skips <paramref name="n"/> outputs.</summary>
    public static void skipahead(this GThread thread, ulong n, ref RandStateXORWOW state)
    {
        state.v = Xorwow.Skip(state.v, n);
        state.d += (uint)n * CounterStep;
    }

    /// <summary>Skips <paramref name="n"/> subsequences of 2^67 outputs.</summary>
    public static void skipahead_sequence(this GThread thread, ulong n, ref RandStateXORWOW state) =>
        state.v = Xorwow.SkipSubsequences(state.v, n);

    /// <summary>The next 32 random bits.</summary>
    public static uint curand(this GThread thread, ref RandStateXORWOW state)
    {
        state.v = Xorwow.Step(state.v);
        state.d += CounterStep;
        return state.v[^1] + state.d;
    }

    /// <summary>A uniform value above 0 and up to 1.</summary>
    public static float curand_uniform(this GThread thread, ref RandStateXORWOW state) =>
        thread.curand(ref state) * FloatStep + FloatStep / 2;

    /// <summary>A uniform value above 0 and up to 1, from 53 random bits.</summary>
    public static double curand_uniform_double(this GThread thread, ref RandStateXORWOW state) =>
        (thread.curand(ref state) ^ ((ulong)thread.curand(ref state) << 21)) * DoubleStep + DoubleStep / 2;

    /// <summary>A normal value with mean 0 and standard deviation 1.</summary>
    public static float curand_normal(this GThread thread, ref RandStateXORWOW state) =>
        NextFloat(thread, ref state, HoldsNormal, normal => normal);

    /// <inheritdoc cref="curand_normal"/>
    public static double curand_normal_double(this GThread thread, ref RandStateXORWOW state) =>
        NextDouble(thread, ref state, HoldsNormal, normal => normal);

    /// <summary>A value whose logarithm is normal, with this mean and standard deviation.</summary>
    public static float curand_log_normal(this GThread thread, ref RandStateXORWOW state, float mean, float stddev) =>
        NextFloat(thread, ref state, HoldsLogNormal, normal => MathF.Exp(mean + stddev * normal));

    /// <summary>As <see cref="curand_log_normal"/>, computed in double precision and then narrowed.</summary>
    public static float curand_log_normal_double(
        this GThread thread, ref RandStateXORWOW state, double mean, double stddev) =>
        (float)NextDouble(thread, ref state, HoldsLogNormal, normal => Math.Exp(mean + stddev * normal));

    // The Box-Muller transform gives two values, so every second call takes the one kept in the state.
    private static float NextFloat(GThread thread, ref RandStateXORWOW state, int kind, Func<float, float> shape)
    {
        if (state.boxmuller_flag == kind)
        {
            state.boxmuller_flag = 0;
            return state.boxmuller_extra;
        }
        const float AngleStep = FloatStep * MathF.Tau;
        float radius = MathF.Sqrt(-2 * MathF.Log(thread.curand_uniform(ref state)));
        var (sin, cos) = MathF.SinCos(thread.curand(ref state) * AngleStep + AngleStep / 2);
        (state.boxmuller_flag, state.boxmuller_extra) = (kind, shape(radius * cos));
        return shape(radius * sin);
    }

    private static double NextDouble(GThread thread, ref RandStateXORWOW state, int kind, Func<double, double> shape)
    {
        if (state.boxmuller_flag_double == kind)
        {
            state.boxmuller_flag_double = 0;
            return state.boxmuller_extra_double;
        }
        double radius = Math.Sqrt(-2 * Math.Log(thread.curand_uniform_double(ref state)));
        var (sin, cos) = double.SinCosPi(2 * thread.curand_uniform_double(ref state));
        (state.boxmuller_flag_double, state.boxmuller_extra_double) = (kind, shape(radius * cos));
        return shape(radius * sin);
    }
}
