"""A question about some runs must not take SQLite more steps as other runs pile up."""
import sqlite3
from collections import defaultdict
from contextlib import closing

import pytest

from conftest import ROOT

FUNCTIONS = 60
CROWD = 3000
# These are about every run, every function or every set.
WHOLE_WAREHOUSE = {"verify", "expired", "sets", "find_function", "renames"}
QUERIES = sorted(
    path for path in (ROOT / "queries").glob("*.sql") if path.stem not in WHOLE_WAREHOUSE
)


def profile(functions, slow=1):
    return "".join(
        f"1 f{i} 4 1 f{i} 8 0 {(1000 + i) * (slow if i == 0 else 1)}\n"
        f"1 f{i} 9 1 f{i // 2} 0 0 {100 + i}\n"
        for i in range(functions)
    )


def run_script(connection, path, parameters):
    rows, statement = [], ""
    for line in path.read_text().splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            rows, statement = connection.execute(statement, parameters).fetchall(), ""
    return rows


def steps(profdb, path):
    parameters = defaultdict(
        lambda: None,
        runs="[1,2,3,4]",
        base="[1,2]",
        new="[3,4]",
        run=1,
        metric="branches",
        functions="[1]",
        limit=10,
        callers=1,
    )
    counted = []
    with closing(sqlite3.connect(profdb.db)) as connection:
        connection.set_progress_handler(lambda: counted.append(1), 10)
        run_script(connection, path, parameters)
    return 10 * len(counted)


def test_queries_read_only_the_runs_that_they_are_asked_about(profdb):
    for night, slow in enumerate([1, 1, 3, 3]):
        profdb.run("ingest", "--name", night, "-", stdin=profile(FUNCTIONS, slow))
    before = {path.name: steps(profdb, path) for path in QUERIES}
    assert before["top.sql"] > FUNCTIONS

    profdb.run("ingest", "--name", "crowd", "-", stdin=profile(CROWD))
    after = {path.name: steps(profdb, path) for path in QUERIES}
    assert {
        name: (before[name], after[name])
        for name in before
        if after[name] > before[name] + CROWD / 2
    } == {}


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * FROM call_graph WHERE run = 'a'",
        "SELECT count(*) FROM edges WHERE run_id = 1 AND kind_id = 1",
    ],
)
def test_the_calls_of_a_run_are_found_without_reading_its_branches(profdb, query):
    branches = "".join(f"1 main {i + 1:x} 1 main 1 0 1\n" for i in range(CROWD))
    profdb.run("ingest", "--name", "a", "-", stdin=branches + "1 main 1 1 work 0 0 1\n")
    counted = []
    with closing(sqlite3.connect(profdb.db)) as connection:
        connection.execute("SELECT * FROM runs")
        connection.set_progress_handler(lambda: counted.append(1), 1)
        assert len(connection.execute(query).fetchall()) == 1
    assert len(counted) < CROWD / 2


@pytest.mark.parametrize("pattern", ["_Z8wantedlyv.llvm.7", "wantedly()"])
def test_a_function_is_found_by_name_without_reading_every_name(profdb, pattern):
    profdb.run("ingest", "-", stdin=profile(CROWD) + "1 _Z8wantedlyv.llvm.7 1 1 f0 0 0 1\n")
    counted = []
    with closing(sqlite3.connect(profdb.db)) as connection:
        [keys] = connection.execute(
            "SELECT json_array(stable_key) FROM functions WHERE name GLOB 'w*'").fetchone()
        connection.set_progress_handler(lambda: counted.append(1), 1)
        found = run_script(connection, ROOT / "queries/find_function.sql",
                           {"runs": "[1]", "pattern": pattern, "keys": keys, "same": None,
                            "most": None, "enough": None})
    assert [row[1] for row in found] == ["_Z8wantedlyv.llvm.7"]
    assert len(counted) < CROWD / 2
