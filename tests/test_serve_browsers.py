"""The served page and the report's file, in each browser, wide and narrow, and by keyboard."""
import pytest

import browser
from conftest import ROOT, Profdb
from server import Server, needs_server, serve  # noqa: F401 (a fixture)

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
        page.tab_to(NAMES, "g")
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
