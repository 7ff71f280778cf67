namespace Cudafy.StandIns;

/// <summary>What follows from a type's CompareTo. The two-sided Equals is the instance member too.</summary>
internal interface IComparisons<T>
{
    static int Compare(T left, T right) => Op.DefaultCompare(left, right);
    static bool Equals(T left, T right) => Compare(left, right) == 0;
    static bool op_Equality(T left, T right) => Compare(left, right) == 0;
    static bool op_Inequality(T left, T right) => Compare(left, right) != 0;
    static bool op_LessThan(T left, T right) => Compare(left, right) < 0;
    static bool op_LessThanOrEqual(T left, T right) => Compare(left, right) <= 0;
    static bool op_GreaterThan(T left, T right) => Compare(left, right) > 0;
    static bool op_GreaterThanOrEqual(T left, T right) => Compare(left, right) >= 0;
}
