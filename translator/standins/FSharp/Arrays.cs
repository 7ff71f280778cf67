// The commonest array functions.

using System;
using Cudafy.StandIns;
using Microsoft.FSharp.Core;

namespace Microsoft.FSharp.Collections;

public static class ArrayModule
{
    public static int Length<T>(T[] array) => array.Length;
    public static bool IsEmpty<T>(T[] array) => array.Length == 0;
    public static T Get<T>(T[] array, int index) => array[index];
    public static T Item<T>(int index, T[] array) => array[index];
    public static void Set<T>(T[] array, int index, T value) => array[index] = value;
    public static T Head<T>(T[] array) => array.Length > 0 ? array[0] : throw new ArgumentException();
    public static T Last<T>(T[] array) => array.Length > 0 ? array[array.Length - 1] : throw new ArgumentException();
    public static T[] ZeroCreate<T>(int count) => new T[count];

    public static T[] Create<T>(int count, T value)
    {
        var array = new T[count];
        Fill(array, 0, count, value);
        return array;
    }

    public static T[] Initialize<T>(int count, FSharpFunc<int, T> make)
    {
        var array = new T[count];
        for (int i = 0; i < count; i++)
            array[i] = make.Invoke(i);
        return array;
    }

    public static U[] Map<T, U>(FSharpFunc<T, U> map, T[] array)
    {
        var mapped = new U[array.Length];
        for (int i = 0; i < array.Length; i++)
            mapped[i] = map.Invoke(array[i]);
        return mapped;
    }

    public static void Fill<T>(T[] array, int start, int count, T value)
    {
        Op.Check<ArgumentException>(start >= 0 && count >= 0);
        for (int i = start; i < start + count; i++)
            array[i] = value;
    }

    public static void Iterate<T>(FSharpFunc<T, Unit> action, T[] array)
    {
        foreach (T item in array.AsSpan())
            action.Invoke(item);
    }

    public static void IterateIndexed<T>(FSharpFunc<int, FSharpFunc<T, Unit>> action, T[] array)
    {
        for (int i = 0; i < array.Length; i++)
            FSharpFunc<int, T>.InvokeFast(action, i, array[i]);
    }

    public static TState Fold<T, TState>(FSharpFunc<TState, FSharpFunc<T, TState>> step, TState state, T[] array)
    {
        foreach (T item in array.AsSpan())
            state = FSharpFunc<TState, T>.InvokeFast(step, state, item);
        return state;
    }

    public static T Reduce<T>(FSharpFunc<T, FSharpFunc<T, T>> step, T[] array)
    {
        T state = Head(array);
        for (int i = 1; i < array.Length; i++)
            state = FSharpFunc<T, T>.InvokeFast(step, state, array[i]);
        return state;
    }

    public static T Min<T>(T[] array)
    {
        T least = Head(array);
        foreach (T item in array.AsSpan())
            least = Op.Less(item, least) ? item : least;
        return least;
    }

    public static T Max<T>(T[] array)
    {
        T most = Head(array);
        foreach (T item in array.AsSpan())
            most = Op.Less(most, item) ? item : most;
        return most;
    }

    public static bool Contains<T>(T value, T[] array)
    {
        bool found = false;
        for (int i = 0; i < array.Length && !found; i++)
            found = Op.Equal(value, array[i]);
        return found;
    }

    public static bool Exists<T>(FSharpFunc<T, bool> holds, T[] array) => FirstWhere(holds, true, array) < array.Length;
    public static bool ForAll<T>(FSharpFunc<T, bool> holds, T[] array) => FirstWhere(holds, false, array) == array.Length;

    private static int FirstWhere<T>(FSharpFunc<T, bool> test, bool answer, T[] array)
    {
        int index = 0;
        while (index < array.Length && test.Invoke(array[index]) != answer)
            index++;
        return index;
    }
}

public static class Array2DModule
{
    public static int Length1<T>(T[,] array) => array.GetLength(0);
    public static int Length2<T>(T[,] array) => array.GetLength(1);
    public static T Get<T>(T[,] array, int i, int j) => array[i, j];
    public static void Set<T>(T[,] array, int i, int j, T value) => array[i, j] = value;
    public static T[,] ZeroCreate<T>(int rows, int columns) => new T[rows, columns];
}

public static class Array3DModule
{
    public static int Length1<T>(T[,,] array) => array.GetLength(0);
    public static int Length2<T>(T[,,] array) => array.GetLength(1);
    public static int Length3<T>(T[,,] array) => array.GetLength(2);
    public static T Get<T>(T[,,] array, int i, int j, int k) => array[i, j, k];
    public static void Set<T>(T[,,] array, int i, int j, int k, T value) => array[i, j, k] = value;
    public static T[,,] ZeroCreate<T>(int length1, int length2, int length3) => new T[length1, length2, length3];
}
