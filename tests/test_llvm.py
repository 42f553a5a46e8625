"""LLVM's instrumented and sampled profiles, against llvm-profdata and clang."""
import re
import shutil
import subprocess
from collections import Counter

import pytest

from conftest import DATA

LLVM = DATA / "llvm"
needs_llvm = pytest.mark.skipif(
    not (shutil.which("llvm-profdata-19") and shutil.which("clang++-19")),
    reason="needs the packages llvm-19 and clang-19")


def call(*command, harmless="", **options):
    result = subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
    assert (result.returncode, re.sub(harmless, "", result.stderr)) == (0, "")
    return result.stdout


def llvm_merge(paths, weights):
    kind = "--sample" if paths[0].suffix == ".prof" else "--instr"
    # Its text reader lends a bitmap to the functions that follow, and then warns of their sizes.
    return call("llvm-profdata-19", "merge", kind, "--text", "-j=1", "-o", "-",
                *weighted(paths, weights), harmless=".*bitmap size mismatch.*\n")


def weighted(paths, weights):
    return [f"--weighted-input={weight},{path}" for path, weight in zip(paths, weights)]


def ingest_nightly(profdb, paths):
    for day, path in enumerate(paths, 1):
        profdb.run("ingest", "--name", f"night{day}", "--time", f"2026-01-{day:02}", path)


def costs(profdb, metric, column="self"):
    return dict(profdb.query(
        f"SELECT symbol, {column} FROM costs JOIN functions f ON f.id = function_id "
        f"WHERE metric = '{metric}';"))


SUMS = ["ir.proftext", "ir.proftext ir-longer.proftext ir-edited.proftext",
        "fe-shorter.proftext fe.proftext", "ir.proftext cs.proftext",
        "temporal.proftext temporal.proftext", "lines.prof lines-again.prof",
        "probes.prof probes.prof", "contexts.prof contexts.prof"]


@needs_llvm
@pytest.mark.parametrize("names", SUMS)
def test_merge_and_export_give_the_bytes_of_llvm_profdata(profdb, names):
    paths, weights = [LLVM / name for name in names.split()], [3, 1, 7]
    plain, heavy = llvm_merge(paths, [1, 1, 1]), llvm_merge(paths, weights)
    assert profdb.run("merge", *paths).stdout == plain
    assert profdb.run("merge", *weighted(paths, weights)).stdout == heavy
    ingest_nightly(profdb, paths)
    assert profdb.run("export", "*").stdout == plain
    profdb.run("set", "mix", "*")
    for run, weight in enumerate(weights, 1):
        profdb.query(f"UPDATE run_sets SET weight = {weight} WHERE run_id = {run};")
    assert profdb.run("export", "@mix").stdout == heavy
    profdb.run("verify")


@needs_llvm
@pytest.mark.parametrize("name", ["ir", "fe", "temporal"])
def test_counts_and_calls_are_those_of_llvm_profdata(profdb, name):
    path = LLVM / f"{name}.proftext"
    shown = re.findall(r"  (\S+):\n.*\n.*\n(?: +Function count: (\d+)\n)? +Block counts: \[(.*)\]",
                       call("llvm-profdata-19", "show", "--all-functions", "--counts", path))
    counters = {symbol: [int(count) for count in re.findall(r"\d+", f"{first} {rest}")]
                for symbol, first, rest in shown}
    profdb.run("ingest", path)
    assert len(counters) > 6
    assert costs(profdb, "count") == {symbol: sum(all) for symbol, all in counters.items()}
    assert costs(profdb, "calls") == (
        {} if name == "ir" else {symbol: all[0] for symbol, all in counters.items()})


@needs_llvm
def test_samples_are_the_totals_of_llvm_profdata(profdb):
    shown = call("llvm-profdata-19", "show", "--sample", LLVM / "lines.prof")
    own, inclusive, path = Counter(), Counter(), []
    for indent, name, total in re.findall(
            r"^( *)(?:Function|[\d.]+: inlined callee): (\S+): (\d+),", shown, re.M):
        path = [(depth, caller) for depth, caller in path if depth < len(indent)]
        own[name] += int(total)
        inclusive[name] += int(total) * all(caller != name for _, caller in path)
        if path:
            own[path[-1][1]] -= int(total)
        path.append((len(indent), name))
    profdb.run("ingest", LLVM / "lines.prof")
    assert own["_ZL3mixii"] > 0
    assert costs(profdb, "samples") == own
    assert costs(profdb, "samples", "inclusive") == inclusive


def test_contexts_are_stacks(profdb):
    profdb.run("ingest", LLVM / "contexts.prof")
    assert costs(profdb, "samples") == {"main": 10, "parse": 57, "next": 20}
    assert costs(profdb, "samples", "inclusive") == {"main": 87, "parse": 77, "next": 20}


@pytest.mark.parametrize("name", ["ir.proftext", "fe.proftext"])
def test_a_local_function_is_named_without_its_file(profdb, name):
    profdb.run("ingest", LLVM / name)
    assert profdb.query("SELECT name, file FROM functions WHERE symbol LIKE '%twice%';") == [
        ("twice(int)", "app.cc")]


@pytest.mark.parametrize("base, new", [("ir.proftext", "ir-edited.proftext"),
                                       ("fe.proftext", "fe-edited.proftext"),
                                       ("probes.prof", "probes-edited.prof")])
def test_diff_says_whose_hash_changed(profdb, base, new):
    answer = profdb.rows("diff", LLVM / base, LLVM / new, "--all")
    assert [row["function"] for row in answer["functions"] if row["edited"]] == ["main"]


def test_a_small_hash_tells_an_edit_but_no_rename(profdb):
    base = profdb.write("base", "main\n0\n1\n900\nold\n24\n1\n50\n")
    new = profdb.write("new", "main\n1\n1\n900\nnew\n24\n1\n50\n")
    rows = profdb.rows("diff", base, new, "--all")["functions"]
    assert {row["function"]: row["edited"] for row in rows} == {"main": 1, "old": None, "new": None}


@needs_llvm
@pytest.mark.parametrize("policy", ["refuse", "newest"])
@pytest.mark.parametrize("names, flags", [
    ("ir.proftext ir-longer.proftext ir-edited.proftext",
     "-DEDITED -fprofile-use=rolling.profdata -mllvm -enable-vtable-value-profiling "
     "-mllvm -pgo-warn-missing-function"),
    ("fe.proftext fe-edited.proftext",
     "-DEDITED -fprofile-instr-use=rolling.profdata -Wprofile-instr-missing"),
    ("lines.prof lines-again.prof", "-g -fdebug-info-for-profiling -fprofile-sample-use=rolling"),
    ("probes.prof probes.prof", "-g -fpseudo-probe-for-profiling -fprofile-sample-use=rolling")])
def test_clang_uses_a_rolling_profile_without_a_warning(profdb, names, flags, policy):
    ingest_nightly(profdb, [LLVM / name for name in names.split()])
    profdb.run("export", "*", "--half-life", "3", "--on-conflict", policy, "-o", "rolling")
    if "profdata" in flags:
        call("llvm-profdata-19", "merge", "rolling", "-o", "rolling.profdata", cwd=profdb.folder)
    shutil.copy(LLVM / "app.cc", profdb.folder)
    code = call("clang++-19", "-O2", "-S", "-emit-llvm", "-o", "-", *flags.split(), "app.cc",
                cwd=profdb.folder)
    assert "function_entry_count" in code and "branch_weights" in code


def numbers(text):
    return " ".join(line for line in text.splitlines() if line and not line.startswith("#"))


def test_policies_choose_among_versions(profdb):
    old = profdb.write("old", "f\n1\n2\n30\n900\ngone\n1\n1\n4\n")
    new = profdb.write("new", "f\n2\n2\n10\n5\n")
    for policy, kept in [("refuse", "f 1 2 30 900 f 2 2 10 5"), ("hottest", "f 1 2 30 900"),
                         ("newest", "f 2 2 40 20")]:
        result = profdb.run("merge", "--on-conflict", policy, old, new)
        assert numbers(result.stdout) == kept + " gone 1 1 4"
        assert ("left out 1" in result.stderr) == (policy != "refuse")


def test_show_lists_the_counters_of_each_version(profdb):
    ingest_nightly(profdb, [profdb.write("one", "f\n1\n2\n10\n30\ng\n1\n1\n4\n"),
                            profdb.write("two", "f\n1\n2\n5\n50\nf\n2\n1\n5\n")])
    for _ in "plain", "archived":
        rows = profdb.rows("show", "f", "*")["blocks"]
        assert [(row["location"], row["count"], row["count_pct"]) for row in rows] == [
            ("counter 1", 80, 80), ("counter 0", 15, 15), ("counter 0", 5, 5)]
        profdb.run("archive", "--keep-last", "1")


def test_counters_from_before_and_after_inlining_are_no_versions(profdb):
    paths = LLVM / "ir.proftext", LLVM / "cs.proftext"
    assert (profdb.run("merge", "--on-conflict", "newest", *paths).stdout ==
            profdb.run("merge", *paths).stdout)


# As llvm-profdata 22 writes it.
VTABLES = "".join(line + " " * ("vtables" in line) + "\n" for line in """\
main:{1}00:{1}
 1: {2} f:{2}
 1: vtables _ZTV1A:{1} _ZTV1Z:{2}
 2.1: {2}
 2.1: vtables _ZTV1Q:{1}
 5: g:{1}0
  1: {1}
  1: vtables _ZTV1D:{1}
  2: h:{1}
   1: {1}
  2: vtables _ZTV1E:{2}
 5: h:{1}
  1: {1}
 5: vtables _ZTV1A:{1} _ZTV1B:{2}
 6: h:{1}
  1: {1}""".splitlines())


def test_vtables_are_weighted_and_written_back(profdb):
    path = profdb.write("a.prof", VTABLES.format(0, 1, 2))
    assert profdb.run("merge", *weighted([path, path], [1, 2])).stdout == VTABLES.format(0, 3, 6)
    profdb.run("ingest", path)
    assert profdb.run("export").stdout == VTABLES.format(0, 1, 2)
    assert costs(profdb, "samples") == {"main": 88, "g": 9, "h": 3}
    profdb.run("verify")


def test_the_vtables_of_each_place_are_written_once(profdb):
    path = profdb.write("a.prof", "f:9:0\n 2: vtables B:1 A:2\n 1: vtables C:3\n 2: 4\n"
                                  " 2: g:5\n  1: 5\n !Flat\n")
    assert profdb.run("merge", path).stdout == (
        "f:9:0\n 2: 4\n 2: vtables A:2 B:1 \n 1: vtables C:3 \n 2: g:5\n  1: 5\n")


def test_numbered_symbols_stay_apart(profdb):
    ingest_nightly(profdb, [profdb.write(f"{n}.prof", f"f.llvm.{n}:{n}:0\n 1: {n}\n")
                            for n in (1, 2)])
    assert profdb.run("export", "*").stdout == "f.llvm.2:2:0\n 1: 2\nf.llvm.1:1:0\n 1: 1\n"


@pytest.mark.parametrize("one, other, cause", [
    ("ir.proftext", "fe.proftext", "front-end"),
    ("ir.proftext", "temporal.proftext", "entry_first"),
    ("ir.proftext", "lines.prof", "cannot mix formats"), ("lines.prof", "probes.prof", "probe"),
    ("lines.prof", "contexts.prof", "context"),
    ("probes.prof", "probes-edited.prof", "main has different checksums")])
def test_what_does_not_add_up_is_refused(profdb, one, other, cause):
    profdb.refuses("merge", LLVM / one, LLVM / other, saying=cause)
    profdb.run("ingest", "--name", "run", LLVM / one)
    profdb.refuses("ingest", "--name", "run", "--append", LLVM / other, saying=cause)


@pytest.mark.parametrize("text, phrases", [
    (":ir\nf\n1\n2\n5\n", ["line 5", "cut short", "a counter"]),
    (":ir\nf\n1\n1\n5", ["line 5", "cut short"]),
    (":ir\nf\n1\n1\nx\n", ["line 5", "expected a counter"]),
    (":ir\nf\n1\n1\n18446744073709551613\n", ["line 5", "limit"]),
    (":ir\n:novel\n", ["line 2", ":novel"]),
    (":ir\nf\n1\n1\n5\n1\n0\n1\n1\ng\n", ["line 10", "VALUE:COUNT"]),
    (":ir\nf\n1\n1\n5\nf\n1\n2\n5\n6\n", ["function f", "numbers of counters"]),
    (":ir\n" + "f\n1\n1\n9223372036854775807\n" * 2, ["overflow in function f"]),
    ("f:5:0\n 1: 5\n 2: 1", ["line 3", "cut short"]),
    ("f:5:0\n 1: 5 g\n", ["line 2", "CALLEE:CALLS"]),
    ("f:5:0\n 1: 5\n 1: vtables A\n", ["line 3", "VTABLE:COUNT"]),
    ("f:5:0\n 1: 5\n !Novel: 1\n", ["line 3", "!Novel"]),
    ("f:5:0\n 1: 5\n[f:1 @ g]:1:0\n", ["line 3", "context"])])
def test_damage_is_refused_with_its_place(profdb, text, phrases):
    profdb.refuses("ingest", profdb.write("bad", text), saying=phrases)
    assert not profdb.db.exists() or profdb.query("SELECT * FROM runs;") == []


def test_weights_must_be_whole_and_apply_to_bolt_too(profdb):
    path = profdb.write("a.fdata", "1 f 0 1 g 0 1 5\n")
    assert profdb.run("merge", path, f"-weighted-input=3,{path}").stdout == "1 f 0 1 g 0 4 20\n"
    for weight in "0", "1.5", "":
        profdb.refuses("merge", f"--weighted-input={weight},{path}", saying="WEIGHT,FILE")


def test_only_whole_runs_of_the_format_are_exported(profdb):
    profdb.run("ingest", LLVM / "lines.prof")
    profdb.refuses("export", "--to", "llvm-instr", saying="cannot write")
    profdb.refuses("export", "--focus", "main", saying="scope")


def test_upkeep_knows_the_records(profdb):
    ingest_nightly(profdb, [LLVM / "ir.proftext"] * 3)
    profdb.run("prune", "--keep-last", "2", "--detail-only")
    profdb.run("rm", "night2")
    assert profdb.query("SELECT DISTINCT run_id FROM pgo_records;") == [(3,)]
    profdb.run("verify")
    profdb.query("UPDATE pgo_records SET count = count + 1 WHERE id = 2;")
    assert "not those that were stored" in profdb.run("verify", status=1).stdout


HOT, WARM = 2**64 - 1, 2**64 - 2


def with_first_counter(profdb, name, first):
    return profdb.write(name, f":ir\nf\n1\n1\n5\n\ng\n2\n2\n{first}\n0\n")


@pytest.mark.parametrize("marks", [(HOT, HOT), (WARM, HOT), (HOT, WARM), (WARM, WARM)])
def test_a_pseudo_count_is_kept_and_not_counted(profdb, marks):
    files = [with_first_counter(profdb, *pair) for pair in zip("ab", marks)]
    merged = profdb.run("merge", *files).stdout
    assert f"# Counter Values:\n{max(marks)}\n0\n" in merged
    profdb.run("ingest", "--name", "a", files[0])
    assert [(row["function"], row["self"]) for row in profdb.rows("top") if row["self"]] == [
        ("f", 5)]
    assert f"\n{marks[0]}\n0\n" in profdb.run("export", "a", "--to", "llvm-instr").stdout


def test_a_pseudo_count_is_not_added_to_a_real_one(profdb):
    profdb.refuses("merge", with_first_counter(profdb, "a", HOT),
                   with_first_counter(profdb, "b", 7), saying="function g")
