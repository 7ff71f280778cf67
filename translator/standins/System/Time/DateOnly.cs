using Cudafy.StandIns;

namespace System;

public readonly struct DateOnly : IComparisons<DateOnly>
{
    internal const int LastDay = 3_652_058;

    // The sums below count from 1 March of the year 0, so that a leap day is the last of its year.
    private const uint MarchToJanuary = 306;
    private const uint DaysIn4Years = 4 * 365 + 1;
    private const uint DaysIn400Years = 100 * DaysIn4Years - 3;

    private readonly uint _dayNumber;

    internal DateOnly(int dayNumber) => _dayNumber = (uint)dayNumber;

    public DateOnly(int year, int month, int day)
    {
        Argument.InRange(day, 1, DateTime.DaysInMonth(year, month));
        uint years = (uint)(month < 3 ? year - 1 : year), months = (uint)(month < 3 ? month + 9 : month - 3);
        _dayNumber = years * 365 + years / 4 - years / 100 + years / 400
            + DaysInMonths(months) + (uint)day - 1 - MarchToJanuary;
    }

    public static DateOnly MinValue => new(0);
    public static DateOnly MaxValue => new(LastDay);

    public int DayNumber => (int)_dayNumber;
    public int Year => Parts.Year;
    public int Month => Parts.Month;
    public int Day => Parts.Day;
    public int DayOfYear => DayNumber - new DateOnly(Year, 1, 1).DayNumber + 1;
    public DayOfWeek DayOfWeek => (DayOfWeek)((_dayNumber + 1) % 7);

    private (int Year, int Month, int Day) Parts
    {
        get
        {
            // In quarters of days, centuries and years each have one length.
            uint quarters = 4 * (_dayNumber + MarchToJanuary) + 3, inCentury = quarters % DaysIn400Years | 3;
            int year = (int)(quarters / DaysIn400Years * 100 + inCentury / DaysIn4Years);
            uint inYear = inCentury % DaysIn4Years / 4, months = (5 * inYear + 2) / 153;
            int day = (int)(inYear - DaysInMonths(months)) + 1;
            return months < 10 ? (year, (int)months + 3, day) : (year + 1, (int)months - 9, day);
        }
    }

    public static DateOnly FromDayNumber(int dayNumber) => new(Argument.InRange(dayNumber, 0, LastDay));
    public static DateOnly FromDateTime(DateTime dateTime) => new((int)(dateTime.Ticks / TimeSpan.Day));

    public DateOnly AddDays(int value) => FromDayNumber(DayNumber + value);
    public DateOnly AddYears(int value) => AddMonths(12 * Argument.InRange(value, -10_000, 10_000));

    public DateOnly AddMonths(int value)
    {
        (int year, int month, int day) = Parts;
        int months = Argument.InRange(12 * year + month - 1 + value, 12, 12 * 10_000 - 1);
        (year, month) = (months / 12, months % 12 + 1);
        return new(year, month, Math.Min(day, DateTime.DaysInMonth(year, month)));
    }

    public DateTime ToDateTime(TimeOnly time) => new(this, time);
    public DateTime ToDateTime(TimeOnly time, DateTimeKind kind) => new(this, time, kind);
    public void Deconstruct(out int year, out int month, out int day) => (year, month, day) = Parts;
    public int CompareTo(DateOnly other) => Integer.Compare(_dayNumber, other._dayNumber);
    public override int GetHashCode() => DayNumber;

    // From March on, every five months have 153 days.
    private static uint DaysInMonths(uint months) => (153 * months + 2) / 5;
}
