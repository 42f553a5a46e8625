"""The Firefox Profiler's JSON: recordings of Firefox and samply, and what other tools write."""
import gzip
import json
from collections import Counter

import pytest

from conftest import DATA

FOLDER = DATA / "firefox"
SAMPLY, GECKO = FOLDER / "samply.json.gz", FOLDER / "gecko.json.gz"


def load(path):
    return json.loads(gzip.decompress(path.read_bytes()))


def figures(profdb, *arguments):
    return {row["function"]: (row["self"], row["inclusive"])
            for row in profdb.rows("top", *arguments)}


@pytest.fixture
def work(profdb):
    return profdb.write("work", gzip.decompress((FOLDER / "work.gz").read_bytes()))


def scripted(**samples):
    """As Python writes it: a function's line is the first that was sampled."""
    return {
        "meta": {"interval": 2, "preprocessedProfileVersion": 57, "symbolicated": True},
        "libs": [],
        "shared": {"stringArray": ["main", "parse", "app.py"]},
        "threads": [{
            "name": "Thread-4242", "processName": "Python Process",
            "samples": {"stack": [0, 1, 2, None], "weight": None, **samples},
            "stackTable": {"prefix": [None, 0, 0], "frame": [0, 1, 2]},
            "frameTable": {"func": [0, 1, 1], "line": [3, 8, 9], "address": [-1, -1, -1]},
            "funcTable": {"name": [0, 1], "fileName": [2, 2], "resource": [0, 0],
                          "lineNumber": [3, 8], "columnNumber": [None, None]},
            "resourceTable": {"lib": [None], "name": [2]}}]}


def written(profdb, document, name="profile.json"):
    return profdb.write(name, json.dumps(document))


@pytest.mark.parametrize("thread", ["work", "worker"])
def test_samply_agrees_with_perf_on_one_recording(profdb, work, thread):
    ours = figures(profdb, SAMPLY, "--binary", work, "--label", f"thread={thread}")
    perfs = figures(profdb, FOLDER / "perf.txt.gz", "--label", f"thread={thread}")
    perfs["[unknown] in libc.so.6"] = perfs.pop(
        "start_thread" if thread == "worker" else "__libc_start_call_main")
    assert ours == perfs


def test_a_binary_is_also_known_by_breakpads_id(profdb, work):
    document = load(SAMPLY)
    for library in document["libs"]:
        library["codeId"] = None
    assert figures(profdb, written(profdb, document), "--binary", work)["hash"] == (16, 16)


def test_samply_without_its_symbols_is_refused(profdb):
    profdb.refuses("ingest", SAMPLY, saying=["without symbols", "--binary", "samply load"])
    profdb.refuses("ingest", SAMPLY, "--binary", profdb.program, saying="wrong binary")
    profdb.refuses("ingest", SAMPLY, "--binary", SAMPLY, saying="not an ELF file")
    assert not profdb.db.exists()


def test_gecko_agrees_with_a_walk_of_its_stacks(profdb):
    [thread] = load(GECKO)["processes"][0]["threads"]
    inclusive, total = Counter(), 0
    for stack, *_ in thread["samples"]["data"]:
        names = set()
        total += stack is not None
        while stack is not None:
            stack, frame = thread["stackTable"]["data"][stack]
            names.add(thread["stringTable"][thread["frameTable"]["data"][frame][0]])
        inclusive.update({name.split(" (file:")[0] for name in names})
    got = figures(profdb, GECKO, "--label", "process=file:// Content")
    assert sum(own for own, _ in got.values()) == total
    shared = got.keys() & inclusive.keys()
    assert shared > {"hash", "parse", "render", "(root)"}
    assert {name: got[name][1] for name in shared} == {name: inclusive[name] for name in shared}
    assert "[unknown] in libxul.so" in got and "(root scope)" in got


def test_a_return_address_past_the_end_belongs_to_the_caller(profdb, work):
    render = 0x11AE  # which follows parse
    document = {
        "meta": {"stackwalk": 1},
        "libs": [{**load(SAMPLY)["libs"][1], "start": 0x10000, "end": 0x20000, "offset": 0}],
        "threads": [{
            "stringTable": [hex(0x10000 + render), "read (in libc.so) + 4"],
            "frameTable": {"schema": {"location": 0}, "data": [[0], [1]]},
            "stackTable": {"schema": {"frame": 0, "prefix": 1}, "data": [[0, None], [1, 0]]},
            "samples": {"schema": {"stack": 0}, "data": [[0], [1], [1]]}}]}
    assert figures(profdb, written(profdb, document), "--binary", work) == {
        "render": (1, 1), "parse": (0, 2), "read": (2, 2)}


@pytest.mark.parametrize("samples, metric, main, parse", [
    ({}, "samples", (1, 3), (2, 2)),
    ({}, "time", (2_000_000, 6_000_000), (4_000_000, 4_000_000)),
    ({"weight": [5, 7, 0, 9]}, "samples", (5, 12), (7, 7)),
    ({"weight": [0.5, 1, 1, 9], "weightType": "tracing-ms"}, "time",
     (500_000, 2_500_000), (2_000_000, 2_000_000)),
    ({"weight": [64, 8, 8, 9], "weightType": "bytes"}, "alloc", (64, 80), (16, 16)),
])
def test_weights(profdb, samples, metric, main, parse):
    path = written(profdb, scripted(**samples))
    assert figures(profdb, path, "--metric", metric) == {"main": main, "parse": parse}
    if samples:
        assert figures(profdb, path) == {"main": main, "parse": parse}


def test_threads_lines_and_tables_that_are_shared(profdb):
    document = scripted()
    [thread] = document["threads"]
    thread["funcTable"]["source"] = [0, 0]
    del thread["funcTable"]["fileName"]
    document["shared"] |= {"sources": {"filename": [2]},
                           **{key: thread.pop(key) for key in list(thread) if "Table" in key}}
    document["threads"].append({**thread, "name": "io", "samples": {"stack": [2]}})
    path = written(profdb, document)
    assert figures(profdb, path, "--label", "thread=Thread")["parse"] == (2, 2)
    assert figures(profdb, path, "--label", "thread=io")["parse"] == (1, 1)
    assert figures(profdb, path, "--by", "line") == {
        "app.py:3": (1, 4), "app.py:8": (1, 1), "app.py:9": (2, 2)}


@pytest.mark.parametrize("table, key, value, saying", [
    ("samples", "stack", [3], "missing from stackTable"),
    ("samples", "stack", None, 'no "stack"'),
    ("samples", "weight", [1, -1, 1, 1], "negative weight"),
    ("samples", "weight", [1], "sample 2 has no weight"),
    ("samples", "weight", [0.5] * 4, "fraction"),
    ("samples", "weight", [2**62] * 4, "2^63"),
    ("samples", "weightType", "joules", "joules"),
    ("stackTable", "prefix", [1, 0, 0], "before its prefix"),
    ("stackTable", "frame", [0, 7, 0], "missing from the tables"),
    ("funcTable", "name", [0, 99], "missing from the tables"),
])
def test_damage_is_refused(profdb, table, key, value, saying):
    document = scripted()
    document["threads"][0][table][key] = value
    profdb.refuses("ingest", written(profdb, document), saying=["profile.json", saying])


@pytest.mark.parametrize("dump", [
    lambda document: json.dumps(document, indent=1, sort_keys=True),
    lambda document: json.dumps(dict(reversed(document.items()))).encode("utf-16"),
    lambda document: "\ufeff" + json.dumps(document, indent=1).replace("\n", "\r\n"),
])
def test_variants_of_the_text_give_the_same(profdb, work, dump):
    assert (figures(profdb, profdb.write("variant", dump(load(SAMPLY))), "--binary", work)
            == figures(profdb, SAMPLY, "--binary", work))
