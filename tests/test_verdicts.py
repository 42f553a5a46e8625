"""What a gate promises: the right verdict and net, whichever way the runs are given and kept."""
import pytest

from planted import Program, store

OPPOSITES = {"regressed": "improved", "improved": "regressed", "moved": "moved"}


def exact(program, length=1):
    return program.fdata(length=length, noise=0)


def branches(text):
    return sum(int(line.split()[-1]) for line in text.splitlines())


def true_net(base, new):
    return 100 * (branches(exact(new)) / branches(exact(base)) - 1)


def hot_parse(factor=1):
    """parse has a third of the total."""
    return Program().slow("parse", 22 * factor)


def inlined():
    return Program().remove("draw").slow("render", 2.2)


def verdicts(answer):
    return {row["function"]: row["verdict"] for row in answer["functions"]}


def files(profdb, base, new):
    return "diff", profdb.write("old", base), profdb.write("new", new)


def store_history(profdb, nights=8):
    """One build on inputs of varying size."""
    store(profdb, "n", [Program().fdata(night, 1 + night % 3, 0.002) for night in range(nights)])


def test_the_hottest_function_is_a_quarter_dearer(profdb):
    answer = profdb.rows(*files(profdb, exact(hot_parse()), exact(hot_parse(1.25))), "--fail",
                         status=3)
    assert verdicts(answer) == {"parse": "regressed"}
    assert answer["summary"]["net_pct"] == pytest.approx(true_net(hot_parse(), hot_parse(1.25)))
    assert answer["summary"]["headline"].startswith("8.1% slower. Regressed: parse")


def test_a_small_change_counts_where_nothing_else_differs(profdb):
    answer = profdb.rows(*files(profdb, exact(Program()), exact(Program().slow("draw", 1.06))))
    assert verdicts(answer) == {"draw": "regressed"}


def test_a_small_part_of_a_large_function_counts_unless_a_threshold_is_given(profdb):
    slower = (*files(profdb, exact(hot_parse()), exact(hot_parse(1.025))), "--fail")
    assert verdicts(profdb.rows(*slower, status=3)) == {"parse": "regressed"}
    assert verdicts(profdb.rows(*slower, "--threshold=2", status=3)) == {"parse": "regressed"}
    assert verdicts(profdb.rows(*slower, "--threshold=5")) == {}


def test_more_work_is_no_change(profdb):
    answer = profdb.rows(*files(profdb, exact(Program()), exact(Program(), 1.3)), "--fail")
    assert answer["summary"]["total_pct"] == pytest.approx(30)
    assert answer["summary"]["net_pct"] == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize("program, options, status", [
    (Program().slow("lex", 1.5), [], 3),
    (Program().slow("lex", 1.5), ["--min-impact=2"], 0),
    (Program().slow("lex", 1.5), ["--ignore=lex"], 0),
    (Program().slow("lex", 1.5).slow("filler30", 0.2), [], 0),
    (Program().slow("lex", 1.5).slow("filler30", 0.8), [], 3),
    (inlined(), [], 0),
], ids=["slower", "under the floor", "ignored", "paid for", "partly paid for", "moved"])
def test_the_net_gate(profdb, program, options, status):
    profdb.run(*files(profdb, exact(Program()), exact(program)), "--fail=net", *options,
               status=status)


def test_a_rise_that_is_spread_thinly_stops_the_gate(profdb):
    slower = Program()
    for number, name in enumerate(slower.work):
        slower.slow(name, 1.02 + number % 3 / 100)
    store_history(profdb)
    profdb.run("diff", "n07", "n08", "--fail")
    answer = profdb.rows("diff", "n08", profdb.write("new", slower.fdata(9, 1.5, 0.002)), "--fail",
                         status=3)
    assert verdicts(answer) == {}
    assert answer["summary"]["net_pct"] == pytest.approx(true_net(Program(), slower), abs=0.3)
    assert "spread thinly" in answer["summary"]["headline"]


def test_sides_with_nothing_in_common_are_refused_unless_forced(profdb):
    strangers = files(profdb, exact(Program()), "1 other 20 1 other 8 0 5000\n")
    profdb.refuses(*strangers, "--fail", saying=["0.0%", "--force"])
    assert profdb.rows(*strangers, "--force")["summary"]["overlap_pct"] == 0


@pytest.mark.parametrize("base, new, verdict", [
    (exact(Program()), exact(Program().slow("draw", 10_000)), "regressed"),
    (exact(Program()), exact(Program().slow("draw", 10_000), length=0.2), "regressed"),
    (Program().samples(1), Program().slow("draw", 10_000).samples(2), "suspect"),
], ids=["exact", "shorter", "sampled"])
def test_a_vast_rise_is_a_regression_and_no_other_program(profdb, base, new, verdict):
    old, new = profdb.write("old", base), profdb.write("new", new)
    for gate in "--fail", "--fail=net":
        answer = profdb.rows("diff", old, new, gate, status=3)
        assert answer["summary"]["overlap_pct"] < 5
        assert verdicts(answer) == {"draw": verdict}
    profdb.refuses("diff", new, old, "--fail", saying="--force")


def test_the_parts_of_a_function_follow_the_weights_of_a_set(profdb):
    store(profdb, "n", [exact(Program().loop("parse", "lex", factor)) for factor in (1, 2, 4)])
    profdb.run("set", "base", "n01", "--weight=3")
    profdb.run("set", "base", "n02", "--add")
    answer = profdb.rows("diff", "@base", "n03", "--function=lex")
    [whole], [edge], [callee] = answer["functions"], answer["edges"], answer["callees"]
    assert (edge["base_value"], callee["base_calls"]) == (62_500, 18_750)
    assert whole["base_value"] == 62_500 + 18_750


def test_one_sampled_run_is_judged_against_a_history(profdb):
    slow = profdb.write("slow", Program().slow("draw", 1.8).samples(20))
    quiet = profdb.write("quiet", Program().samples(21))
    alone = profdb.rows("diff", profdb.write("base", Program().samples(7)), quiet, "--fail")
    assert alone["summary"]["detectable_pct"] is None
    assert alone["summary"]["headline"].startswith("Perhaps")
    store(profdb, "n", [Program().samples(night) for night in range(8)])
    assert verdicts(profdb.rows("diff", "n08", slow, "--fail", status=3)) == {"draw": "regressed"}
    assert 0.1 < profdb.rows("diff", "n08", quiet, "--fail")["summary"]["detectable_pct"] < 3.5


@pytest.mark.parametrize("times, found", [(0.3, {}), (2, {"filler30": "regressed"})])
def test_detectable_pct_is_the_rise_that_is_found(profdb, times, found):
    store(profdb, "n", [Program().fdata(night, 1 + night % 3, 0.03) for night in range(8)])
    quiet = profdb.rows("diff", "n08", profdb.write("quiet", Program().fdata(8, noise=0.03)))
    detectable = quiet["summary"]["detectable_pct"]
    assert f"A rise of {detectable:.2f}% of the total" in quiet["summary"]["headline"]
    factor = 1 + times * detectable / true_net(Program(), Program().slow("filler30", 2))
    slower = profdb.write("slower", Program().slow("filler30", factor).fdata(8, noise=0.03))
    assert verdicts(profdb.rows("diff", "n08", slower)) == found


def test_detectable_pct_is_never_under_the_floors(profdb):
    same = files(profdb, exact(Program()), exact(Program()))
    assert profdb.rows(*same, "--min-impact=2")["summary"]["detectable_pct"] == pytest.approx(2)


@pytest.mark.parametrize("swings", [False, True], ids=["steady", "swinging"])
def test_a_file_is_judged_as_the_same_run_when_stored(profdb, swings):
    nights = [Program().slow("draw", 1 + swings * (night % 2)).fdata(night, 1 + night % 3)
              for night in range(7)]
    last = profdb.write("n08.fdata", Program().slow("draw", 2).fdata(7, 2))
    store(profdb, "n", nights)
    as_file = profdb.rows("diff", "n07", last)
    profdb.run("ingest", last)
    assert profdb.rows("diff", "n07", "n08")["functions"] == as_file["functions"]
    assert verdicts(as_file) == ({} if swings else {"draw": "regressed"})


def test_a_member_of_weight_0_does_not_count(profdb):
    store(profdb, "n", [Program().slow("draw", factor).fdata(seed)
                        for seed, factor in enumerate([1, 3, 3])])
    profdb.run("set", "base", "n01")
    profdb.run("set", "base", "n02", "--add", "--weight=0")
    assert verdicts(profdb.rows("diff", "@base", "n03", "--fail", status=3)) == \
        {"draw": "regressed"}


def test_what_got_cheaper_is_not_the_cause_of_a_rise(profdb):
    program = Program().slow("render", 0.2).loop("render", "draw", 4)
    rows = profdb.rows(*files(profdb, exact(Program()), exact(program)))["functions"]
    cheaper = {row["function"] for row in rows
               if row["verdict"] == "improved" and not row["counterpart"]}
    [cause] = [row["cause"] for row in rows if row["verdict"] == "regressed"]
    assert cause in {"draw", "render"} - cheaper


def test_code_without_symbols_is_never_the_cause(profdb):
    def called_from_outside(calls):
        return (f"{exact(Program())}0 [unknown] 0 1 hook 0 0 {calls}\n"
                f"1 hook 20 1 hook 8 0 {50 * calls}\n")

    answer = profdb.rows(*files(profdb, called_from_outside(1000), called_from_outside(3000)))
    assert {row["function"]: row["cause"] for row in answer["functions"]}["hook"] == "hook"
    assert "[unknown]" not in answer["summary"]["headline"]


CHANGES = {
    "slower": (Program().slow("draw", 2), {"draw": "regressed"}),
    "traded": (Program().slow("draw", 2).slow("filler9", 0.5),
               {"draw": "regressed", "filler9": "improved"}),
    "looping": (Program().loop("lex", "peek", 3), {"lex": "regressed", "peek": "regressed"}),
    "new": (Program().add("audit", 90, "render", 1), {"audit": "regressed"}),
    "inlined": (inlined(), {"draw": "moved", "render": "moved"}),
    "replaced": (Program().remove("draw").add("paint", 30, "render", 2),
                 {"draw": "moved", "paint": "moved"}),
}


@pytest.mark.parametrize("nights", [1, 8], ids=["alone", "with a history"])
@pytest.mark.parametrize("change", CHANGES)
def test_swapping_the_sides_swaps_the_verdicts(profdb, change, nights):
    program, expected = CHANGES[change]
    store_history(profdb, nights)
    length = 1.5 if nights > 1 else 1
    base, new = f"n{nights:02}", profdb.write("new", program.fdata(9, length, 0.002))
    forward, backward = profdb.rows("diff", base, new), profdb.rows("diff", new, base)
    assert verdicts(forward) == expected
    assert verdicts(backward) == {name: OPPOSITES[verdict] for name, verdict in expected.items()}
    assert forward["summary"]["net_pct"] == pytest.approx(true_net(Program(), program), abs=0.2)
    assert backward["summary"]["net_pct"] == pytest.approx(true_net(program, Program()), abs=0.2)
    assert all(row["counterpart"] for row in forward["functions"] + backward["functions"]
               if row["verdict"] == "moved")


@pytest.mark.parametrize("change", CHANGES)
def test_pruning_detail_changes_no_verdict_in_the_warehouse_or_its_backup(profdb, change):
    program, expected = CHANGES[change]
    store(profdb, "n", [Program().fdata(), program.fdata(1)])
    whole = profdb.rows("diff", "n01", "n02")
    assert verdicts(whole) == expected
    for kept in 1, 0:
        profdb.run("prune", "--keep-last", kept, "--detail-only")
        assert profdb.rows("diff", "n01", "n02") == whole
    profdb.run("backup", "copy.db")
    assert profdb.rows("diff", "n01", "n02", "--db=copy.db") == whole
    assert profdb.rows("verify", "--db=copy.db") == []


@pytest.fixture
def pruned(profdb):
    store_history(profdb, 2)
    profdb.run("prune", "--keep-last=1", "--detail-only")
    assert profdb.query("SELECT count(*) FROM pruned_calls") == [(len(Program().calls),)]
    return profdb


@pytest.mark.parametrize("command", ["rm n01", "prune --keep-last=1",
                                     "ingest in/n02.fdata --name=n01 --replace"])
def test_the_calls_of_a_pruned_run_go_with_it(pruned, command):
    pruned.run(*command.split())
    assert pruned.query("SELECT * FROM pruned_calls") == []
    assert pruned.rows("verify") == []


@pytest.mark.parametrize("column, missing", [("run_id", "run"), ("from_id", "function"),
                                             ("to_id", "function")])
def test_verify_checks_what_the_calls_of_a_pruned_run_refer_to(pruned, column, missing):
    pruned.query(f"UPDATE pruned_calls SET {column} = {column} + 999")
    assert [row["problem"] for row in pruned.rows("verify", status=1)] == \
        [f"a row of pruned_calls refers to a missing {missing}",
         "its figures are not those that were stored"]


def test_steps_on_several_nights_in_a_row_are_each_found(profdb):
    store(profdb, "n", [exact(Program().slow("lex", 1.2 ** steps))
                        for steps in [0] * 5 + [1, 2] + [3] * 5])
    assert [(row["run"], row["function"], row["verdict"]) for row in profdb.rows("changes")] == \
        [(run, "lex", "regressed") for run in ("n06", "n07", "n08")]


def test_a_drift_that_no_night_shows_is_found(profdb):
    store(profdb, "n", [Program().slow("draw", 1.015 ** night).samples(night)
                        for night in range(30)])
    profdb.run("diff", "n29", "n30", "--fail")
    assert {(row["function"], row["verdict"]) for row in profdb.rows("changes")} == \
        {("draw", "regressed")}
