namespace Cudafy.SIMDFunctions;

/// <summary>CUDA's operations on two 16-bit or four 8-bit lanes of a word. They also work as C#.</summary>
public static class SIMDFuncs
{
    /// <summary>In each short lane: the absolute value, wrapping.</summary>
    public static uint vabs2(this GThread thread, uint a) => Lanes<short>.Wrap(a, 0, (x, _) => x < 0 ? -x : x);

    /// <summary>In each sbyte lane: the absolute value, wrapping.</summary>
    public static uint vabs4(this GThread thread, uint a) => Lanes<sbyte>.Wrap(a, 0, (x, _) => x < 0 ? -x : x);

    /// <summary>In each short lane: the absolute value, saturated.</summary>
    public static uint vabsss2(this GThread thread, uint a) => Lanes<short>.Saturate(a, 0, (x, _) => x < 0 ? -x : x);

    /// <summary>In each sbyte lane: the absolute value, saturated.</summary>
    public static uint vabsss4(this GThread thread, uint a) => Lanes<sbyte>.Saturate(a, 0, (x, _) => x < 0 ? -x : x);

    /// <summary>In each short lane: the negation, wrapping.</summary>
    public static uint vneg2(this GThread thread, uint a) => Lanes<short>.Wrap(a, 0, (x, _) => -x);

    /// <summary>In each sbyte lane: the negation, wrapping.</summary>
    public static uint vneg4(this GThread thread, uint a) => Lanes<sbyte>.Wrap(a, 0, (x, _) => -x);

    /// <summary>In each short lane: the negation, saturated.</summary>
    public static uint vnegss2(this GThread thread, uint a) => Lanes<short>.Saturate(a, 0, (x, _) => -x);

    /// <summary>In each sbyte lane: the negation, saturated.</summary>
    public static uint vnegss4(this GThread thread, uint a) => Lanes<sbyte>.Saturate(a, 0, (x, _) => -x);

    /// <summary>In each ushort lane: the sum, wrapping.</summary>
    public static uint vadd2(this GThread thread, uint a, uint b) => Lanes<ushort>.Wrap(a, b, (x, y) => x + y);

    /// <summary>In each byte lane: the sum, wrapping.</summary>
    public static uint vadd4(this GThread thread, uint a, uint b) => Lanes<byte>.Wrap(a, b, (x, y) => x + y);

    /// <summary>In each short lane: the sum, saturated.</summary>
    public static uint vaddss2(this GThread thread, uint a, uint b) => Lanes<short>.Saturate(a, b, (x, y) => x + y);

    /// <summary>In each sbyte lane: the sum, saturated.</summary>
    public static uint vaddss4(this GThread thread, uint a, uint b) => Lanes<sbyte>.Saturate(a, b, (x, y) => x + y);

    /// <summary>In each ushort lane: the sum, saturated.</summary>
    public static uint vaddus2(this GThread thread, uint a, uint b) => Lanes<ushort>.Saturate(a, b, (x, y) => x + y);

    /// <summary>In each byte lane: the sum, saturated.</summary>
    public static uint vaddus4(this GThread thread, uint a, uint b) => Lanes<byte>.Saturate(a, b, (x, y) => x + y);

    /// <summary>In each ushort lane: the difference, wrapping.</summary>
    public static uint vsub2(this GThread thread, uint a, uint b) => Lanes<ushort>.Wrap(a, b, (x, y) => x - y);

    /// <summary>In each byte lane: the difference, wrapping.</summary>
    public static uint vsub4(this GThread thread, uint a, uint b) => Lanes<byte>.Wrap(a, b, (x, y) => x - y);

    /// <summary>In each short lane: the difference, saturated.</summary>
    public static uint vsubss2(this GThread thread, uint a, uint b) => Lanes<short>.Saturate(a, b, (x, y) => x - y);

    /// <summary>In each sbyte lane: the difference, saturated.</summary>
    public static uint vsubss4(this GThread thread, uint a, uint b) => Lanes<sbyte>.Saturate(a, b, (x, y) => x - y);

    /// <summary>In each ushort lane: the difference, saturated.</summary>
    public static uint vsubus2(this GThread thread, uint a, uint b) => Lanes<ushort>.Saturate(a, b, (x, y) => x - y);

    /// <summary>In each byte lane: the difference, saturated.</summary>
    public static uint vsubus4(this GThread thread, uint a, uint b) => Lanes<byte>.Saturate(a, b, (x, y) => x - y);

    /// <summary>In each short lane: the mean, rounded away from zero.</summary>
    public static uint vavgs2(this GThread thread, uint a, uint b) =>
        Lanes<short>.Wrap(a, b, (x, y) => (x + y + (x + y < 0 ? 0 : 1)) >> 1);

    /// <summary>In each sbyte lane: the mean, rounded away from zero.</summary>
    public static uint vavgs4(this GThread thread, uint a, uint b) =>
        Lanes<sbyte>.Wrap(a, b, (x, y) => (x + y + (x + y < 0 ? 0 : 1)) >> 1);

    /// <summary>In each ushort lane: the mean, rounded up.</summary>
    public static uint vavgu2(this GThread thread, uint a, uint b) =>
        Lanes<ushort>.Wrap(a, b, (x, y) => (x + y + 1) >> 1);

    /// <summary>In each byte lane: the mean, rounded up.</summary>
    public static uint vavgu4(this GThread thread, uint a, uint b) =>
        Lanes<byte>.Wrap(a, b, (x, y) => (x + y + 1) >> 1);

    /// <summary>In each ushort lane: the mean, rounded down.</summary>
    public static uint vhaddu2(this GThread thread, uint a, uint b) =>
        Lanes<ushort>.Wrap(a, b, (x, y) => (x + y) >> 1);

    /// <summary>In each byte lane: the mean, rounded down.</summary>
    public static uint vhaddu4(this GThread thread, uint a, uint b) => Lanes<byte>.Wrap(a, b, (x, y) => (x + y) >> 1);

    /// <summary>In each short lane: the absolute difference.</summary>
    public static uint vabsdiffs2(this GThread thread, uint a, uint b) =>
        Lanes<short>.Wrap(a, b, (x, y) => x < y ? y - x : x - y);

    /// <summary>In each sbyte lane: the absolute difference.</summary>
    public static uint vabsdiffs4(this GThread thread, uint a, uint b) =>
        Lanes<sbyte>.Wrap(a, b, (x, y) => x < y ? y - x : x - y);

    /// <summary>In each ushort lane: the absolute difference.</summary>
    public static uint vabsdiffu2(this GThread thread, uint a, uint b) =>
        Lanes<ushort>.Wrap(a, b, (x, y) => x < y ? y - x : x - y);

    /// <summary>In each byte lane: the absolute difference.</summary>
    public static uint vabsdiffu4(this GThread thread, uint a, uint b) =>
        Lanes<byte>.Wrap(a, b, (x, y) => x < y ? y - x : x - y);

    /// <summary>The sum over the short lanes of the absolute difference.</summary>
    public static uint vsads2(this GThread thread, uint a, uint b) =>
        Lanes<short>.Sum(a, b, (x, y) => x < y ? y - x : x - y);

    /// <summary>The sum over the sbyte lanes of the absolute difference.</summary>
    public static uint vsads4(this GThread thread, uint a, uint b) =>
        Lanes<sbyte>.Sum(a, b, (x, y) => x < y ? y - x : x - y);

    /// <summary>The sum over the ushort lanes of the absolute difference.</summary>
    public static uint vsadu2(this GThread thread, uint a, uint b) =>
        Lanes<ushort>.Sum(a, b, (x, y) => x < y ? y - x : x - y);

    /// <summary>The sum over the byte lanes of the absolute difference.</summary>
    public static uint vsadu4(this GThread thread, uint a, uint b) =>
        Lanes<byte>.Sum(a, b, (x, y) => x < y ? y - x : x - y);

    /// <summary>In each short lane: the maximum.</summary>
    public static uint vmaxs2(this GThread thread, uint a, uint b) => Lanes<short>.Wrap(a, b, (x, y) => x < y ? y : x);

    /// <summary>In each sbyte lane: the maximum.</summary>
    public static uint vmaxs4(this GThread thread, uint a, uint b) => Lanes<sbyte>.Wrap(a, b, (x, y) => x < y ? y : x);

    /// <summary>In each ushort lane: the maximum.</summary>
    public static uint vmaxu2(this GThread thread, uint a, uint b) =>
        Lanes<ushort>.Wrap(a, b, (x, y) => x < y ? y : x);

    /// <summary>In each byte lane: the maximum.</summary>
    public static uint vmaxu4(this GThread thread, uint a, uint b) => Lanes<byte>.Wrap(a, b, (x, y) => x < y ? y : x);

    /// <summary>In each short lane: the minimum.</summary>
    public static uint vmins2(this GThread thread, uint a, uint b) => Lanes<short>.Wrap(a, b, (x, y) => x < y ? x : y);

    /// <summary>In each sbyte lane: the minimum.</summary>
    public static uint vmins4(this GThread thread, uint a, uint b) => Lanes<sbyte>.Wrap(a, b, (x, y) => x < y ? x : y);

    /// <summary>In each ushort lane: the minimum.</summary>
    public static uint vminu2(this GThread thread, uint a, uint b) =>
        Lanes<ushort>.Wrap(a, b, (x, y) => x < y ? x : y);

    /// <summary>In each byte lane: the minimum.</summary>
    public static uint vminu4(this GThread thread, uint a, uint b) => Lanes<byte>.Wrap(a, b, (x, y) => x < y ? x : y);

    /// <summary>In each ushort lane: all ones if a equals b, else 0.</summary>
    public static uint vcmpeq2(this GThread thread, uint a, uint b) =>
        Lanes<ushort>.Wrap(a, b, (x, y) => x == y ? -1 : 0);

    /// <summary>In each byte lane: all ones if a equals b, else 0.</summary>
    public static uint vcmpeq4(this GThread thread, uint a, uint b) =>
        Lanes<byte>.Wrap(a, b, (x, y) => x == y ? -1 : 0);

    /// <summary>In each ushort lane: all ones if a differs from b, else 0.</summary>
    public static uint vcmpne2(this GThread thread, uint a, uint b) =>
        Lanes<ushort>.Wrap(a, b, (x, y) => x != y ? -1 : 0);

    /// <summary>In each byte lane: all ones if a differs from b, else 0.</summary>
    public static uint vcmpne4(this GThread thread, uint a, uint b) =>
        Lanes<byte>.Wrap(a, b, (x, y) => x != y ? -1 : 0);

    /// <summary>In each short lane: all ones if a is at least b, else 0.</summary>
    public static uint vcmpges2(this GThread thread, uint a, uint b) =>
        Lanes<short>.Wrap(a, b, (x, y) => x >= y ? -1 : 0);

    /// <summary>In each sbyte lane: all ones if a is at least b, else 0.</summary>
    public static uint vcmpges4(this GThread thread, uint a, uint b) =>
        Lanes<sbyte>.Wrap(a, b, (x, y) => x >= y ? -1 : 0);

    /// <summary>In each ushort lane: all ones if a is at least b, else 0.</summary>
    public static uint vcmpgeu2(this GThread thread, uint a, uint b) =>
        Lanes<ushort>.Wrap(a, b, (x, y) => x >= y ? -1 : 0);

    /// <summary>In each byte lane: all ones if a is at least b, else 0.</summary>
    public static uint vcmpgeu4(this GThread thread, uint a, uint b) =>
        Lanes<byte>.Wrap(a, b, (x, y) => x >= y ? -1 : 0);

    /// <summary>In each short lane: all ones if a is above b, else 0.</summary>
    public static uint vcmpgts2(this GThread thread, uint a, uint b) =>
        Lanes<short>.Wrap(a, b, (x, y) => x > y ? -1 : 0);

    /// <summary>In each sbyte lane: all ones if a is above b, else 0.</summary>
    public static uint vcmpgts4(this GThread thread, uint a, uint b) =>
        Lanes<sbyte>.Wrap(a, b, (x, y) => x > y ? -1 : 0);

    /// <summary>In each ushort lane: all ones if a is above b, else 0.</summary>
    public static uint vcmpgtu2(this GThread thread, uint a, uint b) =>
        Lanes<ushort>.Wrap(a, b, (x, y) => x > y ? -1 : 0);

    /// <summary>In each byte lane: all ones if a is above b, else 0.</summary>
    public static uint vcmpgtu4(this GThread thread, uint a, uint b) =>
        Lanes<byte>.Wrap(a, b, (x, y) => x > y ? -1 : 0);

    /// <summary>In each short lane: all ones if a is at most b, else 0.</summary>
    public static uint vcmples2(this GThread thread, uint a, uint b) =>
        Lanes<short>.Wrap(a, b, (x, y) => x <= y ? -1 : 0);

    /// <summary>In each sbyte lane: all ones if a is at most b, else 0.</summary>
    public static uint vcmples4(this GThread thread, uint a, uint b) =>
        Lanes<sbyte>.Wrap(a, b, (x, y) => x <= y ? -1 : 0);

    /// <summary>In each ushort lane: all ones if a is at most b, else 0.</summary>
    public static uint vcmpleu2(this GThread thread, uint a, uint b) =>
        Lanes<ushort>.Wrap(a, b, (x, y) => x <= y ? -1 : 0);

    /// <summary>In each byte lane: all ones if a is at most b, else 0.</summary>
    public static uint vcmpleu4(this GThread thread, uint a, uint b) =>
        Lanes<byte>.Wrap(a, b, (x, y) => x <= y ? -1 : 0);

    /// <summary>In each short lane: all ones if a is below b, else 0.</summary>
    public static uint vcmplts2(this GThread thread, uint a, uint b) =>
        Lanes<short>.Wrap(a, b, (x, y) => x < y ? -1 : 0);

    /// <summary>In each sbyte lane: all ones if a is below b, else 0.</summary>
    public static uint vcmplts4(this GThread thread, uint a, uint b) =>
        Lanes<sbyte>.Wrap(a, b, (x, y) => x < y ? -1 : 0);

    /// <summary>In each ushort lane: all ones if a is below b, else 0.</summary>
    public static uint vcmpltu2(this GThread thread, uint a, uint b) =>
        Lanes<ushort>.Wrap(a, b, (x, y) => x < y ? -1 : 0);

    /// <summary>In each byte lane: all ones if a is below b, else 0.</summary>
    public static uint vcmpltu4(this GThread thread, uint a, uint b) =>
        Lanes<byte>.Wrap(a, b, (x, y) => x < y ? -1 : 0);

    /// <summary>In each ushort lane: 1 if a equals b, else 0.</summary>
    public static uint vseteq2(this GThread thread, uint a, uint b) =>
        Lanes<ushort>.Wrap(a, b, (x, y) => x == y ? 1 : 0);

    /// <summary>In each byte lane: 1 if a equals b, else 0.</summary>
    public static uint vseteq4(this GThread thread, uint a, uint b) =>
        Lanes<byte>.Wrap(a, b, (x, y) => x == y ? 1 : 0);

    /// <summary>In each ushort lane: 1 if a differs from b, else 0.</summary>
    public static uint vsetne2(this GThread thread, uint a, uint b) =>
        Lanes<ushort>.Wrap(a, b, (x, y) => x != y ? 1 : 0);

    /// <summary>In each byte lane: 1 if a differs from b, else 0.</summary>
    public static uint vsetne4(this GThread thread, uint a, uint b) =>
        Lanes<byte>.Wrap(a, b, (x, y) => x != y ? 1 : 0);

    /// <summary>In each short lane: 1 if a is at least b, else 0.</summary>
    public static uint vsetges2(this GThread thread, uint a, uint b) =>
        Lanes<short>.Wrap(a, b, (x, y) => x >= y ? 1 : 0);

    /// <summary>In each sbyte lane: 1 if a is at least b, else 0.</summary>
    public static uint vsetges4(this GThread thread, uint a, uint b) =>
        Lanes<sbyte>.Wrap(a, b, (x, y) => x >= y ? 1 : 0);

    /// <summary>In each ushort lane: 1 if a is at least b, else 0.</summary>
    public static uint vsetgeu2(this GThread thread, uint a, uint b) =>
        Lanes<ushort>.Wrap(a, b, (x, y) => x >= y ? 1 : 0);

    /// <summary>In each byte lane: 1 if a is at least b, else 0.</summary>
    public static uint vsetgeu4(this GThread thread, uint a, uint b) =>
        Lanes<byte>.Wrap(a, b, (x, y) => x >= y ? 1 : 0);

    /// <summary>In each short lane: 1 if a is above b, else 0.</summary>
    public static uint vsetgts2(this GThread thread, uint a, uint b) =>
        Lanes<short>.Wrap(a, b, (x, y) => x > y ? 1 : 0);

    /// <summary>In each sbyte lane: 1 if a is above b, else 0.</summary>
    public static uint vsetgts4(this GThread thread, uint a, uint b) =>
        Lanes<sbyte>.Wrap(a, b, (x, y) => x > y ? 1 : 0);

    /// <summary>In each ushort lane: 1 if a is above b, else 0.</summary>
    public static uint vsetgtu2(this GThread thread, uint a, uint b) =>
        Lanes<ushort>.Wrap(a, b, (x, y) => x > y ? 1 : 0);

    /// <summary>In each byte lane: 1 if a is above b, else 0.</summary>
    public static uint vsetgtu4(this GThread thread, uint a, uint b) =>
        Lanes<byte>.Wrap(a, b, (x, y) => x > y ? 1 : 0);

    /// <summary>In each short lane: 1 if a is at most b, else 0.</summary>
    public static uint vsetles2(this GThread thread, uint a, uint b) =>
        Lanes<short>.Wrap(a, b, (x, y) => x <= y ? 1 : 0);

    /// <summary>In each sbyte lane: 1 if a is at most b, else 0.</summary>
    public static uint vsetles4(this GThread thread, uint a, uint b) =>
        Lanes<sbyte>.Wrap(a, b, (x, y) => x <= y ? 1 : 0);

    /// <summary>In each ushort lane: 1 if a is at most b, else 0.</summary>
    public static uint vsetleu2(this GThread thread, uint a, uint b) =>
        Lanes<ushort>.Wrap(a, b, (x, y) => x <= y ? 1 : 0);

    /// <summary>In each byte lane: 1 if a is at most b, else 0.</summary>
    public static uint vsetleu4(this GThread thread, uint a, uint b) =>
        Lanes<byte>.Wrap(a, b, (x, y) => x <= y ? 1 : 0);

    /// <summary>In each short lane: 1 if a is below b, else 0.</summary>
    public static uint vsetlts2(this GThread thread, uint a, uint b) =>
        Lanes<short>.Wrap(a, b, (x, y) => x < y ? 1 : 0);

    /// <summary>In each sbyte lane: 1 if a is below b, else 0.</summary>
    public static uint vsetlts4(this GThread thread, uint a, uint b) =>
        Lanes<sbyte>.Wrap(a, b, (x, y) => x < y ? 1 : 0);

    /// <summary>In each ushort lane: 1 if a is below b, else 0.</summary>
    public static uint vsetltu2(this GThread thread, uint a, uint b) =>
        Lanes<ushort>.Wrap(a, b, (x, y) => x < y ? 1 : 0);

    /// <summary>In each byte lane: 1 if a is below b, else 0.</summary>
    public static uint vsetltu4(this GThread thread, uint a, uint b) =>
        Lanes<byte>.Wrap(a, b, (x, y) => x < y ? 1 : 0);
}
