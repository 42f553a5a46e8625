"""The four output formats, and tables in a terminal."""
import csv
import io
import json
import os
import pty
import subprocess

import pytest

HOSTILE = ['a,"b"', "<b>x|y</b>", "esc\x1b[31m", "名前", "=1+1"]


def fdata(costs):
    return "no_lbr\n" + "".join(f"1 {name} 0 {count}\n" for name, count in costs.items())


def top(profdb, costs, *arguments, **options):
    return profdb.run("top", "-", *arguments, stdin=fdata(costs), **options).stdout


def test_table_is_readable_and_leaves_out_unknown_columns(profdb):
    assert top(profdb, {"big": 1_234_000_000, "middle": 999_999, "small": 9999}) == (
        "#  samples  self%  function\n"
        "1    1.23G  99.9%  big\n"
        "2    1.00M   0.1%  middle\n"
        "3     9999   0.0%  small\n")


def test_markdown(profdb):
    assert top(profdb, {"a_b": 3, "<b>x|y*": 1}, "--format", "markdown") == (
        "| \\# | samples | self% | function |\n"
        "|--:|--:|--:|---|\n"
        "| 1 | 3 | 75.0% | a_b |\n"
        "| 2 | 1 | 25.0% | &lt;b&gt;x\\|y\\* |\n")


def test_csv_and_json_hold_raw_numbers_and_unknowns(profdb):
    costs = {"f": 2**63 - 1}
    [row] = json.loads(top(profdb, costs, "--format", "json"))
    assert (row["self"], row["self_pct"], row["inclusive"], row["calls"]) == (
        2**63 - 1, 100, None, None)
    [fields] = csv.DictReader(io.StringIO(top(profdb, costs, "--format", "csv")))
    assert fields == {key: "" if value is None else str(value) for key, value in row.items()}


def test_names_stay_text(profdb):
    costs = {name: 9 - i for i, name in enumerate(HOSTILE)}
    rows = json.loads(top(profdb, costs, "--format", "json"))
    assert [row["function"] for row in rows] == HOSTILE
    rows = csv.DictReader(io.StringIO(top(profdb, costs, "--format", "csv")))
    assert [row["function"] for row in rows] == HOSTILE[:-1] + ["'=1+1"]
    assert "esc\\x1B[31m" in top(profdb, costs)
    assert "\x1b" not in top(profdb, costs, "--format", "markdown")


@pytest.mark.parametrize("arguments, count", [
    ([], 25), (["-n", "3"], 3), (["-n", "0"], 40), (["--format", "csv"], 40),
    (["--format", "csv", "-n", "3"], 3)])
def test_how_many_rows(profdb, arguments, count):
    assert top(profdb, {f"f{i}": 7 for i in range(40)}, *arguments).count("\n") == 1 + count


@pytest.mark.parametrize("symbol, room, shown", [
    ("_ZN4llvm3MapIPKclE4growEjj", 99,
     "llvm::Map<char const*, long>::grow(unsigned int, unsigned int)"),
    ("_ZN4llvm3MapIPKclE4growEjj", 40, "llvm::Map<char const*, long>::grow(…)"),
    ("_ZN4llvm3MapIPKclE4growEjj", 22, "llvm::Map<…>::grow(…)"),
    ("_ZN4llvm3MapIPKclE4growEjj", 15, "llvm:…::grow(…)"),
    ("_ZN12_GLOBAL__N_16Parser4nextEjj", 20, "Parser::next(…)"),
    ("_ZN3MapIPKclElsEjj", 22, "Map<…>::operator<<(…)"),
    ("名" * 20, 15, "名名…名名名名名"),
])
def test_long_names_lose_what_says_least(profdb, symbol, room, shown):
    numbers = "1        1  100.0%  "
    table = top(profdb, {symbol: 1}, env={"COLUMNS": str(len(numbers) + room)})
    assert table.splitlines()[1] == numbers + shown


def test_names_are_whole_in_a_pipe(profdb):
    assert "x" * 500 in top(profdb, {"x" * 500: 1})


def test_wide_sql_results_become_records(profdb):
    profdb.run("ingest", "-", stdin=fdata({"f": 1}))
    query = ("SELECT column1 AS a_long_heading, NULL AS another_heading, 'x' AS c "
             "FROM (VALUES (1), (2))")
    assert profdb.run("sql", query, env={"COLUMNS": "30"}).stdout == (
        "a_long_heading   1\nanother_heading\nc                x\n\n"
        "a_long_heading   2\nanother_heading\nc                x\n")
    assert profdb.run("sql", query, env={"COLUMNS": "34"}).stdout.count("\n") == 3


@pytest.mark.parametrize("count", [0, 4096, 10000])
def test_results_of_several_batches(profdb, count):
    profdb.run("ingest", "-", stdin=fdata({"f": 1}))
    query = ("WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT 10000) "
             f"SELECT i FROM n WHERE i < {count}")
    assert [row["i"] for row in profdb.rows("sql", query)] == list(range(count))
    assert len(profdb.rows("sql", query, "-n", 5000)) == min(count, 5000)
    lines = profdb.run("sql", query, "--format", "csv").stdout.split()
    assert lines == ["i", *map(str, range(count))]


@pytest.mark.parametrize("env, coloured", [
    ({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)])
def test_a_terminal_gets_its_width_and_colour(profdb, env, coloured):
    path = profdb.write("p.fdata", fdata({"x" * 500: 1}))
    reader, terminal = pty.openpty()
    subprocess.run([profdb.program, "top", path], stdout=terminal, check=True,
                   env={**profdb.env, "TERM": "xterm", **env})
    with os.fdopen(reader, encoding="utf-8") as screen:
        heading, row = screen.readline(), screen.readline()
    os.close(terminal)
    assert ("\x1b[1m" in heading) == coloured
    assert len(row.rstrip("\n")) == 80
