namespace RandomPrograms;

/// <summary>
/// Writes a loop's body of statements over a random graph of the types in Items.cs, and what shows that graph afterwards.
/// It has many iterations that only read it, or one that changes it.
/// </summary>
internal sealed class StoryWriter(Dice dice)
{
    private const int ItemCount = 4;

    private readonly bool _changesGraph = !dice.OneIn(3), _isLocked = dice.OneIn(2);
    private readonly StoryValueWriter _values = new(dice);
    private int _names;

    public string Write(string name)
    {
        string body = Statements(2);
        body = dice.OneIn(5) ? body : $"try {{ {body} }} catch (SystemException) {{ h = ~h; }}";
        return $$"""
            internal static class {{name}}
            {
                private static Item Favourite { get; set; }
                private static int _tally;

                public static (int Count, Action<int> Body, Func<string> Show) Make()
                {
                    int n = {{Number()}}, total = 0;
                    Func<int, int> f = {{Function()}};
                    Func<int, int>[] fs = [{{Several(2, () => dice.Pick("f", Function()))}}];
                    Item[] items = [{{Several(ItemCount, NewItem)}}];
                    foreach (Item item in items) item.Slot = new Slot { Count = item.Value, Owner = {{AnItem()}}, Unread = new(1, item.Value) };
                    {{string.Concat(Enumerable.Range(0, ItemCount).Select(index => $"items[{index}].Next = {(dice.OneIn(6) ? "null" : AnItem())}; "))}}
                    Item first = {{dice.Pick(AnItem(), NewItem())}};
                    (Favourite, _tally) = ({{dice.Pick("first", AnItem())}}, 0);
                    int[] a = {{dice.Pick(Array(), "first.Parts")}};
                    int[][] rows = [{{Several(3, () => dice.Pick("a", Array(), Array(), $"{AnItem()}.Parts"))}}];
                    List<int> list = [.. a, {{Number()}}];
                    Memory<int> memory = {{dice.Pick("a", "rows[1]", Array())}}.AsMemory(1);
                    IReadOnlyList<int> view = {{dice.Pick("a", "list", "new ArraySegment<int>(a, 1, 2)", "System.Collections.Immutable.ImmutableArray.Create(a)")}};
                    Slot[] slots = [items[0].Slot, items[1].Slot with { Day = new(2020, 2, 28) }];
                    IScore scorer = {{dice.Pick("first", $"new Mark({Number()})", NewItem())}};
                    object[] things = [{{Several(3, () => dice.Pick("first", Number(), "a", "\"text\"", "new Mark(3)", "new Pair(1, new(2))", "null"))}}];
                    Dictionary<int, Item> byKey = new() { [1] = first, [2] = {{AnItem()}} };
                    object gate = {{dice.Pick("new()", "first", "rows")}};
                    int[] results = new int[{{(_changesGraph ? 1 : 70)}}];
                    return (results.Length, i =>
                    {
                        int h = i + 1;
                        bool isEven = i % 2 == 0;
                        Item own = new(i), at = first;
                        List<int> mine = [];
                        {{(_isLocked ? $"lock (gate) {{ {body} }}" : body)}}
                        results[i] = h + own.Value + mine.Count;
                    }, () => Show(results, total, _tally, first, Favourite, items, a, rows, list, memory.ToArray(), slots, things, fs));
                }
            }
            """;
    }

    private static string Several(int count, Func<string> one) => string.Join(", ", Enumerable.Range(0, count).Select(_ => one()));

    private string Number() => $"{dice.Between(1, 99)}";

    private string AnItem() => $"items[{dice.Below(ItemCount)}]";

    private string Array() => $"new[] {{ {Several(dice.Between(3, 5), Number)} }}";

    private string Function() => dice.Pick("x => x + n", $"x => x * {Number()}", "Math.Abs", "new Heavy(1, 2).Score", "Check");

    private string NewItem() => dice.Pick($"new Item({Number()})", $"new Item({Number()})", $"new Heavy({Number()}, {Number()})", $"new Scripted({Number()}, f)");

    private string Statements(int depth) => string.Join("\n", Enumerable.Range(0, dice.Between(1, depth + 2)).Select(_ => Statement(depth)));

    private string Statement(int depth)
    {
        string name = $"s{_names++}";
        string Inner() => $"{{ {Statements(depth - 1)} }}";
        string Int() => _values.Int(2);
        return dice.Below(depth > 0 ? 16 : 9) switch
        {
            0 or 1 or 2 when _changesGraph => Change(),
            3 => dice.Pick($"at = {_values.Item(2)};", $"own = Linked(new Heavy({Int()}, h), own);", $"own.Next = {_values.Item(2)};"),
            4 => dice.Pick($"mine.Add({Int()});", $"own.Parts = {_values.Array(2)};", $"own.Value ^= {Int()};", $"own.Slot = {_values.Item(1)}.Slot;"),
            9 => $"if ({Int()} % 2 == 0) {Inner()} else {Inner()}",
            10 => $"for (int {name} = 0; {name} < {dice.Between(2, 3)}; {name}++) {Inner()}",
            11 => $"foreach (int {name} in {_values.Sequence(2)}.Take(3)) {{ h += {name}; {Statements(depth - 1)} if (h % 4 == 0) break; }}",
            12 or 13 => $"try {Inner()} catch {Catch(name)} {{ h++; {Statements(depth - 1)} {dice.Pick("", "", "throw;")} }}",
            14 => $"try {Inner()} finally {Inner()}",
            15 => $"lock ({_values.Item(1)}) {Inner()}",
            _ => $"h = 31 * h + {_values.Int(3)};",
        };
    }

    private string Catch(string name) => dice.Pick(
        "", "(NullReferenceException)", "(ArithmeticException)", "(InvalidOperationException)", "(Exception) when (isEven)",
        $"(StoryException {name}) when ({name}.Code != 10)", $"(Exception {name}) when ({name} is not InvalidCastException)");

    // With no lock, a store to a captured variable or to a field of a captured object is refused as a race.
    private string Change()
    {
        string Int() => _values.Int(2);
        string Shared() => _values.SharedItem(1);
        string element = $"Pick(items, {Int()})";
        return dice.Below(_isLocked ? 14 : 10) switch
        {
            0 => $"{element}.Value += {Int()};",
            1 => $"{element}.Next = {Shared()};",
            2 => $"Pick(rows, {Int()})[{dice.Below(3)}] = {Int()};",
            3 => $"{dice.Pick("a[2]", "list[1]", "memory.Span[0]", $"{element}.Parts[1]")} -= {Int()};",
            4 => $"rows[{dice.Below(3)}] = {dice.Pick("a", "rows[0]", $"{Shared()}.Parts")};",
            5 => $"slots[{dice.Below(2)}] = {Shared()}.Slot with {{ Count = {Int()}, Day = slots[1].Day.AddDays(1) }};",
            6 => $"items[{dice.Below(ItemCount)}] = {Shared()};",
            7 => $"things[{dice.Below(3)}] = {dice.Pick(Shared(), "things[0]", "null")};",
            8 => "fs[0] = fs[1];",
            9 => $"Interlocked.Add(ref {dice.Pick("total", "_tally", "first.Value")}, {Int()});",
            10 => $"{dice.Pick("total", "_tally", "n")} += {Int()};",
            11 => $"{dice.Pick("first", "Favourite")} = {Shared()};",
            12 => $"{_values.Item(1)}.Value ^= {Int()};",
            _ => $"{_values.Item(1)}.Slot.Owner = {Shared()};",
        };
    }
}
