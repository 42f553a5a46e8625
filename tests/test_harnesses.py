"""The output of benchmark harnesses, which gives a run its results."""
import itertools
import json
import re
import shutil
import subprocess

import pytest
from conftest import DATA

HARNESSES = DATA / "harnesses"
FOLDED = "main;parse 3\nmain;print 1\n"
FDATA = "1 main 10 1 work 0 0 7\n"


def sample(name):
    return (HARNESSES / name).read_text(encoding="utf-8")


def stored(profdb):
    found = {}
    for benchmark, measure, value in profdb.query(
            "SELECT benchmark, measure, value FROM results ORDER BY repeat"):
        found.setdefault((benchmark, measure), []).append(pytest.approx(value))
    return found


def read(profdb, content):
    profdb.run("ingest", profdb.write("given", content))
    return stored(profdb)


def go(*lines):
    return "".join(f"{line}\n" for line in ["goos: linux", "goarch: amd64", *lines, "PASS"])


def jmh(mode="avgt", unit="us/op", secondary=None, **metric):
    return {"benchmark": "a.B.c", "mode": mode, "primaryMetric": {"scoreUnit": unit, **metric},
            "secondaryMetrics": secondary or {}}


def hyperfine(*times, **more):
    return json.dumps({"results": [{"command": "nap", "times": times, **more}]}, indent=1)


def google(*rows):
    common = {"run_name": "BM_A", "run_type": "iteration", "real_time": 2, "cpu_time": 1,
              "time_unit": "us", "iterations": 9}
    return json.dumps({"context": {}, "benchmarks": [{**common, **row} for row in rows]})


GO = go("BenchmarkA-2 \t 10\t 5 ns/op")
LIBTEST = """running 3 tests
test plain ... ignored
test quick  ... bench:           0.92 ns/iter (+/- 2.48)
test prints ... hello
bench:   6,069,511 ns/iter (+/- 10,663) = 286 MB/s

test result: ok. 0 passed; 0 failed; 1 ignored; 2 measured
"""
TIME = """progress\tCommand being timed: "./load"
\tUser time (seconds): 0.02
\tSystem time (seconds): 0.06
\tElapsed (wall clock) time (h:mm:ss or m:ss): 1:01.45
\tMaximum resident set size (kbytes): 10
\tExit status: 0
"""


def test_go_is_read_amid_what_benchmarks_print_and_log(profdb):
    found = read(profdb, sample("go.txt"))
    assert {name: len(values) for (name, measure), values in found.items() if measure == "wall"} \
        == dict.fromkeys(["BenchmarkSame (example.com/m/a)", "BenchmarkSame (example.com/m/b)",
                          "BenchmarkPrints", "BenchmarkNoNewline", "BenchmarkLogs",
                          "BenchmarkSub/block-8"], 2)
    assert found["BenchmarkSame (example.com/m/a)", "alloc"] == [64, 64]
    assert found["BenchmarkSame (example.com/m/a)", "allocations"] == [1, 1]
    assert found["BenchmarkOwn", "hits/op"] == [3, 3]
    assert ("BenchmarkOwn", "ratio") not in found


@pytest.mark.parametrize("names, expected", [
    ("A-2 B/size-16-2", "A B/size-16"), ("A/block-8 A/block-64", "A/block-8 A/block-64"),
    ("A A-2", "A A-2"), ("A/n-1", "A/n-1")])
def test_go_loses_only_a_suffix_that_all_names_share(profdb, names, expected):
    found = read(profdb, go(*(f"Benchmark{name}\t1\t5 ns/op" for name in names.split())))
    assert found == {(f"Benchmark{name}", "wall"): [5] for name in expected.split()}


def test_cargo_tells_benchmarks_of_one_name_apart_in_colour_too(profdb):
    suite = LIBTEST.replace("ignored\n", "\033[33mignored\033(B\033[m\n")
    found = read(profdb, "".join(f"\033[1m\033[32m  Running\033[0m {name}.rs (target/x)\n{suite}"
                                 for name in "ab"))
    assert found["quick (a.rs)", "wall"] == found["quick (b.rs)", "wall"] == [0.92]


def test_namesakes_in_two_files_are_repeats_only_within_one_package(profdb):
    for file, package, time in ("a", "shop", 1), ("b", "cart", 50), ("c", "shop", 2):
        profdb.write(f"run/{file}", f"pkg: {package}\nBenchmarkParse 10 {time} ns/op\n"
                                    f"BenchmarkOf{package.title()} 10 {time} ns/op\n")
    profdb.run("ingest", "run")
    assert profdb.query("SELECT benchmark, value FROM results ORDER BY 1, 2") == [
        ("BenchmarkOfCart", 50), ("BenchmarkOfShop", 1), ("BenchmarkOfShop", 2),
        ("BenchmarkParse (cart)", 50), ("BenchmarkParse (shop)", 1), ("BenchmarkParse (shop)", 2)]


EACH_HARNESS = [
    ("go-bench", "BenchmarkA-2 10 1.5e3 ns/op\n", {("BenchmarkA", "wall"): [1500]}),
    ("hyperfine", hyperfine(0.5, 0, exit_codes=[0, 0]), {("nap", "wall"): [5e8, 0]}),
    ("libtest", LIBTEST, {("quick", "wall"): [0.92], ("prints", "wall"): [6069511]}),
    ("gnu-time", TIME + TIME.replace("1:01.45", "1:00:02"),
     {(None, "wall"): [61.45e9, 3602e9], (None, "cpu"): [8e7, 8e7],
      (None, "peak_rss"): [10240, 10240]}),
    ("google-benchmark",
     google({"misses": 4}, {"time_unit": "ms", "misses": -1},
            {"run_type": "aggregate", "aggregate_name": "mean", "misses": float("nan")},
            {"run_name": "BM_Skipped", "skipped": True},
            {"run_name": 'BM_"NaN', "run_type": "aggregate", "aggregate_name": "mean"}),
     {("BM_A", "wall"): [2e3, 2e6], ("BM_A", "cpu"): [1e3, 1e6], ("BM_A", "misses"): [4],
      ('BM_"NaN', "wall"): [2e3], ('BM_"NaN', "cpu"): [1e3]}),
    ("pytest-benchmark", json.dumps({"machine_info": {}, "benchmarks": [
        {"fullname": "a.py::f", "params": [float("inf")], "stats": {"data": [1e-6, 2e-6]}},
        {"fullname": "b.py::f", "stats": {"mean": 3e-6}}]}),
     {("a.py::f", "wall"): [1000, 2000], ("b.py::f", "wall"): [3000]}),
    ("jmh", json.dumps([
        jmh("thrpt", "ops/ms", rawData=[[1], [4]],
            secondary={"·gc.alloc.rate.norm": {"scoreUnit": "B/op", "rawData": [[24], []]}}),
        jmh("sample", rawDataHistogram=[[[[1, 3], [5, 1]]]]),
        {**jmh(score=7, rawData=[]), "params": {"n": "1", "k": "x"}}]),
     {("a.B.c (thrpt)", "wall"): [1e6, 25e4], ("a.B.c (thrpt)", "alloc"): [24, 0],
      ("a.B.c (sample)", "wall"): [2000], ("a.B.c:n=1,k=x", "wall"): [7000]}),
]


@pytest.mark.parametrize("format, content, expected", EACH_HARNESS, ids=range(len(EACH_HARNESS)))
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_each_harness_gives_a_run_of_results_alone(profdb, format, content, expected, line_end):
    assert read(profdb, content.replace("\n", line_end)) == expected
    profdb.run("ingest", "given", "--from", format, "--replace")
    assert stored(profdb) == expected
    assert profdb.query("SELECT format, metric FROM runs") == [(format, None)]


REFUSED = [
    (go("BenchmarkA-2 \t--- FAIL: BenchmarkA-2"), "BenchmarkA-2 failed"),
    (go("BenchmarkA-2 \tsignal: killed", "FAIL\tm\t1s"), "BenchmarkA-2 did not finish"),
    (go("BenchmarkA \t", "BenchmarkB\t1\t5 ns/op"), "BenchmarkA did not finish"),
    (GO.replace("PASS\n", ""), "cut short"),
    (GO.replace("PASS\n", "") + GO, "cut short"),
    ("BenchmarkA\t1\t5 ns/op\t1", "cut short"),
    (GO.replace(" 5 ", " five "), "'five' of BenchmarkA-2 is no number"),
    (GO.replace(" 5 ", " NaN "), "not a number of 0 or more, in BenchmarkA"),
    (hyperfine(1, 1, exit_codes=[0, 143]), "`nap` failed with exit status 143"),
    (hyperfine(1, exit_codes=[None]), "`nap` was killed"),
    (hyperfine("1"), "not a number"),
    (hyperfine(1)[:-5], "cut short"),
    (google({"time_unit": "bytes"}), "wall is measured in nanoseconds"),
    (google({"real_time": float("nan")}), "not a number"),
    (json.dumps([jmh(rawData=[["NaN"]])]), "not a number of 0 or more, in a.B.c"),
    (json.dumps([jmh("thrpt", "ops/s", rawData=[[0]])]), "not a number"),
    (LIBTEST.replace("ignored\n", "FAILED\n"), "plain failed"),
    (LIBTEST[:LIBTEST.index("hello")], "prints did not finish"),
    (LIBTEST[:LIBTEST.index("test result")], "cut short"),
    (LIBTEST.replace("0.92", "0.9x"), "'0.9x' of quick is no number"),
    ("Command terminated by signal 15\n" + TIME, '"./load" was killed by signal 15'),
    (TIME.replace("status: 0", "status: 2"), '"./load" failed with exit status 2'),
    (TIME[:TIME.index("\tExit")] + TIME, "cut short"),
    (TIME + TIME[TIME.index("\tUser"):], "is missing"),
    (TIME.replace("0.06", "?"), "has no number"),
]


@pytest.mark.parametrize("content, cause", REFUSED, ids=range(len(REFUSED)))
def test_a_failure_or_damage_gets_file_line_and_cause(profdb, content, cause):
    profdb.write("run/a.folded", FOLDED)
    profdb.write("run/bad", content)
    assert re.search(r"run/bad: line \d+: ", profdb.refuses("ingest", "run", saying=cause))
    assert not profdb.db.exists()


@pytest.mark.parametrize("profile, format", [(FOLDED, "folded"), (FDATA, "fdata"),
                                             (FDATA * 100000, "fdata")], ids=range(3))
def test_a_profile_and_results_make_one_run_in_any_order(profdb, profile, format):
    profdb.write("profile", profile)
    profdb.write("go", GO)
    profdb.write("time", TIME)
    profdb.run("ingest", "--name", "alone", "profile")
    ways = [[], ["--from", format], ["--skip-bad"]]
    for number, order in enumerate(itertools.permutations(["profile", "go", "time"])):
        profdb.run("ingest", "--name", f"together{number}", *order, *ways[number % 3])
        for path in order + order[:1]:
            profdb.run("ingest", "--name", f"appended{number}", "--append", path)
    assert len(profdb.query("SELECT DISTINCT format, metric FROM runs")) == 1
    assert {count for count, in profdb.query(
        "SELECT count(*) FROM run_totals GROUP BY metric, total")} == {13}
    assert profdb.query("SELECT count(*) FROM results GROUP BY run") == [(4,)] * 12


def test_replacing_and_skipping_leave_no_results_behind(profdb):
    profdb.write("run/profile", FOLDED)
    profdb.write("run/go", GO)
    profdb.run("ingest", "run", "--from", "go-bench")
    assert stored(profdb) == {("BenchmarkA", "wall"): [5]}
    profdb.write("run/go", go("BenchmarkA\t1\t6 ns/op", "BenchmarkB\t1\t-1 ns/op"))
    assert "run/go" in profdb.run("ingest", "run", "--replace", "--skip-bad").stderr
    assert stored(profdb) == {}
    profdb.run("ingest", "--name", "run", "--replace", profdb.write("go", GO))
    assert profdb.query("SELECT format FROM runs") == [("go-bench",)]
    assert profdb.query("SELECT * FROM function_costs") == []


@pytest.mark.parametrize("output", [GO, LIBTEST, TIME], ids=range(3))
def test_a_profile_amid_the_output_of_a_harness_is_a_profile(profdb, output):
    trace = json.dumps({"traceEvents": [{"ph": "X", "name": "f", "ts": 0, "dur": 5}]})
    assert read(profdb, output + "a log\n" * 20000 + trace + "\n") == {}
    assert profdb.query("SELECT format FROM runs") == [("trace-event",)]


@pytest.mark.skipif(not shutil.which("time"), reason="needs GNU time")
def test_the_real_time_tells_of_a_command_that_was_killed(profdb):
    for name, script in [("well", "true"), ("killed", "kill $$")]:
        subprocess.run(["time", "-v", "-o", profdb.folder / name, "sh", "-c", script])
    profdb.refuses("ingest", "killed", saying="killed by signal 15")
    profdb.run("ingest", "well")
    assert sorted(measure for _, measure in stored(profdb)) == ["cpu", "peak_rss", "wall"]
