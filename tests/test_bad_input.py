"""Bad input is refused with its file, line and cause, and nothing is lost."""
import gzip
import random

import pytest

from bolt import random_fdata, random_yaml

GOOD = "1 main 10 1 work 0 0 5\n"
YAML = """\
---
header:
  profile-version: 1
  binary-name: app
  profile-flags: [ lbr ]
functions:
  - name: main
    fid: 1
    hash: 0x1
    exec: 1
    nblocks: 1
"""

FAULTS = {
    # content, line, cause
    "kind": (GOOD + "6 f 0 1 g 0 0 1\n", 2, "entry type"),
    "branch into memory": (GOOD + "1 f 0 4 g 0 0 1\n", 2, "entry type"),
    "long offset": (GOOD + "1 f 10000000000000000 1 g 0 0 1\n", 2, "offset"),
    "short record": (GOOD + "1 f 0 1 g 0 0\n" + GOOD, 2, "the record ends before it"),
    "extra field": (GOOD + "1 f 0 1 g 0 0 1 1\n", 2, "follows its count"),
    "plus": (GOOD + "1 f 0 1 g 0 0 +3\n", 2, "found '+3'"),
    "large count": (GOOD + f"1 f 0 1 g 0 0 {2**63}\n", 2, "2^63-1"),
    "large sum": (GOOD + f"1 main 10 1 work 0 0 {2**63 - 5}\n", 2, "overflow in function main"),
    "NUL in a name": (GOOD + "1 f\0g 0 1 g 0 0 1\n", 2, "NUL"),
    "NUL in a count": (GOOD + "1 f 0 1 g 0 0 1\x002\n", 2, "NUL"),
    "CR": (GOOD.replace("\n", "\r") * 2, 1, "carriage return"),
    "CR after a header": ("no_lbr cycles\r1 f 0 1\r", 1, "carriage return"),
    "long name": (GOOD + f"1 {'n' * (2**20 + 1)} 0 1 g 0 0 1\n", 2, "limit of 1 MiB"),
    "branch among samples": ("no_lbr\n" + GOOD, 2, "no_lbr profile has no branches"),
    "missing key": (YAML.replace("    fid: 1\n", ""), 7, "'fid' is missing"),
    "repeated key": (YAML + "    exec: 2\n", 12, "'exec' is repeated"),
    "negative": (YAML.replace("exec: 1", "exec: -1"), 10, "not '-1'"),
    "large fid": (YAML.replace("fid: 1", f"fid: {2**32}"), 8, "4294967295"),
    "no list": (YAML + "    blocks: 3\n", 12, "must be a list"),
    "flag": (YAML.replace("lbr", "lbs"), 5, "cannot be 'lbs'"),
    "alias": (YAML.replace("fid: 1", "fid: &n 1").replace("exec: 1", "exec: *n"), 10, "aliases"),
    "deep": (YAML + "    inline_tree: " + "[" * 100_000 + "\n", 12, "nested deeper"),
    "control byte": (YAML.replace("main", "ma\x01n"), 7, "invalid YAML"),
    "cut after a key": (YAML[:-2], 11, "unexpected end of file"),
    "cut after a value": (YAML[:YAML.index("\n    exec")], 9, "unexpected end of file"),
    "cut in a list": (YAML + "    blocks: [ { bid:", 12, "unexpected end of file"),
    "tab": (YAML.replace("    exec", "\texec"), 10, "invalid YAML"),
}


def snapshot(profdb):
    return {path.name: path.read_bytes() for path in profdb.folder.iterdir()}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_located_and_leaves_every_file_as_it_was(profdb, fault):
    content, line, cause = FAULTS[fault]
    profdb.run("ingest", profdb.write("kept", GOOD))
    for name, text in {"bad": content, "good": GOOD, "out": "precious"}.items():
        profdb.write(name, text)
    before = snapshot(profdb)
    profdb.refuses("ingest", "--each", "good", "bad", saying=[f"bad: line {line}: ", cause])
    profdb.refuses("ingest", "--replace", "--name", "kept", "bad", saying=cause)
    profdb.refuses("merge", "-o", "out", "bad", saying=[f"'bad': line {line}: ", cause])
    assert snapshot(profdb) == before


def test_a_refusal_while_storing_undoes_the_whole_ingest(profdb):
    profdb.run("ingest", profdb.write("second", GOOD))
    profdb.write("first", "1 other 0 1 names 0 0 1\n")
    profdb.write("second", GOOD * 2)
    before = snapshot(profdb)
    profdb.refuses("ingest", "--each", "first", "second", saying="--replace")
    assert snapshot(profdb) == before


def test_a_refused_export_leaves_its_file(profdb):
    profdb.run("ingest", "-", stdin=GOOD)
    profdb.write("out", "precious")
    before = snapshot(profdb)
    profdb.refuses("export", "--to", "yaml", "-o", "out", saying="cannot write a fdata profile")
    assert snapshot(profdb) == before


@pytest.mark.parametrize("start", [GOOD, YAML], ids=["fdata", "yaml"])
def test_an_endless_line_is_refused(profdb, start):
    profdb.write("bad", gzip.compress(start.encode()) + gzip.compress(b"x" * 2**20) * 1000)
    line = start.count("\n") + 1
    profdb.refuses("ingest", "bad", saying=f"bad: line {line}: longer than the limit of 64 MiB")


@pytest.mark.parametrize("content", ["", "\n\n", "no_lbr\n"])
def test_no_records_is_an_error_unless_allowed(profdb, content):
    profdb.refuses("ingest", profdb.write("empty", content), saying="--allow-empty")
    assert not profdb.db.exists()
    profdb.run("ingest", "--allow-empty", "empty")
    assert profdb.query("SELECT name FROM runs") == [("empty",)]


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.parametrize("generate", [random_fdata, random_yaml])
def test_damaged_bytes_are_refused_or_give_a_profile_that_reads_back(profdb, generate, seed):
    rng = random.Random(seed)
    content = bytearray(generate(rng, 1)[0].encode())
    at = rng.randrange(len(content))
    content[at:at + rng.choice([0, 1, 30, len(content)])] = rng.choice(
        [b"", b"\0", b"\n", b"\\", b" ", b"9" * 20, b"[", b"\xff"])
    profdb.write("damaged", bytes(content))
    result = profdb.run("merge", "damaged", status=(0, 1))
    if result.returncode:
        assert result.stderr.splitlines()[-1].startswith("merge-fdata: 'damaged': ")
    else:
        assert profdb.run("merge", "-", stdin=result.stdout).stdout == result.stdout


def make_text_file(profdb):
    profdb.db.write_text("Some notes, in a file that is long enough to hold a header.\n" * 5)


def make_other_database(profdb):
    profdb.query("CREATE TABLE runs (mine); INSERT INTO runs VALUES (1);")


def make_other_database_in_wal_mode(profdb):
    profdb.query("PRAGMA journal_mode = WAL; CREATE TABLE notes (text);")


def make_newer_warehouse(profdb):
    profdb.run("ingest", "-", stdin=GOOD)
    profdb.query("PRAGMA user_version = 9999")


@pytest.mark.parametrize("make, cause", [
    (make_text_file, "not a profdb warehouse"), (make_other_database, "not a profdb warehouse"),
    (make_other_database_in_wal_mode, "not a profdb warehouse"), (make_newer_warehouse, "newer")])
def test_a_file_that_is_not_ours_is_refused_untouched(profdb, make, cause):
    make(profdb)
    profdb.write("good", GOOD)
    before = profdb.db.read_bytes()
    for command in [["ingest", "good"], ["runs"], ["rm", "latest"], ["set", "kept", "latest"],
                    ["export"], ["sql", "--write", "DELETE FROM runs"]]:
        profdb.refuses(*command, saying=["profiles.db", cause])
        assert profdb.db.read_bytes() == before
