"""profdb against merge-fdata, on the same files."""
import subprocess
from pathlib import Path

from measure import Bench, Cost, Task, in_turn, remover, run, shown


def sorted_digest(path: Path) -> bytes:
    return subprocess.run(
        ["sh", "-c", 'LC_ALL=C sort "$1" | cksum', "sh", path], check=True, capture_output=True
    ).stdout


def check_fdata(ours: Path, theirs: Path) -> None:
    if sorted_digest(ours) != sorted_digest(theirs):
        raise SystemExit(f"{ours.name} does not have the lines of merge-fdata's result")


def check_yaml(bench: Bench, ours: Path, theirs: Path) -> None:
    """By each function's entries and branches: merge-fdata loses some indirect calls."""
    for count in ("exec", "branches"):
        listings = [
            subprocess.run(
                [bench.profdb, "merge", "-q", f"-print={count}", path],
                check=True,
                capture_output=True,
            ).stderr.partition(b"Functions sorted")[2]
            for path in (ours, theirs)
        ]
        if not listings[0] or listings[0] != listings[1]:
            raise SystemExit(f"the merged YAML differs from merge-fdata's in its {count} counts")


def report(
    bench: Bench, work: str, theirs: Cost, ours: Cost, speed: float, memory: float = 0
) -> None:
    faster, smaller = theirs.seconds / ours.seconds, theirs.megabytes / ours.megabytes
    bench.row(
        work,
        shown(theirs),
        shown(ours),
        f"{faster:.1f}x",
        f"1/{smaller:.1f}",
        f"{speed:g}x" + (f", 1/{memory:g}" if memory else ""),
        met=faster >= speed and smaller >= memory,
    )


def race(bench: Bench, rival: str, yaml: list[Path]) -> None:
    ours, theirs, db = (bench.scratch / name for name in ("ours", "theirs", "race.db"))
    profdb = [str(bench.profdb), f"--db={db}"]

    def merge_fdata(inputs: list[Path]) -> Task:
        return Task([rival, "-o", theirs, *inputs], remover(theirs))

    def profdb_task(*words: str | Path) -> Task:
        return Task([*profdb, *words], remover(ours))

    bench.heading("Work", "merge-fdata", "profdb", "Speed", "Memory", "Target")
    shards = bench.shards
    slow, merged, stored = in_turn(
        bench.rounds,
        merge_fdata(shards),
        profdb_task("merge", "-o", ours, *shards),
        Task(profdb_task("ingest", *shards).words, remover(db)),
    )
    check_fdata(ours, theirs)
    run(profdb_task("export", "-o", ours).words)
    check_fdata(ours, theirs)
    report(bench, f"`merge` of {len(shards)} fdata files", slow, merged, 5, 2)
    report(bench, "`ingest` of the same, into a new warehouse", slow, stored, 2.5)

    if yaml:
        slow, merged = in_turn(
            min(bench.rounds, 3), merge_fdata(yaml), profdb_task("merge", "-o", ours, *yaml)
        )
        check_yaml(bench, ours, theirs)
        report(bench, f"`merge` of {len(yaml)} YAML files", slow, merged, 10, 5)

    db.unlink()
    week, sizes = shards[:7], []
    for number, shard in enumerate(week):
        run(profdb_task("ingest", "--name", f"night-{number}", shard).words)
        sizes.append(db.stat().st_size / 1e6)
    one, top, diff = in_turn(
        bench.rounds,
        merge_fdata(week[:1]),
        profdb_task("top", "night-0"),
        profdb_task("diff", "night-0", "night-1"),
    )
    report(bench, "`top` on a stored run", one, top, 20)
    report(bench, "`diff` of two stored runs", one, diff, 3)
    slow, exported = in_turn(
        bench.rounds, merge_fdata(week), profdb_task("export", "night-*", "-o", ours)
    )
    check_fdata(ours, theirs)
    report(bench, f"`export` of {len(week)} stored runs", slow, exported, 1)
    most = max(after - before for before, after in zip(sizes, sizes[1:]))
    bench.row(
        "Size that a run adds",
        f"{week[0].stat().st_size / 1e6:.0f} MB of text",
        f"{most:.1f} MB; the first, with the names, {sizes[0]:.1f} MB",
        "",
        "",
        "11 MB",
        met=most <= 11,
    )
