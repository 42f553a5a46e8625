"""Timing commands in turn, and printing what came out against its target."""
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

Words = Sequence[str | Path]


@dataclass
class Cost:
    seconds: float
    megabytes: float


@dataclass
class Task:
    words: Words
    prepare: Callable[[], object] = lambda: None


def run(words: Words) -> Cost:
    """GNU time takes the peak memory: a child of this process would inherit that of Python."""
    with tempfile.NamedTemporaryFile("r") as peak:
        start = time.perf_counter()
        status = subprocess.call(
            ["time", "--format=%M", f"--output={peak.name}", *words],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        seconds = time.perf_counter() - start
        if status:
            raise SystemExit(f"failed: {' '.join(map(str, words[:8]))}")
        return Cost(seconds, int(peak.read()) * 1024 / 1e6)


def in_turn(rounds: int, *tasks: Task) -> list[Cost]:
    """The median cost of each task. Taking turns spreads the machine's moods over all of them."""
    costs: list[list[Cost]] = [[] for _ in tasks]
    for _ in range(rounds):
        for task, own in zip(tasks, costs):
            task.prepare()
            own.append(run(task.words))
    return [
        Cost(
            statistics.median(cost.seconds for cost in own),
            statistics.median(cost.megabytes for cost in own),
        )
        for own in costs
    ]


def remover(*paths: Path) -> Callable[[], object]:
    def remove() -> None:
        for path in paths:
            path.unlink(missing_ok=True)

    return remove


def linked(folder: Path, targets: Sequence[Path], count: int) -> list[Path]:
    """As many inputs as wanted, which take no room."""
    folder.mkdir()
    links = [folder / f"{number:03}.fdata" for number in range(count)]
    for number, link in enumerate(links):
        link.symlink_to(targets[number % len(targets)])
    return links


@dataclass
class Bench:
    profdb: Path
    shards: list[Path]
    scratch: Path
    rounds: int
    missed: int = 0

    def store_nights(self, db: Path, count: int) -> None:
        """Makes `db` a warehouse of the shards over and over. Those of one size are copies."""
        original = self.scratch / f"nights-{count}.db"
        if not original.exists():
            nights = linked(original.with_suffix(""), self.shards, count)
            run([self.profdb, "--db", original, "ingest", "--each", *nights])
        shutil.copy(original, db)
        os.sync()

    def heading(self, *columns: str) -> None:
        print("\n| " + " | ".join(columns) + " |\n" + "|---" * len(columns) + "|")

    def row(self, *cells: str, met: bool) -> None:
        self.missed += not met
        print("| " + " | ".join(cells) + ("" if met else ": **missed**") + " |", flush=True)


def shown(cost: Cost) -> str:
    return f"{cost.seconds:.3f} s, {cost.megabytes:.0f} MB"
