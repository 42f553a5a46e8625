"""An older warehouse is read through a migrated copy, and migrated by the first write."""
import gzip
import signal
import sqlite3
import subprocess

import pytest

import pprof
from conftest import DATA, SANITIZED, version_1, zstd
from server import needs_server, serve  # noqa: F401 (a fixture)

INPUTS = dict(map(str.split, (DATA / "version-1" / "inputs.txt").read_text().splitlines()))
ONE_CALL = "1 f 4 1 main 0 0 1\n"
COLUMNS = ("SELECT t.name, c.name FROM sqlite_schema t, pragma_table_xinfo(t.name) c "
           "WHERE t.type IN ('table', 'view') AND t.name NOT LIKE 'sqlite%' ORDER BY t.name, c.cid")


def names(rows):
    return [row["name"] for row in rows]


@pytest.fixture
def old(profdb):
    profdb.db.write_bytes(version_1())
    return profdb


@pytest.mark.parametrize("migrated", [False, True])
@pytest.mark.parametrize("name", INPUTS)
def test_version_1_answers_as_the_input_does(old, name, migrated):
    if migrated:
        old.run("set", "any", "latest")
    path = DATA / INPUTS[name]
    assert old.query("PRAGMA user_version;") == [(3 if migrated else 1,)]
    assert old.rows("top", name) == old.rows("top", path) != []
    assert old.run("export", name, "--to", "source", binary=True).stdout == path.read_bytes()
    if path.is_relative_to(DATA / "odd"):
        assert old.run("export", name).stdout == old.run("export", path).stdout != ""
    if name in ("ghc", "truffle"):
        assert old.rows("tree", name) == old.rows("tree", path) != []


def test_version_1_takes_new_runs_and_gives_up_old_ones(old):
    old.run("ingest", "-", "--name", "new", stdin=ONE_CALL)
    assert names(old.rows("runs")) == [*INPUTS, "new"]
    for arguments in ["4", "--detail-only"], ["3"], ["1"]:
        assert old.rows("prune", "--keep-last", *arguments)
        assert old.rows("verify") == []
    assert names(old.rows("runs")) == ["fdata", "new"]


def test_reading_changes_nothing_and_sees_the_tables_of_today(old):
    for command in ["top"], ["verify"], ["report", "ghc"], ["backup", "copy.db"], ["dump", "d"]:
        assert "migrated" not in old.run(*command).stderr
    assert old.rows("sql", "SELECT count(*) AS n FROM labels") == [{"n": 0}]
    assert old.rows("sql", "SELECT max(label_set) AS n FROM frames") == [{"n": None}]
    old.refuses("sql", "DELETE FROM runs", saying="--write")
    old.refuses("sql", "DELETE FROM frames")
    assert old.db.read_bytes() == version_1()


def test_only_a_write_that_succeeds_migrates_and_it_says_so_once(old):
    assert "migrated" not in old.refuses("rm", "nowhere")
    assert old.db.read_bytes() == version_1()
    assert "from format version 1 to 3" in old.run("set", "a", "latest").stderr
    assert "migrated" not in old.run("set", "b", "latest").stderr


def test_a_migrated_warehouse_is_like_a_new_one(old):
    old.run("set", "any", "latest")
    migrated = old.query(COLUMNS), old.query("SELECT * FROM formats")
    old.db.unlink()
    for name, path in INPUTS.items():
        old.run("ingest", "--name", name, DATA / path)
    assert (old.query(COLUMNS), old.query("SELECT * FROM formats")) == migrated


@pytest.mark.parametrize("migrated", [False, True])
@pytest.mark.parametrize("name", ["frames.folded", "hashed.perf"])
def test_stable_names_are_renewed(profdb, name, migrated):
    """The warehouse is what the first release made of the files in old/."""
    profdb.db.write_bytes(zstd((DATA / "version-1-names/profiles.db.zst").read_bytes(), "-d"))
    if migrated:
        profdb.run("set", "any", "latest")
    answer = profdb.rows("diff", name.replace(".", "-"), DATA / "version-1-names/new" / name)
    assert answer["summary"]["overlap_pct"] == pytest.approx(100)
    profdb.refuses("sql", "DELETE FROM functions", saying="--write")


@pytest.fixture
def outdated(profdb):
    """What the first release made of sampled.yaml, and twice of a delay of 5 milliseconds."""
    profdb.db.write_bytes(zstd((DATA / "version-1-figures/profiles.db.zst").read_bytes(), "-d"))
    return profdb


def total_of(profdb, run):
    return profdb.rows("runs", run)[0]["total"]


def test_scaled_samples_and_milliseconds_compare_with_new_runs(outdated):
    path = DATA / "version-1-figures/sampled.yaml"
    assert outdated.rows("top", "yaml") == outdated.rows("top", path)
    outdated.run("ingest", outdated.write("more", path.read_text() + "\n"), "--name", "yaml",
                 "--append")
    assert total_of(outdated, "yaml") == 2 * 505
    new = outdated.write("new", pprof.write(["delay/milliseconds"], [("main;wait", [5])]))
    outdated.run("ingest", new, "--name", "new")
    assert total_of(outdated, "delay-1") == total_of(outdated, "new") == 5_000_000


FIGURES = DATA / "old-figures"
MISREAD = {"addresses", "hybrid", "objects", "unnamed", "huge"}


@pytest.fixture(params=[1, 2])
def figures(request, profdb):
    """Its make.sh tells what these hold. In version 2, the runs are archived or pruned."""
    profdb.db.write_bytes(zstd((FIGURES / f"version-{request.param}.db.zst").read_bytes(), "-d"))
    profdb.version = request.param
    return profdb


@pytest.mark.parametrize("name", ["scaled.yaml", "inferred.yaml", "lengthless.yaml", "cpu.pb",
                                  "sound.yaml.gz", "wall.pb", "space.pb", "plain.perf"])
def test_a_repaired_run_is_what_its_input_gives_today(figures, name):
    series = name.partition(".")[0]
    figures.run("ingest", FIGURES / "inputs" / name, "--series", series, "--name", "new")
    assert figures.rows("verify") == []

    def stored(run, table, columns):
        chosen = f"SELECT id FROM runs WHERE series = '{series}' AND name = '{run}'"
        key = "id" if table == "runs" else "run_id"
        return figures.rows(
            "sql", f"SELECT {columns} FROM {table} WHERE {key} = ({chosen}) ORDER BY {columns}")
    for table, columns in {
            "runs": "metric, clock, flaw", "totals": "metric, total, kind, samples",
            "costs": "metric, function_id, self, inclusive", "blocks": "function_id, place, count",
            "edge_costs": "metric, self, inclusive", "block_costs": "metric, self",
            "sources": "decoded_size, decoded_digest"}.items():
        assert stored("whole", table, columns) == stored("new", table, columns), table
    if name.endswith(".pb"):
        assert figures.rows("tree", f"{series}/whole") == figures.rows("tree", f"{series}/new")
        assert figures.rows("top", f"{series}/pruned") == figures.rows("top", f"{series}/new")


def test_only_the_runs_that_cannot_be_repaired_are_marked(figures):
    figures.run("upgrade")
    expected = {(series, run) for series in MISREAD for run in ("whole", "pruned")}
    if figures.version == 2:
        expected |= {("scaled", "pruned"), ("lengthless", "pruned")}
        assert figures.query("SELECT function, reason FROM acceptances") == [("f", "meant")]
        assert figures.query("SELECT series FROM runs WHERE detailed AND NOT archived "
                             "ORDER BY 1") == [("later",), ("unkept",)]
    assert set(figures.query("SELECT series, name FROM runs WHERE flaw NOT NULL")) == expected
    assert figures.query("SELECT * FROM totals WHERE checksum IS NULL") == []


def test_a_marked_run_takes_no_append_and_is_cleared_by_a_replacement(figures):
    place = "--series", "hybrid", "--name", "whole"
    figures.refuses("ingest", FIGURES / "inputs/plain.perf", *place, "--append",
                    saying=["hybrid CPU", "--replace"])
    figures.run("ingest", FIGURES / "inputs/hybrid.perf", *place, "--replace")
    assert figures.query("SELECT name FROM runs WHERE series = 'hybrid' AND flaw NOT NULL") == [
        ("pruned",)]


def test_an_old_input_does_not_count_again_in_another_packing(figures):
    packed = FIGURES / "inputs/sound.yaml.gz"
    plain = figures.write("sound.yaml", gzip.decompress(packed.read_bytes()))

    def append(path, series, **options):
        return figures.run("ingest", path, "--series", series, "--name", "whole", "--append",
                           **options).stderr
    assert "skipped" in append(plain, "sound")
    assert "skipped" in append(packed, "unkept")
    assert "--replace" in append(plain, "unkept", status=1)
    scaled = figures.write("scaled.zst", zstd((FIGURES / "inputs/scaled.yaml").read_bytes()))
    if figures.version == 1:
        assert "skipped" in figures.run("ingest", scaled, "--series", "scaled", "--name", "pruned",
                                        "--append").stderr


def test_upgrade_converts_the_file_and_ends_the_note(figures):
    assert figures.run("runs").stderr.count("`profdb upgrade`") == 1
    assert f"from format version {figures.version} to 3" in figures.run("upgrade").stderr
    upgraded = figures.db.read_bytes()
    assert "migrated" not in figures.run("upgrade").stderr
    assert "upgrade" not in figures.run("runs").stderr
    assert figures.db.read_bytes() == upgraded


@pytest.mark.skipif(SANITIZED, reason="the hosts are not built with sanitizers")
def test_a_process_copies_again_once_the_file_has_changed(old):
    top = "SELECT count(*) FROM profdb_top('fdata');"
    shell = subprocess.run(
        ["sqlite3", "-bail", "-init", "/dev/null", old.db,
         f".load {old.program.parent / 'libprofdb.so'}", top, top,
         "DELETE FROM runs WHERE name = 'fdata';", top], capture_output=True, text=True)
    first, second = shell.stdout.split()
    assert first == second != "0"
    assert shell.returncode and "fdata" in shell.stderr


@pytest.mark.parametrize("mode", ["DELETE", "WAL"])
def test_a_reader_needs_no_write_access_and_leaves_nothing_when_killed(old, tmp_path_factory, mode):
    old.query(f"PRAGMA journal_mode = {mode};")
    before, scratch = old.db.read_bytes(), tmp_path_factory.mktemp("scratch")
    endless = "WITH n AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT count(*) FROM n"
    old.folder.chmod(0o555)
    try:
        assert names(old.rows("runs")) == list(INPUTS)
        with subprocess.Popen([old.program, "sql", endless], cwd=old.folder, text=True,
                              env={**old.env, "TMPDIR": scratch}, stderr=subprocess.PIPE) as reader:
            said = reader.stderr.readline()
            reader.send_signal(signal.SIGKILL)
    finally:
        old.folder.chmod(0o755)
    assert "profdb upgrade" in said
    assert list(scratch.iterdir()) == [] and old.db.read_bytes() == before


@needs_server
def test_the_workers_of_a_server_share_its_copy(old, serve, capfd):  # noqa: F811
    server = serve()
    assert server.json("/runs")["runs"] == server.json("/runs")["runs"] == old.rows("runs")
    assert capfd.readouterr().err.count("profdb upgrade") == 1


def test_a_backup_keeps_the_old_format(old):
    old.run("backup", "copy.db")
    old.db = old.folder / "copy.db"
    assert old.query("PRAGMA user_version") == [(1,)]


def test_a_reader_sees_what_is_still_in_the_log(old):
    writer = sqlite3.connect(old.db, isolation_level=None)
    writer.executescript("PRAGMA journal_mode = WAL; UPDATE runs SET name = 'x' WHERE id = 1")
    assert names(old.rows("runs"))[0] == "x"
    writer.close()


def test_what_a_user_made_keeps_working_under_another_name(old):
    old.query("""
        CREATE TABLE Labels (note); INSERT INTO labels VALUES ('mine');
        CREATE TABLE my_labels (other);
        CREATE TABLE all_edges (note);
        CREATE INDEX archives ON labels (note);
        CREATE TRIGGER delete_run_2 AFTER DELETE ON runs
        BEGIN INSERT INTO labels VALUES (old.name); END;
        CREATE VIEW "LINE_costs" AS SELECT note FROM labels -- a comment
        ;
        CREATE TRIGGER adding INSTEAD OF INSERT
        ON line_costs BEGIN INSERT INTO labels VALUES (new.note); END;
        CREATE VIEW notes AS SELECT line_costs.note FROM line_costs;
        CREATE VIEW settings AS SELECT * FROM some_extension(1);
        CREATE VIEW hottest AS SELECT max(self) FROM function_costs JOIN runs ON id = run_id;
        CREATE TRIGGER noting INSTEAD OF INSERT ON ranking
        BEGIN INSERT INTO labels VALUES ('ranked'); END;
    """)
    hottest = old.query("SELECT * FROM hottest")
    assert old.rows("sql", "SELECT * FROM notes") == [{"note": "mine"}]
    said = old.run("upgrade").stderr
    for change in ["table Labels is now my_my_Labels", "view LINE_costs is now my_LINE_costs",
                   "index archives is now my_archives", "view settings is now my_settings",
                   "trigger delete_run_2 is now my_delete_run_2", "all_edges is now my_all_edges"]:
        assert change in said
    assert old.query("SELECT * FROM hottest") == hottest
    old.run("rm", "ghc")
    old.query("INSERT INTO my_line_costs VALUES ('added'); INSERT INTO ranking (run) VALUES (1);")
    assert sorted(old.query("SELECT * FROM notes")) == [
        ("added",), ("ghc",), ("mine",), ("ranked",)]
    assert old.query("SELECT tbl_name FROM sqlite_schema WHERE name = 'my_archives'") == [
        ("my_my_Labels",)]
    assert old.rows("verify") == []


@pytest.mark.parametrize("kind", ["TABLE {} AS SELECT 7 AS n", "VIEW {} AS SELECT 7 AS n"])
def test_every_new_name_may_be_taken(figures, kind):
    listing = "SELECT name FROM sqlite_schema WHERE type <> 'trigger' AND name NOT LIKE 'sqlite%'"
    taken = ({row["name"] for row in figures.rows("sql", listing)}
             - {name for name, in figures.query(listing)}
             | {"results", "selection", "lineage", "run_totals"})
    figures.query(*(f"CREATE {kind.format(name.upper())};" for name in taken))
    said = figures.run("upgrade").stderr
    for name in map(str.upper, taken):
        now = f"my_{name}" if f" {name} is now" in said else name
        assert figures.query(f"SELECT * FROM {now}") == [(7,)]
    assert figures.rows("top", "cpu/whole") and figures.rows("verify") == []


@pytest.mark.parametrize("archived", [False, True])
def test_the_overlap_of_namesakes_is_worked_out_for_old_runs(old, archived):
    old.run("upgrade")
    old.run("ingest", "-", "--name", "split", stdin="main;work;work.part.0 8\nmain;work 2\n")
    old.run("archive", "--keep-last", 0 if archived else 99)
    old.turn_into_version_2()
    assert [row["inclusive"] for row in old.rows("history", "work", "split")] == [10]
