"""Importing a run beside ingesting its file, and how an import grows with the number of runs."""
from measure import Bench, Task, in_turn, remover, shown

FEW, MANY = 100, 1000


def importing(bench: Bench) -> None:
    ours, theirs = bench.scratch / "ours.db", bench.scratch / "theirs.db"
    take = Task([bench.profdb, "--db", ours, "import", theirs], remover(ours))

    bench.heading("Import", "Beside", "It takes", "Ratio", "Target")
    bench.store_nights(theirs, 1)
    ingested, imported = in_turn(
        bench.rounds, Task([bench.profdb, "--db", ours, "ingest", bench.shards[0]], remover(ours)),
        take)
    ratio = imported.seconds / ingested.seconds
    bench.row("One run, beside ingesting its file", shown(ingested), shown(imported),
              f"{ratio:.2f}", "1", met=ratio <= 1)

    costs = []
    for count in FEW, MANY:
        bench.store_nights(theirs, count)
        costs += in_turn(1, take)
    few, many = costs
    for what, ratio in (("time for each", many.seconds / MANY / (few.seconds / FEW)),
                        ("memory", many.megabytes / few.megabytes)):
        bench.row(f"{MANY:,} runs beside {FEW}: {what}", shown(few), shown(many), f"{ratio:.2f}",
                  "1.2", met=ratio <= 1.2)
    remover(ours, theirs)()
