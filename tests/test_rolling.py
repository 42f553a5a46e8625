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
        "edited": (1, 31, 5), "main": (2, 10, 25), "work": (3, 20, 25)}
    assert [(c["fid"], c["cnt"]) for c in found["main"]["blocks"][0]["calls"]] == [(3, 25)]
    assert "left out 33.3% of the counts" in result.stderr  # 80 / 2 of 200 / 2 + 20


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
    _, old = build_and_profile(profdb, "2026-03-01", source)
    program, new = build_and_profile(profdb, "2026-03-02", edited)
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
    halve = next(name for name in now if name.startswith("halve"))
    assert before[halve]["fid"] != now[halve]["fid"] == rolled[halve]["fid"]
    assert rolled[halve]["exec"] == pytest.approx(1.5 * now[halve]["exec"], abs=0.5)
