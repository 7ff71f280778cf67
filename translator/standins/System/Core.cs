// The types that the C# compiler and the importer need to find. The importer gives the extern members their meaning.

namespace System;

public class Object
{
    public Object() { }

    public static bool Equals(object? x, object? y) => x == y || (x is not null && y is not null && x.Equals(y));

    public virtual bool Equals(object? other) => this == other;
    public virtual extern int GetHashCode();
    public virtual extern string? ToString();
}

public abstract class ValueType;
public abstract class Enum : ValueType;
public abstract class Delegate;
public abstract class MulticastDelegate : Delegate;
public abstract class Attribute;
public struct Void;
public struct RuntimeTypeHandle;
public struct RuntimeFieldHandle;
public struct RuntimeMethodHandle;

public abstract class Type
{
    public extern bool IsValueType { get; }
    public extern bool IsPrimitive { get; }
    public extern bool IsEnum { get; }
    public static extern Type GetTypeFromHandle(RuntimeTypeHandle handle);
    public static extern bool operator ==(Type? left, Type? right);
    public static extern bool operator !=(Type? left, Type? right);
}

public enum DayOfWeek;

public static class Environment
{
    /// <summary>For the compiler's iterators alone.</summary>
    public static extern int CurrentManagedThreadId { get; }
}

public interface IDisposable
{
    void Dispose();
}

public interface IEquatable<T>
{
    bool Equals(T? other);
}

public interface IComparable<in T>
{
    int CompareTo(T? other);
}
