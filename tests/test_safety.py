"""Ordinary slips must neither destroy data nor count it twice."""
import gzip
import itertools
import os
import signal
import subprocess

import pytest

from conftest import version_1, zstd
from test_dump import by_run, dump, files, ingest, rows
from test_faults import fault

ONE, TWO = b"1 main 4 1 draw 0 0 200\n", b"1 main 8 1 load 0 0 40\n"
PACKINGS = {"": bytes, ".gz": gzip.compress, ".zst": zstd,
            ".gz.zst": lambda content: zstd(gzip.compress(content))}


def total(profdb):
    return profdb.rows("runs")[0]["total"]


def append(profdb, *paths, **options):
    return profdb.run("ingest", "--name", "night", "--append", *paths, **options).stderr


@pytest.fixture
def night(profdb):
    profdb.write("one.fdata", ONE)
    profdb.write("two.fdata", TWO)
    append(profdb, "one.fdata", "--tag", "arch=x86", "--keep-source")
    return profdb


@pytest.mark.parametrize("command", [["export"], ["export", "--to", "source"], ["report"],
                                     ["merge", "two.fdata"]])
@pytest.mark.parametrize("target", ["profiles.db", "other.db", "link", "hard", "other.db-wal"])
def test_no_output_replaces_a_warehouse(night, command, target):
    before = night.db.read_bytes()
    other = night.write("other.db", version_1())
    (night.folder / "link").symlink_to("other.db")
    os.link(night.db, night.folder / "hard")
    night.refuses(*command, "-o", target, saying=[target, "warehouse"])
    assert (night.db.read_bytes(), other.read_bytes()) == (before, version_1())


@pytest.mark.parametrize("command", ["export", "report"])
@pytest.mark.parametrize("runs", ["./in/a.fdata", "./in", "./in/*", "latest,./in/a.fdata"])
def test_no_output_replaces_an_input(night, command, runs):
    source = night.write("in/a.fdata", ONE + ONE)
    night.refuses(command, runs, "-o", source, saying="one of the inputs")
    assert source.read_bytes() == ONE + ONE
    for _ in range(2):
        night.run(command, runs, "-o", "out")


def test_the_source_files_of_a_report_are_inputs(profdb):
    source = profdb.write("src/a.py", b"def draw(): pass\n")
    profdb.run("ingest", "-", stdin="draw (/build/a.py:1) 5\n")
    profdb.refuses("report", "--source", "src", "-o", "src/a.py", saying="one of the inputs")
    assert source.read_bytes() == b"def draw(): pass\n"
    for _ in range(2):
        profdb.run("report", "--source", "src", "-o", "src/report.html")


def test_the_base_of_a_report_is_an_input(night):
    night.refuses("report", "--base", "./two.fdata", "-o", "two.fdata", saying="one of the inputs")


def test_backup_replaces_only_a_warehouse_or_an_empty_file(night):
    night.refuses("backup", "one.fdata", saying="not a warehouse")
    assert (night.folder / "one.fdata").read_bytes() == ONE
    subprocess.run(["sqlite3", night.folder / "theirs.db", "CREATE TABLE t (x)"], check=True)
    night.refuses("backup", "theirs.db", saying="not a warehouse")
    night.refuses("backup", "profiles.db-wal", saying="journal")
    for content in b"", night.db.read_bytes():
        night.run("backup", night.write("copy.db", content))
        assert night.rows("runs", "--db", "copy.db") == night.rows("runs")


def test_a_warehouse_that_was_emptied_does_not_replace_its_backup(night):
    night.run("backup", "copy.db")
    night.db.write_bytes(b"")
    night.refuses("backup", "copy.db", saying="the file is empty")
    assert len(night.rows("runs", "--db", "copy.db")) == 1


@pytest.mark.parametrize("original, earlier, copied", [
    (0o600, 0o666, 0o600), (0o640, 0o644, 0o640), (0o644, 0o600, 0o600), (0o400, 0o644, 0o600)])
def test_a_backup_is_no_more_readable_than_the_warehouse(night, original, earlier, copied):
    night.db.chmod(original)
    night.write("old.db", "").chmod(earlier)
    night.run("backup", "old.db")
    night.run("backup", "new.db")
    assert (night.folder / "old.db").stat().st_mode & 0o777 == copied
    assert not (night.folder / "new.db").stat().st_mode & 0o077 & ~original


@pytest.mark.parametrize("first", PACKINGS)
@pytest.mark.parametrize("second", PACKINGS)
def test_append_knows_an_input_by_its_content(profdb, first, second):
    append(profdb, profdb.write("a" + first, PACKINGS[first](ONE)))
    again = profdb.write("b" + second, PACKINGS[second](ONE))
    assert f"{again}: skipped" in append(profdb, again, profdb.write("late", TWO))
    assert total(profdb) == 240


def test_a_file_beside_its_packed_copy_counts_once(profdb):
    for name, content in ("a", ONE), ("a.gz", gzip.compress(ONE)), ("b", ONE), ("b.zst", zstd(TWO)):
        profdb.write("in/" + name, content)
    assert "in/a.gz: skipped" in profdb.run("ingest", "in").stderr
    assert total(profdb) == 440
    merged = profdb.run("merge", "in/a", "in/a", "in/b.zst").stdout
    assert profdb.run("merge", "in").stdout == merged
    assert profdb.rows("top", "./in/*")[0]["self"] == profdb.rows("top")[0]["self"]


def test_a_path_that_is_given_twice_counts_once(profdb):
    profdb.write("a", ONE)
    profdb.run("ingest", "a", "./a", profdb.write("a.zst", zstd(ONE)))
    assert total(profdb) == 200


@pytest.mark.parametrize("first, second", [("exact", None), (None, "exact"), ("exact", "exact")])
def test_append_warns_when_it_undoes_a_kind(profdb, first, second):
    for count, kind in enumerate([first, second], 1):
        stacks = profdb.write(f"{count}.folded", b"main;draw %d\n" % count)
        said = append(profdb, stacks, *(["--kind", kind] if kind else []))
    assert ("now counts as sampled" in said) == (first != second)
    assert profdb.query("SELECT kind FROM totals;") == [(first if first == second else "sampled",)]


def test_equal_shards_count_but_a_packed_copy_beside_its_original_does_not(night):
    night.write("one.fdata.zst", zstd(ONE))
    assert "nothing changed" in append(night, "one.fdata", "one.fdata.zst")
    assert "warning" not in append(night, night.write("equal.fdata", ONE), "one.fdata")
    assert total(night) == 400


@pytest.mark.parametrize("ending", PACKINGS)
@pytest.mark.parametrize("lines", [1, 10000])
def test_a_grown_input_is_refused(profdb, ending, lines):
    profdb.write("shard", ONE * lines)
    append(profdb, "shard")
    grown = profdb.write("shard" + ending, PACKINGS[ending](ONE * lines + TWO))
    assert "--replace" in append(profdb, grown, "--skip-bad", status=1)
    assert total(profdb) == 200 * lines


@pytest.mark.parametrize("first, second", [("", "shards"), ("shards", "")])
def test_a_grown_input_is_known_from_another_directory(profdb, first, second):
    top, shard = profdb.folder, profdb.write("shards/a", ONE)
    profdb.env["PROFDB"] = str(profdb.db)
    profdb.folder = top / first
    append(profdb, shard.relative_to(profdb.folder))
    shard.write_bytes(ONE + TWO)
    profdb.folder = top / second
    assert "has grown" in append(profdb, shard.relative_to(profdb.folder), status=1)
    assert total(profdb) == 200


def test_other_bytes_under_a_known_path_are_added_with_a_warning(night):
    night.write("one.fdata", TWO + ONE)
    assert "warning: ./one.fdata" in append(night, "./one.fdata")
    assert (total(night), night.query("SELECT file FROM warnings;")) == (440, [("./one.fdata",)])
    night.write("one.fdata", TWO + ONE + TWO)
    assert "--replace" in append(night, "one.fdata", status=1)


def test_a_pipe_may_give_other_bytes(night):
    for content in TWO, ONE + ONE:
        assert "warning" not in append(night, "-", stdin=content)
    assert total(night) == 640


@pytest.fixture
def shards(profdb):
    one = profdb.write("shards/one.fdata", ONE)
    profdb.write("shards/sub/two.fdata", TWO)
    (one.parent / "latest").symlink_to("one.fdata")
    (one.parent / "tree").symlink_to("sub")
    os.link(one, one.parent / "twin")
    return profdb


def test_the_files_of_a_directory_count_once_and_hidden_ones_not_at_all(shards):
    shards.write("shards/.one.fdata.Xk3p9Q", ONE)
    shards.write("shards/.snapshot/one.fdata", ONE)
    (shards.folder / "shards/.#lock").symlink_to("nowhere")
    said = append(shards, "shards", "shards/sub/two.fdata")
    assert [said.count(name) for name in ("Xk3p9Q", ".snapshot", "latest")] == [1, 1, 1]
    assert total(shards) == 240
    assert shards.query("SELECT path FROM sources;") == [
        ("shards/one.fdata",), ("shards/sub/two.fdata",)]
    exported = shards.run("export", "./shards")
    assert exported.stdout == shards.run("export").stdout and "Xk3p9Q" in exported.stderr
    append(shards, shards.write(".named", TWO + TWO))
    assert total(shards) == 320


def test_merge_reads_the_files_of_a_directory_once(shards):
    shards.write("shards/.one.fdata.Xk3p9Q", ONE)
    result = shards.run("merge", "shards")
    assert result.stdout == (ONE + TWO).decode() and "Xk3p9Q: skipped" in result.stderr


@pytest.mark.parametrize("target", ["outer", "inner"])
def test_merge_replaces_no_list_of_arguments(night, target):
    lists = night.write("outer", b"@inner"), night.write("inner", b"one.fdata")
    night.refuses("merge", "@outer", "-o", target, saying="one of the inputs")
    assert [file.read_bytes() for file in lists] == [b"@inner", b"one.fdata"]


@pytest.mark.parametrize("opening", ["BEGIN", "/* a */ -- b\nbegin immediate", "COMMIT; BEGIN",
                                     "ROLLBACK; BEGIN", "PRAGMA foreign_keys = 1; SAVEPOINT s",
                                     "SAVEPOINT s"])
def test_a_transaction_that_is_left_open_changes_nothing(night, opening):
    night.refuses("sql", "--write", f"{opening}; DELETE FROM tags", saying="no COMMIT")
    assert night.query("SELECT key FROM tags;") == [("arch",)]
    night.run("sql", "--write", f"{opening}; DELETE FROM tags; COMMIT")
    assert night.query("SELECT key FROM tags;") == []


def many_rows(limit):
    return (f"WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT {limit}) "
            "SELECT i FROM n CROSS JOIN runs")


@pytest.mark.parametrize("options", [["--format", "csv"], ["--format", "json"], [], ["--write"]])
def test_sql_holds_no_lock_while_its_reader_waits(night, options):
    command = ["sql", many_rows(100000), *options]
    whole = night.run(*command, binary=True).stdout
    with subprocess.Popen([night.program, *command], cwd=night.folder, env=night.env,
                          stdout=subprocess.PIPE) as paged:
        first = paged.stdout.read(1)
        append(night, "two.fdata", env={"PROFDB_TIMEOUT": "60"})
        assert first + paged.stdout.read() == whole
    assert paged.returncode == 0
    assert [int(word) for word in whole.replace(b"}", b" ").replace(b":", b" ").split()
            if word.isdigit()] == list(range(1, 100001))


def test_an_endless_result_ends_with_its_reader(night):
    with subprocess.Popen([night.program, "sql", many_rows(-1), "--format", "csv"],
                          cwd=night.folder, env=night.env, stdout=subprocess.PIPE) as paged:
        assert paged.stdout.read(4) == b"i\n1\n"
        paged.stdout.close()
        assert paged.wait(60)


@pytest.mark.parametrize("command", [
    ["top", "*"], ["top", "@s", "--hide", "load"], ["tree", "*"], ["show", "draw", "*"],
    ["export", "*"], ["report", "*", "-o", "-"],
    ["sql", "SELECT * FROM merged_costs"], ["sql", "SELECT * FROM profdb_top('*')"],
    ["sql", "SELECT sum(self) FROM function_costs"]])
def test_an_overflowing_sum_names_the_function_and_the_runs(profdb, command):
    for name in "monday", "tuesday":
        profdb.run("ingest", "-", "--name", name, stdin=f"main;draw {2**62 + 9}\nmain;load 1\n")
    profdb.run("set", "s", "*")
    profdb.refuses(*command, saying=["overflow", "draw", "monday", "tuesday"])


def test_weights_that_overflow_name_the_function_and_the_run(profdb):
    for name, count in ("monday", 2**60), ("tuesday", 2**62):
        profdb.run("ingest", "-", "--name", name, stdin=f"main;draw {count}\nmain;load 1\n")
    profdb.refuses("set", "s", "*", "--weight", "2", saying=["2^63-1", "draw of run tuesday"])
    assert profdb.rows("set") == []


def test_runs_that_are_not_added_up_cannot_overflow(profdb):
    huge = 2**62 + 9
    for name in "monday", "tuesday", "wednesday":
        profdb.run("ingest", "-", "--name", name, stdin=f"main;draw {huge}\nmain;load 1\n")
    assert [row["self"] for row in profdb.rows("history", "draw")] == [huge] * 3
    assert profdb.rows("changes") == []
    for base in "tuesday", "*":
        summary = profdb.rows("diff", base, "monday")["summary"]
        assert (summary["base_total"], summary["overlap_pct"]) == pytest.approx((huge, 100))


def test_an_overflow_of_the_users_own_blames_no_run(night):
    assert "night" not in night.refuses("sql", f"SELECT abs({-2**63})", saying="overflow")


@pytest.mark.parametrize("dumps_between", [False, True])
def test_the_dump_has_a_night_once_that_was_deleted_and_ingested_again(profdb, dumps_between):
    ingest(profdb, "2026-03-01", 1)
    dump(profdb)
    profdb.run("rm", "latest")
    if dumps_between:
        dump(profdb)
    ingest(profdb, "2026-03-01", 2)
    assert dump(profdb) == (1, 0, 0)
    ingest(profdb, "2026-03-01", 3, "--replace")
    assert dump(profdb) == (0, 1, 0)
    assert by_run(profdb, "edges", "count") == [("2026-03-01", 3)]


def test_runs_of_version_1_keep_their_keys_in_the_dump(profdb):
    profdb.db.write_bytes(version_1())
    count, _, _ = dump(profdb)
    assert all(run["id"].count("-") == 1 for run in rows(profdb, "runs"))
    newest = max(profdb.rows("runs"), key=lambda run: run["run_id"])
    place = newest["name"], 1, "--series", newest["series"]
    ingest(profdb, *place, "--replace")
    assert dump(profdb) == (0, 1, count - 1)
    profdb.run("rm", f"{newest['series']}/{newest['name']}")
    ingest(profdb, *place)
    assert dump(profdb) == (1, 0, count - 1)
    assert len(files(profdb, "runs/*/*/*")) == count
    assert profdb.rows("verify") == []


@pytest.mark.parametrize("damage", [
    "UPDATE frame_costs SET self = self + 1 WHERE frame_id = 2",
    "UPDATE frame_costs SET inclusive = NULL WHERE frame_id = 1",
    "UPDATE frame_costs SET self = 12 - self WHERE self IN (5, 7)",
    "DELETE FROM frame_costs WHERE frame_id = 3",
    "UPDATE edge_costs SET inclusive = inclusive + 1",
    "UPDATE edge_costs SET self = 12 - self"])
def test_verify_notices_a_changed_cost_of_a_frame_or_an_edge(profdb, damage):
    profdb.run("ingest", "-", stdin="main;draw 5\nmain;load 7\n")
    assert profdb.rows("verify") == []
    profdb.query(damage + ";")
    assert "costs in samples" in profdb.rows("verify", status=1)[0]["problem"]
    profdb.run("prune", "--keep-last", "0", "--detail-only")
    profdb.refuses("verify")


@pytest.mark.parametrize("command, archived", [(["archive", "--keep-last", 0], {0, 1, 2}),
                                               (["restore", "*"], {0, 2})])
def test_a_kill_while_archiving_or_restoring_loses_nothing(night, command, archived):
    def state():
        found, = night.rows("sql", """
            SELECT (SELECT sum(archived) FROM runs) AS archived,
                   (SELECT group_concat(run_id || ' ' || count)
                    FROM (SELECT * FROM edges ORDER BY run_id)) AS edges,
                   (SELECT * FROM pragma_integrity_check) AS file""")
        assert (found["edges"], found["file"]) == ("1 200,2 40", "ok")
        return found["archived"]

    night.run("ingest", "two.fdata")
    if "restore" in command:
        night.run("archive", "--keep-last", 0)
    original, seen = night.db.read_bytes(), set()
    for step in itertools.count(1, 7):
        night.db.write_bytes(original)
        status = night.run(*command, env=fault(step, signal.SIGKILL),
                           status=(0, -signal.SIGKILL)).returncode
        seen.add(state())
        if not status:
            break
    assert seen == archived
    assert night.rows("verify") == []
