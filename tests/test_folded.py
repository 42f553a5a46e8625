"""Folded stacks as samplers and scripts write them."""
import pytest

AUSTIN = "# austin: 3.6.0\n# interval: 100\n# mode: {}\n\n{}\n# duration: 450\n".format


def selves(profdb, text, *options):
    rows = profdb.rows("top", "-", *options, stdin=text)
    return sorted((row["function"], row["self"]) for row in rows if row["self"])


def totals(profdb, text):
    profdb.run("ingest", "-", stdin=text)
    return profdb.query("SELECT metric, unit, total FROM totals JOIN metrics ON name = metric "
                        "WHERE metric <> 'samples' ORDER BY 1")


def test_comments_are_no_stacks(profdb):
    text = "# interval: 100\n# mode: wall\n#\n#pid 7\nmain;grind 3\n#<Class:Job>;run 2\n# a;b 4\n"
    assert selves(profdb, text) == [("grind", 3), ("run", 2)]


@pytest.mark.parametrize("mode, figures, expected", [
    ("cpu", ["300", "100"], [("cpu_us", "microseconds", 400)]),
    ("wall", ["300", "100"], [("wall_us", "microseconds", 400)]),
    ("memory", ["4096", "-1024"], [("alloc", "bytes", 4096)]),
    ("full", ["300,0,4096", "100,1,-8"],
     [("alloc", "bytes", 4096), ("wall_us", "microseconds", 400)])])
def test_austins_mode_gives_the_unit(profdb, mode, figures, expected):
    stacks = "P1;T0:7;job.py:main:4;job.py:fit:9 {}\nP2;T8;job.py:main:5 {}\n".format(*figures)
    assert totals(profdb, AUSTIN(mode, stacks)) == expected
    assert profdb.query("SELECT symbol FROM functions ORDER BY 1") == [("fit",), ("main",)]


def test_austins_sample_of_a_thread_without_frames(profdb):
    text = AUSTIN("wall", "P1;T7 5\nP1;T8;a.py:f:1 9\n")
    assert selves(profdb, text) == [("[unknown]", 5), ("f", 9)]
    assert selves(profdb, text, "--label", "thread=P1;T8") == [("f", 9)]


def test_a_sample_without_a_frame_counts(profdb):
    assert selves(profdb, " 2\nmain;work 9\n 1\n") == [("[unknown]", 3), ("work", 9)]


@pytest.mark.parametrize("first, second, metric, costs", [
    ("3.5", "1.25", "millionths", [3500000, 1250000]),
    ("3", "1.", "millionths", [3000000, 1000000]),
    ("0.0000003", "1e-07", "trillionths", [300000, 100000]),
    ("3e+15", "1000000000000.75", "units", [3 * 10**15, 10**12 + 1])])
def test_counts_with_decimals(profdb, first, second, metric, costs):
    text = f"main;a {first}\nmain;b {second}\n"
    assert selves(profdb, text) == list(zip("ab", costs))
    assert totals(profdb, text) == [(metric, "count", sum(costs))]


def test_scaled_counts_are_never_compared_with_whole_ones(profdb):
    files = profdb.write("whole", "main;a 4\n"), profdb.write("decimal", "main;a 3.5\n")
    profdb.refuses("diff", *files, saying="millionths")
    profdb.refuses("diff", *files, "--metric", "samples")
    profdb.refuses("ingest", "--name", "both", *files, saying="millionths")


def test_a_name_may_end_in_a_number(profdb):
    assert selves(profdb, "main;worker 2 30\nmain;wait 8\n") == [("wait", 8), ("worker 2", 30)]
    assert selves(profdb, "main;worker 2; 30\n") == [("worker 2", 30)]


@pytest.mark.parametrize("frame", ["{} (job.py:{})", "{} - job.py:{}", "job.py:{}:{}"])
def test_a_line_is_no_part_of_a_function(profdb, frame):
    text = "".join(f"{frame.format('run', 10)};{frame.format('work', line)} {count}\n"
                   for line, count in [(21, 30), (22, 25)])
    assert selves(profdb, text) == [("work", 55)]
    assert selves(profdb, text, "--by", "line") == [("job.py:21", 30), ("job.py:22", 25)]
    moved = profdb.write("new", text.replace(":2", ":3"))
    assert profdb.rows("diff", profdb.write("old", text), moved)["summary"]["overlap_pct"] == 100


def test_a_method_is_one_function_in_every_tier(profdb):
    text = "".join(f"run_[j];Map.get_[{tier}] 5\n" for tier in "ji01")
    assert selves(profdb, text) == [("Map.get", 20)]


@pytest.mark.parametrize("text, cause", [
    ("# diff\nmain;parse 10 14\nmain;write 7 0\n", "line 2: every stack has two counts"),
    ("main;parse 1.5 2.5\n", "line 1: every stack has two counts"),
    ("a;b 1\na;c -2\n", "line 2: a folded stack must end"),
    ("a;b 1\na;c 1,234\n", "line 2: a folded stack must end"),
    ("a;b 1\n17\n", "line 2: a folded stack must end"),
    ("a;b 1e+30\n", "overflow"),
    (AUSTIN("full", "P1;T1;a.py:f:1 3\n"), "line 5: in Austin's full mode"),
    (AUSTIN("gpu", ""), "line 3: Austin's mode"),
    (AUSTIN("cpu", "P1;T1 3\n") + AUSTIN("wall", ""), "line 10: the stacks before")])
def test_a_fault_is_refused_with_its_line(profdb, text, cause):
    profdb.refuses("ingest", "-", stdin=text, saying=cause)
    assert not profdb.db.exists()


@pytest.mark.parametrize("text, expected", [
    ("main 3\r\n\r\nidle 4\r\n", [("idle", 4), ("main", 3)]),
    ("# flat\nrun(int, char) const 3\nmap<a, b>::at 4\n",
     [("map<a, b>::at", 4), ("run(int, char) const", 3)]),
    ("<module> (job.py:3) 7\n", [("<module>", 7)])])
def test_stacks_of_one_frame_are_recognized(profdb, text, expected):
    assert selves(profdb, text) == expected


@pytest.mark.parametrize("log", [
    "error 404\nerror 500\n", "1 10\n2 20\n", "passed: 3\nfailed: 4\n", "12:00 3\n12:05 4\n",
    "main 3\nidle 4\nexit status 1\n", "main 3\nidle 4\ndone\n"])
def test_other_lines_that_end_in_a_number_are_not(profdb, log):
    profdb.refuses("top", "-", stdin=log, saying="not a profile")
