using Cudafy.StandIns;

namespace System;

public readonly struct TimeOnly : IComparisons<TimeOnly>
{
    private readonly ulong _ticks;

    private TimeOnly(ulong ticks) => _ticks = ticks;

    public TimeOnly(long ticks) => _ticks = (ulong)Argument.InRange(ticks, 0, TimeSpan.Day - 1);
    public TimeOnly(int hour, int minute) : this(hour, minute, 0, 0, 0) { }
    public TimeOnly(int hour, int minute, int second) : this(hour, minute, second, 0, 0) { }
    public TimeOnly(int hour, int minute, int second, int millisecond) : this(hour, minute, second, millisecond, 0) { }

    public TimeOnly(int hour, int minute, int second, int millisecond, int microsecond) => _ticks = (ulong)(
        Argument.InRange(hour, 0, 23) * TimeSpan.Hour
        + Argument.InRange(minute, 0, 59) * TimeSpan.Minute
        + Argument.InRange(second, 0, 59) * TimeSpan.Second
        + Argument.InRange(millisecond, 0, 999) * TimeSpan.Millisecond
        + Argument.InRange(microsecond, 0, 999) * TimeSpan.Microsecond);

    public static TimeOnly MinValue => new(0UL);
    public static TimeOnly MaxValue => new((ulong)TimeSpan.Day - 1);

    public long Ticks => (long)_ticks;
    public int Hour => ToTimeSpan().Hours;
    public int Minute => ToTimeSpan().Minutes;
    public int Second => ToTimeSpan().Seconds;
    public int Millisecond => ToTimeSpan().Milliseconds;
    public int Microsecond => ToTimeSpan().Microseconds;
    public int Nanosecond => ToTimeSpan().Nanoseconds;

    public static TimeOnly FromTimeSpan(TimeSpan timeSpan) => new(timeSpan.Ticks);
    public static TimeOnly FromDateTime(DateTime dateTime) => new((ulong)dateTime.Ticks % TimeSpan.Day);

    public static TimeSpan operator -(TimeOnly left, TimeOnly right) =>
        new(left.Ticks - right.Ticks + (left._ticks < right._ticks ? TimeSpan.Day : 0));

    public TimeOnly Add(TimeSpan value) => Add(value, out _);
    public TimeOnly AddHours(double value) => AddHours(value, out _);
    public TimeOnly AddMinutes(double value) => AddMinutes(value, out _);

    public TimeOnly AddHours(double value, out int wrappedDays) =>
        Add(new((long)(value * TimeSpan.Hour)), out wrappedDays);

    public TimeOnly AddMinutes(double value, out int wrappedDays) =>
        Add(new((long)(value * TimeSpan.Minute)), out wrappedDays);

    public TimeOnly Add(TimeSpan value, out int wrappedDays)
    {
        long ticks = Ticks + value.Ticks % TimeSpan.Day;
        int carry = ticks < 0 ? -1 : ticks < TimeSpan.Day ? 0 : 1;
        wrappedDays = value.Days + carry;
        return new((ulong)(ticks - carry * TimeSpan.Day));
    }

    public bool IsBetween(TimeOnly start, TimeOnly end) => (this - start).Ticks < (end - start).Ticks;
    public TimeSpan ToTimeSpan() => new(Ticks);
    public int CompareTo(TimeOnly other) => Integer.Compare(_ticks, other._ticks);
    public override int GetHashCode() => ToTimeSpan().GetHashCode();

    public void Deconstruct(out int hour, out int minute) => (hour, minute) = (Hour, Minute);

    public void Deconstruct(out int hour, out int minute, out int second) =>
        (hour, minute, second) = (Hour, Minute, Second);

    public void Deconstruct(out int hour, out int minute, out int second, out int millisecond) =>
        (hour, minute, second, millisecond) = (Hour, Minute, Second, Millisecond);

    public void Deconstruct(out int hour, out int minute, out int second, out int millisecond, out int microsecond) =>
        (hour, minute, second, millisecond, microsecond) = (Hour, Minute, Second, Millisecond, Microsecond);
}
