using System.Reflection.Emit;

namespace Cudafy.Managed;

/// <summary>Steps through a method's IL.</summary>
internal static class Instructions
{
    private static readonly Dictionary<short, OpCode> OpCodesByValue = typeof(OpCodes).GetFields()
        .Select(field => (OpCode)field.GetValue(null)!).ToDictionary(code => code.Value);

    /// <summary>For each, the kind of its operand, and where that starts and ends.</summary>
    public static IEnumerable<(OperandType Type, int Operand, int End)> Of(byte[] il)
    {
        for (int at = 0; at < il.Length;)
        {
            var code = OpCodesByValue[il[at] == OpCodes.Prefix1.Value ? (short)(il[at] << 8 | il[at + 1]) : il[at]];
            int operand = at + code.Size;
            at = operand + OperandSize(code.OperandType, il.AsSpan(operand));
            yield return (code.OperandType, operand, at);
        }
    }

    private static int OperandSize(OperandType type, ReadOnlySpan<byte> operand) => type switch
    {
        OperandType.InlineNone => 0,
        OperandType.ShortInlineBrTarget or OperandType.ShortInlineI or OperandType.ShortInlineVar => 1,
        OperandType.InlineVar => 2,
        OperandType.InlineI8 or OperandType.InlineR => 8,
        OperandType.InlineSwitch => 4 + 4 * BitConverter.ToInt32(operand),
        _ => 4,
    };
}
