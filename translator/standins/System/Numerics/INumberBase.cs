namespace System.Numerics;

/// <summary>Only the members that other stand-ins call.</summary>
public interface INumberBase<T> where T : INumberBase<T>
{
    static abstract bool IsZero(T value);
    static abstract bool IsNegative(T value);
}
