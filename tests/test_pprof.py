"""pprof's labels and lines, and profiles of several kinds in one run."""
import pytest

import pprof

SAMPLES = ["samples/count"]
PERF = "{} 7 10.000001: 250 {}:\n\t4a0 work+0x1 (/bin/app)\n\t4b0 main+0x2 (/bin/app)\n\n".format


def ingest(profdb, *contents):
    profdb.run("ingest", *[profdb.write(f"in{n}", content) for n, content in enumerate(contents)])


def export(profdb, form, *contents):
    ingest(profdb, *contents)
    return profdb.run("export", "latest", "--to", form, binary=True).stdout


def test_labels_and_lines_come_back(profdb):
    pay, cart, tenant = ("route", "/pay"), ("route", "/cart"), ("tenant", "y")
    first = pprof.write(SAMPLES, [("main:3;f:7", [1], tenant, pay), ("main:4;f:7", [2], pay, cart),
                                  ("main:3;f", [4], ("bytes", 64))])
    second = pprof.write(SAMPLES, [("main:3;f", [8]), ("main:3;f:7", [16], pay, tenant, pay),
                                   ("main:4;f:7", [32], cart, pay), ("main:4;f:7", [64], cart)])
    assert pprof.read(export(profdb, "pprof", first, second)) == [
        ("main:3;f:0", [12]), ("main:3;f:7", [17], pay, tenant), ("main:4;f:7", [34], cart, pay),
        ("main:4;f:7", [64], cart)]


def test_thread_is_exported_as_a_label(profdb):
    exported = export(profdb, "pprof", PERF("app", "cycles") + PERF("worker", "cycles"))
    assert pprof.read(exported) == [("main:0;work:0", [250, 1], ("thread", "app")),
                                    ("main:0;work:0", [250, 1], ("thread", "worker"))]


@pytest.mark.parametrize("content", [
    pprof.write(SAMPLES, [("main:3;work:7", [1], ("a", "b")), ("main:3;work:7", [1]),
                          ("main:4;work:8", [1])]),
    PERF("app", "cycles") * 2 + PERF("worker", "cycles")], ids=["labels-and-lines", "threads"])
def test_folded_has_one_line_for_a_stack(profdb, content):
    assert export(profdb, "folded", content) == b"main;work 3\n"


def test_label_with_a_missing_string_is_refused(profdb):
    sample = pprof.message((2, 1), (3, pprof.message((1, 1), (2, 99))))
    content = pprof.write(SAMPLES, []) + pprof.message((2, sample))
    profdb.refuses("ingest", profdb.write("bad", content), saying="a string that is not there")


HEAP_TYPES = ["alloc_space/bytes", "inuse_space/bytes"]
WAIT_TYPES = ["contentions/count", "delay/nanoseconds"]
CPU = pprof.write([*SAMPLES, "cpu/nanoseconds"], [("main;lex:7", [1, 10]), ("main;parse", [3, 30])])
HEAP = pprof.write(HEAP_TYPES, [("main;lex:7", [500, 50]), ("main;render:9", [700, 70])])
BLOCK = pprof.write(WAIT_TYPES, [("main;sync.(*Mutex).Lock", [1, 10])])
MUTEX = pprof.write(WAIT_TYPES, [("main;sync.(*Mutex).Unlock", [1, 10])])


def own_costs(profdb, *options):
    return {row["function"]: row["self"] for row in profdb.rows("top", *options)}


def test_cpu_and_heap_keep_their_own_metrics(profdb):
    ingest(profdb, CPU, HEAP, HEAP, CPU)
    profdb.run("verify")
    assert own_costs(profdb) == {"main": 0, "lex": 20, "parse": 60, "render": None}
    assert own_costs(profdb, "--metric", "alloc") == {"main": 0, "lex": 1000, "render": 1400}
    assert profdb.query("SELECT sum(count) FROM blocks") == [(20,)]


def test_first_input_ranks_the_run(profdb):
    ingest(profdb, HEAP, CPU, BLOCK, BLOCK)
    assert profdb.query("SELECT metric FROM runs") == [("inuse_space",)]
    assert own_costs(profdb) == {"main": 0, "lex": 50, "render": 70, "parse": None,
                                 "sync.(*Mutex).Lock": None}


def test_heap_is_appended_to_cpu(profdb):
    profdb.run("ingest", "--name", "night", profdb.write("cpu", CPU))
    profdb.run("ingest", "--name", "night", "--append", profdb.write("heap", HEAP))
    assert own_costs(profdb) == {"main": 0, "lex": 10, "parse": 30, "render": None}
    assert own_costs(profdb, "--metric", "alloc")["render"] == 700


MISFITS = {
    "units": ([HEAP, pprof.write(["alloc_space/words", HEAP_TYPES[1]], [("f", [1, 1])])],
              "alloc in words to one of alloc in bytes"),
    "heap and allocs": ([CPU, HEAP, pprof.write(HEAP_TYPES, [("f", [1, 1])], "alloc_space")],
                        "profile of alloc to one of inuse_space"),
    "other samples": ([CPU, pprof.write(SAMPLES, [("f", [1])])],
                      "profile of samples to one of time"),
    "clocks": ([HEAP, CPU, pprof.write([*SAMPLES, "wall/nanoseconds"], [("f", [1, 1])])],
               "wall time to one of cpu time"),
    "block and mutex": ([CPU, BLOCK, MUTEX], "mutex events to one of block events"),
    "perf events": ([PERF("app", "cycles"), PERF("app", "page-faults")],
                    "page-faults events to one of cycles events"),
}


@pytest.mark.parametrize("misfit", MISFITS)
def test_one_name_for_two_measures_is_refused(profdb, misfit):
    contents, cause = MISFITS[misfit]
    paths = [profdb.write(f"in{n}", content) for n, content in enumerate(contents)]
    profdb.refuses("ingest", *paths, saying=[paths[-1].name, cause])
    assert not profdb.db.exists()
