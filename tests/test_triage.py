"""What a team does about a finding: accept, tag, config and --rename."""
import re

import pytest

from conftest import version_1
from planted import FILLERS, Program, store, store_night

REASON = "checks bounds now"


def lex(factor):
    return Program().slow("lex", factor)


def nights(profdb, series="bench", **programs):
    for name, program in programs.items():
        store_night(profdb, name, {series: program})


def judged(profdb, *arguments, status):
    answer = profdb.rows("diff", *arguments, "--fail", status=status)
    return {row["function"]: row["verdict"] for row in answer["functions"]}


def accept(profdb, function, runs):
    profdb.run("accept", function, runs, "--reason", REASON)


@pytest.fixture
def risen(profdb):
    nights(profdb, old=Program(), new=lex(1.6))
    return profdb


@pytest.fixture
def accepted(risen):
    accept(risen, "lex", "new")
    return risen


def test_an_accepted_rise_passes_until_it_rises_further(accepted):
    nights(accepted, same=lex(1.6), worse=lex(2.4), other=lex(1.6).slow("render", 2))
    for night in "new", "same":
        assert judged(accepted, "old", night, status=0) == {"lex": "accepted"}
        accepted.run("diff", "old", night, "--fail=net")
    assert judged(accepted, "old", "worse", status=3) == {"lex": "regressed"}
    assert judged(accepted, "old", "other", status=3) == {"lex": "accepted", "render": "regressed"}
    accepted.run("diff", "old", "other", "--fail=net", status=3)


def test_an_acceptance_keeps_its_reason_and_time(accepted):
    [kept] = accepted.rows("accept")
    assert (kept["function"], kept["run"], kept["reason"]) == ("lex", "new", REASON)
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", kept["accepted_at"])
    [row] = accepted.rows("diff", "old", "new")["functions"]
    assert (row["reason"], row["accepted_at"]) == (REASON, kept["accepted_at"])
    assert accepted.rows("sql", "SELECT * FROM profdb_diff('old', 'new')") == [row]
    for sides in ("old", "new"), ("*/old", "*/new"):
        for form in "table", "markdown", "csv":
            assert REASON in accepted.run("diff", *sides, "--format", form).stdout
    assert REASON in accepted.run("report", "new", "--base", "old", "-o", "-").stdout


def test_an_acceptance_can_be_taken_back(accepted):
    accepted.run("accept", "lex", "new", "--delete")
    assert judged(accepted, "old", "new", status=3) == {"lex": "regressed"}
    accepted.refuses("accept", "lex", "--delete", saying="is not accepted")


def test_an_acceptance_does_not_cover_a_rise_after_a_fix(accepted):
    nights(accepted, fixed=Program(), again=lex(1.6))
    assert judged(accepted, "fixed", "again", status=3) == {"lex": "regressed"}


def test_an_acceptance_holds_only_in_its_series(accepted):
    nights(accepted, "other", old=Program(), new=lex(1.6))
    answer = accepted.rows("diff", "*/old", "*/new", "--fail", status=3)
    assert [(row["series"], row["verdict"]) for row in answer["series"]] == \
        [("other", "regressed"), ("bench", "accepted")]
    accept(accepted, "lex", "*/new")
    assert accepted.rows("diff", "*/old", "*/new", "--fail")["summary"]["verdict"] == "accepted"


def test_max_total_ignores_acceptances(accepted):
    accepted.run("diff", "old", "new", "--fail", "--max-total", "1", status=3)


def test_symptoms_are_accepted_with_their_cause(profdb):
    nights(profdb, old=Program(), new=Program().loop("parse", "lex", 2),
           worse=Program().loop("parse", "lex", 2).slow("peek", 2))
    assert judged(profdb, "old", "new", status=3)["peek"] == "regressed"
    accept(profdb, "parse", "new")
    assert judged(profdb, "old", "new", status=0) == \
        dict.fromkeys(["parse", "lex", "peek"], "accepted")
    assert judged(profdb, "old", "worse", status=3)["peek"] == "regressed"


def spread(factor):
    program = Program()
    for number in range(0, FILLERS, 3):
        program.slow(f"filler{number}", factor)
    return program


def test_a_rise_that_is_spread_thinly_is_accepted_as_all_functions(profdb):
    nights(profdb, old=Program(), new=spread(1.04), worse=spread(1.04).slow("lex", 2))
    assert "regressed" not in judged(profdb, "old", "new", status=3).values()
    accept(profdb, "[all functions]", "new")
    assert profdb.rows("diff", "old", "new", "--fail")["summary"]["verdict"] == "accepted"
    assert judged(profdb, "old", "worse", status=3)["lex"] == "regressed"


def test_an_accepted_thin_rise_fails_if_it_happens_again(profdb):
    nights(profdb, old=Program(), new=spread(1.04), worse=spread(1.08))
    accept(profdb, "[all functions]", "new")
    profdb.run("diff", "old", "worse", "--fail", status=3)


def test_changes_shows_which_step_was_accepted(profdb):
    store(profdb, "n", [lex(factor).fdata(noise=0) for factor in [1] * 3 + [2] * 3 + [4] * 3])
    accept(profdb, "lex", "n05")
    assert [(row["run"], row["verdict"], row["reason"])
            for row in profdb.rows("changes", "--fail", status=3)] == \
        [("n04", "accepted", REASON), ("n07", "regressed", None)]
    assert REASON in profdb.run("changes", "..n06", "--fail").stdout


def test_triage_survives_backup_and_prune(accepted):
    nights(accepted, same=lex(1.6), last=lex(1.6))
    accepted.run("set", "baseline", "old")
    accepted.run("tag", "new", "arch=x86")
    accepted.run("config", "threshold", "20")
    listings = [["accept"], ["config"], ["runs", "arch=x86"]]
    before = [accepted.rows(*listing) for listing in listings]
    assert [row["name"] for row in accepted.rows("prune", "--keep-last", "1")] == ["same"]
    assert [row["name"] for row in accepted.rows("prune", "--keep-last", "1", "--detail-only")] == \
        ["new"]
    accepted.run("backup", "copy.db")
    for db in accepted.db, "copy.db":
        assert [accepted.rows(*listing, "--db", db) for listing in listings] == before
        assert judged(accepted, "@baseline", "last", "--db", db, status=0) == {"lex": "accepted"}
        accepted.run("verify", "--db", db)


def test_rm_takes_the_acceptance_with_its_run(accepted):
    accepted.run("rm", "new")
    assert accepted.query("SELECT * FROM acceptances") == []


@pytest.mark.parametrize("command, saying, status", [
    ("accept nowhere new --reason why", "nowhere", 1),
    ("accept lex nowhere --reason why", "nowhere", 1),
    ("accept lex new", "--reason", 2),
    ("accept lex --reason why", "FUNCTION RUNS", 2),
    ("config nonsense 1", "no setting 'nonsense'", 2),
    ("config threshold high", "high", 2),
    ("config min-impact nan", "nan", 2),
    ("config metric nothing", "metric", 1),
    ("config rename lex", "lex", 2),
    ("config hide malloc", "stacks", 1),
    ("config min-impact --delete", "no such setting", 1),
    ("tag new", "KEY=VALUE", 2),
    ("tag new arch", "KEY=VALUE", 2),
    ("tag new build=1", "--build", 2),
    ("tag new arch=x86 --delete nothing", "nothing", 1),
    ("tag nowhere arch=x86", "nowhere", 1)])
def test_a_mistake_is_named_and_changes_nothing(risen, command, saying, status):
    risen.run("config", "threshold", "20")
    before = risen.db.read_bytes()
    risen.refuses(*command.split(), saying=saying, status=status)
    assert risen.db.read_bytes() == before


def test_a_function_that_only_other_runs_have_cannot_be_accepted(risen):
    nights(risen, later=Program().add("check", 90, "main", 1000))
    risen.refuses("accept", "check", "new", "--reason", REASON, saying="check")
    assert risen.rows("accept") == []


def test_tags_and_the_build_can_be_corrected(profdb):
    store(profdb, "n", [Program().fdata()] * 2, "--tag=arch=x68", "--tag=draft=1", "--tag=os=linux")

    def names(runs):
        return [row["name"] for row in profdb.rows("runs", runs)]

    profdb.run("tag", "n02", "arch=x86", "--build", "9f8e7d6", "--delete", "draft")
    assert names("arch=x86") == names("build=9f8e7d6") == ["n02"]
    assert names("arch=x68") == names("draft=1") == ["n01"]
    assert names("os=linux") == ["n01", "n02"]
    profdb.run("tag", "n02", "--build", "")
    assert [row["build"] for row in profdb.rows("runs")] == [None, None]


@pytest.mark.parametrize("key, lenient, strict", [
    ("threshold", "80", "20"), ("min-impact", "5", "0.1"), ("ignore", "le*", "draw"),
    ("metric", "calls", "branches")])
def test_a_setting_is_a_default_and_a_flag_wins(risen, key, lenient, strict):
    gate = ("diff", "old", "new", "--fail")
    risen.run("config", "--series", "bench", key, lenient)
    assert risen.rows("config") == [{"series": "bench", "key": key, "value": lenient}]
    assert f"--{key}={lenient}" in risen.run(*gate).stderr
    assert risen.rows("sql", "SELECT * FROM profdb_diff('old', 'new')") == []
    risen.run(*gate, f"--{key}", strict, status=3)
    risen.run("config", "--series", "bench", key, "--delete")
    risen.run(*gate, status=3)


def test_hide_gives_the_cost_to_the_caller(profdb):
    for name, cost in ("old", 30000), ("new", 90000):
        store_night(profdb, name, {"bench": f"a;malloc {cost}\na 9000\nb 90000\nc 90000\n"},
                    "--kind", "exact")
    profdb.run("config", "hide", "malloc")
    profdb.run("config", "hide", "never_runs")
    assert judged(profdb, "old", "new", status=3) == {"a": "regressed"}
    assert judged(profdb, "old", "new", "--hide", "c", status=3) == {"malloc": "regressed"}


def test_the_closest_glob_sets_a_value_and_lists_add_up(profdb):
    for series in "json", "sort-large", "sort-small":
        nights(profdb, series, old=Program(), new=lex(1.6))

    def regressed():
        return sorted(row["series"] for row in profdb.rows("diff", "*/old", "*/new")["functions"]
                      if row["verdict"] == "regressed")

    profdb.refuses("config", "threshold", "80", saying="several series", status=2)
    for series, value, wanted in [("*", 80, []), ("sort-*", 20, ["sort-large", "sort-small"]),
                                  ("sort-small", 80, ["sort-large"])]:
        profdb.run("config", "--series", series, "threshold", value)
        assert regressed() == wanted
    for series, value in ("*", "lex"), ("*", "peek"), ("sort-large", "draw"):
        profdb.run("config", "--series", series, "ignore", value)
    assert regressed() == []
    profdb.run("config", "--series", "*", "ignore", "lex", "--delete")
    assert regressed() == ["sort-large"]
    assert [row["value"] for row in profdb.rows("config", "ignore", "--series", "sort-large")] == \
        ["peek", "draw"]


@pytest.mark.parametrize("is_kept", [False, True], ids=["flag", "setting"])
def test_a_renamed_function_keeps_its_history(profdb, is_kept):
    before, after = Program().fdata(noise=0), lex(2).fdata(noise=0).replace("lex", "tokenize")
    store(profdb, "n", [before] * 3 + [after] * 3)
    flags = [] if is_kept else ["--rename", "lex=tokenize"]
    if is_kept:
        profdb.run("config", "rename", "lex=tokenize")
    [row] = profdb.rows("diff", "n03", "n04", *flags)["functions"]
    assert (row["function"], row["verdict"], row["base_value"], row["new_value"]) == \
        ("tokenize", "regressed", 65000, 115000)
    assert [(row["run"], row["function"]) for row in profdb.rows("changes", *flags)] == \
        [("n04", "tokenize")]
    assert [row["self"] for row in profdb.rows("history", "tokenize", *flags)] == \
        [65000] * 3 + [115000] * 3


def test_version_1_is_read_as_it_is(profdb):
    profdb.db.write_bytes(version_1())
    assert profdb.rows("accept") == profdb.rows("config") == []
    assert [row["runs"] for row in profdb.rows("runs", "--summary")] == [len(profdb.rows("runs"))]
    assert profdb.rows("diff", "*/fdata", "*/fdata", "--fail")["summary"]["verdict"] == "unchanged"
    profdb.refuses("accept", "nowhere", "fdata", "--reason", REASON, saying="nowhere")
    assert profdb.db.read_bytes() == version_1()


@pytest.mark.parametrize("change, table", [
    (["accept", "[all functions]", "fdata", "--reason", REASON], "acceptances"),
    (["config", "ignore", REASON], "settings"), (["tag", "fdata", f"why={REASON}"], "tags")])
def test_version_1_is_migrated_by_triage(profdb, change, table):
    profdb.db.write_bytes(version_1())
    assert "from format version 1 to 3" in profdb.run(*change).stderr
    assert sum(REASON in row for row in profdb.query(f"SELECT * FROM {table}")) == 1
    profdb.run("verify")


def test_a_group_is_not_accepted_with_a_function_and_a_note_says_so(profdb):
    def program(cost):
        return Program().add("lex", 10, "main", 1).add("_ZN3lex4nextEv", cost, "main", 1000)
    nights(profdb, n1=program(50), n2=program(50), n3=program(90), n4=program(90))
    accept(profdb, "lex::next", "n3")
    accept(profdb, "lex", "n3")
    for command in ("diff", "n2", "n3", "--fail"), ("changes", "--fail"):
        assert profdb.run(*command).stderr == ""
        assert "do not count with --by namespace" in \
            profdb.run(*command, "--by=namespace", status=3).stderr
    assert profdb.run("diff", "n3", "n4", "--by=namespace").stderr == ""
    accept(profdb, "[all functions]", "n3")
    profdb.run("diff", "n2", "n3", "--fail", "--by=namespace")


def test_a_gate_that_fails_is_an_error_in_sql(risen):
    call = "SELECT function FROM profdb_diff('old', 'new', '{%s}')"
    for gate in '"fail": true', '"fail": "net"', '"max-total": 1':
        risen.refuses("sql", call % gate, saying="there is a regression")
    assert risen.rows("sql", call % '"max-total": 50') == [{"function": "lex"}]
