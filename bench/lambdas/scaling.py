#!/usr/bin/env python3
"""Runs generated programs with growing numbers of lambdas, on the emulator and on the mock driver.
Run scripts/build and `scripts/build native mock_driver` first. The mock needs nvcc, and runs no kernel.

    bench/lambdas/scaling.py [numbers of lambdas...]
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

BUILD = Path(__file__).resolve().parents[2] / "build"

# Each `#` becomes the lambda's number.
LAMBDA = """
    static void Step#(GPGPU gpu, int[] input, int[] output) {
        gpu.For(0, output.Length, i => output[i] = input[i] * 3 + #);
        if (gpu is EmulatedGPU && output[7] != 21 + #) throw new Exception("Lambda # gave a wrong result.");
    }
"""

PROGRAM = """
using System;
using System.Diagnostics;
using System.Linq;
using System.Runtime.InteropServices;
using Cudafy.Host;

static class Program {
    [DllImport("libcuda.so.1")] static extern long mock_loaded_bytes();

    static void Main() {
        var clock = Stopwatch.StartNew();
        GPGPU gpu = CudafyHost.GetBestDevice();
        int[] input = Enumerable.Range(0, 256).ToArray(), output = new int[256];
        CALLS
        Console.WriteLine($"{clock.ElapsedMilliseconds} {(gpu is EmulatedGPU ? 0 : mock_loaded_bytes())}");
    }
    LAMBDAS
}
"""


def build(count: int, folder: Path) -> Path:
    newest = subprocess.check_output(["dotnet", "--list-sdks"], text=True).splitlines()[-1]
    version, sdks = newest.removesuffix("]").split(" [")
    framework = max(Path(sdks).parent.glob("packs/Microsoft.NETCore.App.Ref/*/ref/net*"), key=lambda path: float(path.name[3:]))
    source, assembly = folder / "Lambdas.cs", folder / "Lambdas.dll"
    calls = "".join(f"Step{number}(gpu, input, output);" for number in range(count))
    lambdas = "".join(LAMBDA.replace("#", str(number)) for number in range(count))
    source.write_text(PROGRAM.replace("CALLS", calls).replace("LAMBDAS", lambdas))
    shutil.copy(BUILD / "lib/Cudafy.NET.dll", folder)
    for library in BUILD.glob("lib/*.so"):
        (folder / library.name).symlink_to(library)
    runtime = {"name": "Microsoft.NETCore.App", "version": f"{framework.name[3:]}.0"}
    assembly.with_suffix(".runtimeconfig.json").write_text(json.dumps({"runtimeOptions": {"framework": runtime}}))
    references = [f"-reference:{path}" for path in [*framework.glob("*.dll"), folder / "Cudafy.NET.dll"]]
    options = ["-nologo", "-optimize", "-debug:portable", f"-out:{assembly}"]
    subprocess.run(["dotnet", f"{sdks}/{version}/Roslyn/bincore/csc.dll", *options, *references, str(source)], check=True)
    subprocess.run([str(BUILD / "bin/cudafy"), "build", str(assembly)], check=True, stdout=subprocess.DEVNULL)
    return assembly


def report(label: str, assembly: Path, settings: dict[str, str]) -> None:
    cache = assembly.with_name("cache")
    environment = os.environ | settings | {"CUDAFY_CACHE_DIR": str(cache), "CUDAFY_COMPILER": "none"}
    with subprocess.Popen(["dotnet", str(assembly)], env=environment, stdout=subprocess.PIPE, text=True) as process:
        _, status, usage = os.wait4(process.pid, 0)
        if status != 0 or process.stdout is None:
            sys.exit(f"The program failed: {label}")
        milliseconds, loaded = map(int, process.stdout.read().split())
    # The emulator loads each object that it keeps in the cache, once.
    loaded = loaded or sum(path.stat().st_size for path in cache.iterdir())
    cpu = usage.ru_utime + usage.ru_stime
    print(f"| {label} | {loaded / 1024:.0f} KB | {milliseconds / 1000:.2f} s | {cpu:.2f} s | {usage.ru_maxrss / 1024:.0f} MB |", flush=True)


def main() -> None:
    if not all(argument.isdigit() for argument in sys.argv[1:]):
        sys.exit(__doc__)
    print("| Lambdas | Device | Code loaded | Last result | CPU time | Peak memory |\n|--:|---|--:|--:|--:|--:|")
    for count in map(int, sys.argv[1:] or ["10", "20", "80", "100", "1000"]):
        with tempfile.TemporaryDirectory() as folder:
            assembly = build(count, Path(folder))
            report(f"{count:,} | Mock driver", assembly, {"CUDAFY_DEVICE": "cuda", "LD_LIBRARY_PATH": str(BUILD / "tests/mock_driver")})
            for state in ("nothing cached", "cached"):
                report(f"{count:,} | Emulator, {state}", assembly, {"CUDAFY_DEVICE": "emulator"})


if __name__ == "__main__":
    main()
