"""The tree command, and the depth of trees in each form that has one."""
import pytest

from conftest import DATA

LIMIT = 10000

# (depth, name, self samples), top down
SMALL = [(0, "main", 1), (1, "parse", 10), (2, "hash", 20), (1, "walk", 4), (2, "walk", 5),
         (3, "hash", 60)]


def with_inclusive(nodes):
    below = [0] * (len(nodes) + 1)
    found = []
    for depth, name, own in reversed(nodes):
        inclusive, below[depth + 1] = own + below[depth + 1], 0
        below[depth] += inclusive
        found.append((depth, name, own, inclusive))
    return found[::-1]


def nest(nodes, members):
    """JSON, written without recursion."""
    parts, previous = [], -1
    for depth, *node in with_inclusive(nodes):
        parts.append("]}" * (previous + 1 - depth) + ("," if depth <= previous else ""))
        parts.append(f'{{{members(*node)}, "children": [')
        previous = depth
    return "".join(parts) + "]}" * (previous + 1)


def total(nodes):
    return sum(own for _, _, own in nodes)


def ghc_text(nodes):
    return ("Time and Allocation Profiling Report\n"
            f"total time  = 0 secs ({total(nodes)} ticks @ 1000 us, 1 processor)\n"
            "total alloc = 0 bytes\n"
            "COST CENTRE MODULE no. entries %time %alloc %time %alloc ticks bytes\n" +
            "".join(f"{' ' * depth}{name} Main 1 2 0.0 0.0 0.0 0.0 {own} 0\n"
                    for depth, name, own in nodes))


def ghc_json(nodes):
    ids = {name: number for number, (_, name, _) in enumerate(nodes)}
    centres = ",".join(f'{{"id": {number}, "label": "{name}"}}' for name, number in ids.items())
    tree = nest(nodes, lambda name, own, _:
                f'"id": {ids[name]}, "entries": 2, "alloc": 0, "ticks": {own}')
    return (f'{{"total_ticks": {total(nodes)}, "tick_interval": 1000, "total_alloc": 0, '
            f'"cost_centres": [{centres}], "profile": {tree}}}\n')


def truffle_text(nodes):
    def margin(depth):
        return (f" (↳{depth - depth % 128})" if depth >= 128 else "") + " " * (depth % 128)

    rule = "-" * 40 + "\n"
    return (f"Sampling Call Tree. Recorded {total(nodes)} samples with period 1ms.\n{rule}"
            f" Name || Total Time || Self Time || Location\n{rule}" +
            "".join(f"{margin(depth)} {name} || {inclusive}ms 0.0% || {own}ms 0.0% || a.py~1:0-9\n"
                    for depth, name, own, inclusive in with_inclusive(nodes)) + rule)


def truffle_json(nodes):
    tree = nest(nodes, lambda name, own, inclusive:
                f'"root_name": "{name}", "self_hit_count": {own}, "hit_count": {inclusive}')
    return (f'{{"contexts": [{{"period": 1, "sample_count": {total(nodes)}, "profile": '
            f'[{{"thread": "main", "samples": [{tree}]}}]}}], "tool": "cpusampler"}}\n')


each_form = pytest.mark.parametrize("form", [ghc_text, ghc_json, truffle_text, truffle_json])


def chain(length):
    return [(depth, f"f{depth}", 1) for depth in range(length)]


def tree(profdb, *options):
    """(depth, function, inclusive milliseconds) of each row."""
    return [(row["depth"], row["function"], row["inclusive"] // 10 ** 6)
            for row in profdb.rows("tree", *options)]


@pytest.fixture
def small(profdb):
    profdb.run("ingest", profdb.write("small", ghc_text(SMALL)))
    return profdb


@each_form
def test_tree_lists_the_costliest_child_first(profdb, form):
    profdb.run("ingest", profdb.write("small", form(SMALL)))
    assert tree(profdb) == [(0, "main", 100), (1, "walk", 69), (2, "walk", 65), (3, "hash", 60),
                            (1, "parse", 30), (2, "hash", 20)]
    assert [row["self_pct"] for row in profdb.rows("tree")] == [1, 4, 5, 60, 10, 20]
    assert {row["function"]: row["inclusive_pct"] for row in profdb.rows("top")} == {
        "main": 100, "walk": 69, "hash": 80, "parse": 30}


@pytest.mark.parametrize("options, rows", [
    ("--depth 2", [(0, "main", 100), (1, "walk", 69), (1, "parse", 30)]),
    ("--min-pct 65", [(0, "main", 100), (1, "walk", 69), (2, "walk", 65)]),
    ("--focus hash", [(0, "hash", 80)]),
    ("--focus wal*", [(0, "walk", 69), (1, "walk", 65), (2, "hash", 60)]),
    ("--inverted --depth 2", [(0, "hash", 80), (1, "walk", 60), (1, "parse", 20), (0, "parse", 10),
                              (1, "main", 10), (0, "walk", 9), (1, "walk", 5), (1, "main", 4),
                              (0, "main", 1)]),
    ("--inverted --min-pct 50", [(0, "hash", 80), (1, "walk", 60), (2, "walk", 60),
                                 (3, "main", 60)]),
    ("--inverted --focus walk", [(0, "walk", 69), (1, "main", 69)]),
    ("-n 1", [(0, "main", 100)]),
])
def test_options(small, options, rows):
    assert tree(small, *options.split()) == rows


def test_table_indents_and_says_what_it_left_out(small):
    assert small.run("tree", "--min-pct", 66).stdout.splitlines() == [
        "inclusive   incl%     self  self%  calls  function",
        "   100 ms  100.0%  1.00 ms   1.0%      2  main",
        "  69.0 ms   69.0%  4.00 ms   4.0%      2    walk",
        "Left out: 2 under 66% of the total. --min-pct 0 shows all."]


def test_runs_are_added_up(small):
    small.run("ingest", small.write("other", ghc_text([(0, "main", 0), (1, "parse", 50)])))
    assert tree(small, "small,other", "--depth", 2) == [
        (0, "main", 150), (1, "parse", 80), (1, "walk", 69)]


def test_threads_are_added_up(profdb):
    path = DATA / "runtimes/truffle/odd/threads.stdout.json.txt"
    rows = profdb.rows("tree", path, "--focus", "crunch", "--metric", "samples")
    assert [(row["function"], row["self"], row["calls"]) for row in rows] == [("crunch", 976, None)]


def test_namesakes_are_told_apart(profdb):
    path = DATA / "runtimes/truffle/base.sampler.json"
    shown = profdb.run("tree", path).stdout
    assert "__init__ (orbit_base.py:33)" in shown and "__init__ (orbit_base.py:39)" in shown
    assert {row["line"] for row in profdb.rows("tree", path, "--focus", "__init__")} == {33, 39}
    assert " CAF (Main)\n" in profdb.run("tree", DATA / "runtimes/ghc/base.ticks.prof").stdout


@pytest.mark.parametrize("name", ["jruby/base.json", "swipl/base-9.2.9.json",
                                  "truffle/threads.histogram.txt"])
def test_format_without_a_tree_points_to_show(profdb, name):
    profdb.refuses("tree", DATA / "runtimes" / name, saying=["no call tree", "profdb show"])


def test_wrong_requests(small):
    small.refuses("tree", "--focus", "hush", saying="hash")
    small.refuses("tree", "--metric", "calls", saying="calls do not add up")
    small.refuses("tree", "--depth", "-1", status=2, saying="--depth")


@each_form
@pytest.mark.parametrize("length", [5000, LIMIT])
def test_deep_tree(profdb, form, length):
    profdb.run("ingest", profdb.write("deep", form(chain(length))))
    assert tree(profdb) == [(depth, f"f{depth}", length - depth) for depth in range(length)]
    assert f"[{length - 1}] f{length - 1}\n" in profdb.run("tree", "--min-pct", 0).stdout
    # Unpruned, this would have length^2 / 2 nodes.
    assert f"Left out: {length} " in profdb.run("tree", "--inverted").stdout


@each_form
@pytest.mark.parametrize("length", [LIMIT + 1, LIMIT + 100])
def test_tree_past_the_limit_is_refused(profdb, form, length):
    profdb.refuses("ingest", profdb.write("deep", form(chain(length))),
                   saying=["deep: line ", f"limit of {LIMIT} frames"])


def test_row_without_a_parent_is_refused(profdb):
    orphan = ghc_text([(0, "main", 1), (1, "work", 1), (3, "lost", 1)])
    profdb.refuses("ingest", profdb.write("orphan", orphan), saying=["line 7", "parent"])


def test_vast_inverted_tree_ends_early_and_says_so(profdb):
    profdb.run("ingest", profdb.write("deep", ghc_text([*chain(2100), (2100, "leaf", 9)])))
    result = profdb.run("tree", "--inverted", "--format", "csv", "-n", 200)
    assert "ends after 128 levels" in result.stderr
    assert max(int(line.split(",")[0]) for line in result.stdout.splitlines()[1:]) == 127
    assert tree(profdb, "--inverted", "--depth", 130, "-n", 130)[-1][0] == 129


@pytest.mark.parametrize("depth", [1, 2, 3])
@pytest.mark.parametrize("runs", ["one", "one,two"])
def test_depth_gives_the_top_of_the_whole_tree(profdb, runs, depth):
    profdb.run("ingest", profdb.write("one", "a;b;c;d 5\ne;b;c 7\na;f 2\ng 1\ne 3\n"))
    profdb.run("ingest", profdb.write("two", "g;c;d;b 4\na;b 9\n"))
    top = [row for row in profdb.rows("tree", runs) if row["depth"] < depth]
    assert profdb.rows("tree", runs, "--depth", depth) == top
