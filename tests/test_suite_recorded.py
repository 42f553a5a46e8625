"""A suite over several nights, where a gate could be green that should be red, or the reverse."""
import pytest

from planted import Program
from test_report import browser, report  # noqa: F401 (fixtures)

FAILED = 3


def slower(factor):
    return Program().slow("draw", factor)


def record(profdb, series, night, program=None, *options, build=True):
    path = profdb.write("night.fdata", (program or Program()).fdata(noise=0))
    profdb.run("ingest", path, "--series", series, "--name", f"n{night}",
               *(["--build", f"b{night}"] if build else []), *options)


def verdicts(profdb, *arguments, status):
    answer = profdb.rows("diff", *arguments, "--fail", status=status)
    return {row["series"]: row["verdict"] for row in answer["series"]}


@pytest.mark.parametrize("build", [True, False])
@pytest.mark.parametrize("base", [["*/n1"], ["*/latest~1"], ["*/*", "--base-last", "2"]])
def test_a_job_that_stopped_after_the_baseline_is_missing(profdb, base, build):
    for night, reporting in enumerate([("json", "sort"), ("json", "sort"), ("sort",)], 1):
        for series in reporting:
            record(profdb, series, night, build=build)
    assert verdicts(profdb, *base, "*/latest", status=FAILED) == {
        "json": "missing", "sort": "unchanged"}
    assert set(verdicts(profdb, "*/n1", "json/n2,sort/n3", status=0).values()) == {"unchanged"}


def test_a_job_that_ran_once_and_stopped_is_not_added(profdb):
    for series, night in [("json", 1), ("sort", 1), ("sort", 2), ("xml", 2)]:
        record(profdb, series, night)
    assert verdicts(profdb, "*/*", "*/latest", "--base-last", 1, status=FAILED) == {
        "json": "missing", "sort": "unchanged", "xml": "added"}


def test_jobs_that_each_take_their_own_build_are_not_missing(profdb):
    for night, series in enumerate(["json", "sort"] * 2):
        record(profdb, series, night)
    assert set(verdicts(profdb, "*/latest~1", "*/latest", status=0).values()) == {"unchanged"}


@pytest.fixture
def accepted(profdb):
    """draw doubled on the second night, and that is accepted."""
    record(profdb, "json", 1)
    record(profdb, "json", 2, slower(2))
    profdb.run("accept", "draw", "n2", "--reason", "<b>smoother</b> lines")
    return profdb


@pytest.mark.parametrize("how", ["--replace", "--append"])
def test_an_acceptance_does_not_pass_to_other_costs_under_the_same_name(accepted, how):
    accepted.run("diff", "n1", "n2", "--fail")
    record(accepted, "json", 2, slower(4), how)
    assert accepted.rows("accept") == []
    accepted.run("diff", "n1", "n2", "--fail", status=FAILED)


def test_an_acceptance_lasts_through_prune_and_tag_and_goes_with_its_run(accepted):
    record(accepted, "json", 3, slower(2))
    accepted.run("set", "baseline", "n1")
    accepted.run("prune", "--keep-last", 1)
    accepted.run("tag", "n2", "branch=main", "--build", "other")
    accepted.run("diff", "n1", "n3", "--fail")
    accepted.run("rm", "n2")
    accepted.run("diff", "n1", "n3", "--fail", status=FAILED)


def test_accepted_runs_of_several_builds_are_not_taken_for_noise(profdb):
    for night, factor in enumerate([1, 1.2, 2, 3, 3.3], 1):
        record(profdb, "json", night, slower(factor))
    profdb.run("accept", "draw", "n2..n4", "--reason", "in three steps")
    profdb.run("diff", "n1", "n4", "--fail")
    profdb.run("diff", "n1", "n5", "--fail", status=FAILED)


def callgrind(draw):
    fillers = "".join(f"fn=filler{number}\n1 {1000000 + number}\n" for number in range(9))
    return ("# callgrind format\nevents: Ir\nfl=a.c\nfn=main\n1 1000\n"
            f"cfn=draw\ncalls=1 1\n1 {draw}\nfn=draw\n1 {draw}\n{fillers}")


@pytest.mark.parametrize("cost", [[], ["--inclusive"]])
def test_the_net_leaves_out_what_is_ignored_or_accepted(profdb, cost):
    for night in (1, 2, 3):
        profdb.run("ingest", profdb.write("a.out", callgrind(night * 10**6)), "--name", f"n{night}")
    gate = ["--fail=net", *cost]
    profdb.run("diff", "n1", "n2", *gate, status=FAILED)
    profdb.run("diff", "n1", "n2", *gate, "--ignore", "draw")
    profdb.run("accept", "draw", "n2", "--reason", "smoother lines")
    profdb.run("diff", "n1", "n2", *gate)
    profdb.run("diff", "n1", "n3", *gate, status=FAILED)


def test_the_net_of_a_suite_follows_the_setting_of_min_impact(profdb):
    for series in ("json", "sort"):
        record(profdb, series, 1)
        record(profdb, series, 2, slower(2))
    gate = ["diff", "*/n1", "*/n2", "--fail=net"]
    profdb.run(*gate, status=FAILED)
    profdb.run("config", "min-impact", 20, "--series", "*")
    profdb.run(*gate)
    profdb.run(*gate, "--min-impact", 1, status=FAILED)


def test_the_report_gives_the_reason_and_the_day(accepted, report):  # noqa: F811
    record(accepted, "json", 3, slower(2))
    day = accepted.rows("accept")[0]["accepted_at"][:10]
    page = report("n3", "--base", "n1")
    assert set(page.each(".acceptance")) == {f"draw was accepted on {day}: <b>smoother</b> lines"}


@pytest.mark.parametrize("factor, verdict", [(1.2, "regressed"), (3, "accepted")])
@pytest.mark.parametrize("after_night", [4, 7])
def test_a_run_off_the_branch_accepts_no_more_than_it_cost(profdb, after_night, factor, verdict):
    for night in range(1, 9):
        record(profdb, "json", night, slower(3 if night > 4 else 1), "--tag", "branch=main")
        if night == after_night:
            record(profdb, "json", "-pull", slower(factor))
    profdb.run("accept", "draw", "n-pull", "--reason", "smoother lines")
    assert [(row["run"], row["verdict"]) for row in profdb.rows("changes", "branch=main")] == [
        ("n5", verdict)]


def test_each_of_two_steps_needs_its_own_acceptance(profdb):
    for night in range(1, 13):
        record(profdb, "json", night, slower(1 + (night - 1) // 4))
    profdb.run("accept", "draw", "n5", "--reason", "first")
    assert [row["verdict"] for row in profdb.rows("changes")] == ["accepted", "regressed"]
    profdb.run("diff", "n1", "n12", "--fail", status=FAILED)
    profdb.run("accept", "draw", "n9", "--reason", "second")
    profdb.run("changes", "--fail")
    assert profdb.rows("diff", "n1", "n12", "--fail")["functions"][0]["reason"] == "second"


def test_a_declared_rename_does_not_hide_a_rise(profdb):
    record(profdb, "json", 1)
    record(profdb, "json", 2, Program().remove("draw").add("paint", 60, "render", 2))
    profdb.run("config", "rename", "draw=paint")
    row = profdb.rows("diff", "n1", "n2", "--fail", status=FAILED)["functions"][0]
    assert (row["function"], row["counterpart"], row["delta_pct"]) == ("paint", "draw", 100)
