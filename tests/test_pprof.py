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
