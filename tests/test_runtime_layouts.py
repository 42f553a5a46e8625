"""Reports of older and newer runtimes, written as the tools' own source prints them."""
import json

import pytest

SECOND = 10**9


def figures(profdb, text, *columns):
    return {row["function"]: tuple(row[column] for column in columns)
            for row in profdb.rows("top", profdb.write("given", text))}


def calls(profdb):
    profdb.run("ingest", "given")
    return set(profdb.query("SELECT caller, callee FROM call_graph"))


def kind_of_time(profdb):
    profdb.run("ingest", "given")
    return profdb.query("SELECT t.kind, r.clock FROM totals t, runs r WHERE t.metric = 'time'")


@pytest.mark.parametrize("initial, ticks, printed, seconds", [
    (1, 4000, "1.00", 1), (1, 4000, "1,00", 1), (2, 1002, "0.17", 0.167), (4, 12, "0.00", 0.003),
    (1, 14, "0.01", 0.014)])
def test_ghc_json_divides_ticks_among_the_final_capabilities(profdb, initial, ticks, printed,
                                                             seconds):
    text = (f'{{\n"initial_capabilities": {initial},\n"total_time":   {printed},\n'
            f'"total_ticks": {ticks},\n"tick_interval": 1000,\n"total_alloc":8,\n'
            '"cost_centres": [{"id": 1, "label": "MAIN"}],\n'
            f'"profile": {{"id": 1, "entries": 0, "alloc": 8, "ticks": {ticks}, "children": []}}}}')
    assert figures(profdb, text, "self") == {"MAIN": (round(seconds * SECOND),)}


GHC = ("Time and Allocation Profiling Report\n"
       "total time  = 1.00 secs (1000 ticks @ 1000 us, 1 processor)\ntotal alloc = 1,000 bytes\n"
       "COST CENTRE MODULE no. entries %time %alloc %time %alloc\n")
SHOWN = " main Main 2 1 80.0 80.0 80.0 80.0\n  idle Main 3 1 0.0 0.0 0.0 0.0\n"
HIDDEN = "  finalize Main 4 1 0.0 0.0 0.0 0.0\n   close Main 5 1 20.0 20.0 0.0 0.0\n"


@pytest.mark.parametrize("rows", [SHOWN + HIDDEN, HIDDEN + SHOWN], ids=["last", "first"])
def test_what_a_hidden_cost_centre_calls_stands_under_main(profdb, rows):
    assert figures(profdb, GHC + "MAIN MAIN 1 0 0.0 0.0 80.0 80.0\n" + rows, "inclusive_pct") == {
        "MAIN": (100,), "main": (80,), "idle": (0,), "finalize": (20,), "close": (20,)}
    assert calls(profdb) == {("MAIN", "main"), ("main", "idle"), ("MAIN", "finalize"),
                             ("finalize", "close")}


def test_rounding_takes_no_cost_centre_past_the_total(profdb):
    rows = [f" f{n} Main 2 1 0.0 0.0 16.7 16.7\n  leaf Main 3 1 16.7 16.7 16.7 16.7\n"
            for n in range(6)]
    text = GHC + "MAIN MAIN 1 0 0.0 0.0 100.0 100.0\n" + "".join(rows)
    assert figures(profdb, text, "inclusive_pct")["leaf"] == (100,)


def truffle(title, *rows):
    rule = "-" * 100 + "\n"
    return (f"{rule}Sampling {title}. Recorded 100 samples with period 1ms.\n{rule}"
            f" Name | Total Time | Opt % || Self Time | Opt % | Location\n{rule}" +
            "".join(f" {name} | {total}ms 1.0% | 0.0% || {own}ms 1.0% | 0.0% | a.js~1:0-9\n"
                    for name, total, own in rows) + rule)


@pytest.mark.parametrize("margin", ["", " "])
@pytest.mark.parametrize("indent", ["  ", "     "])
def test_older_truffle_tree_hides_recursive_calls(profdb, margin, indent):
    rows = [("main", 100, 10), (" fib", 90, 170), ("  log", 5, 5), (indent + "add", 25, 25)]
    text = truffle("CallTree", *((margin + name, total, own) for name, total, own in rows))
    assert figures(profdb, text, "self_pct", "inclusive_pct") == {
        "main": (10, 100), "fib": (60, 90), "log": (5, 5), "add": (25, 25)}
    assert calls(profdb) == {("main", "fib"), ("fib", "log"), ("fib", "add")}


def test_truffle_rows_of_one_name_stay_within_the_total(profdb):
    text = truffle("Histogram", ("block", 100, 30), ("block", 70, 70))
    assert figures(profdb, text, "self_pct", "inclusive_pct") == {"block": (100, 100)}


def test_older_truffle_sampler_counts_all_threads_as_one_sample(profdb):
    text = truffle("Histogram", ("work", 150, 150), ("main", 50, 50))
    assert figures(profdb, text, "self_pct", "inclusive_pct")["work"] == (75, 75)


def jruby(*chain):
    """Methods as (name, total seconds), of which each calls the next."""
    def entry(index):
        below = chain[index + 1][1] if index + 1 < len(chain) else 0
        return {"total_calls": 1, "total_time": chain[index][1],
                "self_time": chain[index][1] - below}

    methods = [{"id": str(index), "name": name, **entry(index), "children": [],
                "parents": [{"id": str(index - 1), **entry(index)}] if index else []}
               for index, (name, _) in enumerate(chain)]
    return json.dumps({"thread_profiles": [{"total_time": chain[0][1], "methods": methods}]})


def test_ruby_methods_of_one_name_count_their_time_once(profdb):
    direct = jruby(("(top)", 10), ("A#call", 6), ("A#call", 5))
    assert figures(profdb, direct, "inclusive_pct")["A#call"] == (60,)
    indirect = jruby(("(top)", 10), ("A#call", 10), ("B#wrap", 9), ("A#call", 8))
    assert figures(profdb, indirect, "inclusive_pct")["A#call"] == (100,)


def ports_table(mode="ports(true)"):
    rule = "=" * 102 + "\n"
    return (f"{rule}Number of nodes: 4      [{mode}]      Total time: 400.000 seconds\n"
            f"Predicate     Calls + Redos    Exits + Fails     Time:Self + Time:Children\n{rule}"
            "a + 1/1       9,000 + 2        9,003 + -1    300.00s.( 75.0%) + 0.00s.(  0.0%)\n"
            f"main/0            1 + 0            1 + 0     100.20s.( 25.1%) +299.80s.( 75.0%)\n"
            + rule)


def test_prolog_table_with_ports(profdb):
    text = "starting\n" + ports_table() + "done/0 1\n"
    assert figures(profdb, text, "self", "inclusive", "calls") == {
        "a + 1/1": (300 * SECOND, 300 * SECOND, 9000), "main/0": (100.4 * SECOND, 400 * SECOND, 1)}


@pytest.mark.parametrize("mode, exits, kind", [
    ("ports(classic)", 9003, ("sampled", None)),
    ("cpu time, ports(false)", None, ("sampled", "cpu")),
    ("exact wall time, ports(true)", 9003, ("timed", "wall"))])
def test_prolog_table_says_how_it_was_measured(profdb, mode, exits, kind):
    profdb.write("given", ports_table(mode))
    assert kind_of_time(profdb) == [kind]
    assert profdb.query("SELECT max(self) FROM function_costs WHERE metric = 'exits'") == [(exits,)]


def test_prolog_table_with_ports_needs_its_last_rule(profdb):
    lines = ports_table().splitlines(keepends=True)
    for count in range(3, len(lines)):
        profdb.refuses("top", profdb.write("cut", "".join(lines[:count])), saying="cut short")


@pytest.mark.parametrize("exact, kind", [("false", "sampled"), ("true", "timed")])
@pytest.mark.parametrize("form", [
    "profile{nodes:[node{call:1,callers:[],exit:1,predicate:user:f/0,redo:0,ticks_self:3000000000,"
    "ticks_siblings:1000000000}],summary:summary{accounting:1000000000,clock:wall,exact:EXACT,"
    "samples:1000,ticks:5000000000,time:5.0}}",
    '{"nodes":[{"call":1,"callers":[],"exit":1,"predicate":"user:f/0","redo":0,'
    '"ticks_self":3000000000,"ticks_siblings":1000000000}],"summary":{"accounting":1000000000,'
    '"clock":"wall","exact":EXACT,"samples":1000,"ticks":5000000000,"time":5.0}}'],
    ids=["term", "JSON"])
def test_prolog_ticks_of_a_nanosecond(profdb, form, exact, kind):
    assert figures(profdb, form.replace("EXACT", exact), "self", "inclusive_pct") == {
        "f/0": (3 * SECOND, 100)}
    assert kind_of_time(profdb) == [(kind, "wall")]
