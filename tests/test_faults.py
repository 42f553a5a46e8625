"""Kills, full disks, read-only folders, closed pipes and crowds never damage a warehouse."""
import copy
import itertools
import os
import resource
import signal
import sqlite3
import subprocess
from contextlib import closing, contextmanager

import pytest

from conftest import PROGRAM, SANITIZED, version_1

TOOLS = PROGRAM.parent / "tests"
# Under sanitizers a process is slow to start, and a killed one has little to tell them.
STRIDE = 7 if SANITIZED else 1


def profile(count, functions=3):
    return "".join(f"1 f{i} 4 1 main 0 0 {count}\n" for i in range(functions))


def fault(step, signal_number=0):
    """The environment in which tools/fault.c strikes."""
    return {"LD_PRELOAD": str(TOOLS / "fault.so"), "FAULT_STEP": str(step),
            "FAULT_SIGNAL": str(int(signal_number)),
            "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"}


def start(profdb, *arguments, env=None, **options):
    return subprocess.Popen([profdb.program, *arguments], cwd=profdb.folder, text=True,
                            env={**profdb.env, **(env or {})}, stderr=subprocess.PIPE, **options)


def listing(profdb):
    return sorted(path.name for path in profdb.folder.iterdir())


def contents(profdb):
    """All that the warehouse holds, but for what is random."""
    with closing(sqlite3.connect(profdb.db)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        tables = db.execute(
            "SELECT t.name, group_concat(c.name) FROM sqlite_schema t, pragma_table_info(t.name) c "
            "WHERE t.type = 'table' AND c.name NOT IN ('uuid', 'revision') GROUP BY 1").fetchall()
        return [db.execute("PRAGMA user_version").fetchall(), tables,
                *(db.execute(f"SELECT {columns} FROM {name}").fetchall()
                  for name, columns in tables)]


@contextmanager
def read_only(profdb):
    """Gives a function that runs the program, with no right to write the folder or the file."""
    as_anyone = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    runner = copy.copy(profdb)
    runner.program, *prefix = [*(as_anyone if os.geteuid() == 0 else []), PROGRAM]
    profdb.db.chmod(0o444)
    profdb.folder.chmod(0o555)
    yield lambda *arguments, **options: runner.run(*prefix, *arguments, **options)
    profdb.folder.chmod(0o755)
    profdb.db.chmod(0o644)


@pytest.fixture
def stored(profdb):
    for day in 1, 2, 3:
        profdb.write(f"2026-03-0{day}.fdata", profile(day, 500 if day == 1 else 3))
    profdb.run("ingest", "--each", "2026-03-01.fdata", "2026-03-02.fdata")
    return profdb


WRITES = {
    "first ingest": ["ingest", "2026-03-03.fdata"],
    "ingest": ["ingest", "2026-03-03.fdata"],
    "append": ["ingest", "2026-03-03.fdata", "--name", "2026-03-02", "--append"],
    "prune": ["prune", "--keep-last", "1"],
    "migration": ["set", "all", "*"],
}


@pytest.mark.parametrize("write", WRITES)
def test_a_kill_at_any_step_leaves_the_old_state_or_the_new(stored, write):
    original = {"first ingest": b"", "migration": version_1()}.get(write, stored.db.read_bytes())
    stored.db.write_bytes(original)
    before = contents(stored)
    stored.run(*WRITES[write])
    after = contents(stored)
    assert before != after

    for step in itertools.count(1, STRIDE):
        stored.db.write_bytes(original)
        if not stored.run(*WRITES[write], env=fault(step, signal.SIGKILL),
                          status=(0, -signal.SIGKILL)).returncode:
            break
        if step % 2:  # the next to come may be a reader, or the retry
            stored.run("sql", "SELECT 1")
            assert contents(stored) in (before, after)
        stored.run(*WRITES[write], env=fault(10**9))
        assert contents(stored) == after
    assert step > 10


@pytest.mark.parametrize("write", ["ingest", "prune"])
def test_a_disk_that_fills_up_at_any_step(stored, write):
    before = contents(stored)
    for step in itertools.count(1, 2 + STRIDE):
        result = stored.run(*WRITES[write], env=fault(step), status=(0, 1))
        if not result.returncode:
            break
        assert "profiles.db: database or disk is full" in result.stderr
        stored.run("runs")
        assert contents(stored) == before
    assert step > 10 and contents(stored) != before


OUTPUTS = [["export", "2026-03-01", "-o", "out"], ["merge", "2026-03-01.fdata", "-o", "out"],
           ["backup", "out"]]


def earlier_output(stored, command):
    return stored.db.read_bytes() if "backup" in command else b"old"


@pytest.mark.parametrize("command", OUTPUTS, ids=lambda command: command[0])
def test_output_that_does_not_fit_leaves_the_old_file(stored, command):
    old = earlier_output(stored, command)
    output, files = stored.write("out", old), listing(stored)
    process = start(stored, *command,
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)))
    assert "out" in process.communicate()[1] and process.returncode == 1
    assert (output.read_bytes(), listing(stored)) == (old, files)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
@pytest.mark.parametrize("command", OUTPUTS, ids=lambda command: command[0])
def test_a_signal_leaves_the_old_file_and_no_other(stored, command, ending):
    old = earlier_output(stored, command)
    output, files = stored.write("out", old), listing(stored)
    process = start(stored, *command, env=fault(5 if "backup" in command else 1, ending),
                    preexec_fn=lambda: signal.signal(ending, signal.SIG_DFL))
    process.communicate()
    assert (process.returncode, output.read_bytes(), listing(stored)) == (-ending, old, files)


def test_an_ignored_signal_stays_ignored(stored):
    process = start(stored, "export", "-o", "out", env=fault(1, signal.SIGHUP),
                    preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
    process.communicate()
    assert (process.returncode, (stored.folder / "out").read_text()) == (0, profile(2))


@pytest.mark.parametrize("command", [["top"], ["export"], ["sql", "SELECT * FROM edges"]])
def test_a_closed_pipe_is_quiet_and_a_full_output_is_not(stored, command):
    reader, writer = os.pipe()
    os.close(reader)
    process = start(stored, *command, stdout=writer)
    os.close(writer)
    assert (process.communicate()[1], process.returncode) == ("", -signal.SIGPIPE)
    with open("/dev/full", "w") as full:
        process = start(stored, *command, stdout=full)
    assert "standard output: No space left" in process.communicate()[1]
    assert process.returncode == 1


@pytest.mark.parametrize("mode", ["delete", "wal"])
def test_a_read_only_folder_can_be_read(stored, mode):
    stored.query(f"PRAGMA journal_mode = {mode};")
    original, files = stored.db.read_bytes(), listing(stored)
    with read_only(stored) as run:
        assert run("export").stdout == profile(2)
        for command in ["verify"], ["diff", "latest", "latest"], ["show", "f1"]:
            run(*command)
        for command in WRITES["ingest"], WRITES["prune"]:
            assert "read-only" in run(*command, status=1).stderr
        assert "out: Permission denied" in run("backup", "out", status=1).stderr
    assert (stored.db.read_bytes(), listing(stored)) == (original, files)


def test_an_older_warehouse_is_read_without_write_access(stored):
    stored.db.write_bytes(version_1())
    with read_only(stored) as run:
        assert "fdata" in run("runs").stdout
        assert run("tree", "ghc").stdout
    assert stored.db.read_bytes() == version_1()


def test_a_newer_warehouse_is_refused(stored):
    stored.query("PRAGMA user_version = 99;")
    original = stored.db.read_bytes()
    for command in ["runs"], WRITES["ingest"]:
        stored.refuses(*command, saying="newer profdb")
    assert stored.db.read_bytes() == original


def test_wal_mode_is_left_alone(stored):
    stored.query("PRAGMA journal_mode = WAL;")
    files = listing(stored)
    with closing(sqlite3.connect(stored.db)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM runs").fetchall()
        stored.run(*WRITES["ingest"], env={"PROFDB_TIMEOUT": "0"})
        assert len(stored.rows("runs")) == 3
    stored.run(*WRITES["prune"])
    assert len(stored.rows("runs")) == 1
    assert listing(stored) == files
    assert stored.query("PRAGMA journal_mode;") == [("wal",)]


@pytest.mark.parametrize("command", [["runs"], ["ingest", "-"], ["prune", "--keep-last", "1"]])
def test_a_foreign_wal_database_is_refused_untouched(profdb, command):
    profdb.query("CREATE TABLE t (a); PRAGMA journal_mode = WAL;")
    original = profdb.db.read_bytes()
    profdb.refuses(*command, stdin=profile(1), saying="some other program's")
    assert (profdb.db.read_bytes(), listing(profdb)) == (original, ["profiles.db"])


def test_a_writer_waits_for_a_reader_and_says_so(stored):
    with closing(sqlite3.connect(stored.db)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM runs").fetchall()
        stored.refuses(*WRITES["ingest"], env={"PROFDB_TIMEOUT": "0"}, saying="PROFDB_TIMEOUT")
        process = start(stored, *WRITES["ingest"])
        assert "waiting for another process" in process.stderr.readline()
    assert "stored" in process.communicate()[1]


def test_48_ingests_at_once_and_a_reader(profdb):
    paths = [profdb.write(f"n{i}.fdata", profile(i + 1, 200)) for i in range(24)]
    processes = [start(profdb, "ingest", path) for path in paths * 2]
    sizes = "SELECT (SELECT count(*) FROM edges WHERE run_id = r.id) AS edges FROM runs r"
    while any(process.poll() is None for process in processes):
        if profdb.db.exists():
            assert {row["edges"] for row in profdb.rows("sql", sizes)} <= {200}
    messages = [process.communicate()[1] for process in processes]
    assert [process.returncode for process in processes] == [0] * 48, messages
    assert sum("nothing changed" in message for message in messages) == 24
    assert {run["name"]: run["total"] for run in profdb.rows("runs")} == {
        f"n{i}": 200 * (i + 1) for i in range(24)}
    profdb.run("verify")
