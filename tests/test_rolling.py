"""One profile from the nights of several builds."""
import re

import pytest
import yaml

import test_llvm_bolt
from bolt import yaml_text
from conftest import DATA
from test_llvm_bolt import OPTIMIZATIONS, RUNTIME, call

ROLLING = ["export", "..latest", "--half-life", "1", "--on-conflict", "newest"]


def function(name, fid, digest, entries, callee=None):
    calls = [{"off": 0, "fid": callee, "cnt": entries}] if callee else []
    return {"name": name, "fid": fid, "hash": digest, "exec": entries, "nblocks": 1,
            "blocks": [{"bid": 0, "insns": 1, "calls": calls}]}


def by_name(text):
    return {entry["name"]: entry for entry in yaml.safe_load(text)["functions"]}


def test_old_counts_follow_a_function_to_its_new_fid(profdb):
    builds = [[function("main", 1, 10, 40, 2), function("work", 2, 20, 40),
               function("edited", 3, 30, 60), function("gone", 4, 40, 20)],
              [function("edited", 1, 31, 5), function("main", 2, 10, 5, 3),
               function("work", 3, 20, 5)]]
    for day, functions in enumerate(builds, 1):
        profdb.run("ingest", "-", "--name", f"2026-03-0{day}",
                   stdin=yaml_text(functions, binary_build_id=f"b{day}"))
    profdb.refuses(*ROLLING[:-2], saying="--on-conflict")
    result = profdb.run(*ROLLING)
    found = by_name(result.stdout)
    assert {name: (f["fid"], f["hash"], f["exec"]) for name, f in found.items()} == {
        "edited": (1, 31, 35), "main": (2, 10, 25), "work": (3, 20, 25)}
    assert [(c["fid"], c["cnt"]) for c in found["main"]["blocks"][0]["calls"]] == [(3, 25)]
    # Of 200 / 2 + 20 counts, 60 / 2 are of `edited` and 20 / 2 of `gone`.
    assert ("added 66.7%, rescaled 25% (1 edited function, most from edited) and dropped 8.33% "
            "(1 missing function, most from gone)") in result.stderr


def write_builds(profdb, *builds, **header):
    return [profdb.write(f"builds/{i}", yaml_text(functions, binary_build_id=f"b{i}", **header))
            for i, functions in enumerate(builds)]


def roll(profdb, *builds, **header):
    files = write_builds(profdb, *builds, **header)
    merged = profdb.run("merge", "--on-conflict", "newest", *files).stdout
    return yaml.safe_load(merged)["functions"]


def entries_of(functions):
    return [entry["exec"] for entry in functions]


def calls_of(entry):
    """PyYAML reads the key `off` as False."""
    return [(call[False], call["fid"], call["cnt"])
            for block in entry["blocks"] for call in block.get("calls", [])]


def with_blocks(entry, *blocks):
    return {**entry, "nblocks": 9, "blocks": [{"insns": 1, **block} for block in blocks]}


def calling(bid, digest, *calls):
    return {"bid": bid, "hash": digest,
            "calls": [{"off": offset, "fid": fid, "cnt": count} for offset, fid, count in calls]}


@pytest.fixture(autouse=True)
def folder_of_builds(profdb):
    (profdb.folder / "builds").mkdir()


def test_block_hashes_are_the_newest_and_do_not_part_shapes(profdb):
    rolled, = roll(profdb, *(
        [with_blocks(function("f", fid, 7, n), {"bid": 0, "hash": n, "exec": n})]
        for fid, n in [(1, 30), (2, 4)]))
    assert (rolled["fid"], rolled["blocks"]) == (2, [{"bid": 0, "insns": 1, "hash": 4, "exec": 34}])


def test_calls_into_and_out_of_an_edited_function_agree_with_it(profdb):
    rolled = roll(profdb, *([function("main", 1, 1, n, 2), function("edited", 2, digest, n, 3),
                             function("leaf", 3, 3, n)] for digest, n in [(5, 60), (6, 7), (6, 3)]))
    assert entries_of(rolled) == [70, 70, 70]
    assert list(map(calls_of, rolled)) == [[(0, 2, 70)], [(0, 3, 70)], []]


def test_code_that_moved_into_new_functions_keeps_its_weight(profdb):
    rolled = roll(profdb, [function("main", 1, 1, 60)],
                  [function("inner", 1, 3, 10), function("outer", 2, 4, 10, 1),
                   function("main", 3, 2, 10, 2), function("unrelated", 4, 5, 10)])
    assert entries_of(rolled) == [70, 70, 70, 10]


def test_a_renamed_function_keeps_its_weight(profdb):
    rolled = roll(profdb, *([function("main", 1, 1, n, 2), function(name, 2, 2, n)]
                            for name, n in [("before", 60), ("after", 10)]))
    assert (entries_of(rolled), calls_of(rolled[0])) == ([70, 70], [(0, 2, 70)])


def test_calls_to_a_function_that_did_not_run_go_to_no_other(profdb):
    rolled = roll(profdb, [function("main", 1, 1, 60, 3), function("one", 2, 2, 5),
                           function("other", 3, 3, 60)],
                  [function("main", 1, 1, 10, 2), function("one", 2, 2, 10)])
    assert (entries_of(rolled), calls_of(rolled[0])) == ([70, 15], [(0, 0, 60), (0, 2, 10)])


@pytest.mark.parametrize("start, unseen", [(0x20, [(4, 2, 5)]), (0x23, [])])
def test_calls_follow_their_instructions(profdb, start, unseen):
    """A call that the newest build never made stays only if no block has shifted."""
    leaf = function("leaf", 2, 2, 1)
    old = with_blocks(function("f", 1, 1, 6), calling(0, 0x10000, (3, 2, 6), (8, 2, 7)),
                      calling(1, 0x20), calling(2, 0x30, (4, 2, 5)))
    new = with_blocks(function("f", 1, 1, 1), calling(0, 0x20000, (8, 2, 1), (13, 2, 1)),
                      calling(1, start))
    assert calls_of(roll(profdb, [old, leaf], [new, leaf])[0]) == [(8, 2, 7), (13, 2, 8), *unseen]


def test_samples_are_rescaled_by_their_number(profdb):
    rolled, = roll(profdb, [with_blocks(function("f", 1, 1, 10), {"bid": 0, "events": 90})],
                   [with_blocks(function("f", 1, 2, 5), {"bid": 0, "events": 5},
                                {"bid": 1, "events": 15})], profile_flags=["sample"])
    assert [block["events"] for block in rolled["blocks"]] == [25, 75]


def test_namesakes_are_told_apart_by_their_shapes(profdb):
    rolled = roll(profdb, [function("f", 1, 1, 100), function("f", 2, 2, 20)],
                  [function("f", 1, 3, 2), function("f", 2, 1, 1)])
    assert [(entry["hash"], entry["exec"]) for entry in rolled] == [(3, 22), (1, 101)]


def test_pseudo_probes_are_those_of_the_newest_build(profdb):
    rolled, = roll(profdb, *(
        [with_blocks(function("f", 1, 1, 1), {"bid": i, "probes": [{"blx": 1}]})] for i in (0, 1)))
    assert ["probes" in block for block in rolled["blocks"]] == [False, True]


def test_a_rescaled_count_that_overflows_is_refused(profdb):
    files = write_builds(profdb, [function("f", 1, 1, 2**40)],
                         [with_blocks(function("f", 1, 2, 1), {"bid": 0, "exec": 2**40})])
    profdb.refuses("merge", "--on-conflict", "newest", *files, saying="2^63")


def test_a_stored_run_holds_only_what_was_measured(profdb):
    write_builds(profdb, [function("f", 1, 1, 60), function("gone", 2, 2, 9)],
                 [function("f", 1, 3, 10)])
    assert "left out 87.3%" in profdb.run("ingest", "builds", "--on-conflict", "newest").stderr
    assert {row["function"]: row["self"] for row in profdb.rows("top", "--metric", "calls")} == {
        "f": 70, "gone": 9}
    assert by_name(profdb.run("export").stdout)["f"]["exec"] == 10
    from_files = profdb.run("export", "./builds", "--on-conflict", "newest").stdout
    assert by_name(from_files)["f"]["exec"] == 70


def test_counts_are_rounded_once(profdb):
    for night in range(5):
        profdb.run("ingest", "-", "--name", f"n{night}", stdin=yaml_text(
            [function("f", night + 1, 7, 1)], binary_build_id=f"b{night}"))
    profdb.run("set", "faint", "*", "--weight", "0.4")
    exported = profdb.run("export", "@faint", "--on-conflict", "newest").stdout
    assert by_name(exported)["f"]["exec"] == 2


def build_and_profile(profdb, name, source):
    program, instrumented, counts = (profdb.folder / f"{name}.{ending}"
                                     for ending in ("exe", "instrumented", "fdata"))
    call("cc", "-O1", "-fno-toplevel-reorder", "-Wl,--emit-relocs,--build-id",
         profdb.write("p.c", source), "-o", program)
    call("llvm-bolt-22", program, "--instrument", "-o", instrumented,
         f"--runtime-instrumentation-lib={RUNTIME}", f"--instrumentation-file={counts}")
    call(instrumented, "100")
    profile = profdb.folder / f"{name}.yaml"
    call("llvm-bolt-22", program, "--data", counts, "-o", "/dev/null", "-w", profile)
    profdb.run("ingest", profile, "--build", name)
    return program, profile


@pytest.mark.skipif(*test_llvm_bolt.pytestmark.args, **test_llvm_bolt.pytestmark.kwargs)
def test_llvm_bolt_finds_no_stale_function(profdb):
    source = (DATA / "bolt" / "collatz.c").read_text()
    edited = source.replace("return 3 * n + 1;", 'if (n == 27)\nputs("27");\nreturn 3 * n + 1;')
    edited = edited.replace("\nAPART static", "\nint added(int n) { return n; }\nAPART static", 1)
    # A longer operand moves a call, and leaves the hash of its function as it was.
    zeros = "long zeros[99], *volatile far = zeros;\n"
    source = zeros + source.replace("halve(n);", "halve(n + far[1]);")
    edited = zeros + edited.replace("halve(n);", "halve(n + far[90]);")
    build_and_profile(profdb, "2026-03-01", source.replace("halve", "halved"))
    _, old = build_and_profile(profdb, "2026-03-02", source)
    program, new = build_and_profile(profdb, "2026-03-03", edited)
    assert "triple" in profdb.run(*ROLLING, "-o", "week.yaml").stderr
    week, optimized = profdb.folder / "week.yaml", profdb.folder / "optimized"

    def complaints(profile):
        said = call("sh", "-c", '"$@" 2>&1', "sh", "llvm-bolt-22", program, "--data", profile,
                    "-o", optimized, "-v=1", *OPTIMIZATIONS)
        return re.findall(r"(?m)^.*(?:(?<! 0 )stale|mismatch|profile ignored).*", said)

    assert complaints(old) != []
    assert complaints(week) == []
    assert call(optimized, "100") == call(program, "100")

    before, now, rolled = (by_name(path.read_text()) for path in (old, new, week))
    steps = next(name for name in now if name.startswith("steps"))
    assert before[steps]["hash"] == now[steps]["hash"]
    offsets = [[call[0] for call in calls_of(night[steps])] for night in (before, now, rolled)]
    assert offsets[0] != offsets[1] == offsets[2]
    halve = next(name for name in now if name.startswith("halve"))
    assert before[halve]["fid"] != now[halve]["fid"] == rolled[halve]["fid"]
    for name in now:
        assert rolled[name]["exec"] == pytest.approx(1.75 * now[name]["exec"], abs=1), name
