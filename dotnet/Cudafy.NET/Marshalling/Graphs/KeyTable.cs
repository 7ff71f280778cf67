using System.Drawing;
using System.Numerics;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Cudafy.Host;

/// <summary>
/// A dictionary or a set as device code looks things up in it. .NET's own hashes differ from run to run, so this one
/// takes the bits of a key that equal keys are sure to share. The stand-in of this name has the same fields and hash.
/// </summary>
internal abstract class KeyTable
{
    private const uint Prime = 16777619;

    // All of whose fields count for their equality.
    private static readonly Type[] Simple =
        [typeof(TimeSpan), typeof(DateOnly), typeof(TimeOnly), typeof(Int128), typeof(UInt128), typeof(Point), typeof(Size)];

    /// <summary>Null unless it is, or derives from, a dictionary or a set.</summary>
    public static Type? TypeFor(Type? type) => type switch
    {
        null => null,
        { IsGenericType: true } when type.GetGenericTypeDefinition() == typeof(Dictionary<,>) => typeof(KeyTable<,>).MakeGenericType(type.GenericTypeArguments),
        { IsGenericType: true } when type.GetGenericTypeDefinition() == typeof(HashSet<>) => typeof(KeyTable<,>).MakeGenericType(type.GenericTypeArguments[0], typeof(byte)),
        _ => TypeFor(type.BaseType),
    };

    public static KeyTable Of(object collection)
    {
        var table = (KeyTable)Activator.CreateInstance(TypeFor(collection.GetType())!)!;
        table.Fill(collection);
        return table;
    }

    public static uint HashOf(ReadOnlySpan<char> text)
    {
        uint hash = 0;
        foreach (char unit in text)
        {
            hash = (hash ^ unit) * Prime;
        }
        return hash ^ hash >> 15;
    }

    protected static uint HashOf(ReadOnlySpan<byte> key, ReadOnlySpan<byte> mask)
    {
        uint hash = 0;
        for (int i = 0; i < mask.Length; i++)
        {
            hash = (hash ^ (uint)(key[i] & mask[i])) * Prime;
        }
        return hash ^ hash >> 15;
    }

    protected static void Mask(Type type, Span<byte> mask)
    {
        if (type.IsPrimitive || type.IsEnum || type == typeof(DateTime))
        {
            mask.Fill(byte.MaxValue);
            // A time's kind does not count.
            mask[^1] &= (byte)(type == typeof(DateTime) ? 0x3F : byte.MaxValue);
            if (type == typeof(float) || type == typeof(double))
            {
                // Nor does the sign of 0. Of a NaN only the exponent does, so a table with one is not hashed.
                mask[^1] = 0x7F;
            }
        }
        else if (ComparesItsFields(type))
        {
            foreach (FieldPlace field in ElementType.Of(type).Fields)
            {
                Mask(field.Type.Type, mask.Slice(field.Offset, field.Type.Size));
            }
        }
    }

    protected static bool HasNaN(object? key) => key switch
    {
        float number => float.IsNaN(number),
        double number => double.IsNaN(number),
        ValueType when !key.GetType().IsPrimitive && !key.GetType().IsEnum => Array.Exists(HostLayout.FieldsOf(key.GetType()), field => HasNaN(field.GetValue(key))),
        _ => false,
    };

    protected static bool HasReals(Type type) =>
        type == typeof(float) || type == typeof(double) || (!type.IsPrimitive && Array.Exists(HostLayout.FieldsOf(type), field => HasReals(field.FieldType)));

    protected abstract void Fill(object collection);

    private static bool ComparesItsFields(Type type) => Simple.Contains(type) || type.IsAssignableTo(typeof(ITuple)) ||
        type.GetMethods(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly)
            .All(method => !method.Name.EndsWith(nameof(Equals), StringComparison.Ordinal) || method.IsDefined(typeof(CompilerGeneratedAttribute)));
}

internal sealed class KeyTable<TKey, TValue> : KeyTable
    where TKey : notnull
{
    private static readonly byte[] KeyMask = MaskOfKey();

    private TKey[] _keys = [];
    private TValue[] _values = [];
    private int[] _buckets = [], _next = [];
    private byte[] _mask = [];

    protected override void Fill(object collection)
    {
        object comparer;
        (_keys, _values, comparer) = collection is HashSet<TKey> set
            ? ([.. set], [], set.Comparer)
            : collection is Dictionary<TKey, TValue> pairs ? (pairs.Keys.ToArray(), pairs.Values.ToArray(), pairs.Comparer) : default;
        if (comparer != EqualityComparer<TKey>.Default && comparer != StringComparer.Ordinal)
        {
            throw new CudafyLanguageException($"The loop reaches a {collection.GetType()} with a comparer of its own, which a device cannot use.");
        }
        _mask = KeyMask.Length > 0 && HasReals(typeof(TKey)) && Array.Exists(_keys, key => HasNaN(key)) ? [] : KeyMask;
        _buckets = new int[BitOperations.RoundUpToPowerOf2((uint)_keys.Length + 1)];
        _buckets.AsSpan().Fill(-1);
        _next = new int[_keys.Length];
        for (int i = 0; i < _keys.Length; i++)
        {
            uint hash = typeof(TKey) == typeof(string)
                ? HashOf(_keys[i] as string)
                : HashOf(MemoryMarshal.CreateReadOnlySpan(ref Unsafe.As<TKey, byte>(ref _keys[i]), _mask.Length), _mask);
            ref int first = ref _buckets[hash & (_buckets.Length - 1)];
            (_next[i], first) = (first, i);
        }
    }

    private static byte[] MaskOfKey()
    {
        if (RuntimeHelpers.IsReferenceOrContainsReferences<TKey>())
        {
            return [];
        }
        byte[] mask = new byte[Unsafe.SizeOf<TKey>()];
        Mask(typeof(TKey), mask);
        return mask;
    }
}
