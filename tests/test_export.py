"""The tools that exports are meant for accept them, and agree with `profdb top`."""
import re
import shutil
import subprocess
from collections import Counter

import pytest

from conftest import DATA, ROOT

TREES = {
    "ghc": DATA / "runtimes/ghc/base.ticks.prof",
    "truffle": DATA / "runtimes/truffle/base.sampler.json",
    "perf": DATA / "native/perf/base.g.txt.zst",
    "pprof": DATA / "native/pprof/base.cpu.pb.gz",
}
GRAPHS = {
    "fdata": ROOT / "examples/nightly/2026-11-16.fdata.zst",
    "yaml": ROOT / "examples/blocks.yaml.zst",
    "swipl": DATA / "runtimes/swipl/base-9.0.4.json",
    "jruby": DATA / "runtimes/jruby/base.json",
    "callgrind": DATA / "native/callgrind/base.callgrind.zst",
    "boltcg": DATA / "native/boltcg/base.dot",
}
PROFILES = TREES | GRAPHS
CALLS = """\
1 main 10 1 steps/1 0 0 9
1 steps/1 10 1 halve/1 0 0 500
1 steps/1 20 1 triple/1 0 0 200
1 triple/1 4 1 steps/1 25 0 200
1 main 20 1 printf@PLT 0 0 1
1 main 30 0 [unknown] 0 0 1
"""


def needs(*programs):
    return pytest.mark.skipif(not all(map(shutil.which, programs)),
                              reason=f"needs {' and '.join(programs)}")


def call(*command):
    """Its output, which must come without a warning."""
    result = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def export(profdb, source, form):
    profdb.run("ingest", source, "--name", "original")
    profdb.run("export", "--to", form, "-o", "exported")
    return profdb.folder / "exported"


def add(pairs):
    sums = Counter()
    for name, cost in pairs:
        sums[name] += cost or 0
    return +sums


def top(profdb, column, run="original"):
    return add((row["function"], row[column]) for row in profdb.rows("top", run))


@pytest.mark.parametrize("form", ["pprof", "folded"])
@pytest.mark.parametrize("source", TREES)
def test_a_tree_reads_back(profdb, source, form):
    profdb.run("ingest", export(profdb, TREES[source], form))
    assert top(profdb, "self", "exported") == top(profdb, "self") != {}
    ours, back = top(profdb, "inclusive"), top(profdb, "inclusive", "exported")
    if (source, form) == ("truffle", "folded"):  # one <module> calls another, and names are all
        assert back.pop("<module>") == sum(top(profdb, "self").values()) < ours.pop("<module>")
    assert back == ours


@pytest.mark.parametrize("source", GRAPHS)
def test_no_stacks_are_invented(profdb, source):
    profdb.run("ingest", export(profdb, GRAPHS[source], "pprof"))
    assert top(profdb, "self", "exported") == top(profdb, "self") != {}
    assert top(profdb, "inclusive", "exported") == {}
    profdb.refuses("export", "original", "--to", "folded", saying="no call tree")


def annotated(path, *options):
    report = call("callgrind_annotate", "--threshold=100", "--auto=no", "--show-percs=no",
                  "--show=" + re.search(r"events: (\w+)", path.read_text())[1], *options, path)
    rows = re.findall(r"(?m)^ *([\d,]+) +[^:\n]*:(.*?)(?: \[\S*\])?$",
                      report.partition("file:function")[2])
    return add((name, int(cost.replace(",", ""))) for cost, name in rows)


@needs("callgrind_annotate")
@pytest.mark.parametrize("source", PROFILES)
def test_callgrind_annotate(profdb, source):
    exported = export(profdb, PROFILES[source], "callgrind")
    assert annotated(exported) == top(profdb, "self") != {}
    if source in TREES:
        assert annotated(exported, "--inclusive=yes") == top(profdb, "inclusive")


@needs("callgrind_annotate")
def test_callgrind_annotate_in_the_source_directory(profdb, monkeypatch):
    source = profdb.write("p.c", "int work() { return 1; }\nint main() { return work(); }\n")
    program = profdb.write("p", "not source\n")
    recorded = profdb.write("recorded", f"""\
# callgrind format
events: Ir
ob={program}
fl=???
fn=start
0 50
cfi={source}
cfn=main
calls=1 2
0 30
fl={source}
fn=main
2 10
cfn=work
calls=1 1
2 20
fn=work
1 20
""")
    exported = export(profdb, recorded, "callgrind")
    monkeypatch.chdir(profdb.folder)
    report = call("callgrind_annotate", "--inclusive=yes", "--show-percs=no", exported)
    assert re.findall(r"(?m)^ *(\d+) +(\S*):work\b", report) == [("20", "p.c")]
    assert re.search(r"(?m)^ *20 +int work", report) and "not source" not in report


@needs("dot")
@pytest.mark.parametrize("source", ["fdata", "swipl", "jruby", "ghc", "perf"])
def test_dot(profdb, source):
    drawing = call("dot", "-Tplain", export(profdb, PROFILES[source], "dot"))
    assert top(profdb, "self").most_common(1)[0][0] in drawing and "\nedge " in drawing


@needs("dot")
def test_names_stay_text_in_dot(profdb):
    exported = export(profdb, profdb.write("odd", 'main;a"]\\N<b>&lt 5\n'), "dot")
    assert ">a&quot;]\\N&lt;b&gt;&amp;lt<" in call("dot", "-Tsvg", exported)


def compile_collatz(profdb, *options):
    program = profdb.folder / "collatz"
    call("cc", "-O1", "-ffunction-sections", *options, DATA / "bolt/collatz.c", "-o", program)
    return program


def layout(program):
    return re.findall(r"(?m) (main|steps|halve|triple)$", call("nm", "-n", program))


@needs("ld.lld")
@pytest.mark.parametrize("form, option, order", [
    ("symbol-order", "symbol", ["steps", "triple", "main", "halve"]),
    ("call-graph-order", "call-graph", ["main", "steps", "halve", "triple"])])
def test_lld(profdb, form, option, order):
    exported = export(profdb, profdb.write("calls", CALLS), form)
    linked = compile_collatz(profdb, "-fuse-ld=lld", f"-Wl,--{option}-ordering-file={exported}")
    assert layout(linked) == order


@needs("llvm-bolt-22")
def test_llvm_bolt(profdb):
    exported = export(profdb, profdb.write("calls", CALLS), "function-order")
    ordered = profdb.folder / "ordered"
    program = compile_collatz(profdb, "-Wl,--emit-relocs")
    call("objcopy", "--strip-symbol=__bss_start", program)  # BOLT can warn of where ld puts it
    log = call("llvm-bolt-22", program, "-o", ordered,
               "--reorder-functions=user", f"--function-order={exported}")
    assert "WARNING" not in log and layout(ordered) == ["steps", "triple", "main", "halve"]


@pytest.mark.parametrize("form", ["symbol-order", "call-graph-order", "function-order"])
def test_an_order_needs_the_binarys_symbols(profdb, form):
    profdb.run("ingest", GRAPHS["jruby"])
    profdb.refuses("export", "--to", form, saying="binary's own symbols")


def test_every_format_is_in_the_help_and_the_docs(profdb):
    message = profdb.refuses("export", "--to", "none", status=2)
    forms = re.findall(r" ([\w-]+),", message.partition("--to takes")[2].splitlines()[0])
    usage = profdb.run("export", "--help").stdout
    page = "".join((ROOT / f"docs/{name}.md").read_text() for name in ("exports", "bolt", "llvm"))
    assert "pprof" in forms
    assert [form for form in forms if f" {form}" not in usage or form not in page] == []


def test_a_name_that_is_not_utf8_is_exported_as_it_is_shown(profdb):
    profdb.run("ingest", "-", stdin=b"1 f\xfe 4 1 f\xfe 8 0 3\n")
    assert b") f\\xFE\n" in profdb.run("export", "--to", "callgrind", binary=True).stdout


@pytest.mark.parametrize("name, remedy", [
    ("graph.dot", "--to dot"), ("x.pb.gz", "--to pprof"), ("week.profdata", "--to profdata")])
def test_a_file_named_after_another_format_is_refused(profdb, name, remedy):
    path = profdb.write("a.fdata", "1 main 4 1 f 0 0 1\n")
    profdb.refuses("export", path, "-o", name, status=2, saying=["fdata", remedy])
    assert not (profdb.folder / name).exists()
    profdb.run("export", path, "-o", name, "--to", "fdata")
    assert "warning" not in profdb.run("export", path, "-o", "b.fdata").stderr
