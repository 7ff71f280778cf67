using System.Text;

namespace RandomPrograms;

/// <summary>Writes one function, which always ends and whose result is a hash of all its variables.</summary>
internal sealed class FunctionWriter(Dice dice)
{
    private const int ExpressionDepth = 3;

    private readonly ExpressionWriter _expressions = new(dice);
    private readonly StringBuilder _text = new();
    private int _indent = 1;
    private int _labels;
    private int _names;

    /// <summary>Which jumps C# allows at some point.</summary>
    private readonly record struct Context(int Depth, bool InLoop, bool MayLeave)
    {
        public Context Inner => this with { Depth = Depth - 1 };
    }

    public string Write(string name)
    {
        for (int count = dice.Between(2, 4); count > 0; count--)
        {
            _expressions.Variables.Add((NewName("p"), dice.Pick(Scalar.All)));
        }

        string parameters = string.Join(", ", _expressions.Variables.Select(parameter => $"{parameter.Type} {parameter.Name}"));
        if (dice.OneIn(8))
        {
            (string array, Scalar element) = (NewName("items"), dice.Pick(Scalar.Numbers));
            _expressions.Arrays.Add((array, element));
            parameters += $", {element}[] {array}";
        }

        // .NET is the oracle, and its optimiser gets about one of these functions in a thousand wrong.
        const string Unoptimised = "[System.Runtime.CompilerServices.MethodImpl(System.Runtime.CompilerServices.MethodImplOptions.NoOptimization)]";
        Block($"{Unoptimised} public static ulong {name}({parameters})", () => Block("unchecked", Body));
        return _text.ToString();
    }

    private string NewName(string prefix) => $"{prefix}{_names++}";

    private void Line(string text) => _text.Append(' ', _indent * 4).AppendLine(text);

    private void Block(string head, Action body)
    {
        Line(head);
        Line("{");
        _indent++;
        body();
        _indent--;
        Line("}");
    }

    private void Block(string head, Context context) => Block(head, () => Statements(context.Inner));

    private string Condition() => _expressions.Value(Scalar.Bool, ExpressionDepth);

    private void Body()
    {
        _expressions.MayThrow = dice.OneIn(4);
        Line("ulong hash = 0;");
        Line("int fuel = 12;");
        DeclareValues();
        DeclareFunctions();
        DeclareReferences();

        // Jumps in both directions between these labels make loops with several entries.
        _labels = dice.OneIn(3) ? dice.Between(2, 4) : 0;
        for (int part = 0; part < Math.Max(_labels, 2); part++)
        {
            Line(part < _labels ? $"label{part}:" : "");
            Statements(new Context(Depth: 2, InLoop: false, MayLeave: true));
        }

        // Leaving some out gives the translator dead code to find.
        IEnumerable<string> names = _expressions.Variables.Concat(_expressions.Arrays).Select(variable => variable.Name);
        foreach (string name in names.Concat(_expressions.Cells).Where(_ => !dice.OneIn(6)))
        {
            Line($"hash = Mix(hash, {name});");
        }

        Line("return hash;");
    }

    private void DeclareValues()
    {
        for (int count = dice.Between(2, 5); count > 0; count--)
        {
            (string name, Scalar type) = (NewName("v"), dice.Pick(Scalar.All));
            Line($"{type} {name} = {_expressions.Value(type, 1)};");
            _expressions.Variables.Add((name, type));
        }

        for (int count = dice.Below(3); count > 0; count--)
        {
            string name = NewName("cell");
            Line($"Cell {name} = {(_expressions.Cells.Count > 0 ? _expressions.Cell(1) : "default")};");
            _expressions.Cells.Add(name);
        }

        if (dice.OneIn(2))
        {
            DeclareArray(type => $"{type}[]", "new");
        }
    }

    private void DeclareArray(Func<Scalar, string> declaredType, string keyword)
    {
        (string name, Scalar type) = (NewName("items"), dice.Pick(Scalar.Numbers));
        bool isConstant = dice.OneIn(2);
        string items = string.Join(", ", Enumerable.Range(0, 4).Select(_ => isConstant ? _expressions.Constant(type) : _expressions.Value(type, 0)));
        Line($"{declaredType(type)} {name} = {dice.Pick($"{keyword} {type}[4]", $"{keyword} {type}[] {{ {items} }}")};");
        _expressions.Arrays.Add((name, type));
    }

    // These come before the spans and references, which they could not capture.
    private void DeclareFunctions()
    {
        while (dice.OneIn(3) && _expressions.Functions.Count < 3)
        {
            (string name, string parameter) = (NewName("Map"), NewName("n"));
            _expressions.Counters.Add(parameter);
            string body = _expressions.Value(Scalar.Int, ExpressionDepth);
            _expressions.Counters.Remove(parameter);
            Line(dice.OneIn(2) ? $"int {name}(int {parameter}) => {body};" : $"Func<int, int> {name} = {parameter} => {body};");
            _expressions.Functions.Add(name);
        }
    }

    private void DeclareReferences()
    {
        if (dice.OneIn(3))
        {
            DeclareArray(type => $"Span<{type}>", "stackalloc");
        }

        if (dice.OneIn(3))
        {
            (string Text, Scalar Type) place = _expressions.Place(1);
            string name = NewName("alias");
            string other = dice.OneIn(2) ? "" : $"{Condition()} ? ref {_expressions.PlaceLike(place, 1)} : ref ";
            Line($"ref {place.Type} {name} = ref {other}{place.Text};");
            _expressions.Variables.Add((name, place.Type));
        }
    }

    private void Statements(Context context)
    {
        for (int count = dice.Between(1, context.Depth + 2); count > 0; count--)
        {
            if (context.Depth > 0 && dice.OneIn(2))
            {
                CompoundStatement(context);
            }
            else
            {
                Line(SimpleStatement(context));
            }
        }
    }

    private string SimpleStatement(Context context) => dice.Below(12) switch
    {
        0 or 1 when context.InLoop => $"if ({Condition()}) {dice.Pick("break", "continue")};",
        2 or 3 when context.MayLeave && _labels > 0 => $"if ({Condition()} && fuel-- > 0) goto label{dice.Below(_labels)};",
        4 when context.MayLeave && dice.OneIn(3) => $"if ({Condition()}) return Mix(hash, {_expressions.Place(1).Text});",
        5 when _expressions.Cells.Count > 0 => $"{dice.Pick(_expressions.Cells)} = {_expressions.Cell(2)};",
        6 => $"hash = Mix(hash, {_expressions.Value(dice.Pick(Scalar.All), ExpressionDepth + 1)});",
        7 => TupleAssignment(_expressions.Place(1), _expressions.Place(1)),
        _ => $"{_expressions.Effect(ExpressionDepth).Text};",
    };

    private string TupleAssignment((string Text, Scalar Type) first, (string Text, Scalar Type) second) =>
        $"({first.Text}, {second.Text}) = ({_expressions.Value(first.Type, 1)}, {_expressions.Value(second.Type, 1)});";

    private void CompoundStatement(Context context)
    {
        Context loop = context with { InLoop = true };
        switch (dice.Below(9))
        {
            case 0 or 1:
                CountedLoop(loop);
                break;
            case 2:
                Block($"while ({Condition()} && fuel-- > 0)", loop);
                break;
            case 3:
                Block("do", loop);
                Line($"while (fuel-- > 0 && {Condition()});");
                break;
            case 4:
                Block($"switch ({_expressions.Value(Scalar.Int, 2)} % 7)", () => Cases(context.Inner));
                break;
            case 6 when _expressions.MayThrow:
                Block("try", context);
                Block($"catch {dice.Pick("", "(ArithmeticException)", "(IndexOutOfRangeException)", $"(Exception) when ({_expressions.Variables[0].Name} == default)")}", context);
                break;
            case 5:
                Block("try", context);
                Block("finally", context with { InLoop = false, MayLeave = false });
                break;
            default:
                Block($"if ({Condition()})", context);
                if (dice.OneIn(2))
                {
                    Block("else", context);
                }

                break;
        }
    }

    private void CountedLoop(Context context)
    {
        string counter = NewName("i");
        string bound = dice.OneIn(2) ? $"{dice.Below(5)}" : $"({_expressions.Value(Scalar.Int, 1)} & 3)";
        _expressions.Counters.Add(counter);
        Block(
            dice.Pick(
                $"for (int {counter} = 0; {counter} < {bound}; {counter}++)",
                $"for (int {counter} = -1; {counter} <= {bound}; {counter} += 2)",
                $"for (int {counter} = {bound}; {counter} >= 0; {counter}--)"),
            context);
        _expressions.Counters.Remove(counter);
    }

    private void Cases(Context context)
    {
        int first = dice.Between(-2, 1);
        int end = first + dice.Between(2, 4);
        for (int key = first; key < end; key++)
        {
            Line($"case {key}:");
            if (key + 1 == end || !dice.OneIn(5))
            {
                Statements(context);
                Line(key + 1 < end && dice.OneIn(4) ? $"goto case {key + 1};" : "break;");
            }
        }

        if (dice.OneIn(2))
        {
            Line("default:");
            Statements(context);
            Line("break;");
        }
    }
}
