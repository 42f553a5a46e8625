"""prune, backup, verify and bad nights."""
import json
from datetime import date, timedelta

import pytest

from conftest import version_1


def profile(count, functions=1):
    return "".join(f"1 f{i} 4 1 main 0 0 {count}\n" for i in range(functions))


def names(rows):
    return [row["name"] for row in rows]


@pytest.fixture
def old(profdb):
    profdb.db.write_bytes(version_1())
    return profdb


@pytest.fixture
def nights(profdb):
    """Runs that are named after their age in days."""
    for age in 40, 30, 20, 10:
        profdb.run("ingest", "-", "--name", f"age{age}", "--time", date.today() - timedelta(age),
                   stdin=profile(age, 1000) + "".join(f"1 main {offset:x} 1 main 4 0 {age}\n"
                                                      for offset in range(8, 5000)))
    return profdb


@pytest.mark.parametrize("limits, taken", [
    ("--keep-last 3", [40]), ("--older-than 15", [40, 30, 20]), ("--keep-last 9", []),
    ("--keep-last 2 --older-than 15", [40, 30]), ("--keep-last 1 --older-than 35", [40])])
def test_prune_takes_what_no_limit_spares(nights, limits, taken):
    before, expected = names(nights.rows("runs")), [f"age{age}" for age in taken]
    assert names(nights.rows("prune", *limits.split(), "--dry-run")) == expected
    assert names(nights.rows("prune", *limits.split())) == expected
    assert expected + names(nights.rows("runs")) == before


def test_prune_spares_sets_and_other_series(nights):
    nights.run("set", "baseline", "age30")
    nights.run("ingest", "-", "--series", "arm", "--name", "2020-01-01", stdin=profile(1))
    nights.refuses("prune", status=2, saying="--keep-last")
    nights.refuses("prune", "--keep-last", 1, "--series", "typo", saying="no series")
    assert names(nights.rows("prune", "--keep-last", 1)) == ["age40", "age20"]
    assert names(nights.rows("prune", "--keep-last", 0, "--series", "arm")) == ["2020-01-01"]


def test_prune_of_detail_keeps_history_and_gives_space_back(nights):
    history, size = nights.rows("history", "f1"), nights.db.stat().st_size
    assert len(nights.rows("prune", "--keep-last", 1, "--detail-only")) == 3
    assert nights.rows("prune", "--keep-last", 1, "--detail-only") == []
    assert nights.rows("history", "f1") == history
    nights.refuses("export", "age20..", saying=["age20", "--detail-only"])
    nights.refuses("ingest", "-", "--name", "age20", "--append", stdin=profile(1),
                   saying="--detail-only")
    smaller = nights.db.stat().st_size
    nights.run("ingest", "-", "--name", "age20", "--replace", stdin=profile(1))
    assert nights.run("export", "age20").stdout == profile(1)
    nights.run("prune", "--keep-last", 1)
    assert nights.db.stat().st_size < smaller < size


@pytest.mark.parametrize("path", ["copy.db", "file:x/copy?.db", "caf\udce9.db"])
def test_backup(old, path):
    copy = old.write(path, version_1())
    old.run("backup", path)
    assert old.rows("runs", "--db", path) == old.rows("runs")
    assert old.rows("verify", "--db", path) == []
    assert old.rows("sql", "PRAGMA freelist_count", "--db", path) == [{"freelist_count": 0}]
    # The schema's own rows are copied in another order, and may take a page more.
    assert copy.stat().st_size <= old.db.stat().st_size + 8192


def test_backup_refuses_what_would_ruin_a_warehouse(old):
    old.refuses("backup", "./profiles.db", saying="the warehouse itself")
    old.refuses("backup", "-", saying="regular file")
    for ending in "-journal", "-wal":
        old.write(f"copy{ending}.db{ending}", "left by a crash")
        old.refuses("backup", f"copy{ending}.db", saying=f".db{ending}")


@pytest.mark.parametrize("damage, problem", [
    ("UPDATE costs SET self = self + 1", "the total of branches"),
    ("UPDATE totals SET total = total + 1", "the total of time"),
    ("DELETE FROM costs", "but its costs give 0"),
    ("UPDATE edges SET count = count + 1", "not those that were stored"),
    ("DELETE FROM blocks", "not those that were stored"),
    ("DELETE FROM functions", "costs refers to a missing function"),
    ("DELETE FROM run_functions", "blocks refers to a missing function"),
    ("DELETE FROM totals", "runs refers to a missing total"),
    ("DELETE FROM metrics", "missing metric"),
    ("DELETE FROM spans", "missing span"),
    ("DELETE FROM frames WHERE id = 1", "missing parent"),
    ("DELETE FROM frames", "missing frame"),
    ("DELETE FROM edges", "missing edge"),
    ("INSERT INTO run_sets VALUES ('s', 99, 1)", "run_sets refers to a missing run"),
    ("PRAGMA writable_schema = 1; UPDATE sqlite_schema SET sql = replace(sql, 'run_id', 'size') "
     "WHERE name = 'sources_of_run'", "missing from index")])
def test_verify_finds_damaged_rows(old, damage, problem):
    old.query(damage + ";")
    assert any(problem in row["problem"] for row in old.rows("verify", status=1))


@pytest.mark.parametrize("damage", [lambda data: data[:len(data) // 2],
                                    lambda data: data[:32768] + bytes(8192) + data[40960:]])
def test_verify_finds_a_damaged_file(old, damage):
    old.db.write_bytes(damage(old.db.read_bytes()))
    old.refuses("verify", saying="profiles.db")


def test_one_bad_shard_among_a_thousand_is_left_out_and_can_follow(profdb):
    for i in range(1000):
        profdb.write(f"night/{i}.fdata", f"1 f 4 1 main 0 0 1\n1 g{i} 4 1 main 0 0 1\n")
    profdb.write("night/500.fdata", "1 f 4 1 main 0 0 7\n1 f\n1 f 4 1 main 0 0 7\n")
    profdb.refuses("ingest", "night", saying=["500.fdata", "line 2"])
    assert "500.fdata" in profdb.run("ingest", "night", "--skip-bad").stderr
    assert profdb.query("SELECT file, line FROM warnings;") == [("night/500.fdata", 2)]
    assert "nothing changed" in profdb.run("ingest", "night", "--skip-bad").stderr
    assert profdb.rows("runs")[0]["total"] == 1998
    profdb.write("night/500.fdata", profile(2))
    profdb.run("ingest", "night", "--append")
    assert profdb.rows("runs")[0]["total"] == 2000


def test_a_night_without_records_is_an_error_unless_allowed(profdb):
    profdb.write("night/bad.fdata", "1 f\n1 f\n")
    profdb.refuses("ingest", "night", "--skip-bad", saying="bad.fdata")
    assert not profdb.db.exists()
    profdb.run("ingest", "night", "--skip-bad", "--allow-empty")
    assert profdb.rows("verify") == []
    profdb.run("ingest", "-", "--name", "night", "--append", stdin=profile(3))
    assert profdb.run("export").stdout == profile(3)


def test_the_warehouse_is_no_input(profdb):
    profdb.write("a.fdata", profile(1))
    profdb.run("ingest", ".")
    profdb.write("profiles.db-journal", bytes(512))
    assert "nothing changed" in profdb.run("ingest", ".").stderr


def test_names_stay_text_in_what_prune_lists(profdb):
    profdb.run("ingest", "-", "--name", "+a|<b>", "--build", "\x1b[2J\udcff", stdin=profile(1))

    def listed(form):
        return profdb.run("prune", "--keep-last", 0, "--dry-run", "--format", form,
                          binary=True).stdout.decode()

    assert "\x1b" not in listed("table")
    assert ",'+a|<b>," in listed("csv")
    assert "a|<b>" not in listed("markdown")
    assert json.loads(listed("json"))[0]["build"] == "\x1b[2J\\xFF"
