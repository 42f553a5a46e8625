"""The inputs kept in tests/data/fuzz/FORMAT/ are stored and read back, or refused by name."""
import pytest

from conftest import DATA

INPUTS = sorted((DATA / "fuzz").glob("*/*"))


@pytest.mark.parametrize("path", INPUTS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_replay(profdb, path):
    form = path.parent.name
    if path.name.startswith("refused-"):
        profdb.refuses("ingest", "--from", form, path, saying=path.name)
        assert not profdb.db.exists()
        return
    profdb.run("ingest", "--from", form, "--allow-empty", "--on-conflict", "newest", path)
    profdb.run("verify")
    assert [run["format"] for run in profdb.rows("runs")] == [form]
    if form in ("fdata", "yaml"):
        exported = profdb.run("export", "latest", binary=True).stdout
        assert profdb.run("merge", "-", stdin=exported, binary=True).stdout == exported
