"""Offsets of different binaries are never added or compared in silence."""
import pytest

OLD, NEW = [0x10, 0x20, 0x30, 0x40], [0x10, 0x24, 0x34, 0x44, 0x54]


def ingest(profdb, name, offsets, *options, count=1000, samples=False):
    """main is the same code in each run, and f has these offsets."""
    places = [("main", 4, 2_000_000), *(("f", offset, count) for offset in offsets)]
    lines = [f"1 {function} {offset:x} {hits}\n" if samples else
             f"1 {function} {offset:x} 1 {function} 2 0 {hits}\n"
             for function, offset, hits in places]
    profdb.run("ingest", "-", "--name", name, *options, stdin="no_lbr\n" * samples + "".join(lines))


@pytest.mark.parametrize("samples", [False, True])
def test_the_records_refuse_an_export(profdb, samples):
    ingest(profdb, "old", [offset + 1 for offset in OLD], samples=samples)
    ingest(profdb, "new", NEW, samples=samples)
    profdb.refuses("export", "*", "-o", "sum", saying=["old and new", "f is hot", "--force"])
    assert not (profdb.folder / "sum").exists()
    assert " f 11 " in profdb.run("export", "*", "--force").stdout
    assert "f" in profdb.run("export", "*", "--to", "symbol-order").stdout.split()


def test_other_paths_through_a_cold_function_still_add(profdb):
    ingest(profdb, "a", [1, 2, 3], count=34)
    ingest(profdb, "b", [4, 5, 6], count=34)
    assert len(profdb.run("export", "*").stdout.splitlines()) == 7


def test_build_ids_decide_where_both_runs_have_one(profdb):
    ingest(profdb, "a", [1, 2, 3], "--build", "v1")
    ingest(profdb, "b", [4, 5, 6], "--build", "v2")
    ingest(profdb, "c", [4, 5, 6], "--build", "v2")
    profdb.query("UPDATE runs SET figures_seal = NULL, build_id = iif(name = 'c', 'cc', 'aa');")
    assert len(profdb.run("export", "a,b").stdout.splitlines()) == 7
    profdb.refuses("export", "b,c", saying=["id aa", "id cc"])
    profdb.run("set", "both", "b,c")
    assert profdb.query("SELECT build_id, count FROM merged_edges WHERE from_function = 'main' "
                        "ORDER BY 1") == [("aa", 2_000_000), ("cc", 2_000_000)]


@pytest.mark.parametrize("samples, table", [(False, "edges"), (True, "blocks")])
def test_other_code_is_neither_added_nor_paired(profdb, samples, table):
    ingest(profdb, "old", [*OLD, 0x50], samples=samples)
    ingest(profdb, "new", NEW, samples=samples)
    shown = profdb.rows("show", "f", "*")
    assert [row["count"] for row in shown[table]] == [1000] * 5
    assert shown["costs"][0]["self"] == 10_000
    assert "leave out 1 older run" in profdb.run("show", "f", "*").stderr
    command = "diff", "old", "new", "--function", "f"
    rows = profdb.rows(*command)[table]
    assert len(rows) == 10 and not any(row["base_value"] and row["new_value"] for row in rows)
    assert "other code" in profdb.run(*command).stderr


def test_code_that_two_builds_share_is_compared(profdb):
    ingest(profdb, "old", OLD, "--build", "v1")
    ingest(profdb, "new", OLD, "--build", "v2", count=1500)
    command = "diff", "old", "new", "--function", "f"
    assert [row["delta"] for row in profdb.rows(*command)["edges"]] == [500] * 4
    assert "other code" not in profdb.run(*command).stderr


def test_samples_of_different_events_are_neither_added_nor_compared(profdb):
    for name, event in ("a", "cycles:u:"), ("b", "cycles:uP:"), ("c", "cache-misses:u:"):
        profdb.run("ingest", "-", "--name", name, stdin=f"no_lbr {event}\n1 f 4 10\n")
    assert profdb.rows("top", "a,b")[0]["self"] == 20
    for command in ["top", "*"], ["export", "*"], ["diff", "a", "c"]:
        profdb.refuses(*command, saying=["cache-misses", "cycles", "one event"])
