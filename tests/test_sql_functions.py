"""The table functions, REGEXP, median and percentile, in `profdb sql` and as libprofdb.so."""
import json
import sqlite3
import subprocess
import sys

import pytest

from conftest import DATA, PROGRAM, SANITIZED, version_1

LIBRARY = PROGRAM.parent / "libprofdb.so"
loads_library = pytest.mark.skipif(SANITIZED, reason="the hosts are not built with sanitizers")


@pytest.fixture
def nights(profdb):
    for night in range(6):
        profdb.run("ingest", "-", "--name", f"n{night}", "--kind", "exact", stdin=(
            f"main;a::parse;malloc {9000 if night > 2 else 3000}\nmain;b::draw 5000\n"))
    return profdb


@pytest.mark.parametrize("call, options, command", [
    ("top(", None, "top"),
    ("top('n1,n2'", {"by": "namespace", "inclusive": True, "limit": 2},
     "top n1,n2 --by namespace --inclusive -n 2"),
    ("tree('n1'", {"hide": ["malloc"], "min_pct": 50, "inverted": False},
     "tree n1 --hide malloc --min-pct 50"),
    ("runs('latest~2..'", None, "runs latest~2.."),
    ("history('malloc', '*'", None, "history malloc *"),
    ("changes('*'", {"min-impact": 1.5, "metric": None}, "changes --min-impact 1.5"),
    ("diff('n0', 'n5'", {"all": True, "fail": False, "ignore": []}, "diff n0 n5 --all")])
def test_rows_are_those_of_the_command(nights, call, options, command):
    call += f", '{json.dumps(options)}'" if options else ""
    wanted = nights.rows(*command.split())
    wanted = wanted["functions"] if command.startswith("diff") else wanted
    got = nights.rows("sql", f"SELECT * FROM profdb_{call})")
    assert [list(row.items()) for row in got] == [list(row.items()) for row in wanted] != []


def test_the_summary_is_that_of_diff(nights):
    got = nights.rows("sql", """SELECT * FROM profdb_summary('n0', 'n5', '{"hide": "b::draw"}')""")
    assert got == [nights.rows("diff", "n0", "n5", "--hide", "b::draw")["summary"]]
    assert got[0]["new_total"] - got[0]["base_total"] == 6000


@pytest.mark.parametrize("runs, options, stacks", [
    ("n0", {}, [("main;b::draw", 5000), ("main;a::parse;malloc", 3000)]),
    ("n0,n5", {"limit": 1}, [("main;a::parse;malloc", 12000)]),
    ("n5", {"hide": "malloc", "focus": "a::parse"}, [("main;a::parse", 9000)]),
    ("@mix", {}, [("main;a::parse;malloc", 15000), ("main;b::draw", 15000)])])
def test_stacks(nights, runs, options, stacks):
    nights.run("set", "mix", "n0", "--weight", 2)
    nights.run("set", "mix", "n5", "--add")
    rows = nights.rows("sql", f"SELECT * FROM profdb_stacks('{runs}', '{json.dumps(options)}')")
    assert [(row["stack"], row["self"]) for row in rows] == stacks


def test_stacks_are_the_lines_of_a_folded_export(profdb):
    profdb.run("ingest", DATA / "runtimes/ghc/base.json.prof")
    rows = profdb.rows("sql", """SELECT * FROM profdb_stacks('latest', '{"metric": "alloc"}')""")
    folded = profdb.run("export", "latest", "--to", "folded", "--metric", "alloc").stdout
    assert sorted(f"{row['stack']} {row['self']}" for row in rows) \
        == sorted(folded.splitlines()) != []


DOUBTFUL = """SELECT count(*) FROM profdb_top('n0', '{"hide": ["malloc", "nowhere"]}')"""


def test_warnings_are_those_of_the_command(nights):
    warning = nights.run("top", "n0", "--hide", "malloc", "--hide", "nowhere").stderr
    assert "nowhere" in warning and nights.run("sql", DOUBTFUL).stderr == warning


@loads_library
def test_warnings_reach_the_shell_and_python(nights):
    script = (f"import sqlite3; db = sqlite3.connect({str(nights.db)!r});"
              f"db.enable_load_extension(True); db.load_extension({str(LIBRARY)!r});"
              f"db.execute({DOUBTFUL!r})")
    for host in (["sqlite3", nights.db, f".load {LIBRARY}", DOUBTFUL],
                 [sys.executable, "-c", script]):
        said = subprocess.run(host, capture_output=True, text=True, check=True).stderr
        assert said.startswith("profdb: warning") and "nowhere" in said


@loads_library
@pytest.mark.parametrize("name", [":memory:", "other.db"])
def test_it_loads_on_a_database_that_is_no_warehouse(profdb, name):
    shell = subprocess.run(
        ["sqlite3", name, "CREATE TABLE edges (x)", f".load {LIBRARY}",
         "INSERT INTO edges VALUES (7)", "SELECT median(x) FROM edges"],
        cwd=profdb.folder, capture_output=True, text=True)
    assert (shell.stdout, shell.stderr) == ("7.0\n", "")


def test_arguments_come_from_a_join(nights):
    rows = nights.rows("sql", "SELECT self FROM profdb_top(r.name) t JOIN runs r "
                              "WHERE t.function = 'malloc' ORDER BY r.id")
    assert [row["self"] for row in rows] == 3 * [3000] + 3 * [9000]


def test_a_result_can_be_written_to_the_warehouse(nights):
    nights.run("sql", "--write", "CREATE TABLE kept AS SELECT * FROM runs r, profdb_top(r.name)")
    assert nights.query("SELECT count(*) FROM kept") == [(24,)]


@pytest.mark.parametrize("call, saying", [
    ("top('nowhere')", "no run matches 'nowhere'"), ("top(NULL)", "NULL"),
    ("runs('*', '{\"summary\": true}')", "other columns"), ("summary('n0')", "missing"),
    ("diff('n0')", "missing"), ("top('./in.folded')", "no run matches"),
    ("top('n0', '{')", "JSON object"), ("top('n0', '[]')", "JSON object"),
    ("top('n0', '{\"source\": \"/\"}')", "unknown option 'source'"),
    ("top('n0', '{\"metric\": [\"a\"]}')", "not a list"),
    ("top('n0', '{\"hide\": {}}')", "JSON object"),
    ("top('n0', '{\"inclusive\": \"yes\"}')", "true or false"),
    ("top('n0', '{\"limit\": true}')", "JSON true"),
    ("top('n0', '{\"focus\": [null]}')", "JSON null"),
    ("top('n0', '{\"limit\": -1}')", "whole number"),
    ("top('n0', '{\"focus\": \"nowhere\"}')", "matches nothing")])
def test_errors(nights, call, saying):
    nights.write("in.folded", "a;b 1\n")
    nights.refuses("sql", f"SELECT * FROM profdb_{call}", saying=["profdb_", saying])


@pytest.mark.parametrize("expression, value", [
    ("median(value)", 3), ("percentile(value, 25)", 1.75), ("median(NULL)", None),
    ("sum(value REGEXP '^[12]$')", 2), (r"max('é1' REGEXP '^.\d$')", 1),
    ("max(NULL REGEXP 'a')", None)])
def test_scalars_and_aggregates(nights, expression, value):
    assert nights.rows("sql", f"SELECT {expression} AS x FROM json_each('[9, 2, null, 4, 1]')") \
        == [{"x": value}]


@pytest.mark.parametrize("expression", ["percentile(id, 101)", "percentile(id, id)",
                                        "median(name)", "name REGEXP '('"])
def test_wrong_arguments(nights, expression):
    nights.refuses("sql", f"SELECT {expression} FROM runs")


@loads_library
def test_python_loads_it_and_outlives_its_errors(nights):
    db = sqlite3.connect(f"file:{nights.db}?mode=ro", uri=True)
    db.enable_load_extension(True)
    db.load_extension(str(LIBRARY))
    db.execute("PRAGMA query_only = ON")
    with pytest.raises(sqlite3.OperationalError, match="nowhere"):
        db.execute("SELECT * FROM profdb_top('nowhere')")
    assert db.execute("SELECT function FROM profdb_diff('n0', 'n5') WHERE verdict = 'regressed'"
                      ).fetchall() == [("malloc",)]


@loads_library
def test_the_shell_loads_it_on_version_1(profdb):
    profdb.db.write_bytes(version_1())
    assert profdb.query(f".load {LIBRARY}", "SELECT function FROM profdb_tree('ghc') LIMIT 1;") \
        == [("MAIN",)]
    assert profdb.db.read_bytes() == version_1()


@loads_library
def test_a_lack_of_memory_does_not_end_the_host(profdb):
    profdb.run("ingest", "-", stdin="".join(f"a;f{i};g{i} 1\n" for i in range(100000)))
    script = f"""
import resource, sqlite3
db = sqlite3.connect({str(profdb.db)!r})
db.enable_load_extension(True)
db.load_extension({str(LIBRARY)!r})
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 20_000_000, -1))
try:
    db.execute("SELECT count(*) FROM profdb_tree()")
except sqlite3.OperationalError as error:
    print(error)
"""
    assert b"out of memory" in subprocess.check_output([sys.executable, "-c", script])
