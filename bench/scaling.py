"""Inputs of one size against inputs ten times as large."""
import json
import shutil
from collections.abc import Callable, Iterator
from itertools import cycle
from pathlib import Path

from measure import Bench, Task, in_turn, remover, shown

FANOUT = 8


def children(node: int, size: int) -> range:
    return range(node * FANOUT + 1, min(node * FANOUT + FANOUT + 1, size))


def preorder(size: int, node: int = 0, depth: int = 0) -> Iterator[tuple[int, int]]:
    yield node, depth
    for child in children(node, size):
        yield from preorder(size, child, depth + 1)


def fdata(size: int) -> Iterator[str]:
    for edge in range(size * 15):
        caller, offset = divmod(edge, 15)
        yield f"1 function_{caller} {offset:x} 1 function_{caller + edge % 2} 0 0 {edge % 977}\n"


def swipl(size: int) -> Iterator[str]:
    yield "profile{nodes:["
    for node in range(size):
        yield (
            f"{',' * bool(node)}node{{call:1,callees:[],"
            f"callers:[node(user:p{node // FANOUT}/1,0,1,0,1,0,1)],"
            f"exit:1,predicate:user:p{node}/1,redo:0,ticks_self:1,ticks_siblings:0}}"
        )
    yield f"],summary:summary{{accounting:0,samples:{size},ticks:{size},time:9.5}}}}\n"


def ghc(size: int) -> Iterator[str]:
    yield (
        "Time and Allocation Profiling Report\n"
        f"total time  = 1.00 secs ({size} ticks @ 1000 us, 1 processor)\n"
        f"total alloc = {size} bytes\n"
        "COST CENTRE MODULE no. entries %time %alloc %time %alloc ticks bytes\n"
    )
    for node, depth in preorder(size):
        yield f"{' ' * depth}f{node} Main {node} 1 0.0 0.0 0.0 0.0 1 1\n"


def jruby(size: int) -> Iterator[str]:
    figures = {"total_calls": 1, "total_time": 0.5, "self_time": 0.5}
    yield '{"thread_profiles":[{"total_time":9.5,"methods":[\n'
    for node in range(size):
        yield "," * bool(node) + json.dumps(
            {
                "id": str(node),
                "name": f"C#m{node}",
                **figures,
                "children": [],
                "parents": [{"id": str(node // FANOUT), **figures}],
            }
        ) + "\n"
    yield "]}]}\n"


def truffle(size: int) -> Iterator[str]:
    def subtree(node: int) -> Iterator[str]:
        yield f'{{"root_name":"f{node}","self_hit_count":1,"hit_count":1,"children":['
        for place, child in enumerate(children(node, size)):
            yield "," * bool(place)
            yield from subtree(child)
        yield "]}"

    yield f'{{"contexts":[{{"period":10,"sample_count":{size},"profile":[{{"samples":['
    yield from subtree(0)
    yield "]}]}]}\n"


def scaling(bench: Bench) -> None:
    db = bench.scratch / "scaling.db"
    bench.heading("`ingest` of", "1x", "10x", "Time", "Memory", "Target")

    def compare(
        work: str, small: list[Path], large: list[Path], time: float, memory: float
    ) -> None:
        one, ten = in_turn(
            3,
            *(
                Task([bench.profdb, "--db", db, "ingest", *paths], remover(db))
                for paths in (small, large)
            ),
        )
        slower, larger = ten.seconds / one.seconds, ten.megabytes / one.megabytes
        bench.row(
            work,
            shown(one),
            shown(ten),
            f"{slower:.1f}x",
            f"{larger:.1f}x",
            f"{time:g}x, {memory:g}x",
            met=slower <= time and larger <= memory,
        )

    # Links would not do, because an ingest reads one file only once.
    few = bench.shards[:4]
    copies = [bench.scratch / f"copy{number}.fdata" for number in range(10 * len(few))]
    for shard, copy in zip(cycle(few), copies):
        shutil.copy(shard, copy)
    compare(f"{len(few)} fdata files", few, copies, 11, 1.2)
    remover(*copies)()
    writers: dict[str, Callable[[int], Iterator[str]]] = {
        "fdata with 300,000 edges": fdata,
        "a Prolog term of 20,000 predicates": swipl,
        "a GHC tree of 20,000 nodes": ghc,
        "JRuby's JSON of 20,000 methods": jruby,
        "a Truffle tree of 20,000 nodes": truffle,
    }
    for work, writer in writers.items():
        paths = [bench.scratch / name for name in ("small", "large")]
        for path, size in zip(paths, (20_000, 200_000)):
            with path.open("w") as file:
                file.writelines(writer(size))
        compare(work, paths[:1], paths[1:], 12, 12)
