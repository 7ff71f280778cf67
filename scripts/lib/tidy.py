"""Runs clang-tidy on each C++ unit of the build in the current folder that has not already passed with the same content."""

import argparse
import functools
import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path.cwd()
# Leaving unused library templates unparsed halves the time.
TIDY = ["clang-tidy-19", "--quiet", "--extra-arg=-fdelayed-template-parsing", "--extra-arg=-w"]


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, cwd=BUILD).stdout


def is_ours(path: Path) -> bool:
    return path.is_relative_to(ROOT) and not path.is_relative_to(BUILD)


@functools.cache
def resolve(name: str) -> Path:
    return (BUILD / name).resolve()


@functools.cache
def content_hash(path: Path) -> str:
    return hashlib.sha256(path.read_bytes().replace(bytes(ROOT), b"")).hexdigest()


def files_read_by_source() -> dict[Path, list[Path]]:
    """Maps each compiled source to itself and its headers, from Ninja's log."""
    result: dict[Path, list[Path]] = {}
    for block in output_of("ninja", "-t", "deps").split("\n\n"):
        files = [resolve(line.strip()) for line in block.splitlines()[1:]]
        if files:
            result[files[0]] = files
    return result


def verdict_key(settings: str, command: str, files: list[Path]) -> str:
    """Covers all that a verdict depends on, and not the checkout's place."""
    parts = [settings, command.replace(str(ROOT), ""), *sorted(content_hash(file) for file in files)]
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()


def check(source: Path, verdict: Path, fix: bool) -> bool:
    command = [*TIDY, "-p", str(BUILD), *(["--fix"] if fix else []), str(source)]
    result = subprocess.run(command, check=False, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if result.returncode != 0:
        print(result.stdout, flush=True)
    elif not fix:
        verdict.touch()
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, required=True, help="the folder that remembers which units passed")
    parser.add_argument("--fix", action="store_true")
    parser.add_argument("--only", default="", help="a pattern that the path of a source in the unit must hold")
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)

    settings = " ".join(TIDY) + output_of(TIDY[0], "--version").splitlines()[0] + content_hash(ROOT / ".clang-tidy")
    files_read = files_read_by_source()
    verdicts: dict[Path, Path] = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        source = resolve(entry["file"])
        # A target outside the default build has not been compiled.
        ours = [file for file in files_read.get(source, []) if file.suffix in (".c", ".cpp") and is_ours(file)]
        if any(re.search(options.only, str(file)) for file in ours):
            verdicts[source] = options.cache / verdict_key(settings, entry["command"], files_read[source])
    pending = [source for source, verdict in verdicts.items() if not verdict.exists()]
    print(f"{len(pending)} of {len(verdicts)} units to check", flush=True)

    # Two runs that fix one header at once would garble it.
    with ThreadPoolExecutor(1 if options.fix else len(os.sched_getaffinity(0))) as pool:
        passed = list(pool.map(lambda source: check(source, verdicts[source], options.fix), pending))
    return 0 if verdicts and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
