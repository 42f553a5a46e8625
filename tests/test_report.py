"""The HTML report, used in a browser as a reader would use it."""
import json
import re
import subprocess

import pytest

from browser import CHROMIUM, Browser
from conftest import DATA, ROOT
from planted import Program, store_night

GHC = DATA / "runtimes" / "ghc"
LEDGER = (GHC / "calls.ticks.prof", "--source", GHC / "src" / "base")
NAMES = "#function-table td.name a"
MARKUP = ["</script><script>console.log(1)</script>", "<!--<script>", "<img src=x>", "/* data */"]


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not CHROMIUM:
        pytest.skip("the report's tests need chromium")
    browser = Browser(tmp_path_factory.mktemp("chromium"))
    yield browser
    browser.close()


@pytest.fixture
def report(profdb, browser):
    """Writes and opens a report. It must log nothing, and ask for nothing but itself."""
    url = (profdb.folder / "report.html").as_uri()

    def write_and_open(*arguments):
        profdb.run("report", *arguments)
        browser.open(url)
        return browser

    browser.problems.clear()
    browser.requests.clear()
    yield write_and_open
    browser.evaluate("0")
    assert browser.problems == []
    assert {request.split("#")[0] for request in browser.requests
            if not request.startswith("data:")} == {url}


def callgrind(events, costs):
    """Each function has one line of a.c."""
    return f"# callgrind format\nevents: {events}\nfl=a.c\n" + "".join(
        f"fn={name}\n{line} {cost}\n" for line, (name, cost) in enumerate(costs.items(), 1))


def test_table_agrees_with_top_and_sorts_and_filters(profdb, report):
    page = report(*LEDGER)
    top = profdb.rows("top", LEDGER[0])
    assert page.each(NAMES) == [row["function"] for row in top]
    assert page.each(".chosen td:first-child") == ["1"]

    page.click("#function-table th button", "Inclusive")
    ranks = [int(rank) for rank in page.each("#function-table td:first-child")]
    assert ranks == [row["rank"] for row in sorted(top, key=lambda row: -row["inclusive"])]
    page.press("Enter")
    assert page.each("[aria-sort=ascending]") == ["Inclusive"]

    page.type("#filter", "GRÖ go")
    assert set(page.each(NAMES)) == {"größe'.go"}
    page.type("#filter", "no such name")
    assert page.each("#left-out") == [f"0 of {len(top)} functions."]


def test_a_shared_link_keeps_the_metric_and_tells_namesakes_apart(report):
    page = report(*LEDGER)
    assert page.each("#metric option") == ["time", "alloc", "calls"]
    page.choose("#metric", "alloc")
    page.click("#function-table td.name", "fib Ledger.hs:8:35")
    detail = page.each("#detail")
    assert "self alloc 5.08 MB (1.0%)" in detail[0]
    page.open(page.evaluate("location.href"))
    assert page.each("#detail") == detail
    assert page.each(".chosen .name") == ["fib Ledger.hs:8:35-39"]
    page.click("#detail button", "Ledger.hs:8")
    assert page.each(".code .chosen")[0].endswith("fib (n - 1) + fib (n - 2)")


def test_flame_graph_zooms_and_searches(report):
    page = report(*LEDGER)
    frames = page.each(".frame")
    page.type("#flame-search", "fib")
    assert "Their boxes add up to 20.9%" in page.each("#flame-matches")[0]
    page.click(".frame", "fib")
    assert page.evaluate("document.activeElement.style.width") == "100%"
    assert "packOrder" in frames and "packOrder" not in page.each(".frame")
    page.press("ArrowDown")
    page.press("Enter")
    assert page.each(".chosen .name") == ["fib Ledger.hs:8:30-40"]
    assert "self time 6.50 ms" in page.each("#detail")[0]
    page.press("Escape")
    assert page.each(".frame") == frames


def test_flame_graph_colours_only_what_changed(profdb, report):
    same = "".join(f"main;{name} 10000\n" for name in "abcde")
    page = report(profdb.write("new.folded", same + "main;outer;slow 30000\n"),
                  "--base", profdb.write("base.folded", same + "main;outer;slow 10000\n"))
    assert page.each(".frame.worse:not(.below)") == ["▲ slow +200.0%"]
    assert "↑ outer +200.0%" in page.each(".frame.worse.below")
    assert set(page.each(".frame.neutral")) >= set("abcde")


def test_a_series_opens_on_the_cause_with_its_trend_callers_and_flow(profdb, report):
    profdb.run("ingest", "--each", *sorted((ROOT / "examples" / "nightly").iterdir()))
    page = report("latest", "--base", "..2026-11-15")
    headline = page.each(".headline")[0]
    assert headline.startswith("1.1% slower on equal work") and "Regressed: upperFunc" in headline
    assert page.each("#detail h2") == ["upperFunc"]
    assert len(page.each(".trend circle")) == 8
    assert page.each(".change-point")[0].endswith("at 2026-11-16")
    assert page.each(".flow .arc") and page.each("#flame, #source", "node.hidden") == [True, True]
    page.click(".callers a", "sqlite3VdbeExec")
    assert page.each("#detail h2") == ["sqlite3VdbeExec"]


def test_mispredicted_arcs_are_marked(profdb, report):
    page = report(profdb.write("p.fdata", "1 f 10 1 f 20 30 60\n1 f 24 1 f 8 1 100\n"))
    assert page.each(".arc.missed") == ["0x10 to 0x20: 60, 50.0% mispredicted"]


def test_source_is_coloured_by_expression(report):
    page = report(*LEDGER)
    assert page.each(".code div:nth-child(8) .heat")[0] == "n < 2"
    assert page.each(".heat.hot") == []
    page.choose("#source-metric", "alloc")
    assert "n < 2" not in page.each(".code .heat")
    assert page.each(".heat.hot", "node.title")[0].startswith("report: alloc")


def test_a_tracer_colours_its_statements(profdb, report):
    profdb.write("tiny.py", "statement\n" * 20)
    page = report(DATA / "runtimes" / "truffle" / "tiny.tracer.json", "--source", ".")
    assert page.each("#source-metric", "node.value") == ["statements"] and page.each(".heat")


def test_names_and_source_stay_text(profdb, report):
    profdb.write("a.c", "\n".join(MARKUP))
    page = report(profdb.write("p", callgrind("Ir", dict(zip(MARKUP, (4, 3, 2, 1))))),
                  "--source", ".")
    assert page.each(NAMES) == page.each(".code .heat") == MARKUP


@pytest.mark.parametrize("metric", ["__proto__", "constructor", "rows"])
def test_a_metric_may_have_any_name(profdb, report, metric):
    profdb.write("a.c", "one\ntwo\n")
    page = report(profdb.write("p", callgrind(f"Ir {metric}", {"f": "9", "g": "1 7"})),
                  "--source", ".")
    page.choose("#metric", metric)
    assert page.each(NAMES)[0] == "g" and page.each(".code .heat") == ["two"]
    assert "NaN" not in page.each("main")[0]


def test_missing_source_is_a_note(report):
    page = report(LEDGER[0], "--source", ".")
    assert "Ledger.hs (99.7%): not in the source directory." in page.each("#source-notes p")


def test_an_empty_run(profdb, report):
    profdb.run("ingest", "--allow-empty", profdb.write("p.fdata", "no_lbr\n"))
    assert report().each("#left-out") == ["0 of 0 functions."]


def test_a_large_profile_is_cut_to_size_and_says_so(profdb):
    stacks = "".join(f"main;f{number}_{'x' * 900} {number}\n" for number in range(1, 6001))
    parts = embedded_parts(profdb, profdb.write("p.folded", stacks))
    data = {key: value for part in parts for key, value in part["content"].items()}
    listed = len(data["ranking"]["rows"])
    assert 100 < listed < listed + data["left_out"]["functions"] == 6001
    assert data["flame"]["downward"]["too_cheap"] > 0


def test_a_report_that_is_cut_keeps_its_changes_and_callers(profdb):
    for night in range(1, 7):
        stacks = "".join(f"main;f{number}_{'x' * 900} 1000\n" for number in range(6000))
        stacks += f"main;slow {100_000 if night < 4 else 400_000}\n"
        profdb.run("ingest", profdb.write(f"2026-01-0{night}.folded", stacks))
    data = {key: value for part in embedded_parts(profdb) for key, value in part["content"].items()}
    assert data["searched"] == {"runs": 6, "changes": 1}
    assert data["changes"]["rows"][0][:2] == ["slow", "regressed"]
    listed = [row[0] for row in data["ranking"]["rows"]]
    called = [row[0] for row in data["neighbours"]["rows"] if row[1] == "callers"]
    assert len(listed) < 3000 and len(set(called)) == len(called) == len(listed) - 1
    assert set(called) < set(listed)


def embedded_parts(profdb, *arguments):
    page = profdb.run("report", *arguments, "-o", "-", binary=True).stdout
    assert len(page) <= 5_000_000
    return json.loads(page.split(b'type="application/json">')[1].split(b"</script>")[0])


def test_a_suite_that_reaches_the_limit_keeps_every_series(profdb):
    stacks = "".join(f"main;f{number}_{'x' * 900} {number}\n" for number in range(1, 2501))
    for series in "abc":
        profdb.run("ingest", "--series", series, profdb.write("p.folded", stacks))
    parts = [part for part in embedded_parts(profdb, "*/latest") if part["name"] == "functions"]
    assert [part["series"] for part in parts] == list("abc")
    for content in (part["content"] for part in parts):
        listed = len(content["ranking"]["rows"])
        assert 100 < listed < listed + content["left_out"]["functions"] == 2501


def test_callers_have_details_while_there_is_room(profdb):
    calls = "".join(f"1 caller{n} 4 1 f{n} 0 0 1\n1 f{n} 4 1 f{n} 8 0 100\n" for n in range(1500))
    content = next(part["content"] for part in embedded_parts(profdb, profdb.write("p", calls))
                   if part["name"] == "function")
    assert content["costs"]["count"] == 3000


def test_the_demo_leaves_a_report(profdb):
    env = {**profdb.env, "PROFDB_PROGRAM": profdb.program, "TMPDIR": profdb.folder}
    shown = subprocess.check_output(ROOT / "scripts" / "demo", env=env, encoding="utf-8")
    [left] = profdb.folder.iterdir()
    assert re.search("in a browser: (.*)", shown)[1] == str(left)
    assert b"Regressed: upperFunc" in left.read_bytes()


def shares(page, heading):
    """That column of the table of functions."""
    headings = page.each("#function-table th")
    return page.each(f"#function-table td:nth-child({headings.index(heading) + 1})")


def is_percent(text, value):
    return text == "" if value is None else abs(float(text.rstrip("%")) - value) < 0.0501


def one_of_each_format():
    runtimes, native = DATA / "runtimes", DATA / "native"
    files = [GHC / "calls.ticks.prof", runtimes / "jruby" / "base.json",
             native / "boltcg" / "base.dot", native / "callgrind" / "base.plain.callgrind.zst",
             native / "perf" / "base.g.txt.zst", native / "perf" / "base.folded",
             native / "pprof" / "base.heap.pb.gz",
             runtimes / "swipl" / "base-9.0.4.json", runtimes / "truffle" / "base.sampler.json",
             runtimes / "truffle" / "tiny.tracer.json", runtimes / "truffle" / "base.trace.log",
             DATA / "odd" / "yaml-indirect-targets" / "merged.yaml",
             DATA / "odd" / "fdata-bolted-samples" / "merged.fdata"]
    return [pytest.param(path, id=f"{path.parent.name}-{path.name}") for path in files]


@pytest.mark.parametrize("path", one_of_each_format())
@pytest.mark.parametrize("has_base", [False, True])
def test_the_page_agrees_with_top_and_diff_in_every_metric(profdb, report, path, has_base):
    page = report(path, *(["--base", path] if has_base else []))
    for metric in page.each("#metric option"):
        page.choose("#metric", metric)
        top = profdb.rows("top", path, "--metric", metric, "--limit", "0")
        assert page.each(NAMES, "node.title") == [row["function"] for row in top]
        for heading, key in ("Self %", "self_pct"), ("Incl. %", "inclusive_pct"):
            if any(row[key] is not None for row in top):
                assert all(map(is_percent, shares(page, heading), [row[key] for row in top]))
        if has_base:
            diff = profdb.run("diff", path, path, "--metric", metric, "--format", "json",
                              status=(0, 1))
            if diff.returncode:
                assert page.each("#comparison .refusal")[0].split(": ")[-1] in diff.stderr
            else:
                assert page.each(".headline") == [json.loads(diff.stdout)["summary"]["headline"]]


def two_builds(profdb):
    """f's line 3 rises in Ir, and g's in D1mr."""
    def build(name, f, g):
        steady = "".join(f"fl=b.c\nfn=s{n}\n{n} 100000 100\n" for n in range(1, 6))
        return profdb.write(name, "# callgrind format\nevents: Ir D1mr\nfl=a.c\n"
                                  f"fn=f\n2 5000 1\n3 {f} 1\nfn=g\n5 9000 {g}\n{steady}")
    profdb.write("a.c", "line\n" * 5)
    profdb.write("b.c", "line\n" * 5)
    return build("base.out", 100000, 1000), build("new.out", 900000, 3000)


@pytest.mark.parametrize("flags", [(), ("--ignore", "f"), ("--threshold", "300"),
                                   ("--min-impact", "130")])
def test_the_comparison_agrees_with_diff_in_every_metric(profdb, report, flags):
    base, new = two_builds(profdb)
    page = report(new, "--base", base, *flags)
    for metric in "instructions", "D1mr":
        page.choose("#metric", metric)
        diff = profdb.rows("diff", base, new, "--metric", metric, *flags)
        assert page.each(".headline") == [diff["summary"]["headline"]]
        assert page.each("#comparison td.name") == [row["function"] for row in diff["functions"]]
        assert all(map(is_percent, page.each("#comparison td:nth-child(2)"),
                       [row["impact_pct"] for row in diff["functions"]]))


def test_an_inclusive_comparison_agrees_with_diff(profdb, report):
    same = "".join(f"main;{name} 10000\n" for name in "abcde")
    base = profdb.write("base.folded", same + "main;outer;slow 10000\n")
    new = profdb.write("new.folded", same + "main;outer;slow 30000\n")
    rows = profdb.rows("diff", base, new, "--inclusive")["functions"]
    shown = report(new, "--base", base, "--inclusive").each("#comparison td.name")
    assert "outer" in shown and sorted(shown) == sorted(row["function"] for row in rows)


def test_source_and_trend_follow_the_metric_and_show_before_and_after(profdb, report):
    base, new = two_builds(profdb)
    profdb.run("ingest", new, "--name", "2020-01-01")
    page = report("latest", "--base", base, "--source", ".")
    assert page.each("#source-file option") == ["a.c (64.6%)", "b.c (35.4%)"]
    assert page.each(".code div:nth-child(3) .line-change") == ["▲ instructions 100k → 900k"]
    assert page.each("#detail-lines td") == ["+800k", "100k", "900k", "a.c:3"]
    assert [text.split()[-1] for text in page.each(".trend circle")] == ["105k", "905k"]
    page.choose("#metric", "D1mr")
    assert page.each("#source-file option") == ["a.c (85.7%)", "b.c (14.3%)"]
    assert page.each(".line-change") == ["▲ D1mr 1000 → 3000"]
    assert [text.split()[-1] for text in page.each(".trend circle")] == ["1000", "3000"]


def test_a_line_is_named_after_its_costliest_function(profdb, report):
    profdb.write("a.c", "one\n")
    path = profdb.write("p", "# callgrind format\nevents: Ir\nfl=a.c\nfn=a\n1 1\nfn=z\n1 9\n")
    assert report(path, "--source", ".").each(".heat", "node.title") == [
        "z and 1 more: instructions 10 (100.0%)"]


def test_a_group_is_not_passed_off_as_one_function(profdb, report):
    page = report(LEDGER[0])
    page.click("#function-table td.name", "fib Ledger.hs:8:35")
    assert re.search(r"those of all \d+ functions with the stable name", page.each("#detail")[0])


def test_means_and_sums_are_labelled(profdb, report):
    for name, cost in {"a1": 1000, "a2": 1000, "b1": 9000, "b2": 9000}.items():
        profdb.run("ingest", "--name", name,
                   profdb.write("p", callgrind("Ir", {"f": cost, "g": 5000, "h": 6000})))
    page = report("b*", "--base", "a*")
    assert "After (mean of 2)" in page.each("#comparison th")
    assert "sum of 2 runs" in page.each("#totals")[0]
    assert "sums over 2 runs" in page.each("#left-out")[0]


def test_a_link_to_a_missing_function_opens_no_other_and_the_theme_lasts(report):
    page = report(LEDGER[0])
    page.click("#theme")
    theme = page.each("html", "node.className")
    page.open(page.evaluate("location.href") + "#function=absent&id=1")
    assert page.each("#detail h2") == page.each(".chosen") == []
    assert "no function of that name" in page.each("#detail")[0]
    assert page.each("html", "node.className") == theme
    page.click("#theme")


def test_a_suite_opens_on_its_series_worst_first(profdb, report):
    for night in range(1, 4):
        for series, rise in {"calm": 0, "hit": 9000, "new": 0}.items():
            costs = {"f": 5000 + rise * (night == 3), "g": 7000, "h": 8000}
            if series != "new" or night == 3:
                profdb.run("ingest", profdb.write("p", callgrind("Ir", costs)), "--series", series,
                           "--name", f"2026-01-0{night}")
    diff = profdb.rows("diff", "*/2026-01-02", "*/latest")
    for base in ("--base", "*/2026-01-02"), ():
        page = report("*/latest", *base)
        assert [(row["series"], row["verdict"]) for row in diff["series"]] == list(zip(
            page.each("#suite td.name"),
            page.each("#suite td:nth-child(2)", "node.textContent.split(' ').pop()")))
        assert len(page.each(".spark")) == 2
    page.click("#suite .cause a", "hit")
    assert page.each("h1, #detail h2") == ["hit/2026-01-03", "f"]
    assert page.each("#comparison .headline") == [diff["series"][0]["headline"]]
    page.click("#to-suite")
    page.click("#suite a", "new")
    assert page.each("h1") == ["new/2026-01-03"] and page.each("#comparison .headline") == []


def test_a_pair_has_the_same_net_on_its_page_and_on_that_of_its_suite(profdb, report):
    for night in range(6):
        store_night(profdb, f"n{night}", {
            series: Program().slow("draw", 1 + night // 5 * number).samples(10 * night + number)
            for number, series in enumerate("abcd")})
    summary = profdb.rows("diff", "d/n4", "d/n5")["summary"]
    assert report("d/n5", "--base", "d/n4").each(".headline") == [summary["headline"]]
    rows = report("*/n5", "--base", "*/n4").each("#suite tr")
    assert sum(f"+{summary['net_pct']:.1f}%" in row for row in rows) == 1


def test_a_suite_names_its_scope_and_where_a_cause_is_accepted(profdb, report):
    for night, cost in ("old", 5000), ("new", 9000):
        path = profdb.write("p", callgrind("Ir", {"f": cost, "g": 7000, "h": 8000}))
        for series in "ab":
            profdb.run("ingest", path, "--series", series, "--name", night)
    profdb.run("accept", "f", "b/new", "--reason", "meant")
    page = report("*/new", "--base", "*/old", "--exclude", "g")
    assert page.each("#scope:not([hidden])") == ["Scope: --exclude g"]
    assert page.each("#suite .acceptance") == ["Accepted in b: meant"]


def test_a_function_that_moved_between_runs_has_one_cost(profdb, report):
    text = LEDGER[0].read_text()
    profdb.run("ingest", LEDGER[0], "--name", "a")
    profdb.run("ingest", profdb.write("b.prof", text.replace(".hs:8:", ".hs:9:")), "--name", "b")
    page = report("a,b")
    for row in profdb.rows("top", "a,b", "--limit", "3"):
        page.click(f"#function-table tbody tr:nth-child({row['rank']}) td")
        assert f"({row['self_pct']:.1f}%)" in page.each("#detail .figures")[0].split("·")[0]
