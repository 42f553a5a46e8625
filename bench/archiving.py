"""What an archived run adds to a warehouse, and how fast it answers beside a plain one."""
import gzip
import json
import shutil
import subprocess
from pathlib import Path
from random import Random

from measure import Bench, Task, Words, in_turn, shown

RUNS = 12
STACKS = 20_000


def profdb(bench: Bench, db: Path, *words: str | Path) -> Words:
    return [bench.profdb, "--db", db, *words]


def output(words: Words) -> bytes:
    return subprocess.run(words, check=True, capture_output=True).stdout


def ingest(bench: Bench, db: Path, night: int, path: Path) -> None:
    output(profdb(bench, db, "ingest", "--name", f"n{night:02}", path))


def added_by_archived(bench: Bench, path: Path) -> float:
    """The first run also brings the names, so this is the mean of some later ones."""
    db, sizes = bench.scratch / "size.db", []
    for night in range(5):
        ingest(bench, db, night, path)
        output(profdb(bench, db, "archive", "--keep-last", "0"))
        sizes.append(db.stat().st_size)
    db.unlink()
    return (sizes[-1] - sizes[0]) / (len(sizes) - 1)


def generated_pprof(bench: Bench) -> Path:
    """Random walks down a call graph of 2,000 functions, each with four callees."""
    random = Random(1)
    callees = [random.sample(range(2000), 4) for _ in range(2000)]
    lines = []
    for _ in range(STACKS):
        stack = [0]
        for _ in range(random.randint(5, 25)):
            stack.append(random.choices(callees[stack[-1]], (12, 3, 1, 1))[0])
        lines.append(";".join(f"package.function{n}" for n in stack) + " 1\n")
    folded, packed = bench.scratch / "stacks.folded", bench.scratch / "stacks.pb.gz"
    folded.write_text("".join(lines))
    output([bench.profdb, "export", folded, "--to", "pprof", "-o", packed])
    packed.write_bytes(gzip.compress(gzip.decompress(packed.read_bytes()), 6))
    return packed


def sizes(bench: Bench) -> None:
    shard, pprof = max(bench.shards, key=lambda path: path.stat().st_size), generated_pprof(bench)
    bench.heading("Size that an archived run adds", "Its file", "The run", "Ratio", "Target")
    for work, path, size, target in (
        ("fdata, against `zstd -3`", shard, len(output(["zstd", "-3c", shard])), 1),
        (f"{STACKS:,} samples, against gzipped pprof", pprof, pprof.stat().st_size, 2),
    ):
        added = added_by_archived(bench, path)
        bench.row(work, f"{size / 1e6:.2f} MB", f"{added / 1e6:.2f} MB", f"{added / size:.2f}",
                  str(target), met=added <= target * size)


def archiving(bench: Bench) -> None:
    sizes(bench)
    plain, archived = bench.scratch / "plain.db", bench.scratch / "archived.db"
    for night in range(RUNS):
        ingest(bench, plain, night, bench.shards[night % len(bench.shards)])
    shutil.copy(plain, archived)
    output(profdb(bench, archived, "archive", "--keep-last", "0"))
    hottest = json.loads(output(profdb(bench, plain, "top", "-n", "1", "--format", "json")))[0]
    bench.heading(f"On {RUNS} runs", "Plain", "Archived", "Ratio", "Target")
    for words, target in ((["top"], 1.1), (["history", hottest["symbol"]], 1.1),
                          (["changes"], 1.1), (["diff", "latest~1", "latest"], 2)):
        before, after = in_turn(bench.rounds, Task(profdb(bench, plain, *words)),
                                Task(profdb(bench, archived, *words)))
        ratio = after.seconds / before.seconds
        bench.row(f"`{words[0]}`", shown(before), shown(after), f"{ratio:.2f}", f"{target:g}",
                  met=ratio <= target)
    plain.unlink()
    archived.unlink()
