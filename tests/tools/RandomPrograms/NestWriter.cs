namespace RandomPrograms;

/// <summary>
/// Writes a loop nest whose iterations write only elements of their own, so that .NET's answer is the only right one.
/// It reads <c>a</c> and <c>b</c> anywhere, and <c>own</c> only where it writes <c>c</c>, so those two may be one array.
/// </summary>
internal sealed class NestWriter(Dice dice)
{
    private const string Parameters = "int[] a, byte[] b, int[] own, int[] c, int[] counts, int n, int m, int k";

    private readonly List<string> _indices = [];
    private bool _mayFail;
    private bool _mayCount;

    public string Write(string name)
    {
        (_mayFail, _mayCount) = (dice.OneIn(3), dice.OneIn(4));
        string members = dice.Below(8) switch
        {
            0 => Loop("i", Flat),
            1 or 2 or 3 => Loop("i", Rows),
            4 or 5 => Loop("y, x", Plane),
            6 => Launched(),
            _ => Tiled(),
        };
        return $"internal static class {name}\n{{\n{members}\n}}";
    }

    private string Loop(string indices, Func<string> write)
    {
        _indices.AddRange(indices.Split(", "));
        return Body(indices, write());
    }

    private static string Body(string indices, string statements) =>
        $"public static Action<{(indices == "i" ? "int" : "int, int")}> Body({Parameters}) => ({indices}) =>\n{{\nint s = 1;\n{statements}\n}};\n";

    private static string Kernel(string statements) => $$"""
        [Cudafy.Cudafy]
        public static void Kernel(Cudafy.GThread thread, {{Parameters}})
        {
        int ty = thread.threadIdx.y, tx = thread.threadIdx.x, s = 1;
        int y = thread.blockIdx.y * thread.blockDim.y + ty, x = thread.blockIdx.x * thread.blockDim.x + tx;
        {{statements}}
        }
        """;

    private string Flat() => Work() + Stores(dice.Pick("i", "i", "n - 1 - i", "i + k", "2 * i"));

    private string Plane() => Work() + Stores(dice.Pick("y * m + x", "y * m + x", "x * n + y", "y * (m + 3) + x", "(n - 1 - y) * m + x + k"));

    // Some of these make a round depend on those before it.
    private string Rows()
    {
        string before = dice.OneIn(4) ? Work() : "";
        _indices.Add("j");
        string head = dice.Pick("j = 0; j < m; j++", "j = 0; j < m; j++", "j = m - 1; j >= 0; j--", "j = 1; j <= m - 2; j += 2",
            "j = i % 3; j < m; j++");
        string round = (dice.OneIn(6) ? "" : "s = j;\n") + Work(dice.Below(3)) + dice.Below(8) switch
        {
            0 => "c[i * m + j / 2] = s;",
            1 => "c[i * m + j] = s + (j > 0 ? c[i * m + j - 1] : 0);",
            2 => "c[i] += s;",
            _ => Stores(dice.Pick("i * m + j", "i * m + j", "j * n + i", "i * (m + 1) + j")),
        };
        return $"{before}for (int {head})\n{{\n{round}\n}}";
    }

    private string Launched()
    {
        _indices.AddRange(["y", "x"]);
        string work = Plane();
        return Body("y, x", work) + Kernel(dice.OneIn(2) ? $"if (y >= n || x >= m) return;\n{work}" : $"if (x < m && y < n)\n{{\n{work}\n}}");
    }

    // In blocks of 8 by 8. .NET works out each element of the tile where the kernel reads it.
    private string Tiled()
    {
        bool mayFail = _mayFail;
        _indices.AddRange(["y", "x", "r"]);
        _mayFail = false;
        string fill = $"private static int Fill(int[] a, byte[] b, int n, int m, int k, int y, int x, int r) => {Read()} + {Read()};\n";
        _indices.Remove("r");
        _mayFail = mayFail;
        (string Row, string Column)[] places = [("ty", "t"), ("t", "tx"), ("tx", "ty"), ("(ty + 1) % 8", "7 - t"), ("ty", "tx")];
        var (first, second) = (dice.Pick(places), dice.Pick(places));
        string rounds = dice.Pick("k", "2", "(m + 7) / 8"), end = Plane();
        string Sum(Func<(string Row, string Column), string> at) => $"for (int t = 0; t < 8; t++) s = s * 3 + {at(first)} * {at(second)};";
        return fill + Body("y, x", $$"""
            int ty = y % 8, tx = x % 8;
            for (int r = 0; r < {{rounds}}; r++) {{Sum(place => $"Fill(a, b, n, m, k, y - ty + {place.Row}, x - tx + {place.Column}, r)")}}
            {{end}}
            """) + Kernel($$"""
            int[,] tile = thread.AllocateShared<int>("tile", 8, 8);
            for (int r = 0; r < {{rounds}}; r++)
            {
            tile[ty, tx] = Fill(a, b, n, m, k, y, x, r);
            thread.SyncThreads();
            {{Sum(place => $"tile[{place.Row}, {place.Column}]")}}
            thread.SyncThreads();
            }
            if (y >= n || x >= m) return;
            {{end}}
            """);
    }

    // Only a nest that does nothing but count may have its counters moved.
    private string Stores(string place) => _mayCount && !dice.OneIn(3) ? Count() : dice.Below(8) switch
    {
        0 => $"c[{place}] += s;",
        1 => $"c[{place}] = own[{place}] * 3 + s;",
        2 => $"if ({Condition()}) c[{place}] = s;",
        3 => $"if ({Condition()}) c[{place}] = s; else c[{place}] = {Read()};",
        4 => $"c[3 * ({place})] = s; c[3 * ({place}) + {dice.Between(1, 2)}] = {Read()}; c[3 * ({place}) + 2] = -s;",
        _ => $"c[{place}] = s;",
    };

    private string Count() => $"Interlocked.Add(ref counts[{dice.Pick($"{Read()} & 15", "3", $"b[{Guarded(Index())}]")}], s);";

    private string Work(int depth = 0) => string.Concat(Enumerable.Range(0, dice.Between(1, 3 - depth)).Select(_ => Statement(depth) + "\n"));

    private string Statement(int depth) => dice.Below(depth < 2 ? 12 : 7) switch
    {
        0 or 4 when _mayFail => dice.Pick($"if ({dice.Pick(_indices)} >= m - 1 && k == 2) throw new ArgumentException();",
            $"s += 999 / ({Read()} & 63);", $"if (({Read()} & 127) == 5) throw new InvalidOperationException();",
            $"s += checked({Read()} * 8500000);"),
        1 when dice.OneIn(3) => $"if ({Condition()}) return;",
        2 or 3 when _mayCount => Count(),
        7 or 8 => $"if ({Condition()})\n{{\n{Work(depth + 1)}}}{(dice.OneIn(2) ? $"\nelse\n{{\n{Work(depth + 1)}}}" : "")}",
        9 or 10 or 11 => InnerLoop(depth),
        _ => $"s = {dice.Pick("s +", "s * 31 +", "s ^")} {Read()};",
    };

    private string InnerLoop(int depth)
    {
        string t = $"t{depth}";
        string head = dice.Pick("# = 0; # < k; #++", "# = 0; # < 3; #++", "# = -k; # <= k; #++", "# = k; # > 0; #--",
            "# = 0; # != k; #++", "# = 0; # < m; # += 5",
            "# = m; # > 0; # /= 2", $"# = 0; # < ({Read()} & 3); #++", $"# = b[3] / 8; # < b[{dice.Pick(_indices)} & 7] / 4; #++",
                $"# = 0; # <= {dice.Pick(_indices)} % 4; #++").Replace("#", t);
        _indices.Add(t);
        string round = Work(depth + 1) + (dice.OneIn(5) ? $"if ({Condition()}) {dice.Pick("break", "continue")};\ns++;\n" : "");
        _indices.Remove(t);
        return $"for (int {head})\n{{\n{round}}}";
    }

    private string Condition()
    {
        string index = dice.Pick(_indices);
        return dice.Pick($"{index} > 0", $"{index} + 1 < {dice.Pick("n", "m")}", $"{index} >= k && {index} < m - k",
            $"{index} % 3 == 1", $"{index} == 2", "k > 2", $"({Read()} & 1) == 0", "s > 300");
    }

    private string Index()
    {
        string Term() => dice.Pick(_indices) + dice.Pick("", "", "", " * m", " * m", " * 2", " * k", " / 2");
        return string.Concat(Enumerable.Range(0, dice.Below(3)).Select(_ =>
            Term() + dice.Pick(" + ", " + ", " + ", " - "))) + Term() + dice.Pick("", "", " + 1", " - 1", " + k");
    }

    // `a` and `b` have one length.
    private string Guarded(string index) => dice.Pick($"Math.Clamp({index}, 0, a.Length - 1)",
        $"Math.Min(Math.Max({index}, 0), b.Length - 1)", $"(({index}) & 0xFFFF) % a.Length");

    private string Read()
    {
        string array = dice.Pick("a", "a", "b"), index = Index();
        // These wrap round, at times back into the array.
        index = dice.OneIn(12) ? dice.Pick($"({index}) * 0x40000001", $"{index} + (int.MaxValue - k) + (int.MaxValue - m)",
            $"(int)((uint)({index}) >> 1)") : index;
        return dice.Below(6) switch
        {
            0 or 1 when _mayFail => $"{array}[{dice.Pick(index, index, $"b[{index}] * k", $"b[{_indices[^1]}] + {index}")}]",
            0 or 1 or 2 => $"{array}[{dice.Pick(_indices.FindAll(name => name is "i" or "j" or "x" or "y"))} + {dice.Between(0, 2)}]",
            3 => $"((uint)({index}) < (uint){array}.Length ? {array}[{index}] : 7)",
            4 => $"({index} >= 0 && {index} < {array}.Length ? {array}[{index}] : 9)",
            _ => $"{array}[{Guarded(index)}]",
        };
    }
}
