"""ingest's names and retries; runs, top, show, sql, set, export and rm; what the views read."""
import sqlite3
from contextlib import closing

import pytest

PROFILE = """\
1 main 10 1 _ZN2ns5Lexer3LexEi 0 0 10
1 main 20 1 step/1 0 0 3
1 step/1 4 1 _ZN2ns5Lexer3LexEi 0 0 5
1 _ZN2ns5Lexer3LexEi 30 1 _ZN2ns5Lexer3LexEi 8 0 75
1 _ZN2ns5Lexer3LexEi 40 1 _ZN2ns10TokenLexer3LexEv 0 0 6
1 _ZN2ns5Lexer3LexEi 50 1 step/2 0 0 1
"""


def calls(count):
    return f"1 main 10 1 work 0 0 {count}\n"


def ingest(profdb, name, content, *arguments):
    return profdb.run("ingest", "-", "--name", name, *arguments, stdin=content)


def pick(rows, *keys):
    return [tuple(row[key] for key in keys) for row in rows]


@pytest.fixture
def stored(profdb):
    ingest(profdb, "one", PROFILE)
    return profdb


@pytest.mark.parametrize("file, name", [
    ("perf.fdata", "perf"), ("v1.2.yaml.zst", "v1.2"), ("prof.fdata.123", "prof.fdata.123"),
    ("app.jfr", "app"), ("latest.fdata", "latest_"),
    ("a,b=c@d.fdata", "a_b_c_d"), ("a..b.fdata", "a_b")])
def test_default_names_can_be_selected(profdb, file, name):
    profdb.run("ingest", profdb.write(f"in/{file}", calls(1)))
    assert pick(profdb.rows("runs", name), "series", "name") == [("default", name)]


@pytest.mark.parametrize("arguments, taken_at", [
    (["--name", "2026-03-01-retry"], "2026-03-01T00:00:00Z"),
    (["--name", "2026-03-01T0230"], "2026-03-01T02:30:00Z"),
    (["--name", "2026-03-01", "--time", "2026-04-01T00:30:00+02:00"], "2026-03-31T22:30:00Z")])
def test_times(profdb, arguments, taken_at):
    profdb.run("ingest", "-", *arguments, stdin=calls(1))
    assert profdb.rows("runs")[0]["taken_at"] == taken_at


@pytest.mark.parametrize("option", ["--name", "--series"])
@pytest.mark.parametrize("name", ["latest", "", "a/b", "a,b", "a..b", "a*", "@a"])
def test_names_that_runs_could_not_spell_are_refused(profdb, option, name):
    profdb.refuses("ingest", "-", option, name, stdin=calls(1), status=2, saying="cannot name")
    assert not profdb.db.exists()


def test_each_is_all_or_nothing(stored):
    good, bad = stored.write("a/x.fdata", calls(1)), stored.write("y.fdata", calls(1) + "1 f\n" * 2)
    stored.refuses("ingest", "--each", good, bad, saying=["y.fdata", "line 2"])
    stored.refuses("ingest", "--each", good, stored.write("b/x.fdata", calls(2)), saying="named x")
    assert pick(stored.rows("runs"), "name") == [("one",)]


def test_retry_replace_and_append(profdb):
    ingest(profdb, "n", calls(1), "--build", "b1", "--time", "2026-03-01")
    profdb.run("set", "s", "n")
    assert "nothing changed" in ingest(profdb, "n", calls(1)).stderr
    profdb.refuses("ingest", "-", "--name", "n", stdin=calls(2), saying="--replace")
    for option, count, total in ("--append", 2, 3), ("--append", 2, 3), ("--replace", 7, 7):
        ingest(profdb, "n", calls(count), option)
        assert pick(profdb.rows("runs", "@s"), "total", "build", "taken_at") == [
            (total, "b1", "2026-03-01T00:00:00Z")]


def test_a_run_without_a_name_is_known_by_its_bytes(profdb):
    for count in 1, 2, 1:
        profdb.run("ingest", "-", stdin=calls(count))
    assert pick(profdb.rows("runs"), "total") == [(1,), (2,)]


@pytest.mark.parametrize("command", [
    ["runs"], ["top"], ["show", "f"], ["sql", "SELECT 1"], ["sql", "--write", "SELECT 1"],
    ["set", "s", "latest"], ["export"], ["rm", "latest"]])
def test_only_ingest_makes_a_warehouse(profdb, command):
    profdb.refuses(*command, saying="no such warehouse")
    assert not profdb.db.exists()


@pytest.mark.parametrize("command", [
    [], ["nonsense"], ["top", "--nonsense"], ["top", "a", "b"], ["top", "-n", "x"], ["show"],
    ["rm"], ["top", "--format", "xml"], ["sql"], ["export", "--to", "xml"], ["set", "s", "--add"],
    ["set", "s", "one", "--weight", "-1"], ["ingest", "-", "--time", "noon"]])
def test_wrong_usage(stored, command):
    stored.refuses(*command, status=2, saying="--help")


def test_where_the_warehouse_is(profdb):
    ingest(profdb, "there", calls(1), "--db", "other.db")
    for arguments, db in (["--db", "other.db", "runs"], "no.db"), (["runs"], "other.db"):
        assert pick(profdb.rows(*arguments, env={"PROFDB": db}), "name") == [("there",)]


def test_runs(stored):
    ingest(stored, "two", calls(4), "--build", "b2", "--tag", "k=v")
    assert pick(stored.rows("runs"), "name", "build", "format", "metric", "total", "tags") == [
        ("one", None, "fdata", "branches", 100, None), ("two", "b2", "fdata", "branches", 4, "k=v")]
    assert pick(stored.rows("runs", "--metric", "calls"), "total") == [(25,), (4,)]
    assert pick(stored.rows("runs", "-n", 1), "name") == [("two",)]


def test_top(stored):
    assert pick(stored.rows("top", "-n", 3), "rank", "function", "self", "self_pct", "calls") == [
        (1, "ns::Lexer::Lex(int)", 82, 82, 15), (2, "main", 13, 13, 0), (3, "step", 5, 5, 3)]
    assert pick(stored.rows("top", "--metric", "calls", "-n", 2), "self") == [(15,), (6,)]
    stored.refuses("top", "--metric", "time", saying="branches, calls")
    stored.refuses("top", "--inclusive", saying="no inclusive cost")


def test_top_adds_only_like_metrics(stored):
    ingest(stored, "sampled", "no_lbr\n1 main 0 5\n")
    stored.refuses("top", "*", saying="--metric")


def test_show(stored):
    shown = stored.rows("show", "ns::Lexer::Lex(int)")
    assert pick(shown["costs"], "metric", "self") == [("branches", 82), ("calls", 15)]
    assert pick(shown["callers"], "symbol", "calls") == [("main", 10), ("step/1", 5)]
    assert pick(shown["callees"], "function", "calls") == [
        ("ns::TokenLexer::Lex()", 6), ("step", 1)]
    assert shown["blocks"] == []
    assert pick(shown["edges"], "kind", "from_location", "to_location", "count",
                "mispredicts")[0] == (
        "branch", "0x30", "0x8", 75, None)


@pytest.mark.parametrize("pattern", [
    "_ZN2ns5Lexer3LexEi", "ns::Lexer::Lex", "Lexer::Lex", "Lexer::Lex(int)", "*Lex(i*"])
def test_ways_to_name_a_function(stored, pattern):
    assert stored.run("show", pattern).stdout.startswith("ns::Lexer::Lex(int)\n")


def test_show_lists_or_suggests(stored):
    stored.refuses("show", "step", saying=["step/1", "step/2"])
    stored.refuses("show", "Lex", saying=["ns::Lexer::Lex(int)", "ns::TokenLexer::Lex()"])
    stored.refuses("show", "Main", saying="did you mean main?")


def test_weighted_counts_are_whole(stored):
    stored.run("set", "half", "one", "--weight", "0.5")
    shown = stored.rows("show", "Lexer::Lex", "@half")
    counts = [shown["costs"][1]["self"], shown["callers"][1]["calls"], shown["edges"][0]["count"]]
    assert repr(counts) == "[8, 3, 38]"


def test_sql_writes_only_when_told_to_and_all_or_nothing(stored):
    stored.refuses("sql", "DELETE FROM runs", saying="--write")
    stored.refuses("sql", "--write", "DELETE FROM runs; SELECT nonsense", saying="nonsense")
    stored.run("sql", "--write", "UPDATE runs SET build = 'b9'")
    assert pick(stored.rows("runs"), "name", "build") == [("one", "b9")]


@pytest.mark.parametrize("text, value", [
    ("12", 12), ("-0.5", -0.5), ("007", "007"), ("1e5", "1e5"), ("'1.10'", "1.10"), ("a=b", "a=b"),
    ("2026-03-01", "2026-03-01"), ("x'; --", "x'; --"), ("9" * 20, "9" * 20)])
def test_sql_parameters(stored, text, value):
    assert stored.rows("sql", "SELECT :p AS p", "--param", f"p={text}") == [{"p": value}]


def test_sql_scripts(stored):
    assert stored.rows("sql", "-- a remark\nSELECT 1 AS a") == [{"a": 1}]
    saved = "\ufeffSELECT\r\n:unset AS a;\r\n"
    assert stored.rows("sql", "--file", "-", stdin=saved) == [{"a": None}]
    stored.refuses("sql", "SELECT :unset", saying="--param unset=")
    stored.write("q.sql", "SELECT 1;\n\nSELECT name,\n nonsense FROM runs;\n")
    stored.refuses("sql", "--file", "q.sql", saying="q.sql: line 4: no such column: nonsense")
    assert "line" not in stored.refuses("sql", "SELECT nonsense")


def test_sets(profdb):
    for day, count in (1, 400), (2, 40), (3, 4):
        ingest(profdb, f"2026-03-0{day}", calls(count))
    profdb.run("set", "s", "..latest~1", "--half-life", 1)
    profdb.run("set", "s", "latest", "--add", "--weight", 2)
    ingest(profdb, "2026-03-04", calls(1))
    assert pick(profdb.rows("set", "s"), "weight") == [(0.5,), (1,), (2,)]
    assert profdb.rows("top", "@s")[0]["self"] == 248
    assert profdb.run("export", "@s").stdout == calls(248)
    profdb.refuses("set", "s", "latest", "--weight", "1e19", saying="2^63-1")
    assert len(profdb.rows("set", "s")) == 3
    profdb.run("set", "s", "--delete")
    profdb.refuses("set", "s", saying="no set")
    assert len(profdb.rows("runs")) == 4


def test_export_guards(profdb):
    ingest(profdb, "a", calls(1), "--build", "b1", "--keep-source")
    ingest(profdb, "b", calls(2), "--build", "b2")
    output = profdb.write("out", "untouched")
    profdb.refuses("export", "*", "-o", output, saying=["b1", "b2", "--force"])
    profdb.refuses("export", "a", "--to", "yaml", "-o", output, saying="binary")
    profdb.refuses("export", "b", "--to", "source", "-o", output, saying="--keep-source")
    profdb.refuses("export", "a", "-o", profdb.db, saying="the warehouse itself")
    assert output.read_text() == "untouched"
    assert profdb.run("export", "*", "--force").stdout == calls(3)
    assert profdb.run("export", "a", "--to", "source").stdout == calls(1)


def test_rm_leaves_nothing_of_a_run(stored):
    ingest(stored, "two", calls(4), "--tag", "k=v")
    stored.run("set", "s", "*")
    stored.refuses("rm", "two", "missing", saying="missing")
    stored.run("rm", "two")
    tables = stored.query("SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c "
                          "WHERE t.type = 'table' AND c.name = 'run_id';")
    others = " UNION ".join(f"SELECT run_id FROM {table}" for table, in tables)
    assert stored.query(others + ";") == [(1,)]
    assert stored.query("SELECT name FROM functions WHERE name IN ('main', 'work');") == [("main",)]


def steps(profdb, query):
    """How many instructions SQLite runs to answer a query, which must have some rows."""
    counted = []
    with closing(sqlite3.connect(profdb.db)) as connection:
        assert connection.execute(query).fetchall()
        connection.set_progress_handler(lambda: counted.append(1), 1)
        connection.execute(query).fetchall()
    return len(counted)


def test_a_filtered_view_reads_only_what_it_is_asked_for(profdb):
    ingest(profdb, "a", PROFILE)
    ingest(profdb, "b", PROFILE + calls(1))
    ingest(profdb, "c", "no_lbr\n1 main 0 5\n")
    profdb.run("set", "s", "*")
    queries = [f"SELECT * FROM {view} WHERE {where}" for views, wheres in [
        ("function_costs ranking call_graph hot_edges",
         ["run = 'a'", "run_id = 1", "series = 'default' AND run = 'a'"]),
        ("hot_blocks", ["run = 'c'", "run_id = 3"]),
        ("merged_costs merged_blocks merged_edges", ["run_set = 's'"]),
        ("deltas", ["base_run = 'a' AND new_run = 'b'", "base_run_id = 1 AND new_run_id = 2"]),
    ] for view in views.split() for where in wheres]
    before = {query: steps(profdb, query) for query in queries}

    size = 500
    ingest(profdb, "d", "".join(f"1 f{i} 4 1 main 0 0 1\n" for i in range(size)))
    ingest(profdb, "e", "no_lbr\n" + "".join(f"1 f{i} 4 1\n" for i in range(size)))
    profdb.run("set", "other", "d,e")
    assert [query for query in queries if steps(profdb, query) > before[query] + size] == []


@pytest.mark.parametrize("column", ["function", "symbol", "stable_name"])
def test_one_function_is_looked_up_in_each_run(profdb, column):
    size, query = 500, f"SELECT * FROM function_costs WHERE {column} = 'f7'"
    wide = "".join(f"1 f{i} 4 1 main 0 0 1\n" for i in range(size))
    ingest(profdb, "a", wide)
    before = steps(profdb, query)
    ingest(profdb, "b", wide)
    assert steps(profdb, query) < before + size


@pytest.mark.parametrize("cost", [2**53 + 3, 2**62 + 700])
def test_a_short_ranking_keeps_a_cost_that_floating_point_rounds_up(profdb, cost):
    profdb.write("big.fdata", f"1 a 4 1 b 0 0 {cost}\n")
    assert [row["self"] for row in profdb.rows("top", "big.fdata", "-n", 1)] == [cost]


def test_tied_namesakes_rank_alike_in_any_order_of_ingest(profdb):
    samples = [f"app 1 1.000000: 1 cycles: 400 f (/lib/{module})\n" for module in "abcd"]
    orders = []
    for lines in samples, samples[::-1]:
        profdb.db.unlink(missing_ok=True)
        profdb.run("ingest", "-", stdin="".join(lines))
        orders.append([row["module"] for row in profdb.rows("top")])
        assert orders[-1] == [module for module, in profdb.query(
            "SELECT module FROM ranking WHERE metric = 'samples' ORDER BY rank")]
    assert orders[0] == orders[1] and len(orders[0]) == 4
