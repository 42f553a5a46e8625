"""pprof, callgrind, perf script, folded stacks and BOLT's call graph: the tools' own figures."""
import csv
import gzip
import os
import subprocess

import pytest

from conftest import DATA

NATIVE = DATA / "native"
ANSWERS = list(csv.DictReader((NATIVE / "expected.tsv").read_text().splitlines(),
                              delimiter="\t", quoting=csv.QUOTE_NONE))
TEXTS = ["perf/base.g.txt.zst", "perf/base.flat.txt.zst", "perf/base.folded",
         "callgrind/base.callgrind.zst", "boltcg/base.dot"]
SAMPLE = "app 7 10.000001: 250 cpu-clock:\n\t4a0 work+0x1 (/bin/app)\n\t4b0 main+0x2 (/bin/app)\n\n"
CALLGRIND = "# callgrind format\nevents: Ir\nfn=(1) main\n1 5\n"


def content_of(name):
    return subprocess.check_output(["zstd", "-dcf", NATIVE / name])


def costs(profdb, *options):
    return {row["function"]: (row["self"], row["inclusive"])
            for row in profdb.rows("top", *options)}


def answer(profdb, function, question):
    if question.startswith("calls_from:"):
        return profdb.rows(
            "sql", "SELECT sum(count) AS calls FROM edges e "
            "JOIN functions a ON a.id = e.from_id JOIN functions b ON b.id = e.to_id "
            "WHERE a.symbol = :caller AND b.symbol = :callee", f"--param=callee={function}",
            f"--param=caller={question.partition(':')[2]}")[0]["calls"]
    kind, _, metric = question.rpartition("_")
    rows = profdb.rows("top", "--metric", metric.replace("bytes", "alloc"))
    return sum(row["inclusive" if kind == "incl" else "self"] for row in rows
               if function in ("*", row["symbol"]))


@pytest.mark.parametrize("name", sorted({row["file"] for row in ANSWERS}))
def test_right_answers(profdb, name):
    profdb.run("ingest", NATIVE / name)
    profdb.run("verify")
    for row in ANSWERS:
        if row["file"] == name:
            assert answer(profdb, row["function"], row["metric"]) == int(row["value"]), row


def test_each_perf_event_is_a_metric(profdb):
    faults = SAMPLE.replace("250 cpu-clock", "50 page-faults:u").replace("work", "touch")
    profdb.run("ingest", "-", stdin=SAMPLE + faults * 2)
    assert costs(profdb) == {"work": (1, 1), "main": (0, 1), "touch": (0, 0)}
    assert costs(profdb, "--metric", "cpu-clock")["work"] == (250, 250)
    assert costs(profdb, "--metric", "page-faults")["touch"] == (100, 100)


def test_perf_records_that_are_no_samples(profdb):
    record = "perf-exec 0 0.000000: PERF_RECORD_COMM: perf-exec:7/7\n"
    profdb.run("ingest", "-", stdin=record * 30 + SAMPLE + record)
    assert profdb.query("SELECT metric, total FROM totals ORDER BY 1") == [
        ("cpu-clock", 250), ("samples", 1)]


def test_samples_without_stacks_have_no_inclusive_cost(profdb):
    profdb.run("ingest", NATIVE / "perf/base.flat.txt.zst")
    assert {inclusive for _, inclusive in costs(profdb).values()} == {None}


@pytest.mark.parametrize("name", TEXTS)
def test_a_file_saved_on_windows(profdb, name):
    profdb.run("ingest", NATIVE / name, "--name", "clean")
    saved = b"\xef\xbb\xbf\r\n" + content_of(name).replace(b"\n", b"\r\n") + b"\r\n"
    profdb.run("ingest", profdb.write("saved", saved))
    assert costs(profdb, "saved") == costs(profdb, "clean") != {}


@pytest.mark.parametrize("name", TEXTS)
def test_carriage_returns_alone_are_refused(profdb, name):
    profdb.refuses("ingest", "-", stdin=content_of(name).replace(b"\n", b"\r"),
                   saying="line 1: a carriage return")


@pytest.mark.parametrize("name", [*TEXTS, "pprof/base.cpu.pb.gz"])
def test_a_cut_is_never_silent(profdb, name):
    content = content_of(name)
    for fifth in range(1, 5):
        cut = content[:len(content) * fifth // 5].rstrip()[:-1]
        result = profdb.run("ingest", profdb.write(f"cut{fifth}", cut), status=(0, 1))
        assert ("line " in result.stderr or "byte " in result.stderr if result.returncode
                else "cut short" in result.stderr), result.stderr


FAULTS = {
    "folded count": ("a;b 1\na;c\n", "line 2: a folded stack must end"),
    "folded sum": (f"a;b {2**63 - 1}\na;b 1\n", "overflow"),
    "folded depth": ("a;" * 10000 + "a 1\n", "limit of 10000 frames"),
    "perf frame": (SAMPLE + "\tnot a frame\n", "line 5: damaged perf script"),
    "perf depth": (SAMPLE + "\t4a0 f (a)\n" * 10000, "limit of 10000 frames"),
    "perf events": ("".join(SAMPLE.replace("cpu-clock", f"e{n}") for n in range(257)),
                    "limit of 256"),
    "callgrind name": (CALLGRIND + "fn=(2)\n", "line 5: damaged profile: the name (2)"),
    "callgrind total": (CALLGRIND + "totals: 6\n", "line 5: damaged profile: its costs add up"),
    "callgrind events": (CALLGRIND.replace("Ir", " ".join(f"e{n}" for n in range(257))),
                         "limit of 256"),
    "endless stack": (gzip.compress(b"a;b 1\n") + gzip.compress(b"x" * 2**20) * 100,
                      "line 2: longer than the limit of 64 MiB"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_refused_with_its_cause(profdb, fault):
    content, cause = FAULTS[fault]
    profdb.refuses("ingest", profdb.write("bad", content), saying=["bad: ", cause])
    assert not profdb.db.exists()


@pytest.mark.parametrize("log", [
    "listening on port 8080\n", "error 404\n", "the build failed; exit status 1\n",
    "worker 12.500: started: ok\n", "1 main 10 5\n"])
def test_a_log_is_not_a_profile(profdb, log):
    profdb.refuses("ingest", "-", stdin=log, saying="not a profile")
    assert not profdb.db.exists()


def test_a_report_after_long_output_that_ends_in_numbers(profdb):
    report = (DATA / "runtimes/jruby/base.flat.txt").read_text()
    profdb.run("ingest", "-", stdin="step 1\n" * 20000 + report)
    assert profdb.query("SELECT format FROM runs") == [("jruby",)]


def test_stacks_of_one_frame_need_their_format_named(profdb):
    profdb.run("ingest", "--from", "folded", "-", stdin="main 3\nidle 4\n")
    assert costs(profdb) == {"main": (3, 3), "idle": (4, 4)}


def peak_kilobytes(profdb, megabytes):
    """Of an ingest of that much perf script, from a pipe."""
    sample = SAMPLE.replace("/bin", "/long" * 100).encode()
    count = 10**6 // len(sample) + 1
    command = [profdb.program, "ingest", "-", "--name", f"{megabytes}MB"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, cwd=profdb.folder,
                          env=profdb.env) as child:
        for _ in range(megabytes):
            child.stdin.write(sample * count)
        child.stdin.close()
        usage = os.wait4(child.pid, 0)[2]
    assert costs(profdb, f"{megabytes}MB")["work"][0] == count * megabytes
    return usage.ru_maxrss


def test_memory_follows_the_distinct_stacks(profdb):
    assert peak_kilobytes(profdb, 200) < peak_kilobytes(profdb, 10) + 20_000


def test_cachegrind_has_neither_calls_nor_inclusive_costs(profdb):
    text = "cmd: ./app\nevents: Ir Dr\nfl=app.c\nfn=main\n3 20 4\nsummary: 20 4\n"
    [row] = profdb.rows("top", "-", stdin=text)
    assert (row["self"], row["inclusive"], row["calls"]) == (20, None, None)


def test_perf_samples_without_a_thread(profdb):
    text = "16280.699558: cpu-clock:  401126 f\n" * 2 + "16280.700056: cpu-clock:  401200 main\n"
    rows = profdb.rows("top", "-", stdin=text)
    assert [(row["function"], row["self"]) for row in rows] == [("f", 2), ("main", 1)]


def test_folded_files_that_were_joined_with_their_byte_order_marks(profdb):
    rows = profdb.rows("top", "-", stdin="\ufeffmain;f 3\n" * 2)
    assert [(row["function"], row["inclusive"]) for row in rows] == [("f", 6), ("main", 6)]


@pytest.mark.parametrize("form, good, other", [
    ("perf", SAMPLE, "starting\nall done\n"), ("folded", "a;b 1\n", "# a comment\n"),
    ("callgrind", CALLGRIND, "events: Ir\n"), ("fdata", "no_lbr\n1 f 0 1\n", "no_lbr\n")])
def test_an_input_without_a_record_of_the_named_format(profdb, form, good, other):
    ingest = ["ingest", "--from", form, profdb.write("good", good), "--name"]
    profdb.refuses(*ingest, "both", profdb.write("other", other), saying="other: no records")
    assert not profdb.db.exists()
    profdb.run(*ingest, "allowed", "other", "--allow-empty")
    profdb.run(*ingest, "blank", profdb.write("blank", "\n"))
