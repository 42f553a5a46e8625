"""V8's profiles, speedscope's JSON and trace events. tests/data/web/record makes the recordings."""
import json
import random
from collections import Counter, defaultdict

import pytest

from conftest import DATA

WEB = DATA / "web"
RECORDINGS = {"app.cpuprofile": "v8", "app.heapprofile": "v8", "py-spy.json": "speedscope",
              "pyinstrument.json": "speedscope", "clang.json": "trace-event",
              "node.json": "trace-event", "chromium.json": "trace-event"}


def load(name):
    return json.loads((WEB / name).read_text())


def top(profdb, content, *options):
    text = content if isinstance(content, str) else json.dumps(content)
    return profdb.rows("top", "-", *options, stdin=text)


def costs(profdb, content, *options, unit=1):
    return {row["function"]: (row["self"] / unit, row["inclusive"] / unit)
            for row in top(profdb, content, *options)}


def stacks(profdb, content, *options):
    """The self cost of each stack, as the folded export has it."""
    file = profdb.write("profile", json.dumps(content))
    lines = profdb.run("export", file, "--to", "folded", *options).stdout.splitlines()
    return {stack: int(cost) for stack, cost in (line.rsplit(" ", 1) for line in lines)}


def by_name(weighed_stacks):
    """Self and inclusive costs, from pairs of a list of names and its weight."""
    figures = defaultdict(lambda: [0, 0])
    for names, weight in weighed_stacks:
        figures[names[-1]][0] += weight
        for name in set(names):
            figures[name][1] += weight
    return {name: pair for name, pair in figures.items() if pair[1]}


def stored_by_name(profdb, content, *options):
    return by_name((stack.split(";"), cost)
                   for stack, cost in stacks(profdb, content, *options).items())


def walk(root, name_of):
    pending = [([], root)]
    while pending:
        callers, node = pending.pop()
        names = [*callers, name_of(node)]
        yield names, node
        pending += [(names, child) for child in node["children"]]


def assert_close(found, expected, scale, error):
    assert found.keys() == expected.keys()
    for name, pair in expected.items():
        assert found[name] == pytest.approx([scale * cost for cost in pair], abs=error), name


def node(number, name, **more):
    return {"id": number, "callFrame": {"functionName": name, "url": "", "lineNumber": -1,
                                        "columnNumber": -1}, **more}


def cpuprofile(**changes):
    return {"nodes": [node(1, "(root)", children=[2, 4]), node(2, "a", children=[3]),
                      node(3, "b"), node(4, "(program)")],
            "startTime": 0, "endTime": 100, "samples": [2, 3, 4], "timeDeltas": [10, 10, 30],
            **changes}


def speedscope(*profiles, frames="abc"):
    return {"profiles": list(profiles), "shared": {"frames": [{"name": name} for name in frames]}}


def sampled(samples, weights, unit="none", name="main"):
    return {"type": "sampled", "name": name, "samples": samples, "weights": weights, "unit": unit}


def evented(*events):
    return {"type": "evented", "unit": "nanoseconds",
            "events": [{"type": kind, "frame": frame, "at": at} for kind, frame, at in events]}


def event(phase, name, time, duration=None, **more):
    return {"ph": phase, "name": name, "ts": time, "pid": 1, "tid": 1,
            **({} if duration is None else {"dur": duration}), **more}


def chunk(time, samples, deltas, nodes=()):
    data = {"cpuProfile": {"nodes": list(nodes), "samples": samples}, "timeDeltas": deltas}
    return event("P", "ProfileChunk", time, id="0x1", tid=9, args={"data": data})


START = event("P", "Profile", 0, id="0x1", args={"data": {"startTime": 0}})
HERMES = {"traceEvents": [event("X", "js", "5", 0, tid="1")],
          "samples": [{"ts": time, "pid": 1, "tid": thread, "sf": frame} for time, thread, frame in
                      [("10", "1", 2), ("10", "2", 1), ("13", 1, "gc"), ("20", "1", 2),
                       ("14", "2", 1)]],
          "stackFrames": {"gc": {"name": "[GC]", "parent": "1"}, "1": {"name": "[root]"},
                          "2": {"name": "f", "parent": 1}}}
NODES = [node(1, "(root)"), node(2, "f", parent=1), node(3, "(program)", parent=1)]


def test_a_cpuprofile_has_the_figures_of_devtools(profdb):
    expected = load("app.devtools")["sampled"]
    assert_close(stored_by_name(profdb, load("app.cpuprofile")),
                 {name: (row["self"], row["inclusive"]) for name, row in expected.items()}, 1000, 2)
    counts = Counter()
    for row in top(profdb, load("app.cpuprofile"), "--metric", "samples"):
        counts[row["symbol"]] += row["self"]
    assert dict(counts) == {name: row["count"] for name, row in expected.items()}


@pytest.mark.parametrize("tool", ["clang", "node", "chromium"])
def test_a_trace_has_the_figures_of_devtools(profdb, tool):
    trace, expected = load(f"{tool}.json"), load(f"{tool}.devtools")["events"]
    events = [event for event in trace["traceEvents"] if event["ph"] != "P"]
    assert {row["symbol"]: (row["self"], row["inclusive"], row["calls"])
            for row in top(profdb, events)} == {
        name: (1000 * row["self"], 1000 * row["inclusive"], row["count"])
        for name, row in expected.items()}


def test_samples_and_events_of_one_trace_both_keep_their_figures(profdb):
    expected = load("chromium.devtools")
    found = stored_by_name(profdb, load("chromium.json"))
    assert "fibonacci" in expected["sampled"]
    for name, row in expected["sampled"].items():
        if name not in ("(program)", "(idle)"):
            assert found[name] == pytest.approx([1000 * row["self"], 1000 * row["inclusive"]],
                                                abs=2)
    for name, row in expected["events"].items():
        assert found.get(name, [0, 0])[1] == 1000 * row["inclusive"]


def test_clangs_own_totals_are_matched_and_not_added(profdb):
    trace = load("clang.json")
    totals = {event["name"].removeprefix("Total "): event for event in trace["traceEvents"]
              if event["name"].startswith("Total ")}
    found = costs(profdb, trace, unit=1000)
    assert found.keys() == totals.keys()
    for name, total in totals.items():  # Clang rounds each event, but not what it adds up.
        assert found[name][1] == pytest.approx(total["dur"], abs=total["args"]["count"] + 1)


def test_a_heapprofile_has_the_sizes_of_its_nodes(profdb):
    heap = load("app.heapprofile")
    nodes = walk(heap["head"], lambda node: node["callFrame"]["functionName"] or "(anonymous)")
    assert stored_by_name(profdb, heap) == by_name(
        (names[1:], node["selfSize"]) for names, node in nodes if names[1:])


def test_an_evented_profile_has_the_figures_of_pyinstrument(profdb):
    nodes = walk(load("pyinstrument.tree")["root_frame"], lambda node: node["function"])
    expected = by_name(([name for name in names if name != "[self]"], node["time"])
                       for names, node in nodes if not node["children"])
    assert "fibonacci" in expected
    assert_close(stored_by_name(profdb, load("pyinstrument.json")), expected, 1e9, 5e4)


def test_py_spys_frames_are_lines_of_functions(profdb):
    file = load("py-spy.json")
    frames = file["shared"]["frames"]
    samples = [([frames[index] for index in stack], weight) for profile in file["profiles"]
               for stack, weight in zip(profile["samples"], profile["weights"])]
    assert_close(stored_by_name(profdb, file), by_name(
        ([frame["name"] for frame in stack], weight) for stack, weight in samples), 1e9, 1)
    assert [row["symbol"] for row in top(profdb, file)].count("checksum") == 1
    assert {row["function"] for row in top(profdb, file, "--by", "line") if row["self"]} == {
        "{file}:{line}".format(**stack[-1]) for stack, _ in samples}


def test_two_runs_name_their_functions_alike_wherever_they_ran(profdb):
    moved = (WEB / "again.cpuprofile").read_text().replace("/tmp/app/web", "/srv/other%20place")
    profdb.run("ingest", WEB / "app.cpuprofile")
    profdb.run("ingest", profdb.write("moved", moved))
    assert profdb.query("SELECT count(DISTINCT stable_key), group_concat(DISTINCT line), "
                        "max(file), min(file) FROM functions WHERE name = 'checksum'") == [
        (1, "9", "/tmp/app/web/app.js", "/srv/other place/app.js")]


def test_anonymous_functions_are_told_apart_by_place(profdb):
    profile = cpuprofile()
    for line in (1, 2):
        profile["nodes"][line]["callFrame"] = {
            "functionName": "", "url": "https://example.org/node_modules/p/index.js?v=7",
            "lineNumber": line, "columnNumber": 0}
    assert sorted((row["line"], row["module"], row["self"]) for row in top(profdb, profile)
                  if row["symbol"] == "(anonymous)") == [(2, "p/index.js", 10000),
                                                         (3, "p/index.js", 30000)]


def reverse_keys(pairs):
    return dict(reversed(pairs))


@pytest.mark.parametrize("name", RECORDINGS)
def test_layout_and_the_order_of_keys_do_not_matter(profdb, name):
    text = (WEB / name).read_text()
    other = json.dumps(json.loads(text, object_pairs_hook=reverse_keys), indent=1)
    assert top(profdb, "\ufeff\n" + other.replace("\n", "\r\n") + "\r\n") == top(profdb, text)
    profdb.run("ingest", WEB / name)
    assert profdb.query("SELECT format FROM runs") == [(RECORDINGS[name],)]


@pytest.mark.parametrize("name", RECORDINGS)
def test_a_file_that_is_cut_or_has_other_text_is_refused(profdb, name):
    text = (WEB / name).read_text()
    profdb.refuses("ingest", profdb.write("cut", text[:len(text) // 2]),
                   saying=["cut", "line", "cut short"])
    profdb.refuses("ingest", profdb.write("twice", text + text), saying="follows the end")
    profdb.refuses("ingest", profdb.write("again", f"{text}\nDone.\n{text}"),
                   saying="follows the end")
    assert not profdb.db.exists()


@pytest.mark.parametrize("name", RECORDINGS)
def test_a_programs_own_output_around_the_json_is_skipped(profdb, name):
    text = (WEB / name).read_text()
    assert top(profdb, f"[INFO] items 12\n{{ a: 1 }}\n{text}\nDone in 3\n") == top(profdb, text)


@pytest.mark.parametrize("text, place", [
    ('{"traceEvents": [' + "{}," * 30000 + "?", ["line 1", "near its byte 90018"]),
    ('{"traceEvents": [' + "{},{},\n\n" * 30000 + "?", ["line 60001", "near its byte 240018"]),
    ('Hello\n{"traceEvents": [\n{},\n\n', ["line 3", "cut short after 23 bytes"])],
    ids=["one-line", "many-lines", "cut"])
def test_bad_syntax_has_a_line_and_a_byte(profdb, text, place):
    profdb.refuses("ingest", profdb.write("bad", text), saying=place)


@pytest.mark.parametrize("profile, expected", [
    (cpuprofile(), {"a": 10, "a;b": 30, "(program)": 20}),
    (cpuprofile(samples=[4, 2, 3], timeDeltas=[50, -40, 10]),
     {"a": 10, "a;b": 30, "(program)": 20}),
    ({"profile": cpuprofile()}, {"a": 10, "a;b": 30, "(program)": 20}),
    ({"id": 3, "result": {"profile": cpuprofile()}}, {"a": 10, "a;b": 30, "(program)": 20}),
    (HERMES, {"[root];f": 8, "[root];[GC]": 7, "[root]": 8}),
    (cpuprofile(samples=[3], timeDeltas=[40]), {"a;b": 60}),
    (cpuprofile(nodes=[node(1, "(root)", children=[2, 3]), node(2, "a", hitCount=3),
                       node(3, "b", hitCount=1)], samples=[], timeDeltas=[]), {"a": 75, "b": 25}),
    ({"head": {"functionName": "(root)", "id": 1, "children": [
        {"functionName": "a", "id": 2, "hitCount": 2, "children": []}]},
      "startTime": 1, "endTime": 2, "samples": [2, 2], "timestamps": [1000000, 1000007]},
     {"a": 14}),
    ([event("X", "b", 2, 3), event("X", "a", 0, 9), event("X", "a", 3, 1), event("X", "c", 9, 1)],
     {"a": 6, "a;b": 2, "a;b;a": 1, "c": 1}),
    ([event("E", "", 9), event("B", "a", 0), event("X", "c", 3, 1), event("B", "b", 2),
      event("E", "b", 5)], {"a": 6, "a;b": 2, "a;b;c": 1}),
    ([event("X", "outer", 0, 5), event("X", "inner", 0, 5)], {"outer;inner": 5}),
    ([event("X", "inner", 1, 5), event("X", "outer", 1, 5), event("X", "all", 0, 7)],
     {"all": 2, "all;outer;inner": 5}),
    ([event("X", "a", 0, 11), event("X", "b", 10, 10)], {"a": 10, "b": 10}),
    ([event("X", "a", 0, 5), event("X", "b", 1, 2, tid="other")], {"a": 5, "b": 2}),
    ([event("X", "a", 1798369084868146.25, 3), event("X", "b", 1798369084868147.25, 1)],
     {"a": 2, "a;b": 1}),
    ([chunk(50, [3, 2], [10, 10]), chunk(20, [2], [10], NODES), START, event("X", "task", 5, 20)],
     {"task": 10, "task;f": 10, "(program)": 5, "f": 10}),
    ([event("I", "CpuProfile", 100, args={"data": {"cpuProfile": cpuprofile()}})],
     {"a": 10, "a;b": 30, "(program)": 20})])
def test_microseconds_of_each_stack(profdb, profile, expected):
    assert stacks(profdb, profile) == {stack: 1000 * time for stack, time in expected.items()}


def test_the_order_of_events_does_not_matter(profdb):
    events = load("node.json")["traceEvents"]
    shuffled = random.Random(1).sample(events, len(events))
    assert stacks(profdb, shuffled) == stacks(profdb, events)


@pytest.mark.parametrize("text, warning, expected", [
    (json.dumps([event("B", "a", 0), event("X", "b", 1, 4)]), "never end", {"a": 1, "b": 4}),
    (json.dumps([event("X", "a", 0), event("X", "b", 1, 4)]), "never end", {"a": 1, "b": 4}),
    (json.dumps([event("E", "a", 0), event("X", "b", 1, 4)]), "without a beginning", {"b": 4}),
    (json.dumps([event("X", "a", 0, 20), event("X", "b", 10, 13)]), "overlap", {"a": 10, "b": 10}),
    (json.dumps({"traceEvents": [event("X", "a", 0, 3)], "samples": [{"ts": 1}]}),
     "no stack frame", {"a": 3}),
    (json.dumps([chunk(1, [8], [1]), event("X", "a", 0, 3)]), "began before the trace", {"a": 3}),
    ("[" + json.dumps(event("X", "a", 0, 3)) + ",\n", "not closed", {"a": 3})])
def test_what_does_not_fit_gets_a_warning(profdb, text, warning, expected):
    result = profdb.run("top", "-", "--format", "json", stdin=text)
    assert warning in result.stderr
    assert {row["function"]: row["self"] / 1000 for row in json.loads(result.stdout)} == expected


def test_threads_are_labels(profdb):
    trace = [event("X", "a", 0, 5), event("X", "b", 0, 2, tid=2),
             event("M", "thread_name", 0, args={"name": "Main"})]
    assert list(costs(profdb, trace, "--label", "thread=Main")) == ["a"]
    assert list(costs(profdb, trace, "--label", "thread=2")) == ["b"]
    file = speedscope(sampled([[0]], [1], name='Thread 0x7F3A "worker"'), sampled([[1]], [1]))
    assert list(costs(profdb, file, "--label", "thread=worker")) == ["a"]


@pytest.mark.parametrize("unit, metric, factor", [
    ("none", "samples", 1), ("bytes", "alloc", 1), ("nanoseconds", "time", 1),
    ("microseconds", "time", 10**3), ("milliseconds", "time", 10**6), ("seconds", "time", 10**9)])
def test_speedscopes_unit_gives_the_metric(profdb, unit, metric, factor):
    file = speedscope(sampled([[0, 1, 0], [], [0]], [2, 3, 4], unit))
    assert costs(profdb, file, "--metric", metric, unit=factor) == {
        "a": (6, 6), "b": (0, 2), "[unknown]": (3, 3)}


@pytest.mark.parametrize("empty", [
    cpuprofile(samples=[], timeDeltas=[]), speedscope(), speedscope(sampled([], [])),
    {"traceEvents": []}, {"head": node(1, "(root)", selfSize=0, children=[]), "samples": []}])
def test_an_empty_profile_is_stored_only_on_request(profdb, empty):
    file = profdb.write("empty", json.dumps(empty))
    profdb.refuses("ingest", file, saying="--allow-empty")
    profdb.run("ingest", file, "--allow-empty")


@pytest.mark.parametrize("damaged, cause", [
    (cpuprofile(samples=[2, 3, 7]), "node 7 is used, but is missing"),
    (cpuprofile(timeDeltas=[1]), "3 samples have 1 times"),
    (cpuprofile(timeDeltas=[]), "no \"timeDeltas\""),
    (cpuprofile(timeDeltas=[4e15, 4e15, 1]), "limit"),
    (cpuprofile(nodes=[node(2, "a"), node(2, "b")]), "two nodes have the id 2"),
    (cpuprofile(nodes=[node(2, "a", children=[4]), node(3, "b", children=[4])]), "two parents"),
    (cpuprofile(nodes=[node(2, "a", children=[3]), node(3, "b", children=[2]), node(4, "c")]),
     "its own ancestor"),
    (speedscope(sampled([[3]], [1])), "frame 3 is used, but only 3"),
    (speedscope(sampled([[0]], [1, 2])), "1 samples have 2 weights"),
    (speedscope(sampled([[0]], [-1])), "weight 1 is negative"),
    (speedscope(sampled([[0]], [1e30])), "limit"),
    (speedscope(sampled([[0]], [1], "furlongs")), "unknown unit"),
    (speedscope(sampled([[0] * 10001], [1])), "10000 frames"),
    (speedscope(evented(("O", 0, 0))), "leaves a frame open"),
    (speedscope(evented(("O", 0, 0), ("C", 1, 1))), "event 2 closes"),
    (speedscope(evented(("O", 0, 5), ("C", 0, 1))), "event 2 is earlier"),
    ([event("X", "a", 0, 1), event("X", "a", None, 1)], "no number (in event 2)"),
    ([event("X", "a", 0, -5)], "negative"),
    ([event("B", "a", 0)] * 10001, "10000 frames"),
    ({**HERMES, "stackFrames": {}}, "node 2 is used"),
    ([START, chunk(1, [2], [1])], "node 2 is used")])
def test_damage_is_named(profdb, damaged, cause):
    profdb.refuses("ingest", profdb.write("damaged", json.dumps(damaged)), saying=["line 1", cause])
    assert not profdb.db.exists()


def test_merge_names_the_commands_that_add_up_other_formats(profdb):
    profdb.refuses("merge", WEB / "app.cpuprofile", saying=["this one is v8", "profdb export"])
    (profdb.folder / "runs").mkdir()
    for name in ("one", "two"):
        profdb.write(f"runs/{name}", json.dumps(cpuprofile(startTime=len(name) + ord(name[0]))))
    assert "a;b 60000" in profdb.run("export", "runs", "--to", "folded").stdout


DOTNET = ["Process64 Shop (4711) Args: ", "(Non-Activities)", "Threads", "Thread (4712)", "Main"]


@pytest.mark.parametrize("mark", ["CPU_TIME", "UNMANAGED_CODE_TIME", "[self]", "[await]"])
def test_a_mark_of_own_time_is_no_function(profdb, mark):
    profile = sampled([[0, 1, 2, 3, 4, 5], [0, 1, 2, 3, 5]], [3, 1])
    assert stacks(profdb, speedscope(profile, frames=DOTNET + [mark])) == {
        "Main": 3, "[unknown]": 1}


def test_dotnets_trace_has_only_its_functions(profdb):
    names = DOTNET + ["CPU_TIME"]
    events = [event("B", name, 0, cat="sampleEvent") for name in names]
    events += [event("E", name, 3, cat="sampleEvent") for name in reversed(names)]
    assert stacks(profdb, events) == {"Main": 3000}


def test_the_lines_that_hermes_sampled_are_one_function(profdb):
    frames = {key: {"name": f"f(app/(tabs)/a.js:{key}:9)", "funcLine": "1", "funcColumn": "1"}
              for key in "23"}
    samples = [{"ts": time, "pid": 1, "tid": 1, "sf": time} for time in (2, 3)]
    rows = top(profdb, {"traceEvents": [], "samples": samples, "stackFrames": frames})
    assert [(row["function"], row["self"]) for row in rows] == [("f", 2000)]


def test_timestamps_may_include_the_end(profdb):
    profile = {"head": {"functionName": "f", "id": 1, "children": []}, "startTime": 0,
               "endTime": 0, "samples": [1, 1], "timestamps": [10, 20, 30]}
    assert stacks(profdb, profile) == {"f": 20000}


def test_a_stored_run_with_a_mark_for_a_function_is_refused(profdb):
    profdb.run("ingest", profdb.write("in", json.dumps(speedscope(sampled([[0, 1]], [3])))))
    profdb.query("UPDATE functions SET symbol = 'CPU_TIME' WHERE symbol = 'b';")
    profdb.turn_into_version_2()
    profdb.refuses("top", saying="a frame such as CPU_TIME")
