using Cudafy.StandIns;

namespace System.Numerics;

// The members for a Vector<T>.
public static partial class Vector
{
    public static Vector<T> Create<T>(T value) => new(value);
    public static Vector<T> Create<T>(ReadOnlySpan<T> values) => new(values);
    public static Vector<T> CreateSequence<T>(T start, T step) => Vector<T>.Indices * step + new Vector<T>(start);
    public static T GetElement<T>(this Vector<T> v, int index) => v[index];
    public static T ToScalar<T>(this Vector<T> v) => v.At(0);
    public static Vector<TTo> As<TFrom, TTo>(this Vector<TFrom> v) => Op.BitCast<Vector<TFrom>, Vector<TTo>>(v);
    public static Vector<T> LoadUnsafe<T>(ref readonly T first) => Op.As<T, Vector<T>>(in first);
    public static Vector<T> LoadUnsafe<T>(ref readonly T first, nuint offset) => LoadUnsafe(in Op.Offset(in first, (nint)offset));
    public static unsafe Vector<T> Load<T>(T* first) => LoadUnsafe(in *first);
    public static void StoreUnsafe<T>(this Vector<T> v, ref T first) => Op.As<T, Vector<T>>(in first) = v;
    public static void StoreUnsafe<T>(this Vector<T> v, ref T first, nuint offset) => v.StoreUnsafe(ref Op.Offset(in first, (nint)offset));
    public static unsafe void Store<T>(this Vector<T> v, T* first) => v.StoreUnsafe(ref *first);

    public static Vector<T> WithElement<T>(this Vector<T> v, int index, T value)
    {
        Lanes.Check(index, Vector<T>.Count);
        return Vector<T>.Build(i => i == index ? value : v.At(i));
    }

    public static Vector<T> Negate<T>(Vector<T> v) => -v;
    public static Vector<T> Add<T>(Vector<T> a, Vector<T> b) => a + b;
    public static Vector<T> Subtract<T>(Vector<T> a, Vector<T> b) => a - b;
    public static Vector<T> Multiply<T>(Vector<T> a, Vector<T> b) => a * b;
    public static Vector<T> Multiply<T>(Vector<T> a, T b) => a * b;
    public static Vector<T> Multiply<T>(T a, Vector<T> b) => a * b;
    public static Vector<T> Divide<T>(Vector<T> a, Vector<T> b) => a / b;
    public static Vector<T> Divide<T>(Vector<T> a, T b) => a / b;
    public static Vector<T> OnesComplement<T>(Vector<T> v) => ~v;
    public static Vector<T> BitwiseAnd<T>(Vector<T> a, Vector<T> b) => a & b;
    public static Vector<T> BitwiseOr<T>(Vector<T> a, Vector<T> b) => a | b;
    public static Vector<T> Xor<T>(Vector<T> a, Vector<T> b) => a ^ b;
    public static Vector<T> AndNot<T>(Vector<T> a, Vector<T> b) => a & ~b;
    public static Vector<T> ConditionalSelect<T>(Vector<T> mask, Vector<T> a, Vector<T> b) => (a & mask) | (b & ~mask);
    public static Vector<T> Clamp<T>(Vector<T> v, Vector<T> min, Vector<T> max) => Min(Max(v, min), max);
    public static Vector<T> MinNative<T>(Vector<T> a, Vector<T> b) => a.Zip(b, (x, y) => Op.Less(x, y) ? x : y);
    public static Vector<T> MaxNative<T>(Vector<T> a, Vector<T> b) => a.Zip(b, (x, y) => Op.Less(y, x) ? x : y);
    public static Vector<T> Min<T>(Vector<T> a, Vector<T> b) => a.Zip(b, (x, y) => Choose(x, y, MathF.Min, Math.Min, Op.Less(x, y)));
    public static Vector<T> Max<T>(Vector<T> a, Vector<T> b) => a.Zip(b, (x, y) => Choose(x, y, MathF.Max, Math.Max, Op.Less(y, x)));
    public static Vector<T> Abs<T>(Vector<T> v) => Vector<T>.IsReal ? v << 1 >>> 1 : v.Map(x => Op.Less(x, default!) ? Op.Negate(x) : x);
    public static T Dot<T>(Vector<T> a, Vector<T> b) => Sum(a * b);

    public static Vector<T> SquareRoot<T>(Vector<T> v) => v.Map(x => typeof(T) == typeof(float)
        ? Op.Convert<float, T>(MathF.Sqrt(Op.Convert<T, float>(x)))
        : Op.Convert<double, T>(Math.Sqrt(Op.Convert<T, double>(x))));

    // .NET adds neighbours first.
    public static T Sum<T>(Vector<T> v)
    {
        ref T first = ref Op.As<Vector<T>, T>(in v);
        for (int count = Vector<T>.Count / 2; count > 0; count /= 2)
        {
            for (int i = 0; i < count; i++)
                Op.Offset(in first, i) = Op.Add(v.At(2 * i), v.At(2 * i + 1));
        }
        return first;
    }

    public static Vector<T> Equals<T>(Vector<T> a, Vector<T> b) => Vector<T>.Mask(i => Op.Equal(a.At(i), b.At(i)));
    public static Vector<T> LessThan<T>(Vector<T> a, Vector<T> b) => Vector<T>.Mask(i => Op.Less(a.At(i), b.At(i)));
    public static Vector<T> LessThanOrEqual<T>(Vector<T> a, Vector<T> b) => Vector<T>.Mask(i => Op.LessOrEqual(a.At(i), b.At(i)));
    public static Vector<T> GreaterThan<T>(Vector<T> a, Vector<T> b) => LessThan(b, a);
    public static Vector<T> GreaterThanOrEqual<T>(Vector<T> a, Vector<T> b) => LessThanOrEqual(b, a);
    public static Vector<T> IsNaN<T>(Vector<T> v) => ~Equals(v, v);
    public static bool EqualsAll<T>(Vector<T> a, Vector<T> b) => !AnySet(~Equals(a, b));
    public static bool EqualsAny<T>(Vector<T> a, Vector<T> b) => AnySet(Equals(a, b));
    public static bool LessThanAll<T>(Vector<T> a, Vector<T> b) => !AnySet(~LessThan(a, b));
    public static bool LessThanAny<T>(Vector<T> a, Vector<T> b) => AnySet(LessThan(a, b));
    public static bool LessThanOrEqualAll<T>(Vector<T> a, Vector<T> b) => !AnySet(~LessThanOrEqual(a, b));
    public static bool LessThanOrEqualAny<T>(Vector<T> a, Vector<T> b) => AnySet(LessThanOrEqual(a, b));
    public static bool GreaterThanAll<T>(Vector<T> a, Vector<T> b) => !AnySet(~GreaterThan(a, b));
    public static bool GreaterThanAny<T>(Vector<T> a, Vector<T> b) => AnySet(GreaterThan(a, b));
    public static bool GreaterThanOrEqualAll<T>(Vector<T> a, Vector<T> b) => !AnySet(~GreaterThanOrEqual(a, b));
    public static bool GreaterThanOrEqualAny<T>(Vector<T> a, Vector<T> b) => AnySet(GreaterThanOrEqual(a, b));

    private static bool AnySet<T>(Vector<T> mask) => Vector<T>.AnyLane(i => !Op.Equal(mask.At(i), default!));

    private static T Choose<T>(T x, T y, Func<float, float, float> ofFloats, Func<double, double, double> ofDoubles, bool isFirst) =>
        typeof(T) == typeof(float) ? Op.Convert<float, T>(ofFloats(Op.Convert<T, float>(x), Op.Convert<T, float>(y)))
        : typeof(T) == typeof(double) ? Op.Convert<double, T>(ofDoubles(Op.Convert<T, double>(x), Op.Convert<T, double>(y)))
        : isFirst ? x : y;
}
