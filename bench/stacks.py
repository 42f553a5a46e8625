"""Profiles of many distinct stacks, and the tools that people read them with."""
import csv
import random
import re
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from measure import Bench, Task, Words, in_turn, remover, run, shown

FUNCTIONS = 20_000
CALLEES = 8  # of each function
MOST_MEGABYTES = 500


def name_of(function: int) -> str:
    return f"app::module{function // 50}::function{function}"


def distinct_stacks(count: int) -> list[tuple[int, ...]]:
    """Each follows an earlier one for a while, and then goes its own way through a call graph."""
    dice = random.Random(1)
    callees = [dice.choices(range(1, FUNCTIONS), k=CALLEES) for _ in range(FUNCTIONS)]
    stacks: list[tuple[int, ...]] = [(0,)]
    seen = set(stacks)
    while len(stacks) < count:
        stack = dice.choice(stacks)
        stack = stack[:max(1, len(stack) - dice.randrange(6))]
        for _ in range(dice.randrange(1, 8)):
            stack += (dice.choice(callees[stack[-1]]),)
        if stack not in seen:
            seen.add(stack)
            stacks.append(stack)
    return stacks


def write_folded(file: Path, count: int) -> None:
    dice = random.Random(2)
    names = [name_of(function) for function in range(FUNCTIONS)]
    with file.open("w") as out:
        for stack in distinct_stacks(count):
            path = ";".join([names[function] for function in stack])
            out.write(f"{path} {int(dice.paretovariate(1.5))}\n")


def perf_samples(count: int) -> Iterator[str]:
    """As in a real recording, most stacks are seen more than once."""
    lines = [
        f"\t{0x55D0C0000000 + function * 256 + 26:16x} {name_of(function)}+0x1a (/usr/bin/app)\n"
        for function in range(FUNCTIONS)
    ]
    for n, stack in enumerate(random.Random(2).choices(distinct_stacks(count // 10), k=count)):
        yield f"app  4242 {1000 + n / 1000:.6f}:    1000000 cpu-clock:u: \n"
        yield "".join([lines[function] for function in reversed(stack)]) + "\n"


def ingesting(bench: Bench, file: Path) -> Task:
    warehouse = bench.scratch / "stacks.db"
    return Task([bench.profdb, "ingest", "--db", warehouse, file], remover(warehouse))


def many_stacks(bench: Bench, count: int) -> None:
    """Each work once, at a tenth of the size and at the whole."""
    file, warehouse = bench.scratch / "stacks.folded", bench.scratch / "stacks.db"
    page = bench.scratch / "stacks.html"
    works: list[Words] = [["ingest", file], ["tree", "--depth", "1"], ["report", "-o", page]]
    bench.heading("Work", "Distinct stacks", "profdb")
    for size in (count // 10, count):
        write_folded(file, size)
        for work in works:
            cost = run([bench.profdb, "--db", warehouse, *work])
            bench.row(f"`{work[0]}`", f"{size:,}", shown(cost), met=cost.megabytes < MOST_MEGABYTES)
        remover(file, warehouse, page)()


def write_night(file: Path, night: int) -> None:
    """About 63,000 stacks through one call graph, a few of them hot, which make 420,000 frames."""
    graph, dice, count = random.Random(1), random.Random(night), 6000
    names = [f"pkg{n % 90}.Type{n % 700}.method{n}" for n in range(count)]
    callees = [
        [min(n + 1 + int(graph.expovariate(1 / 220)), count - 1)
         for _ in range(graph.randint(1, 5))]
        for n in range(count)
    ]
    stacks: Counter[tuple[int, ...]] = Counter()
    for _ in range(150_000):
        stack = [0]
        while stack[-1] < count - 1 and dice.random() > 0.04:
            options = callees[stack[-1]]
            stack.append(options[min(int(dice.expovariate(1.6)), len(options) - 1)])
        stacks[tuple(stack)] += 1
    with file.open("w") as out:
        for path, samples in stacks.items():
            out.write(f"{';'.join([names[function] for function in path])} {samples}\n")


def pprof_nights(bench: Bench, count: int) -> list[Path]:
    folded = bench.scratch / "night.folded"
    nights = [bench.scratch / f"n{night:02}.pb.gz" for night in range(count)]
    for night, file in enumerate(nights):
        write_night(folded, night)
        run([bench.profdb, "export", folded, "--to", "pprof", "-o", file])
    return nights


def function_under(bench: Bench, file: Path, percent: float) -> str:
    """The one whose inclusive cost is nearest to that."""
    words: Words = [bench.profdb, "top", file, "--inclusive", "--format", "csv"]
    listing = subprocess.run([*words, "-n", "200"], check=True, capture_output=True, text=True)
    rows = csv.DictReader(listing.stdout.splitlines())
    return min(rows, key=lambda row: abs(float(row["inclusive_pct"]) - percent))["function"]


def race_pprof(bench: Bench) -> None:
    nights = pprof_nights(bench, 12)
    old, new = nights[-2:]
    function = function_under(bench, new, 20)
    top: Words = ["go", "tool", "pprof", "-top", "-symbolize=none"]
    focus, base = f"-focus=^{re.escape(function)}$", f"-diff_base={old}"

    def race(work: str, own: Task, options: Words, target: float) -> None:
        ours, theirs = in_turn(bench.rounds, own, Task([*top, *options, new]))
        speed = theirs.seconds / ours.seconds
        bench.row(work, shown(ours), shown(theirs), f"{speed:.1f}x", f"{target:g}x",
                  met=speed >= target)

    bench.heading("Work", "profdb", "go tool pprof -top", "Speed", "Target")
    race("`top FILE`", Task([bench.profdb, "top", new]), [], 4)
    race("`diff FILE FILE`", Task([bench.profdb, "diff", old, new]), [base], 3)
    warehouse = bench.scratch / "nights.db"
    profdb: Words = [bench.profdb, "--db", warehouse]
    kinds: dict[str, Words] = {"plain": [], "archived": ["--archived"]}
    for kind, flags in kinds.items():
        run([*profdb, "ingest", "--each", *flags, *nights])
        race(f"`top --focus` on a stored run, {kind}",
             Task([*profdb, "top", "--focus", function]), [focus], 3)
        race(f"`diff --focus` with ten nights before, {kind}",
             Task([*profdb, "diff", "latest~1", "latest", "--focus", function]), [focus, base], 1)
        warehouse.unlink()
    race("`ingest --archived`",
         Task([*profdb, "ingest", "--archived", new], remover(warehouse)), [], 1.5)


def race_perf(bench: Bench) -> None:
    file = bench.scratch / "perf.txt"
    with file.open("w") as out:
        out.writelines(perf_samples(100_000))
    work = f"`ingest` of {file.stat().st_size / 1e6:.0f} MB from perf script"
    folders = list(filter(shutil.which, ("inferno-collapse-perf", "stackcollapse-perf.pl")))
    if not folders:
        bench.row(work, "", "needs inferno-collapse-perf or stackcollapse-perf.pl", met=False)
        return
    peers = [Task([folder, file]) for folder in folders]
    own, *others = in_turn(bench.rounds, ingesting(bench, file), *peers)
    for folder, other in zip(folders, others):
        bench.row(work, shown(own), f"{folder}: {shown(other)}", met=own.seconds < other.seconds)


def race_perf_data(bench: Bench) -> None:
    file = bench.scratch / "perf.data"
    busy: Words = [sys.executable, "-c", "import time\nwhile time.process_time() < 20: pass"]
    run(["perf", "record", "-N", "-e", "cpu-clock", "-F", "10000", "-g", "-o", file, *busy])
    peer = Task(["perf", "script", "-i", file])
    own, other = in_turn(bench.rounds, ingesting(bench, file), peer)
    work = f"`ingest` of {file.stat().st_size / 1e6:.0f} MB of perf.data"
    met = own.seconds <= 1.2 * other.seconds
    bench.row(work, shown(own), f"perf script: {shown(other)}", met=met)


def stack_peers(bench: Bench) -> None:
    bench.heading("Work", "profdb", "Its peer")
    race_perf(bench)
    race_perf_data(bench)
