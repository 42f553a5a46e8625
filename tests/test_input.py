"""How bytes get in: compressed, piped, in pieces and on several threads."""
import gzip
import os
import random
import threading

import pytest

from conftest import zstd

from bolt import random_fdata, random_yaml, sum_of, value_of

MEBIBYTE = 2**20
TEXTS = {"fdata": random_fdata(random.Random(1), 1)[0], "yaml": random_yaml(random.Random(1), 1)[0]}


def in_two(compress):
    return lambda content: compress(content[:999]) + compress(content[999:])


SAVINGS = {
    "plain": lambda content: content,
    "gzip": gzip.compress,
    "zstd": zstd,
    "gzip members": in_two(gzip.compress),
    "zstd frames": in_two(zstd),
    "zstd with a long window": lambda content: zstd(content, "--long=30"),
    "gzip padded with zeros": lambda content: gzip.compress(content) + bytes(300_000),
    "zstd after a skippable frame": lambda content: b"\x5e\x2a\x4d\x18\2\0\0\0ab" + zstd(content),
    "gzip in zstd": lambda content: zstd(gzip.compress(content)),
    "CRLF": lambda content: content.replace(b"\n", b"\r\n"),
    "BOM": lambda content: b"\xef\xbb\xbf" + content,
    "UTF-16": lambda content: content.decode().encode("utf-16"),
    "blank lines": lambda content: b"\n\n" + content + b"\n \n",
    "no last newline": lambda content: content.rstrip(b"\n"),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("form", TEXTS)
def test_any_saving_reads_alike_and_is_kept_byte_for_byte(profdb, form, saving):
    content = SAVINGS[saving](TEXTS[form].encode())
    profdb.run("ingest", "--keep-source", profdb.write("misnamed.txt", content))
    exported = profdb.run("export").stdout
    assert value_of(exported) == value_of(TEXTS[form])
    assert profdb.run("merge", "-", stdin=content).stdout == exported
    assert profdb.run("export", "--to", "source", binary=True).stdout == content
    assert profdb.query("SELECT format, size, (SELECT count(*) FROM warnings) FROM runs, sources"
                        ) == [(form, len(content), 0)]


@pytest.mark.parametrize("form", TEXTS)
def test_a_pipe_that_starts_with_single_bytes(profdb, form):
    content = zstd(TEXTS[form].encode())
    pipe = profdb.folder / "pipe"
    os.mkfifo(pipe)

    def feed():
        with open(pipe, "wb", buffering=0) as stream:
            for byte in content:
                stream.write(bytes([byte]))

    threading.Thread(target=feed, daemon=True).start()
    merged = profdb.run("merge", pipe, profdb.write("file", TEXTS[form])).stdout
    assert value_of(merged) == sum_of([TEXTS[form]] * 2)


def test_standard_input_cannot_be_read_twice(profdb):
    profdb.refuses("merge", "-", "-", stdin=TEXTS["yaml"], saying="standard input")


@pytest.mark.parametrize("compression", ["gzip", "zstd"])
@pytest.mark.parametrize("form", TEXTS)
def test_compressed_data_that_is_cut_short_is_refused(profdb, form, compression):
    path = profdb.write("cut", SAVINGS[compression](TEXTS[form].encode())[:-3])
    profdb.refuses("ingest", path, saying=f"cut: damaged {compression} data: it is cut short")


def test_gzip_data_with_a_changed_count_is_refused(profdb):
    changed = gzip.compress(b"main;work 100\n", 0).replace(b"100", b"900")
    profdb.refuses("ingest", profdb.write("changed", changed), saying="incorrect data check")


def test_kept_sources_go_back_to_a_folder_under_their_names(profdb):
    contents = {"x/a.fdata": b"1 f 0 1 g 0 0 1\n", "x/b.gz": gzip.compress(b"1 f 0 1 g 0 0 2\n"),
                "x/empty": b"", "y/a.fdata": b"1 f 0 1 g 0 0 3\n"}
    profdb.run("ingest", "--keep-source", *[profdb.write(*item) for item in contents.items()])
    profdb.run("export", "--to", "source", "-o", "back/")
    assert {path.name: path.read_bytes() for path in (profdb.folder / "back").iterdir()} == dict(
        zip(["a.fdata", "b.gz", "empty", "4-a.fdata"], contents.values()))


def test_sources_are_not_kept_unasked(profdb):
    profdb.run("ingest", "-", stdin=TEXTS["fdata"])
    profdb.refuses("export", "--to", "source", saying="--keep-source")


def test_warnings_come_in_the_order_of_the_inputs(profdb):
    for name in "abe":
        profdb.write(f"in/{name}", "")
    for name in "cd":
        profdb.write(f"in/{name}", "1 f 0 1 g 0 0 1\n1 f")
    profdb.run("ingest", "in")
    assert profdb.query("SELECT file FROM warnings ORDER BY rowid") == [
        (f"in/{name}",) for name in "abcde"]


@pytest.mark.parametrize("size", [1, 100, 200_000])
def test_a_file_of_nul_bytes_is_skipped_with_a_warning(profdb, size):
    profdb.write("in/a", bytes(size))
    profdb.write("in/b", TEXTS["fdata"])
    profdb.run("ingest", "in")
    assert value_of(profdb.run("export").stdout) == value_of(TEXTS["fdata"])
    assert profdb.query("SELECT file FROM warnings") == [("in/a",)]


# Large fdata is parsed in pieces of 1 MiB. These lines are 128 bytes long, so that with no header a
# piece ends where a line does, and with one, inside a line.
LINES_IN_PIECE = MEBIBYTE // 128
LINES = [f"1 {'f' * 50}{n % 97:02} {n % 13:02x} 1 {'g' * 53}{n % 5} 00 1 {n:07}\n"
         for n in range(3 * LINES_IN_PIECE + 100)]
HEADERS = pytest.mark.parametrize("header", [[], ["\n", "boltedcollection\r\n"]],
                                  ids=["bare", "header"])
# Each takes another way through the reader.
WAYS = pytest.mark.parametrize("saving, company", [("plain", 0), ("gzip", 0), ("gzip", 1)])


def ingest_arguments(profdb, lines, saving, company):
    content = "".join(lines).encode()
    profdb.write("big", gzip.compress(content, 1) if saving == "gzip" else content)
    profdb.write("small", "".join(lines[:3]))
    return ["ingest", *["small"] * company, "big"]


@HEADERS
@WAYS
@pytest.mark.parametrize("line", [LINES_IN_PIECE, LINES_IN_PIECE + 1, 3 * LINES_IN_PIECE + 50])
def test_the_first_error_deep_in_a_file_has_its_line(profdb, header, saving, company, line):
    assert len(LINES[0]) == 128
    lines = header + LINES + ["a later fault\n"]
    lines[line - 1] = lines[line - 1].replace(" 00 ", " zz ")
    profdb.refuses(*ingest_arguments(profdb, lines, saving, company), env={"PROFDB_THREADS": "4"},
                   saying=f"big: line {line}: Malformed / corrupted offset: found 'zz'")


@HEADERS
@WAYS
def test_a_warning_deep_in_a_file_has_its_line(profdb, header, saving, company):
    lines = header + LINES + ["1 cut 0 1 sho"]
    said = profdb.run(*ingest_arguments(profdb, lines, saving, company)).stderr
    assert f"big: line {len(lines)}: skipped the last line" in said
    assert profdb.query("SELECT file, line FROM warnings") == [("big", len(lines))]
    assert profdb.query("SELECT count(*) FROM functions WHERE symbol IN ('cut', 'sho')") == [(0,)]


def test_skip_bad_leaves_out_all_of_a_file_that_goes_wrong_late(profdb):
    profdb.write("big", "".join(LINES) + "wrong\n")
    profdb.write("good", "1 f 0 1 g 0 0 1\n")
    profdb.run("ingest", "--skip-bad", "big", "good")
    assert profdb.run("export").stdout == "1 f 0 1 g 0 0 1\n"
    assert profdb.query("SELECT file, line FROM warnings") == [("big", len(LINES) + 1)]


def test_a_late_header_that_disagrees_is_refused(profdb):
    profdb.write("joined", "".join(LINES) + "no_lbr\n1 f 0 1\n")
    profdb.refuses("ingest", "joined", saying=f"joined: line {len(LINES) + 1}: cannot mix")


@pytest.mark.parametrize("form", TEXTS)
def test_the_number_of_threads_changes_nothing(profdb, form):
    texts = (random_yaml(random.Random(2), 20) if form == "yaml" else
             ["".join(LINES), *("".join(LINES[n::1000]) for n in range(20))])
    for number, text in enumerate(texts):
        profdb.write(f"in/{number}", text)
    results = []
    for threads in ["1", "2", "7", "64"]:
        profdb.db.unlink(missing_ok=True)
        profdb.run("ingest", "in", env={"PROFDB_THREADS": threads})
        tables = [profdb.query(f"SELECT * FROM {table}")
                  for table in ["functions", "costs", "sources", "totals"]]
        results.append((tables, profdb.run("export").stdout))
    assert all(result == results[0] for result in results)
    assert value_of(results[0][1]) == sum_of(texts)
