using Cudafy.StandIns;

namespace System;

public readonly struct TimeSpan : IComparisons<TimeSpan>
{
    internal const long Microsecond = 10;
    internal const long Millisecond = 1000 * Microsecond;
    internal const long Second = 1000 * Millisecond;
    internal const long Minute = 60 * Second;
    internal const long Hour = 60 * Minute;
    internal const long Day = 24 * Hour;

    private readonly long _ticks;

    public TimeSpan(long ticks) => _ticks = ticks;

    public TimeSpan(int hours, int minutes, int seconds)
        : this(Whole(hours * 3600L + minutes * 60L + seconds, Second)) { }

    public TimeSpan(int days, int hours, int minutes, int seconds) : this(days, hours, minutes, seconds, 0, 0) { }

    public TimeSpan(int days, int hours, int minutes, int seconds, int milliseconds)
        : this(days, hours, minutes, seconds, milliseconds, 0) { }

    // As on .NET, this sum may wrap before its range is checked.
    public TimeSpan(int days, int hours, int minutes, int seconds, int milliseconds, int microseconds)
    {
        long allSeconds = ((days * 24L + hours) * 60 + minutes) * 60 + seconds;
        _ticks = Whole(allSeconds * 1_000_000 + milliseconds * 1000L + microseconds, Microsecond);
    }

    public static TimeSpan Zero => new(0);
    public static TimeSpan MinValue => new(long.MinValue);
    public static TimeSpan MaxValue => new(long.MaxValue);

    public long Ticks => _ticks;
    public int Days => (int)(_ticks / Day);
    public int Hours => (int)(_ticks / Hour % 24);
    public int Minutes => (int)(_ticks / Minute % 60);
    public int Seconds => (int)(_ticks / Second % 60);
    public int Milliseconds => (int)(_ticks / Millisecond % 1000);
    public int Microseconds => (int)(_ticks / Microsecond % 1000);
    public int Nanoseconds => (int)(_ticks % Microsecond * 100);

    public double TotalDays => (double)_ticks / Day;
    public double TotalHours => (double)_ticks / Hour;
    public double TotalMinutes => (double)_ticks / Minute;
    public double TotalSeconds => (double)_ticks / Second;
    public double TotalMicroseconds => (double)_ticks / Microsecond;
    public double TotalNanoseconds => (double)_ticks * 100;

    public double TotalMilliseconds =>
        Math.Clamp((double)_ticks / Millisecond, long.MinValue / Millisecond, long.MaxValue / Millisecond);

    public static TimeSpan FromTicks(long value) => new(value);
    public static TimeSpan FromDays(double value) => FromRealTicks(Defined(value) * Day);
    public static TimeSpan FromHours(double value) => FromRealTicks(Defined(value) * Hour);
    public static TimeSpan FromMinutes(double value) => FromRealTicks(Defined(value) * Minute);
    public static TimeSpan FromSeconds(double value) => FromRealTicks(Defined(value) * Second);
    public static TimeSpan FromMilliseconds(double value) => FromRealTicks(Defined(value) * Millisecond);
    public static TimeSpan FromMicroseconds(double value) => FromRealTicks(Defined(value) * Microsecond);

    public static TimeSpan FromDays(int days) => new(Whole(days, Day));
    public static TimeSpan FromHours(int hours) => new(Whole(hours, Hour));
    public static TimeSpan FromMinutes(long minutes) => new(Whole(minutes, Minute));
    public static TimeSpan FromSeconds(long seconds) => new(Whole(seconds, Second));
    public static TimeSpan FromMilliseconds(long milliseconds) => new(Whole(milliseconds, Millisecond));
    public static TimeSpan FromMicroseconds(long microseconds) => new(Whole(microseconds, Microsecond));

    public static TimeSpan FromDays(
        int days, int hours, long minutes, long seconds, long milliseconds, long microseconds)
    {
        Int128 ticks = Math.BigMul(days * 24L + hours, Hour) + Math.BigMul(minutes, Minute)
            + Math.BigMul(seconds, Second) + Math.BigMul(milliseconds, Millisecond)
            + Math.BigMul(microseconds, Microsecond);
        var total = WholeNumber.Of(ticks);
        return total.Fits<long>() ? new(total.Truncated<long>()) : throw new ArgumentOutOfRangeException();
    }

    public static TimeSpan FromHours(int hours, long minutes, long seconds, long milliseconds, long microseconds) =>
        FromDays(0, hours, minutes, seconds, milliseconds, microseconds);

    public static TimeSpan FromMinutes(long minutes, long seconds, long milliseconds, long microseconds) =>
        FromDays(0, 0, minutes, seconds, milliseconds, microseconds);

    public static TimeSpan FromSeconds(long seconds, long milliseconds, long microseconds) =>
        FromDays(0, 0, 0, seconds, milliseconds, microseconds);

    public static TimeSpan FromMilliseconds(long milliseconds, long microseconds) =>
        FromDays(0, 0, 0, 0, milliseconds, microseconds);

    public static TimeSpan operator +(TimeSpan span) => span;
    public static TimeSpan operator -(TimeSpan span) => new(checked(-span._ticks));
    public static TimeSpan operator +(TimeSpan left, TimeSpan right) => new(checked(left._ticks + right._ticks));
    public static TimeSpan operator -(TimeSpan left, TimeSpan right) => new(checked(left._ticks - right._ticks));

    public static TimeSpan operator *(TimeSpan span, double factor) =>
        FromRealTicks(Math.Round(span._ticks * Defined(factor)));

    public static TimeSpan operator *(double factor, TimeSpan span) => span * factor;

    public static TimeSpan operator /(TimeSpan span, double divisor) =>
        FromRealTicks(Math.Round(span._ticks / Defined(divisor)));

    public static double operator /(TimeSpan left, TimeSpan right) => left._ticks / (double)right._ticks;

    public TimeSpan Add(TimeSpan other) => this + other;
    public TimeSpan Subtract(TimeSpan other) => this - other;
    public TimeSpan Multiply(double factor) => this * factor;
    public TimeSpan Divide(double divisor) => this / divisor;
    public double Divide(TimeSpan other) => this / other;
    public TimeSpan Negate() => -this;
    public TimeSpan Duration() => new(Math.Abs(_ticks));
    public int CompareTo(TimeSpan other) => Integer.Compare(_ticks, other._ticks);
    public override int GetHashCode() => (int)_ticks ^ (int)(_ticks >> 32);

    private static long Whole(long count, long unit) =>
        Argument.InRange(count, long.MinValue / unit, long.MaxValue / unit) * unit;

    private static double Defined(double value) => double.IsNaN(value) ? throw new ArgumentException() : value;

    // 2^63 itself passes, and the cast makes it the greatest span.
    private static TimeSpan FromRealTicks(double ticks) =>
        Math.Abs(ticks) <= long.MaxValue ? new((long)ticks) : throw new OverflowException();
}
