"""Python's profiles, recorded by the Python that runs the tests and checked against its pstats."""
import marshal
import pstats
import shutil
import struct
import subprocess
import sys

import pytest
from conftest import DATA

COSTS = """SELECT coalesce(f.file, '~'), coalesce(f.line, 0), f.symbol, c.self, c.inclusive
FROM function_costs c JOIN functions f ON f.id = c.function_id
WHERE c.metric = '{}' AND c.self IS NOT NULL;"""
F, G = ("/app/a.py", 1, "f"), ("/app/a.py", 5, "g")
SMALL = {F: (1, 1, 0.5, 2.0, {}), G: (2, 2**40, 1.5, 1.5, {F: (2, 2, 1.5, 1.5)})}


def record(profdb, name):
    folder = profdb.folder / f"checkout-{name}"
    folder.mkdir()
    program = shutil.copy(DATA / "pstats" / "app.py", folder)
    subprocess.run([sys.executable, "-m", "cProfile", "-o", profdb.folder / name, program, "1000"],
                   check=True)
    return profdb.folder / name


def costs(profdb, metric):
    return {row[:3]: row[3:] for row in profdb.query(COSTS.format(metric))}


def check_against_pstats(profdb, *paths):
    stats = {(file or "~", line, name): figures
             for (file, line, name), figures in pstats.Stats(*map(str, paths)).stats.items()}
    times, calls = costs(profdb, "time"), costs(profdb, "calls")
    assert times.keys() == stats.keys()
    for key, (_, count, own, inclusive, _) in stats.items():
        assert times[key] == pytest.approx((own * 1e9, inclusive * 1e9), abs=len(paths))
        assert calls[key] == (count, None)
    profdb.run("verify")


def test_every_function_equals_pstats(profdb):
    path = record(profdb, "run")
    profdb.run("ingest", path)
    check_against_pstats(profdb, path)
    callers = profdb.rows("show", "fib")["callers"]
    assert {row["function"]: row["calls"] for row in callers} == {"<module>": 3, "fib": 528}


def test_the_profile_module_gives_only_counts_of_callers(profdb):
    script = "import profile; profile.run('sorted(range(9), key=lambda n: -n)', 'run')"
    subprocess.run([sys.executable, "-c", script], cwd=profdb.folder, check=True)
    profdb.run("ingest", "run")
    check_against_pstats(profdb, profdb.folder / "run")
    assert [row["calls"] for row in profdb.rows("show", "<lambda>")["callers"]] == [9]


def test_files_add_up_as_in_pstats(profdb):
    paths = record(profdb, "one"), record(profdb, "two")
    profdb.run("ingest", *paths)
    check_against_pstats(profdb, *paths)


@pytest.mark.parametrize("version", [2, 3, 4])
def test_each_version_of_marshal(profdb, version):
    path = profdb.write("small", marshal.dumps(SMALL, version))
    profdb.run("ingest", path)
    check_against_pstats(profdb, path)


def test_python_2_shares_strings_by_a_table_of_its_own(profdb):
    def entry(file, name):
        return (struct.pack("<ci", b"(", 3) + file + struct.pack("<cici", b"i", 7, b"t", 1) + name
                + struct.pack("<cicicqcdcd", b"(", 5, b"i", 1, b"I", 4, b"g", 1, b"g", 1) + b"{0")
    first, again = b"t\4\0\0\0a.py", b"R\0\0\0\0"
    profdb.run("ingest", profdb.write("old", b"{" + entry(first, b"f") + entry(again, b"g") + b"0"))
    assert costs(profdb, "calls") == {("a.py", 7, "f"): (4, None), ("a.py", 7, "g"): (4, None)}


def test_runs_from_two_folders_overlap_fully(profdb):
    profdb.run("ingest", "--each", record(profdb, "one"), record(profdb, "two"))
    assert profdb.query("SELECT DISTINCT count(DISTINCT run) FROM function_costs c "
                        "JOIN functions f ON f.id = c.function_id GROUP BY stable_key;") == [(2,)]


@pytest.mark.parametrize("path, module", [
    ("/venv/lib/python3.12/site-packages/yaml/reader.py", "yaml/reader.py"),
    ("/usr/lib/python3/dist-packages/six.py", "six.py"),
    ("/usr/lib/python3.11/json/decoder.py", "json/decoder.py"),
    ("/build/17/shop/__init__.py", "shop/__init__.py"),
    ("C:\\build\\cart.py", "cart.py"),
    ("<frozen os>", "<frozen os>"),
    ("~", None)])
def test_a_module_does_not_depend_on_where_it_is_installed(profdb, path, module):
    profdb.run("ingest", profdb.write("one", marshal.dumps({(path, 1, "f"): SMALL[F]})))
    assert profdb.query("SELECT module FROM functions;") == [(module,)]


def test_a_planted_slowdown_is_blamed_on_its_function(profdb):
    profdb.run("ingest", "--each", *sorted((DATA / "pstats").glob("*.pstats")))
    profdb.run("diff", "base*", "again*", "--fail")
    rows = profdb.rows("diff", "base*", "slow*", "--fail", status=3)["functions"]
    assert [row["function"] for row in rows if row["verdict"] == "regressed"] == ["größe"]


def test_every_cut_is_refused_with_its_place(profdb):
    whole = marshal.dumps(SMALL)
    for size in range(1, len(whole), 3):
        profdb.refuses("ingest", "--from", "pstats", "-", stdin=whole[:size],
                       saying=["byte ", "cut short"])
    assert not profdb.db.exists()


@pytest.mark.parametrize("content, cause", [
    (marshal.dumps(SMALL) * 2, "the end of the file"),
    (marshal.dumps({F: (1, -2, 0.5, 0.5, {})}), "two counts and two times"),
    (marshal.dumps({F: (1, 1, float("nan"), 0.5, {})}), "two counts and two times"),
    (marshal.dumps({F: (1, 1, 0.5, 0.5, [])}), "a number, string, tuple or dictionary"),
    (marshal.dumps({F: (1, 1, 0.5, 0.5, {G: (1, 1)})}), "a tuple of 4 items"),
    (marshal.dumps({("a.py", "b", "f"): SMALL[F]}), "file, line and name"),
    (marshal.dumps({("profile", 0, record.__code__): SMALL[F]}), "python -m cProfile"),
    (b"\xfb)\3z\1ar\0\0\0\0", "a reference to an earlier"),
    (b"\xfb)\3z\1ar\7\0\0\0", "a reference to an earlier")], ids=range(9))
def test_damage_is_refused_with_its_place(profdb, content, cause):
    profdb.refuses("ingest", profdb.write("bad", content), saying=["bad: byte ", cause])
    assert not profdb.db.exists()


def test_a_profile_without_functions_is_refused_as_empty(profdb):
    profdb.refuses("ingest", profdb.write("none", marshal.dumps({})), saying="--allow-empty")


def test_modules_are_the_same_on_windows(profdb):
    files = {r"C:\Python311\Lib\json\decoder.py": "json/decoder.py",
             r"C:\env\Lib\site-packages\yaml\nodes.py": "yaml/nodes.py",
             r"D:\app\shop\__init__.py": "shop/__init__.py"}
    path = profdb.write("run", marshal.dumps({(file, 1, "f"): SMALL[F] for file in files}, 2))
    profdb.run("ingest", path)
    assert dict(profdb.query("SELECT file, module FROM functions")) == files


@pytest.mark.parametrize("was_stored_by_version_2", [False, True])
def test_the_total_has_the_time_of_a_function_that_was_not_saved(profdb, was_stored_by_version_2):
    profdb.run("ingest", profdb.write("lost", marshal.dumps({**SMALL, F: (1, 1, 0.5, 8.0, {})})))
    if was_stored_by_version_2:
        profdb.query("UPDATE totals SET total = total - unattributed, unattributed = 0;")
        profdb.turn_into_version_2()
    assert [row["inclusive_pct"] for row in profdb.rows("top")] == [18.75, 100]
    assert profdb.rows("runs")[0]["total"] == 8 * 10**9
    assert profdb.rows("verify") == []


def figures(profdb, entries):
    rows = profdb.rows("top", profdb.write("in.pstats", marshal.dumps(entries)))
    return {row["function"]: (row["self"], row["inclusive"], row["calls"]) for row in rows}


def test_the_lines_of_pythons_sampler_are_one_function(profdb):
    main, one, two, deep, deeper = [("a.py", line, name) for line, name in enumerate(
        ["main", "f", "f", "r", "r"], 1)]
    assert figures(profdb, {
        main: (0, 9, 0.0, 9.0, {}), one: (2, 2, 2.0, 2.0, {main: 2}),
        two: (3, 3, 3.0, 3.0, {main: 3}), deep: (0, 4, 0.0, 4.0, {main: 4}),
        deeper: (4, 4, 4.0, 4.0, {deep: 4}), ("__sampled__",): True}) == {
        "main": (0, 9e9, None), "f": (5e9, 5e9, None), "r": (4e9, None, None)}
    assert [row["self"] for row in profdb.rows("top", "./in.pstats", "--by", "line")] == [
        4e9, 3e9, 2e9]


def test_pyinstrument_knows_no_calls(profdb):
    main, leaf = ("a.py", 1, "main"), ("a.py", 5, "f")
    assert figures(profdb, {main: (-1, -1, 1.0, 3.0, {}),
                            leaf: (-1, -1, 2.0, 2.0, {main: (-1, -1, 2.0, 2.0)})}) == {
        "main": (1e9, 3e9, None), "f": (2e9, 2e9, None)}
