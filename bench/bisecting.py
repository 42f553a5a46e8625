#!/usr/bin/env python3
"""How often `bisect` is right beside a busy loop, and `record` beside hyperfine and GNU time.

Exits with 1 if a figure misses its target. Needs cc, git, perf, hyperfine and GNU time.
"""
import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from measure import Bench, Words, run

COMMITS, FUNCTIONS, SECONDS = 32, 8, 0.5
LEAST_RIGHT, MOST_DIFFERENCE = 0.95, 0.02
SETUP = "cc -O1 -g -fno-inline -fno-omit-frame-pointer app.c -o app"


def output(*words: str | Path, folder: Path | None = None) -> str:
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"failed: {' '.join(map(str, words))}\n{done.stderr}")
    return done.stdout


def source(steps: int, doubled: int | None = None) -> str:
    """Functions that take turns, so that a stall of the machine can hit any of them."""
    functions = "".join(
        f"void part{part}(void)\n{{\n    unsigned long x = state;\n"
        f"    for (long i = 0; i < {steps * (2 if part == doubled else 1)}; i++)\n"
        f"        x = (x ^ x >> 7) * {2 * part + 1001};\n    state = x;\n}}\n"
        for part in range(FUNCTIONS)
    )
    calls = " ".join(f"part{part}();" for part in range(FUNCTIONS))
    main = f"int main(void) {{ for (int i = 0; i < 50; i++) {{ {calls} }} }}\n"
    return f"unsigned long state = 1;\n{functions}{main}"


def build(folder: Path, steps: int) -> Path:
    (folder / "app.c").write_text(source(steps))
    output("sh", "-c", SETUP, folder=folder)
    return folder / "app"


def steps_for(seconds: float, folder: Path) -> int:
    steps = 200_000
    program = build(folder, steps)
    return round(steps * seconds / min(run([program]).seconds for _ in range(5)))


def make_history(folder: Path, steps: int, guilty: int | None, doubled: int) -> None:
    """Each commit has its number for a subject, and touches the file."""
    output("git", "init", folder)
    for number in range(COMMITS + 1):
        is_slow = guilty is not None and number >= guilty
        text = source(steps, doubled if is_slow else None)
        (folder / "app.c").write_text(f"{text}/* {number} */\n")
        output("git", "add", "app.c", folder=folder)
        output("git", "-c", "user.name=bench", "-c", "user.email=", "commit", "-m", str(number),
               folder=folder)


@contextmanager
def busy_loop() -> Iterator[None]:
    with subprocess.Popen(["sh", "-c", "while :; do :; done"]) as loop:
        try:
            yield
        finally:
            loop.kill()


def search(bench: Bench, folder: Path, profiler: str) -> dict[str, Any]:
    start = time.perf_counter()
    answer = json.loads(output(
        bench.profdb, "--db", bench.scratch / "profiles.db", "bisect", f"HEAD~{COMMITS}", "HEAD",
        "--with", profiler, "--setup", SETUP, "--format", "json", "--", "./app", folder=folder))
    return {**answer["search"], "seconds": time.perf_counter() - start,
            "named": [int(row["subject"]) for row in answer["commits"]]}


def searches(bench: Bench, seed: int) -> None:
    steps, chance = steps_for(SECONDS, bench.scratch), random.Random(seed)
    bench.heading("Change", "By", "Median runs", "Median seconds", "Left open", "Wrong commit",
                  "Right")
    for change in "one function doubles", "none":
        results: dict[str, list[dict[str, Any]]] = {"perf": [], "none": []}
        for trial in range(bench.rounds):
            guilty = None if change == "none" else chance.randint(1, COMMITS)
            folder = bench.scratch / f"{change}-{trial}"
            make_history(folder, steps, guilty, chance.randrange(FUNCTIONS))
            for profiler, own in results.items():
                with busy_loop():
                    result = search(bench, folder, profiler)
                print(f"guilty {guilty}, --with {profiler}: {result}", file=sys.stderr, flush=True)
                own.append({**result, "right": result["named"] == ([guilty] if guilty else []),
                            "wrong": bool(result["named"]) and guilty not in result["named"]})
        for profiler, own in results.items():
            right = sum(result["right"] for result in own)
            runs, seconds = (statistics.median(one[k] for one in own) for k in ("runs", "seconds"))
            bench.row(
                change, "perf" if profiler == "perf" else "wall time alone",
                f"{runs:.0f}", f"{seconds:.0f}",
                str(sum(result["outcome"] == "open" for result in own)),
                str(sum(result["wrong"] for result in own)), f"{right} of {len(own)}",
                met=profiler != "perf" or right >= LEAST_RIGHT * len(own))


def recorded(bench: Bench, command: Words, measure: str) -> list[float]:
    profdb: Words = [bench.profdb, "--db", bench.scratch / "recorded.db"]
    output(*profdb, "record", "--name", "one", "--replace", "--with", "none", "--", *command)
    rows = json.loads(output(*profdb, "sql", "--format", "json", "SELECT * FROM results"))
    return [row["value"] for row in rows if row["measure"] == measure]


def peers(bench: Bench) -> None:
    """They take turns. The small program shows the floor of `peak_rss`, and has no target."""
    program, report = build(bench.scratch, steps_for(0.1, bench.scratch)), bench.scratch / "report"
    large: Words = [sys.executable, "-c", "b'x' * 50_000_000"]
    figures: dict[str, tuple[list[float], list[float]]] = {}

    def add(name: str, ours: list[float], theirs: list[float]) -> None:
        for known, more in zip(figures.setdefault(name, ([], [])), (ours, theirs)):
            known += more

    for _ in range(bench.rounds):
        output("hyperfine", "--shell=none", "--runs=5", "--export-json", report, program)
        add("Wall time in ms, beside hyperfine",
            [value / 1e6 for value in recorded(bench, [program], "wall")],
            [value * 1e3 for value in json.loads(report.read_text())["results"][0]["times"]])
        for name, command in ("small", [program]), ("large", large):
            add(f"Peak of a {name} program in MB, beside GNU time",
                [value / 1e6 for value in recorded(bench, command, "peak_rss")],
                [run(command).megabytes for _ in range(5)])
    bench.heading("Figure", "`record`", "The other", "Difference")
    for name, sides in figures.items():
        ours, theirs = (statistics.median(side) for side in sides)
        bench.row(name, f"{ours:.2f}", f"{theirs:.2f}", f"{ours / theirs - 1:+.1%}",
                  met="small" in name or abs(ours / theirs - 1) <= MOST_DIFFERENCE)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=("bisect", "record"),
                        default=("bisect", "record"))
    parser.add_argument("--trials", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1, help="chooses the commits and functions")
    parser.add_argument(
        "--profdb", type=Path, default=Path(__file__).resolve().parent.parent / "build/profdb"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.profdb.resolve(), [], Path(scratch), options.trials)
        if "record" in options.parts:
            peers(bench)
        if "bisect" in options.parts:
            searches(bench, options.seed)
    return 1 if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main())
