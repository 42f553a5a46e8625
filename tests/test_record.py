"""`profdb record`: from a command to a run, with the real profilers."""
import os
import select
import shutil
import signal
import subprocess

import pytest

from test_lines_and_commits import git

needs_valgrind = pytest.mark.skipif(not all(map(shutil.which, ["cc", "valgrind"])),
                                    reason="needs cc and valgrind")

PROGRAM = """
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
volatile int sink;
void spin(void) { for (int i = 0; i < 100000; i++) sink++; }
void in_child(void) { for (int i = 0; i < 100000; i++) sink++; }
void load(void) { free(memset(malloc(PEAK), 1, PEAK)); }
void parse(void) { char *text = malloc(50000); if (!LEAK) free(text); }
int main(void)
{
    spin();
    if (FORK && !fork())
        return in_child(), 0;
    wait(NULL);
    load();
    parse();
    usleep(SLEEP);
}
"""


def build(profdb, **changes):
    defines = {"PEAK": 1 << 20, "LEAK": 0, "SLEEP": 0, "FORK": 0, **changes}
    subprocess.run(["cc", "-g", "-fno-builtin", profdb.write("app.c", PROGRAM), "-o",
                    profdb.folder / "app", *(f"-D{k}={v}" for k, v in defines.items())], check=True)


def stand_in(profdb, name, script):
    """The environment in which this script is the program of that name."""
    profdb.write(f"bin/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)
    return {"PATH": f"{profdb.folder}/bin:{profdb.env['PATH']}"}


@pytest.fixture
def scratch(profdb):
    """A TMPDIR that must be empty afterwards."""
    folder = profdb.folder / "tmp dir"
    folder.mkdir()
    profdb.env["TMPDIR"] = str(folder)
    yield folder
    assert list(folder.iterdir()) == []


def interrupt(profdb, *arguments):
    """Sends Ctrl-C once the command has said "waiting". Nothing may then hold its stderr open."""
    with subprocess.Popen([profdb.program, *arguments], cwd=profdb.folder, env=profdb.env,
                          stderr=subprocess.PIPE, text=True,
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as child:
        assert "waiting\n" in child.stderr
        child.send_signal(signal.SIGINT)
        said = child.communicate(timeout=60)[1]
    assert child.returncode == -signal.SIGINT
    return said


pytestmark = pytest.mark.usefixtures("scratch")


def test_a_run_has_each_repeat_the_commit_and_the_machine(profdb):
    git(profdb.folder, "init")
    git(profdb.folder, "commit", "--allow-empty", "-m", "Start")
    done = profdb.run("record", "--with", "none", "--repeat", 3, "--", "sh", "-c",
                      "echo hello; sleep 0.05")
    assert done.stdout == "" and done.stderr.count("hello") == 3
    assert profdb.query("SELECT measure, count(*) FROM results GROUP BY 1") == \
        [("cpu", 3), ("peak_rss", 3), ("wall", 3)]
    assert profdb.query("SELECT min(value) >= 50e6 FROM results WHERE measure = 'wall'") == [(1,)]
    [run] = profdb.rows("runs", "machine=" + profdb.query("SELECT value FROM tags")[0][0])
    assert run["build"] == git(profdb.folder, "rev-parse", "HEAD")


def test_arguments_reach_the_command_unchanged(profdb):
    words = ["two words", "it's", '"quoted"', "--help", "-n", "--", "", "$HOME", "*"]
    profdb.run("record", "--with", "none", "--repeat", 1, "--",
               "sh", "-c", 'printf "%s\\n" "$@" > words', "sh", *words)
    assert (profdb.folder / "words").read_text().splitlines() == words


def test_the_files_in_out_are_stored_for_each_repeat(profdb):
    profdb.run("record", "--repeat", 2, "--", "sh", "-c",
               'test ! -e "$0" && echo "main;draw 7" > "$0"', "{out}/stacks.folded")
    assert [(row["function"], row["self"]) for row in profdb.rows("top", "-n", 1)] == [("draw", 14)]
    assert profdb.query("SELECT work FROM runs") == [(2,)]


@pytest.mark.parametrize("command, cause", [
    (["sh", "-c", "exit 5"], "sh exited with status 5"),
    (["sh", "-c", "kill -KILL $$"], "killed by signal 9"),
    (["./absent"], "cannot run ./absent"),
])
def test_a_command_that_fails_stores_nothing_and_perf_is_not_blamed(profdb, command, cause):
    assert "perf" not in profdb.refuses("record", "--", *command, saying=cause)
    assert not profdb.db.exists()


def test_a_profiler_that_is_missing_or_refused_says_what_to_do(profdb):
    profdb.refuses("record", "--", "true", env={"PROFDB_PERF": "absent"}, saying="install perf")
    profdb.refuses("record", "--with", "dhat", "--", "/bin/true", env={"PATH": "/absent"},
                   saying="install valgrind")
    profdb.refuses("record", "--", "true", env=stand_in(profdb, "perf", "exit 255"),
                   saying=["perf_event_paranoid", "--with callgrind"])
    assert not profdb.db.exists()


def test_a_command_that_fails_only_under_perf_stores_nothing(profdb):
    env = stand_in(profdb, "perf", 'while [ "$1" != -- ]; do shift; done; shift; STATUS=5 "$@"')
    said = profdb.refuses("record", "--", "sh", "-c", "exit ${STATUS:-0}", env=env,
                          saying=["status 5", "the command failed under it"])
    assert "paranoid" not in said and not profdb.db.exists()


def test_an_interrupted_command_stores_nothing(profdb):
    interrupt(profdb, "record", "--", "sh", "-c", "sleep 600 & echo waiting; wait")
    assert not profdb.db.exists()


def test_a_terminal_sees_progress(profdb):
    screen, terminal = os.openpty()
    subprocess.run([profdb.program, "record", "--with", "none", "--", "true"], stderr=terminal,
                   cwd=profdb.folder, env=profdb.env, check=True)
    shown = b""
    while b"run 5 of 5" not in shown:
        assert select.select([screen], [], [], 60)[0]
        shown += os.read(screen, 1000)
    os.close(screen)
    os.close(terminal)


@needs_valgrind
def test_a_forked_child_is_counted_and_its_parent_only_once(profdb):
    build(profdb, FORK=1)
    profdb.run("record", "--with", "callgrind", "--repeat", 1, "--", "./app")
    costs = {row["function"]: row["self"] for row in profdb.rows("top")}
    assert costs["spin"] == costs["in_child"] > 100000


@needs_valgrind
@pytest.mark.parametrize("change, metric, function", [({"LEAK": 1}, "leaked", "parse"),
                                                      ({"PEAK": 1 << 21}, "peak", "load")])
def test_a_leak_and_a_larger_peak_fail_the_gate(profdb, change, metric, function):
    for name, changes in ("old", {}), ("new", change):
        build(profdb, **changes)
        profdb.run("record", "--name", name, "--with", "dhat", "--repeat", 1, "--", "./app")
    answer = profdb.rows("diff", "old", "new", "--fail", "--metric", metric, status=3)
    assert [(row["function"], row["verdict"]) for row in answer["functions"]] == \
        [(function, "regressed")]


@needs_valgrind
def test_a_sleep_fails_the_gate_though_no_function_changed(profdb):
    for name, sleep in ("old", 1), ("new", 500000):
        build(profdb, SLEEP=sleep)
        profdb.run("record", "--name", name, "--with", "callgrind", "--", "./app")
    answer = profdb.rows("diff", "old", "new", "--fail", status=3)
    assert answer["functions"] == []
    assert {row["measure"]: row["verdict"] for row in answer["results"]}["wall"] == "regressed"
