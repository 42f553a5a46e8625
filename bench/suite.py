"""A suite in one diff against its series one by one, and how often a noisy suite fails its gate."""
import subprocess
from pathlib import Path
from random import Random

from measure import Bench, Task, Words, in_turn, remover, shown

SMALL, LARGE = 20, 200
REPORT_SIZES, MOST_REPORT_RATIO = (30, 300), 12
FUNCTIONS = 200
SUITE_SIZES = (1, 10, 100)
REPEATS = 5
RESULTS, NIGHTS = 5000, 12
REGRESSION = 3
MOST_ALARMS_PCT = 5


def profdb(bench: Bench, db: Path, *words: str | Path) -> Words:
    return [bench.profdb, "--db", db, *words]


def ingest(bench: Bench, db: Path, series: int, *words: str | Path) -> None:
    command = profdb(bench, db, "ingest", "--series", f"s{series:03}", *words)
    subprocess.run(command, check=True, stderr=subprocess.DEVNULL)


def suite(bench: Bench) -> None:
    """Every series holds the smallest shard twice. The small suite is every tenth series."""
    shard = min(bench.shards, key=lambda path: path.stat().st_size)
    db = bench.scratch / "suite.db"
    for series in range(LARGE):
        for name in "old", "new":
            ingest(bench, db, series, "--name", name, shard)
    loop = 'for s in $(seq -f s%03g 0 "$2"); do "$0" --db "$1" diff $s/old $s/new || exit; done'
    singles, large, small = in_turn(
        bench.rounds,
        Task(["sh", "-c", loop, bench.profdb, db, str(LARGE - 1)]),
        Task(profdb(bench, db, "diff", "*/old", "*/new")),
        Task(profdb(bench, db, "diff", "s??0/old", "s??0/new")),
    )
    db.unlink()
    bench.heading(f"`diff` of {LARGE} series", "Yardstick", "Work", "Ratio", "Target")
    for work, yardstick, ratio, target in (
        ("Time, against a `diff` of each", singles, large.seconds / singles.seconds, 1),
        (f"Memory, against {SMALL} series", small, large.megabytes / small.megabytes, 1.2),
    ):
        bench.row(
            work, shown(yardstick), shown(large), f"{ratio:.2f}", f"{target:g}", met=ratio <= target
        )


def suite_report(bench: Bench) -> None:
    """Every series holds the smallest shard twice."""
    shard = min(bench.shards, key=lambda path: path.stat().st_size)
    sizes = {count: bench.scratch / f"report{count}.db" for count in REPORT_SIZES}
    for count, db in sizes.items():
        for series in range(count):
            for name in "old", "new":
                ingest(bench, db, series, "--name", name, shard)
    words: Words = ["report", "*/new", "--base", "*/old", "-o", bench.scratch / "suite.html"]
    tasks = [Task(profdb(bench, db, *words)) for db in sizes.values()]
    small, large = in_turn(bench.rounds, *tasks)
    for db in sizes.values():
        db.unlink()
    ratio = large.seconds / small.seconds
    bench.heading(f"`report` of {REPORT_SIZES[1]} series", "Yardstick", "Work", "Ratio", "Target")
    bench.row(
        f"Time, against {REPORT_SIZES[0]} series", shown(small), shown(large), f"{ratio:.2f}",
        f"{MOST_REPORT_RATIO}", met=ratio <= MOST_REPORT_RATIO,
    )


def noisy_run(random: Random, noises: list[float]) -> str:
    return "".join(
        f"1 f{rank} 20 1 f{rank} 8 0 {round(1e7 / rank * random.lognormvariate(0, noise))}\n"
        for rank, noise in enumerate(noises, 1)
    )


def store_noisy_series(bench: Bench, db: Path, series: int, random: Random) -> None:
    """One build throughout. Each function has a noise of its own, from 1% to 10%."""
    noises = [random.uniform(0.01, 0.1) for _ in range(FUNCTIONS)]
    names = [f"base{number}" for number in range(REPEATS)] + ["new"]
    paths = [bench.scratch / name for name in names]
    for path in paths:
        path.write_text(noisy_run(random, noises))
    ingest(bench, db, series, "--each", *paths)


def gate_fails(bench: Bench, db: Path, size: int) -> bool:
    base, new = (
        ",".join(f"s{series:03}/{runs}" for series in range(size)) for runs in ("base*", "new")
    )
    gate = subprocess.run(profdb(bench, db, "diff", base, new, "--fail"), capture_output=True)
    if gate.returncode not in (0, REGRESSION):
        raise SystemExit(gate.stderr.decode())
    return gate.returncode == REGRESSION


def alarms(bench: Bench, trials: int) -> None:
    """Each trial draws a new suite, and the smaller suites are its first series."""
    db = bench.scratch / "alarms.db"
    counts = dict.fromkeys(SUITE_SIZES, 0)
    for trial in range(trials):
        random = Random(trial)
        remover(db)()
        for series in range(max(SUITE_SIZES)):
            store_noisy_series(bench, db, series, random)
        for size in SUITE_SIZES:
            counts[size] += gate_fails(bench, db, size)
    bench.heading("Series", f"False alarms in {trials} nights", "Target")
    most = trials * MOST_ALARMS_PCT // 100
    for size, count in counts.items():
        bench.row(str(size), str(count), str(most), met=count <= most)


def results(bench: Bench) -> None:
    """Each result has five repeats, and the series has ten earlier runs to learn from."""
    db = bench.scratch / "results.db"
    random = Random(0)
    path = bench.scratch / "results.txt"
    for night in range(NIGHTS):
        path.write_text("".join(
            f"BenchmarkN{number} 1000 {random.gauss(1000, 10):.1f} ns/op\n"
            for number in range(RESULTS) for _ in range(REPEATS)
        ))
        ingest(bench, db, 0, "--name", f"n{night}", path)
    (diff,) = in_turn(bench.rounds, Task(profdb(bench, db, "diff", "latest~1", "latest")))
    db.unlink()
    bench.heading("Results", "`diff`", "Target")
    bench.row(f"{RESULTS:,}", shown(diff), "1 s", met=diff.seconds < 1)
