"""Results through diff, changes, history, accept and the chores, on generated runs."""
import json
from random import Random

import pytest
from conftest import zstd

WORSE = ("regressed", "suspect")


def go(times, random=None, noise=0.01, repeats=6):
    random = random or Random(str(times))
    return "".join(f"Benchmark{name} 1000 {time * random.gauss(1, noise):.3f} ns/op\n"
                   for name, time in times.items() for _ in range(repeats))


def folded(seed, **extra):
    """Twenty functions that share a fixed number of samples."""
    random = Random(seed)
    costs = {f"f{number}": 1 + extra.get(f"f{number}", 0) for number in range(20)}
    each = 200_000 / sum(costs.values())
    return "".join(f"main;{name} {round(random.gauss(cost * each, (cost * each) ** 0.5))}\n"
                   for name, cost in costs.items())


def massif(**sizes):
    total = sum(sizes.values())
    return ("desc: (none)\ncmd: ./prog\ntime_unit: i\n#-----------\nsnapshot=0\n#-----------\n"
            f"time=1\nmem_heap_B={total}\nmem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=peak\n"
            f"n{len(sizes)}: {total} (heap allocation functions) malloc/new/new[], "
            "--alloc-fns, etc.\n"
            + "".join(f" n0: {size} 0x10{at}: {name} (prog.c:{at + 1})\n"
                      for at, (name, size) in enumerate(sizes.items())))


def store(profdb, name, *contents, options=(), **values):
    paths = [profdb.write(f"in/{name}-{at}.txt", content) for at, content in enumerate(contents)]
    given = [f"--value={measure}={value}" for measure, value in values.items()]
    profdb.run("ingest", "--name", name, "--build", name, *paths, *given, *options)


def gate(profdb, base, new, *options, status):
    return profdb.rows("diff", base, new, "--fail", *options, status=status)


def verdicts(diff):
    return {row["benchmark"] or row["measure"]: row["verdict"] for row in diff["results"]}


@pytest.fixture
def steady(profdb):
    for night, wall in enumerate([97.6, 101.8, 101.6, 100.1, 101.0, 99.4, 100.5]):
        store(profdb, f"n{night}", "1 f 20 1 f 8 0 900\n", wall=f"{wall}ms",
              peak_rss=f"{2040 + night % 3 * 5}KiB", size=500)
    return profdb


def later(profdb, name, *options, **values):
    store(profdb, name, "1 f 20 1 f 8 0 900\n", options=options,
          **{"wall": "0.1s", "peak_rss": "2MiB", "size": 500, **values})


@pytest.fixture
def timed(profdb):
    """f0 makes Step 30% slower from the fifth night on."""
    for night in range(8):
        is_slow = night >= 4
        store(profdb, f"n{night}", folded(night, f0=6 * is_slow),
              go({"Step": 130 if is_slow else 100}, Random(night)))
    return profdb


def test_a_sleep_and_a_larger_process_fail_beside_the_same_profile(steady):
    later(steady, "sleeps", wall="0.3s")
    later(steady, "keeps", peak_rss="3MiB")
    gate(steady, "n5", "n6", status=0)
    assert verdicts(gate(steady, "n6", "sleeps", status=3)) == {
        "wall": "regressed", "peak_rss": "unchanged", "size": "unchanged"}
    assert verdicts(gate(steady, "n6", "keeps", status=3))["peak_rss"] == "regressed"
    gate(steady, "n6", "keeps", "--allow", "peak_rss=60", status=0)


def test_another_measure_is_gated_only_if_it_is_named(steady):
    later(steady, "new", size=600)
    assert verdicts(gate(steady, "n6", "new", status=0))["size"] == "changed"
    assert verdicts(gate(steady, "n6", "new", "--allow=size=10", status=3))["size"] == "regressed"


def test_a_misspelt_allowance_is_refused(steady):
    assert "--allow names wal," in steady.run("diff", "n5", "n6", "--allow", "wal=0",
                                              status=1).stderr


def test_allow_is_a_setting_with_several_values(steady):
    later(steady, "new", wall="0.15s", peak_rss="3MiB")
    steady.run("config", "allow", "wall=60")
    gate(steady, "n6", "new", status=3)
    steady.run("config", "allow", "peak_rss=60")
    gate(steady, "n6", "new", status=0)
    steady.run("config", "allow", "wall=10")
    gate(steady, "n6", "new", status=3)
    steady.run("config", "allow", "wall=60")
    gate(steady, "n6", "new", status=0)


def test_a_time_on_another_machine_is_only_suspect(steady):
    later(steady, "old", "--tag", "machine=a")
    later(steady, "new", "--tag", "machine=b", wall="0.2s", peak_rss="3MiB")
    found = verdicts(gate(steady, "old", "new", status=3))
    assert (found["wall"], found["peak_rss"]) == ("suspect", "regressed")
    assert "different machines" in gate(steady, "old", "new", "--allow=peak_rss=60",
                                        status=3)["summary"]["headline"]


def test_the_time_for_one_operation_is_the_net_and_the_profile_explains_it(timed):
    diff = gate(timed, "n3", "n4", status=3)
    summary = diff["summary"]
    assert summary["net_low_pct"] < 30 < summary["net_high_pct"] < 40
    assert "BenchmarkStep is" in summary["headline"] and "f0 accounts for" in summary["headline"]
    gate(timed, "n2", "n3", status=0)
    gate(timed, "./in/n3-1.txt", "./in/n4-1.txt", status=3)
    assert timed.rows("sql", "SELECT * FROM profdb_results('n3', 'n4')") == diff["results"]


def test_work_divides_a_profile(profdb):
    for repeat in range(3):
        for name, work, scale in ("old", 1000, 1), ("busy", 2000, 2), ("slow", 500, 1):
            lines = (line.split() for line in folded(f"{name}{repeat}").splitlines())
            store(profdb, f"{name}{repeat}", "".join(f"{s} {int(n) * scale}\n" for s, n in lines),
                  options=["--work", work])
    gate(profdb, "old*", "busy*", status=0)
    assert gate(profdb, "old*", "slow*", status=3)["summary"]["net_pct"] == pytest.approx(100, 0.05)


def test_every_kind_of_profile_is_gated_and_searched(profdb):
    for night in range(6):
        store(profdb, f"n{night}", folded(night),
              massif(parse=900_000, render=100_000 if night < 3 else 300_000))
    rises = [(row["function"], row["metric"]) for row in
             gate(profdb, "n2", "n3", status=3)["functions"] if row["verdict"] == "regressed"]
    assert rises == [("render", "peak")]
    assert [(row["run"], row["function"], row["metric"])
            for row in profdb.rows("changes", "--fail", status=3)] == [("n3", "render", "peak")]
    for option in "--metric=samples", "--allow=peak=25":
        gate(profdb, "n2", "n3", option, status=0)
        profdb.run("changes", "--fail", option)


def test_a_missing_benchmark_fails_and_an_added_one_does_not(profdb):
    store(profdb, "one", go({"A": 10}))
    store(profdb, "two", go({"A": 10, "B": 20}))
    assert verdicts(gate(profdb, "one", "two", status=0))["BenchmarkB"] == "added"
    diff = gate(profdb, "two", "one", status=3)
    assert diff["summary"]["verdict"] == verdicts(diff)["BenchmarkB"] == "missing"


def test_a_figure_of_the_whole_run_has_no_benchmark_and_one_of_0_no_interval(profdb):
    for name in "old", "new":
        store(profdb, name, go({"A": 10}), cpu="0s")
    [cpu] = [row for row in gate(profdb, "old", "new", status=0)["results"] if not row["benchmark"]]
    assert (cpu["delta_pct"], cpu["low_pct"], cpu["high_pct"]) == (0, None, None)
    assert "[unknown]" not in profdb.run("diff", "old", "new").stdout


def test_a_suite_of_results(profdb):
    for night in range(6):
        for series in "ab":
            store(profdb, f"n{night}", go({"A|*": 20 if series == "b" and night > 2 else 10},
                                          Random(f"{series}{night}")), options=["--series", series])
    diff = gate(profdb, "*/n2", "*/n3", status=3)
    assert [(row["series"], row["verdict"]) for row in diff["results"]] == [
        ("b", "regressed"), ("a", "unchanged")]
    for side in "*", "b":
        assert r"BenchmarkA\|\*" in profdb.run("diff", f"{side}/n2", f"{side}/n3",
                                               "--format", "markdown").stdout
    assert [(row["series"], row["run"]) for row in profdb.rows("changes", "--fail", status=3)] == [
        ("b", "n3")]
    assert "[wall]" in profdb.run("changes", "--fail=net", status=3).stdout


def test_a_comment_on_many_results_fits(profdb):
    for name, time in ("old", 10), ("new", 20):
        store(profdb, name, go({f"N{number}{'x' * 80}": time for number in range(1500)}))
    assert len(profdb.run("diff", "old", "new", "--format", "markdown", "-n", 0).stdout) < 65536


@pytest.mark.parametrize("earlier, between", [(0, 0.01), (0, 0.1), (5, 0.05)])
def test_a_thousand_benchmarks_raise_no_more_false_alarms_than_one(profdb, earlier, between):
    """Each series is one trial. Processes differ by `between`, and their repeats by 3%."""
    trials, alarms = 20, {}
    for size in 1, 1000:
        alarms[size] = 0
        for trial in range(trials):
            random, series = Random(trial), f"s{size}-{trial}"
            paths = [profdb.write(f"n{night:02}.txt", go(
                {f"N{number}": 100 * random.lognormvariate(0, between) for number in range(size)},
                random, noise=0.03, repeats=3)) for night in range(earlier + 2)]
            profdb.run("ingest", "--each", "--series", series, *paths)
            alarms[size] += profdb.run("diff", "--series", series, "latest~1", "latest", "--fail",
                                       status=(0, 3)).returncode == 3
    assert alarms[1000] <= 1
    assert alarms[1] <= 1 or (between > 0.02 and not earlier)  # then nothing shows its noise


@pytest.mark.parametrize("size", [1, 30, 1000])
def test_a_rise_of_every_benchmark_is_not_taken_for_noise(profdb, size):
    random = Random(0)
    for name, time in ("old", 100), ("new", 115):
        store(profdb, name, go({f"N{number}": time * random.gauss(1, 0.01)
                                for number in range(size)}, random))
    profdb.run("diff", "old", "new", "--fail", status=3)


def test_changes_finds_steps_of_results_alone_and_no_spike(profdb):
    for night, time in enumerate([1.5] * 2 + [3] + [1.5] * 7 + [2.4] * 7 + [1.5] * 2):
        store(profdb, f"n{night}", go({"A": time, "B": 7}, Random(night)))
    found = profdb.rows("changes", "--fail", status=3)
    assert [(row["run"], row["function"], row["measure"], row["verdict"], row["runs"])
            for row in found] == [("n10", "BenchmarkA", "wall", "regressed", 7),
                                  ("n17", "BenchmarkA", "wall", "improved", 2)]
    assert found[0]["after"] == pytest.approx(2.4, 0.02)
    assert "No lasting change" in profdb.run("changes", "n0..n5", "--fail").stdout
    profdb.run("changes", "--fail", "--allow", "wall=70")
    profdb.run("accept", "BenchmarkA", "n12", "--reason", "safer")
    assert profdb.rows("changes", "--fail")[0]["reason"] == "safer"


@pytest.mark.parametrize("name", ["BenchmarkStep", "f0", "[all functions]"])
def test_an_accepted_rise_passes_until_it_rises_further(timed, name):
    timed.run("accept", name, "n4", "--reason", "safer")
    for fail in "--fail=slower", "--fail=regressed", "--fail=net":
        diff = timed.rows("diff", "n3", "n7", fail)
        assert diff["summary"]["verdict"] == verdicts(diff)["BenchmarkStep"] == "accepted"
        assert {row["verdict"] for row in timed.rows("changes", fail)}.isdisjoint(WORSE)
    store(timed, "sleeps", folded(9, f0=6), go({"Step": 160}))
    assert verdicts(gate(timed, "n3", "sleeps", status=3))["BenchmarkStep"] == "regressed"


def test_accepting_a_function_does_not_accept_a_rise_that_it_does_not_explain(profdb):
    for night in range(6):
        store(profdb, f"n{night}", "1 f 20 1 f 8 0 90000\n"
              f"1 g 20 1 g 8 0 {5000 if night < 5 else 9000}\n",
              go({"Step": 100 if night < 5 else 200}, Random(night)))
    profdb.run("accept", "g", "n5", "--reason", "safer")
    assert verdicts(gate(profdb, "n4", "n5", status=3)) == {"BenchmarkStep": "regressed"}


def test_a_measure_of_the_whole_run_is_accepted_alone(steady):
    later(steady, "new", wall="0.3s", peak_rss="3MiB")
    steady.run("accept", "wall", "new", "--reason", "waits for the disk")
    assert verdicts(gate(steady, "n6", "new", status=3))["wall"] == "accepted"
    steady.run("accept", "peak_rss", "new", "--reason", "a cache")
    gate(steady, "n6", "new", status=0)
    steady.run("accept", "wall", "--delete")
    gate(steady, "n6", "new", status=3)


def test_history_and_runs(steady):
    rows = steady.rows("history", "wall", "-n", 2)
    assert [(row["run"], row["mean"], row["unit"]) for row in rows] == [
        ("n5", 99.4e6, "nanoseconds"), ("n6", 100.5e6, "nanoseconds")]
    assert len(steady.rows("history", "f")) == 7
    later(steady, "new", wall="0.2s")
    assert {row["results"] for row in steady.rows("runs")} == {3}
    assert steady.rows("runs", "--summary")[0]["wall_trend_pct"] == pytest.approx(99.4, 0.01)


@pytest.mark.parametrize("command", [["top"], ["tree"], ["show", "f"], ["export"]])
def test_a_question_about_functions_says_what_to_ask_of_results(profdb, command):
    store(profdb, "one", go({"A": 10}))
    profdb.refuses(*command, *["latest"] * (command == ["export"]),
                   saying="has results but no profile")


def test_chores_keep_results(steady):
    everything = "SELECT run, measure, value FROM results ORDER BY 1, 2"
    before = steady.query(everything)
    steady.run("dump", "out")
    dumped = [json.loads(line) for path in steady.folder.glob("out/run_results/*/*/*")
              for line in zstd(path.read_bytes(), "-d").splitlines()]
    assert sorted(row["value"] for row in dumped) == sorted(row[2] for row in before)
    steady.run("archive", "--keep-last", 3)
    steady.run("prune", "--keep-last", 2, "--detail-only")
    steady.run("backup", "copy.db")
    steady.db = steady.folder / "copy.db"
    assert steady.query(everything) == before
    steady.run("verify")
    gate(steady, "n0", "n6", status=0)
    steady.run("prune", "--keep-last", 6)
    assert steady.rows("sql", "SELECT count(*) AS n FROM run_results") == [{"n": 18}]


@pytest.mark.parametrize("damage", ["UPDATE run_results SET value = value + 0.25",
                                    "DELETE FROM run_results", "UPDATE runs SET work = 2"])
def test_verify_finds_changed_results(profdb, damage):
    store(profdb, "one", wall="1s")
    profdb.query(damage)
    assert "one" in profdb.run("verify", status=1).stdout


def test_the_sources_of_a_run_are_only_its_files(profdb):
    store(profdb, "both", "main;f 1\n", options=["--keep-source"], wall="1s")
    assert profdb.run("export", "both", "--to", "source").stdout == "main;f 1\n"
    store(profdb, "alone", wall="2s")
    profdb.refuses("export", "alone", "--to", "source", saying="came from no file")
