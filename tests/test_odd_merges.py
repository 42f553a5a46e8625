"""The cases of data/odd/, through `merge` and through `ingest` and `export`."""
import pytest

from bolt import value_of
from conftest import DATA

ODD = DATA / "odd"
MERGED = sorted(path.parent.name for path in ODD.glob("*/merged.*"))

# The facts of each refused.txt, in profdb's words.
REFUSED = {
    "fdata-mixed-bolted": ["b.fdata", "with and without boltedcollection"],
    "fdata-mixed-modes": ["b.fdata", "with and without no_lbr"],
    "fdata-negative-count": ["b.fdata", "negative count"],
    "fdata-overflow": ["overflow", "main"],
    "fdata-overwritten-line": ["b.fdata", "alformed"],
    "fdata-symbol-list": ["b.fdata", "a symbols list holds no counts"],
    "mixed-formats": ["b.yaml", "cannot mix YAML"],
    "yaml-block-orders": ["b.yaml", "different dfs-order"],
    "yaml-cut": ["b.yaml", "unexpected end of file"],
    "yaml-fid-reused": ["fid 19 names both scan_row/1 and flush_page"],
    "yaml-hash-functions": ["b.yaml", "different hash functions"],
    "yaml-mixed-flags": ["b.yaml", "lbr", "sample"],
    "yaml-overflow": ["overflow"],
    "yaml-stale-block": ["function main, block 1: number of instructions"],
    "yaml-stale-function": ["function scan_row/1: hash mismatch"],
    "yaml-two-events": ["b.yaml", "different sampling events"],
    "yaml-version-2": ["b.yaml", "version 2"],
    "yaml-yq-rounded": ["function main: hash mismatch"],
}
REFUSED_AT_LINE = {"fdata-negative-count": 3, "fdata-overwritten-line": 3, "yaml-cut": 23}

WARNED = {
    "fdata-cut-before-count": "cut short",
    "fdata-cut-in-name": "cut short",
    "fdata-directory": "empty",
    "fdata-empty-file": "empty",
    "fdata-nul-tail": "NUL bytes",
    "fdata-samples-two-events": "different sampling events",
    "yaml-other-build-id": "build-ids in merged profiles do not match",
    "yaml-unknown-keys": "unknown key",
}


def expected(case):
    (path,) = (ODD / case).glob("merged.*")
    return value_of(path.read_text(encoding="utf-8"))


def test_every_case_is_run():
    assert sorted([*MERGED, *REFUSED]) == sorted(path.parent.name for path in ODD.glob("*/in"))


@pytest.mark.parametrize("case", MERGED)
def test_merge(profdb, case):
    result = profdb.run("merge", ODD / case / "in")
    assert value_of(result.stdout) == expected(case)
    assert ("WARNING" in result.stderr) == (case in WARNED)
    assert WARNED.get(case, "") in result.stderr


@pytest.mark.parametrize("case", [case for case in MERGED if case != "fdata-samples-two-events"])
def test_ingest_and_export(profdb, case):
    said = profdb.run("ingest", ODD / case / "in").stderr
    assert value_of(profdb.run("export").stdout) == expected(case)
    warnings = [message for (message,) in profdb.query("SELECT message FROM warnings")]
    assert any(WARNED[case] in text for text in warnings) if case in WARNED else not warnings
    assert all(text in said for text in warnings)


@pytest.mark.parametrize("case", REFUSED)
def test_refusal(profdb, case):
    from_merge = profdb.refuses("merge", "-o", "out", ODD / case / "in", saying=REFUSED[case])
    from_ingest = profdb.refuses("ingest", ODD / case / "in", saying=REFUSED[case])
    if case in REFUSED_AT_LINE:
        assert f"line {REFUSED_AT_LINE[case]}:" in from_merge
        assert f"line {REFUSED_AT_LINE[case]}:" in from_ingest
    assert not list(profdb.folder.iterdir())
