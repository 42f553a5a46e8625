#!/usr/bin/env python3
"""Times each importer beside the tool's own reader, on a large file, and prints a table.

Exits with 1 if a figure misses its target. Scratch files go to $TMPDIR.
"""
import argparse
import json
import marshal
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from measure import Bench, Task, Words, in_turn, remover, run, shown

ROOT = Path(__file__).resolve().parent.parent


def ingesting(bench: Bench, file: Path) -> Task:
    warehouse = bench.scratch / "formats.db"
    return Task([bench.profdb, "ingest", "--db", warehouse, file], remover(warehouse))


def beside(
    bench: Bench, name: str, file: Path, reader: str, words: Words, command: str = "top"
) -> None:
    """One row. The command does the reader's job and must be faster. An ingest also stores."""
    own, other, stored = in_turn(
        bench.rounds, Task([bench.profdb, command, file]), Task(words), ingesting(bench, file)
    )
    size = f"{file.stat().st_size / 1e6:.0f} MB"
    cells = shown(stored), f"`{command}`: {shown(own)}", f"{reader}: {shown(other)}"
    bench.row(name, size, *cells, met=own.seconds < other.seconds)


def devtools(bench: Bench, file: Path) -> Words:
    """The models of Chrome's DevTools, which npm installs."""
    package = "@paulirish/trace_engine@0.0.71"
    subprocess.run(["npm", "install", "--silent", "--prefix", bench.scratch, package], check=True)
    return ["env", "-C", bench.scratch, "node", ROOT / "tests/data/web/devtools.mjs", file]


def v8(bench: Bench) -> None:
    chance = random.Random(1)
    count, samples = 20_000, 3_000_000
    children: list[list[int]] = [[] for _ in range(count)]
    for child in range(1, count):
        children[chance.randrange(child // 2, child)].append(child + 1)
    frames = [
        {"functionName": f"f{n % 3000}" if n else "(root)", "url": "", "lineNumber": n % 3000}
        for n in range(count)
    ]
    profile = {
        "nodes": [
            {"id": n + 1, "callFrame": frames[n], "children": children[n]} for n in range(count)
        ],
        "startTime": 0,
        "endTime": samples * 1000,
        "samples": chance.choices(range(2, count + 1), k=samples),
        "timeDeltas": chance.choices(range(900, 1100), k=samples),
    }
    file = bench.scratch / "large.cpuprofile"
    file.write_text(json.dumps(profile, separators=(",", ":")))
    beside(bench, "v8", file, "DevTools", devtools(bench, file))


def speedscope(bench: Bench) -> None:
    """speedscope reads only in a browser. This is the least that it does: a tree from the JSON."""
    chance = random.Random(1)
    stacks = [[0]]
    for n in range(1, 20_000):
        stacks.append([*stacks[chance.randrange(n // 2, n)], n % 3000])
    samples = chance.choices(stacks, k=500_000)
    weights = [0.01] * len(samples)
    content = {
        "shared": {"frames": [{"name": f"f{n}"} for n in range(3000)]},
        "profiles": [
            {"type": "sampled", "unit": "seconds", "samples": samples, "weights": weights}
        ],
    }
    file = bench.scratch / "large.speedscope.json"
    file.write_text(json.dumps(content, separators=(",", ":")))
    script = """
        const [profile] = JSON.parse(fs.readFileSync(process.argv[1], "utf8")).profiles;
        const root = {children: new Map()};
        profile.samples.forEach((stack, i) => stack.reduce((parent, frame) => {
          let node = parent.children.get(frame);
          if (!node) parent.children.set(frame, node = {children: new Map(), weight: 0});
          node.weight += profile.weights[i];
          return node;
        }, root));"""
    beside(bench, "speedscope", file, "a stand-in in Node", ["node", "-e", script, file])


def trace_events() -> Iterator[str]:
    """Short events, which take the most memory for their size. The inner ones come first."""
    chance = random.Random(1)
    for start in range(0, sys.maxsize, 20):
        for depth in range(4, -1, -1):
            name, time, length = f"step{depth}.{chance.randrange(6)}", start + depth, 19 - 2 * depth
            yield f'{{"pid":1,"tid":1,"ph":"X","ts":{time},"dur":{length},"name":"{name}"}},\n'


def write_trace(file: Path, size: int) -> None:
    with file.open("w") as out:
        size -= out.write('{"traceEvents":[\n')
        for event in trace_events():
            size -= out.write(event)
            if size <= 0:
                break
        out.write('{"ph":"M"}]}\n')


def trace_event(bench: Bench) -> None:
    file = bench.scratch / "trace.json"
    write_trace(file, 100_000_000)
    beside(bench, "trace-event", file, "DevTools", devtools(bench, file))
    write_trace(file, 500_000_000)
    task = ingesting(bench, file)
    task.prepare()
    cost = run(task.words)
    bench.row("trace-event", "500 MB", shown(cost), "", "target: 500 MB", met=cost.megabytes < 500)
    file.unlink()


def jfr(bench: Bench) -> None:
    """Many copies of a recording, in which Java compiles a program and then runs it."""
    data, one = ROOT / "tests/data/jfr", bench.scratch / "one.jfr"
    settings = "settings=profile,jdk.ExecutionSample#period=1ms"
    run(["java", f"-XX:StartFlightRecording=filename={one},{settings}", data / "Shop.java", "3000"])
    file = bench.scratch / "large.jfr"
    chunk = bytearray(one.read_bytes())
    with file.open("wb") as out:
        for hour in range(20_000_000 // len(chunk)):
            # Chunks that start at the same time would count once.
            chunk[32:40] = (hour * 3600 * 10**9 + 10**18).to_bytes(8, "big")
            out.write(chunk)
    events = "ExecutionSample,ObjectAllocationSample"
    words: Words = ["jfr", "print", "--events", events, "--stack-depth", "64", file]
    beside(bench, "jfr", file, "jfr print", words)


def symbol(number: int) -> str:
    return f"_ZN4llvm12SelectionDAG{number}getNodeEjRKNS_5SDLocENS_3EVTE"


def instrumented_function(name: str, layout: random.Random, counts: random.Random) -> str:
    counters = [int(counts.paretovariate(0.5)) % 10**9 - 1 for _ in range(layout.randrange(1, 20))]
    lines = [name, "# Func Hash:", layout.getrandbits(60), "# Num Counters:", len(counters)]
    lines += ["# Counter Values:", *(abs(counter) for counter in counters)]
    if layout.random() < 0.1:
        lines += ["# Num Value Kinds:", 1, "# ValueKind = IPVK_IndirectCallTarget:", 0]
        lines += ["# NumValueSites:", 1, 3]
        lines += [f"{symbol(n)}:{counts.randrange(999)}" for n in counts.sample(range(6), 3)]
    return "".join(f"{line}\n" for line in lines) + "\n"


def sampled_function(name: str, layout: random.Random, counts: random.Random) -> str:
    lines = [f"{name}:{counts.randrange(10**6)}:{counts.randrange(99)}"]
    for depth in range(1, layout.randrange(2, 5)):
        for line in range(layout.randrange(1, 10)):
            call = f" _ZN4llvm6callee{layout.randrange(9999)}Ev:7" if layout.random() < 0.2 else ""
            lines.append(f"{' ' * depth}{line}: {counts.randrange(999)}{call}")
        lines.append(f"{' ' * depth}12.1: _ZN4llvm7inlined{layout.randrange(9999)}Ev:900")
    return "\n".join(lines) + "\n"


def llvm_merge(
    bench: Bench,
    kind: str,
    flags: str,
    function: Callable[[str, random.Random, random.Random], str],
) -> None:
    """Eight profiles of one large program. The same text must come twice as fast."""
    files = [bench.scratch / f"{kind}-{n}.txt" for n in range(8)]
    for seed, file in enumerate(files, 1):
        layout, counts = random.Random(0), random.Random(seed)
        functions = [function(symbol(n), layout, counts) for n in range(50_000)]
        if kind == "sample":  # which lists the hottest first
            functions.sort(key=lambda text: -int(text.split(":", 2)[1]))
        file.write_text(flags + "".join(functions))
    ours, theirs = bench.scratch / "ours.txt", bench.scratch / "theirs.txt"
    own, other = in_turn(
        bench.rounds,
        Task([bench.profdb, "merge", *files, "-o", ours]),
        Task(["llvm-profdata-19", "merge", f"--{kind}", "--text", *files, "-o", theirs]),
    )
    size = f"{sum(file.stat().st_size for file in files) / 1e6:.0f} MB"
    met = own.seconds * 2 <= other.seconds and ours.read_bytes() == theirs.read_bytes()
    cells = f"`merge`: {shown(own)}", f"llvm-profdata merge: {shown(other)}"
    bench.row(f"llvm-{kind}, 8 files", size, "", *cells, met=met)
    words: Words = ["llvm-profdata-19", "show", f"--{kind}", "--all-functions", "--counts", ours]
    beside(bench, f"llvm-{kind}", ours, "llvm-profdata show", words, "merge")


def llvm_instr(bench: Bench) -> None:
    llvm_merge(bench, "instr", ":ir\n", instrumented_function)


def llvm_sample(bench: Bench) -> None:
    llvm_merge(bench, "sample", "", sampled_function)


def python_profile(bench: Bench) -> None:
    chance = random.Random(1)
    keys = [(f"/app/module{n // 50}.py", n % 50 * 10 + 1, f"f{n}") for n in range(50_000)]
    stats = {
        key: (5, 5, chance.random(), 2.0, {k: (1, 1, 0.1, 0.4) for k in chance.sample(keys, 5)})
        for key in keys
    }
    file = bench.scratch / "large.pstats"
    file.write_bytes(marshal.dumps(stats))
    script = "import pstats, sys; pstats.Stats(sys.argv[1]).sort_stats('time').print_stats(25)"
    beside(bench, "pstats", file, "pstats", [sys.executable, "-c", script, file])


def gprof(bench: Bench) -> None:
    """gprof reads its raw data and prints the report that profdb reads."""
    chance = random.Random(1)
    count = 8000
    source = ["volatile int depth;", *(f"void f{n}(void);" for n in range(count))]
    for n in range(count):
        calls = "".join(f"f{chance.randrange(n)}();" for _ in range(4 if n else 0))
        source.append(f"void f{n}(void) {{ if (depth++ < 3) {{ {calls} }} depth--; }}")
    source.append("int main(void) {" + "".join(f"f{n}();" for n in range(count)) + "}")
    program, file = bench.scratch / "calls", bench.scratch / "gprof.txt"
    # glibc's room for calls follows the size of the code.
    compiler: Words = ["cc", "-pg", "-falign-functions=512", "-xc", "-", "-o", program]
    subprocess.run(compiler, input="\n".join(source), text=True, check=True)
    subprocess.run([program], cwd=bench.scratch, check=True)
    reader: Words = ["gprof", "-b", program, bench.scratch / "gmon.out"]
    file.write_bytes(subprocess.check_output(reader))
    beside(bench, "gprof", file, "gprof", reader)


def heaptrack(bench: Bench, allocations: int = 10_000_000) -> None:
    """A program allocates from 1,024 stacks, and holds the last 4,096 blocks."""
    source = """
        #include <stdlib.h>
        static void *held[4096];
        static void *descend(unsigned path, int depth) {
            if (!depth) return malloc(64);
            if (path & 1) return descend(path / 2, depth - 1);
            return descend(path >> 1, depth - 1);
        }
        int main(int count, char **words) {
            for (int i = atoi(words[1]); i > 0; i--) {
                free(held[i % 4096]);
                held[i % 4096] = descend(rand(), 10);
            }
        }"""
    program = bench.scratch / "churn"
    subprocess.run(["cc", "-g", "-xc", "-", "-o", program], input=source, text=True, check=True)
    run(["heaptrack", "-o", bench.scratch / "heap", program, str(allocations)])
    [file] = bench.scratch.glob("heap.*")
    beside(bench, "heaptrack", file, "heaptrack_print", ["heaptrack_print", file])


FORMATS: dict[str, Callable[[Bench], None]] = {
    "pstats": python_profile,
    "gprof": gprof,
    "heaptrack": heaptrack,
    "v8": v8,
    "speedscope": speedscope,
    "trace-event": trace_event,
    "jfr": jfr,
    "llvm-instr": llvm_instr,
    "llvm-sample": llvm_sample,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=list(FORMATS))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--profdb", type=Path, default=ROOT / "build/profdb")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.profdb.resolve(), [], Path(scratch), options.rounds)
        bench.heading("Format", "File", "`ingest`", "profdb reads it", "The tool's reader")
        for name in options.formats:
            FORMATS[name](bench)
    return 1 if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main())
