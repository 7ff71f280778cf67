using System.Runtime.InteropServices;
using Cudafy.StandIns;

namespace System;

public struct ValueTuple
{
    public static ValueTuple<T1> Create<T1>(T1 item1) => new(item1);
    public static ValueTuple<T1, T2> Create<T1, T2>(T1 item1, T2 item2) => new(item1, item2);

    public static ValueTuple<T1, T2, T3> Create<T1, T2, T3>(T1 item1, T2 item2, T3 item3) =>
        new(item1, item2, item3);

    public static ValueTuple<T1, T2, T3, T4> Create<T1, T2, T3, T4>(T1 item1, T2 item2, T3 item3, T4 item4) =>
        new(item1, item2, item3, item4);

    public static ValueTuple<T1, T2, T3, T4, T5> Create<T1, T2, T3, T4, T5>(
        T1 item1, T2 item2, T3 item3, T4 item4, T5 item5) =>
        new(item1, item2, item3, item4, item5);

    public static ValueTuple<T1, T2, T3, T4, T5, T6> Create<T1, T2, T3, T4, T5, T6>(
        T1 item1, T2 item2, T3 item3, T4 item4, T5 item5, T6 item6) =>
        new(item1, item2, item3, item4, item5, item6);

    public static ValueTuple<T1, T2, T3, T4, T5, T6, T7> Create<T1, T2, T3, T4, T5, T6, T7>(
        T1 item1, T2 item2, T3 item3, T4 item4, T5 item5, T6 item6, T7 item7) =>
        new(item1, item2, item3, item4, item5, item6, item7);
}

public struct ValueTuple<T1>(T1 item1)
{
    public T1 Item1 = item1;

    public readonly bool Equals(ValueTuple<T1> other) => Op.DefaultEquals(Item1, other.Item1);
    public readonly int CompareTo(ValueTuple<T1> other) => Op.DefaultCompare(Item1, other.Item1);
}

[StructLayout(LayoutKind.Auto)]
public struct ValueTuple<T1, T2>(T1 item1, T2 item2) : IHashable
{
    public T1 Item1 = item1;
    public T2 Item2 = item2;

    public readonly bool Equals(ValueTuple<T1, T2> other) =>
        Op.DefaultEquals(Item1, other.Item1) && Op.DefaultEquals(Item2, other.Item2);

    public readonly int CompareTo(ValueTuple<T1, T2> other) =>
        Op.DefaultCompare(Item1, other.Item1) is not 0 and var order ? order : Op.DefaultCompare(Item2, other.Item2);

    readonly uint IHashable.AddTo(uint hash) => KeyHash.Add(KeyHash.Add(hash, Item1), Item2);
}

[StructLayout(LayoutKind.Auto)]
public struct ValueTuple<T1, T2, T3>(T1 item1, T2 item2, T3 item3) : IHashable
{
    public T1 Item1 = item1;
    public T2 Item2 = item2;
    public T3 Item3 = item3;

    private readonly (T1, T2) Front => (Item1, Item2);

    public readonly bool Equals(ValueTuple<T1, T2, T3> other) =>
        Op.DefaultEquals(Front, other.Front) && Op.DefaultEquals(Item3, other.Item3);

    public readonly int CompareTo(ValueTuple<T1, T2, T3> other) =>
        Op.DefaultCompare(Front, other.Front) is not 0 and var order ? order : Op.DefaultCompare(Item3, other.Item3);

    readonly uint IHashable.AddTo(uint hash) => KeyHash.Add(KeyHash.Add(hash, Front), Item3);
}

[StructLayout(LayoutKind.Auto)]
public struct ValueTuple<T1, T2, T3, T4>(T1 item1, T2 item2, T3 item3, T4 item4)
{
    public T1 Item1 = item1;
    public T2 Item2 = item2;
    public T3 Item3 = item3;
    public T4 Item4 = item4;

    private readonly (T1, T2, T3) Front => (Item1, Item2, Item3);

    public readonly bool Equals(ValueTuple<T1, T2, T3, T4> other) =>
        Op.DefaultEquals(Front, other.Front) && Op.DefaultEquals(Item4, other.Item4);

    public readonly int CompareTo(ValueTuple<T1, T2, T3, T4> other) =>
        Op.DefaultCompare(Front, other.Front) is not 0 and var order ? order : Op.DefaultCompare(Item4, other.Item4);
}

[StructLayout(LayoutKind.Auto)]
public struct ValueTuple<T1, T2, T3, T4, T5>(T1 item1, T2 item2, T3 item3, T4 item4, T5 item5)
{
    public T1 Item1 = item1;
    public T2 Item2 = item2;
    public T3 Item3 = item3;
    public T4 Item4 = item4;
    public T5 Item5 = item5;

    private readonly (T1, T2, T3, T4) Front => (Item1, Item2, Item3, Item4);

    public readonly bool Equals(ValueTuple<T1, T2, T3, T4, T5> other) =>
        Op.DefaultEquals(Front, other.Front) && Op.DefaultEquals(Item5, other.Item5);

    public readonly int CompareTo(ValueTuple<T1, T2, T3, T4, T5> other) =>
        Op.DefaultCompare(Front, other.Front) is not 0 and var order ? order : Op.DefaultCompare(Item5, other.Item5);
}

[StructLayout(LayoutKind.Auto)]
public struct ValueTuple<T1, T2, T3, T4, T5, T6>(
    T1 item1, T2 item2, T3 item3, T4 item4, T5 item5, T6 item6)
{
    public T1 Item1 = item1;
    public T2 Item2 = item2;
    public T3 Item3 = item3;
    public T4 Item4 = item4;
    public T5 Item5 = item5;
    public T6 Item6 = item6;

    private readonly (T1, T2, T3, T4, T5) Front => (Item1, Item2, Item3, Item4, Item5);

    public readonly bool Equals(ValueTuple<T1, T2, T3, T4, T5, T6> other) =>
        Op.DefaultEquals(Front, other.Front) && Op.DefaultEquals(Item6, other.Item6);

    public readonly int CompareTo(ValueTuple<T1, T2, T3, T4, T5, T6> other) =>
        Op.DefaultCompare(Front, other.Front) is not 0 and var order ? order : Op.DefaultCompare(Item6, other.Item6);
}

[StructLayout(LayoutKind.Auto)]
public struct ValueTuple<T1, T2, T3, T4, T5, T6, T7>(
    T1 item1, T2 item2, T3 item3, T4 item4, T5 item5, T6 item6, T7 item7)
{
    public T1 Item1 = item1;
    public T2 Item2 = item2;
    public T3 Item3 = item3;
    public T4 Item4 = item4;
    public T5 Item5 = item5;
    public T6 Item6 = item6;
    public T7 Item7 = item7;

    private readonly (T1, T2, T3, T4, T5, T6) Front => (Item1, Item2, Item3, Item4, Item5, Item6);

    public readonly bool Equals(ValueTuple<T1, T2, T3, T4, T5, T6, T7> other) =>
        Op.DefaultEquals(Front, other.Front) && Op.DefaultEquals(Item7, other.Item7);

    public readonly int CompareTo(ValueTuple<T1, T2, T3, T4, T5, T6, T7> other) =>
        Op.DefaultCompare(Front, other.Front) is not 0 and var order ? order : Op.DefaultCompare(Item7, other.Item7);
}

[StructLayout(LayoutKind.Auto)]
public struct ValueTuple<T1, T2, T3, T4, T5, T6, T7, TRest>(
    T1 item1, T2 item2, T3 item3, T4 item4, T5 item5, T6 item6, T7 item7, TRest rest)
{
    public T1 Item1 = item1;
    public T2 Item2 = item2;
    public T3 Item3 = item3;
    public T4 Item4 = item4;
    public T5 Item5 = item5;
    public T6 Item6 = item6;
    public T7 Item7 = item7;
    public TRest Rest = rest;

    private readonly (T1, T2, T3, T4, T5, T6, T7) Front => (Item1, Item2, Item3, Item4, Item5, Item6, Item7);

    public readonly bool Equals(ValueTuple<T1, T2, T3, T4, T5, T6, T7, TRest> other) =>
        Op.DefaultEquals(Front, other.Front) && Op.DefaultEquals(Rest, other.Rest);

    public readonly int CompareTo(ValueTuple<T1, T2, T3, T4, T5, T6, T7, TRest> other) =>
        Op.DefaultCompare(Front, other.Front) is not 0 and var order ? order : Op.DefaultCompare(Rest, other.Rest);
}
