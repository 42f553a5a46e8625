"""SWI-Prolog, GHC, JRuby and Truffle: the tools' own figures, however a file was saved."""
import csv
import json
import re
from collections import Counter

import pytest

from conftest import DATA

RUNTIMES = DATA / "runtimes"
with open(RUNTIMES / "expected.tsv", encoding="utf-8") as table:
    EXPECTED = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))


def read(name):
    return (RUNTIMES / name).read_text(encoding="utf-8")


def ingest(profdb, name):
    profdb.run("ingest", RUNTIMES / name)


def top(profdb, content, *options):
    return profdb.rows("top", profdb.write("given", content), *options)


def by_name(rows, column):
    return {row["function"]: row[column] for row in rows}


def cost(column, metric, unit=1):
    return (f"SELECT sum({column}) / {unit:.1f} FROM function_costs "
            f"WHERE metric = '{metric}' AND :f IN (function, '*')")


def total(metric, unit=1):
    return f"SELECT total / {unit:.1f} FROM totals WHERE metric = '{metric}'"


QUERIES = {
    "calls": cost("self", "calls"),
    "calls_column": cost("self", "calls"),
    "calls_from": "SELECT sum(calls) FROM call_graph WHERE callee = :f AND caller = :detail",
    "compilations": cost("self", "compilations"),
    "compile_ms": cost("self", "compile_time", 1e6),
    "distinct_functions": "SELECT count(*) FROM functions WHERE name = :f",
    "incl_bytes": cost("inclusive", "alloc"),
    "incl_ms": cost("inclusive", "time", 1e6),
    "incl_pct": cost("inclusive_pct", "time"),
    "incl_samples": cost("inclusive", "samples"),
    "incl_seconds": cost("inclusive", "time", 1e9),
    "invalidations": cost("self", "invalidations"),
    "line_count": "SELECT count FROM hot_blocks WHERE function = :f AND line = :detail + 0",
    "max_call_and_loop_count": cost("self", "jit_calls_and_loops"),
    "max_call_count": cost("self", "jit_calls"),
    "max_depth": """
        WITH RECURSIVE walk(id, nested) AS (
            SELECT NULL, 0
            UNION ALL
            SELECT frames.id, nested + (name = :f) FROM walk JOIN frames ON parent_id IS walk.id
            JOIN functions ON functions.id = function_id)
        SELECT max(nested) FROM walk""",
    "redos": cost("self", "redos"),
    "self_bytes": cost("self", "alloc"),
    "self_ms": cost("self", "time", 1e6),
    "self_pct": cost("self_pct", "time"),
    "self_samples": cost("self", "samples"),
    "self_seconds": cost("self", "time", 1e9),
    "self_ticks": cost("self", "ticks"),
    "self_ticks_all_levels": "SELECT sum(self) FROM edge_costs JOIN functions ON id = to_id "
                             "WHERE name = :f AND metric = 'ticks'",
    "span": """
        SELECT iif(s.line = end_line,
                   printf('%s:%d:%d-%d', s.file, s.line, start_column, end_column),
                   printf('%s:(%d,%d)-(%d,%d)', s.file, s.line, start_column, end_line, end_column))
        FROM functions JOIN spans s ON s.id = span_id WHERE name = :f""",
    "total_bytes": total("alloc"),
    "total_samples": total("samples"),
    "total_seconds": total("time", 1e9),
    "total_ticks": total("ticks"),
}


@pytest.mark.parametrize("row", [row for row in EXPECTED if row["metric"] != "outcome"],
                         ids=lambda row: f"{row['file']} {row['function']} {row['metric']}")
def test_known_figure(profdb, row):
    ingest(profdb, row["file"])
    metric, _, detail = row["metric"].partition(":")
    query = QUERIES[metric]
    for name, text in {":detail": detail, ":f": row["function"]}.items():
        query = query.replace(name, "'" + text.replace("'", "''") + "'")
    [(found,)] = profdb.query(query + ";")
    if metric == "span":
        assert found == row["value"]
    else:
        decimals = len(row["value"].partition(".")[2])
        slack = 0.101 if "may differ by 0.1" in row["source"] else 0.501 * 10 ** -decimals
        assert found == pytest.approx(float(row["value"]), abs=slack)


@pytest.mark.parametrize("name", [row["file"] for row in EXPECTED if row["value"] == "damaged"])
def test_damaged_file_is_refused_with_its_line(profdb, name):
    ingest(profdb, "jruby/base.flat.txt")
    before = profdb.db.read_bytes()
    assert re.search(rf"{name}: line \d+: ", profdb.refuses("ingest", RUNTIMES / name))
    assert profdb.db.read_bytes() == before


@pytest.mark.parametrize("name", [row["file"] for row in EXPECTED if row["value"] == "empty"])
def test_empty_report_needs_allow_empty(profdb, name):
    profdb.refuses("ingest", RUNTIMES / name, saying="no records")
    profdb.run("ingest", RUNTIMES / name, "--allow-empty")
    assert profdb.query("SELECT count(*), (SELECT count(*) FROM costs) FROM runs;") == [(1, 0)]


def test_refusals_say_how_to_record(profdb):
    profdb.refuses("top", RUNTIMES / "ghc/odd/px.prof", saying=["-px", "-P", "-pj"])
    profdb.refuses("top", RUNTIMES / "swipl/odd/toplevel-elided.txt", saying="print/1")
    unquoted = read("swipl/base-9.0.4.writeq.term").replace("'", "")
    profdb.refuses("top", profdb.write("unquoted", unquoted), saying=["write/1", "print/1"])


@pytest.mark.parametrize("form", ["writeq.term", "canonical.term", "portray_clause.term",
                                  "print_term.term", "json"])
@pytest.mark.parametrize("listing, column", [("self", "self_pct"), ("cumulative", "inclusive_pct")])
def test_every_predicate_has_the_share_that_prolog_prints(profdb, form, listing, column):
    text = read(f"swipl/base-9.0.4.{listing}.txt")
    printed = by_name(top(profdb, text), column)
    assert sorted(round(share, 1) for share in printed.values()) == sorted(
        map(float, re.findall(r"(?m)([\d.]+)%$", text)))
    found = by_name(top(profdb, read(f"swipl/base-9.0.4.{form}")), column)
    assert {name: found[name] for name in printed} == pytest.approx(printed, abs=0.0501)


def test_prolog_ports_that_were_not_counted_are_unknown(profdb):
    ingest(profdb, "swipl/odd/ports-false.term")
    assert profdb.query("SELECT metric, self FROM function_costs WHERE function = 'checksum/2' "
                        "AND metric IN ('redos', 'exits') AND self IS NOT NULL;") == []


def test_every_cost_centre_has_the_figures_of_the_summary_table(profdb):
    text = read("ghc/base.all.prof")
    rows = re.findall(r"(?m)^(\S+) +(\S+) .* (\d+) +(\d+)$", text.split("individual")[0])
    assert len(rows) > 100
    for metric, column in ("ticks", 2), ("alloc", 3):
        printed, found = Counter(), Counter()
        for row in rows:
            printed[row[:2]] += int(row[column])
        for row in top(profdb, text, "--metric", metric):
            found[row["function"], row["module"]] += row["self"]
        assert +found == +printed


def test_every_ruby_method_has_its_figures_added_over_threads(profdb):
    text = read("jruby/threads.json")
    for column, key, unit in ("inclusive", "total_time", 1e9), ("calls", "total_calls", 1):
        printed = Counter()
        for thread in json.loads(text)["thread_profiles"]:
            for method in thread["methods"]:
                printed[method["name"]] += round(method[key] * unit)
        assert by_name(top(profdb, text), column) == dict(printed)


def test_logged_names_lose_what_differs_between_runs(profdb):
    names = by_name(top(profdb, read("truffle/base.details.log")), "self")
    assert "checksum" in names and any(re.fullmatch(r"checksum ?<OSR@\d+>", name) for name in names)
    assert [name for name in names if "bytecode" in name or " at " in name] == []


def test_show_gives_shares_of_callers_and_leaves_out_the_unknown(profdb):
    shown = profdb.rows("show", "Ledger#checksum", RUNTIMES / "jruby/base.graph.txt")
    assert by_name(shown["callers"], "calls_pct")["Ledger#pack_order"] == 75
    sampled = RUNTIMES / "truffle/base.sampler.json"
    assert {row["calls"] for row in profdb.rows("top", sampled)} == {None}
    assert "calls" not in profdb.run("top", sampled).stdout
    assert profdb.rows("top", sampled, "--inclusive")[0]["inclusive_pct"] == 100


# A cut through one of these can be told, unless it falls after a whole thread.
CLOSED_FORMS = [
    "swipl/base-9.0.4.writeq.term", "swipl/base-9.2.9.print_term.term", "swipl/base-9.2.9.json",
    "ghc/base.ticks.prof", "ghc/base.p.prof", "ghc/base.json.prof", "ghc/odd/quote.json.prof",
    "jruby/threads.json", "jruby/odd/threads.console.json.txt", "jruby/base.graph.txt",
    "truffle/base.sampler.json", "truffle/base.calltree.txt", "truffle/base.histogram-tiers.txt",
    "truffle/base.tracer.txt", "truffle/tiny.tracer.json"]
OPEN_FORMS = ["swipl/base-9.2.9.self.txt", "jruby/threads.flat.txt", "truffle/base.details.log",
              "truffle/written-2014.log"]
OUTPUT = 'starting {job} 1\n{"level": "info"}\n  12 items\nTotal time: 9\n--------\nfoo/2 3 left\n'
SAVINGS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "UTF-16LE": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16le"),
    "UTF-16BE": lambda text: ("\ufeff" + text).encode("utf-16be"),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "trailing spaces": lambda text: text.replace("\n", "  \t\n"),
    "no last newline": str.rstrip,
    "output around": lambda text: f"{OUTPUT}{text}\n{OUTPUT}",
    "much output before": lambda text: "working\n" * 20000 + text,
}


@pytest.mark.parametrize("name", CLOSED_FORMS + OPEN_FORMS)
def test_saving_a_file_again_changes_nothing(profdb, name):
    clean = top(profdb, read(name))
    assert clean
    assert [how for how, save in SAVINGS.items() if top(profdb, save(read(name))) != clean] == []


@pytest.mark.parametrize("name", CLOSED_FORMS)
def test_cut_file_is_refused(profdb, name):
    text = read(name).rstrip().encode()
    if name == "ghc/base.p.prof":  # a lost row that is within the rounding leaves no trace
        text = text[:list(re.finditer(rb" [1-9]\d*\.\d\b", text))[-1].start()]
    for step in range(1, 12):
        cut = text[:len(text) * step // 12]
        for content in {cut, cut[:cut.rfind(b"\n") + 1]} - {b""}:
            profdb.refuses("ingest", profdb.write("cut", content), saying="line ")


@pytest.mark.parametrize("name, last", [
    ("swipl/base-9.2.9.self.txt", "checks"), ("jruby/base.flat.txt", "Ledger#wa"),
    ("truffle/written-25.log", "|UTC 2025"), ("truffle/threads.histogram.txt", "---\nThread[ma")])
def test_cut_that_may_be_none_gets_a_warning(profdb, name, last):
    text = read(name)
    cut = text[:text.index(last) + len(last)].removesuffix("Thread[ma")
    assert profdb.run("top", RUNTIMES / name).stderr == ""
    assert "may be cut short" in profdb.run("top", profdb.write("cut", cut)).stderr


def test_each_ruby_thread_must_be_whole(profdb):
    first = "Total time: " + read("jruby/threads.graph.txt").split("Total time: ")[1]
    top(profdb, first + first)
    last_rule = first.rstrip().rindex("\n---")
    profdb.refuses("top", profdb.write("cut", first + first[:last_rule + 1]), saying="cut short")
    mixed = first.replace("%self", "joined%self") + first
    profdb.refuses("top", profdb.write("mixed", mixed), saying=["line 3", "heading"])


def test_rounded_ghc_report_misses_a_small_row_among_many(profdb):
    rows = [f" f{n} Main {n + 2} 1 0.0 0.0 0.0 0.0\n" for n in range(200)]
    text = ("Time and Allocation Profiling Report\n"
            "total time  = 1.00 secs (50 ticks @ 20 ms)\ntotal alloc = 1,000 bytes\n"
            "COST CENTRE MODULE no. entries %time %alloc %time %alloc\n"
            "MAIN MAIN 1 0 0.0 0.0 100.0 100.0\n" + "".join(rows) +
            " main Main 300 1 98.0 98.0 100.0 100.0\n")
    last = "  small Main 301 1 2.0 2.0 2.0 2.0\n"
    assert by_name(top(profdb, text + last), "self_pct")["small"] == 2
    profdb.refuses("top", profdb.write("cut", text), saying="do not add up")


def test_half_a_rule_does_not_end_a_truffle_table(profdb):
    cut = read("truffle/base.tracer.txt").rstrip()[:-20]
    profdb.refuses("top", profdb.write("cut", cut), saying="cut short")


def test_log_event_cut_within_its_name_is_refused(profdb):
    cut = read("truffle/written-25.log") + "[engine] opt deopt engine=1 id=41 gc"
    profdb.refuses("top", profdb.write("cut", cut), saying="cut short")


@pytest.mark.parametrize("name", ["swipl/base-9.2.9.json", "swipl/base-9.2.9.self.txt",
                                  "swipl/base-9.0.4.writeq.term", "ghc/base.ticks.prof",
                                  "ghc/base.json.prof", "jruby/threads.json",
                                  "truffle/base.calltree.txt", "truffle/base.sampler.json"])
def test_two_reports_in_one_file_add_up(profdb, name):
    once = [row["self"] for row in top(profdb, read(name))]
    twice = [row["self"] for row in top(profdb, read(name) + "\n" + read(name))]
    assert twice == [figure and 2 * figure for figure in once]


def sort_keys(text, reverse):
    value = json.loads(text, object_pairs_hook=lambda pairs: dict(sorted(pairs, reverse=reverse)))
    return json.dumps(value, indent=1)


@pytest.mark.parametrize("name", ["swipl/base-9.2.9.json", "ghc/base.json.prof",
                                  "jruby/threads.json", "truffle/base.sampler.json",
                                  "truffle/tiny.tracer.json"])
@pytest.mark.parametrize("reverse", [False, True])
def test_json_keys_come_in_any_order(profdb, name, reverse):
    assert top(profdb, sort_keys(read(name), reverse)) == top(profdb, read(name))


@pytest.mark.parametrize("damage, cause", [
    ('{"root_name": "f", "count": 1 2}', "invalid JSON"),
    ('{"root_name": "f",\n"count": -1}', "must be from 0"),
    (f'{{"root_name": "f", "count": {2**63}}}', "limit of 2^63-1"),
    ('{"root_name": "f", "count": 1.5}', 'lacks the int "count"')])
def test_fault_far_into_json_names_its_line(profdb, damage, cause):
    text = ('working\n{"tool": "cputracer", "profile": [\n'
            + '{"root_name": "f", "count": 1},\n' * 9000 + damage + "\n]}\n")
    profdb.refuses("top", profdb.write("bad", text), saying=["line 9003:", cause])


def test_bare_tab_in_a_ruby_thread_name(profdb):
    text = read("jruby/threads.json")
    assert '"thread_name":"' in text
    assert top(profdb, text.replace('"thread_name":"', '"thread_name":"a\tb')) == top(profdb, text)


def test_cumulative_table_is_ranked_by_inclusive_cost(profdb):
    ingest(profdb, "swipl/base-9.2.9.cumulative.txt")
    rows = profdb.rows("top")
    assert {row["self"] for row in rows} == {None}
    assert [row["inclusive"] for row in rows] == sorted((row["inclusive"] for row in rows),
                                                        reverse=True)
    assert profdb.rows("top", "-n", 3) == rows[:3]
    assert profdb.query("SELECT function FROM ranking WHERE metric = 'time' ORDER BY rank;") == [
        (row["function"],) for row in rows]


def test_jit_health(profdb):
    ingest(profdb, "ghc/base.p.prof")
    done = "[truffle] opt done {} |Time 10( 8+2 )ms |CodeSize 9\n".format
    log = (read("truffle/written-2014.log") + done("tiered") * 2 +
           (done("flaky") + "[truffle] opt invalidated flaky |Reason x\n") * 2 + done("flaky") +
           "[truffle] opt queued cold |ASTSize 1/ 1 |C/T 1/ 4 |L/T 100/ 1000\n")
    profdb.run("ingest", profdb.write("jit.log", log))
    assert dict(profdb.query("SELECT function, state FROM jit_health;")) == {
        "flaky": "churning", "root dispatch": "failed", "root gcd": "discarded",
        "root sum loop": "compiled", "tiered": "compiled", "cold": "waiting"}
    assert profdb.query(
        "SELECT calls, calls_threshold, calls_and_loops, calls_and_loops_threshold, compilations, "
        "compile_time, invalidations, node_replaces FROM jit_health WHERE function = 'root gcd';"
    ) == [(1215, 1208, 1215, 1210, 2, 285000000, 1, 7)]
    assert profdb.query("SELECT calls_pct, calls_and_loops_pct FROM jit_health WHERE function IN "
                        "('cold', 'tiered') ORDER BY function;") == [(25, 10), (None, None)]
