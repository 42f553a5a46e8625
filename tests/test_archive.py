"""archive and restore: nothing is lost, and no answer changes."""
import sqlite3
import subprocess

import pytest

from conftest import DATA
from planted import Program, store
from test_sql_functions import LIBRARY, loads_library

DETAIL = ("blocks edges frames place_spans probes pgo_records block_costs edge_costs frame_costs"
          .split())
CALLGRIND = ("# callgrind format\nevents: Ir Dr\nfl=a.c\nfn=main\n3 10 1\ncfn=lex\ncalls=2 7\n"
             "4 90 9\nfn=lex\n7 90 9\n")
EXTREMES = ("1 lex ffffffffffffffff 1 lex 8000000000000000 0 9223372036854775806\n"
            "1 lex 0 1 lex 1 0 1\n")
PROFILES = {"fdata": Program().fdata(), "yaml": Program().yaml(), "samples": Program().samples(),
            "callgrind": CALLGRIND, "folded": "main;lex;lex 3\nmain;peek 4\n", "extremes": EXTREMES,
            "llvm": ":ir\nlex\n7\n2\n100\n40\n\nmain\n9\n1\n1\n",
            "ghc": (DATA / "runtimes/ghc/base.json.prof").read_bytes()}


def plain_rows(profdb):
    return [profdb.query(f"SELECT * FROM {table}") for table in DETAIL]


@pytest.mark.parametrize("kind", PROFILES)
def test_an_archived_run_answers_as_before_and_comes_back_whole(profdb, kind):
    for name in "old", "new":
        profdb.run("ingest", "-", "--name", name, stdin=PROFILES[kind])
    hottest = profdb.rows("top", "old")[0]["symbol"]
    questions = [("show", hottest, "old"), ("diff", "old", "new", "--function", hottest),
                 ("top", "old", "--by", "namespace"), ("tree", "old"), ("verify",),
                 ("sql", "SELECT * FROM hot_edges WHERE run = 'old' ORDER BY 3, 4, 5, 6, 7, 8"),
                 ("sql", "SELECT * FROM pgo_records ORDER BY run_id, id"),
                 ("sql", "SELECT count(*), total(self) FROM line_costs"),
                 ("sql", "SELECT count(*) FROM edges WHERE run_id = 1.0 AND kind_id = '1'")]

    def answers():
        return [profdb.run(*question, "--format", "json", status=(0, 1)).stdout
                for question in questions] + [
            profdb.run("export", "old", "--to", "callgrind").stdout,
            profdb.run("report", "new", "--base", "old", "-o", "-").stdout]

    before, rows = answers(), plain_rows(profdb)
    assert [row["name"] for row in profdb.rows("archive", "--keep-last", 1)] == ["old"]
    assert profdb.query("SELECT name FROM runs WHERE archived") == [("old",)]
    assert all(row[0] == 2 for table in plain_rows(profdb) for row in table)
    assert answers() == before
    assert profdb.rows("archive", "--keep-last", 1) == []
    profdb.run("restore", "*")
    assert plain_rows(profdb) == rows and profdb.query("SELECT * FROM archives") == []


@pytest.fixture
def nights(profdb):
    store(profdb, "n", [Program().loop("parse", "lex", 1 + (night > 3)).fdata(night)
                        for night in range(8)])
    return profdb


def test_changes_acceptances_and_a_dump_are_the_same(nights):
    def dumped(folder):
        nights.run("dump", folder)
        root = nights.folder / folder
        return {path.relative_to(root): path.read_bytes() for path in root.rglob("*.json*")}

    nights.run("accept", "parse", "n05", "--reason", "wanted")
    changes, files = nights.rows("changes"), dumped("before")
    assert changes and files
    assert len(nights.rows("archive", "--keep-last", 0)) == 8
    assert nights.rows("changes") == changes and dumped("after") == files


def test_an_archived_run_can_be_appended_to_replaced_pruned_and_removed(nights):
    total, changes = nights.rows("runs", "n01")[0]["total"], nights.rows("changes", "n03..")
    nights.run("archive", "--keep-last", 0)
    nights.run("ingest", "-", "--name", "n01", "--append", stdin="1 lex 4 1 lex 8 0 5\n")
    nights.run("ingest", "-", "--name", "n02", "--replace", stdin="1 lex 4 1 lex 8 0 5\n")
    assert [row["total"] for row in nights.rows("runs", "..n02")] == [total + 5, 5]
    assert nights.run("export", "n02").stdout == "1 lex 4 1 lex 8 0 5\n"
    nights.run("prune", "--keep-last", 1, "--detail-only")
    assert nights.rows("changes", "n03..") == changes
    nights.run("rm", "n03..")
    assert nights.query("SELECT * FROM archives") == [] == nights.rows("verify")


def test_removing_a_run_keeps_the_lines_of_an_archived_one(profdb):
    profdb.run("ingest", "-", "--name", "old", stdin=CALLGRIND)
    profdb.run("ingest", "-", "--name", "new", stdin="main;lex 1\n")
    lines = profdb.rows("top", "old", "--by", "line")
    profdb.run("archive", "--keep-last", 1)
    profdb.run("rm", "new")
    assert profdb.rows("top", "old", "--by", "line") == lines


def test_a_damaged_archive_is_refused_by_name(nights):
    nights.run("archive", "--keep-last", 7)
    nights.query("UPDATE archives SET packed = substr(packed, 1, length(packed) - 1)")
    assert "n01" in [row["run"] for row in nights.rows("verify", status=1)]
    for command in ["export", "n01"], ["restore", "n01"]:
        nights.refuses(*command, saying=["default/n01", "damaged"])


def test_nothing_is_archived_unasked(nights):
    nights.refuses("archive", status=2, saying="--keep-last")
    nights.run("set", "baseline", "n01")
    assert len(nights.rows("archive", "--keep-last", 1, "--dry-run")) == 6
    assert nights.query("SELECT max(archived) FROM runs") == [(0,)]


SUMS = ["SELECT sum(count) FROM merged_edges WHERE run_set = 'both'",
        "SELECT sum(count) FROM hot_edges", "SELECT sum(calls) FROM call_graph",
        "SELECT sum(count) FROM edges", 'SELECT * FROM "my sum"',
        "SELECT sum(count) FROM edges WHERE run_id = 1 OR (run_id = 2 AND kind_id = 1)",
        "SELECT sum(count) FROM runs r RIGHT JOIN edges e ON e.run_id = r.id"]


@pytest.fixture
def twins(profdb):
    """Two runs, for which each of SUMS is 484."""
    for name in "old", "new":
        profdb.run("ingest", "-", "--name", name,
                   stdin="1 main 4 1 parse 0 0 240\n1 main 8 1 parse 0 0 2\n")
    profdb.run("set", "both", "*")
    profdb.query("CREATE VIEW mine AS SELECT count FROM EDGES;",
                 'CREATE VIEW "my sum" AS SELECT sum(count) FROM mine;')
    return profdb


def test_runs_shows_which_are_archived(twins):
    assert "archived" not in twins.run("runs").stdout
    archive_old(twins)
    assert [row["archived"] for row in twins.rows("runs")] == [1, 0]
    assert ["archived" in line for line in twins.run("runs").stdout.splitlines()[-2:]] \
        == [True, False]
    assert "restored old\n" in twins.run("restore", "*").stderr
    assert "nothing changed" in twins.run("restore", "*").stderr


def archive_old(twins):
    members = twins.query("SELECT * FROM run_sets")
    twins.query("DELETE FROM run_sets")
    assert len(twins.rows("archive", "--keep-last", 1)) == 1
    twins.run("set", "both", "*")
    assert twins.query("SELECT * FROM run_sets") == members


@pytest.mark.parametrize("flags", [[], ["--write"]])
def test_sql_reads_archived_runs(twins, flags):
    archive_old(twins)
    for query in SUMS:
        assert [list(row.values()) for row in twins.rows("sql", query, *flags)] == [[484]]


def test_archiving_changes_the_columns_of_no_table_or_view(twins):
    def columns():
        return twins.rows("sql", """SELECT s.name, (SELECT group_concat(name)
            FROM pragma_table_xinfo(s.name)) AS columns FROM main.sqlite_schema s
            WHERE type IN ('table', 'view') ORDER BY 1""")
    before = columns()
    archive_old(twins)
    assert columns() == before


def test_sql_that_writes_reads_archived_runs_and_changes_the_file(twins):
    archive_old(twins)
    twins.run("sql", "--write", """
        CREATE TABLE kept AS SELECT sum(count) AS n FROM mine;
        DROP VIEW mine;
        CREATE VIEW mine AS SELECT 2 * count AS count FROM edges;
        INSERT INTO kept SELECT * FROM "my sum";
        DELETE FROM runs WHERE name = 'new';
        INSERT INTO kept SELECT sum(calls) FROM call_graph""")
    assert twins.query("SELECT * FROM kept") == [(484,), (968,), (242,)]
    assert twins.rows("verify") == []
    twins.refuses("sql", "--write", "DELETE FROM edges WHERE count = 2", saying="cannot modify")
    twins.write("faulty.sql", "SELECT 1;\nSELECT 2;\n\nSELECT nothing_here FROM edges;")
    twins.refuses("sql", "--write", "--file", "faulty.sql", saying="faulty.sql: line 4")


@loads_library
@pytest.mark.parametrize("flags", [[], ["-readonly"], ["-cmd", "PRAGMA query_only = ON"]])
def test_the_shell_reads_archived_runs_with_the_library(twins, flags):
    archive_old(twins)
    shell = subprocess.run(["sqlite3", *flags, twins.db, f".load {LIBRARY}", *SUMS,
                            f".load {LIBRARY}", *SUMS, "PRAGMA query_only"],
                           capture_output=True, text=True)
    assert shell.stdout.split() == 2 * len(SUMS) * ["484"] + [str(int("-cmd" in flags))]
    assert not shell.stderr


def test_without_the_library_a_view_names_the_archived_run_that_it_would_leave_out(twins):
    archive_old(twins)
    db = sqlite3.connect(twins.db)
    for query in SUMS[:3]:
        with pytest.raises(sqlite3.OperationalError, match="default/old is archived"):
            db.execute(query).fetchall()
    assert db.execute("SELECT sum(calls) FROM call_graph WHERE run = 'new'").fetchall() == [(242,)]


@loads_library
def test_the_shell_does_not_dump_the_overlay_for_the_tables(twins):
    shell = subprocess.run(["sqlite3", twins.db, f".load {LIBRARY}", ".dump"],
                           capture_output=True, text=True)
    assert "cannot dump edges" in shell.stderr and "INSERT INTO edges" not in shell.stdout


@loads_library
def test_python_reads_runs_that_are_archived_after_the_load_and_still_writes(twins):
    db = sqlite3.connect(twins.db, isolation_level=None)
    db.enable_load_extension(True)
    db.load_extension(str(LIBRARY))
    for step in lambda: None, lambda: archive_old(twins):
        step()
        assert [db.execute(query).fetchall() for query in SUMS] == len(SUMS) * [[(484,)]]
    db.execute("INSERT INTO tags (run_id, key, value) VALUES (1, 'seen', 'yes')")
    db.execute("DELETE FROM runs WHERE name = 'new'")
    db.execute("CREATE TABLE notes (x)")
    db.execute("ALTER TABLE notes RENAME TO remarks")
    db.execute("VACUUM")
    assert db.execute("SELECT sum(count) FROM hot_edges").fetchall() == [(242,)]
    db.close()
    assert twins.query("SELECT count(*) FROM edges") == [(0,)] and twins.rows("verify") == []
    assert twins.rows("runs")[0]["tags"] == "seen=yes"


def test_every_table_of_detail_in_the_schema_is_packed_seen_restored_and_pruned(profdb):
    """These steps each list the tables, and the views repeat the generated columns."""
    never_packed = """acceptances archives costs labels pruned_calls run_functions run_results
                      run_sets sources tags totals warnings""".split()
    profdb.run("ingest", "-", "--name", "old", stdin="main;lex 1\n")
    columns = profdb.query("SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c"
                           " WHERE t.type = 'table' ORDER BY t.name, cid")
    of_runs = {table for table, column in columns if column == "run_id"}
    assert of_runs == {*DETAIL, *never_packed}
    profdb.query(*(
        f"DELETE FROM {table}; INSERT INTO {table} SELECT 1"
        + ", value" * ([name for name, _ in columns].count(table) - 1)
        + " FROM generate_series(0, 10);" for table in DETAIL))
    profdb.query("UPDATE runs SET figures_seal = NULL;")  # or prune would spare it as damaged
    everything = "; ".join(f"SELECT * FROM {table}" for table in DETAIL)
    count_plain = "SELECT " + " + ".join(f"(SELECT count(*) FROM {table})" for table in DETAIL)
    before = profdb.run("sql", everything, "--format", "csv").stdout

    for command, plain in (["archive", "--keep-last", 0], 0), (["restore", "old"], 11):
        profdb.run(*command)
        assert profdb.query(count_plain) == [(plain * len(DETAIL),)]
        assert profdb.run("sql", everything, "--format", "csv").stdout == before
    profdb.run("prune", "--keep-last", 0, "--detail-only")
    assert profdb.query(count_plain) == [(0,)]


PPROF = sorted(DATA.rglob("*.pb.gz"))
STACKS = {**PROFILES, **{path.name: path.read_bytes() for path in PPROF[:3]}}


@pytest.mark.parametrize("kind", STACKS)
def test_an_ingest_packs_what_archive_would(profdb, kind):
    profdb.run("ingest", "-", "--name", "later", stdin=STACKS[kind])
    rows = plain_rows(profdb)
    profdb.run("ingest", "-", "--name", "at-once", "--archived", stdin=STACKS[kind])
    assert plain_rows(profdb) == rows
    profdb.run("verify")
    assert (profdb.rows("top", "later", "--focus", "*")
            == profdb.rows("top", "at-once", "--focus", "*"))
    profdb.run("archive", "--keep-last", 1)
    later, at_once = (
        profdb.query(f"""SELECT a.name, section, row_count, figures_seal, archived
                         FROM archives a JOIN runs r ON r.id = run_id WHERE r.id = {run}
                         ORDER BY 1, 2""") for run in (1, 2))
    assert later and later == at_once
    profdb.run("restore", "at-once")
    assert plain_rows(profdb) == [[(2, *row[1:]) for row in table] for table in rows]


def test_a_series_can_have_each_ingest_archived(profdb):
    profdb.run("ingest", "-", "--name", "a", "--series", "s", stdin="main;lex 3\n")
    profdb.run("config", "--series", "s*", "archived", "true")
    profdb.run("ingest", "-", "--name", "b", "--series", "s", stdin="main;lex 3\n")
    profdb.run("ingest", "-", "--name", "b", "--series", "s", "--append", stdin="main;peek 4\n")
    profdb.run("ingest", "-", "--name", "c", "--series", "t", stdin="main;lex 3\n")
    assert profdb.query("SELECT name FROM runs WHERE archived") == [("b",)]
    rows = profdb.rows("top", "s/b", "--focus", "peek")
    assert [(row["function"], row["inclusive"]) for row in rows] == [("peek", 4), ("main", 4)]
    profdb.run("verify")


def test_rm_keeps_the_lines_that_archived_frames_use(profdb):
    profdb.run("ingest", PPROF[0], "--name", "a", "--archived")
    profdb.run("ingest", PPROF[0], "--name", "b", "--archived")
    spans = profdb.query("SELECT * FROM spans")
    profdb.run("rm", "a")
    assert profdb.query("SELECT * FROM spans") == spans
    profdb.run("verify")
    profdb.run("rm", "b")
    assert profdb.query("SELECT * FROM spans") == []
