"""What --binary adds to an ingest."""
import random
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from measure import Bench, Task, in_turn, remover, shown

PLACE = re.compile(r"(?m)(?:^| )[12] (\S+) ([0-9a-f]+)(?= )")

# The stand-in for a binary that is not at hand, in the proportions of optimized C++.
FUNCTIONS_A_UNIT = 40
BYTES_A_ROW = 8  # of the line table
BYTES_A_LINE = 32
COLD_BYTES_A_HOT_ONE = 2
HEADERS, LINES_A_HEADER = 50, 200  # half of the rows are inlined from these


def function_sizes(shards: list[Path]) -> dict[str, int]:
    sizes: dict[str, int] = {}
    for shard in shards:
        for name, offset in PLACE.findall(shard.read_text()):
            sizes[name] = max(sizes.get(name, 0), int(offset, 16) + 1)
    return {name: size for name, size in sizes.items() if "@PLT" not in name}


def unit_text(number: int, functions: list[tuple[str, int]]) -> Iterator[str]:
    dice = random.Random(number)
    yield f'.text\n.file 1 "/source/unit{number}.cpp"'
    yield from (f'.file {header + 2} "/source/header{header}.h"' for header in range(HEADERS))
    code, written = f"nop\n.skip {BYTES_A_ROW - 1}", 0
    for name, size in functions:
        yield f'.globl "{name}"\n"{name}":'
        rows = size // BYTES_A_ROW + 1
        for _ in range(rows):
            written += BYTES_A_ROW
            inlined = f"{dice.randrange(HEADERS) + 2} {dice.randrange(LINES_A_HEADER) + 1}"
            own = f"1 {written // BYTES_A_LINE + 1}"
            yield f".loc {dice.choice([own, inlined])}\n{code}"
        yield f'.size "{name}", . - "{name}"'
        yield f".rept {rows * COLD_BYTES_A_HOT_ONE // 2}"
        yield f".loc 1 1 5\n{code}\n.loc 2 90 12\n{code}\n.endr"


def make_stand_in(shards: list[Path], folder: Path) -> Path:
    """A binary with the shards' functions, and line tables that are made up."""
    functions = list(function_sizes(shards).items())
    objects = []
    for first in range(0, len(functions), FUNCTIONS_A_UNIT):
        objects.append(folder / f"{first}.o")
        text = "\n".join(unit_text(first, functions[first:first + FUNCTIONS_A_UNIT])) + "\n"
        subprocess.run(["as", "--gdwarf-5", "-o", objects[-1]], input=text, text=True, check=True)
    subprocess.run(["ld", "--entry=0", "-o", folder / "stand-in", *objects], check=True)
    remover(*objects)()
    return folder / "stand-in"


def with_binary(bench: Bench, binary: Path | None) -> None:
    binary = binary or make_stand_in(bench.shards, bench.scratch)
    warehouse = bench.scratch / "binary.db"
    bench.heading("Ingest", "Without --binary", "With it", "Ratio (at most 2)")
    for shards in (bench.shards, bench.shards[:1]):
        words: list[str | Path] = [bench.profdb, "ingest", "--db", warehouse, *shards]
        plain, located = in_turn(
            bench.rounds,
            Task(words, remover(warehouse)),
            Task([*words, "--binary", binary], remover(warehouse)),
        )
        ratio = located.seconds / plain.seconds
        label = f"{len(shards)} of {len(bench.shards)} shards"
        bench.row(label, shown(plain), shown(located), f"{ratio:.2f}", met=ratio <= 2)
