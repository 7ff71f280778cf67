using System.Reflection;
using Cudafy.Host;

namespace Cudafy.LanguageTests;

/// <summary>
/// Random loop nests give .NET's result in the variant that CUDAFY_VARIANT chooses, and a fault ends only its own
/// iteration. With <c>tuned</c>, each launch is repeated until it has taken every recipe.
/// </summary>
public sealed class RandomNestTests
{
    private const int MostRecipes = 18;

    private static readonly bool TakesEachRecipe = Environment.GetEnvironmentVariable("CUDAFY_VARIANT") == "tuned";

    // Each compiles every recipe anew, so those come first and are few.
    private static readonly Scale[] Scales =
    [
        new(37, 45, 2, Length: 4000), new(131, 16, 3, From: 4, Length: 900), new(8, 8, 1, Length: 4000, IsOneArray: true),
        new(64, 33, 0, From: 1, Length: 70), new(300, 5, 5, Length: 9000, Offset: 1), new(1, 1, 4, Length: 16),
    ];

    public static TheoryData<string, string> Nests() => new(
        IRandomSet.ClassesNamed("Nest").Order().Select((name, place) => (place % 2 == 0 ? "Release" : "Debug", name)));

    [Theory]
    [MemberData(nameof(Nests))]
    public void MatchDotNet(string build, string name)
    {
        Type nest = FixtureCatalog.Class($"Language.Random.{build}", name);
        using GPGPU gpu = Devices.IsGpu ? new CudaGPU() : new EmulatedGPU();
        gpu.Core.AlwaysCopiesHostArrays = true;
        if (nest.GetMethod("Kernel") is not null)
        {
            gpu.LoadModule(Devices.Translate(nest));
        }
        foreach (Scale scale in TakesEachRecipe ? Scales[..2] : Scales)
        {
            var run = new Run(gpu, nest, scale);
            for (int launch = 0; launch < (TakesEachRecipe ? MostRecipes : 1); launch++)
            {
                run.OnDeviceArrays();
            }
            if (!TakesEachRecipe)
            {
                run.OnHostArrays();
            }
        }
    }

    private sealed record Scale(int N, int M, int K, int Length, int From = 0, int Offset = 0, bool IsOneArray = false);

    private sealed class Run
    {
        private readonly GPGPU _gpu;
        private readonly Type _nest;
        private readonly Scale _scale;
        private readonly bool _isLaunched;
        private readonly Array[] _expected;
        private readonly List<(string Place, string Exception)> _faults = [];

        public Run(GPGPU gpu, Type nest, Scale scale)
        {
            _isLaunched = nest.GetMethod("Kernel") is not null;
            // A failure in the filling of a tile would spoil its neighbours' results.
            (_gpu, _nest, _scale) = (gpu, nest, _isLaunched
                ? scale with { From = 0, Length = Math.Max(scale.Length, scale.N + scale.M + 16) } : scale);
            Delegate body = Body(_expected = NewArrays());
            for (int y = _scale.From; y < scale.N; y++)
            {
                for (int x = 0; x < (body is Action<int> ? 1 : scale.M); x++)
                {
                    if (Record.Exception(() => (body as Action<int> ?? (y => ((Action<int, int>)body)(y, x)))(y)) is { } error)
                    {
                        string place = _isLaunched ? $"block ({x / 8}, {y / 8}, 0), thread ({x % 8}, {y % 8}, 0)" : body is Action<int>
                            ? $"loop index {y}" : $"loop index ({y}, {x})";
                        _faults.Add((place, error.GetType().Name));
                    }
                }
            }
        }

        public void OnDeviceArrays()
        {
            Array[] host = NewArrays();
            int[] Send(Array values) => _gpu.Cast(_scale.Offset, _gpu.CopyToDevice([.. new int[_scale.Offset], .. (int[])values]), values.Length);
            int[] c = Send(host[3]), counts = Send(host[4]);
            Launch([Send(host[0]), _gpu.CopyToDevice((byte[])host[1]), _scale.IsOneArray ? c : Send(host[2]), c, counts]);
            _gpu.CopyFromDevice(c, (int[])host[3]);
            _gpu.CopyFromDevice(counts, (int[])host[4]);
            _gpu.FreeAll();
            RequireExpected(host);
        }

        public void OnHostArrays()
        {
            Array[] host = NewArrays();
            if (!_isLaunched && _faults.Count == 0)
            {
                Launch(host);
                RequireExpected(host);
            }
        }

        private Array[] NewArrays()
        {
            var random = new Random(_scale.N);
            int[] Numbers(int length) => [.. Enumerable.Range(0, length).Select(_ => random.Next(1, 256))];
            int[] c = Numbers(_scale.Length < 100 ? 1500 : 7 * (_scale.N + 1) * (_scale.M + 3));
            return [Numbers(_scale.Length), Array.ConvertAll(Numbers(_scale.Length), n => (byte)n), _scale.IsOneArray ? c
                : Numbers(c.Length), c, Numbers(256)];
        }

        private object[] Arguments(Array[] arrays) => [.. arrays, _scale.N, _scale.M, _scale.K];

        private Delegate Body(Array[] arrays) => (Delegate)_nest.GetMethod("Body")!.Invoke(null, Arguments(arrays))!;

        private void Launch(Array[] arrays)
        {
            string? fault = Record.Exception(() =>
            {
                if (_isLaunched)
                {
                    _gpu.Launch(new dim3((_scale.M + 7) / 8, (_scale.N + 7) / 8), new dim3(8, 8), "Kernel", Arguments(arrays));
                }
                else if (Body(arrays) is Action<int> body)
                {
                    _gpu.For(_scale.From, _scale.N, body);
                }
                else
                {
                    _gpu.For(_scale.From, _scale.N, 0, _scale.M, (Action<int, int>)Body(arrays));
                }
                _gpu.Synchronize();
            })?.Message;
            Assert.True(fault is null ? _faults.Count == 0 : _faults.Exists(known => fault.Contains(known.Place) && fault.Contains(known.Exception)),
                $"At {_scale}, .NET has {_faults.Count} faults, such as {_faults.FirstOrDefault()}. The device says: {fault}");
        }

        private void RequireExpected(Array[] arrays)
        {
            foreach (int written in new[] { 3, 4 })
            {
                int[] expected = (int[])_expected[written], actual = (int[])arrays[written];
                int same = expected.AsSpan().CommonPrefixLength(actual);
                Assert.True(same == expected.Length, $"At {_scale}, with {_faults.Count} faults, element {same} of array {written} differs.");
            }
        }
    }
}
