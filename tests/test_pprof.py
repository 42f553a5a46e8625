"""pprof's labels, lines, units and dropped frames, and profiles of several kinds in one run."""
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


def one_value(sample_type, value):
    return pprof.write([sample_type], [("main;f", [value])])


@pytest.mark.parametrize("sample_type, metric, unit, total", [
    ("cpu/microseconds", "time", "nanoseconds", 3000),
    ("wall/ms", "time", "nanoseconds", 3 * 10**6),
    ("delay/Seconds", "delay", "nanoseconds", 3 * 10**9), ("space/kB", "space", "bytes", 3072),
    ("cpu/cycles", "cpu", "cycles", 3), ("/", "samples", "count", 3)])
def test_types_and_units(profdb, sample_type, metric, unit, total):
    ingest(profdb, one_value(sample_type, 3))
    assert [(run["metric"], run["unit"], run["total"]) for run in profdb.rows("runs")] == [
        (metric, unit, total)]


def test_units_of_time_add_up(profdb):
    ingest(profdb, one_value("delay/milliseconds", 5), one_value("delay/nanoseconds", 7))
    assert own_costs(profdb)["f"] == 5_000_007


def test_value_too_large_for_nanoseconds_is_refused(profdb):
    profdb.refuses("ingest", "-", stdin=one_value("cpu/hours", 2**40), saying="2^63-1")


def test_metric_stored_in_another_unit_is_refused(profdb):
    path = profdb.write("new", one_value("delay/milliseconds", 5))
    profdb.run("ingest", path, "--name", "old")
    profdb.query("UPDATE metrics SET unit = 'milliseconds'")  # as the first release stored it
    for command in (["ingest", path], ["diff", "old", path]):
        profdb.refuses(*command, saying=["delay in nanoseconds", "old has it in milliseconds"])
    profdb.run("ingest", path, "--name", "old", "--replace")
    assert profdb.query("SELECT unit FROM metrics") == [("nanoseconds",)]


def test_type_with_negative_values_is_left_out(profdb):
    delta = profdb.write("delta", pprof.write(HEAP_TYPES, [("f", [9, 4]), ("g", [0, -7])]))
    assert "left out the sample type inuse_space" in profdb.run("ingest", delta).stderr
    assert profdb.query("SELECT metric, total FROM totals") == [("alloc", 9)]


def test_difference_of_profiles_is_refused(profdb):
    profdb.refuses("ingest", "-", stdin=one_value("cpu/ns", -3), saying="a value is negative")


def test_default_type_of_zeros_gives_way(profdb):
    freed = pprof.write(HEAP_TYPES, [("main;lex", [5, 0])])
    assert own_costs(profdb, profdb.write("freed", freed)) == {"main": 0, "lex": 5}
    ingest(profdb, freed, HEAP)
    assert own_costs(profdb)["lex"] == 505


def test_address_is_an_offset_in_its_file(profdb):
    def loaded_at(start):
        mapping = pprof.message((1, 1), (2, start), (3, start + 0x9000), (4, 0x1000))
        location = pprof.message((1, 1), (2, 1), (3, start + 0x130))
        return pprof.write(SAMPLES, []) + pprof.message(
            (3, mapping), (4, location), (2, pprof.message((1, 1), (2, 30))))

    ingest(profdb, loaded_at(0x55550000), loaded_at(0x7f000000))
    assert own_costs(profdb) == {"0x1130": 60}


@pytest.mark.parametrize("stack, left", [
    ("main;f;malloc;mmap", "main;f"), ("main;malloc(int);g", "main"), ("main;.malloc", "main"),
    ("main;f+malloc+g;h", "main;f"), ("main;malloc+g", "main"), ("main;xmalloc", "main;xmalloc"),
    ("main;tc_new;g", "main"), ("main;tc_kept;g", "main;tc_kept;g"),
    ("malloc;f;malloc", "malloc;f"), ("main;operator()(int)", "main")])
def test_drop_frames(profdb, stack, left):
    content = pprof.write(SAMPLES, [(stack, [3])],
                          drop=r"malloc|tc_.*|operator\(\)", keep="tc_kept")
    assert export(profdb, "folded", content) == f"{left} 3\n".encode()


def test_invalid_drop_frames_drops_nothing(profdb):
    content = pprof.write(SAMPLES, [("main;f", [3])], drop="f|[")
    assert "kept every frame" in profdb.run("ingest", "-", stdin=content).stderr
    assert own_costs(profdb)["f"] == 3


@pytest.mark.parametrize("content, period_type", [
    (CPU, "cpu/nanoseconds"), (HEAP, "space/bytes"), (BLOCK, "contentions/count"),
    (one_value("goroutine/count", 1), "goroutine/count")], ids=["cpu", "heap", "block", "other"])
def test_export_has_a_period_type(profdb, content, period_type):
    assert pprof.period_type(export(profdb, "pprof", content)) == period_type


def test_export_keeps_inlined_calls_in_one_location(profdb):
    samples = [("main:3+f:5;g:7+h:9", [2]), ("main:3;f:5", [1])]
    assert pprof.read(export(profdb, "pprof", pprof.write(SAMPLES, samples))) == samples


def test_cpu_time_and_wall_time_do_not_mix(profdb):
    cpu, wall = (profdb.write(clock, one_value(f"{clock}/ms", 1)) for clock in ("cpu", "wall"))
    profdb.run("ingest", "--each", cpu, wall)
    for command in (["top", f"{cpu},{wall}"], ["top", "default/*"], ["diff", cpu, wall]):
        profdb.refuses(*command, saying=["cpu time", "wall time"])


def test_the_table_of_top_leaves_out_what_costs_only_in_another_metric(profdb):
    heap = profdb.write("heap", pprof.write(HEAP_TYPES, [("main;kept", [9, 4]), ("freed", [5, 0])]))
    for metric, names in ("inuse_space", ["kept", "main"]), ("alloc", ["kept", "freed", "main"]):
        table = profdb.run("top", heap, "--metric", metric).stdout
        assert [line.split()[-1] for line in table.splitlines()[1:]] == names
        assert len(profdb.rows("top", heap, "--metric", metric)) == 3


def test_files_that_are_read_side_by_side_fail_in_their_order(profdb, tmp_path):
    (tmp_path / "old.folded").write_text("main;lex 1\n" * 50_000 + "main;lex x\n")
    (tmp_path / "new.folded").write_text("main;lex 1\nmain;lex y\n")
    done = profdb.run("diff", tmp_path / "old.folded", tmp_path / "new.folded", status=1)
    assert "old.folded: line 50001" in done.stderr and "new.folded" not in done.stderr
