"""The reports of GNU gprof, checked against their own figures as read by column."""
import re

import pytest
from conftest import DATA

GPROF = DATA / "gprof"
FULL = (GPROF / "full.txt").read_text()
BRIEF = (GPROF / "again.txt").read_text()
RULE = "-" * 47 + "\n"


def costs(profdb, metric):
    return {row[0]: row[1:] for row in profdb.query(
        f"SELECT function, self, inclusive FROM function_costs WHERE metric = '{metric}';")}


def entries(report):
    """The name, self nanoseconds, inclusive nanoseconds and calls in each entry's own row."""
    for row in re.findall(r"(?m)^\[\d+\].*", report):
        name = re.sub(r"( <cycle \d+>)? \[\d+\]$", "", row[45:])
        own, children = float(row[12:20]) * 1e9, float(row[20:28]) * 1e9
        if "as a whole" not in name:
            yield name, own, own + children, sum(map(int, re.findall(r"\d+", row[28:45])))


@pytest.mark.parametrize("file", ["full.txt", "graph.txt", "again.txt"])
def test_every_function_equals_the_call_graph(profdb, file):
    assert "cut short" not in profdb.run("ingest", GPROF / file).stderr
    report = (GPROF / file).read_text()
    total = float(re.search(r"of (\S+) seconds", report)[1]) * 1e9
    times, calls = costs(profdb, "time"), costs(profdb, "calls")
    assert len(times) == 8
    assert times == {name: pytest.approx((own, min(inclusive, total)))
                     for name, own, inclusive, _ in entries(report)}
    assert calls == {name: (count, None) for name, _, _, count in entries(report) if count}
    assert calls["fib(int)"][0] == 3 * 8361
    profdb.run("verify")


def test_a_flat_profile_has_no_inclusive_costs(profdb):
    assert "cut short" not in profdb.run("ingest", GPROF / "flat.txt").stderr
    rows = re.findall(r"(?m)^ *\d+\.\d+ .*", (GPROF / "flat.txt").read_text())
    assert costs(profdb, "time") == {row[54:]: (round(float(row[16:25]) * 1e9), None)
                                     for row in rows} != {}
    assert costs(profdb, "calls") == {row[54:]: (int(row[25:34]), None) for row in rows}


def test_calls_within_a_cycle_are_kept(profdb):
    profdb.run("ingest", GPROF / "full.txt")
    callers = profdb.rows("show", "odd(int)")["callers"]
    assert {row["function"]: row["calls"] for row in callers} == {"even(int)": 30, "odd(int)": 3}


def test_two_runs_overlap_fully(profdb):
    profdb.run("ingest", "--each", GPROF / "full.txt", GPROF / "again.txt")
    assert profdb.query("SELECT DISTINCT count(DISTINCT run) FROM function_costs "
                        "GROUP BY function_id;") == [(2,)]


def test_functions_of_one_name_count_their_time_once(profdb):
    profdb.run("ingest", "-", stdin=f"""
granularity: each sample hit covers 2 byte(s) for 0.1% of 9.00 seconds
index % time    self  children    called     name
                                                 <spontaneous>
[9999]  33.3    1.00    2.00                 A::~A() [9999]
                2.00    0.00       5/5           A::~A() [10000]
{RULE}                2.00    0.00       5/5           A::~A() [9999]
[10000  22.2    2.00    0.00       5         A::~A() [10000]
{RULE}Index by function name
""")
    assert costs(profdb, "time") == {"A::~A()": (3 * 10**9, 3 * 10**9)}


@pytest.mark.parametrize("change", [
    lambda text: text.replace("\n", "\r\n"),
    lambda text: "\ufeff" + text.replace("\n", "\n\n"),
    lambda text: "3.50 seconds of work\n[1] done\n" + text + "12 tests passed\n"])
def test_the_way_it_was_saved_changes_nothing(profdb, change):
    assert profdb.rows("top", profdb.write("full.txt", change(FULL))) == \
        profdb.rows("top", GPROF / "full.txt")


def test_a_cut_within_the_call_graph_is_refused(profdb):
    start, end = BRIEF.index("<spontaneous>"), BRIEF.rindex(RULE)
    for size in range(start, end, 53):
        profdb.refuses("ingest", "-", stdin=BRIEF[:size], saying=["line ", "damaged report"])
    assert not profdb.db.exists()


def test_a_cut_within_the_flat_profile_is_doubted(profdb):
    first_rows = "".join(BRIEF.splitlines(keepends=True)[:7])
    assert "may be cut short" in profdb.run("ingest", "-", stdin=first_rows).stderr
    profdb.refuses("ingest", "-", stdin=first_rows[:-2], saying="cut short within this line")


@pytest.mark.parametrize("report, cause", [
    (re.sub(r"(name *\n).*\n", r"\1", BRIEF, count=1), "cumulative seconds do not follow"),
    (re.sub(r".* 3/39 .*Table.*\n", "", BRIEF), "callers above do not add up"),
    (BRIEF.replace(RULE, RULE + "done\n", 1), "other output parts this row"),
    (BRIEF.replace("index % time    self  children", "index  %time    self descendants"), "-T"),
    (BRIEF.replace("\n", "\r"), "carriage return"),
    (BRIEF * 2, "a second report"),
    (BRIEF.replace("fib(int)", "fib(int) (app.cc:9 @ 11c9)"), "without -l")], ids=range(7))
def test_damage_is_refused_with_its_line(profdb, report, cause):
    profdb.refuses("ingest", profdb.write("bad", report), saying=["bad: line ", cause])
    assert not profdb.db.exists()
