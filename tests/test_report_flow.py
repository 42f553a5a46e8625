"""The report's control flow: whole counts, one build at a time, and before and after."""
import pytest

from conftest import ROOT
from test_report import browser, report  # noqa: F401

SPOTS = (".flow .spot", "[...node.querySelectorAll('text')].map(text => text.textContent)")


@pytest.fixture
def open_report(request):
    return request.getfixturevalue("report")


def yaml(code, *blocks):
    """One function, whose blocks are (opcodes, count) and each lead to the next."""
    text = ("---\nheader:\n  profile-version: 1\n  binary-name: a\n  profile-flags: [ lbr ]\n"
            "functions:\n  - name: f\n    fid: 1\n"
            f"    hash: {code}\n    exec: {blocks[0][1]}\n    nblocks: {len(blocks)}\n"
            "    blocks:\n")
    for number, (opcodes, count) in enumerate(blocks):
        text += (f"      - bid: {number}\n        insns: 2\n        hash: {opcodes << 16}\n"
                 f"        exec: {count if number == 0 else 0}\n")
        if number + 1 < len(blocks):
            text += f"        succ: [ {{ bid: {number + 1}, cnt: {blocks[number + 1][1]} }} ]\n"
    return text + "...\n"


def test_a_place_counts_the_arcs_that_are_not_drawn(profdb, open_report):
    page = open_report(profdb.write("p.fdata", "".join(
        f"1 f 8 1 f {16 + target:x} 0 10\n" for target in range(200))))
    assert page.each(*SPOTS)[0] == ["0x8", "2000"]
    assert "Not drawn, but counted: 162 colder places" in page.each(".flow-legend")[0]


def test_runs_of_two_builds_show_each_block_once(profdb, open_report):
    for name, text in (("1", yaml(1, (1, 50), (2, 40))), ("2", yaml(2, (1, 7), (3, 6))),
                       ("3", yaml(2, (1, 2), (3, 1)))):
        profdb.run("ingest", profdb.write(f"{name}.yaml", text))
    page = open_report("*")
    assert page.each(*SPOTS) == [["block 0 · 2 insns", "9"], ["block 1 · 2 insns", "7"]]
    assert "1 of the 3 runs have another build" in page.each(".flow-legend")[0]


def test_changed_code_is_matched_by_opcodes_or_not_at_all(profdb, open_report):
    page = open_report(
        profdb.write("new.yaml", yaml(2, (1, 900), (5, 800), (2, 700), (3, 20), (3, 10))),
        "--base", profdb.write("base.yaml", yaml(1, (1, 900), (2, 300), (3, 20))))
    assert [figures for _, figures in page.each(*SPOTS)] == [
        "900 → 900", "▲ 0 → 800", "▲ 300 → 700", "20, unmatched", "10, unmatched"]
    assert "▲ new" in page.each(".arcs td")


def test_arcs_have_the_before_and_after_of_diff(profdb, open_report):
    profdb.run("ingest", "--each", *sorted((ROOT / "examples" / "nightly").iterdir()))
    page = open_report("latest", "--base", "..2026-11-15")
    assert not any("before" in arc for arc in page.evaluate("[...data.flows[state.id].arcs]"))

    for name, loops in ("a", 1000), ("b", 1200), ("c", 5000):
        profdb.run("ingest", "-", "--series", "loop", "--name", name, stdin=(
            f"1 main 4 1 f 0 0 500\n1 main 8 1 main 2 0 20000\n1 f 4 1 f 8 0 500\n"
            f"1 f 10 1 f 8 0 {loops}\n1 f 18 1 f 20 0 500\n"))
    page = open_report("loop/c", "--base", "loop/a,loop/b")
    diff = profdb.rows("diff", "loop/a,loop/b", "loop/c", "--function", "f", "-n", 0)
    arcs = page.evaluate("[...data.flows[state.id].arcs]")
    assert {f"{arc['place']:#x} to {arc['to_place']:#x}": (arc["before"], arc["after"])
            for arc in arcs} == {
        edge["location"]: (edge["base_value"], edge["new_value"]) for edge in diff["edges"]}
    assert page.each(".arc.worse") and len(page.each(".arcs tbody tr")) == len(arcs)
