// What the compiler calls for array literals, `array[1..3]`, `List<int> list = [1, 2]` and a `lock` on a Lock.

using System.Collections.Generic;
using Cudafy.StandIns;

namespace System.Runtime.CompilerServices
{
    public static class RuntimeHelpers
    {
        /// <summary>Older compilers add this to a pinned string, which here already points to its characters.</summary>
        public static int OffsetToStringData => 0;

        public static extern void InitializeArray(Array array, RuntimeFieldHandle data);
        public static extern ReadOnlySpan<T> CreateSpan<T>(RuntimeFieldHandle data);

        public static T[] GetSubArray<T>(T[] array, Range range)
        {
            Op.Check<ArgumentNullException>(array is not null);
            return array!.AsSpan(range).ToArray();
        }
    }
}

namespace System.Runtime.InteropServices
{
    public static class CollectionsMarshal
    {
        public static Span<T> AsSpan<T>(List<T>? list) => list is null ? default : list.Items;
        public static void SetCount<T>(List<T> list, int count) => list.SetCount(count);
    }
}

namespace System.Threading
{
    public sealed class Lock
    {
        public ref struct Scope;
    }
}
