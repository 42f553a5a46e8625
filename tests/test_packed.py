"""Inputs in zip and tar archives, and compressed with xz or bzip2."""
import bz2
import gzip
import io
import lzma
import random
import tarfile
import zipfile

import pytest

SHARDS = {"d/a": b"main;f 30\n", "d/é": b"main;g 12\n"}


def tar(members):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w", format=tarfile.GNU_FORMAT) as archive:
        for name, content in members.items() if isinstance(members, dict) else members:
            entry = tarfile.TarInfo(name)
            if isinstance(content, str):
                entry.type, entry.linkname, content = tarfile.LNKTYPE, content, b""
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


def zipped(members, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def total(profdb, content, *options):
    profdb.run("ingest", "--name", "run", profdb.write("in", content).name, *options)
    return profdb.rows("runs")[0]["total"]


PACKINGS = {
    "zip": zipped, "tar": tar,
    "tar.gz": lambda members: gzip.compress(tar(members)),
    "tar.xz": lambda members: lzma.compress(tar(members)),
    "tar.bz2": lambda members: bz2.compress(tar(members)),
    "tar in zip": lambda members: zipped({"x.tgz": gzip.compress(tar(members))}),
    "xz": lambda members: b"".join(map(lzma.compress, members.values())),
    "bzip2": lambda members: b"".join(map(bz2.compress, members.values())),
}


@pytest.mark.parametrize("packing", PACKINGS)
def test_a_packed_input_gives_what_its_files_give(profdb, packing):
    rows = profdb.rows("top", "-", stdin=PACKINGS[packing](SHARDS))
    assert {row["function"]: row["self"] for row in rows if row["self"]} == {"f": 30, "g": 12}


@pytest.mark.parametrize("packing", PACKINGS)
def test_a_cut_is_refused(profdb, packing):
    dice = random.Random(1)
    packed = PACKINGS[packing]({"a": b"".join(b"f%d 1\n" % dice.randrange(10**9)
                                              for _ in range(3000)), "b": b"g 1\n"})
    profdb.refuses("ingest", "-", stdin=packed[:len(packed) // 2], saying="damaged")
    assert not profdb.db.exists()


def test_damage_that_leaves_valid_text_is_refused(profdb):
    profdb.refuses("ingest", "-", stdin=tar(SHARDS)[:1024], saying="cut short")
    flipped = zipped(SHARDS, zipfile.ZIP_STORED).replace(b"f 30", b"f 31")
    profdb.refuses("ingest", "-", stdin=flipped, saying="damaged zip")


@pytest.mark.parametrize("line", [b"main;f 1\n", b"1 main 4 1 f 0 0 1\n"])
def test_members_too_large_to_hold_are_streamed(profdb, line):
    count = 10 * 2**20 // len(line)
    assert total(profdb, zipped({"a": line * count, "b": line, "c": line * count})) == 2 * count + 1


def test_what_a_directory_leaves_out_is_left_out(profdb):
    assert total(profdb, tar({**SHARDS, "./.cache/a": b"f 1\n", "d/.part": b"f 1\n", "link": "d/a",
                              "d/a.gz": gzip.compress(SHARDS["d/a"]),
                              "d/a.xz": lzma.compress(b"main;h 100\n")})) == 142


def test_members_are_the_sources_of_the_run(profdb):
    assert total(profdb, zipped(SHARDS), "--keep-source") == 42
    assert profdb.query("SELECT path FROM sources") == [("in/d/a",), ("in/d/é",)]
    assert total(profdb, tar({**SHARDS, "e": b"main;h 8\n"}), "--append", "--keep-source") == 50
    profdb.run("export", "run", "--to", "source", "-o", "out/")
    assert (profdb.folder / "out" / "é").read_bytes() == SHARDS["d/é"]


def test_a_bad_member_is_named_or_skipped(profdb):
    packed = zipped({"bad": b"main 1\nmain x\n", **SHARDS})
    profdb.refuses("ingest", profdb.write("in", packed), "--from", "folded",
                   saying="in/bad: line 2")
    assert total(profdb, packed, "--from", "folded", "--skip-bad") == 42


def test_a_damaged_inner_archive_may_outlast_the_one_around_it(profdb):
    """While the slow member is parsed, other threads pass the damage and close the outer one."""
    slow = b"".join(b"main;f%d 1\n" % number for number in range(50_000))
    damaged = tar([("a", b"")])[:512] + b"x" * 200_000
    outer = tar([("slow", slow), ("damaged", damaged)])
    result = profdb.run("ingest", "-", "--skip-bad", stdin=outer, env={"PROFDB_THREADS": "4"})
    assert "damaged: skipped the rest of the archive" in result.stderr
    assert profdb.query("SELECT total FROM totals") == [(50_000,)]


def test_two_members_of_one_name_are_refused(profdb):
    profdb.refuses("ingest", "-", stdin=tar([("a", b"f;g 1\n")] * 2), saying="two files")


def test_nesting_is_limited(profdb):
    packed = b"main;f 1\n"
    for _ in range(8):
        packed = zipped({"a": packed})
    assert total(profdb, packed) == 1
    profdb.refuses("ingest", "-", stdin=zipped({"a": packed}), saying="limit of 8")


def test_members_are_limited_with_those_of_inner_archives(profdb):
    inner = zipped({f"{number}/": b"" for number in range(1000)})
    profdb.refuses("ingest", "-", stdin=zipped({str(number): inner for number in range(200)}),
                   saying="limit of 200000 members")
