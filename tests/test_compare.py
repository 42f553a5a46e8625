"""diff: verdicts, causes and the gate, on profiles with a planted change."""
import csv
import subprocess
import sys

import pytest

from conftest import ROOT
from planted import Program, store

BASE = Program().fdata()


@pytest.fixture
def pair(profdb):
    """The arguments that compare a profile, or a program's, with the base."""
    def arguments(new, base=BASE):
        text = new.fdata(seed=1) if isinstance(new, Program) else new
        return "diff", profdb.write("old", base), profdb.write("new", text)
    return arguments


def findings(answer, column="cause"):
    return {row["function"]: (row["verdict"], row[column]) for row in answer["functions"]}


def test_one_slower_function_leaves_the_others_unchanged(profdb, pair):
    answer = profdb.rows(*pair(Program().slow("draw", 20).fdata(noise=0), Program().fdata(noise=0)))
    [row] = answer["functions"]
    assert (row["function"], row["verdict"], row["cause"]) == ("draw", "regressed", "draw")
    assert (row["base_value"], row["new_value"], row["delta_pct"]) == (60_000, 1_200_000, 1900)
    assert row["impact_pct"] == pytest.approx(100 * 1_140_000 / answer["summary"]["base_total"])


def test_a_run_twice_as_long_is_no_change(profdb, pair):
    answer = profdb.rows(*pair(Program().fdata(seed=1, length=2)), "--fail=suspect")
    assert answer["functions"] == []
    assert answer["summary"]["scale"] == pytest.approx(2, rel=0.01)


def test_a_slowdown_of_everything_shows_in_the_total(profdb, pair):
    slower = pair(Program().fdata(seed=1, length=1.4))
    summary = profdb.rows(*slower, "--fail", "--max-total=45")["summary"]
    assert summary["total_pct"] == pytest.approx(40, abs=1)
    assert "total branches as measured is +40." in summary["headline"]
    assert profdb.run(*slower, "--max-total=25", status=3).stdout.startswith("Regressed: total")
    assert profdb.rows(*slower, "--normalize=none")["summary"]["regressed"] > 40


def test_few_functions_are_scaled_like_many(profdb, pair):
    longer = pair(Program(fillers=0).fdata(length=2), Program(fillers=0).fdata())
    assert profdb.rows(*longer, "--fail")["summary"]["scale"] == pytest.approx(2, rel=0.01)
    assert profdb.rows(*longer, "--normalize=total")["functions"] == []


@pytest.mark.parametrize("factor, verdict, listed", [
    (2, "regressed", ["parse", "lex", "peek"]),  # the calls that parse makes are branches too
    (0.4, "improved", ["lex", "peek"])], ids=["more", "less"])
def test_a_caller_that_loops_differently_is_the_cause(profdb, pair, factor, verdict, listed):
    looping = pair(Program().loop("parse", "lex", factor))
    assert findings(profdb.rows(*looping)) == dict.fromkeys(listed, (verdict, "parse"))
    table = profdb.run(*looping).stdout.splitlines()[-3:]
    assert [line.split("  ")[-1].strip() for line in table] == ["parse", "↳ lex", "↳ peek"]
    assert "Its cause is parse." in profdb.run(*looping, "--function=peek").stdout


def test_a_costly_new_function_is_a_regression(profdb, pair):
    program = Program().add("audit", 30, "render", 1).add("hash", 30, "audit", 2)
    assert findings(profdb.rows(*pair(program))) == \
        dict.fromkeys(["audit", "hash"], ("regressed", "audit"))


@pytest.mark.parametrize("program, moves", [
    (Program().remove("draw").slow("render", 2.2), {"draw": "render", "render": "draw"}),
    (Program().slow("render", 0.4).add("part", 30, "render", 1),
     {"part": "render", "render": "part"}),
    (Program().slow("render", 0.8).add("part", 10, "render", 1),
     {"part": "render", "render": "part"}),
    (Program().remove("draw").add("paint", 30, "render", 2), {"draw": "paint", "paint": "draw"}),
], ids=["inlined", "outlined", "a little outlined", "replaced"])
def test_cost_that_only_moved(profdb, pair, program, moves):
    assert findings(profdb.rows(*pair(program), "--fail"), "counterpart") == \
        {name: ("moved", other) for name, other in moves.items()}


def test_inlining_does_not_excuse_a_larger_cost(profdb, pair):
    answer = profdb.rows(*pair(Program().remove("draw").slow("render", 4)))
    assert findings(answer) == {"render": ("regressed", "render"), "draw": ("moved", None)}
    assert findings(answer, "counterpart")["draw"] == ("moved", "render")


def test_yaml_follows_a_renamed_function_by_its_hash(profdb, pair):
    renamed = pair(Program().yaml(renamed={"lex": "scan"}), Program().yaml())
    assert findings(profdb.rows(*renamed), "counterpart") == {"scan": ("moved", "lex")}
    detail = profdb.rows(*renamed, "--function=scan")
    assert [(row["base_value"], row["delta"]) for row in detail["blocks"]] == [(50_000, 0)]
    assert [(row["function"], row["calls_delta"]) for row in detail["callees"]] == [("peek", 0)]


def test_yaml_tells_what_is_stale(profdb, pair):
    answer = profdb.rows(*pair(Program().yaml(edited=["draw"]), Program().yaml()))
    assert [row["function"] for row in answer["edited_functions"]] == ["draw"]
    summary = answer["summary"]
    assert summary["stale_pct"] == pytest.approx(100 * 60_000 / summary["base_total"])


def test_sampled_runs_need_repeats_for_a_verdict(profdb, pair):
    slow = Program().slow("draw", 3)
    alone = pair(slow.samples(4), Program().samples())
    assert findings(profdb.rows(*alone, "--fail=regressed")) == {"draw": ("suspect", "draw")}
    assert "Take more runs" in profdb.run(*alone, "--fail", status=3).stdout
    store(profdb, "base", [Program().samples(seed) for seed in range(4)])
    store(profdb, "slow", [slow.samples(seed) for seed in range(4, 8)])
    assert findings(profdb.rows("diff", "base*", "slow*")) == {"draw": ("regressed", "draw")}


def test_one_run_a_side_allows_for_a_function_that_is_noisier_than_most(profdb, pair):
    noisy = pair(Program().slow("draw", 1.5).fdata(1, 1.5, 0.12), Program().fdata(noise=0.12))
    assert profdb.rows(*noisy)["functions"] == []


@pytest.mark.parametrize("options, status", [
    ([], 3), (["-n1"], 3), (["--ignore=pars*"], 3), (["--ignore=pars*", "--ignore=draw"], 0),
    (["--ignore=lex", "--ignore=draw"], 3), (["--threshold=150"], 0), (["--min-impact=10"], 0),
    (["--function=draw"], 3), (["--function=render"], 0)])
def test_gate(profdb, pair, options, status):
    both = pair(Program().loop("parse", "lex", 2).slow("draw", 2))
    profdb.run(*both, *options)
    profdb.run(*both, *options, "--fail", status=status)


def test_markdown_folds_symptoms_beneath_their_cause(profdb, pair):
    text = Program().loop("parse", "lex", 2).fdata(1).replace("parse", "<b>*x")
    shown = profdb.run(*pair(text, BASE.replace("parse", "<b>*x")), "--format=markdown").stdout
    above, folded = shown.split("<details>")
    assert above.startswith("5.") and "% slower. Regressed: " in above
    assert "\n- **" in above and "<b>*x" not in shown
    assert "| lex |" in folded and "| peek |" in folded


def test_csv_with_all_lists_every_function(profdb, pair):
    shown = profdb.run(*pair(Program()), "--all", "--format=csv").stdout
    assert {row["function"]: row["verdict"] for row in csv.DictReader(shown.splitlines())} == \
        dict.fromkeys(Program().work, "unchanged")


def test_what_cannot_be_compared_is_refused(profdb, pair):
    profdb.refuses(*pair(BASE), "--inclusive", saying="no inclusive cost")
    store(profdb, "night", [BASE, ""], "--allow-empty")
    profdb.refuses("diff", "night01", "night02", "--fail", saying="night02 is empty")


def prolog(rounds):
    """sum/0 calls between/3 once, and backtracks into it for each further round."""
    def node(name, ticks, below, redos, callers, callees):
        return (f"node{{predicate:user:{name},ticks_self:{ticks},ticks_siblings:{below},call:1,"
                f"redo:{redos},exit:{redos + 1},callers:[{callers}],callees:[{callees}]}}")

    def relative(name, ticks, below, redos):
        return f"node({name},0,{ticks},{below},1,{redos},{redos + 1})"

    nodes = [node("sum/0", 100, rounds, 0, relative("'<spontaneous>'", 100, rounds, 0),
                  relative("user:between/3", rounds, 0, rounds)),
             node("between/3", rounds, 0, rounds, relative("user:sum/0", rounds, 0, rounds), "")]
    return (f"profile{{nodes:[{','.join(nodes)}],summary:summary{{accounting:0,nodes:2,"
            f"samples:{100 + rounds},ticks:{100 + rounds},time:{(100 + rounds) / 200}}}}}.\n")


def test_redos_are_the_callers_doing(profdb, pair):
    assert findings(profdb.rows(*pair(prolog(1000), prolog(200)), "--workload=fixed")) == \
        {"between/3": ("suspect", "sum/0")}


def test_a_sampled_cost_that_does_not_follow_the_input_has_not_improved(profdb, pair):
    assert findings(profdb.rows(*pair(prolog(1000), prolog(200)), "--workload=varies")) == {}


def test_inclusive_costs_lead_down_to_the_cause_and_are_not_added_up(profdb, pair):
    slower = (*pair(prolog(1000), prolog(200)), "--inclusive", "--workload=fixed")
    assert findings(profdb.rows(*slower)) == \
        dict.fromkeys(["sum/0", "between/3"], ("suspect", "sum/0"))
    [cause] = profdb.rows(*slower)["causes"]
    assert cause["impact_pct"] == pytest.approx(100 * 800 / 300, abs=1)


def test_simulation_runs(profdb):
    table = subprocess.check_output(
        [sys.executable, ROOT / "bench/simulate", profdb.program, "--trials=1"], text=True)
    assert [line.split(" | ")[-1] for line in table.splitlines() if "3 against 3" in line] == \
        ["100% (100%) |"] * 3
