"""A warehouse needs nothing but the stock sqlite3 shell."""
import pytest

from conftest import ROOT
from planted import Program, store
from test_sql_functions import LIBRARY, loads_library

FDATA = """\
0 [unknown] 0 1 main 0 0 1
1 main 10 1 _Z4worki 0 0 {calls}
1 _Z4worki 8 1 _Z4worki 4 5 70
"""
SAMPLES = "no_lbr\n1 main 4 3\n1 main 8 1\n"

# A parameter that is not here is NULL.
PARAMETERS = {"set": "'pair'", "runs": "'[1,2]'", "run": "1", "metric": "'branches'",
              "name": "'main'",
              "pattern": "'*'", "functions": "(SELECT json_group_array(id) FROM functions)"}

VIEWS = {
    "SELECT function, self, self_pct, inclusive FROM function_costs"
    " WHERE run = 'a' AND metric = 'branches' AND self > 1 ORDER BY self":
        [("main", 29, 29.0, None), ("work(int)", 70, 70.0, None)],
    "SELECT function FROM ranking WHERE run = 'b' AND metric = 'branches' AND rank = 1":
        [("main",)],
    "SELECT callee, calls FROM call_graph WHERE run = 'a' AND caller = 'main'": [("work(int)", 29)],
    "SELECT place, count, count_pct FROM hot_blocks ORDER BY place": [(4, 3, 75.0), (8, 1, 25.0)],
    "SELECT from_place, to_place, count, mispredicts FROM hot_edges"
    " WHERE run = 'a' AND kind = 'branch'": [(8, 4, 70, 5)],
    "SELECT self FROM merged_costs WHERE metric = 'calls' AND symbol = '_Z4worki'": [(129,)],
    "SELECT count FROM merged_blocks ORDER BY place": [(3,), (1,)],
    "SELECT count, mispredicts FROM merged_edges WHERE kind = 'branch'": [(140, 10)],
    "SELECT function, base_value, new_value, delta FROM deltas"
    " WHERE base_run = 'a' AND new_run = 'b' AND metric = 'branches' AND delta":
        [("main", 29, 100, 71)],
}


@pytest.fixture
def warehouse(profdb):
    profdb.run("ingest", "--each", profdb.write("a", FDATA.format(calls=29)),
               profdb.write("b", FDATA.format(calls=100)), profdb.write("c", SAMPLES))
    profdb.run("set", "all", "*")
    return profdb


def bind(parameters):
    return [f'.parameter set :{name} "{value}"' for name, value in parameters.items()]


def run_query_file(warehouse, path):
    return warehouse.query(*bind(PARAMETERS), f".read '{path}'")


def through_extension(profdb, sql):
    return profdb.query(f".load {LIBRARY}", sql)


def as_tuples(rows):
    return [pytest.approx(tuple(row.values())) for row in rows]


@pytest.fixture
def nights(profdb):
    """Eight runs of different lengths. From the fifth on, draw is slower and lex faster."""
    programs = [Program()] * 4 + [Program().slow("draw", 2).slow("lex", 0.5)] * 4
    store(profdb, "n", [program.fdata(seed, length=1 + seed % 3)
                        for seed, program in enumerate(programs)])
    return profdb


def test_every_table_and_view_can_be_read(warehouse):
    names = warehouse.query("SELECT name FROM sqlite_schema WHERE type IN ('table', 'view')")
    assert ("deltas",) in names
    for (name,) in names:
        warehouse.query("PRAGMA trusted_schema = OFF;", f"SELECT * FROM {name}")
    assert warehouse.query("PRAGMA integrity_check") == [("ok",)]


@pytest.mark.parametrize("sql", VIEWS, ids=lambda sql: sql.split(" FROM ")[1].split()[0])
def test_view(warehouse, sql):
    assert warehouse.query(sql) == VIEWS[sql]


@pytest.mark.parametrize("path", sorted(ROOT.glob("queries/*.sql")), ids=lambda path: path.stem)
def test_every_query_file_runs_and_changes_nothing(warehouse, path):
    before = warehouse.db.read_bytes()
    run_query_file(warehouse, path)
    assert warehouse.db.read_bytes() == before


def test_the_shell_ranks_as_top_does(warehouse):
    warehouse.run("set", "pair", "a,b")
    from_shell = run_query_file(warehouse, ROOT / "queries" / "top.sql")
    assert [row[:4] for row in from_shell[:2]] == [
        (1, "work(int)", "_Z4worki", 140), (2, "main", "main", 129)]
    assert [row[:4] for row in from_shell] == [
        tuple(row.values())[:4] for row in warehouse.rows("top", "a,b")]


@loads_library
def test_the_shell_compares_as_diff_does(nights):
    call = "profdb_diff('n01..n04', 'n05..n08')"
    assert through_extension(nights, f"SELECT function, verdict, delta_pct FROM {call}") == [
        ("draw", "regressed", pytest.approx(100, abs=3)),
        ("lex", "improved", pytest.approx(-100 * 5 / 13, abs=3))]  # its 3 calls are branches too
    assert through_extension(nights, f"SELECT * FROM {call}") == \
        as_tuples(nights.rows("diff", "n01..n04", "n05..n08")["functions"])


@loads_library
def test_the_shell_finds_steps_as_changes_does(nights):
    assert through_extension(nights, "SELECT run, function, verdict FROM profdb_changes('*')") == [
        ("n05", "draw", "regressed"), ("n05", "lex", "improved")]
    assert through_extension(nights, "SELECT * FROM profdb_changes('*')") == \
        as_tuples(nights.rows("changes"))
