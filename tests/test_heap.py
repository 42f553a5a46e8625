"""Heap profiles: Massif, DHAT and heaptrack."""
import json
import random
import re
import shutil
import subprocess
from collections import Counter

import pytest

from conftest import DATA

HEAP = DATA / "heap"
FILES = {"massif": HEAP / "massif.out", "dhat": HEAP / "dhat.out",
         "heaptrack": HEAP / "heaptrack.txt"}
# By the source of shop.c.
SHOP = {
    "peak": {"remember": 1000, "load_stock": 200000, "make_table": 40000},
    "alloc": {"scratch": 250000, "remember": 1000, "load_stock": 200000, "make_table": 160000},
    "allocations": {"scratch": 5, "remember": 1, "load_stock": 1, "make_table": 2},
    "leaked": {"remember": 1000},
}
CALLGRIND = ("# callgrind format\nevents: Ir\n"
             "fn=main\n1 10\ncfn=work\ncalls=1 2\n1 90\nfn=work\n2 90\n")
real_tools = pytest.mark.skipif(not all(map(shutil.which, ["cc", "valgrind", "heaptrack"])),
                                reason="needs cc, valgrind and heaptrack")


def costs(profdb, runs, metric="peak", column="self"):
    return {row["function"]: row[column]
            for row in profdb.rows("top", runs, "--metric", metric) if row[column]}


def total(profdb, metric="peak"):
    return profdb.rows("runs", "latest", "--metric", metric)[0]["total"]


def massif(*snapshots):
    """Each is a size, or a size, a kind of tree and the lines under its root."""
    text = "desc: (none)\ncmd: ./prog 'two\nlines'\ntime_unit: i\n"
    for number, snapshot in enumerate(snapshots):
        size, kind, *lines = (snapshot, "empty") if isinstance(snapshot, int) else snapshot
        text += (f"#-----------\nsnapshot={number}\n#-----------\ntime={number}\n"
                 f"mem_heap_B={size}\nmem_heap_extra_B=8\nmem_stacks_B=0\nheap_tree={kind}\n")
        if lines:
            children = sum(line.startswith(" n") for line in lines)
            text += "\n".join([f"n{children}: {size} (heap allocation functions)", *lines, ""])
    return text


def heaptrack(names, records):
    """Each name is an instruction, and a stack of that one frame. Both count from 1."""
    lines = ["v 10400 3", "X ./prog 'two", "+ lines'", "I 1000 1"]
    for number, name in enumerate(names, 1):
        lines += [f"s {len(name):x} {name}", f"i {number:x} 0 {number:x}", f"t {number:x} 0"]
    return "\n".join([*lines, *records, f"# strings: {len(names)}", f"# ips: {len(names)}", ""])


@pytest.mark.parametrize("tool, metric", [("massif", "peak"), *(
    (tool, metric) for tool in ("dhat", "heaptrack") for metric in SHOP)])
def test_the_figures_are_those_of_the_source(profdb, tool, metric):
    profdb.run("ingest", FILES[tool])
    assert [(run["format"], run["kind"], run["metric"]) for run in profdb.rows("runs")] == [
        (tool, "exact", "peak")]
    own = costs(profdb, "latest", metric)
    assert total(profdb, metric) == sum(own.values())
    assert {name: cost for name, cost in own.items() if "libstdc++" not in name} == SHOP[metric]
    assert costs(profdb, "latest", metric, "inclusive")["main"] == sum(SHOP[metric].values())


def record(profdb, tool, name, *flags):
    subprocess.run(["cc", "-g", *flags, HEAP / "shop.c", "-o", profdb.folder / "shop"], check=True)
    (profdb.folder / name).mkdir()
    command = (["heaptrack", "-o", f"{name}/heap"] if tool == "heaptrack" else
               ["valgrind", f"--tool={tool}", f"--{tool}-out-file={name}/heap"])
    subprocess.run([*command, "./shop"], cwd=profdb.folder, check=True, capture_output=True)
    profdb.run("ingest", "--name", name, f"./{name}")


def blamed(profdb, *arguments):
    rows = profdb.rows("diff", *arguments, "--fail", status=3)["functions"]
    return [row["function"] for row in rows if row["verdict"] == "regressed"]


@real_tools
@pytest.mark.parametrize("tool", FILES)
def test_a_planted_peak_or_leak_fails_the_gate_and_is_named(profdb, tool):
    record(profdb, tool, "base")
    record(profdb, tool, "again")
    record(profdb, tool, "larger", "-DSTOCK=300000")
    profdb.run("diff", "base", "again", "--fail")
    assert blamed(profdb, "base", "larger") == ["load_stock"]
    if tool != "massif":
        record(profdb, tool, "leaky", "-DLEAK=1500")
        profdb.run("diff", "base", "larger", "--fail", "--metric", "leaked")
        assert blamed(profdb, "base", "leaky", "--metric", "leaked") == ["remember"]


@real_tools
@pytest.mark.parametrize("metric", ["peak", "allocations", "leaked"])
def test_heaptrack_print_agrees(profdb, metric):
    record(profdb, "heaptrack", "run")
    subprocess.run(["heaptrack_print", *(profdb.folder / "run").iterdir(), "-F", "stacks",
                    "--disable-builtin-suppressions", "--flamegraph-cost-type", metric],
                   cwd=profdb.folder, check=True, capture_output=True)
    theirs = Counter()
    for leaf, cost in re.findall(r"(?m)(\w+)[^;]*; (\d+)$", (profdb.folder / "stacks").read_text()):
        theirs["[unknown]" if leaf.startswith("0x") else leaf] += int(cost)
    assert {name.split()[0]: cost for name, cost in costs(profdb, "run", metric).items()} == +theirs


@pytest.mark.parametrize("seed", range(5))
def test_one_pass_finds_what_each_stack_held_at_the_first_peak(profdb, seed):
    chance, names = random.Random(seed), "fgh"
    kinds = [(size, stack) for size in (8, 16) for stack in range(len(names))]
    records = [f"a {size:x} {stack + 1}" for size, stack in kinds]
    live, held, peak = [], Counter(), Counter()
    for _ in range(300):
        frees = live and chance.random() < 0.5
        if not frees:
            live.append(chance.randrange(len(kinds)))
        kind = live.pop(chance.randrange(len(live))) if frees else live[-1]
        records.append(f"{'-' if frees else '+'} {kind}")
        size, stack = kinds[kind]
        held[names[stack]] += -size if frees else size
        peak = +held if held.total() > peak.total() else peak
    file = profdb.write("heap", heaptrack(names, records))
    assert (costs(profdb, file), costs(profdb, file, "leaked")) == (peak, +held)


def test_inlined_functions_lie_under_their_host_and_operator_new_is_left_out(profdb):
    file = profdb.write(
        "heap", "v 10100 2\ns a.cc\ns inner\ns host\ns operator new(unsigned long)\n"
                "i 10 0 2 1 5 3 1 9\ni 20 0 4\nt 1 0\nt 2 1\na 40 2\na 1 0\n+ 0\n+ 1\n"
                "# strings: 4\n# ips: 2\n")
    assert sorted(profdb.run("export", file, "--to", "folded").stdout.splitlines()) == [
        "[unknown] 1", "host;inner 64"]


@pytest.mark.parametrize("label, function, file", [
    ("f(int (*)(char)) const (a (copy).cc:7)", "f(int (*)(char)) const", "a (copy).cc"),
    ("g(int) (in /opt/a (old)/libg.so)", "g(int)", None),
    ("??? (in /lib/libz.so.1)", "[unknown] in libz.so.1", None),
    ("(below main) (start.c:3)", "(below main)", "start.c"),
    ("???", "[unknown]", None)])
def test_valgrinds_frames_are_read_from_the_right(profdb, label, function, file):
    point = {"tb": 9, "tbk": 1, "gb": 9, "eb": 0, "fs": [1, 2, 3]}
    frames = ["[root]", "0x1: calloc@@GLIBC_2.2.5 (in /lib/libc.so)", "0x2: calloc (rtld.h:44)"]
    content = {"dhatFileVersion": 2, "mode": "heap", "pps": [point],
               "ftbl": [*frames, f"0x4A: {label}"]}
    [row] = profdb.rows("top", profdb.write("heap", json.dumps(content)))
    assert (row["function"], row["file"], row["self"]) == (function, file, 9)


def test_what_is_below_massifs_threshold_is_no_function(profdb):
    profdb.run("ingest", profdb.write("heap", massif((
        1000, "peak", " n2: 990 0x1: f (a.c:1)", "  n0: 985 0x2: main (a.c:2)",
        "  n0: 5 in 1 place, below massif's threshold (1.00%)",
        " n0: 10 in 3 places, all below massif's threshold (1.00%)"))))
    assert total(profdb) == 1000
    assert costs(profdb, "latest", column="inclusive") == {"f": 990, "main": 985}


EARLY = (1000, "peak", " n0: 1000 0x1: early (a.c:1)")


@pytest.mark.parametrize("snapshots, functions", [
    ([0, 90000], {"[unknown]": 90000}),
    ([EARLY, 0, 90000], {"[unknown]": 90000}),
    ([EARLY, (90000, "detailed", " n0: 90000 0x2: late (a.c:2)")], {"late": 90000})])
def test_a_peak_that_massif_missed_is_its_largest_snapshot(profdb, snapshots, functions):
    said = profdb.run("ingest", profdb.write("heap", massif(*snapshots))).stderr
    assert "marked no peak this high" in said
    assert (total(profdb), costs(profdb, "latest")) == (90000, functions)


@pytest.mark.parametrize("tool, old, new, cause", [
    ("massif", "mem_heap_B=241000", "mem_heap_B=many", "expected mem_heap_B= and a count"),
    ("massif", ": 241000 (heap", ": 241001 (heap", "the tree has 241001 bytes"),
    ("massif", " n1: 200000", " n1: 900000", "more bytes than are left"),
    ("massif", " n1: 200000", "   n1: 200000", "expected a node at depth 1"),
    ("massif", " n1: 200000 0x", " n1: 200000 ", "is no frame"),
    ("massif", "snapshot=2\n", "snapshot=3\n", "expected snapshot 2"),
    ("dhat", '"dhatFileVersion":2', '"dhatFileVersion":3', "version 3"),
    ("dhat", '{"tb":1000,', '{"tb":-1,', '"tb" is missing, or is no count'),
    ("dhat", '"0x', '"', "is no frame"),
    ("heaptrack", "v 10400 3", "v 10400 4", "format 4"),
    ("heaptrack", "X ./shop", "x 4 shop", "raw data"),
    ("heaptrack", "+ 1\n", "+ ff\n", "defines allocation ff"),
    ("heaptrack", "+ 1\n", "+ 1z\n", "hexadecimal"),
    ("heaptrack", "+ 1\n", "- 1\n", "not held"),
    ("heaptrack", "t 2 1\n", "t 2 2\n", "defines stack 2"),
    ("heaptrack", "s 4 main", "s 5 main", "shorter than its length"),
    ("heaptrack", "# ips: ", "# ips: 1", "this count should be")])
def test_damage_gets_its_file_line_and_cause(profdb, tool, old, new, cause):
    text = FILES[tool].read_text()
    line = text[:text.index(old)].count("\n") + 1
    profdb.write("heap", text.replace(old, new, 1))
    profdb.refuses("ingest", "heap", saying=[f"heap: line {line}: ", cause])
    assert not profdb.db.exists()


@pytest.mark.parametrize("content, cause", [
    ('{"dhatFileVersion":2,"mode":"copy","pps":[{"tb":1,"tbk":1,"fs":[]}],"ftbl":[]}', '"copy"'),
    ('{"dhatFileVersion":2,"mode":"heap","pps":[{"tb":1,"tbk":1,"gb":1,"eb":1,"fs":[1]}],'
     '"ftbl":["[root]"]}', "none of the 1"),
    (heaptrack("f", ["a 7fffffffffffffff 1", "+ 0", "- 0", "+ 0"]), "2^63-1"),
    (heaptrack("f", []) * 2, "more follows"),
    (massif(EARLY) * 2, "expected snapshot=")], ids=range(5))
def test_what_is_not_one_heap_is_refused(profdb, content, cause):
    profdb.refuses("ingest", profdb.write("heap", content), saying=["heap: line ", cause])


@pytest.mark.parametrize("tool", FILES)
def test_line_ends_do_not_change_the_result(profdb, tool):
    saved = profdb.write("heap", FILES[tool].read_text().rstrip().replace("\n", "\r\n"))
    assert costs(profdb, saved) == costs(profdb, FILES[tool]) != {}


@pytest.mark.parametrize("tool", FILES)
def test_a_cut_file_is_refused(profdb, tool):
    text = FILES[tool].read_text()
    for size in range(150, len(text) - 1, len(text) // 40):
        if not text[size:].lstrip().startswith("#-----------\nsnapshot"):
            profdb.refuses("ingest", profdb.write("heap", text[:size]), saying="heap: line ")
    assert not profdb.db.exists()


@pytest.mark.parametrize("other, metric", [
    (CALLGRIND, "instructions"), ("main 10\nmain;work 90\n", "samples")], ids=["flat", "tree"])
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("appends", [False, True])
def test_a_heap_profile_shares_a_run(profdb, other, metric, order, appends):
    files = [profdb.write("other", other), FILES["dhat"]][::order]
    for inputs in [files[:1], files[1:]] if appends else [files]:
        said = profdb.run("ingest", "--name", "run", "--append", *inputs).stderr
    assert ("left out the heap's call tree" in said) == (other == CALLGRIND)
    for by in "line", "file":
        groups = profdb.rows("top", "run", "--metric", "peak", "--by", by)
        assert sum(row["self"] or 0 for row in groups) == total(profdb)
    assert profdb.rows("runs")[0]["metric"] == metric
    assert costs(profdb, "run", metric) == {"main": 10, "work": 90}
    assert costs(profdb, "run") == SHOP["peak"]
    assert profdb.query("SELECT metric, ranked_by FROM totals WHERE metric = 'leaked'") == [
        ("leaked", "peak")]
    profdb.run("tree", "run", status=0 if metric == "samples" else 1)
    profdb.refuses("ingest", "--name", "run", "--append", FILES["massif"], saying="cannot mix")
    profdb.run("verify")


@pytest.mark.parametrize("other", [FILES["massif"], DATA / "llvm" / "ir.proftext",
                                   DATA / "odd" / "yaml-plain" / "in" / "a.yaml"],
                         ids=lambda path: path.name)
def test_another_heap_tool_or_a_compilers_profile_shares_no_run(profdb, other):
    profdb.refuses("ingest", other, FILES["dhat"], saying="cannot mix")
    profdb.refuses("ingest", FILES["dhat"], other, saying="cannot mix")


def test_callers_of_equal_cost_do_not_share_the_blame(profdb):
    base, larger = FILES["heaptrack"], profdb.write(
        "larger", FILES["heaptrack"].read_text().replace("a 9c40 ", "a 29c40 "))
    assert blamed(profdb, base, larger, "--workload", "varies") == ["make_table"]


def dhat(**leaks):
    """Each path, such as `main_setup_note`, allocates 1000 bytes and leaks some of them."""
    names = sorted({name for path in leaks for name in path.split("_")})
    return json.dumps({
        "dhatFileVersion": 2, "mode": "heap", "ftbl": [
            "[root]", *(f"0x{at + 1}0: {name} (a.c:{at + 1})" for at, name in enumerate(names))],
        "pps": [{"tb": 1000, "tbk": 1, "gb": 1000, "gbk": 1, "eb": size, "ebk": int(size > 0),
                 "fs": [names.index(name) + 1 for name in reversed(path.split("_"))]}
                for path, size in leaks.items()]})


@pytest.mark.parametrize("old, new, causes", [
    ({}, {"main_setup_note": 500}, {"note"}),
    ({}, {"main_setup_note": 500, "main_log": 400, "main": 300}, {"note", "log", "main"}),
    ({"main_log": 400}, {"main_setup_note": 500}, {"note"}),
    ({"main_log_wrap": 400}, {"main_setup_note_wrap": 500}, {"note"})])
def test_a_new_leak_is_not_blamed_on_callers_that_had_none(profdb, old, new, causes):
    base = profdb.write("base", dhat(**old, **dict.fromkeys(new, 0)))
    leaky = profdb.write("leaky", dhat(**old, **new))
    rows = profdb.rows("diff", base, leaky, "--fail", "--allow", "leaked=0", status=3)["functions"]
    assert {row["cause"] for row in rows if row["verdict"] == "regressed"} == causes
