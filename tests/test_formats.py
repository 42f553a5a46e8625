"""`profdb formats`, and the commands that convert what profdb does not read."""
import gzip
import re
import shlex
import struct
import tarfile

import pytest
from conftest import DATA, ROOT

# The first bytes of what each tool writes.
GMON = b"gmon\1" + bytes(15)
UNREAD = [
    (GMON, "gprof PROGRAM given >"),
    (b"\4\x08{\r:\x0cversionf\x081.2:\tmode", "stackprof --stackcollapse given >"),
    (struct.pack("<5Q", 0, 3, 0, 10000, 0), "pprof -proto -output prog.pb.gz PROGRAM given`"),
    (b"heap profile: 1: 8 [1: 8] @ heapprofile\n", "pprof -proto"),
    (b"goroutine profile: total 1\n", "pprof -proto"),
    (b"--- mutex:\ncycles/second=2400000000\n", "pprof -proto"),
    (b"v8-version,11,3,244,8,-node.38,0\n", "node --prof-process --preprocess given |"),
    (b"Nettrace\x14\0\0\0!FastSerialization.1", "dotnet-trace convert given --format Speedscope"),
]


@pytest.mark.parametrize("content, command", UNREAD, ids=range(len(UNREAD)))
def test_a_known_file_gets_the_command_that_converts_it(profdb, content, command):
    profdb.write("given", content)
    profdb.refuses("ingest", "given", saying=["given: this is ", command])
    assert not profdb.db.exists()


@pytest.mark.parametrize("arguments", [["top"], ["merge"], ["ingest", "--from", "folded"]])
def test_every_way_of_reading_gives_the_command(profdb, arguments):
    profdb.refuses(*arguments, profdb.write("gmon.out", GMON), saying="gprof PROGRAM")


@pytest.mark.parametrize("name", ["two words", "it's $HOME; *"])
def test_the_path_in_the_command_is_one_word_of_a_shell(profdb, name):
    profdb.write(name, GMON)
    command = re.search("`(.*)`", profdb.refuses("ingest", "--name", "run", name))[1]
    assert shlex.split(command) == ["gprof", "PROGRAM", name, ">", "gprof.txt"]


def test_an_input_that_the_tool_could_not_open_gets_the_usual_name(profdb):
    packed = profdb.write("packed", gzip.compress(GMON))
    profdb.refuses("ingest", packed, saying="gmon.out >")
    profdb.refuses("ingest", "-", stdin=GMON, saying="gmon.out >")


def test_every_format_is_listed_described_and_documented(profdb):
    formats = profdb.rows("formats")
    accepted = profdb.refuses("ingest", "--from", "none", "-", status=2)
    names = re.search("--from takes (.*)", accepted)[1].split(", ")
    page = (ROOT / "docs" / "formats.md").read_text(encoding="utf-8")
    assert [row["format"] for row in formats] == sorted(names)
    assert [row for row in formats if not (row["holds"] and row["recorded_by"])] == []
    assert [name for name in names if f"[`{name}`](" not in page] == []
    assert not profdb.db.exists()


def test_a_narrow_terminal_shortens_no_command(profdb):
    shown = profdb.run("formats", env={"COLUMNS": "60"}).stdout
    assert re.findall(r"(?m)^ +\$ (.*)", shown) == [
        row["recorded_by"] for row in profdb.rows("formats")]


@pytest.mark.parametrize("suffix, culprit", [(".cpuprofile", "render"), (".jfr", "Work.render")])
def test_a_planted_slowdown_is_blamed_on_its_function(profdb, suffix, culprit):
    with tarfile.open(DATA / "slowdown" / "runs.tar.xz") as runs:
        paths = [profdb.write(run.name, runs.extractfile(run).read())
                 for run in runs if run.name.endswith(suffix)]
    profdb.run("ingest", "--each", *paths)
    profdb.run("diff", "base*", "again*", "--fail")
    rows = profdb.rows("diff", "base*", "slow*", "--fail", status=3)["functions"]
    assert [row["function"] for row in rows if row["verdict"] == "regressed"] == [culprit]
