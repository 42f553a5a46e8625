"""Shapes of a series that invite quadratic work, each at one size and at ten times that size."""
import shutil
import subprocess
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from random import Random

from measure import Bench, Cost, Task, Words, in_turn, shown

ROUNDS = 3
LINEAR = 12  # times as long, for ten times as much
MOST_OUTPUT_MB = 50


def night(random: Random, functions: int, suffix: str) -> Iterator[str]:
    """A tree of calls with 2% of noise, as fdata."""
    for rank in range(1, functions + 1):
        caller, own = (f"function_{number}{suffix}" for number in (rank // 8, rank))
        count = round(1e7 / rank * random.lognormvariate(0, 0.02))
        yield f"1 {caller} {rank % 8 + 1} 1 {own} 0 0 {10_000 // rank + 1}\n"
        yield f"1 {own} 20 1 {own} 10 0 {count}\n"


def warehouse(bench: Bench, name: str, runs: Iterable[Iterable[str]]) -> Words:
    """Stores a run a day, and returns the start of a command about them."""
    folder = bench.scratch / "nights"
    folder.mkdir()
    for number, lines in enumerate(runs):
        with (folder / f"{date(2010, 1, 1) + timedelta(number)}.fdata").open("w") as file:
            file.writelines(lines)
    profdb: Words = [bench.profdb, "--db", bench.scratch / f"cliff-{name}.db"]
    ingest = [*profdb, "ingest", "--each", *sorted(folder.iterdir())]
    subprocess.run(ingest, check=True, stderr=subprocess.DEVNULL)
    shutil.rmtree(folder)
    return profdb


def series(bench: Bench, nights: int, functions: int, symbols_change: bool = False) -> Words:
    """ThinLTO gives a local function a new suffix whenever its module changes."""
    random = Random(nights)
    return warehouse(
        bench,
        f"{nights}-{functions}-{symbols_change}",
        (night(random, functions, f".llvm.{number * symbols_change}") for number in range(nights)),
    )


def add_row(
    bench: Bench, work: str, costs: list[Cost], most_ratio: float, most_seconds: float = 0
) -> None:
    yardstick, cost = costs
    ratio = cost.seconds / yardstick.seconds
    bench.row(
        work,
        shown(yardstick),
        shown(cost),
        f"{ratio:.1f}x",
        f"{most_ratio:g}x" + (f", {most_seconds:g} s" if most_seconds else ""),
        met=ratio <= most_ratio and (not most_seconds or cost.seconds <= most_seconds),
    )


def changing_symbols(bench: Bench) -> None:
    bench.heading("1,000 functions", "Stable symbols", "New ones each night", "Ratio", "Target")
    for nights in 36, 360:
        both = [series(bench, nights, 1000, changes) for changes in (False, True)]
        commands: list[Words] = [["changes"], ["report", "-o", bench.scratch / "cliff.html"]]
        for words in commands:
            costs = in_turn(ROUNDS, *(Task([*profdb, *words]) for profdb in both))
            add_row(bench, f"`{words[0]}` on {nights} nights", costs, 2)


def first_dump(bench: Bench) -> list[Cost]:
    folder = bench.scratch / "cliff-dump"
    tasks = (
        Task([*series(bench, nights, 20), "dump", folder], lambda: shutil.rmtree(folder, True))
        for nights in (100, 1000)
    )
    return in_turn(1, *tasks)


def long_series(bench: Bench) -> list[Cost]:
    return in_turn(ROUNDS, *(Task([*series(bench, size, 100), "changes"]) for size in (500, 5000)))


def ambiguous_name(bench: Bench) -> list[Cost]:
    """The glob matches every function, so the answer is a refusal that lists some."""
    tasks = []
    for size in 100_000, 1_000_000:
        lines = (f"1 function_{rank} 20 1 function_{rank} 10 0 1\n" for rank in range(size))
        history = [*warehouse(bench, f"names-{size}", [lines]), "history", "function_*"]
        tasks.append(Task(["sh", "-c", '"$@" 2>&1 | grep "give the name"', "sh", *history]))
    return in_turn(ROUNDS, *tasks)


def deep_recursion(bench: Bench) -> None:
    """Two functions call each other at random, so inverting gives each sample a path of its own."""
    bench.heading("Depth of recursion", "`tree --inverted` as CSV", "Output", "Target")
    for depth in 1000, 10_000:
        path = Random(depth).choices(("parse", "expand"), k=depth)
        file = bench.scratch / "recursion.folded"
        with file.open("w") as out:
            out.writelines(f"{';'.join(path[:end])} 1\n" for end in range(1, depth + 1))
        words: Words = [bench.profdb, "tree", file, "--inverted", "--format", "csv"]
        (cost,) = in_turn(ROUNDS, Task(words))
        size = len(subprocess.run(words, check=True, capture_output=True).stdout) / 1e6
        cells = shown(cost), f"{size:.1f} MB", f"{MOST_OUTPUT_MB} MB"
        bench.row(f"{depth:,}", *cells, met=size <= MOST_OUTPUT_MB)
        file.unlink()


def series_cliffs(bench: Bench) -> None:
    changing_symbols(bench)
    bench.heading("Work", "1x", "10x", "Ratio", "Target")
    add_row(bench, "First `dump` of 100 runs", first_dump(bench), LINEAR)
    add_row(bench, "`changes` on 500 runs", long_series(bench), LINEAR, 3)
    add_row(bench, "`history` of a glob for 100,000 functions", ambiguous_name(bench), LINEAR, 2)
    deep_recursion(bench)
    for db in bench.scratch.glob("cliff-*.db"):
        db.unlink()
