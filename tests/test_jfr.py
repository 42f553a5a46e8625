"""Java Flight Recorder: real recordings against the JDK's reader, and chunks made by hand."""
import gzip
import re
from collections import Counter

import pytest

import jfr
from conftest import DATA

RECORDINGS = ["jdk11", "jdk17", "jdk21", "killed"]
CPU, THROTTLED = "jdk.ExecutionSample", "jdk.ObjectAllocationSample"
INSIDE, OUTSIDE = "jdk.ObjectAllocationInNewTLAB", "jdk.ObjectAllocationOutsideTLAB"
MAIN = ("app/Main", "main", "()V", 3, "Interpreted")
ONE = jfr.chunk([(CPU, 1)], [[MAIN]])
TOTALS = "SELECT metric, sum(self) FROM function_costs GROUP BY 1 ORDER BY 1;"


def fixture(name):
    return gzip.decompress((DATA / "jfr" / f"{name}.gz").read_bytes())


def ingest(profdb, content):
    return profdb.run("ingest", profdb.write("in.jfr", content)).stderr


def samples_by_the_jdk(name):
    """Each has a metric, a thread, an amount, and the symbol and line of each frame."""
    rows = [line.split("\t") for line in fixture(f"{name}.tsv").decode().splitlines()]
    redundant = THROTTLED if any(row[0] == INSIDE for row in rows) else None
    throttled = [row for row in rows if row[0] == THROTTLED]
    firsts = {row[1]: row for row in reversed(throttled)}
    others = [int(row[2]) for row in throttled if row is not firsts[row[1]]]
    for first in firsts.values() if others else []:
        first[2] = min(int(first[2]), max(others))
    for event, thread, amount, *frames in rows:
        if event != redundant:
            stack = [(re.sub(r"([+./](0x[0-9a-f]+|\d+))+$", "", owner) + "." + method, int(line))
                     for owner, method, line in map(str.split, frames)]
            yield ("samples" if event == CPU else "alloc", thread, int(amount),
                   stack or [("[unknown]", 0)])


@pytest.mark.parametrize("names", [[name] for name in RECORDINGS] + [RECORDINGS[::-1]],
                         ids="+".join)
def test_costs_and_lines_are_those_of_the_jdk(profdb, names):
    own, inclusive, lines = Counter(), Counter(), Counter()
    for name in names:
        for metric, _, amount, stack in samples_by_the_jdk(name):
            own[metric, stack[0][0]] += amount
            inclusive.update({(metric, symbol): amount for symbol, _ in stack})
            if stack[0][1] > 0:
                lines[(metric, *stack[0])] += amount
    ingest(profdb, b"".join(fixture(f"{name}.jfr") for name in names))
    assert own["samples", "Shop.price(J)J"] and own["samples", "Shop.price(I[Ljava/lang/String;)J"]
    assert sorted(profdb.query(
        "SELECT metric, symbol, self, inclusive FROM function_costs "
        "WHERE inclusive AND metric <> 'time';")) == sorted(
        (*key, own[key], amount) for key, amount in inclusive.items() if amount)
    assert sorted(profdb.query(
        "SELECT metric, symbol, s.line, self FROM line_costs c JOIN spans s ON s.id = c.span_id "
        "JOIN functions f ON f.id = function_id WHERE metric <> 'time';")) == sorted(
        (*key, amount) for key, amount in lines.items() if amount)


@pytest.mark.parametrize("name", ["jdk11", "jdk17", "jdk21"])
def test_threads_are_labels(profdb, name):
    ingest(profdb, fixture(f"{name}.jfr"))
    rows = profdb.rows("top", "latest", "--label", "thread=clérk")
    assert sum(row["self"] for row in rows) == sum(
        amount for metric, thread, amount, _ in samples_by_the_jdk(name)
        if (metric, thread) == ("samples", "clérk")) > 0


def test_lambdas_have_one_stable_name_in_every_run_and_jdk(profdb):
    ingest(profdb, b"".join(fixture(f"{name}.jfr") for name in RECORDINGS))
    assert profdb.query("SELECT DISTINCT stable_name FROM functions "
                        "WHERE name LIKE 'Shop$$Lambda%' ORDER BY 1;") == [
        ("Shop$$Lambda.getAsLong",), ("Shop$$Lambda.run",)]


@pytest.mark.parametrize("owner, expected", [
    ("java/lang/invoke/LambdaForm$MH+0x00007f3c5c04a000/18319", "java.lang.invoke.LambdaForm$MH.f"),
    ("a/B$$Lambda$7/0x0000000800c01000", "a.B$$Lambda$7.f"),
    ("a/B$1", "a.B$1.f"), ("a/face", "a.face.f"), ("a/Base64", "a.Base64.f")])
def test_only_addresses_are_dropped_from_a_class(profdb, owner, expected):
    ingest(profdb, jfr.chunk([(CPU, 1)], [[(owner, "f", "()V", 1, "Interpreted")]]))
    assert profdb.query("SELECT function, symbol FROM function_costs;") == [
        (expected, expected + "()V")]


def test_top_tells_overloads_apart(profdb):
    ingest(profdb, fixture("jdk17.jfr"))
    names = [line.split()[-1] for line in profdb.run("top", "-n", "3").stdout.splitlines()[1:]]
    assert names == ["Shop.price(J)J", "Shop.price(I[Ljava/lang/String;)J", "Shop.descend"]


def test_truncated_stacks_are_counted_in_a_warning(profdb):
    stacks = [stack for *_, stack in samples_by_the_jdk("jdk17")]
    deep = sum(len(stack) >= 64 for stack in stacks)
    assert f"{deep} of {len(stacks)} stacks are truncated" in ingest(profdb, fixture("jdk17.jfr"))


def test_native_frames_are_named_without_their_library(profdb):
    ingest(profdb, jfr.chunk([(CPU, 1)], [[
        ("", "do_syscall_64", "(Lk;)L;", 0, "Kernel"), ("libjvm.so", "os::write", "()L;", 0, "C++"),
        ("app/Main$Log", "put", "(I)V", 9, "Inlined"), MAIN]]))
    assert profdb.run("export", "latest", "--to", "folded").stdout == (
        "app.Main.main;app.Main$Log.put;os::write;do_syscall_64 1\n")
    assert profdb.query("SELECT name, module FROM functions WHERE module NOT NULL;") == [
        ("os::write", "libjvm.so")]
    assert profdb.query("SELECT DISTINCT file FROM spans WHERE file NOT NULL;") == [
        ("app/Main.java",)]


@pytest.mark.parametrize("events, totals", [
    ([(INSIDE, 1, 16, 1000), (OUTSIDE, 1, 200), (THROTTLED, 1, 1216)], [("alloc", 1200)]),
    ([(OUTSIDE, 1, 200), (THROTTLED, 1, 1216)], [("alloc", 1216)]),
    ([(INSIDE, 1, 16, 0), (OUTSIDE, 1, 2**62)], [("alloc", 2**62 + 16)]),
    ([(CPU, 1), ("jdk.CPUTimeSample", 1), ("jdk.NativeMethodSample", 1)], [("samples", 1)]),
    ([("jdk.CPUTimeSample", 1)] * 2, [("samples", 2)]),
    ([("profiler.WallClockSample", 1, 7), (CPU, 1)], [("samples", 1), ("wall_samples", 7)])])
def test_work_is_counted_once(profdb, events, totals):
    ingest(profdb, jfr.chunk(events, [[MAIN]]))
    assert profdb.query(TOTALS) == totals
    assert profdb.query("SELECT metric FROM runs;") == [totals[0][:1]]


@pytest.mark.parametrize("name, expected", [
    (b"\5\2\xe9a", "éa"), (jfr.encode(4, [0xe9, 0xd83d, 0xde00]), "é😀"), (b"\2\1", "pooled"),
    (b"\3\x0c\xed\x95\x9c\xed\xa0\xbd\xed\xb8\x80\xe2\x82\xac", "한😀€")])
def test_string_encodings(profdb, name, expected):
    ingest(profdb, jfr.chunk([(CPU, 1)], [[("A", name, "()V", 1, "Interpreted")]],
                             pools={"java.lang.String": ["pooled"]}))
    assert profdb.query("SELECT function FROM function_costs;") == [(f"A.{expected}",)]


def test_missing_stack_keeps_its_cost(profdb):
    assert "lacks all or part of 1 of 2 stacks" in ingest(
        profdb, jfr.chunk([(CPU, 1), (CPU, 9)], [[MAIN]]))
    assert profdb.query("SELECT function, self FROM function_costs ORDER BY 1;") == [
        ("[unknown]", 1), ("app.Main.main", 1)]


def patched(content, offset, replacement):
    return content[:offset] + replacement + content[offset + len(replacement):]


UNFLUSHED = patched(ONE, 8, (2**30).to_bytes(8, "big") + bytes(16))


@pytest.mark.parametrize("content, samples, warning", [
    (ONE + UNFLUSHED, 1, f"byte {len(ONE)}: this chunk was still being written, so its samples"),
    (patched(ONE, 64, b"\7") + b"\x20\x11" * 2**20 + ONE, 2, "read up to its last flush")],
    ids=["unflushed", "flushed"])
def test_chunk_still_being_written(profdb, content, samples, warning):
    assert warning in ingest(profdb, content)
    assert profdb.query(TOTALS) == [("samples", samples)]


REFUSED = {
    "no records": jfr.chunk([], []),
    "byte 0: the JFR recording was still being written": UNFLUSHED,
    f"byte {len(ONE) - 1}: the JFR recording is cut short": ONE[:-1],
    f"byte {len(ONE)}: the JFR recording is cut short": ONE + ONE[:30],
    f"byte {len(ONE)}: damaged JFR recording: no chunk starts here": ONE + b"more",
    "version 0.9 of the JFR format": patched(ONE, 4, b"\0\0\0\x09"),
    "larger than the limit of 256 MiB": patched(ONE, 8, b"\1"),
    "metadata lies outside it": patched(ONE, 24, b"\1"),
    "the metadata is malformed": patched(ONE, 77, b"\1"),
    "a negative amount": jfr.chunk([(THROTTLED, 1, -5)], [[MAIN]]),
    "2^63-1": jfr.chunk([(THROTTLED, 1, 2**62)] * 2, [[MAIN]]),
    "does not say how much": jfr.chunk([(THROTTLED, 1)], [[MAIN]], types={THROTTLED: jfr.EVENT}),
    "a value does not fit its type": jfr.chunk([], [], types={"Loop": ["next Loop"]},
                                               pools={"Loop": [0]}),
    "does not fit": jfr.chunk([], [], types={"Void": [], "Many": ["all []Void"]},
                              pools={"Many": [2**60]}),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_bad_recording_is_refused(profdb, cause):
    profdb.refuses("ingest", profdb.write("bad.jfr", REFUSED[cause]), saying=["bad.jfr", cause])
    assert not profdb.db.exists()


ASYNC = {"jdk.NativeMethodSample": None, CPU: jfr.SAMPLE + ["state *State"],
         "State": ["name java.lang.String"]}
STATES = {"State": ["STATE_DEFAULT", "STATE_RUNNABLE", "STATE_SLEEPING"]}
RUNNING, AWAKE, ASLEEP = [(CPU, 1, state) for state in (1, 2, 3)]


def setting(name, value):
    return "jdk.ActiveSetting", 0, list(jfr.TYPES).index(CPU) + 4, name, value


@pytest.mark.parametrize("events, totals", [
    ([RUNNING, AWAKE, ASLEEP], [("samples", 1), ("wall_samples", 2)]),
    ([AWAKE, ASLEEP], [("wall_samples", 2)]), ([AWAKE], [("samples", 1)]),
    ([setting("event", "wall"), setting("interval", "7"), AWAKE],
     [("wall_samples", 1), ("wall_time", 7)]),
    ([setting("event", "cpu"), setting("interval", "0"), RUNNING],
     [("samples", 1), ("time", 10**7)]),
    ([setting("event", "cache-misses"), setting("interval", "9"), RUNNING], [("samples", 1)]),
    ([("profiler.Malloc", 1, 64)] * 2, [("native_alloc", 128)]),
    ([("jdk.JavaMonitorEnter", 1, 500)], [("lock_time", 500)])])
def test_async_profilers_modes(profdb, events, totals):
    ingest(profdb, jfr.chunk(events, [[MAIN]], types=ASYNC, pools=STATES))
    assert profdb.query(TOTALS) == totals
    assert profdb.query("SELECT metric FROM runs;") == [totals[0][:1]]


def test_stacks_as_deep_as_async_profilers_limit_are_truncated(profdb):
    assert "1 of 2 stacks are truncated" in ingest(profdb, jfr.chunk(
        [setting("jstackdepth", "2"), (CPU, 1), (CPU, 2)], [[MAIN], [MAIN] * 2]))


def test_samples_of_cpu_time_replace_the_others(profdb):
    kind = "jdk.CPUTimeSample"
    ingest(profdb, jfr.chunk([(CPU, 1), (kind, 1, 4), (kind, 1, 8)], [[MAIN]],
                             types={kind: jfr.EVENT + ["samplingPeriod long"]}))
    assert profdb.query(TOTALS) == [("samples", 2), ("time", 12)]


def test_jdk_9_has_other_names(profdb):
    ingest(profdb, jfr.chunk([("com.oracle." + CPU, 1)], [[MAIN]],
                             types={CPU: None, "com.oracle." + CPU: jfr.SAMPLE}))
    assert profdb.query(TOTALS) == [("samples", 1)]


def test_events_that_are_not_read_are_named(profdb):
    file = profdb.write("in.jfr", jfr.chunk([("jdk.JavaMonitorEnter", 1, 5)], [[MAIN]]))
    profdb.refuses("ingest", file, saying="such as jdk.JavaMonitorEnter")


@pytest.mark.parametrize("count, status", [(2000, 0), (4000, 3)])
def test_runs_with_different_periods_are_compared_by_time(profdb, count, status):
    files = [profdb.write(f"{ms}.jfr", jfr.chunk(
        [setting("period", f"{ms} ms")] + [(CPU, 1)] * n, [[MAIN]]))
        for ms, n in [(20, 1000), (10, count)]]
    profdb.run("diff", *files, "--max-total", 10, status=status)


def test_a_threads_first_allocation_sample_does_not_dominate(profdb):
    ingest(profdb, jfr.chunk([(THROTTLED, 1, weight) for weight in (10**9, 30, 50)], [[MAIN]]))
    assert profdb.query(TOTALS) == [("alloc", 130)]


def test_a_chunk_that_two_dumps_share_never_counts_twice(profdb):
    one, two = [jfr.chunk([(CPU, 1)], [[MAIN]], start=start) for start in (1, 2)]
    first, second = profdb.write("first.jfr", one), profdb.write("second.jfr", one + two)
    profdb.refuses("ingest", "--name", "a", first, second, saying=["second.jfr", "shares a chunk"])
    profdb.run("ingest", "--name", "a", first)
    profdb.refuses("ingest", "--name", "a", "--append", second, saying="shares a chunk")
    profdb.run("ingest", "--name", "a", "--replace", profdb.write("all.jfr", one + one + two))
    assert profdb.query(TOTALS) == [("samples", 2)]
