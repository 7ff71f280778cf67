// Values a book of instruments in many market scenarios. Usage: Portfolio [scenarios]
// The classes know nothing of a GPU: the only line that does is the one with gpu.For.
using System.Diagnostics;
using Cudafy.Host;
using Portfolio;

Market[] scenarios = [.. Enumerable.Range(0, args.Length > 0 ? int.Parse(args[0]) : 2000).Select(Market.Scenario)];
double strike = 80;
var book = new Book(
    (500, new Shares("RAIL")),
    (40, new Bond(face: 1000, coupon: 0.04, years: 10)),
    (-300, new AsianOption("ORE", average => Math.Max(average - strike, 0), paths: 100)),
    (1, new Book((900, new Shares("TEA")), (900, new AsianOption("TEA", average => Math.Max(40 - average, 0), paths: 100)))));

double[] values = new double[scenarios.Length], expected = new double[scenarios.Length];
using GPGPU gpu = CudafyHost.GetBestDevice();
Time(gpu.GetDeviceProperties().Name, () => gpu.For(0, scenarios.Length, i => values[i] = book.Value(scenarios[i])));
Time("Parallel.For", () => Parallel.For(0, scenarios.Length, i => expected[i] = book.Value(scenarios[i])));

double worst = values.Order().ElementAt(values.Length / 100);
Console.WriteLine($"The book is worth {values.Average():N0} on average, and under {worst:N0} in one scenario of a hundred.");

// A GPU rounds a little differently.
bool agrees = values.Zip(expected).All(pair => Math.Abs(pair.First / pair.Second - 1) < 1e-9);
Console.WriteLine(agrees ? "All values agree with .NET's." : "Some values differ from .NET's.");
return agrees ? 0 : 1;

// The first call compiles.
static void Time(string name, Action loop)
{
    loop();
    var clock = Stopwatch.StartNew();
    loop();
    Console.WriteLine($"{name}: {clock.Elapsed.TotalMilliseconds:F1} ms");
}
