"""The total decides, and functions explain: each kind of case that a gate must get right."""
import tarfile
from random import Random

import pytest

from planted import Program, store, store_night

UNITS = {f"unit{number}": 4000 / (1 + number / 4) for number in range(30)}


def exact(program, length=1):
    return program.fdata(length=length, noise=0)


def sampled(seed, costs=UNITS, everything=1, **factors):
    """Stacks with the noise of counting. A factor goes to each stack that has its function."""
    random, lines = Random(seed), []
    for stack, cost in costs.items():
        for name in stack.split(";"):
            cost *= factors.get(name, 1)
        cost *= everything
        lines.append(f"main;{stack} {round(random.gauss(cost, cost ** 0.5))}\n")
    return "".join(lines)


def all_dearer(program):
    for number, name in enumerate(program.work):
        program.slow(name, 1.1 + number % 4 / 10)
    return program


@pytest.fixture
def diff(profdb):
    """Compares a text, or a list of them, with another."""
    def compare(base, new, *options, status=0):
        sides = []
        for texts in base, new:
            side = f"side{len(list(profdb.folder.glob('side*')))}"
            for number, text in enumerate([texts] if isinstance(texts, str) else texts):
                profdb.write(f"{side}/{number}", text)
            sides.append(f"./{side}/*")
        answer = profdb.rows("diff", *sides, *options, status=status)
        assert status == 0 or "no regression" not in answer["summary"]["headline"].lower()
        return answer
    return compare


def verdicts(answer):
    return {row["function"]: row["verdict"] for row in answer["functions"]}


def net_and_interval(summary):
    return [summary[key] for key in ("net_pct", "net_low_pct", "net_high_pct")]


@pytest.mark.parametrize("fillers", [0, 13, 14, 15, 60])
def test_the_same_calls_all_dearer_give_the_change_of_the_total(diff, fillers):
    summary = diff(exact(Program(fillers)), exact(all_dearer(Program(fillers))), "--fail",
                   status=3)["summary"]
    assert summary["workload"] == "same" and summary["total_pct"] > 10
    assert net_and_interval(summary) == pytest.approx([summary["total_pct"]] * 3)


def test_a_build_that_is_faster_on_the_whole_passes(diff):
    sides = exact(Program()), exact(Program().slow("lex", 1.5).slow("filler30", 0.2))
    answer = diff(*sides, "--fail")
    assert verdicts(answer) == {"lex": "regressed", "filler30": "improved"}
    assert answer["summary"]["verdict"] == "improved"
    assert answer["summary"]["net_pct"] == pytest.approx(answer["summary"]["total_pct"])
    diff(*sides, "--fail=regressed", status=3)


@pytest.mark.parametrize("change, status", [({"unit3": 10}, 3), ({"everything": 2}, 3), ({}, 0)])
def test_one_sampled_run_a_side_is_no_reason_for_green(diff, change, status):
    diff(sampled(0), sampled(1, **change), "--fail", status=status)


def test_a_rename_is_a_move(diff):
    old = exact(Program())
    assert verdicts(diff(old, old.replace("parse", "read"), "--fail=regressed")) == \
        {"parse": "moved", "read": "moved"}
    renamed = [sampled(seed).replace("unit0", "first") for seed in range(4, 8)]
    assert verdicts(diff(map(sampled, range(4)), renamed, "--fail=regressed")) == \
        {"unit0": "moved", "first": "moved"}


def test_a_stray_night_in_the_base_hides_no_rise(profdb):
    store(profdb, "n", [sampled(night, unit3={7: 4, 10: 1.5}.get(night, 1)) for night in range(11)])
    answer = profdb.rows("diff", "latest~5..latest~1", "latest", "--fail", status=3)
    assert verdicts(answer) == {"unit3": "regressed"}
    assert answer["functions"][0]["delta_pct"] == pytest.approx(50, abs=8)


def test_a_stray_repeat_is_no_regression(diff):
    new = [sampled(seed, unit3=3 if seed == 7 else 1) for seed in range(5, 10)]
    assert verdicts(diff(map(sampled, range(5)), new, "--fail")) == {}


def test_the_pushes_of_a_branch_are_not_the_noise_of_main(profdb):
    store(profdb, "main", [exact(Program())] * 6, "--tag=branch=main")
    store(profdb, "push", [exact(Program().slow("draw", factor))
                           for factor in (1.4, 2, 1.1, 1.9, 1.5)], "--tag=branch=faster")
    assert verdicts(profdb.rows("diff", "branch=main", "latest", "--base-last=5", "--fail",
                                status=3)) == {"draw": "regressed"}


def test_a_rise_through_many_small_callees_is_found_at_their_caller(diff):
    costs = {**UNITS, **{f"load;helper{number}": 30 for number in range(50)}}
    answer = diff([sampled(seed, costs) for seed in range(3)],
                  [sampled(seed, costs, load=1.3) for seed in range(3, 6)], "--fail", status=3)
    assert [row["cause"] for row in answer["causes"]] == ["load"]


def test_samples_are_of_more_work_only_if_the_user_says_so(profdb):
    store(profdb, "old", map(sampled, range(3)))
    store(profdb, "new", [sampled(seed, everything=1.5) for seed in range(3, 6)])
    gate = "diff", "old*", "new*", "--fail"
    summary = profdb.rows(*gate, status=3)["summary"]
    assert summary["workload"] == "unknown"
    assert 30 < summary["net_low_pct"] < 50 < summary["net_high_pct"] < 75
    assert profdb.rows(*gate, "--workload=varies")["summary"]["net_pct"] == 0
    profdb.run("config", "workload", "varies")
    assert profdb.rows(*gate)["summary"]["workload"] == "differs"


def test_calls_show_more_work_unless_the_user_says_that_it_is_fixed(diff):
    sides = exact(Program()), exact(Program(), 1.3)
    assert diff(*sides, "--fail")["summary"]["workload"] == "differs"
    assert diff(*sides, "--fail", "--workload=fixed", status=3)["summary"]["net_pct"] == \
        pytest.approx(30)


def test_a_measured_zero_is_a_cost(diff):
    clean, dirty = (f"events: Ir Ge\nfl=app.c\nfn=main\n1 1000 0\nfn=emit\n2 5000 {count}\n"
                    for count in (0, 900))
    gate = "--metric=Ge", "--fail"
    assert verdicts(diff(clean, clean, *gate)) == {}
    assert verdicts(diff(dirty, clean, *gate)) == {"emit": "improved"}
    assert verdicts(diff(clean, dirty, *gate, status=3)) == {"emit": "regressed"}


@pytest.mark.parametrize("gate, status", [("--fail", 0), ("--fail=regressed", 0),
                                          ("--fail=net", 3)])
def test_changes_and_diff_agree_on_a_step_under_the_floors(profdb, gate, status):
    dearer = Program().slow("draw", 1.04).slow("lex", 1.04).slow("render", 1.04)
    store(profdb, "n", [exact(Program())] * 4 + [exact(dearer)] * 4)
    assert "no regression" not in profdb.run("diff", "n04", "n05", gate,
                                             status=status).stdout.lower()
    profdb.run("changes", gate, status=status)


def test_the_end_of_a_spike_is_no_move(profdb):
    store(profdb, "n", [sampled(night, unit3=3 if night == 7 else 1) for night in range(13)])
    assert profdb.rows("changes") == []


@pytest.mark.parametrize("profile", [sampled, lambda _: exact(Program())], ids=["sampled", "exact"])
def test_a_run_that_lost_a_shard_is_never_faster(profdb, profile):
    for name, last in ("whole", profile(3)), ("short", profile(3) + "damaged\nline\n"):
        for number, text in enumerate([profile(1), profile(2), last]):
            profdb.write(f"{name}/{number}", text)
        profdb.run("ingest", name, "--name", name, "--skip-bad")
    for options in [], ["--workload=fixed"], ["--normalize=none"]:
        summary = profdb.rows("diff", "whole", "short", *options)["summary"]
        assert summary["total_pct"] < -30 and summary["net_pct"] >= 0
        assert summary["verdict"] != "improved" and summary["improved"] == 0
        assert "skipped" in summary["headline"]


SHARD = b"".join(b"1 main %x 1 f%d 0 0 9000\n1 f%d 4 1 f%d 8 0 50000\n" % (n, n, n, n)
                 for n in range(30))


def tar_that_ends_in_a_header():
    return tarfile.TarInfo("a").tobuf()[:300].ljust(1024, b"x")


@pytest.mark.parametrize("remains", [b"", SHARD[:34], SHARD.split(b"\n")[0] + b"\n" + bytes(99),
                                     tar_that_ends_in_a_header()],
                         ids=["empty", "cut line", "NUL bytes", "cut archive"])
def test_nor_is_one_whose_shard_was_cut_short(profdb, remains):
    for name, last in ("whole", SHARD), ("short", remains):
        for number, text in enumerate([SHARD, SHARD, last]):
            profdb.write(f"{name}/{number}", text)
        profdb.run("ingest", name, "--name", name, "--skip-bad")
    summary = profdb.rows("diff", "whole", "short", "--workload=fixed")["summary"]
    assert summary["total_pct"] < -30 and summary["net_pct"] >= 0
    assert summary["verdict"] != "improved" and summary["improved"] == 0


def test_a_pair_has_the_same_net_alone_and_in_a_suite(profdb):
    for night in range(6):
        store_night(profdb, f"n{night}", {
            f"bench{number}": sampled(10 * night + number, unit0=1 + night // 5 * number / 20)
            for number in range(8)})
    suite = profdb.rows("diff", "*/n4", "*/n5")["series"]
    assert len(suite) == 8 and max(row["net_pct"] for row in suite) > 2
    for row in suite:
        alone = profdb.rows("diff", f"{row['series']}/n4", f"{row['series']}/n5")["summary"]
        assert net_and_interval(row) == net_and_interval(alone)


def test_a_cause_adds_only_what_did_not_move_to_it(diff):
    answer = diff(exact(Program()), exact(Program().remove("draw").slow("render", 4)), "--fail",
                  status=3)
    rise = answer["summary"]["total_pct"]
    assert [(row["cause"], row["impact_pct"]) for row in answer["causes"]
            if row["verdict"] == "regressed"] == [("render", pytest.approx(rise))]
    assert f"render adds {rise:.1f}% to total" in answer["summary"]["headline"]


def test_the_headline_says_what_was_ignored_left_out_or_accepted(profdb):
    store(profdb, "n", [exact(Program()), exact(Program().slow("draw", 2))])
    gate = "diff", "n01", "n02", "--fail"
    rise = f"+{profdb.rows(*gate, status=3)['summary']['total_pct']:.1f}%"
    assert f"without {rise} that is ignored" in \
        profdb.rows(*gate, "--ignore=draw")["summary"]["headline"]
    assert "within the scope" in profdb.rows(*gate, "--exclude=draw")["summary"]["headline"]
    profdb.run("accept", "draw", "n02", "--reason=meant")
    assert f"of which {rise} is accepted" in profdb.rows(*gate)["summary"]["headline"]


@pytest.mark.parametrize("new, gate", [
    (exact(Program().slow("draw", 1.045)), "--fail=net"),
    (exact(Program(), 1.3), "--max-total=10"),
    (exact(Program().slow("lex", 1.5).slow("filler30", 0.2)), "--fail=suspect"),
    (exact(all_dearer(Program())), "--fail"),
], ids=["under the floors", "more work", "paid for", "everything"])
def test_the_headline_of_a_failed_gate_gives_no_all_clear(diff, new, gate):
    assert "No reg" not in diff(exact(Program()), new, gate, status=3)["summary"]["headline"]


def test_one_function_cannot_set_the_scale_against_no_change(profdb):
    old, new = (profdb.write(name, f"1 main 4 1 parse 0 0 100\n"
                                   f"1 parse 30 1 parse 40 {missed} 5000\n")
                for name, missed in (("old", 10), ("new", 904)))
    assert profdb.rows("diff", old, new, "--metric", "mispredicts")["summary"]["scale"] == 1
