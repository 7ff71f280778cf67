using System.Collections.Generic;
using Cudafy.StandIns;

namespace System.Collections.Immutable
{
    [FromHost]
    public readonly struct ImmutableArray<T> : IReadOnlyList<T>
    {
        private readonly T[] array;

        public bool IsDefault => array is null;
        public bool IsEmpty => Length == 0;
        public int Length => Items.Length;
        int IReadOnlyCollection<T>.Count => Length;

        internal T[] Items
        {
            get
            {
                Op.Check<NullReferenceException>(!IsDefault);
                return array;
            }
        }

        public T this[int index] => Items[index];

        public ReadOnlySpan<T> AsSpan() => array;
        public bool Contains(T item) => IndexOf(item) >= 0;
        public int IndexOf(T item) => Array.IndexOf(Items, item);
        public ref readonly T ItemRef(int index) => ref Items[index];
        public Enumerator GetEnumerator() => new(Items);
        IEnumerator<T> IEnumerable<T>.GetEnumerator() => new ArrayEnumerator<T>(Items);
        IEnumerator IEnumerable.GetEnumerator() => new ArrayEnumerator<T>(Items);

        public struct Enumerator(T[] items)
        {
            private int _index = -1;

            public readonly T Current => items[_index];

            public bool MoveNext() => ++_index < items.Length;
        }
    }
}

namespace System.Linq
{
    using System.Collections.Immutable;

    public static class ImmutableArrayExtensions
    {
        public static IEnumerable<TOut> Select<T, TOut>(ImmutableArray<T> items, Func<T, TOut> map) => Enumerable.Select(items.Items, map);
        public static IEnumerable<T> Where<T>(ImmutableArray<T> items, Func<T, bool> test) => Enumerable.Where(items.Items, test);
        public static bool Any<T>(ImmutableArray<T> items) => !items.IsEmpty;
        public static bool Any<T>(ImmutableArray<T> items, Func<T, bool> test) => Enumerable.Any(items.Items, test);
        public static bool All<T>(ImmutableArray<T> items, Func<T, bool> test) => Enumerable.All(items.Items, test);
        public static T First<T>(ImmutableArray<T> items) => Enumerable.First(items.Items);
        public static T First<T>(ImmutableArray<T> items, Func<T, bool> test) => Enumerable.First(items.Items, test);
        public static T Last<T>(ImmutableArray<T> items) => Enumerable.Last(items.Items);
        public static T[] ToArray<T>(ImmutableArray<T> items) => Enumerable.ToArray(items.Items);

        public static TTotal Aggregate<TTotal, T>(ImmutableArray<T> items, TTotal seed, Func<TTotal, T, TTotal> combine) =>
            Enumerable.Aggregate(items.Items, seed, combine);
    }
}
