using System;

namespace Cudafy.StandIns;

/// <summary>What C# cannot say generically or at all. The importer turns each call into IR.</summary>
internal static class Op
{
    // For a primitive T, each means what the C# operator means, with the result cast back to T.
    public static extern T Add<T>(T x, T y);
    public static extern T Subtract<T>(T x, T y);
    public static extern T Multiply<T>(T x, T y);
    public static extern T Divide<T>(T x, T y);
    public static extern T Remainder<T>(T x, T y);
    public static extern T AddChecked<T>(T x, T y);
    public static extern T SubtractChecked<T>(T x, T y);
    public static extern T MultiplyChecked<T>(T x, T y);
    public static extern T Negate<T>(T x);
    public static extern T And<T>(T x, T y);
    public static extern T Or<T>(T x, T y);
    public static extern T Xor<T>(T x, T y);
    public static extern T Not<T>(T x);
    public static extern T ShiftLeft<T>(T x, int count);
    public static extern T ShiftRight<T>(T x, int count);
    public static extern bool Equal<T>(T x, T y);
    public static extern bool Less<T>(T x, T y);
    public static extern bool LessOrEqual<T>(T x, T y);
    public static extern TTo Convert<TFrom, TTo>(TFrom x);
    public static extern TTo ConvertChecked<TFrom, TTo>(TFrom x);

    /// <summary>What <c>EqualityComparer&lt;T&gt;.Default</c> and <c>Comparer&lt;T&gt;.Default</c> give.</summary>
    public static extern bool DefaultEquals<T>(T x, T y);
    public static extern int DefaultCompare<T>(T x, T y);

    /// <summary>What <c>object.Equals</c> gives for two boxes.</summary>
    public static extern bool ObjectEquals<T>(T x, T y);

    /// <summary>The same reference, which is sure not to be null.</summary>
    public static extern T NotNull<T>(T x) where T : class;

    /// <summary>Whether the kernel or loop has a <c>new</c> of the class. It is a constant to the importer.</summary>
    public static extern bool IsEverMade<T>();
    public static extern void RefuseChange<TCollection>();

    /// <summary>The thread's own, which starts as <c>Random.FirstState</c> says.</summary>
    public static extern ref ulong RandomState();

    /// <summary>The same bytes as another type of the same size.</summary>
    public static extern TTo BitCast<TFrom, TTo>(TFrom x);
    public static extern int SizeOf<T>();
    public static extern int AlignmentOf<T>();
    public static extern ref TTo As<TFrom, TTo>(ref readonly TFrom x);

    /// <summary>The element <paramref name="count"/> places on.</summary>
    public static extern ref T Offset<T>(ref readonly T x, int count);
    public static extern ref T Offset<T>(ref readonly T x, nint count);
    public static extern nint Address<T>(ref readonly T x);
    public static extern unsafe ref T Reference<T>(void* x);

    /// <summary>Where the first element is or would be.</summary>
    public static extern ref T Data<T>(T[] array);
    public static extern ref char Data(string text);
    public static extern T[] MakeArray<T>(ref readonly T first, int length);
    public static extern string MakeString(ref readonly char first, int length);

    /// <summary>Faults as a TException at the user's line unless it holds, but only when checks are on.</summary>
    public static extern void Check<TException>(bool holds) where TException : Exception;

    /// <summary>Refuses the user's call, if this is still reached once <c>typeof</c> tests are folded.</summary>
    public static extern void Refuse(string literalReason);
}
