"""The callgrind format as its many writers use it, and profdb's export of it."""
import shutil
import subprocess

import pytest

import pprof

VALGRIND = "creator: callgrind-3.19.0\nevents: Ir\n"


def figures(profdb, text, *columns, options=()):
    rows = profdb.rows("top", profdb.write("in.callgrind", text), *options)
    return sorted(tuple(row[column] for column in ("function", *columns)) for row in rows)


def function(name, own, **calls):
    """Lines for a function with its own cost, and one call of each callee at the given cost."""
    return f"fn={name}\n1 {own}\n" + "".join(f"cfn={callee}\ncalls=1 1\n1 {cost}\n"
                                             for callee, cost in calls.items())


def test_cachegrind_function_takes_in_inlined_code(profdb):
    text = ("cmd: ./app\nevents: Ir\nfl=a.h\nfn=even\n1 500\nfl=app.c\nfn=even\n5 20\nfn=init\n"
            "9 1\nfl=lib.c\nfn=init\n2 3\nsummary: 524\n")
    assert figures(profdb, text, "file", "self") == [
        ("even", "app.c", 520), ("init", "app.c", 1), ("init", "lib.c", 3)]


def test_callers_and_levels_on_lines_of_their_own(profdb):
    text = (VALGRIND + "frfn=(1) main\nfn=(2) walk\n1 10\nfi=(9)\n2 5\ncfn=(2)\ncalls=1 1\n1 30\n"
            "rec=1\nfrfn=(2)\n1 30\nrec=0\nfrfn=(spontaneous)\nfn=(1)\n1 2\ncfn=(2)\ncalls=1 1\n"
            "1 45\ntotals: 47\n")
    assert figures(profdb, text, "self", "inclusive", "calls") == [
        ("main", 2, 47, 0), ("walk", 45, 45, 2)]


@pytest.mark.parametrize("event, kind", [
    *[(clock, "timed") for clock in ["Time_(10ns)", "Time", "Ticks", "ns", "cpu(ms)", "wall_time",
                                     "sysCpuTime", "Microseconds", "T"]],
    *[(count, "exact") for count in ["Ir", "Dr", "Memory_(bytes)", "sysCount", "insns"]]])
def test_clocks_are_timed(profdb, event, kind):
    profdb.run("ingest", "-", stdin=f"event: T : Elapsed\nevents: {event}\nfn=main\n1 5\n")
    assert [(run["kind"], run["total"]) for run in profdb.rows("runs")] == [(kind, 5)]


def test_file_given_by_fi_before_the_function(profdb):
    text = ("events: Ticks\nfi=job.py\nfn=main\n1 10\ncfn=fit\ncfi=fit.py\ncalls=3 5\n1 90\n"
            "fi=fit.py\nfn=fit\n5 90\n")
    assert figures(profdb, text, "file", "self", "inclusive", "calls") == [
        ("fit", "fit.py", 90, 90, 3), ("main", "job.py", 10, 100, 0)]


def test_inlined_file_does_not_pass_to_the_next_function(profdb):
    text = "events: Ir\nfl=a.py\nfn=f\n1 1\nfi=b.py\n1 2\nfn=g\n1 4\n"
    assert figures(profdb, text, "file") == [("f", "a.py"), ("g", "a.py")]


CYCLE = function("ping", 4, pong=150) + function("pong", 6, ping=70, leaf=80) + function("leaf", 80)


def test_unmarked_cycle_counts_once(profdb):
    text = "events: Ir\n" + function("main", 10, ping=90) + CYCLE
    assert figures(profdb, text, "inclusive") == [
        ("leaf", 80), ("main", 100), ("ping", 90), ("pong", None)]


def test_cycle_with_two_entries_has_no_inclusive_costs(profdb):
    text = "events: Ir\n" + function("main", 10, ping=50, pong=40) + CYCLE
    assert figures(profdb, text, "inclusive") == [
        ("leaf", 80), ("main", 100), ("ping", None), ("pong", None)]


def test_marked_cycle_keeps_its_costs(profdb):
    text = (VALGRIND + function("main", 10, ping=90) + function("ping", 4, pong=86)
            + function("pong", 6, **{"ping'2": 80}) + function("ping'2", 80) + "totals: 100\n")
    assert figures(profdb, text, "inclusive") == [("main", 100), ("ping", 90), ("pong", 86)]


def test_negative_event_is_left_out(profdb):
    text = "events: Memory Time\nfn=close\n9 -512 40\nfn=main\n1 2048 60\ntotals: 1536 100\n"
    warning = profdb.run("ingest", "-", stdin=text).stderr
    assert "line 3" in warning and "left out the event Memory" in warning
    assert profdb.query("SELECT metric, total FROM totals WHERE total") == [("Time", 100)]


def test_only_negative_events_are_refused(profdb):
    profdb.refuses("ingest", "-", stdin="events: Ir\nfn=f\n1 -5\nfn=g\n1 2\n",
                   saying="line 3: every event has negative costs")


def test_names_defined_after_their_use(profdb):
    text = ("events: Ir\nfn=(1) main\n3 20\ncob=(2)\ncfi=(2)\ncfn=(2)\ncalls=1 7\n4 80\n"
            "ob=(2) libz.so\nfl=(2) z.c\nfn=(2) pack\n7 80\n")
    assert figures(profdb, text, "self", "calls") == [("main", 20, 0), ("pack", 80, 1)]


def test_callee_that_is_never_defined(profdb):
    text = "events: Ticks\nfn=(1) main\n1 25\ncfl=(9)\ncfn=(9)\ncalls=1 0\n0 5\n"
    assert figures(profdb, text, "self", "inclusive_pct") == [
        ("[unknown]", None, None), ("main", 25, 100)]


def test_function_whose_name_valgrind_lost(profdb):
    text = VALGRIND + "fn=(1) main\n1 2\nfn=(14)\n1 5\ntotals: 7\n"
    assert "never names" in profdb.run("ingest", "-", stdin=text).stderr
    assert figures(profdb, text, "self") == [("[unknown]", 5), ("main", 2)]


TWO_FILES = ("events: Ir\nfl=main.c\nfn=main\n20 50\ncfi=even.c\ncfn=even\ncalls=220 10\n21 9000\n"
             "fl=even.c\nfn=even\n10 9000\n")


def test_exported_calls_are_not_counted_twice(profdb):
    exported = profdb.run("export", "-", "--to", "callgrind", "--metric", "calls",
                          stdin=TWO_FILES).stdout
    assert figures(profdb, exported, "self", options=["--metric", "calls"]) == [
        ("even", 220), ("main", 0)]


def test_export_keeps_units(profdb):
    profdb.run("ingest", profdb.write("cpu", pprof.write(["cpu/ms"], [("main;f", [3])])))
    profdb.run("ingest", "-", stdin=profdb.run("export", "--to", "callgrind").stdout)
    assert [(run["total"], run["unit"]) for run in profdb.rows("runs")] == [
        (3_000_000, "nanoseconds")] * 2


@pytest.mark.skipif(not shutil.which("callgrind_annotate"), reason="needs callgrind_annotate")
def test_export_names_the_file_of_a_callee(profdb):
    profdb.run("export", "-", "--to", "callgrind", "-o", "out", stdin=TWO_FILES)
    report = subprocess.check_output(["callgrind_annotate", "--tree=calling", "--auto=no",
                                      "--threshold=100", profdb.folder / "out"], text=True)
    assert "even.c:even (220x)" in report and "main.c:even" not in report
