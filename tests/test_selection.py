"""The RUNS grammar, and files in place of runs."""
import pytest

from bolt import yaml_text


def profile(count):
    return f"1 main 10 1 work 0 0 {count}\n"


@pytest.fixture
def nights(profdb):
    """Series x86 has a to e, at noon on 1 to 5 March, but not ingested in that order."""
    for name in "caebd":
        day = "abcde".index(name) + 1
        profdb.run("ingest", "-", "--series", "x86", "--name", name,
                   "--build", f"v{(day + 1) // 2}", "--time", f"2026-03-0{day}T12:00:00Z",
                   "--tag", "branch=" + ("main" if day % 2 else "fix/leak"), stdin=profile(day))
    return profdb


@pytest.fixture
def two_series(nights):
    nights.run("ingest", "-", "--series", "arm", "--name", "a", "--time", "2026-03-09",
               stdin=profile(100))
    return nights


def total(profdb, *arguments, **options):
    return profdb.rows("top", *arguments, **options)[0]["self"]


@pytest.mark.parametrize("runs, names", [
    ("c", "c"), ("x86/c", "c"), ("*", "abcde"), ("[bd]", "bd"), ("x*/?", "abcde"),
    ("latest", "e"), ("latest~0", "e"), ("latest~4", "a"),
    ("b..d", "bcd"), ("..b", "ab"), ("d..", "de"), ("c..c", "c"),
    ("latest~2..latest~1", "cd"), ("latest~99..", "abcde"), ("b..latest~2", "bc"),
    ("2026-03-02..2026-03-03", "bc"), ("2026-02-01..2026-03-01", "a"),
    ("2026-03-02T12:00:01Z..2026-03-04T12:00:00Z", "cd"), ("..2026-03-02T12:30+01:00", "a"),
    ("build=v2", "cd"), ("build=v[13]", "abe"), ("branch=fix/leak", "bd"),
    ("x86/branch=fix/*", "bd"),
    ("e,a,e", "ae"), ("b..&branch=main", "ce"), ("a,build=v2&branch=main", "ac"),
])
def test_grammar(nights, runs, names):
    assert "".join(row["name"] for row in nights.rows("runs", runs)) == names


@pytest.mark.parametrize("runs", [
    "z", "latest~5", "d..b", "a..z", "arm/a", "branch=none", "a&b", "a,z", "@none", "2027-01-01..",
    "latest&branch=fix/leak"])
def test_no_match_is_an_error(nights, runs):
    nights.refuses("top", runs, saying="no run matches")


@pytest.mark.parametrize("command", ["rm", "top"])
@pytest.mark.parametrize("runs", ["", "*&", "&*", "a,", ",a", "a,,b"])
def test_an_empty_part_is_refused(nights, command, runs):
    nights.refuses(command, runs, saying="names no runs")
    assert len(nights.rows("runs")) == 5


def test_errors_point_the_way(nights):
    nights.refuses("top", "x86", saying="x86/latest")
    nights.refuses("top", "@none", saying="profdb set")
    nights.refuses("top", "perf.fdata", saying="nor is there such a file")
    nights.refuses("top", "./perf.fdata", saying=["./perf.fdata", "No such file"])


@pytest.mark.parametrize("runs", ["latest", "a", "*", "2026-03-01.."])
def test_several_series_are_never_mixed_by_accident(two_series, runs):
    two_series.refuses("top", runs, saying="arm, x86")


def test_ways_to_name_the_series(two_series):
    assert total(two_series, "arm/a") == 100
    assert total(two_series, "--series", "x86") == 5
    assert total(two_series, env={"PROFDB_SERIES": "arm"}) == 100
    assert total(two_series, "--series", "x86", env={"PROFDB_SERIES": "arm"}) == 5
    assert total(two_series, "arm/a", "--series", "x86") == 100
    assert total(two_series, "x86/*&latest") == 5
    assert total(two_series, "*/latest") == 105
    assert total(two_series, "b") == 2
    assert [row["series"] for row in two_series.rows("runs", "a")] == ["x86", "arm"]


def test_a_set_from_another_series_needs_no_prefix(two_series):
    two_series.run("set", "pinned", "arm/a")
    assert total(two_series, "@pinned", "--series", "x86") == 100


def test_runs_of_one_time_are_in_order_of_ingest(profdb):
    for count, name in enumerate("zya", 1):
        profdb.run("ingest", "-", "--name", name, "--time", "2026-03-01", stdin=profile(count))
    assert [row["name"] for row in profdb.rows("runs")] == ["z", "y", "a"]
    assert total(profdb) == 3


def test_files_need_no_warehouse_and_leave_none(profdb):
    for name, count in ("one.fdata", 1), ("a,b.fdata", 2), ("dir/x.fdata", 4), ("dir/y.fdata", 8):
        profdb.write(name, profile(count))
    before = sorted(profdb.folder.rglob("*"))
    for runs, expected in [("one.fdata", 1), ("./one.fdata", 1), ("a,b.fdata", 2), ("dir", 12),
                           ("dir/*.fdata", 12), (f"{profdb.folder}/one.fdata,dir/x.fdata", 5)]:
        assert total(profdb, runs) == expected
    assert total(profdb, "-", stdin=profile(7)) == 7
    assert sorted(profdb.folder.rglob("*")) == before


def test_a_stored_run_wins_over_a_file_of_its_name(nights):
    nights.write("c", profile(50))
    before = nights.db.read_bytes()
    assert [total(nights, runs) for runs in ("c", "./c", "c,./c")] == [3, 50, 53]
    assert nights.db.read_bytes() == before


def test_rm_and_set_take_no_files(nights):
    path = nights.write("one.fdata", profile(1))
    nights.refuses("rm", "one.fdata", saying="no run matches")
    nights.refuses("set", "s", "one.fdata", saying="no run matches")
    assert path.exists()


def test_a_directory_of_yaml_that_disagrees_is_ranked_but_not_exported(profdb):
    for number in (1, 2):
        profdb.write(f"in/{number}", yaml_text(
            [{"name": "f", "fid": 1, "hash": number, "exec": number, "nblocks": 1}]))
    assert [row["self"] for row in profdb.rows("top", "in", "--metric", "calls")] == [3]
    assert "not the hottest" in profdb.run("top", "in").stderr
    profdb.refuses("export", "in", saying="--on-conflict")


def test_a_file_may_join_one_series_in_changes(two_series):
    two_series.write("tonight", profile(7))
    two_series.refuses("changes", "*/*,./tonight", saying="several series")
    series = two_series.rows("runs")[0]["series"]
    assert two_series.run("changes", f"{series}/*,./tonight").stdout
