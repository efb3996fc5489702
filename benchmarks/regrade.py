"""Time `grader regrade` on generated classes: python -m benchmarks.regrade 1000 10000

Each class is regraded as a plain folder, and as a Gradescope export that holds every test's score.
CPU time covers the workers. Memory is the peak, over time, of all the processes' resident sets.
With --check N, the first N students are also graded by `grader grade`, one process each.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.classes import sheets, write_export, write_folder

ASSIGNMENT = "tails-mle-markov"


def grader(*words: object) -> list[str]:
    return [sys.executable, "-m", "grader", *map(str, words), "--assignment", ASSIGNMENT]


def measured(command: list[str]) -> str:
    before, started, peak = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic(), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error, subprocess.TimeoutExpired):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
            process.wait(0.2)
    wall, after = time.monotonic() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    if process.returncode:
        sys.exit(f"{' '.join(command)} failed")
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return f"{wall:6.1f} s wall, {cpu:6.1f} s CPU, {peak / 2**20:4.0f} MB"


def differences(names: list[str], folder: Path) -> int:
    def content(path: Path) -> object:
        return json.loads(path.read_bytes()) | {"execution_time": None}

    count = 0
    for name in names:
        command = grader("grade", folder / "class" / name, "--out", folder / "one.json")
        subprocess.run(command, check=True, capture_output=True)
        count += content(folder / "one.json") != content(folder / "a" / "results" / f"{name}.json")
    return count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[1000])
    parser.add_argument("--check", type=int, default=0, metavar="N")
    args = parser.parse_args()
    for size in args.sizes:
        with tempfile.TemporaryDirectory() as name:
            folder, texts = Path(name), sheets(size, ASSIGNMENT)
            plain = write_folder(folder / "class", texts)
            print(f"{size:6} folder", measured(grader("regrade", plain, "--out", folder / "a")))
            export = write_export(folder / "export.zip", texts, folder / "a" / "results")
            print(f"{size:6} export", measured(grader("regrade", export, "--out", folder / "b")))
            if names := list(texts)[: args.check]:
                print(f"{differences(names, folder)} of {len(names)} differ from `grader grade`")


if __name__ == "__main__":
    main()
