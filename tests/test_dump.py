"""`dump` keeps a partitioned copy up to date. scripts/test-spark holds Spark's views to ours."""
import itertools
import json
import re
import shutil
import signal
import subprocess

import pytest

import pprof
from conftest import DATA, ROOT
from test_faults import STRIDE, fault

FOLDER = "fleet[1]"  # not to be taken for a glob
TABLES = {name: re.findall(r"(\w+)`? (?:STRING|BIGINT|INT|DOUBLE)", columns)
          for name, columns in re.findall(r"VIEW (\w+) \(([^)]*)\) USING",
                                          (ROOT / "queries/spark/tables.sql").read_text())}


def ingest(profdb, name, count, *options):
    profdb.run("ingest", "-", "--name", name, *options, stdin=f"1 main 4 1 f 0 0 {count}\n")


def dump(profdb, *options):
    """How many runs were added, renewed and there already."""
    message = profdb.run("dump", FOLDER, *options).stderr.split(FOLDER)[1].splitlines()[0]
    return tuple(map(int, re.findall(r"\d+", message)))


def files(profdb, pattern="**/*"):
    return sorted(path for path in (profdb.folder / FOLDER).glob(pattern) if path.is_file())


def contents(profdb):
    return {path: path.read_bytes() for path in files(profdb)}


def stamps(profdb):
    return {(path, path.stat().st_ino, path.stat().st_mtime_ns) for path in files(profdb)}


def rows(profdb, table):
    paths = files(profdb, f"{table}/*/*/*.jsonl.zst")
    text = subprocess.check_output(["zstd", "-dc", *paths]) if paths else b""
    return list(map(json.loads, text.splitlines()))


def by_run(profdb, table, *columns):
    names = {run["id"]: run["name"] for run in rows(profdb, "runs")}
    return sorted((names[row["run_id"]], *(row[column] for column in columns))
                  for row in rows(profdb, table))


@pytest.fixture
def dumped(profdb):
    ingest(profdb, "2026-03-01", 1)
    ingest(profdb, "2026-03-02", 2, "--tag", "arch=x86")
    assert dump(profdb) == (2, 0, 0)
    return profdb


@pytest.mark.parametrize("series, written", [("nightly", "nightly"),
                                             ("größe 1%: 'a'", "größe%201%25%3A%20%27a%27")])
def test_layout(profdb, series, written):
    ingest(profdb, "big", 2**63 - 1, "--series", series, "--time", "2026-03-01T23:30:00-01:00")
    dump(profdb)
    key = rows(profdb, "runs")[0]["id"]
    assert {str(path.relative_to(profdb.folder / FOLDER)) for path in files(profdb)} == {
        f"_state/{key}", *(f"{table}/series={written}/date=2026-03-02/{key}.jsonl.zst" for table in
                           ["runs", "sources", "totals", "functions", "costs", "edges"])}
    assert {path.name for path in (profdb.folder / FOLDER).iterdir()} == {"_state", *TABLES}
    names = {function["id"]: function["name"] for function in rows(profdb, "functions")}
    assert [(names[edge["from_id"]], names[edge["to_id"]], edge["count"])
            for edge in rows(profdb, "edges")] == [("main", "f", 2**63 - 1)]


def test_a_second_dump_touches_only_what_is_new(dumped):
    before, warehouse = stamps(dumped), dumped.db.read_bytes()
    assert dump(dumped) == (0, 0, 2)
    assert (stamps(dumped), dumped.db.read_bytes()) == (before, warehouse)
    ingest(dumped, "later", 3, "--time", "2026-03-02T12:00:00")
    assert dump(dumped) == (1, 0, 2)
    assert stamps(dumped) > before
    assert by_run(dumped, "edges", "count") == [("2026-03-01", 1), ("2026-03-02", 2), ("later", 3)]


def test_a_replaced_run_moves_to_its_new_date(dumped):
    others = {stamp for stamp in stamps(dumped) if "date=2026-03-01" in stamp[0].parts}
    ingest(dumped, "2026-03-02", 5, "--replace", "--time", "2026-04-01")
    assert dump(dumped) == (0, 1, 1)
    assert by_run(dumped, "edges", "count") == [("2026-03-01", 1), ("2026-03-02", 5)]
    assert {path.parent.name for path in files(dumped, "*/*/*/*")} == {
        "date=2026-03-01", "date=2026-04-01"}
    assert others and others < stamps(dumped)


def test_an_appended_run_is_renewed(dumped):
    ingest(dumped, "2026-03-02", 5, "--append")
    assert dump(dumped) == (0, 1, 1)
    assert by_run(dumped, "edges", "count") == [("2026-03-01", 1), ("2026-03-02", 7)]


@pytest.mark.parametrize("command", [["rm", "2026-03-01"], ["prune", "--keep-last", "1"],
                                     ["prune", "--keep-last", "1", "--detail-only"]])
def test_pruned_and_deleted_runs_stay(dumped, command):
    before = stamps(dumped)
    dumped.run(*command)
    assert dumped.query("SELECT count FROM edges;") == [(2,)]
    assert dump(dumped)[:2] == (0, 0)
    assert stamps(dumped) == before


def test_sets_are_renewed_and_nothing_else(dumped):
    def members_after(*command):
        dumped.run(*command)
        dump(dumped)
        return by_run(dumped, "run_sets", "run_set", "weight")

    tables = {stamp for stamp in stamps(dumped) if "_state" not in stamp[0].parts}
    assert members_after("set", "s", "*", "--half-life", "1") == [
        ("2026-03-01", "s", 0.5), ("2026-03-02", "s", 1)]
    assert members_after("set", "s", "latest", "--weight", "3") == [("2026-03-02", "s", 3)]
    assert members_after("set", "s", "--delete") == []
    assert len(members_after("set", "t", "*")) == 2
    assert members_after("rm", "latest") == [("2026-03-01", "t", 1)]
    assert members_after("rm", "latest") == []
    assert tables < stamps(dumped)


def test_a_run_restored_from_a_backup_is_in_its_sets_again(dumped):
    dumped.run("set", "s", "latest")
    dump(dumped)
    dumped.run("backup", "copy.db")
    dumped.run("rm", "latest", "--force")
    dump(dumped)
    assert dump(dumped, "--db", "copy.db") == (0, 1, 1)
    assert by_run(dumped, "run_sets", "run_set") == [("2026-03-02", "s")]


def test_two_warehouses_with_equal_run_names(dumped):
    dumped.run("set", "s", "latest")
    dump(dumped)
    before = stamps(dumped)
    dumped.run("ingest", "-", "--db", "other.db", "--name", "2026-03-02",
               stdin="1 a 0 1 a 4 0 8\n1 main 4 1 f 0 0 9\n")
    assert dump(dumped, "--db", "other.db") == (1, 0, 0)
    assert stamps(dumped) > before
    assert len({run["id"] for run in rows(dumped, "runs")}) == 3
    assert [count for _, count in by_run(dumped, "edges", "count")] == [1, 2, 8, 9]
    assert len({(row["name"], row["id"]) for row in rows(dumped, "functions")}) == 3


@pytest.mark.parametrize("change", ["new", "replaced", "set"])
def test_a_kill_at_any_step_leaves_no_half_run_and_the_retry_completes(dumped, change):
    def files_of_runs():
        """What a reader who starts from `runs` finds for each."""
        found = contents(dumped)
        return [{path: data for path, data in found.items()
                 if path.name == run.name and "run_sets" not in path.parts}
                for run in files(dumped, "runs/*/*/*.jsonl.zst")]

    folder, saved = dumped.folder / FOLDER, dumped.folder / "saved"
    dumped.run("set", "s", "*")
    dump(dumped)
    shutil.copytree(folder, saved)
    whole = files_of_runs()
    if change == "set":
        dumped.run("set", "s", "latest", "--weight", "2")
    else:
        ingest(dumped, "new" if change == "new" else "2026-03-02", 5, "--replace",
               "--time", "2026-04-01")
    dump(dumped)
    whole, after = whole + files_of_runs(), contents(dumped)

    for step in itertools.count(1, STRIDE):
        shutil.rmtree(folder)
        shutil.copytree(saved, folder)
        if not dumped.run("dump", FOLDER, env=fault(step, signal.SIGKILL),
                          status=(0, -signal.SIGKILL)).returncode:
            break
        subprocess.run(["zstd", "-tq", *files(dumped, "**/*.jsonl.zst")], check=True)
        assert all(run in whole for run in files_of_runs())
        assert change != "set" or files(dumped, "run_sets/*/date=2026-03-02/*.jsonl.zst")
        assert all(path in after or path.name[0] == "." or path.suffix == ".zst"
                   for path in files(dumped))
        dumped.run("dump", FOLDER, env=fault(10**9))
        assert contents(dumped) == after
    assert step > 4


def test_spark_has_the_dumped_columns_and_the_dump_has_every_row(profdb):
    profdb.run("ingest", "--each", "--tag", "arch=x86", DATA / "odd/yaml-probes-22/in/a.yaml",
               DATA / "runtimes/ghc/base.p.prof", DATA / "runtimes/jruby/base.graph.txt")
    profdb.run("ingest", "--name", "lines", "--skip-bad", profdb.write("bad", "?\n"), profdb.write(
        "lines", "# callgrind format\nevents: Ir Dr\nfl=a.c\nfn=main\n3 10 2\n"))
    profdb.run("ingest", profdb.write("labelled", pprof.write(["n/count"], [
        ("main:3;f:7", [1], ("route", "/pay"))])))
    profdb.run("ingest", DATA / "llvm/ir.proftext", "--value", "wall=1s")
    profdb.query("INSERT INTO place_spans SELECT run_id, function_id, fid, place, 0, "
                 "(SELECT min(id) FROM spans) FROM blocks WHERE fid;",  # as --binary would
                 "UPDATE runs SET figures_seal = NULL;")
    profdb.run("set", "all", "*")
    dump(profdb)
    for table, columns in TABLES.items():
        found = rows(profdb, table)
        assert {(*row, "series", "date") for row in found} == {tuple(columns)}, table
        if table in ("functions", "spans"):  # each run has its own copy
            found = {row["id"] for row in found}
        assert [(len(found),)] == profdb.query(f"SELECT count(*) FROM {table};"), table


def test_refusals(dumped):
    dumped.write("file", "mine")
    dumped.refuses("dump", "file", saying="file")
    dumped.refuses("dump", "", saying="needs DIR", status=2)
    dumped.refuses("dump", "out", "--db", "missing.db", saying="missing.db")
    assert not (dumped.folder / "out").exists()


@pytest.mark.parametrize("lost", ["_state", "costs", "runs"])
def test_lost_files_are_written_again_and_pruned_detail_stays(dumped, lost):
    whole = {table: rows(dumped, table) for table in ("costs", "edges")}
    dumped.run("prune", "--keep-last", "0", "--detail-only")
    shutil.rmtree(dumped.folder / FOLDER / lost)
    assert dump(dumped)[2] == 0
    assert {table: rows(dumped, table) for table in whole} == whole
    assert dump(dumped) == (0, 0, 2)


def test_the_detail_of_an_earlier_revision_does_not_stay(dumped):
    ingest(dumped, "2026-03-02", 5, "--replace")
    dumped.run("prune", "--keep-last", "0", "--detail-only")
    dump(dumped)
    assert by_run(dumped, "edges", "count") == [("2026-03-01", 1)]


def test_a_rebuilt_warehouse_takes_the_place_of_runs_with_the_same_inputs(dumped):
    dumped.db.unlink()
    ingest(dumped, "2026-03-01", 1, "--time", "2026-04-01")
    ingest(dumped, "2026-03-02", 2)
    ingest(dumped, "2026-03-03", 3)
    assert "warning" not in dumped.run("dump", FOLDER).stderr
    assert sorted(row["count"] for row in rows(dumped, "edges")) == [1, 2, 3]
    dumped.db.unlink()
    ingest(dumped, "2026-03-02", 7)
    assert "for 1 of those added, another warehouse" in dumped.run("dump", FOLDER).stderr
    assert sorted(row["count"] for row in rows(dumped, "edges")) == [1, 2, 3, 7]


@pytest.mark.parametrize("place", ["-", "s3://bucket/fleet"])
def test_only_a_folder_is_dumped_into(dumped, place):
    dumped.refuses("dump", place, saying="a folder of a file system", status=2)


def test_any_series_that_ingest_takes_can_be_dumped(profdb):
    profdb.refuses("ingest", "-", "--series", "%" * 81, saying="limit of 80 bytes", status=2)
    for series in ("%" * 80, "x._COPYING_"):
        ingest(profdb, "a", 1, "--series", series)
    dump(profdb)
    assert {path.parent.parent.name for path in files(profdb, "runs/*/*/*")} == {
        "series=" + "%25" * 80, "series=x._COPYING%5F"}


def test_spark_views_name_every_column_of_ours(profdb):
    """Those that they lack are named at the top of their file."""
    profdb.run("ingest", profdb.write("p.folded", "main;f 1\n"))
    heading, *views = (ROOT / "queries/spark/views.sql").read_text().split(
        "CREATE OR REPLACE TEMPORARY VIEW ")
    assert len(views) == 7
    for view in views:
        listed = profdb.run("sql", "--format", "csv",
                            f"SELECT name FROM pragma_table_info('{view.split()[0]}')")
        columns = set(listed.stdout.split()[1:])
        assert columns and columns <= set(re.findall(r"\w+", heading + view))
