"""changes and history, on series with planted changes."""
import pytest

from conftest import ROOT
from planted import Program, store


def store_series(profdb, programs):
    """None stands for a night on which nothing was recorded."""
    store(profdb, "n", [program.fdata(seed, length=1 + seed % 3) if program else ""
                        for seed, program in enumerate(programs)], "--allow-empty")


def store_factors(profdb, factors):
    """Each digit is a night's cost of draw."""
    store_series(profdb, [None if digit == "-" else Program().slow("draw", int(digit))
                          for digit in factors])


@pytest.mark.parametrize("factors, expected", [
    ("1111111111", {}),
    ("1122", {3: "regressed"}),
    ("1111111122", {9: "regressed"}),
    ("222233335555", {5: "regressed", 9: "regressed"}),
    ("111111222111111", {7: "regressed", 10: "improved"}),
    ("2" * 14 + "33" + "2" * 14, {15: "regressed", 17: "improved"}),
    ("1111911111", {}),
    ("9111111111", {}),
    ("1111111119", {}),
    ("11111111212", {}),
    ("1111112122222", {9: "regressed"}),
    ("1111--222-", {7: "regressed"}),
])
def test_steps_are_found_on_their_night_and_spikes_are_not(profdb, factors, expected):
    store_factors(profdb, factors)
    rows = profdb.rows("changes", "--fail", status=3 if expected else 0)
    assert [(row["run"], row["verdict"], row["function"], row["cause"]) for row in rows] == \
        [(f"n{night:02}", verdict, "draw", "draw") for night, verdict in expected.items()]


@pytest.mark.parametrize("lengths", [(1, 2, 1, 9, 1, 2), (9, 8, 9, 1, 9, 8)], ids=["long", "short"])
def test_the_length_of_the_night_before_hides_no_step(profdb, lengths):
    store(profdb, "n", [Program().slow("draw", 1 + night // 4).fdata(night, length)
                        for night, length in enumerate(lengths)])
    assert [(row["run"], row["function"]) for row in profdb.rows("changes")] == [("n05", "draw")]


def test_size_and_length_of_a_change(profdb):
    store_factors(profdb, "222233335555")
    assert [(row["delta_pct"], row["runs"]) for row in profdb.rows("changes")] == \
        [(pytest.approx(50, abs=3), 4), (pytest.approx(67, abs=3), 4)]
    assert [row["run"] for row in profdb.rows("changes", "-n1")] == ["n09"]


def test_a_caller_that_loops_more_is_the_cause(profdb):
    store_series(profdb, [Program()] * 4 + [Program().loop("parse", "lex", 2)] * 4)
    assert [(row["function"], row["cause"]) for row in profdb.rows("changes")] == \
        [("lex", "parse"), ("peek", "parse"), ("parse", "parse")]
    assert profdb.rows("changes", "--ignore=parse", "--fail") == []


def test_inlining_is_a_move(profdb):
    store_series(profdb, [Program()] * 4 + [Program().remove("draw").slow("render", 2.2)] * 4)
    shown = profdb.run("changes", "--fail").stdout
    assert "draw → render" in shown and "render ← draw" in shown


def test_sampled_series(profdb):
    store(profdb, "n", [Program().slow("draw", 1 + night // 6).samples(night)
                        for night in range(12)])
    assert [(row["run"], row["function"]) for row in profdb.rows("changes")] == [("n07", "draw")]


def test_too_few_runs(profdb):
    store_factors(profdb, "122")
    assert "Too few runs" in profdb.run("changes").stdout


def test_example_series(profdb):
    profdb.run("ingest", "--each", *sorted((ROOT / "examples/nightly").iterdir()))
    assert [(row["run"], row["cause"]) for row in profdb.rows("changes")] == \
        [("2026-11-16", "upperFunc")]


def test_history_follows_the_stable_name_and_shows_an_absence_as_0(profdb):
    text = Program().fdata(noise=0)
    store(profdb, "n", [text, text.replace("draw", "draw.llvm.123"),
                        Program().remove("draw").fdata(), Program().slow("draw", 2).fdata(noise=0)])
    assert [row["self"] for row in profdb.rows("history", "draw")] == [60_000, 60_000, 0, 120_000]
    assert [row["run"] for row in profdb.rows("history", "draw", "-n2")] == ["n03", "n04"]
