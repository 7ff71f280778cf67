namespace RandomPrograms;

/// <summary>
/// Writes a loop's body with all that it captures: an object of a random class hierarchy, arrays, strings and structs,
/// any of them null or a second name, and the statics of a class with a constructor.
/// </summary>
internal sealed class SceneWriter(Dice dice)
{
    private static readonly string[] Classes = ["A", "B", "C"];

    private static readonly string[] Terms =
    [
        "o.M(i)", "o.Twice(i)", "Via(o, i)", "((I)o).F(i)", "(o?.M(i) ?? 7)", "(o ?? p).Gain", "holder.Inner.M(i)", "pair.Item.Twice(pair.Extra)",
        "(o is B b# ? b#.OwnGain : 3)", "((o as C)?.M(i) ?? 4)", "((C)o).OwnGain", "(o is J ? 1 : 2)", "(o == p ? 1 : 2)", "(p is null ? 1 : 2)",
        "(holder == null ? 1 : 2)", "(holder?.Inner == o ? 1 : 2)", "a.Length", "a[i]", "(a ?? b).Length", "(a == b ? 1 : 2)", "(b?[0] ?? 5)",
        "holder.Items.Length", "(i > n ? a : b)[0]", "grid[i, 1]", "text.Length", "text[i]", "(text == null ? 1 : 2)", "(text == \"ab\" ? 1 : 2)",
        "(maybe ?? 9)", "maybe.Value", "cell.Count", "n", "Statics.Size", "Statics.Weights[i]", "Statics.Read(i)",
        "grid.GetUpperBound(n)", "(i > n ? grid : new int[2, 3])[1, 1]", "((Func<int, int>)a.At)(i)", "((Func<int, int>)o.Plus)(i)",
    ];

    // Whether the latest class lets another override M.
    private bool _isOverridable = true;

    public string Write(string name)
    {
        int least = dice.Pick(0, 0, 1, 2);
        string declared = Classes[least];
        string Instance() => OrNull($"new {Classes[dice.Between(least, Classes.Length - 1)]} {{ Gain = {Number()} }}");
        IEnumerable<string> terms = Enumerable.Range(0, dice.Between(2, 5)).Select(n => $"{dice.Pick(Terms).Replace("#", $"{n}")} * {Number()}");
        return $$"""
            internal static class {{name}}
            {
                public interface I { int F(int x); }
                public interface J;
                public class A : I
                {
                    private int _gain = {{Number()}};
                    public int Gain;
                    public virtual int M(int x) => x + _gain + Gain;
                    public int Twice(int x) => 2 * M(x);
                    {{dice.Pick("public", "public virtual", "int I.F(int x) => 1 - x; public virtual")}} int F(int x) => x + {{Number()}};
                }
                {{Derived("B", "A")}}
                {{Derived("C", "B")}}
                public class Holder { public {{declared}} Inner; public int[] Items; }
                public static class Statics
                {
                    public static readonly int Size = {{Number()}};
                    public static readonly int[] Weights = [{{Number()}}, {{Number()}}];
                    static Statics() { {{dice.Pick("", "do Size *= 2; while (Size < 500);", "Weights[1] = Size++;", "if (Size > 50) Weights = [1, 2, 3];")}} }
                    public static int Read(int x) => Weights[^x] + Size;
                }
                private static int Via<T>(T value, int x) where T : I => value.F(x);

                private static int Plus(this A value, int x) => (value?.M(x) ?? 0) + x;

                public static Action<int> Body(int[] result)
                {
                    {{declared}} o = {{Instance()}}, p = {{dice.Pick("o", Instance())}};
                    int[] a = {{Array()}}, b = {{dice.Pick("a", Array())}};
                    int[,] grid = {{OrNull(dice.OneIn(3) ? $"Sheet({dice.Between(-1, 1)}, {dice.Below(2)})" : $"new int[,] {{ {{ 1, 2 }}, {{ 3, {Number()} }} }}")}};
                    string text = {{OrNull(dice.Pick("\"\"", "\"ab\"", "new string('c', 3)"))}};
                    Holder holder = {{OrNull($"new() {{ Inner = {dice.Pick("o", "p", Instance())}, Items = {dice.Pick("a", Array())} }}")}};
                    ({{declared}} Item, int Extra) pair = ({{dice.Pick("o", Instance())}}, {{Number()}});
                    int? maybe = {{OrNull(Number())}};
                    Cell cell = new({{Number()}}, 0);
                    int n = {{dice.Below(2)}};
                    Statics.Weights[1] = {{Number()}};
                    return i => result[0] = {{string.Join(" + ", terms)}};
                }
            }
            """;
    }

    private string Number() => $"{dice.Between(1, 99)}";

    private string OrNull(string value) => dice.OneIn(8) ? "null" : value;

    private string Array() => OrNull(dice.OneIn(8) ? "new int[0]" : $"new[] {{ {Number()}, {Number()} }}");

    private string Derived(string name, string parent)
    {
        string modifier = _isOverridable ? dice.Pick("", "override", "sealed override", "new", "new virtual") : dice.Pick("", "new virtual");
        _isOverridable = modifier is not ("sealed override" or "new");
        string method = modifier == "" ? "" : $"public {modifier} int M(int x) => {dice.Pick("x", "base.M(x)")} * _gain + {Number()};";
        string face = dice.Pick("", "public new int F(int x) => x * _gain;", "int I.F(int x) => x - _gain;");
        string bases = parent + (face.StartsWith("int", StringComparison.Ordinal) || dice.OneIn(2) ? ", I" : "") + (dice.OneIn(3) ? ", J" : "");
        return $"public class {name} : {bases} {{ private int _gain = {Number()}; public int OwnGain => _gain; {method} {face} }}";
    }
}
