using System.Runtime.InteropServices;
using Cudafy.StandIns;

namespace System;

public enum DateTimeKind
{
    Unspecified,
    Utc,
    Local,
}

[StructLayout(LayoutKind.Auto)]
public readonly struct DateTime : IComparisons<DateTime>
{
    private const int KindShift = 62;
    private const ulong TicksMask = (1UL << KindShift) - 1;
    private const long LastTick = (DateOnly.LastDay + 1) * TimeSpan.Day - 1;

    private readonly ulong _dateData;

    private DateTime(ulong dateData) => _dateData = dateData;

    public DateTime(long ticks) => _dateData = (ulong)Argument.InRange(ticks, 0, LastTick);
    public DateTime(long ticks, DateTimeKind kind) => _dateData = new DateTime(ticks)._dateData | BitsOf(kind);
    public DateTime(DateOnly date, TimeOnly time) => _dateData = (ulong)(date.DayNumber * TimeSpan.Day + time.Ticks);
    public DateTime(DateOnly date, TimeOnly time, DateTimeKind kind) => this = SpecifyKind(new(date, time), kind);
    public DateTime(int year, int month, int day) : this(new DateOnly(year, month, day), TimeOnly.MinValue) { }

    public DateTime(int year, int month, int day, int hour, int minute, int second)
        : this(year, month, day, hour, minute, second, 0, 0) { }

    public DateTime(int year, int month, int day, int hour, int minute, int second, int millisecond)
        : this(year, month, day, hour, minute, second, millisecond, 0) { }

    public DateTime(int year, int month, int day, int hour, int minute, int second, int millisecond, int microsecond)
        : this(new DateOnly(year, month, day), new TimeOnly(hour, minute, second, millisecond, microsecond)) { }

    public DateTime(int year, int month, int day, int hour, int minute, int second, DateTimeKind kind)
        : this(year, month, day, hour, minute, second, 0, 0, kind) { }

    public DateTime(int year, int month, int day, int hour, int minute, int second, int millisecond, DateTimeKind kind)
        : this(year, month, day, hour, minute, second, millisecond, 0, kind) { }

    public DateTime(
        int year, int month, int day, int hour, int minute, int second, int millisecond, int microsecond,
        DateTimeKind kind) =>
        _dateData = BitsOf(kind)
            | new DateTime(year, month, day, hour, minute, second, millisecond, microsecond)._dateData;

    public static DateTime MinValue => new(0UL);
    public static DateTime MaxValue => new((ulong)LastTick);
    public static DateTime UnixEpoch => new(719_162 * TimeSpan.Day, DateTimeKind.Utc);

    public long Ticks => (long)(_dateData & TicksMask);

    // The fourth value of these bits is a local time in the hour that comes twice.
    public DateTimeKind Kind => (DateTimeKind)Math.Min((int)(_dateData >> KindShift), (int)DateTimeKind.Local);

    public DateTime Date => new(_dateData - (ulong)Clock.Ticks);
    public TimeSpan TimeOfDay => Clock.ToTimeSpan();
    public int Year => Calendar.Year;
    public int Month => Calendar.Month;
    public int Day => Calendar.Day;
    public int DayOfYear => Calendar.DayOfYear;
    public DayOfWeek DayOfWeek => Calendar.DayOfWeek;
    public int Hour => Clock.Hour;
    public int Minute => Clock.Minute;
    public int Second => Clock.Second;
    public int Millisecond => Clock.Millisecond;
    public int Microsecond => Clock.Microsecond;
    public int Nanosecond => Clock.Nanosecond;

    private DateOnly Calendar => DateOnly.FromDateTime(this);
    private TimeOnly Clock => TimeOnly.FromDateTime(this);

    public static DateTime SpecifyKind(DateTime value, DateTimeKind kind) => new((ulong)value.Ticks | BitsOf(kind));
    public static bool IsLeapYear(int year) => Argument.InRange(year, 1, 9999) % (year % 100 == 0 ? 400 : 4) == 0;

    public static int DaysInMonth(int year, int month)
    {
        int february = IsLeapYear(year) ? 29 : 28;
        return Argument.InRange(month, 1, 12) == 2 ? february : month is 4 or 6 or 9 or 11 ? 30 : 31;
    }

    public static DateTime operator +(DateTime time, TimeSpan span) => time.AddTicks(span.Ticks);
    public static DateTime operator -(DateTime time, TimeSpan span) => time.AddTicks(-span.Ticks);
    public static TimeSpan operator -(DateTime left, DateTime right) => new(left.Ticks - right.Ticks);

    public DateTime Add(TimeSpan value) => this + value;
    public DateTime Subtract(TimeSpan value) => this - value;
    public TimeSpan Subtract(DateTime value) => this - value;
    public DateTime AddTicks(long value) => WithTicks(new(Ticks + value));
    public DateTime AddYears(int value) => WithTicks(new(Calendar.AddYears(value), Clock));
    public DateTime AddMonths(int months) => WithTicks(new(Calendar.AddMonths(months), Clock));
    public DateTime AddDays(double value) => Add(value, TimeSpan.Day);
    public DateTime AddHours(double value) => Add(value, TimeSpan.Hour);
    public DateTime AddMinutes(double value) => Add(value, TimeSpan.Minute);
    public DateTime AddSeconds(double value) => Add(value, TimeSpan.Second);
    public DateTime AddMilliseconds(double value) => Add(value, TimeSpan.Millisecond);
    public DateTime AddMicroseconds(double value) => Add(value, TimeSpan.Microsecond);

    public void Deconstruct(out DateOnly date, out TimeOnly time) => (date, time) = (Calendar, Clock);
    public void Deconstruct(out int year, out int month, out int day) => (year, month, day) = Calendar;
    public int CompareTo(DateTime other) => Integer.Compare(Ticks, other.Ticks);
    public override int GetHashCode() => new TimeSpan(Ticks).GetHashCode();

    private static ulong BitsOf(DateTimeKind kind) =>
        (uint)kind <= (uint)DateTimeKind.Local ? (ulong)kind << KindShift : throw new ArgumentException();

    private DateTime WithTicks(DateTime source) => new((_dateData & ~TicksMask) | source._dateData);

    // The whole units are counted exactly, however many they are.
    private DateTime Add(double count, long unit)
    {
        double whole = Math.Truncate(Argument.InRange<double>(count, -LastTick / unit, LastTick / unit));
        return AddTicks((long)whole * unit + (long)((count - whole) * unit));
    }
}
