"""diff, changes and runs over several series, each of which is compared with itself."""
import json
import re
from datetime import datetime, timedelta, timezone
from statistics import geometric_mean

import pytest

from conftest import ROOT
from planted import Program, store, store_night

SERIES = ("hash", "json", "regex", "sort")
BOTH = ("diff", "*/old", "*/new")


def suite(**changed):
    return {series: Program() for series in SERIES} | changed


def lex(factor):
    return Program().slow("lex", factor)


def total(program):
    return sum(int(line.split()[-1]) for line in program.fdata(noise=0).splitlines())


def verdicts(answer):
    return [(row["series"], row["verdict"]) for row in answer["series"]]


@pytest.fixture
def old(profdb):
    store_night(profdb, "old", suite(), "--build", "1a2b3c4")
    return profdb


@pytest.fixture
def hit(old):
    """lex got dearer in sort, and less so in json."""
    store_night(old, "new", suite(sort=lex(4), json=lex(2)), "--build", "9f8e7d6")
    return old


def test_series_come_worst_first_and_the_net_is_their_geometric_mean(hit):
    answer = hit.rows(*BOTH, "--fail", status=3)
    assert verdicts(answer) == [("sort", "regressed"), ("json", "regressed"),
                                ("hash", "unchanged"), ("regex", "unchanged")]
    totals = [total(lex(factor)) for factor in (4, 2, 1, 1)]
    assert [(row["base_total"], row["new_total"]) for row in answer["series"]] == \
        [(totals[-1], new) for new in totals]
    assert answer["summary"]["net_pct"] == \
        pytest.approx(100 * (geometric_mean(totals) / totals[-1] - 1), abs=0.01)
    assert [(row["series"], row["function"]) for row in answer["functions"]] == \
        [("sort", "lex"), ("json", "lex")]
    hit.run(*BOTH)
    hit.run(*BOTH, "--fail", "-n", "1", status=3)


def test_series_are_never_pooled_as_repeats(profdb):
    draws = {series: Program().slow("draw", 2 ** place) for place, series in enumerate(SERIES)}
    store_night(profdb, "old", draws)
    store_night(profdb, "new", draws | {"hash": draws["json"], "json": draws["hash"]})
    answer = profdb.rows(*BOTH, "--fail", status=3)
    assert (verdicts(answer)[0], verdicts(answer)[-1]) == \
        (("hash", "regressed"), ("json", "improved"))
    profdb.refuses(*BOTH, "--function", "draw", saying="--series")
    profdb.refuses("diff", "*/old", profdb.write("pr", Program().fdata()), saying="--series")


def test_one_cause_is_one_finding_and_the_comment_names_both_builds(hit):
    assert [(row["cause"], row["series"]) for row in hit.rows(*BOTH)["causes"]] == \
        [("lex", ["sort", "json"])]
    comment = hit.run(*BOTH, "--format", "markdown").stdout
    assert [comment.count(word) for word in ("lex", "1a2b3c4", "9f8e7d6", "regex")] == [1] * 4


def test_real_series_get_the_verdicts_that_they_get_alone(profdb):
    for path in sorted((ROOT / "examples/suite").glob("*/*")):
        profdb.run("ingest", path, "--series", path.name, "--name", path.parent.name)
    together = profdb.rows("diff", "*/2026-09-07", "*/2026-09-08")
    assert len(together["series"]) == 3
    for row in together["series"]:
        alone = profdb.rows("diff", "2026-09-07", "2026-09-08", "--series", row["series"])
        assert alone["series"] == [row]
        assert [(own["function"], own["verdict"]) for own in alone["functions"]] == \
            [(own["function"], own["verdict"]) for own in together["functions"]
             if own["series"] == row["series"]]
    comment = profdb.run("diff", "*/2026-09-07", "*/2026-09-08", "--format", "markdown").stdout
    assert re.findall(r"str\\?_upper.*", comment) == ["str_upper** (regressed): text +0.42%"]


@pytest.mark.parametrize("gate", ["--fail", "--fail=suspect", "--fail=net", "--max-total=50"])
def test_a_missing_series_fails_every_gate(old, gate):
    store_night(old, "new", {"hash": Program()})
    assert verdicts(old.rows(*BOTH, gate, status=3)) == \
        [("json", "missing"), ("regex", "missing"), ("sort", "missing"), ("hash", "unchanged")]
    assert old.rows(*BOTH)["summary"]["verdict"] == "missing"


def test_an_added_series_passes(old):
    store_night(old, "new", suite(trees=lex(9)))
    answer = old.rows(*BOTH, "--fail")
    assert verdicts(answer)[-1] == ("trees", "added") and answer["summary"]["net_pct"] == 0


@pytest.mark.parametrize("factor, status", [(1, 1), (2, 3)])
def test_a_refused_series_is_an_error_that_hides_no_other(old, factor, status):
    store_night(old, "new", suite(hash="1 other 20 1 other 8 0 900000\n", sort=lex(factor)))
    result = old.run(*BOTH, "--fail", "--format", "json", status=status)
    assert "series hash: " in result.stderr
    assert dict(verdicts(json.loads(result.stdout))) == {
        "hash": "refused", "json": "unchanged", "regex": "unchanged",
        "sort": "regressed" if factor > 1 else "unchanged"}


def test_a_stopped_job_does_not_pass_against_itself(old):
    old.run("set", "baseline", "*/old")
    gate = ("diff", "*/@baseline", "*/latest", "--fail")
    old.run(*gate)
    store_night(old, "new", dict.fromkeys(SERIES[1:], Program()), "--build", "9f8e7d6")
    assert verdicts(old.rows(*gate, status=3))[0] == ("hash", "missing")


@pytest.mark.parametrize("in_json, status", [(0.2, 0), (1, 3)])
def test_the_net_gate_judges_the_mean(old, in_json, status):
    store_night(old, "new", suite(sort=lex(1.5), json=lex(in_json)))
    old.run(*BOTH, "--fail", status=3)
    old.run(*BOTH, "--fail=net", status=status)


def test_max_total_judges_each_series(old):
    store_night(old, "new", suite(sort=Program().fdata(length=1.2, noise=0)))
    old.run(*BOTH, "--fail")
    old.run(*BOTH, "--max-total", "10", status=3)
    old.run(*BOTH, "--max-total", "25")


def test_the_baseline_of_another_series_is_refused(hit):
    hit.run("set", "baseline", "hash/old")
    hit.run("diff", "@baseline", "latest", env={"PROFDB_SERIES": "hash"})
    hit.refuses("diff", "@baseline", "latest", env={"PROFDB_SERIES": "sort"},
                saying="no run of the series sort")
    hit.run("diff", "hash/@baseline", "sort/latest", "--fail", status=3)


def test_the_comment_on_500_series_fits_on_github_and_on_a_screen(profdb):
    for number in range(500):
        name = f"f{number}<img>@team|" + "<|`[&語" * 100
        paths = [profdb.write(side, f"main;{name} {cost}\nmain;a 90000\nmain;b 90000\n")
                 for side, cost in (("old", 10000), ("new", 30000))]
        profdb.run("ingest", "--each", *paths, "--kind", "exact",
                   "--series", f"{number}<b>|" + "<`|" * 24)
    for limit in "25", "0":
        comment = profdb.run(*BOTH, "--fail", "--format=markdown", "-n", limit, status=3).stdout
        assert len(comment) < 65536 and "Of 500 series: 500 regressed" in comment
        assert not re.search(r"(?<!\\)<(img|b)>|@team", comment)
        assert len(re.sub(r"(?s)<details>.*?</details>", "", comment).splitlines()) <= 40
        listed = len(re.findall(r"\| regressed \|", comment))
        assert f"And {500 - listed} more series" in comment


def test_base_last_keeps_the_newest_runs_of_the_base(profdb):
    store(profdb, "n", [lex(3 if night < 5 else 1).fdata(night) for night in range(8)],
          "--tag", "branch=main")
    gate = ("diff", "branch=main", profdb.write("pr.fdata", lex(2).fdata(9)), "--fail")
    profdb.run(*gate)
    answer = profdb.rows(*gate, "--base-last", "3", status=3)
    assert answer["summary"]["base_runs"] == 3 and answer["causes"][0]["cause"] == "lex"
    profdb.refuses(*gate, "--base-last", "0", saying="above 0", status=2)


def test_base_last_counts_in_each_series_and_leaves_out_the_new_runs(hit):
    store_night(hit, "newer", suite(sort=lex(4), json=lex(4)))
    answer = hit.rows("diff", "*/*", "*/latest", "--base-last", "1", "--fail", status=3)
    assert [series for series, verdict in verdicts(answer) if verdict != "unchanged"] == ["json"]
    hit.refuses("diff", "sort/new", "sort/new", "--base-last", "1", saying="but the new ones")


def test_update_moves_a_set_on_in_one_series(hit):
    hit.run("set", "baseline", "*/old")
    hit.run("set", "baseline", "sort/new", "--update")
    hit.refuses("set", "baseline", "json/new", "--update", "--add", status=2)
    hit.refuses("set", "baseline", "json/nowhere", "--update")
    assert sorted((row["series"], row["run"]) for row in hit.rows("set", "baseline")) == \
        [("hash", "old"), ("json", "old"), ("regex", "old"), ("sort", "new")]
    assert hit.rows("diff", "*/@baseline", "*/new")["causes"][0]["series"] == ["json"]


def test_changes_searches_each_series_and_lists_a_cause_once(profdb):
    for series, factor in {"hash": 1, "json": 2, "sort": 4}.items():
        store(profdb, "n", [lex(factor if night > 2 else 1).fdata(noise=0) for night in range(6)],
              "--series", series)
    rows = profdb.rows("changes", "--fail", status=3)
    assert sorted((row["series"], row["run"], row["function"]) for row in rows) == \
        [("json", "n04", "lex"), ("sort", "n04", "lex")]
    [line] = [line for line in profdb.run("changes").stdout.splitlines() if "lex" in line]
    assert re.search(r"n04 +regressed +lex +sort \+[\d.]+%, json \+", line)
    assert profdb.rows("changes", "--series", "hash", "--fail") == []
    assert profdb.rows("sql", "SELECT * FROM profdb_changes('*/*')") == rows


def test_the_sql_function_gives_the_rows_of_a_suite(hit):
    assert hit.rows("sql", "SELECT * FROM profdb_diff('*/old', '*/new')") == \
        hit.rows(*BOTH)["functions"] != []
    assert hit.rows("sql", "SELECT series FROM profdb_diff('*/*', '*/new', '{\"base_last\": 1}')") \
        == [{"series": "sort"}, {"series": "json"}]


def test_the_sql_function_does_not_pass_over_a_refused_series(old):
    store_night(old, "new", suite(hash="1 other 20 1 other 8 0 900000\n"))
    old.refuses("sql", "SELECT * FROM profdb_diff('*/old', '*/new')", saying="series hash")


def test_the_sql_function_does_not_pass_over_a_missing_series(old):
    store_night(old, "new", {series: Program() for series in SERIES[1:]})
    old.refuses("sql", "SELECT * FROM profdb_diff('*/old', '*/new')", saying="hash is missing")


def test_the_summary_of_runs_puts_a_late_series_first(profdb):
    now = datetime.now(timezone.utc)
    for series, nights in {"daily": {3: 100, 2: 100, 1: 150}, "stopped": {6: 80, 5: 80},
                           "weekly": {12: 10, 5: 9}}.items():
        for age, cost in nights.items():
            store_night(profdb, f"ago{age}", {series: f"main;work {cost}\n"},
                        "--time", (now - timedelta(days=age)).isoformat(timespec="seconds"))
    columns = ("series", "runs", "latest", "total", "age_days", "trend_pct", "late")
    assert [tuple(map(row.get, columns)) for row in profdb.rows("runs", "--summary")] == [
        ("stopped", 2, "ago5", 80, 5, 0, 1), ("daily", 3, "ago1", 150, 1, 50, 0),
        ("weekly", 2, "ago5", 9, 5, -10, 0)]
    assert re.findall(r"(\w+) +late\b", profdb.run("runs", "--summary").stdout) == ["stopped"]
