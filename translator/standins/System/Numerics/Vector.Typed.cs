using Cudafy.StandIns;

namespace System.Numerics;

// The members for vectors of one type of number.
public static partial class Vector
{
    public static Vector<byte> AsVectorByte<T>(Vector<T> v) => v.As<T, byte>();
    public static Vector<sbyte> AsVectorSByte<T>(Vector<T> v) => v.As<T, sbyte>();
    public static Vector<short> AsVectorInt16<T>(Vector<T> v) => v.As<T, short>();
    public static Vector<ushort> AsVectorUInt16<T>(Vector<T> v) => v.As<T, ushort>();
    public static Vector<int> AsVectorInt32<T>(Vector<T> v) => v.As<T, int>();
    public static Vector<uint> AsVectorUInt32<T>(Vector<T> v) => v.As<T, uint>();
    public static Vector<long> AsVectorInt64<T>(Vector<T> v) => v.As<T, long>();
    public static Vector<ulong> AsVectorUInt64<T>(Vector<T> v) => v.As<T, ulong>();
    public static Vector<float> AsVectorSingle<T>(Vector<T> v) => v.As<T, float>();
    public static Vector<double> AsVectorDouble<T>(Vector<T> v) => v.As<T, double>();

    public static Vector<float> ConvertToSingle(Vector<int> v) => v.Map(x => (float)x);
    public static Vector<float> ConvertToSingle(Vector<uint> v) => v.Map(x => (float)x);
    public static Vector<double> ConvertToDouble(Vector<long> v) => v.Map(x => (double)x);
    public static Vector<double> ConvertToDouble(Vector<ulong> v) => v.Map(x => (double)x);
    public static Vector<int> ConvertToInt32(Vector<float> v) => v.Map(x => (int)x);
    public static Vector<uint> ConvertToUInt32(Vector<float> v) => v.Map(x => (uint)x);
    public static Vector<long> ConvertToInt64(Vector<double> v) => v.Map(x => (long)x);
    public static Vector<ulong> ConvertToUInt64(Vector<double> v) => v.Map(x => (ulong)x);

    public static Vector<byte> Narrow(Vector<ushort> low, Vector<ushort> high) => Join<ushort, byte>(low, high);
    public static void Widen(Vector<byte> v, out Vector<ushort> low, out Vector<ushort> high) => Split(v, out low, out high);
    public static Vector<sbyte> Narrow(Vector<short> low, Vector<short> high) => Join<short, sbyte>(low, high);
    public static void Widen(Vector<sbyte> v, out Vector<short> low, out Vector<short> high) => Split(v, out low, out high);
    public static Vector<short> Narrow(Vector<int> low, Vector<int> high) => Join<int, short>(low, high);
    public static void Widen(Vector<short> v, out Vector<int> low, out Vector<int> high) => Split(v, out low, out high);
    public static Vector<ushort> Narrow(Vector<uint> low, Vector<uint> high) => Join<uint, ushort>(low, high);
    public static void Widen(Vector<ushort> v, out Vector<uint> low, out Vector<uint> high) => Split(v, out low, out high);
    public static Vector<int> Narrow(Vector<long> low, Vector<long> high) => Join<long, int>(low, high);
    public static void Widen(Vector<int> v, out Vector<long> low, out Vector<long> high) => Split(v, out low, out high);
    public static Vector<uint> Narrow(Vector<ulong> low, Vector<ulong> high) => Join<ulong, uint>(low, high);
    public static void Widen(Vector<uint> v, out Vector<ulong> low, out Vector<ulong> high) => Split(v, out low, out high);
    public static Vector<float> Narrow(Vector<double> low, Vector<double> high) => Join<double, float>(low, high);
    public static void Widen(Vector<float> v, out Vector<double> low, out Vector<double> high) => Split(v, out low, out high);

    public static Vector<short> ShiftLeft(Vector<short> v, int count) => v << count;
    public static Vector<short> ShiftRightLogical(Vector<short> v, int count) => v >>> count;
    public static Vector<short> ShiftRightArithmetic(Vector<short> v, int count) => v >> count;
    public static Vector<ushort> ShiftLeft(Vector<ushort> v, int count) => v << count;
    public static Vector<ushort> ShiftRightLogical(Vector<ushort> v, int count) => v >>> count;
    public static Vector<int> ShiftLeft(Vector<int> v, int count) => v << count;
    public static Vector<int> ShiftRightLogical(Vector<int> v, int count) => v >>> count;
    public static Vector<int> ShiftRightArithmetic(Vector<int> v, int count) => v >> count;
    public static Vector<uint> ShiftLeft(Vector<uint> v, int count) => v << count;
    public static Vector<uint> ShiftRightLogical(Vector<uint> v, int count) => v >>> count;
    public static Vector<long> ShiftLeft(Vector<long> v, int count) => v << count;
    public static Vector<long> ShiftRightLogical(Vector<long> v, int count) => v >>> count;
    public static Vector<long> ShiftRightArithmetic(Vector<long> v, int count) => v >> count;
    public static Vector<ulong> ShiftLeft(Vector<ulong> v, int count) => v << count;
    public static Vector<ulong> ShiftRightLogical(Vector<ulong> v, int count) => v >>> count;

    public static Vector<float> Floor(Vector<float> v) => v.Map(MathF.Floor);
    public static Vector<float> Ceiling(Vector<float> v) => v.Map(MathF.Ceiling);
    public static Vector<float> Round(Vector<float> v) => v.Map(MathF.Round);
    public static Vector<float> Truncate(Vector<float> v) => v.Map(MathF.Truncate);
    public static Vector<float> FusedMultiplyAdd(Vector<float> a, Vector<float> b, Vector<float> c) =>
        Vector<float>.Build(i => MathF.FusedMultiplyAdd(a.At(i), b.At(i), c.At(i)));
    public static Vector<float> ConditionalSelect(Vector<int> mask, Vector<float> a, Vector<float> b) => ConditionalSelect((Vector<float>)mask, a, b);
    public static Vector<int> Equals(Vector<float> a, Vector<float> b) => (Vector<int>)Equals<float>(a, b);
    public static Vector<int> Equals(Vector<int> a, Vector<int> b) => Equals<int>(a, b);
    public static Vector<int> LessThan(Vector<float> a, Vector<float> b) => (Vector<int>)LessThan<float>(a, b);
    public static Vector<int> LessThan(Vector<int> a, Vector<int> b) => LessThan<int>(a, b);
    public static Vector<int> LessThanOrEqual(Vector<float> a, Vector<float> b) => (Vector<int>)LessThanOrEqual<float>(a, b);
    public static Vector<int> LessThanOrEqual(Vector<int> a, Vector<int> b) => LessThanOrEqual<int>(a, b);
    public static Vector<int> GreaterThan(Vector<float> a, Vector<float> b) => (Vector<int>)GreaterThan<float>(a, b);
    public static Vector<int> GreaterThan(Vector<int> a, Vector<int> b) => GreaterThan<int>(a, b);
    public static Vector<int> GreaterThanOrEqual(Vector<float> a, Vector<float> b) => (Vector<int>)GreaterThanOrEqual<float>(a, b);
    public static Vector<int> GreaterThanOrEqual(Vector<int> a, Vector<int> b) => GreaterThanOrEqual<int>(a, b);

    public static Vector<double> Floor(Vector<double> v) => v.Map(Math.Floor);
    public static Vector<double> Ceiling(Vector<double> v) => v.Map(Math.Ceiling);
    public static Vector<double> Round(Vector<double> v) => v.Map(Math.Round);
    public static Vector<double> Truncate(Vector<double> v) => v.Map(Math.Truncate);
    public static Vector<double> FusedMultiplyAdd(Vector<double> a, Vector<double> b, Vector<double> c) =>
        Vector<double>.Build(i => Math.FusedMultiplyAdd(a.At(i), b.At(i), c.At(i)));
    public static Vector<double> ConditionalSelect(Vector<long> mask, Vector<double> a, Vector<double> b) => ConditionalSelect((Vector<double>)mask, a, b);
    public static Vector<long> Equals(Vector<double> a, Vector<double> b) => (Vector<long>)Equals<double>(a, b);
    public static Vector<long> Equals(Vector<long> a, Vector<long> b) => Equals<long>(a, b);
    public static Vector<long> LessThan(Vector<double> a, Vector<double> b) => (Vector<long>)LessThan<double>(a, b);
    public static Vector<long> LessThan(Vector<long> a, Vector<long> b) => LessThan<long>(a, b);
    public static Vector<long> LessThanOrEqual(Vector<double> a, Vector<double> b) => (Vector<long>)LessThanOrEqual<double>(a, b);
    public static Vector<long> LessThanOrEqual(Vector<long> a, Vector<long> b) => LessThanOrEqual<long>(a, b);
    public static Vector<long> GreaterThan(Vector<double> a, Vector<double> b) => (Vector<long>)GreaterThan<double>(a, b);
    public static Vector<long> GreaterThan(Vector<long> a, Vector<long> b) => GreaterThan<long>(a, b);
    public static Vector<long> GreaterThanOrEqual(Vector<double> a, Vector<double> b) => (Vector<long>)GreaterThanOrEqual<double>(a, b);
    public static Vector<long> GreaterThanOrEqual(Vector<long> a, Vector<long> b) => GreaterThanOrEqual<long>(a, b);

    private static Vector<TNarrow> Join<TWide, TNarrow>(Vector<TWide> low, Vector<TWide> high) =>
        Vector<TNarrow>.Build(i => Op.Convert<TWide, TNarrow>(i < Vector<TWide>.Count ? low.At(i) : high.At(i - Vector<TWide>.Count)));

    private static void Split<TNarrow, TWide>(Vector<TNarrow> v, out Vector<TWide> low, out Vector<TWide> high)
    {
        low = Vector<TWide>.Build(i => Op.Convert<TNarrow, TWide>(v.At(i)));
        high = Vector<TWide>.Build(i => Op.Convert<TNarrow, TWide>(v.At(i + Vector<TWide>.Count)));
    }
}
