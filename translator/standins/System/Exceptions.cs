// The exceptions that code can make and read. The host's are made anew from a fault's site. Each lists its real base
// class, by which a catch takes it.

namespace System
{
    public class Exception
    {
        // The importer knows it as the first field. Null if it was put together at run time, or left to .NET.
        private readonly string? _message;

        public Exception() { }
        public Exception(string? message) => _message = message;
        public Exception(string? message, Exception? inner) => (_message, InnerException) = (message, inner);

        public Exception? InnerException { get; }

        public virtual string Message =>
            _message ?? UsualMessage ?? throw new NotSupportedException("A device knows only a Message that is a literal or a captured string");

        internal virtual string? UsualMessage => null;
    }

    public class SystemException : Exception
    {
        public SystemException() { }
        public SystemException(string? message) : base(message) { }
        public SystemException(string? message, Exception? inner) : base(message, inner) { }
    }

    public class ApplicationException : Exception
    {
        public ApplicationException() { }
        public ApplicationException(string? message) : base(message) { }
        public ApplicationException(string? message, Exception? inner) : base(message, inner) { }
    }

    public class ArithmeticException : SystemException
    {
        public ArithmeticException() { }
        public ArithmeticException(string? message) : base(message) { }
        public ArithmeticException(string? message, Exception? inner) : base(message, inner) { }
    }

    public class DivideByZeroException : ArithmeticException
    {
        public DivideByZeroException() { }
        public DivideByZeroException(string? message) : base(message) { }
        public DivideByZeroException(string? message, Exception? inner) : base(message, inner) { }

        internal override string? UsualMessage => "Attempted to divide by zero.";
    }

    public class OverflowException : ArithmeticException
    {
        public OverflowException() { }
        public OverflowException(string? message) : base(message) { }
        public OverflowException(string? message, Exception? inner) : base(message, inner) { }
    }

    public class IndexOutOfRangeException : SystemException
    {
        public IndexOutOfRangeException() { }
        public IndexOutOfRangeException(string? message) : base(message) { }
        public IndexOutOfRangeException(string? message, Exception? inner) : base(message, inner) { }

        internal override string? UsualMessage => "Index was outside the bounds of the array.";
    }

    public class NullReferenceException : SystemException
    {
        public NullReferenceException() { }
        public NullReferenceException(string? message) : base(message) { }
        public NullReferenceException(string? message, Exception? inner) : base(message, inner) { }

        internal override string? UsualMessage => "Object reference not set to an instance of an object.";
    }

    public class InvalidCastException : SystemException
    {
        public InvalidCastException() { }
        public InvalidCastException(string? message) : base(message) { }
        public InvalidCastException(string? message, Exception? inner) : base(message, inner) { }
    }

    public class InvalidOperationException : SystemException
    {
        public InvalidOperationException() { }
        public InvalidOperationException(string? message) : base(message) { }
        public InvalidOperationException(string? message, Exception? inner) : base(message, inner) { }
    }

    public class FormatException : SystemException
    {
        public FormatException() { }
        public FormatException(string? message) : base(message) { }
        public FormatException(string? message, Exception? inner) : base(message, inner) { }
    }

    public class NotImplementedException : SystemException
    {
        public NotImplementedException() { }
        public NotImplementedException(string? message) : base(message) { }
        public NotImplementedException(string? message, Exception? inner) : base(message, inner) { }
    }

    public class NotSupportedException : SystemException
    {
        public NotSupportedException() { }
        public NotSupportedException(string? message) : base(message) { }
        public NotSupportedException(string? message, Exception? inner) : base(message, inner) { }
    }

    public class ArgumentException : SystemException
    {
        public ArgumentException() { }
        public ArgumentException(string? message) : base(message) { }
        public ArgumentException(string? message, Exception? inner) : base(message, inner) { }

        // .NET adds the name to the message.
        public ArgumentException(string? message, string? paramName) { }
    }

    public class ArgumentNullException : ArgumentException;
    public class DataMisalignedException : SystemException;
    public class NotFiniteNumberException : ArithmeticException;
    public class ObjectDisposedException : InvalidOperationException;
    public class OperationCanceledException : SystemException;
    public class OutOfMemoryException : SystemException;
    public class StackOverflowException : SystemException;
    public class TimeoutException : SystemException;
}

namespace System.Collections.Generic
{
    public class KeyNotFoundException : SystemException;
}

namespace System.Runtime.CompilerServices
{
    public class SwitchExpressionException : InvalidOperationException;
}
