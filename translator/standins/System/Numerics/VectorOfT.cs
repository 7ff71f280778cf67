using Cudafy.StandIns;

namespace System.Numerics;

/// <summary>It has as many lanes as the host's, and one thread works through them.</summary>
[HostVector]
public readonly struct Vector<T>
{
    private readonly T _lanes;

    public Vector(T value) => this = Build(_ => value);
    public Vector(T[] values) : this(values, 0) { }
    public Vector(Span<T> values) : this((ReadOnlySpan<T>)values) { }

    public Vector(T[] values, int index)
    {
        Op.Check<ArgumentOutOfRangeException>(index >= 0 && values.Length - index >= Count);
        this = Vector.LoadUnsafe(in Op.Offset(in Op.Data(values), index));
    }

    public Vector(ReadOnlySpan<T> values)
    {
        Op.Check<ArgumentOutOfRangeException>(values.Length >= Count);
        this = Vector.LoadUnsafe(in values.At(0));
    }

    public static int Count => Op.SizeOf<Vector<T>>() / Op.SizeOf<T>();
    public static bool IsSupported => typeof(T).IsPrimitive && typeof(T) != typeof(bool) && typeof(T) != typeof(char);
    public static Vector<T> Zero => default;
    public static Vector<T> One => new(Number.Of<T>(1));
    public static Vector<T> AllBitsSet => Mask(_ => true);
    public static Vector<T> Indices => Build(Number.Of<T>);

    internal static bool IsReal => typeof(T) == typeof(float) || typeof(T) == typeof(double);

    public T this[int index]
    {
        get
        {
            Lanes.Check(index, Count);
            return At(index);
        }
    }

    public static Vector<T> operator +(Vector<T> v) => v;
    public static Vector<T> operator -(Vector<T> v) => v.Map(x => Op.Negate(x));
    public static Vector<T> operator ~(Vector<T> v) => v ^ AllBitsSet;
    public static Vector<T> operator +(Vector<T> a, Vector<T> b) => a.Zip(b, (x, y) => Op.Add(x, y));
    public static Vector<T> operator -(Vector<T> a, Vector<T> b) => a.Zip(b, (x, y) => Op.Subtract(x, y));
    public static Vector<T> operator *(Vector<T> a, Vector<T> b) => a.Zip(b, (x, y) => Op.Multiply(x, y));
    public static Vector<T> operator /(Vector<T> a, Vector<T> b) => a.Zip(b, (x, y) => Op.Divide(x, y));
    public static Vector<T> operator *(Vector<T> a, T b) => a * new Vector<T>(b);
    public static Vector<T> operator *(T a, Vector<T> b) => b * a;
    public static Vector<T> operator /(Vector<T> a, T b) => a / new Vector<T>(b);
    public static Vector<T> operator &(Vector<T> a, Vector<T> b) => Words(a, b, (x, y) => x & y);
    public static Vector<T> operator |(Vector<T> a, Vector<T> b) => Words(a, b, (x, y) => x | y);
    public static Vector<T> operator ^(Vector<T> a, Vector<T> b) => Words(a, b, (x, y) => x ^ y);
    public static Vector<T> operator <<(Vector<T> v, int count) => v.Map(x => FromBits(BitsOf(x) << (count & (Width - 1))));
    public static Vector<T> operator >>>(Vector<T> v, int count) => v.Map(x => FromBits(BitsOf(x) >> (count & (Width - 1))));
    public static bool operator ==(Vector<T> a, Vector<T> b) => !AnyLane(i => !Op.Equal(a.At(i), b.At(i)));
    public static bool operator !=(Vector<T> a, Vector<T> b) => !(a == b);

    public static Vector<T> operator >>(Vector<T> v, int count) => IsReal || Op.Less(Number.Of<T>(-1), Number.Of<T>(0))
        ? v.Map(x => FromBits((ulong)((long)(BitsOf(x) << (64 - Width)) >> (64 - Width + (count & (Width - 1))))))
        : v >>> count;

    public static explicit operator Vector<byte>(Vector<T> v) => Vector.As<T, byte>(v);
    public static explicit operator Vector<sbyte>(Vector<T> v) => Vector.As<T, sbyte>(v);
    public static explicit operator Vector<short>(Vector<T> v) => Vector.As<T, short>(v);
    public static explicit operator Vector<ushort>(Vector<T> v) => Vector.As<T, ushort>(v);
    public static explicit operator Vector<int>(Vector<T> v) => Vector.As<T, int>(v);
    public static explicit operator Vector<uint>(Vector<T> v) => Vector.As<T, uint>(v);
    public static explicit operator Vector<long>(Vector<T> v) => Vector.As<T, long>(v);
    public static explicit operator Vector<ulong>(Vector<T> v) => Vector.As<T, ulong>(v);
    public static explicit operator Vector<float>(Vector<T> v) => Vector.As<T, float>(v);
    public static explicit operator Vector<double>(Vector<T> v) => Vector.As<T, double>(v);

    public void CopyTo(T[] destination) => CopyTo(destination.AsSpan());

    public void CopyTo(T[] destination, int index)
    {
        Op.Check<ArgumentOutOfRangeException>((uint)index < (uint)destination.Length);
        CopyTo(destination.AsSpan(index));
    }

    public void CopyTo(Span<T> destination) => Op.Check<ArgumentException>(TryCopyTo(destination));

    public bool TryCopyTo(Span<T> destination)
    {
        if (destination.Length >= Count)
            this.StoreUnsafe(ref destination.At(0));
        return destination.Length >= Count;
    }

    public bool Equals(Vector<T> other)
    {
        Vector<T> self = this;
        return !AnyLane(i => !Op.DefaultEquals(self.At(i), other.At(i)));
    }

    internal static Vector<T> Build(Func<int, T> lane)
    {
        Vector<T> result = default;
        for (int i = 0; i < Count; i++)
            Op.Offset(in Op.As<Vector<T>, T>(in result), i) = lane(i);
        return result;
    }

    internal static Vector<T> Mask(Predicate<int> test) => Build(i => FromBits(test(i) ? ulong.MaxValue : 0));

    internal static bool AnyLane(Predicate<int> test)
    {
        bool any = false;
        for (int i = 0; i < Count; i++)
            any |= test(i);
        return any;
    }

    internal T At(int index) => Op.Offset(in Op.As<Vector<T>, T>(in this), index);

    internal Vector<TOut> Map<TOut>(Func<T, TOut> map)
    {
        Vector<T> self = this;
        return Vector<TOut>.Build(i => map(self.At(i)));
    }

    internal Vector<T> Zip(Vector<T> other, Func<T, T, T> combine)
    {
        Vector<T> self = this;
        return Build(i => combine(self.At(i), other.At(i)));
    }

    private static int Width => 8 * Op.SizeOf<T>();

    private static ulong BitsOf(T x) =>
        typeof(T) == typeof(float) ? Op.BitCast<T, uint>(x)
        : typeof(T) == typeof(double) ? Op.BitCast<T, ulong>(x)
        : Op.Convert<T, ulong>(x) & ulong.MaxValue >> (64 - Width);

    private static T FromBits(ulong bits) =>
        typeof(T) == typeof(float) ? Op.BitCast<uint, T>((uint)bits)
        : typeof(T) == typeof(double) ? Op.BitCast<ulong, T>(bits)
        : Op.Convert<ulong, T>(bits);

    private static Vector<T> Words(Vector<T> a, Vector<T> b, Func<ulong, ulong, ulong> combine) =>
        a.Zip(b, (x, y) => FromBits(combine(BitsOf(x), BitsOf(y))));
}
