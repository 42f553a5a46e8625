"""The served page and the report's file, in each browser, wide and narrow, and by keyboard."""
import subprocess
from urllib.parse import urlencode

import pytest

import browser
from conftest import DATA, PROGRAM, ROOT, Profdb
from server import Server, needs_server, serve  # noqa: F401 (a fixture)
from test_report_flow import yaml

MARKUP = "</script><img src=x onerror=console.log(1)>"
NIGHTS = sorted((ROOT / "examples" / "nightly").iterdir())
NAMES = "#function-table td.name a"
WIDTHS = (1280, 390)


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    profdb = Profdb(tmp_path_factory.mktemp("warehouse"))
    profdb.run("ingest", "--series", "lua", "--each", *NIGHTS)
    for name, cost in (("old", 3000), ("new", 6000)):
        stacks = profdb.write("a.folded", f"main;{MARKUP} {cost}\nmain;g 1000\n")
        profdb.run("ingest", "--series", "web", "--name", name, "--build", MARKUP,
                   "--tag", f"note={MARKUP}", stacks)
    profdb.run("report", "*/latest")
    return profdb


@pytest.fixture(scope="module")
def server(warehouse):
    server = Server(warehouse, "--sql-rows", 3)
    yield server
    server.stop()


@pytest.fixture(scope="module", params=browser.BROWSERS)
def tab(request, tmp_path_factory):
    tab = browser.start(request.param, tmp_path_factory.mktemp(request.param))
    yield tab
    tab.close()


@pytest.fixture
def page(tab):
    """It must log nothing."""
    tab.problems.clear()
    tab.has_touch = False
    yield tab
    tab.evaluate("0")
    assert tab.problems == []


def fits(page):
    """Nothing sticks out at the side, and no markup has become an element."""
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth && "
                         "!document.querySelector('img')")


def walk_through_suite(page, url, warehouse):
    for width in WIDTHS:
        page.resize(width)
        page.open(url)
        assert sorted(page.each("#suite td.name")) == ["lua", "web"] and fits(page)
        page.tab_to("#suite td.name a", "web")
        page.press("Enter")
        top = warehouse.rows("top", "web/new")
        assert page.each(NAMES, "node.title")[:2] == [row["function"] for row in top[:2]]
        assert top[0]["function"] == MARKUP
        page.tab_to(NAMES)
        page.press("ArrowDown")
        page.press("Enter")
        assert page.each("#detail h2") == ["g"] and fits(page)


def test_the_file_by_keyboard(page, warehouse):
    walk_through_suite(page, (warehouse.folder / "report.html").as_uri(), warehouse)


@needs_server
def test_the_server_by_keyboard(page, warehouse, server):
    walk_through_suite(page, server.url, warehouse)


@needs_server
@pytest.mark.parametrize("width", WIDTHS)
def test_history_leads_to_a_night_against_the_one_before(page, warehouse, server, width):
    page.resize(width)
    page.open(server.url + "#view=history")
    runs = [row["name"] for row in warehouse.rows("runs", "lua/*")]
    changes = [row["function"] for row in warehouse.rows("changes", "lua/*")]
    assert page.each("#history-runs td.name") == runs[::-1] and fits(page)
    assert changes and page.each("#history-changes td.name a", "node.title") == changes[::-1]

    page.click("#history-trend a", runs[5])
    assert page.each("#sides input", "node.value") == [f"lua/{runs[5]}", f"lua/{runs[4]}"]
    summary = warehouse.rows("diff", f"lua/{runs[4]}", f"lua/{runs[5]}")["summary"]
    assert page.each("#comparison .headline") == [summary["headline"]] and fits(page)

    page.click("#to-history")
    page.choose("#history-series", "web")
    assert page.each("#history-runs td:last-child") == [f"note={MARKUP}"] * 2 and fits(page)
    page.tab_to("#history-runs a", "new")
    page.press("Enter")
    assert page.each("#sides input", "node.value") == ["web/new", "web/old"]


@needs_server
def test_runs_and_scope_are_typed_in(page, warehouse, server):
    page.open(server.url + "#view=sql&series=lua&metric=calls")
    page.type("#sides [name=runs]", "web/old")
    page.press("Enter")
    page.type("#scope [name=hide]", "g")
    page.press("Enter")
    top = warehouse.rows("top", "web/old", "--hide", "g")
    assert page.each(NAMES, "node.title") == [row["function"] for row in top]
    assert page.each("#sql", "node.hidden") == [True]
    assert page.each("#to-history", "node.hash") == ["#view=history&series=web"]
    page.choose("#scope [name=by]", "label")
    page.type("#scope [name=key]", "absent")
    page.press("Enter")
    assert "--by label:absent" in page.each("#refusal .refusal")[0]
    assert page.each("h1") == ["profdb"] and page.each("#metric-label", "node.hidden") == [True]


@needs_server
def test_the_sql_box_by_keyboard_and_its_link(page, server):
    page.resize(390)
    page.open(server.url + "#view=sql")
    page.tab_to("#sql-query")
    page.type("#sql-query", "SELECT build FROM runs ORDER BY 1 DESC")
    page.tab_to("#sql button")
    page.press("Enter")
    assert page.each("#sql-result td") == [MARKUP, MARKUP, "NULL"] and fits(page)
    page.open(page.evaluate("location.href"))
    assert page.each("#sql-status") == ["The first 3 rows. The rest is past the limit."]


@needs_server
@pytest.mark.parametrize("tab", ["chromium"], indirect=True)
def test_a_view_is_fetched_once_and_never_partly_of_a_newer_run(page, profdb, serve):  # noqa: F811
    profdb.run("ingest", profdb.write("old.fdata", "1 f 0 1 f 8 0 30\n1 g 0 1 g 8 0 10\n"))
    page.requests.clear()
    page.open(serve().url + "#runs=latest")
    assert page.each("h1") == ["old"] and page.each("svg.flow")
    assert sum("/part/flow" in url for url in page.requests) == 1
    profdb.run("ingest", profdb.write("new.fdata", "1 f 0 1 f 8 0 30\n1 g 0 1 g 8 0 20\n"))
    page.click(NAMES, "g")
    assert page.each("h1, .figures") == ["new", "self branches 20 (40.0%)"]


JAVA = "com.example.shop.checkout.pricing.Calculator."
SHOP_NIGHTS = [f"2026-01-0{night}" for night in range(1, 8)]
LAST_NIGHT = {"runs": f"*/{SHOP_NIGHTS[-1]}", "base": f"*/{SHOP_NIGHTS[-2]}"}


def counted(step, calls, name="old_name", cost=50_000):
    """`step` has a cost of its own, and calls `sweep`."""
    return ("# callgrind format\nevents: Ir\nfl=a.c\nfn=main\n1 900000\n"
            f"cfn=step\ncalls=1000 2\n1 {step + 100 * calls}\n"
            f"fn=step\n2 {step}\ncfn=sweep\ncalls={calls} 3\n2 {100 * calls}\n"
            f"fn=sweep\n3 {100 * calls}\nfn={name}\n4 {cost}\n")


def stacks(slow, gone=""):
    return (f"main;{JAVA}run;{JAVA}discount {slow}\nmain;{JAVA}run;{JAVA}tax 30000\n{gone}" +
            "".join(f"main;many;small{number} 20\n" for number in range(1200)))


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """On the last night `step` rises in the series up and meant, and falls in down."""
    profdb = Profdb(tmp_path_factory.mktemp("shop"))

    def store(series, texts):
        profdb.run("ingest", "--series", series, "--each", *(
            profdb.write(f"{series}/{night}", text)
            for night, text in zip(SHOP_NIGHTS[-len(texts):], texts)))

    steady = counted(100_000, 1000)
    store("up", [steady, counted(110_000, 5000)])
    store("meant", [steady, counted(100_000, 5000)])
    store("down", [steady, counted(50_000, 1000)])
    store("long", [steady] * 2 + [counted(100_000, 1000, cost=150_000)] * 3 +
          [counted(100_000, 1000, "new_name", 150_000)] * 2)
    store("java", [stacks(20_000, "main;gone 9000\n"), stacks(60_000)])
    store("loop", [yaml(1, (1, 900), (2, 80_000), (3, 70_000), (4, 900)),
                   yaml(2, (1, 900), (5, 1000), (4, 900))])
    for night, wall in zip(SHOP_NIGHTS[-2:], (100, 150)):
        profdb.run("ingest", "--series", "timed", "--name", night,
                   *(f"--value=wall={wall + repeat}ms" for repeat in range(5)))
    profdb.run("accept", "step", "meant/latest", "--reason", "wanted")
    profdb.run("config", "--series", "long", "rename", "old_name=new_name")
    return profdb


@pytest.fixture(scope="module")
def shop_server(shop):
    server = Server(shop)
    yield server
    server.stop()


@pytest.fixture(params=WIDTHS)
def screen(request, page):
    page.resize(request.param, 800)
    page.has_touch = request.param < 600
    return page


@pytest.fixture(params=["file", pytest.param("server", marks=needs_server)])
def visit(request, screen, shop):
    """Opens the shop's last night, with some options and some more of the page's state."""
    def open_view(options=(), **state):
        if request.param == "server":
            url = request.getfixturevalue("shop_server").url
            state = {**LAST_NIGHT, **dict(options), **state}
        else:
            flags = [f"--{name}={value}" for name, value in dict(options).items()]
            path = shop.folder / f"report{''.join(flags)}.html"
            if not path.exists():
                shop.run("report", LAST_NIGHT["runs"], "--base", LAST_NIGHT["base"], *flags,
                         "-o", path)
            url = path.as_uri()
        screen.open(f"{url}#{urlencode(state)}")
        return screen

    return open_view


def text(page, selector):
    return " ".join(page.each(selector))


def top_of(page, selector):
    return page.each(selector, "node.getBoundingClientRect().top")[0]


def test_a_suite_gives_each_series_its_own_verdict_and_says_what_it_leaves_out(visit, shop):
    page = visit()
    diff = shop.rows("diff", LAST_NIGHT["base"], LAST_NIGHT["runs"])
    assert page.each("#suite .headline") == [diff["summary"]["headline"]]
    assert {"up ▲ regressed +35.7%", "meant  accepted +34.8%", "down ▼ improved -4.3%"} <= set(
        page.each("#suite .hit"))
    for row in diff["series"]:
        assert (row["headline"] in text(page, "#suite .reason")) == (
            row["verdict"] in ("regressed", "suspect"))
    result, = diff["results"]
    assert f"{result['low_pct']:+.1f}% to {result['high_pct']:+.1f}%" in page.each(".results td")
    assert page.each("#suite td[data-heading=Taken]", "node.offsetWidth > 0") == [True] * 7
    assert fits(page)

    visit({"focus": "sweep", "ignore": "tax"})
    assert "Series java is left out" in text(page, "#notes")
    assert page.each("#suite .headline")[0].startswith("Without ")
    assert "Ignored, with their symptoms: tax" in text(page, "#suite")


def test_a_series_names_its_causes_and_follows_renames(visit):
    page = visit(series="meant")
    assert page.each("#comparison .acceptance")[0].startswith("step was accepted")
    page.click("#to-suite" if page.each("#to-suite:not([hidden])") else "#to-start")
    page.click("#suite .hit a", "up")
    assert "It is a cause: ▲ regressed +35.7% of all instructions" in text(page, "#detail")
    page.click(".callees a", "sweep")
    assert "It is a symptom of step." in page.each("#detail .verdict")
    visit(series="long", function="new_name")
    assert page.each(".change-point") == ["▲ +200.0% at 2026-01-03"]


def test_what_is_gone_and_what_has_no_profile_can_be_seen(visit, shop):
    page = visit(series="loop")
    assert "▼ 80.0k → 0" in page.each(".flow .spot text")
    assert "base's 1 to base's 2" in page.each(".arcs td")
    assert "in executions" in text(page, "#detail-flow h3")
    visit(series="java", function="gone")
    assert "Only the base has it, where it had 9000 samples." in text(page, "#detail")
    assert "discount" in page.each(".frame.worse:not(.below)")[0]
    assert not any(page.each(".frame", "node.textContent && node.scrollWidth > node.clientWidth"))
    page.choose("#flame-view", "inverted")
    assert page.each(".frame.worse") and page.each(".frame.below") == []
    visit(series="timed")
    headline = shop.rows("diff", "timed/latest~1", "timed/latest")["summary"]["headline"]
    assert page.each("#comparison .headline") == [headline]
    assert {"102 ms", "152 ms"} <= set(page.each(".results td")) and fits(page)
    assert page.each(".refusal") == []


def test_the_page_keeps_its_place(visit):
    page = visit(series="java")
    page.type("#filter", "calc")
    page.click(".frame", "many")
    assert page.each(".rest") == ["1200 small boxes"]
    assert page.each("#flame-status")[0].startswith("many: 24.0k")
    top = top_of(page, "#flame")
    page.press("Escape")
    assert top_of(page, "#flame") == pytest.approx(top, abs=1)
    page.back()
    assert page.evaluate("document.activeElement.title").startswith("many: ")

    page.type("#flame-search", "tax")
    page.click("#flame-found button", "Zoom to")
    top = top_of(page, "#flame")
    page.each("#flame-search", "(node.value = '', node.dispatchEvent(new Event('input')))")
    view = "#detail h2, .frame, .chosen"
    before = page.each(view)
    assert before[-1].endswith("tax") and top_of(page, "#flame") == pytest.approx(top, abs=1)
    page.evaluate("notePlace()")
    page.open(page.evaluate("location.href"))
    assert page.each(view) == before and page.each("#filter", "node.value") == ["calc"]
    assert top_of(page, "#flame") == pytest.approx(top, abs=1)

    page.click("#to-suite" if page.each("#to-suite:not([hidden])") else "#to-start")
    page.click("#suite-series a", "up")
    assert page.each("#filter", "node.value") == [""]
    assert page.each(NAMES, "node.tabIndex").count(0) == 1 and fits(page)
    page.choose("#metric", "calls")
    page.back()
    assert page.each("#metric", "node.value") == ["instructions"]


@needs_server
def test_history_shows_functions_results_and_causes(screen, shop, shop_server):
    screen.open(shop_server.url + "#view=history&series=long")
    rows = screen.each("#history-functions tbody tr", "[...node.cells].map(td => td.textContent)")
    assert ["new_name", "50.0k (4.3%)", "150k (12.0%)"] in rows and len(rows) == 5
    assert {"50.0k", "150k"} <= set(screen.each("#history-changes td")) and fits(screen)
    screen.choose("#history-series", "timed")
    assert screen.each("#history-results svg title") == ["2026-01-06: 102 ms", "2026-01-07: 152 ms"]
    assert screen.each("#history-changes")[0].startswith("Too few runs") and fits(screen)


@needs_server
def test_the_fields_keep_each_other_and_one_series(screen, shop_server):
    screen.open(shop_server.url + "#runs=up/2026-01-07&base=up/2026-01-06")
    screen.type("#scope [name=exclude]", "sweep")
    screen.type("#sides [name=runs]", "down/2026-01-07")
    assert {"up/latest", "java/2026-01-06"} <= set(screen.each("#stored-runs option", "node.value"))
    screen.press("Enter")
    assert screen.each("#sides input, #scope [name=exclude]", "node.value") == [
        "down/2026-01-07", "down/2026-01-06", "sweep", ""]
    screen.type("#sides [name=base]", "2026-01-06")
    screen.click("#scope button")
    assert screen.each("h1") == ["down/2026-01-07"]
    assert screen.each("#comparison .quiet")[0].startswith("Against down/2026-01-06")


@needs_server
def test_the_sql_box_advises_no_flag(page, server):
    page.open(server.url + "#view=sql&query=SELECT+:x")
    assert page.each("#sql-result .refusal") == [
        "No result: the parameter :x has no value: write a value in its place"]


@needs_server
def test_a_long_headline_keeps_its_intervals(page, server):
    page.open(server.url)
    assert page.evaluate("shortName('2% slower (+1% to +3%). Regressed: f(int)', 20)") == (
        "2% slower (+1% to +3%). Regressed: f(…)")


@needs_server
def test_the_sql_screen_needs_no_manual(screen, shop_server):
    screen.open(shop_server.url + "#view=sql")
    assert "series, run, build, taken_at, metric, total" in text(screen, "#sql-views")
    recipes = dict(screen.each("#sql-recipes option", "[node.textContent, node.value]"))
    screen.choose("#sql-recipes", recipes["Which functions cover 90% of the cost?"])
    screen.click("#sql-form button")
    assert screen.each("#sql-result td") and screen.each(".refusal") == []

    query = "SELECT run, '=' || series AS s, total FROM run_totals WHERE series = 'java'"
    screen.type("#sql-query", query)
    screen.click("#to-history")
    screen.click("#to-sql")
    screen.open(screen.evaluate("location.href"))
    assert screen.each("#sql-query", "node.value") == [query]
    screen.evaluate("(URL.createObjectURL = blob => (window.csv = blob, '#'), 0)")
    screen.click("#sql-form button")
    assert screen.each("#sql-chart title") == ["2026-01-06: =java 83.0k", "2026-01-07: =java 114k"]
    assert screen.evaluate("csv.text()") == (
        "run,s,total\n2026-01-06,'=java,83000\n2026-01-07,'=java,114000\n")
    assert fits(screen)


@needs_server
def test_suite_and_show_ask_anew(page, profdb, serve):  # noqa: F811
    def store(night, step):
        profdb.run("ingest", "--name", night, profdb.write("p", counted(step, 1000)))

    store("a", 100_000)
    store("b", 100_000)
    page.open(serve().url)
    for night, step, button, verdict in ("c", 200_000, "#to-start", "1 regressed"), (
            "d", 100_000, "#sides button", "1 improved"):
        store(night, step)
        page.click(button)
        assert verdict in text(page, "#suite .headline")


def test_a_file_has_no_date_and_calls_have_no_flame_graph(page, profdb):
    profdb.run("report", DATA / "runtimes" / "ghc" / "calls.ticks.prof")
    page.open((profdb.folder / "report.html").as_uri())
    assert page.each("#subtitle") == ["ghc profile"] and page.each("#flame:not([hidden])")
    page.choose("#metric", "calls")
    assert page.each("#flame:not([hidden])") == []


def test_a_cause_lists_its_commits_and_the_page_says_where_it_cannot(page, profdb):
    def git(*words):
        return subprocess.check_output(
            ["git", "-c", "user.name=A", "-c", "user.email=a@example.com", *words],
            cwd=profdb.folder, text=True).strip()

    git("init", "-q")
    for night, step in ("old", 100_000), ("new", 200_000):
        profdb.write("a.c", f"int main(void);\nint step(void) {{ return {step}; }}\n\n\n")
        git("add", "a.c")
        git("commit", "-qm", f"Make step {night}")
        profdb.run("ingest", profdb.write("p", counted(step, 1000)), "--name", night,
                   "--build", git("rev-parse", "HEAD"))
    profdb.run("ingest", profdb.write("p", counted(300_000, 1000)), "--name", "odd", "--build", "x")
    for runs, selector, words in ("new", ".commits", "Make step new"), (
            "odd", "#notes", "'x' is not a commit"):
        profdb.run("report", runs, "--base", "old", "--repo", ".")
        page.open((profdb.folder / "report.html").as_uri())
        assert words in text(page, selector)


@pytest.mark.skipif(b"built without libdw" in PROGRAM.read_bytes(), reason="needs libdw")
def test_a_binary_gives_the_page_its_lines(page, profdb):
    profdb.write("a.c", "/* first */\nint main(void) { return 0; }\n")
    subprocess.run(["cc", "-g", "a.c", "-o", "app"], cwd=profdb.folder, check=True)
    base, new = (profdb.write(f"{cost}.fdata", f"no_lbr\n1 main 0 {cost}\n")
                 for cost in (1000, 3000))
    profdb.run("report", new, "--base", base, "--binary", "app", "--source", ".",
               "--normalize", "none")
    page.open((profdb.folder / "report.html").as_uri())
    assert page.each("#detail-lines td") == ["+2000", "1000", "3000", "a.c:2"]
    assert page.each(".code div:nth-child(2) .line-change") == ["▲ samples 1000 → 3000"]
