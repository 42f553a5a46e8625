"""`show --source`: which files are read, and what is coloured."""
import os
import pty
import re
import subprocess

import pytest

from conftest import DATA

GHC = DATA / "runtimes" / "ghc"


def profile(profdb, file, line=1):
    return profdb.write("p", f"# callgrind format\nevents: Ir\nfl={file}\nfn=f\n{line} 10\n")


def ghc_profile(profdb, costs):
    """Each of the spans of A.hs is a part of f."""
    rows = "".join(f" f Main A.hs:{span} {number} 1 {cost}.0 0.0 {cost}.0 0.0 {cost} 0\n"
                   for number, (span, cost) in enumerate(costs.items(), 2))
    return profdb.write("p.prof", (
        "\tFri Dec 25 11:29 2026 Time and Allocation Profiling Report  (Final)\n\n\t   a\n\n"
        "\ttotal time  = 0.10 secs   (100 ticks @ 1000 us, 1 processor)\n"
        "\ttotal alloc = 0 bytes  (excludes profiling overheads)\n\n"
        "COST CENTRE MODULE SRC no. entries %time %alloc %time %alloc ticks bytes\n\n"
        f"MAIN MAIN <built-in> 1 0 0.0 0.0 100.0 0.0 0 0\n{rows}"))


def coloured(profdb, path):
    """The (colour, text) that a terminal gets."""
    reader, terminal = pty.openpty()
    subprocess.run([profdb.program, "show", "f", path, "--source", profdb.folder], check=True,
                   stdout=terminal, env={**profdb.env, "TERM": "xterm"})
    os.write(terminal, b"\0")
    screen = b""
    while not screen.endswith(b"\0"):
        screen += os.read(reader, 4096)
    os.close(terminal)
    os.close(reader)
    return [(int(colour), text)
            for colour, text in re.findall("\x1b\\[30;48;5;(\\d+)m(.*?)\x1b", screen.decode())]


def test_a_pipe_gets_the_lines_of_the_function_with_their_shares(profdb):
    arguments = ("show", "fib", GHC / "calls.ticks.prof", "--source", GHC / "src" / "base")
    text = "fib n = if n < 2 then n else fib (n - 1) + fib (n - 2)"
    assert profdb.run(*arguments).stdout.endswith(f"Ledger.hs, by time\n 20.9%     8  {text}\n")
    assert profdb.rows(*arguments)["source"] == [
        {"file": "Ledger.hs", "line": 8, "self_pct": pytest.approx(100 * 73 / 349), "text": text}]


@pytest.mark.parametrize("start, end", [("", "\n"), ("\ufeff", "\r\n"), ("", "")])
def test_spans_nest_and_columns_count_characters(profdb, start, end):
    profdb.write("A.hs", f"{start}größe = 名 (x + 𝑦) z{end}")
    path = ghc_profile(profdb, {"1:9-19": 99, "1:12-16": 1, "1:1-5": 0})
    red, green = 203, 83
    assert coloured(profdb, path) == [(red, "名 ("), (green, "x + 𝑦"), (red, ") z")]


def test_ghc_counts_a_tab_up_to_its_stop(profdb):
    profdb.write("A.hs", "f =\tg x\n")
    path = ghc_profile(profdb, {"1:9-11": 100})
    assert [text for _, text in coloured(profdb, path)] == ["g x"]
    assert profdb.run("show", "f", path, "--source", ".").stdout.endswith("  f =     g x\n")


def test_source_cannot_steer_the_terminal(profdb):
    profdb.write("a.c", "x\x1b[2Jy\n")
    shown = profdb.run("show", "f", profile(profdb, "a.c"), "--source", ".").stdout
    assert "[2Jy" in shown and "\x1b" not in shown


def test_the_longest_end_of_the_recorded_path_is_used(profdb):
    profdb.write("src/a.c", "other\n")
    profdb.write("src/lib/a.c", "wanted\n")
    shown = profdb.rows("show", "f", profile(profdb, "/build/lib/a.c"), "--source", "src")
    assert [row["text"] for row in shown["source"]] == ["wanted"]


@pytest.mark.parametrize("library, own", [
    ("ob=/usr/lib/libc.so.6\nfl=./string/util.c", []),
    ("fl=/usr/include/c++/12/util.c", []),
    ("ob=/opt/libz.so.1\nfl=/tmp/zlib/util.c", ["main.c"]),
    ("ob=/opt/libz.so.1\nfl=/tmp/zlib/util.c", ["util.c"]),
    ("fl=/tmp/zlib/util.c", ["main.c", "util.c"]),
    ("fl=/tmp/zlib/util.c", ["main.c", "parse.c"])])
def test_a_library_does_not_get_the_programs_file_of_the_same_name(profdb, library, own):
    for name in ("main.c", "parse.c", "util.c"):
        profdb.write(f"src/{name}", f"text of {name}\n")
    program = "".join(f"ob=/build/app\nfl=/build/{name}\nfn={name[:-2]}\n1 5\n" for name in own)
    path = profdb.write("p", f"# callgrind format\nevents: Ir\n{library}\nfn=f\n1 10\n{program}")
    shown = profdb.run("show", "f", path, "--source", "src")
    assert "only a file of the same name" in shown.stderr and "text of" not in shown.stdout
    for name in own:
        assert f"text of {name}" in profdb.run("show", name[:-2], path, "--source", "src").stdout


@pytest.mark.parametrize("file", ["missing.c", "../src2/a.c", "{folder}/src2/a.c", "link.c",
                                  "linked/a.c", "pipe.c"])
def test_only_files_under_the_directory_are_read(profdb, file):
    outside = profdb.write("src2/a.c", "private\n")
    source = profdb.folder / "src"
    source.mkdir()
    (source / "link.c").symlink_to(outside)
    (source / "linked").symlink_to(outside.parent)
    os.mkfifo(source / "pipe.c")
    path = profile(profdb, file.format(folder=profdb.folder))
    shown = profdb.run("show", "f", path, "--source", "src")
    assert "not in the source directory" in shown.stderr and "private" not in shown.stdout
    assert "private" not in profdb.run("report", path, "--source", "src", "-o", "-").stdout


@pytest.mark.parametrize("size, note", [(0, "shorter"), (2**21, "shorter"), (2**21 + 1, "large")])
def test_a_short_or_huge_file_is_a_note(profdb, size, note):
    profdb.write("a.c", "x" * size)
    assert note in profdb.run("show", "f", profile(profdb, "a.c", 2), "--source", ".").stderr


def test_the_directory_must_be_one(profdb):
    path = profile(profdb, "a.c")
    profdb.refuses("show", "f", path, "--source", path, saying="takes a directory")
    profdb.refuses("report", path, "--source", "absent", saying="absent")
