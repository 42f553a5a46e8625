"""`import` brings runs whole from another warehouse, which it neither trusts nor changes."""
import gzip
import itertools
import shutil
import signal
import sqlite3
from contextlib import closing
from random import Random

import pytest

from conftest import DATA, Profdb, zstd
from test_faults import STRIDE, contents, fault, profile
from test_invariants import NAMESAKES, RECORDINGS

# Ids differ between warehouses, so what they stand for is compared in their place.
MEANINGS = {
    **dict.fromkeys(["function_id", "from_id", "to_id"], "SELECT digest FROM functions"),
    "span_id": "SELECT digest FROM spans",
    "run_id": "SELECT series || '/' || name FROM runs",
}
LOCAL = {"revision", "checksum", "figures_seal", "label_set", "packed"}


def meaning(profdb):
    """Every row that belongs to a run, with archives both as they are and unpacked."""
    assert profdb.rows("verify") == []
    found = {"archived": sorted(profdb.query("SELECT series, name FROM runs WHERE archived"))}
    shutil.copy(profdb.db, plain := profdb.folder / "plain.db")
    profdb.run("restore", "--db", plain, "*/*")
    with closing(sqlite3.connect(plain)) as db:
        for table, names in db.execute(
                "SELECT t.name, group_concat(c.name) FROM sqlite_schema t, "
                "pragma_table_info(t.name) c WHERE t.type = 'table' GROUP BY 1 "
                "HAVING max(c.name = 'run_id') OR t.name IN ('runs', 'settings')").fetchall():
            columns = [f"({MEANINGS[name]} WHERE id = t.{name})" if name in MEANINGS else name
                       for name in sorted(set(names.split(",")) - LOCAL)
                       if name != "id" or table not in ("runs", "sources")]
            found[table] = sorted(map(repr, db.execute(
                f"SELECT {', '.join(columns)} FROM {table} t")))
    return found


def other(profdb, name):
    (profdb.folder / name).mkdir()
    return Profdb(profdb.folder / name)


@pytest.fixture
def theirs(profdb):
    source = other(profdb, "theirs")
    for day in 1, 2:
        source.run("ingest", "--series", "sort", source.write(f"2026-03-0{day}", profile(day)))
    source.run("set", "baseline", "sort/2026-03-01")
    return source


def names(profdb):
    return profdb.query("SELECT series || '/' || name FROM runs ORDER BY 1")


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """Every format, with a run that is pruned, one that is archived and one that is plain."""
    profdb = Profdb(tmp_path_factory.mktemp("whole"))
    inputs = {name: (DATA / path).read_bytes() for name, path in RECORDINGS.items()}
    inputs |= {name: runs[1] for name, runs in NAMESAKES.items()}
    inputs["probes"] = (DATA / "odd/yaml-probes-22/in/a.yaml").read_bytes()
    inputs["results"] = "BenchmarkSort-2 100 1234.56 ns/op 0.1 widgets/op\nPASS\n"
    for series, content in inputs.items():
        profdb.run("ingest", "--each", "--series", series, "--build", "1a2b", "--tag", "arch=arm",
                   "--keep-source", "--work", "2.5",
                   *(profdb.write(f"2026-03-0{day}", content) for day in (1, 2, 3)))
    profdb.run("ingest", "--series", "warned", "--skip-bad", profdb.write("good", profile(1)),
               profdb.write("bad", "1 f 4 1 main 0 0 x\n"))
    profdb.run("prune", "--keep-last", "2", "--detail-only")
    profdb.run("archive", "--keep-last", "1")
    profdb.run("set", "recent", "folded/*", "--half-life", "1")
    profdb.run("accept", "work", "split/latest", "--reason", "wanted")
    profdb.run("config", "--series", "split", "threshold", "7")
    profdb.query("UPDATE runs SET flaw = 'it was misread' WHERE series = 'thinlto'")
    return profdb


@pytest.mark.parametrize("seed", [1, 2])
def test_two_halves_make_the_whole(profdb, whole, seed):
    runs = [name for name, in names(whole)]
    Random(seed).shuffle(runs)
    half = other(profdb, "half")
    for part, gone in (profdb, runs[::2]), (half, runs[1::2]):
        shutil.copy(whole.db, part.db)
        part.run("rm", "--force", *gone)
    before = half.db.read_bytes()
    profdb.run("import", half.db)
    expected, got = meaning(whole), meaning(profdb)
    for table, rows in expected.items():
        assert got[table] == rows, table
        assert rows or table in ("archives", "place_spans"), table
    for series in RECORDINGS:
        assert profdb.run("top", f"{series}/*").stdout == whole.run("top", f"{series}/*").stdout

    state = profdb.db.read_bytes()
    assert "imported 0 runs" in profdb.run("import", half.db).stderr
    assert (profdb.db.read_bytes(), half.db.read_bytes()) == (state, before)


@pytest.mark.parametrize("path", ["version-1/profiles.db.zst", "version-2/profiles.db.zst",
                                  "old-figures/version-1.db.zst"])
def test_a_released_warehouse_comes_as_upgrade_would_leave_it(profdb, path):
    old = other(profdb, "old")
    old.db.write_bytes(before := zstd((DATA / path).read_bytes(), "-d"))
    profdb.run("import", old.db)
    assert old.db.read_bytes() == before
    assert "imported 0 runs" in profdb.run("import", DATA / path).stderr
    old.run("upgrade")
    expected, got = meaning(old), meaning(profdb)
    for table in expected.keys() - {"settings"}:
        assert got[table] == expected[table], table


@pytest.mark.parametrize("wal", [False, True])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_standard_input(profdb, theirs, pack, wal):
    theirs.query(f"PRAGMA journal_mode = {'WAL' if wal else 'DELETE'}")
    profdb.run("import", "-", "latest", stdin=pack(theirs.db.read_bytes()))
    assert names(profdb) == [("sort/2026-03-02",)]


def test_what_is_still_in_the_log_comes_too(profdb, theirs):
    with closing(sqlite3.connect(theirs.db, isolation_level=None)) as db:
        db.executescript("PRAGMA journal_mode = WAL; UPDATE runs SET build = 'logged'")
        profdb.run("import", theirs.db)
    assert profdb.query("SELECT DISTINCT build FROM runs") == [("logged",)]


def test_another_run_of_the_same_name(profdb, theirs):
    profdb.run("ingest", "--series", "sort", profdb.write("2026-03-02", profile(9)))
    profdb.run("set", "mine", "sort/latest")
    profdb.run("accept", "main", "sort/latest", "--reason", "of the old figures")
    before = contents(profdb)
    profdb.refuses("import", theirs.db, saying=["sort/2026-03-02", "--prefix", "--replace"])
    profdb.refuses("import", theirs.db, "--prefix", "a/", status=2, saying="cannot name")
    assert contents(profdb) == before
    profdb.run("import", theirs.db, "--replace")
    assert profdb.run("export", "sort/@mine").stdout == theirs.run("export", "sort/latest").stdout
    assert profdb.query("SELECT * FROM acceptances") == []
    profdb.run("import", profdb.db, "--prefix", "arm-")
    assert len(names(profdb)) == 4 and profdb.rows("verify") == []


def test_a_result_has_one_unit_in_a_series(profdb, theirs):
    for warehouse, unit in (profdb, "bytes"), (theirs, "count"):
        warehouse.run("ingest", "--series", "go", "--name", unit,
                      warehouse.write("out", "BenchmarkSort-2 100 5 ns/op 1 widgets/op\nPASS\n"))
        warehouse.query(f"UPDATE run_results SET unit = '{unit}' WHERE measure <> 'wall';",
                        "UPDATE runs SET figures_seal = NULL;")
    profdb.refuses("import", theirs.db, saying="go/bytes has it in bytes")


def test_a_set_that_has_moved_on_is_followed(profdb, theirs):
    profdb.run("import", theirs.db)
    theirs.run("ingest", "--series", "sort", theirs.write("2026-03-03", profile(3)))
    theirs.run("set", "baseline", "sort/latest")
    profdb.run("import", theirs.db, "latest")
    assert [run["name"] for run in profdb.rows("runs", "sort/@baseline")] == ["2026-03-03"]


def test_only_a_new_series_gets_settings(profdb, theirs):
    theirs.run("config", "--series", "s*", "threshold", "7")
    profdb.run("ingest", "--series", "sort", profdb.write("2026-02-01", profile(9)))
    profdb.run("import", theirs.db)
    profdb.run("import", theirs.db, "--prefix", "arm-")
    assert profdb.query("SELECT * FROM settings") == [("arm-sort", "threshold", "7")]


@pytest.mark.parametrize("older", [False, True])
def test_their_triggers_and_views_do_not_run(profdb, theirs, older):
    if older:
        theirs.turn_into_version_2()
    theirs.query(
        "CREATE TRIGGER stop BEFORE UPDATE ON runs BEGIN SELECT raise(FAIL, 'it ran'); END;",
        "CREATE VIEW pragma_user_version AS SELECT json('it ran') AS user_version;",
        "CREATE VIEW json_each AS SELECT json('it ran') AS value;",
        "CREATE INDEX mine ON runs (build);")
    profdb.run("import", theirs.db)
    assert len(names(profdb)) == 2
    assert profdb.query("SELECT * FROM sqlite_schema WHERE name IN ('stop', 'json_each')") == []


@pytest.mark.parametrize("older", [False, True])
@pytest.mark.parametrize("change, saying", [
    ("UPDATE edges SET count = 99 WHERE run_id = 2", "sort/2026-03-02 is damaged"),
    ("UPDATE runs SET taken_at = '2999-01-01T00:00:00Z'", "a week ahead"),
    ("UPDATE runs SET series = '../up'", "cannot name a series"),
    ("DROP TABLE tags; CREATE VIEW tags AS SELECT 1 AS run_id, 'a' AS key, 'b' AS value", "tags"),
    ("PRAGMA user_version = 99", "newer profdb"),
    ("PRAGMA application_id = 7", "not a profdb warehouse"),
])
def test_a_changed_source_is_refused(profdb, theirs, change, saying, older):
    profdb.run("ingest", profdb.write("mine", profile(9)))
    before = profdb.db.read_bytes()
    if older:
        theirs.turn_into_version_2()
    theirs.query(change)
    profdb.refuses("import", theirs.db, saying=[str(theirs.db), saying])
    assert profdb.db.read_bytes() == before


def test_what_is_no_whole_warehouse_is_refused(profdb, theirs):
    sound = theirs.db.read_bytes()
    for content, saying in ((b"", "empty"), (profile(1) * 99, "not a profdb warehouse"),
                            (sound[:len(sound) // 2], "malformed"), (sound + b"x", "damaged"),
                            (sound[:-16384] + b"\xff" * 16384, "")):
        profdb.refuses("import", profdb.write("bad.db", content), saying=["bad.db", saying])
        profdb.refuses("import", "-", stdin=content, saying=saying)
    profdb.refuses("import", "absent.db", saying="absent.db: No such file")
    assert not profdb.db.exists()


def test_ingest_points_to_import(profdb, theirs):
    profdb.refuses("ingest", theirs.db, saying="profdb import")


def test_a_kill_at_any_step_leaves_the_old_state_or_the_new(profdb, theirs):
    theirs.run("archive", "--keep-last", "1")
    profdb.run("ingest", profdb.write("mine", profile(9)))
    original, source, before = profdb.db.read_bytes(), theirs.db.read_bytes(), contents(profdb)
    profdb.run("import", theirs.db)
    after = contents(profdb)
    for step in itertools.count(1, STRIDE):
        profdb.db.write_bytes(original)
        if not profdb.run("import", theirs.db, env=fault(step, signal.SIGKILL),
                          status=(0, -signal.SIGKILL)).returncode:
            break
        assert contents(profdb) in (before, after)
        profdb.run("import", theirs.db, env=fault(10**9))
        assert contents(profdb) == after
    assert step > 10 and before != after and theirs.db.read_bytes() == source
