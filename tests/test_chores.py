"""No ordinary chore opens the gate, destroys data or counts it twice."""
import gzip
import os
import random
import shutil
import sqlite3
import subprocess
from contextlib import closing
from datetime import date, datetime, timedelta, timezone

import pytest

OK, STACKS = "1 f 0 1 f 4 0 100\n", "main (m.py:3);a (m.py:9);b 5\nmain (m.py:3);c 3\n"
GATE = ("diff", "*/@baseline", "*/latest", "--fail")
BREAK_ARCHIVE = "UPDATE archives SET packed = substr(packed, 1, 9) WHERE run_id = 1;"


def ingest(profdb, run, *options, content=OK, **expected):
    series, _, name = run.rpartition("/")
    return profdb.run("ingest", "-", "--series", series or "default", "--name", name, *options,
                      stdin=content, **expected).stderr


def column(profdb, name, *command):
    return [row[name] for row in profdb.rows(*command or ["runs"])]


@pytest.mark.parametrize("keep", [1, 2, 9])
def test_a_late_series_is_missing_after_prune_whatever_its_names(profdb, keep):
    for series, days in ("a", [1, 19, 20, 21, 22, 23]), ("b", [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]):
        for day in days:
            ingest(profdb, f"{series}/{series}{day}", "--time", date(2020, 1, day))
    profdb.run("set", "baseline", "a/a1,b/b1")
    profdb.run("prune", "--keep-last", keep)
    assert column(profdb, "late", "runs", "--summary") == [1, 0]
    assert profdb.rows(*GATE, status=3)["summary"]["verdict"] == "missing"


def test_age_alone_does_not_prune_a_stopped_series_away(profdb):
    for run in "b/2020-01-01", "b/2020-01-02", "a/now":
        ingest(profdb, run)
    assert column(profdb, "name", "prune", "--older-than", 30) == ["2020-01-01"]


def test_a_run_from_the_future_is_refused(profdb):
    far = date.today() + timedelta(9)
    assert "more than a week ahead" in ingest(profdb, str(far), status=1)
    ingest(profdb, "x", "--time", far, status=1)
    assert not profdb.db.exists()
    ingest(profdb, str(far), "--time", date.today() + timedelta(5))


def test_a_run_named_after_today_is_the_latest(profdb):
    ingest(profdb, "by-hand")
    start = datetime.now(timezone.utc).date()
    ingest(profdb, str(start))
    assert column(profdb, "name")[-1] == str(start) or datetime.now(timezone.utc).date() > start


@pytest.mark.parametrize("time, taken", [
    ("0230-1234", "02:30"), ("0230-0500", "02:30"), ("02:30-12", "02:30"),
    ("02:30:00-1234", "02:30"), ("02:30:00-0500", "07:30"), ("02:30-05:00", "07:30"),
    ("0230+0100", "01:30")])
def test_a_number_in_a_name_is_no_zone(profdb, time, taken):
    ingest(profdb, "2020-11-16T" + time)
    assert column(profdb, "taken_at") == [f"2020-11-16T{taken}:00Z"]


@pytest.fixture
def suite(profdb):
    for run in "a/1", "b/1", "a/2", "b/2":
        ingest(profdb, run)
    profdb.run("set", "baseline", "*/1")
    return profdb


def test_rm_leaves_a_set_its_series(suite):
    suite.refuses("rm", "b/1", saying=["b/1", "@baseline", "--force"])
    suite.run("rm", "b/*")
    suite.run("rm", "a/1", "--force")
    assert column(suite, "name") == ["2"]


def test_the_option_narrows_a_glob_and_the_environment_does_not(suite):
    assert suite.rows("diff", "*/1", "*/2", "--series", "b") == suite.rows("diff", "b/1", "b/2")
    assert len(suite.rows(*GATE, env={"PROFDB_SERIES": "b"})["series"]) == 2
    suite.run("rm", "*/2", "--series", "b")
    assert column(suite, "series") == ["a", "b", "a"]


def test_backup_replaces_only_an_earlier_copy_with_a_sound_one(profdb):
    ingest(profdb, "other", "--db", "other.db")
    ingest(profdb, "1")
    profdb.run("backup", "copy.db")
    ingest(profdb, "2")
    profdb.refuses("backup", "other.db", saying="another warehouse")
    profdb.refuses("backup", "profiles.db", "--db", "copy.db", saying="later runs")
    profdb.query("UPDATE edges SET mispredicts = 1;")
    profdb.refuses("backup", "copy.db", saying="verify")
    assert column(profdb, "name", "runs", "--db", "copy.db") == ["1"]
    profdb.run("backup", "new.db")


def test_only_the_same_content_keeps_an_acceptance(profdb):
    ingest(profdb, "1")
    profdb.run("accept", "f", "1", "--reason", "meant")
    ingest(profdb, "1", "--replace", content=gzip.compress(OK.encode()))
    assert column(profdb, "reason", "accept") == ["meant"]
    ingest(profdb, "1", "--replace", content=OK + OK)
    assert profdb.rows("accept") == []


@pytest.mark.parametrize("mode", [[], ["--append"]])
def test_the_same_bytes_with_another_build_or_tag_are_refused(profdb, mode):
    for _ in range(2):
        ingest(profdb, "1", *mode, "--build", "x", "--tag", "k=v")
    assert "build y" in ingest(profdb, "1", *mode, "--build", "y", status=1)
    assert "tag k=w" in ingest(profdb, "1", *mode, "--tag", "k=w", status=1)


def test_prune_of_detail_does_not_grow_an_archive(profdb):
    draw = random.Random(1)
    ingest(profdb, "1", content="".join(
        ";".join(f"f{draw.randrange(300)}" for _ in range(8)) + " 1\n" for _ in range(1000)))
    profdb.run("archive", "--keep-last", 0)
    size = profdb.db.stat().st_size
    assert "more room" in profdb.run("prune", "--keep-last", 0, "--detail-only").stderr
    assert profdb.db.stat().st_size <= size


def test_prune_of_detail_takes_an_archive_that_is_larger_than_its_calls(profdb):
    ingest(profdb, "1", content="".join(f"1 f {n:x} 1 f 4 0 {n * n}\n" for n in range(99))
           + "1 f 8 1 g 0 0 1\n")
    profdb.run("archive", "--keep-last", 0)
    assert column(profdb, "name", "prune", "--keep-last", 0, "--detail-only") == ["1"]
    assert profdb.query("SELECT count(*) FROM archives") == [(0,)]
    profdb.run("verify")


@pytest.fixture
def stacks(profdb):
    for run in "a/x", "b/y":
        ingest(profdb, run, "--keep-source", content=STACKS)
    return profdb


@pytest.mark.parametrize("setting", [("hide", "b"), ("focus", "a"), ("exclude", "c"),
                                     ("by", "line")])
def test_a_setting_and_the_detail_that_it_needs_stay_together(stacks, setting):
    stacks.run("config", "--series", "a", *setting)
    assert column(stacks, "series", "prune", "--keep-last", 0, "--detail-only") == ["b"]
    for series in "b", "*":
        stacks.refuses("config", "--series", series, *setting, saying=["b/y", "--replace"])
    assert column(stacks, "series", "config") == ["a"]
    stacks.run("config", "--series", "b", "by", "namespace")


def test_prune_of_detail_spares_a_series_that_hides(stacks):
    stacks.run("config", "--series", "a*", "hide", "b")
    assert column(stacks, "series", "prune", "--keep-last", 0, "--detail-only") == ["b"]
    assert "b" not in column(stacks, "function", "top", "a/x")
    stacks.run("verify")


@pytest.mark.parametrize("damage", [
    "UPDATE frames SET parent_id = 1 WHERE parent_id > 1 AND", "DELETE FROM frame_costs WHERE",
    "UPDATE costs SET inclusive = 2 * inclusive WHERE", "UPDATE totals SET samples = 1 WHERE"])
def test_a_damaged_run_is_listed_and_never_passed_on(stacks, damage):
    stacks.query(damage + " run_id = 1;")
    stacks.refuses("export", "a/x", saying="a/x is damaged")
    assert "damaged" in ingest(stacks, "a/x", "--append", content="main;c 1\n", status=1)
    assert column(stacks, "name", "prune", "--keep-last", 0, "--detail-only") == ["y"]
    assert {row["run"] for row in stacks.rows("verify", status=1)} == {"x"}
    assert stacks.run("export", "a/x", "--to", "source").stdout == STACKS
    ingest(stacks, "a/x", "--replace", content=STACKS)
    stacks.run("verify")


def test_a_damaged_source_is_not_exported(stacks):
    stacks.query("UPDATE sources SET content = substr(content, 1, 30) WHERE run_id = 1;")
    assert not stacks.run("export", "a/x", "--to", "source", status=1).stdout
    stacks.refuses("verify")


def test_a_damaged_archive_blocks_no_other_run(stacks):
    stacks.run("archive", "--keep-last", 0)
    stacks.query(BREAK_ARCHIVE)
    assert [row["run"] for row in stacks.rows("verify", status=1)] == ["x"]
    stacks.refuses("dump", "fleet", saying="1 damaged run")
    assert [path.name for path in stacks.folder.glob("fleet/runs/*")] == ["series=b"]
    stacks.run("prune", "--keep-last", 0, "--detail-only")
    stacks.run("rm", "b/y")
    stacks.run("rm", "a/x")
    stacks.run("verify")


@pytest.mark.parametrize("scope", [[], ["--hide", "b"]])
def test_a_damaged_night_does_not_block_the_gate_of_later_ones(stacks, scope):
    for run in "a/2", "a/3":
        ingest(stacks, run, content=STACKS)
    stacks.run("archive", "--keep-last", 2)
    stacks.query(BREAK_ARCHIVE)
    stacks.run("diff", "a/2", "a/3", "--fail", *scope)
    stacks.refuses("diff", "a/x", "a/3", *scope, saying="damaged")


@pytest.mark.parametrize("scope", [[], ["--hide", "b"]])
@pytest.mark.parametrize("damaged", [1, 3, 19])
def test_a_damaged_night_is_left_out_of_its_series(profdb, scope, damaged):
    for night in range(1, 21):
        ingest(profdb, f"n{night}", content=f"main;a;b 5000\nmain;c 9000\nmain;d 7000\n"
                                            f"main;slow {9000 if night >= 6 else 1000}\n")
    profdb.run("archive", "--keep-last", 0)
    profdb.query(BREAK_ARCHIVE.replace("= 1;", f"= {damaged};"))
    assert [(row["run"], row["function"], row["runs"]) for row in profdb.rows("changes", *scope)
            ] == [("n6", "slow", 14 if damaged == 19 else 15)]
    assert profdb.run("changes", *scope).stderr.count(f"left out default/n{damaged},") == 1
    assert len(profdb.rows("history", "slow", *scope)) == (19 if scope else 20)
    assert "slow" in profdb.run("report", "-o", "-", *scope).stdout
    profdb.query(BREAK_ARCHIVE.replace("= 1;", "= 20;"))
    profdb.refuses("changes", *scope, saying="n20")


def test_a_question_reads_no_archive_of_another_run(profdb):
    for name in "old", "base", "new":
        ingest(profdb, name, content=STACKS)
    profdb.run("set", "s", "new")
    profdb.run("archive", "--keep-last", 0)
    profdb.query(BREAK_ARCHIVE + "INSERT INTO archives (run_id, name, section, row_count, packed) "
                 "VALUES (1, 'place_spans', '', 1, x'00');")
    assert "main" in profdb.run("show", "a", "new").stdout
    profdb.run("diff", "base", "new", "--function", "a")
    for view in "hot_blocks", "hot_edges", "call_graph", "line_costs":
        profdb.run("sql", f"SELECT * FROM {view} WHERE run = 'new'")
    for view in "merged_blocks", "merged_edges", "merged_calls":
        found = profdb.rows("sql", f"SELECT * FROM {view} WHERE run_set = 's'")
    assert sorted(call["inclusive"] for call in found) == [3, 5, 5]


@pytest.mark.parametrize("header, line", [("", "1 f {0:x} 1 f 0 0 500\n"),
                                          ("no_lbr\n", "1 f {0:x} 500\n")])
def test_fdata_of_another_binary_is_not_appended(profdb, header, line):
    def shard(*offsets):
        return header + "".join(map(line.format, offsets))

    ingest(profdb, "n", content=shard(4, 8, 12, 16))
    ingest(profdb, "n", "--append", content=shard(4, 8, 12, 20))
    other = shard(5, 9, 13, 17)
    assert "f is hot in both" in ingest(profdb, "n", "--append", content=other, status=1)
    assert column(profdb, "total") == [4000]
    ingest(profdb, "n", "--append", "--build", "one", content=other)
    assert column(profdb, "total") == [6000]


def test_another_event_is_not_appended(profdb):
    files = [profdb.write(event, f"no_lbr {event}\n1 f 0 {len(event)}\n")
             for event in ("cycles:u:", "cycles:", "cache-misses:u:")]
    profdb.run("ingest", "--name", "n", *files[:2])
    profdb.refuses("ingest", "--name", "n", "--append", files[2],
                   saying=["cache-misses", "a run of each event"])
    assert column(profdb, "total") == [16]


@pytest.mark.parametrize("again", ["2020-01-03", "2020-01-04"])
def test_a_night_is_dumped_once_after_a_restore(profdb, again):
    ingest(profdb, "n1")
    profdb.run("backup", "copy.db")
    ingest(profdb, "n2")
    ingest(profdb, "n3", "--time", "2020-01-03")
    profdb.run("dump", "fleet")
    shutil.copy(profdb.folder / "copy.db", profdb.db)
    ingest(profdb, "n3", "--time", again)
    profdb.run("dump", "fleet")
    for files in "runs/*/*/*", "costs/*/*/*", "_state/*":
        assert len(list(profdb.folder.glob("fleet/" + files))) == 3


def test_a_night_is_dumped_once_after_rm(profdb):
    for content in OK, OK, OK * 2:
        ingest(profdb, "2020-01-01", content=content)
        assert "warning" not in profdb.run("dump", "fleet").stderr
        profdb.run("rm", "latest")
    assert len(list(profdb.folder.glob("fleet/runs/*/*/*"))) == 1


def test_a_reader_without_a_lock_notices_a_write(profdb):
    ingest(profdb, "1")
    profdb.query("PRAGMA journal_mode = WAL; CREATE TABLE t AS SELECT value FROM "
                 "generate_series(1, 200000);")
    as_anyone = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    unprivileged = as_anyone if os.geteuid() == 0 else []
    profdb.folder.chmod(0o555)
    with subprocess.Popen([*unprivileged, profdb.program, "sql", "SELECT * FROM t", "--format",
                           "csv", "--db", profdb.db], stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE) as reader:
        os.read(reader.stdout.fileno(), 1)  # it has begun
        profdb.folder.chmod(0o755)
        with closing(sqlite3.connect(profdb.db)) as writer, writer:
            writer.execute("UPDATE t SET value = -value")
        rows, said = reader.communicate()
    assert b"-" not in rows
    # It spools its output, and so may have read all before the write.
    assert b"try again" in said if reader.returncode else len(rows.split()) == 200001
