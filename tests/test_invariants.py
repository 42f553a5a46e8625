"""One question, one answer: every way of asking gives the same figure, in every format.

`top` has a row for each function of a run. Over several runs it has one row for the functions of
one stable key and file, unless some run has two of them. `show` and merged_costs give its figures.
`history`, `diff` and deltas go by stable key: self costs add up, and a stack counts once in an
inclusive cost.
"""
import json
import re
import shutil
from collections import Counter, defaultdict

import pytest

from conftest import DATA, Profdb
from server import Server, needs_server
from test_harnesses import EACH_HARNESS
from test_sql_functions import LIBRARY, loads_library

# Each is stored twice, as the runs a and b.
RECORDINGS = {
    "boltcg": "native/boltcg/base.dot",
    "callgrind": "native/callgrind/base.callgrind.zst",
    "dhat": "heap/dhat.out",
    "fdata": "odd/fdata-mispredictions/in/a.fdata",
    "firefox": "firefox/gecko.json.gz",
    "folded": "native/perf/base.folded",
    "ghc": "runtimes/ghc/calls.ticks.prof",
    "gprof": "gprof/full.txt",
    "heaptrack": "heap/heaptrack.txt",
    "jfr": "jfr/jdk17.jfr.gz",
    "jruby": "runtimes/jruby/base.json",
    "llvm-instr": "llvm/ir.proftext",
    "llvm-sample": "llvm/lines.prof",
    "massif": "heap/massif.out",
    "perf": "native/perf/base.g.txt.zst",
    "pprof": "native/pprof/base.cpu.pb.gz",
    "pstats": "pstats/base-1.pstats",
    "speedscope": "web/py-spy.json",
    "swipl": "runtimes/swipl/base-9.0.4.json",
    "trace-event": "web/clang.json",
    "truffle-log": "runtimes/truffle/base.details.log",
    "truffle-sampler": "runtimes/truffle/base.sampler.json",
    "truffle-tracer": "runtimes/truffle/tiny.tracer.json",
    "v8": "web/app.cpuprofile",
    "yaml": "odd/yaml-plain/in/a.yaml",
}


def split_with_calls(part):
    return ("# callgrind format\nevents: Ir\nfl=a.c\n"
            f"fn=main\n1 100\ncfn=work\ncalls=1 2\n1 {300 + part}\n"
            f"fn=work\n2 300\ncfn=work.part.0\ncalls=1 3\n2 {part}\n"
            f"fn=work.part.0\n3 {part}\n")


# The runs a and b of programs in which several functions have one stable name.
NAMESAKES = {
    "split": ("main 100\nmain;work 900\n",
              "main 100\nmain;work 300\nmain;work;work.part.0 600\n"),
    "split-without-stacks": (split_with_calls(600), split_with_calls(700)),
    "thinlto": ("main 100\nmain;other 500\nmain;work.llvm.111 600\n",
                "main 100\nmain;other 500\nmain;work.llvm.222 600\n"),
}

CASES = [*RECORDINGS, *NAMESAKES]
RUNS = ("a", "b")
BOTH = "@both"
COSTS = ("self", "inclusive")
FIGURES = ("self", "self_pct", "inclusive", "inclusive_pct")
PLAIN_DIFF = ("--all", "--normalize", "none")
DETAIL_VIEWS = ("call_graph", "hot_blocks", "hot_edges", "line_costs", "merged_blocks",
                "merged_edges")


class Case:
    """A warehouse with the runs a and b, the set of both, and a copy in which they are archived."""

    def __init__(self, name, folder):
        self.name = name
        self.profdb = Profdb(folder)
        self.answers = {}
        contents = NAMESAKES.get(name) or [(DATA / RECORDINGS[name]).read_bytes()] * 2
        self.profdb.run("ingest", "--each", *(self.profdb.write(f"files/{run}", content)
                                              for run, content in zip(RUNS, contents)))

        self.archived = Profdb(folder / "archived")
        self.archived.folder.mkdir()
        shutil.copy(self.profdb.db, self.archived.db)
        assert len(self.archived.rows("archive", "--keep-last", "0")) == len(RUNS)
        for warehouse in self.profdb, self.archived:
            warehouse.run("set", "both", "a,b")

        self.metric = self.ask("runs")[0]["metric"]
        self.combine = {row["name"]: row["combine"] for row in self.sql(
            "SELECT name, combine FROM metrics WHERE name IN (SELECT metric FROM totals)")}
        self.functions = {identity(row): row for row in self.sql("SELECT * FROM functions")}
        self.has_tree = bool(self.sql("SELECT 1 FROM frames LIMIT 1"))

    def ask(self, *arguments):
        if arguments not in self.answers:
            self.answers[arguments] = self.profdb.rows(*arguments)
        return self.answers[arguments]

    def sql(self, text):
        return self.ask("sql", text)

    def top(self, runs, metric=None):
        rows = self.ask("top", runs, "--metric", metric or self.metric)
        assert rows
        return rows

    def total(self, run):
        return self.ask("runs", run)[0]["total"]

    def key(self, row):
        return self.functions[identity(row)]["stable_key"]

    def name_of(self, key):
        return next(row["stable_name"] for row in self.functions.values()
                    if row["stable_key"] == key)

    def by_key(self, run):
        groups = defaultdict(list)
        for row in self.top(run):
            groups[self.key(row)].append(row)
        return groups

    def to_follow(self):
        """Stable keys that a name selects: the two costliest, and two with several functions."""
        groups = self.by_key("b")
        owners = Counter(name for name, _ in {
            (row["stable_name"], row["stable_key"]) for row in self.functions.values()})
        keys = [key for key in groups if owners[self.name_of(key)] == 1]
        assert keys
        shared = sorted((key for key in keys if len(groups[key]) > 1),
                        key=lambda key: -sum(row["inclusive"] or 0 for row in groups[key]))
        return {key: groups[key][0]["symbol"] for key in keys[:2] + shared[:2]}


def identity(row):
    return row["symbol"], row["module"], row["file"], row["line"]


def figures(rows, *columns):
    """The rows in no order, with shares rounded."""
    return Counter(tuple(round(row[column], 6) if isinstance(row[column], float) else row[column]
                         for column in columns) for row in rows)


def added(rows, column):
    known = [row[column] for row in rows if row[column] is not None]
    return sum(known) if known else None


def once_for_each_stack(tree, key):
    """The inclusive cost of each key: that of its nodes which have no ancestor with that key."""
    costs, stack = Counter(), []
    for node in tree:
        del stack[node["depth"]:]
        if key(node) not in stack:
            costs[key(node)] += node["inclusive"]
        stack.append(key(node))
    return costs


def check_inclusive(case, run, key, value):
    rows = case.by_key(run)[key]
    if len(rows) == 1:
        assert value == rows[0]["inclusive"]
    elif case.has_tree:
        assert value == once_for_each_stack(case.ask("tree", run), case.key)[key]
    elif value is not None:
        assert max(row["inclusive"] for row in rows) <= value
        assert value <= min(added(rows, "inclusive"), case.total(run))


def self_by_identity(rows):
    costs = Counter()
    for row in rows:
        costs[identity(row)] += row["self"]
    return +costs


def self_by_stable_name(case, run):
    return Counter((case.name_of(key), added(rows, "self"))
                   for key, rows in case.by_key(run).items() if added(rows, "self"))


def function_costs_and_ranking_give_tops_figures(case):
    for view in "function_costs", "ranking":
        rows = case.sql(f"SELECT * FROM {view} WHERE run = 'b'")
        for metric in case.combine:
            columns = ("function", "symbol", "module", *FIGURES)
            assert figures([row for row in rows if row["metric"] == metric], *columns) == \
                figures(case.top("b", metric), *columns)


def ranking_has_tops_order(case):
    rows = case.sql(f"SELECT * FROM ranking WHERE run = 'b' AND metric = '{case.metric}' "
                    "ORDER BY rank")
    assert [row["self"] for row in rows] == [row["self"] for row in case.top("b")]


def top_adds_up_runs_by_stable_key_and_file(case):
    groups = defaultdict(list)
    for run in RUNS:
        seen = Counter()  # functions that differ only in their columns look alike in top
        for row in case.top(run):
            seen[identity(row)] += 1
            groups[case.key(row), row["file"]].append(
                {**row, "run": run, "id": (identity(row), seen[identity(row)])})
    expected = []
    for rows in groups.values():
        apart = len({row["run"] for row in rows}) < len(rows)
        functions = defaultdict(list)
        for row in rows:
            functions[row["id"] if apart else None].append(row)
        expected += [{cost: added(same, cost) for cost in COSTS} for same in functions.values()]
    assert figures(case.top(BOTH), *COSTS) == figures(expected, *COSTS)


def merged_costs_gives_tops_figures(case):
    rows = case.sql("SELECT * FROM merged_costs WHERE run_set = 'both'")
    for metric in case.combine:
        assert figures([row for row in rows if row["metric"] == metric], "symbol", *COSTS) == \
            figures(case.top(BOTH, metric), "symbol", *COSTS)


def show_gives_tops_figures(case):
    for runs in "b", BOTH:
        symbols = Counter(row["symbol"] for row in case.top(runs))
        rows = [row for row in case.top(runs) if symbols[row["symbol"]] == 1][:3]
        assert rows
        for row in rows:
            shown = [costs for costs in case.ask("show", row["symbol"], runs)["costs"]
                     if costs["metric"] == case.metric]
            assert figures(shown, *FIGURES) == figures([row], *FIGURES)


def history_gives_the_costs_of_a_stable_key(case):
    for key, symbol in case.to_follow().items():
        rows = case.ask("history", symbol)
        assert tuple(row["run"] for row in rows) == RUNS
        for row in rows:
            assert row["self"] == added(case.by_key(row["run"])[key], "self")
            check_inclusive(case, row["run"], key, row["inclusive"])
            for cost in COSTS:
                if row[cost] is not None:
                    assert row[f"{cost}_pct"] == pytest.approx(
                        100 * row[cost] / case.total(row["run"]))


def diff_and_deltas_give_the_self_cost_of_a_stable_key(case):
    deltas = case.sql("SELECT * FROM deltas WHERE base_run = 'a' AND new_run = 'b' "
                      f"AND metric = '{case.metric}'")
    for rows in deltas, case.ask("diff", *RUNS, *PLAIN_DIFF)["functions"]:
        for run, column in zip(RUNS, ("base_value", "new_value")):
            assert figures([row for row in rows if row[column]], "function", column) == \
                self_by_stable_name(case, run)


def diff_gives_the_inclusive_cost_of_a_stable_key(case):
    if added(case.top("b"), "inclusive") is None:
        case.profdb.refuses("diff", *RUNS, "--inclusive", saying="inclusive")
        return
    rows = case.ask("diff", *RUNS, "--inclusive", *PLAIN_DIFF)["functions"]
    for key in case.to_follow():
        row = next((row for row in rows if row["function"] == case.name_of(key)), {})
        check_inclusive(case, "a", key, row.get("base_value"))
        check_inclusive(case, "b", key, row.get("new_value"))


def tree_adds_up_to_top(case):
    if not case.has_tree:
        case.profdb.refuses("tree", "b", saying="tree")
        return
    for runs in "b", BOTH:
        tree, top = case.ask("tree", runs), case.top(runs)
        assert self_by_identity(tree) == self_by_identity(top)
        inclusive, alike = once_for_each_stack(tree, identity), Counter(map(identity, top))
        for row in top:
            assert alike[identity(row)] > 1 or inclusive[identity(row)] == row["inclusive"]


def rows_of(table):
    return [dict(zip(table["columns"], row)) for row in table["rows"]]


def page_table(page, part, name):
    return rows_of(next(each for each in page if each["name"] == part)["content"][name])


def page_of(case, *arguments):
    html = case.profdb.run("report", *arguments, "-o", "-").stdout
    return json.loads(re.search(r'<script id="data"[^>]*>(.*?)</script>', html, re.S)[1])


def the_page_gives_tops_figures(case):
    for runs in "b", BOTH:
        page = page_of(case, runs)
        names = {row["id"]: row["name"] for row in page_table(page, "names", "names")}
        top = [row for row in case.top(runs) if row["self"] or row["inclusive"]]
        for table in ("functions", "ranking"), ("function", "costs"):
            rows = [{**row, "function": names[row["id"]]} for row in page_table(page, *table)
                    if row["self"] or row["inclusive"]]
            assert figures(rows, "function", *COSTS) == figures(top, "function", *COSTS)


def the_suites_page_gives_the_figures_of_diff_and_runs(case):
    page, diff = page_of(case, "*/b", "--base", "*/a"), case.ask("diff", "*/a", "*/b")
    for row, expected in zip(page_table(page, "verdicts", "series"), diff["series"], strict=True):
        assert row == pytest.approx({key: expected[key] for key in row}, rel=1e-5)
    line, = page_table(page, "suite", "suite")
    assert line["totals"] == [case.total(run) for run in RUNS]
    own = next(each["content"] for each in page if each["name"] == "comparison")
    assert own["summary"]["headline"] == diff["series"][0]["headline"]


def the_served_history_gives_the_figures_of_history(case):
    server = Server(case.profdb)
    try:
        part, runs = server.json("/part/history", runs="b"), server.json("/runs")["runs"]
    finally:
        server.stop()
    assert runs == case.ask("runs")
    keys = {row["id"]: row["stable_key"] for row in case.sql("SELECT * FROM functions")}
    assert len({keys[holder] for holder in part["holders"]}) == len(part["holders"]) > 0
    for holder in part["holders"]:
        assert part["trends"][str(holder)] == [
            added(case.by_key(run)[keys[holder]], "self") or 0 for run in RUNS]


def the_sql_functions_give_the_commands_rows(case):
    symbol = next(iter(case.to_follow().values()))
    quoted = symbol.replace("'", "''")
    options = json.dumps({"all": True, "normalize": "none"})
    assert case.sql(f"SELECT * FROM profdb_top('{BOTH}')") == case.top(BOTH)
    assert case.sql(f"SELECT * FROM profdb_history('{quoted}', 'a,b')") == \
        case.ask("history", symbol)
    assert case.sql(f"SELECT * FROM profdb_diff('a', 'b', '{options}')") == \
        case.ask("diff", *RUNS, *PLAIN_DIFF)["functions"]
    if case.has_tree:
        assert case.sql(f"SELECT * FROM profdb_tree('{BOTH}')") == case.ask("tree", BOTH)


def no_inclusive_cost_is_above_the_total(case):
    rows = [*case.top(BOTH), *(row for metric in case.combine for row in case.top("b", metric))]
    for symbol in case.to_follow().values():
        rows += case.ask("history", symbol)
    if case.has_tree:
        rows += case.ask("tree", "b")
    assert max(row["inclusive_pct"] or 0 for row in rows) <= 100


def a_maximum_has_no_share(case):
    for metric, combine in case.combine.items():
        rows = case.top("b", metric)
        if combine != "max":
            assert all(row["self_pct"] is not None for row in rows if row["self"])
            continue
        symbol = rows[0]["symbol"]
        rows = [*rows, *case.top(BOTH, metric), *case.ask("history", symbol, "--metric", metric),
                *(row for row in case.ask("show", symbol, "b")["costs"] if row["metric"] == metric)]
        assert {row[f"{cost}_pct"] for row in rows for cost in COSTS} == {None}


def plain_archived_and_file_give_the_same(case):
    symbols = Counter(row["symbol"] for row in case.top("b"))
    symbol = next(symbol for symbol, count in symbols.items() if count == 1)
    for question in [("top",), ("show", symbol), *[("tree",)] * case.has_tree]:
        plain = case.ask(*question, "b")
        assert case.archived.rows(*question, "b") == plain
        assert case.profdb.rows(*question, "./files/b") == plain
    plain = case.ask("diff", *RUNS, *PLAIN_DIFF)["functions"]
    assert case.archived.rows("diff", *RUNS, *PLAIN_DIFF)["functions"] == plain
    assert case.profdb.rows("diff", "./files/a", "./files/b", *PLAIN_DIFF)["functions"] == plain


COUNT_DETAIL = "SELECT " + ", ".join(
    f"(SELECT count(*) FROM {view}) AS {view}" for view in DETAIL_VIEWS)


def the_views_read_archived_runs(case):
    assert case.archived.rows("sql", COUNT_DETAIL) == case.sql(COUNT_DETAIL)


def the_library_reads_archived_runs(case):
    assert case.archived.query(f".load {LIBRARY}", COUNT_DETAIL) == \
        case.profdb.query(COUNT_DETAIL)


def the_seals_hold(case):
    assert case.profdb.rows("verify") == case.archived.rows("verify") == []


INVARIANTS = [
    function_costs_and_ranking_give_tops_figures,
    ranking_has_tops_order,
    top_adds_up_runs_by_stable_key_and_file,
    merged_costs_gives_tops_figures,
    show_gives_tops_figures,
    history_gives_the_costs_of_a_stable_key,
    diff_and_deltas_give_the_self_cost_of_a_stable_key,
    diff_gives_the_inclusive_cost_of_a_stable_key,
    tree_adds_up_to_top,
    the_page_gives_tops_figures,
    the_suites_page_gives_the_figures_of_diff_and_runs,
    pytest.param(the_served_history_gives_the_figures_of_history, marks=needs_server),
    the_sql_functions_give_the_commands_rows,
    no_inclusive_cost_is_above_the_total,
    a_maximum_has_no_share,
    plain_archived_and_file_give_the_same,
    the_views_read_archived_runs,
    the_seals_hold,
    pytest.param(the_library_reads_archived_runs, marks=loads_library),
]


@pytest.fixture(scope="module", params=CASES)
def case(request, tmp_path_factory):
    return Case(request.param, tmp_path_factory.mktemp("case"))


@pytest.mark.parametrize("invariant", INVARIANTS)
def test_invariant(case, invariant):
    invariant(case)


def test_every_format_has_a_recording(profdb):
    harnesses = {name for name, _, _ in EACH_HARNESS}
    assert {row["format"] for row in profdb.rows("formats")} == set(RECORDINGS) | harnesses
    for name, path in RECORDINGS.items():
        assert profdb.rows("runs", DATA / path)[0]["format"] == name
