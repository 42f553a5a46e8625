"""A warehouse of version 1 is read as it is, and migrated by the first write."""
import pytest

import pprof
from conftest import DATA, version_1, zstd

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
    assert old.query("PRAGMA user_version;") == [(2 if migrated else 1,)]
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


def test_scaled_samples_are_not_mixed_with_true_ones_and_can_be_renewed(outdated):
    path = DATA / "version-1-figures/sampled.yaml"
    other = outdated.write("other.yaml", path.read_text() + "\n")
    outdated.refuses("ingest", other, "--name", "yaml", "--append", saying=["renew", "Upgrades"])
    assert "warning" not in outdated.run("ingest", path, "--series", "other").stderr
    assert "does not compare with yaml" in outdated.run("ingest", path, "--name", "new").stderr
    assert (total_of(outdated, "yaml"), total_of(outdated, "new")) == (505_000, 505)
    outdated.run("export", "yaml", "--to", "yaml", "-o", "run.yaml")
    renewal = outdated.run("ingest", "run.yaml", "--name", "yaml", "--replace")
    assert "warning" not in renewal.stderr
    assert outdated.rows("top", "yaml") == outdated.rows("top", "new")
    assert "warning" not in outdated.run("ingest", other, "--name", "yaml", "--append").stderr


def test_runs_in_milliseconds_can_be_renewed(outdated):
    new = outdated.write("new", pprof.write(["delay/milliseconds"], [("main;wait", [5])]))
    outdated.refuses("ingest", new, saying=["in milliseconds", "ingest them again", "Upgrades"])
    for name in "delay-1", "delay-2":
        outdated.run("export", name, "--to", "pprof", "-o", name)
        outdated.run("rm", name)
    outdated.run("ingest", "--each", "delay-1", "delay-2", new)
    assert total_of(outdated, "delay-1") == total_of(outdated, "new") == 5_000_000
