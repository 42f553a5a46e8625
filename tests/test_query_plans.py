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
# Runs 1 to 4 are YAML, in which f9 gets a new name. Runs 5 to 8 know their source lines.
OF_BLOCKS = {"runs": "[1,2,3,4]", "base": "base", "set": "new", "run": 1, "metric": "instructions"}
OF_LINES = {"runs": "[5,6,7,8]", "set": "lines", "run": 5, "metric": "instructions"}
NEED_LINES = {"cause_lines", "function_lines", "heat"}


def profile(functions):
    return "".join(f"1 f{i} 4 1 f{i} 8 0 {1000 + i}\n1 f{i} 9 1 f{i // 2} 0 0 {100 + i}\n"
                   for i in range(functions))


def blocks(functions, night=0):
    def function(i):
        name = "renamed" if i == 9 and night > 1 else f"f{i}"
        return (f"  - {{name: {name}, fid: {i + 1}, hash: {(i + 1) << 16}, exec: 9, nblocks: 2, "
                f"blocks: [{{bid: 0, insns: 3, exec: 9, succ: [{{bid: 1, cnt: {9 + night}}}], "
                f"calls: [{{off: 4, fid: {i // 2 + 1}, cnt: 9}}]}}, {{bid: 1, insns: 2}}]}}\n")

    return ("---\nheader: {profile-version: 1, binary-name: a, profile-flags: [lbr]}\nfunctions:\n"
            + "".join(map(function, range(functions))) + "...\n")


def lines(functions):
    return "events: Ir\nfl=a.c\n" + "".join(f"fn=g{i}\n{i + 1} 100\n" for i in range(functions))


def run_script(connection, path, parameters):
    rows, statement = [], ""
    for line in path.read_text().splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            rows, statement = connection.execute(statement, parameters).fetchall(), ""
    return rows


def steps(profdb, path):
    counted = []
    with closing(sqlite3.connect(profdb.db)) as connection:
        name = "g0" if path.stem in NEED_LINES else "f0"
        own, key = connection.execute("SELECT id, stable_key FROM functions WHERE name = ?",
                                      [name]).fetchone()
        parameters = defaultdict(lambda: None, OF_LINES if path.stem in NEED_LINES else OF_BLOCKS,
                                 function=own, functions=f"[{own}]", families=f"[[{key}]]",
                                 name="wall", cause=name, limit=10, callers=1)
        if path.stem in ("acceptances", "renamed_code"):
            parameters.update(function=None, functions=None)
        if path.stem == "other_code":
            parameters.update(set="offsets", functions=None)
        connection.set_progress_handler(lambda: counted.append(1), 10)
        rows = run_script(connection, path, parameters)
    assert any(cell is not None for row in rows for cell in row), f"{path.name} gives nothing"
    return 10 * len(counted)


def test_queries_read_only_the_runs_that_they_are_asked_about(profdb):
    for night in range(4):
        profdb.run("ingest", "--series", "a", "--name", night, "--value", "wall=1s", "-",
                   stdin=blocks(FUNCTIONS, night))
    for night in range(4):
        profdb.run("ingest", "--series", "b", "--name", night, "-", stdin=lines(FUNCTIONS + night))
    for night in range(2):
        profdb.run("ingest", "--series", "c", "--name", night, "-",
                   stdin="".join(f"1 f0 {night}{place} 1 f0 0 0 900\n" for place in range(3)))
    profdb.run("set", "offsets", "c/*")
    for name, runs in ("base", "a/0,a/1"), ("new", "a/2,a/3"), ("lines", "b/*"):
        profdb.run("set", name, runs)
    profdb.run("accept", "f0", "a/3", "--reason", "meant")
    profdb.run("config", "--series", "a", "threshold", "9")
    before = {path.name: steps(profdb, path) for path in QUERIES}
    assert before["top.sql"] > FUNCTIONS

    for name, text in ("x", blocks(CROWD)), ("y", lines(CROWD)), ("z", profile(CROWD)):
        profdb.run("ingest", "--series", "crowd", "--name", name, "-", stdin=text)
    profdb.run("set", "crowd", "crowd/*")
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
                           {"runs": "[1]", "pattern": pattern, "keys": keys,
                            "most": None, "enough": None})
    assert [row[1] for row in found] == ["_Z8wantedlyv.llvm.7"]
    assert len(counted) < CROWD / 2
