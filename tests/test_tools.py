"""Binary profiles, which go through perf and llvm-profdata."""
import gzip
import shutil
import subprocess

import pytest

from conftest import DATA
from test_llvm import call, needs_llvm
from test_packed import zipped

PROGRAM = """#include <stdlib.h>
__attribute__((noinline)) long step(long i) { return i % 3 ? i * i : rand(); }
int main(int argc, char **argv) {
    long sum = 0;
    for (long i = 0, n = atol(argv[1]); i < n; i++) sum += step(i);
    return sum == 1;
}
"""
SAMPLE = "prog 1 1.0: 250 cpu-clock:\n\t1 grind+0x1 (/prog)\n\t2 main+0x2 (/prog)\n\n"


def script(profdb, variable, body):
    """Puts a shell script in the place of a tool. Each start adds a line to `started`."""
    path = profdb.write("tool", f"#!/bin/sh\necho >> started\n{body}\n")
    path.chmod(0o755)
    profdb.env[variable] = str(path)


def starts(profdb):
    return len((profdb.folder / "started").read_text())


def record(profdb, path, steps, flag="-fprofile-generate"):
    program = profdb.folder / f"app{flag}"
    if not program.exists():
        script(profdb, "PROFDB_LLVM_PROFDATA", 'exec llvm-profdata-19 "$@"')
        call("clang-19", "-O1", flag, profdb.write("app.c", PROGRAM), "-o", program)
    call(program, str(steps), env={"LLVM_PROFILE_FILE": str(profdb.folder / path)})
    return (profdb.folder / path).read_bytes()


def steps_in(profdb, *arguments):
    [row] = [row for row in profdb.rows("top", *arguments) if row["function"] == "step"]
    return row["calls"]


@needs_llvm
def test_instrumented_runs_become_a_rolling_profile_for_clang(profdb):
    for day, steps in (1, 400), (2, 1000):
        for shard in "ab":
            record(profdb, f"2026-01-0{day}/{shard}.profraw", steps)
        profdb.run("ingest", f"2026-01-0{day}")
    profdb.run("export", "*", "--half-life", "1", "--to", "profdata", "-o", "week.profdata")
    code = call("clang-19", "-O1", "-Werror", "-fprofile-use=week.profdata", "-S", "-emit-llvm",
                "-o", "-", "app.c", cwd=profdb.folder)
    assert '"function_entry_count", i64 2400' in code


@needs_llvm
@pytest.mark.parametrize("name", ["ir.proftext", "lines.prof", "contexts.prof", "probes.prof"])
def test_a_binary_profile_comes_back_as_it_went_out(profdb, name):
    profdb.env["PROFDB_LLVM_PROFDATA"] = "llvm-profdata-19"
    text = DATA / "llvm" / name
    binary = profdb.run("export", text, "--to", "profdata", binary=True).stdout
    assert b"\0" in binary
    assert profdb.rows("top", "-", stdin=binary) == profdb.rows("top", text)


@needs_llvm
@pytest.mark.parametrize("name", ["ir.proftext", "lines.prof"])
def test_merge_writes_profdata_under_that_name(profdb, name):
    profdb.env["PROFDB_LLVM_PROFDATA"] = "llvm-profdata-19"
    text, output = DATA / "llvm" / name, profdb.folder / "app.profdata"
    profdb.run("merge", text, "-o", output)
    assert output.read_bytes() == profdb.run("export", text, "--to", "profdata", binary=True).stdout
    profdb.run("merge", "--text", text, "-o", output)
    assert output.read_bytes() == profdb.run("merge", text, binary=True).stdout


@needs_llvm
@pytest.mark.parametrize("packed", [False, True])
def test_a_thousand_raw_files_take_ten_processes(profdb, packed):
    raw = record(profdb, "one", 7, "-fprofile-instr-generate")
    shards = {f"raw/{number}": raw for number in range(1000)}
    for name, content in ({"raw": zipped(shards)} if packed else shards).items():
        profdb.write(name, content)
    profdb.run("ingest", "raw")
    assert (starts(profdb), steps_in(profdb, "latest")) == (10, 7000)
    assert profdb.query("SELECT count(*) FROM sources") == [(1000,)]


@needs_llvm
def test_each_raw_file_of_a_batch_is_judged_alone(profdb):
    raws = [record(profdb, f"raw/{steps}", steps, "-fprofile-instr-generate")
            for steps in (1, 2, 4, 8)]
    profdb.write("raw/3", raws[0][:150])
    profdb.refuses("ingest", "raw", saying=["raw/3: ", "failed, and says: "])
    assert "raw/3: skipped" in profdb.run("ingest", "raw", "--skip-bad").stderr
    record(profdb, "raw/16", 16, "-fprofile-instr-generate")
    profdb.run("ingest", "raw", "--skip-bad", "--append")
    assert steps_in(profdb, "latest") == 31
    profdb.run("merge", "--weighted-input=10,raw/1", "--weighted-input=100,raw/2", "-o", "sum")
    assert steps_in(profdb, "./sum") == 210
    record(profdb, "ir", 1)
    profdb.refuses("ingest", "--name", "mixed", "raw/1", "ir", saying="ir: ")


def test_perf_is_given_the_bytes_and_never_an_option(profdb):
    script(profdb, "PROFDB_PERF", '[ "$# $1 $2 ${3%%/*}" = "3 script -i " ] && tail -c +9 "$3"')
    data = b"PERFILE2" + SAMPLE.encode() * 3
    for number, (name, content) in enumerate([("--help", data), ("packed", gzip.compress(data)),
                                              ("archive", zipped({"-x": data})), ("-", data)]):
        profdb.write(name, content)
        profdb.run("ingest", "--series", number, "--keep-source", "--", name, stdin=content)
    assert [run["total"] for run in profdb.rows("runs")] == [3] * 4
    assert profdb.run("export", "0/latest", "--to", "source", binary=True).stdout == data


@pytest.mark.parametrize("ending, saying", [
    ("echo 'incompatible file format' >&2; exit 1", "failed, and says: incompatible file format"),
    ("kill -9 $$", "signal 9"), ("echo '\tnot a frame'; exec yes", "of the text that perf makes")])
def test_a_tool_that_fails_midway_stores_nothing(profdb, ending, saying):
    profdb.write("text", SAMPLE + SAMPLE[:-1])
    script(profdb, "PROFDB_PERF", f"cat text; {ending}")
    profdb.refuses("ingest", profdb.write("perf.data", "PERFILE2"), saying=["perf.data: ", saying])
    assert not profdb.db.exists()


def test_what_a_tool_remarks_is_a_warning(profdb):
    profdb.write("text", SAMPLE)
    script(profdb, "PROFDB_PERF", "cat text; printf 'Warning:\\nlost 3 chunks!\\n' >&2")
    assert "says: Warning: lost 3 chunks!" in profdb.run("ingest", "-", stdin="PERFILE2").stderr


def test_a_missing_tool_is_named(profdb):
    profdb.refuses("top", "-", stdin="PERFILE2", env={"PATH": ""}, saying="$PROFDB_PERF")
    profdb.refuses("export", DATA / "llvm" / "ir.proftext", "--to", "profdata", "-o", "out",
                   env={"PATH": ""}, saying="$PROFDB_LLVM_PROFDATA")
    assert not (profdb.folder / "out").exists()


def test_sql_starts_no_tool(profdb):
    script(profdb, "PROFDB_PERF", "")
    profdb.run("ingest", "-", stdin=SAMPLE)
    profdb.write("perf.data", "PERFILE2")
    profdb.refuses("sql", "SELECT * FROM profdb_top('./perf.data')")
    assert not (profdb.folder / "started").exists()


@pytest.mark.skipif(not shutil.which("perf"), reason="needs the package linux-perf")
def test_perf_data_gives_what_perf_script_prints(profdb):
    data = DATA / "native" / "perf" / "spin.data.gz"
    own = profdb.write("perf.data", gzip.decompress(data.read_bytes()))
    text = subprocess.run(["perf", "script", "-i", own], capture_output=True, check=True).stdout
    expected = profdb.rows("top", "-", stdin=text)
    assert sum(row["self"] for row in expected) == text.count(b"cpu-clock") > 0
    assert profdb.rows("top", own) == profdb.rows("top", data) == expected
