"""The report's flame graphs: each box's own change, searches, and the other two views."""
import re

import pytest

from conftest import DATA
from test_report import browser, report  # noqa: F401

pytestmark = pytest.mark.usefixtures("browser")
BASE = "main;left;shared 7000\nmain;right;shared 2000\nmain;same 9000\nmain;gone 500\n"
NEW = "main;left;shared 5000\nmain;right;shared 21000\nmain;same 9000\nmain;fresh 500\n"
FOCUSED = "document.activeElement.title"


@pytest.fixture
def open_report(request):
    return request.getfixturevalue("report")


@pytest.fixture
def compared(profdb, open_report):
    return open_report(profdb.write("new.folded", NEW), "--base", profdb.write("base.folded", BASE))


def changes(page, name):
    return [title.split("on this path, ")[1] for title in page.each(".frame", "node.title")
            if title.startswith(f"{name}:")]


def test_a_box_shows_the_change_of_its_own_path(compared):
    assert changes(compared, "shared") == ["2000 to 21.0k (+950.0%)", "7000 to 5000 (-28.6%)"]
    assert compared.each(".frame.better") == ["↓ left -28.6%", "▼ shared -28.6%"]
    assert compared.each(".frame.worse:not(.below)", "node.title.split(':')[0]") == [
        "shared", "fresh"]
    assert changes(compared, "fresh") == ["0 to 500 (new)"]
    assert compared.each(".frame.neutral") == ["all", "same"]


def test_inverted_paths_have_their_own_change_too(compared):
    compared.choose("#flame-view", "inverted")
    assert changes(compared, "shared") == ["9000 to 26.0k (+188.9%)"]
    assert changes(compared, "left") == ["7000 to 5000 (-28.6%)"]
    compared.open(compared.evaluate("location.href"))
    assert changes(compared, "shared") == ["9000 to 26.0k (+188.9%)"]


@pytest.mark.parametrize("width", [1280, 390])
def test_callers_and_callees_by_keyboard(compared, width):
    compared.resize(width)
    compared.choose("#flame-view", "around")
    compared.tab_to(".frame.centre")
    assert compared.evaluate(FOCUSED).startswith("right: 21.0k")  # the cause
    for key in ("ArrowDown", "Enter"):
        compared.press(key)
    assert compared.evaluate(FOCUSED).startswith("shared: 26.0k")
    for key in ("ArrowUp", "ArrowRight"):
        compared.press(key)
    assert compared.evaluate(FOCUSED).endswith("7000 to 5000 (-28.6%)")
    compared.press("Enter")
    assert compared.each("#detail h2") == ["left"]
    assert compared.evaluate(FOCUSED).startswith("left: 5000")
    rows = compared.each(".frame", "[node.offsetTop, node.title.split(' (')[0]]")
    assert [title for _, title in sorted(rows)] == ["main: 5000", "left: 5000", "shared: 5000"]
    assert compared.evaluate("document.documentElement.scrollWidth") <= width
    compared.resize(1280)


def test_sides_of_several_runs_are_compared_by_their_means(profdb, open_report):
    for name, cost in (("a1", 6000), ("a2", 8000), ("a3", 7000), ("b1", 4000), ("b2", 6000)):
        profdb.run("ingest", profdb.write(f"{name}.folded", f"main;f {cost}\nmain;g 100\n"))
    page = open_report("b*", "--base", "a*")
    assert changes(page, "f") == ["7000 to 5000 (-28.6%)"]
    assert "sum of 2 runs" in page.each("#flame-legend")[0]
    profdb.run("set", "base", "a1", "--weight=3")
    profdb.run("set", "base", "a2", "--add")
    assert changes(open_report("b*", "--base", "@base"), "f") == ["6500 to 5000 (-23.1%)"]


def test_a_few_samples_more_get_no_colour(profdb, open_report):
    page = open_report(profdb.write("new.folded", "main;few 9\nmain;many 900\n"),
                       "--base", profdb.write("base.folded", "main;few 6\nmain;many 600\n"),
                       "--normalize=none")
    assert page.each(".frame.neutral") == ["all", ""]
    assert changes(page, "few") == ["6 to 9 (+50.0%)"]
    assert page.each(".frame.worse:not(.below)") == ["▲ many +50.0%"]


def test_a_longer_run_is_no_change_if_the_workload_varies(profdb, open_report):
    base, new = ("".join(f"main;f{n} {times * (1000 + n)}\n" for n in range(30))
                 for times in (1, 2))
    page = open_report(profdb.write("new.folded", new), "--base", profdb.write("base.folded", base),
                       "--workload=varies")
    assert page.each(".frame.worse, .frame.better") == []
    assert "divided by 2.000" in page.each("#flame-legend")[0]


def test_a_renamed_function_keeps_its_paths(profdb, open_report):
    page = open_report(profdb.write("new.folded", BASE.replace("left", "port")),
                       "--base", profdb.write("base.folded", BASE), "--rename", "left=port")
    assert changes(page, "shared") == ["7000 to 7000", "2000 to 2000"]


@pytest.mark.parametrize("view, flags", [("downward", []), ("inverted", ["--inverted"])])
def test_boxes_are_the_nodes_of_tree(profdb, open_report, view, flags):
    path = DATA / "runtimes" / "ghc" / "calls.ticks.prof"
    page = open_report(path)
    page.choose("#flame-view", view)
    boxes = page.evaluate("flame.nodes.slice(1).map(box => [box.depth, box.name, box.inclusive])")
    assert boxes == [[row["depth"], row["function"], row["inclusive"]]
                     for row in profdb.rows("tree", path, "-n", 0, *flags) if row["inclusive"]]


def test_a_search_of_a_trimmed_graph_gives_the_share_of_top_or_its_bounds(profdb, open_report):
    stacks = "".join(f"main;a{a};b{b};lock_outer;lock_inner 1\nmain;a{a};b{b};free_{b % 2} 1\n"
                     for a in range(80) for b in range(80))
    path = profdb.write("p.folded", stacks + "main;lock_inner 3200\n")
    top = {row["function"]: row["inclusive_pct"] for row in profdb.rows("top", path, "-n", 0)}
    page = open_report(path)
    assert "Left out: boxes of" in page.each("#flame-legend")[0]

    def search(text):
        page.type("#flame-search", text)
        return page.each("#flame-matches")[0]

    for name in ("lock_inner", "lock_outer"):
        assert search(name).startswith(f"1 function holds {top[name]:.1f}%, some of it in boxes")
    assert search("free_").startswith(
        f"2 functions match: free_0 {top['free_0']:.1f}%, free_1 {top['free_1']:.1f}%. "
        "Their boxes add up to 40.0%")
    assert re.match("2 functions match: .* between 60.0% and .*cannot tell", search("lock_"))
    assert search("nothing") == "No match."
