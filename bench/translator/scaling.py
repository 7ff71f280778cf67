#!/usr/bin/env python3
"""Times `cudafy translate` on generated assemblies of growing size. Run scripts/build first.

    bench/translator/scaling.py [numbers of kernels...]
"""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BUILD = Path(__file__).resolve().parents[2] / "build"
RUNS = 5
KERNELS_PER_CLASS = 100

# Each `#` becomes the kernel's number, so that no two kernels share their own helpers or structs.
KERNELS = [
    """
    [Cudafy] public static void Scale#(GThread thread, float[] input, float[] output) {
        for (int i = thread.get_global_id(0); i < input.Length; i += thread.get_global_size(0))
            output[i] = Curve#(input[i]) + output[i];
    }
    static float Curve#(float x) => x > 0 ? MathF.Sqrt(x) * # : Math.Max(x, -1f);
    """,
    """
    [Cudafy] public static void Sum#(GThread thread, int[] input, int[] sums) {
        int[] cache = thread.AllocateShared<int>("cache", 256);
        int me = thread.threadIdx.x;
        cache[me] = input[thread.blockIdx.x * 256 + me] + #;
        for (int step = 128; step > 0; step /= 2) {
            thread.SyncThreads();
            if (me < step) cache[me] += cache[me + step];
        }
        if (me == 0) sums[thread.blockIdx.x] = cache[0];
    }
    """,
    """
    public struct Body#(float mass, float speed) {
        public float Mass = mass, Speed = speed;
        public static Body# operator +(Body# a, Body# b) => new(a.Mass + b.Mass, (a.Speed + b.Speed) / 2);
    }
    [Cudafy] public static void Merge#(GThread thread, Body#[,] bodies) {
        int x = thread.threadIdx.x, y = thread.threadIdx.y;
        if (x + 1 < bodies.GetLength(1)) bodies[y, x] += bodies[y, x + 1];
    }
    """,
    """
    [Cudafy] public static void Window#(GThread thread, int[] data) {
        Span<int> window = stackalloc int[4];
        int me = thread.threadIdx.x, total = 0;
        data.AsSpan(me, 4).CopyTo(window);
        Func<int, int> weigh = n => n * me + #;
        foreach (int item in window) total += weigh(item);
        data[me] = total;
    }
    """,
]

ENDLESS = """
public static class Endless {
    struct Left<T>;
    struct Right<T>;
    static int Fork<T>(int n) => n == 0 ? 0 : Fork<Left<T>>(n - 1) + Fork<Right<T>>(n - 1);
    [Cudafy] public static void Kernel(int[] data) => data[0] = Fork<int>(data[1]);
}
"""


def classes_of(count: int) -> str:
    kernels = [KERNELS[number % len(KERNELS)].replace("#", str(number)) for number in range(count)]
    return "".join(
        f"public static class From{first} {{{''.join(kernels[first:first + KERNELS_PER_CLASS])}}}\n"
        for first in range(0, count, KERNELS_PER_CLASS)
    )


def compile_csharp(code: str, folder: Path) -> Path:
    newest = subprocess.check_output(["dotnet", "--list-sdks"], text=True).splitlines()[-1]
    version, sdks = newest.removesuffix("]").split(" [")
    framework = max(Path(sdks).parent.glob("packs/Microsoft.NETCore.App.Ref/*/ref/net*"), key=lambda path: float(path.name[3:]))
    source, assembly = folder / "Kernels.cs", folder / "Kernels.dll"
    source.write_text("using System;\nusing Cudafy;\n" + code)
    references = [f"-reference:{path}" for path in [*framework.glob("*.dll"), BUILD / "lib/Cudafy.NET.dll"]]
    options = ["-nologo", "-target:library", "-optimize", "-debug:portable", f"-out:{assembly}"]
    subprocess.run(["dotnet", f"{sdks}/{version}/Roslyn/bincore/csc.dll", *options, *references, str(source)], check=True)
    return assembly


def translate(assembly: Path, wanted: str, times: int) -> tuple[float, float, float]:
    """Gives the seconds, the CPU seconds and the peak megabytes of a run whose output has `wanted` so many times."""
    log = assembly.with_suffix(".txt")
    with log.open("w") as output:
        start = time.perf_counter()
        command = [str(BUILD / "bin/cudafy"), "translate", str(assembly), "-r", str(BUILD / "lib")]
        _, _, usage = os.wait4(subprocess.Popen(command, stdout=output, stderr=output).pid, 0)
        seconds = time.perf_counter() - start
    with log.open() as lines:
        if sum(wanted in line and not re.search(r"_(restricted|proved|aligned)\(", line) for line in lines) != times:
            sys.exit(f"Expected {times} of '{wanted}' in:\n{log.read_text()[:2000]}")
    return seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def report(label: str, code: str, wanted: str, times: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        assembly = compile_csharp(code, Path(folder))
        runs = [translate(assembly, wanted, times) for _ in range(RUNS)]
    seconds, cpu, megabytes = map(statistics.median, zip(*runs))
    print(f"| {label} | {seconds:.2f} s | {cpu:.2f} s | {megabytes:.0f} MB |", flush=True)


def main() -> None:
    if not all(argument.isdigit() for argument in sys.argv[1:]):
        sys.exit(__doc__)
    print("| Input | Time | CPU time | Peak memory |\n|---|---|---|---|")
    report("Endless generics, refused", ENDLESS, "CDFY0013", 1)
    for count in map(int, sys.argv[1:] or ["1000", "10000"]):
        report(f"{count:,} kernels", classes_of(count), "__global__", count)


if __name__ == "__main__":
    main()
