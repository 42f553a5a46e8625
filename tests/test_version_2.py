"""A warehouse that release 0.2.0 wrote opens whole. Neither it nor its answers may be made anew."""
import json

import pytest

from conftest import DATA, zstd

FOLDER = DATA / "version-2"
ANSWERS = json.loads(zstd((FOLDER / "answers.json.zst").read_bytes(), "-d"))


@pytest.fixture(params=["read", "written"])
def released(request, profdb):
    profdb.db.write_bytes(zstd((FOLDER / "profiles.db.zst").read_bytes(), "-d"))
    if request.param == "written":
        profdb.run("tag", "ghc/latest", "seen=again")
        profdb.run("tag", "ghc/latest", "--delete", "seen")
    return profdb


def test_its_tables_have_all_their_rows(released):
    for table, count in ANSWERS["rows"].items():
        assert released.rows("sql", f"SELECT count(*) AS n FROM {table}") == [{"n": count}], table
    assert released.rows("verify") == []


def test_its_commands_give_the_same_answers(released):
    for command, expected in ANSWERS["commands"]:
        rows = released.rows(*command)
        assert len(rows) == len(expected) > 0, command
        for row, old in zip(rows, expected):
            assert {key: row[key] for key in old} == pytest.approx(old), command


def test_its_runs_export_as_their_inputs_do(released):
    for run, path in ANSWERS["exports"].items():
        exported = released.run("export", run).stdout
        assert exported and exported == released.run("export", DATA / path).stdout
