"""A warehouse of a year's runs against one of six."""
import json
import subprocess
from pathlib import Path

from measure import Bench, Task, Words, in_turn, run

NIGHTS = 365
LIMIT = 1.5
VIEWS = {
    "function_costs": "run = '001'",
    "ranking": "run = '001'",
    "call_graph": "run = '001'",
    "hot_blocks": "run = 'blocks'",
    "hot_edges": "run = '001'",
    "merged_costs": "run_set = 'pair'",
    "merged_blocks": "run_set = 'blocks'",
    "merged_edges": "run_set = 'pair'",
    "deltas": "base_run = '000' AND new_run = '001'",
}


def growth(bench: Bench, yaml: list[Path]) -> None:
    week, year = bench.scratch / "week.db", bench.scratch / "year.db"

    def profdb(db: Path, *words: str | Path) -> Words:
        return [bench.profdb, "--db", db, *words]

    for db, nights in ((week, 6), (year, NIGHTS)):
        bench.store_nights(db, nights)
        run(profdb(db, "set", "pair", "000,001"))
        for path in yaml[:1]:  # fdata of branches has no blocks
            run(profdb(db, "ingest", "--series", "yaml", "--name", "blocks", path))
            run(profdb(db, "set", "blocks", "yaml/blocks"))
    top = subprocess.run(
        profdb(week, "top", "001", "-n1", "--format", "json"), check=True, capture_output=True
    )
    hottest = json.loads(top.stdout)[0]["symbol"]

    def works(db: Path) -> dict[str, Task]:
        tasks = {
            "`top`": Task(profdb(db, "top", "001")),
            "`show`": Task(profdb(db, "show", hottest, "001")),
            "`diff`": Task(profdb(db, "diff", "004", "005")),
        }
        for view, condition in VIEWS.items():
            tasks[f"`{view}` in the sqlite3 shell"] = Task(
                ["sqlite3", db, f"SELECT * FROM {view} WHERE {condition}"]
            )
        return tasks

    bench.heading("Work", "6 runs", f"{NIGHTS} runs", "Ratio", "Target")

    def compare(work: str, small: float, large: float, limit: float) -> None:
        bench.row(
            work,
            f"{small:.3f} s",
            f"{large:.3f} s",
            f"{large / small:.2f}",
            f"{limit:g}",
            met=large <= limit * small,
        )

    for (work, small), large in zip(works(week).items(), works(year).values()):
        costs = in_turn(bench.rounds if small.words[0] == bench.profdb else 3, small, large)
        compare(work, costs[0].seconds, costs[1].seconds, LIMIT)
    ranked, history, changes = in_turn(
        bench.rounds,
        Task(profdb(year, "top", "001")),
        Task(profdb(year, "history", hottest, "default/*")),
        Task(profdb(year, "changes", "default/latest~29..")),
    )
    # Each ingest goes into a series of its own, so that it is a new run and not a retry.
    ingests = [
        in_turn(
            1,
            *(
                Task(profdb(db, "ingest", "--series", f"extra-{number}", bench.shards[0]))
                for db in (week, year)
            ),
        )
        for number in range(bench.rounds)
    ]
    small_ingest, ingest = (
        sorted(pair[side].seconds for pair in ingests)[bench.rounds // 2] for side in (0, 1)
    )
    compare("`ingest`", small_ingest, ingest, LIMIT)

    bench.heading(
        f"In the warehouse of {year.stat().st_size / 1e9:.1f} GB",
        "Yardstick",
        "Work",
        "Ratio",
        "Target",
    )
    compare(
        "`history` of a function over the year, against `top`", ranked.seconds, history.seconds, 1
    )
    compare("`changes` over 30 runs, against `ingest` of one", ingest, changes.seconds, 3)
    year.unlink()
