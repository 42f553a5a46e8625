"""A warehouse that a release wrote opens whole. Neither it nor its answers may be made anew."""
import json

import pytest

from conftest import DATA, zstd


@pytest.fixture(params=["version-2", "version-3"])
def folder(request):
    return DATA / request.param


@pytest.fixture
def answers(folder):
    return json.loads(zstd((folder / "answers.json.zst").read_bytes(), "-d"))


@pytest.fixture(params=["read", "written"])
def released(request, profdb, folder):
    profdb.db.write_bytes(zstd((folder / "profiles.db.zst").read_bytes(), "-d"))
    if request.param == "written":
        profdb.run("tag", "ghc/latest", "seen=again")
        profdb.run("tag", "ghc/latest", "--delete", "seen")
    return profdb


def test_its_tables_have_all_their_rows(released, answers):
    for table, count in answers["rows"].items():
        assert released.rows("sql", f"SELECT count(*) AS n FROM {table}") == [{"n": count}], table
    assert released.rows("verify") == []


def test_its_commands_give_the_same_answers(released, answers):
    for command, expected in answers["commands"]:
        rows = released.rows(*command)
        assert len(rows) == len(expected) > 0, command
        for row, old in zip(rows, expected):
            assert {key: row[key] for key in old} == pytest.approx(old), command


def test_its_runs_export_as_their_inputs_do(released, answers):
    for run, path in answers["exports"].items():
        exported = released.run("export", run).stdout
        assert exported and exported == released.run("export", DATA / path).stdout
