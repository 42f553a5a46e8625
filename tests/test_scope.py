"""--focus, --exclude, --hide, --label and --by."""
import random
from collections import Counter

import pytest

import pprof
from conftest import DATA, version_1

FOLDED = "main;parse;lex 30\nmain;parse;malloc 20\nmain;draw;malloc 40\nmain;draw 9\nmain 1\n"
FDATA = "1 main 4 1 _ZN2ns5parseEi 0 0 5\n1 _ZN2ns5parseEi 4 1 _ZN2ns5parseEi 8 0 70\n" \
        "1 _ZN2ns3lexEv 4 1 _ZN2ns3lexEv 8 0 25\n"
CALLGRIND = "events: Ir\nfl=src/a.c\nfn=main\n3 10\nfi=inc/b.h\n7 5\nfe=src/a.c\n4 1\n"


def costs(rows, column="self"):
    return {row["function"]: row[column] for row in rows if row[column]}


def top(profdb, content, *options, column="self"):
    return costs(profdb.rows("top", profdb.write("in", content), *options), column)


@pytest.mark.parametrize("seed", range(8))
def test_random_stacks_against_a_model(profdb, seed):
    chance = random.Random(seed)
    names = [f"{space}::{name}" for space in "abc" for name in "fgh"]
    stacks = [(chance.choices(names, k=chance.randint(1, 7)), chance.randint(1, 99))
              for _ in range(200)]
    *focus, exclude, hide = chance.sample(names, 4)
    group = (lambda name: name[0]) if seed % 2 else str
    own, inclusive = Counter(), Counter()
    for stack, count in stacks:
        if set(focus) & set(stack) and exclude not in stack:
            shown = [group(name) for name in stack if name != hide]
            own[shown[-1]] += count
            inclusive.update(dict.fromkeys(shown, count))
    rows = profdb.rows(
        "top", profdb.write("in", "".join(f"{';'.join(s)} {count}\n" for s, count in stacks)),
        "--focus", focus[0], "--focus", focus[1], "--exclude", exclude, "--hide", hide,
        "--by", "namespace" if seed % 2 else "function")
    assert (costs(rows), costs(rows, "inclusive")) == (own, inclusive)
    total = sum(count for _, count in stacks)
    assert rows[0]["self_pct"] == pytest.approx(100 * rows[0]["self"] / total)


def test_a_stack_that_is_all_hidden_keeps_its_cost(profdb):
    assert top(profdb, FOLDED, "--hide", "ma*") == {"lex": 30, "parse": 20, "draw": 49,
                                                    "[hidden]": 1}


def test_without_stacks_functions_are_kept_or_dropped(profdb):
    for pattern in "parse", "ns::parse", "ns::parse(int)", "_ZN2ns5parseEi", "*par*":
        assert top(profdb, FDATA, "--focus", pattern) == {"ns::parse(int)": 70}
    assert top(profdb, FDATA, "--exclude", "ns::*") == {"main": 5}
    assert top(profdb, FDATA, "--by", "namespace") == {"ns": 95, "[none]": 5}
    assert top(profdb, FDATA, "--by", "namespace", column="inclusive") == {}
    assert costs(profdb.rows("show", "ns", "./in", "--by", "namespace")["callers"], "calls") \
        == {"[none]": 5}


def test_inlined_lines_belong_to_their_own_file(profdb):
    assert top(profdb, CALLGRIND, "--by", "line") == {"src/a.c:3": 10, "inc/b.h:7": 5,
                                                      "src/a.c:4": 1}
    assert top(profdb, CALLGRIND, "--by", "directory") == {"src": 11, "inc": 5}


def test_a_file_is_one_group_however_it_is_spelled(profdb):
    content = "events: Ir\n" + "".join(f"fl={file}\nfn=f{cost}\n3 {cost}\n" for file, cost in [
        ("a/../inc/h.h", 1), ("./b/c/../.././inc/h.h", 2), ("../../x.c", 4), ("/../y.c", 8),
        ("http://host/z.js", 16)])
    assert top(profdb, content, "--by", "file") == {
        "inc/h.h": 3, "../../x.c": 4, "/../y.c": 8, "http://host/z.js": 16}
    assert top(profdb, content, "--focus", "file:inc/*", "--by", "line") == {"inc/h.h:3": 3}


def test_outer_scopes_may_be_left_out_in_any_language(profdb):
    content = "main;encoding/json.Marshal 1\nmain;java.util.HashMap.get 2\n" \
              "main;box<a::Lexer::Token>::open 4\nmain;a::Lexer::next 8\n"
    for pattern, cost in ("json.Marshal", 1), ("HashMap.*", 2), ("open", 4), ("Lexer::*", 8):
        assert list(top(profdb, content, "--focus", pattern).values()) == [cost]


def test_a_symbol_version_is_no_namespace(profdb):
    content = "events: Ir\nfn=cfree@GLIBC_2.2.5\n1 1\nfn=put@@GLIBC_2.2.5\n1 2\nfn=a.F@1.G\n1 4\n"
    assert top(profdb, content, "--by", "namespace") == {"[none]": 3, "a.F@1": 4}


def test_a_pattern_means_the_same_in_every_run(profdb):
    for name, more in ("a", ""), ("b", "main;parse 100\n"), ("c", ""):
        profdb.run("ingest", "-", "--name", name, stdin="main;ns::parse 900\n" + more)
    assert [row["inclusive"] or 0 for row in profdb.rows("history", "main", "--focus", "parse")] \
        == [0, 100, 0]


def test_a_gate_fails_if_the_scope_has_no_cost_in_its_metric(profdb):
    path = profdb.write("a", pprof.write(["samples/count", "wait/count"],
                                         [("main:1;f:2", [5, 0]), ("main:1;g:3", [1, 7])]))
    profdb.refuses("diff", path, path, "--focus", "f", "--metric", "wait", "--fail",
                   saying="no cost in wait")


@pytest.mark.parametrize("option", ["--label=route=/pay", "--by=label:route"])
def test_a_run_without_the_label_is_not_taken_for_free(profdb, option):
    base = profdb.write("old", pprof.write(["samples/count"], [("f:7", [5], ("route", "/pay"))]))
    new = profdb.write("new", pprof.write(["samples/count"], [("f:7", [50])]))
    profdb.refuses("diff", base, new, option, "--fail", saying="in new, which has no")


def test_names_are_suggested_only_for_a_name(profdb):
    path = profdb.write("in", "main;file_x 1\n")
    assert "did you mean file_x?" in profdb.run("top", path, "--focus", "file_y", status=1).stderr
    assert "did you" not in profdb.run("top", path, "--focus", "file:x", status=1).stderr


def test_labels_and_lines_of_a_stored_run(profdb):
    pay, cart, big = ("route", "/pay"), ("route", "/cart"), ("tenant", "big")
    profdb.run("ingest", profdb.write("a", pprof.write(["samples/count"], [
        ("main:3;f:7", [1], pay, big), ("main:4;f:7", [2], pay), ("main:4;f:8", [4], cart, big),
        ("main:3;g:9", [8])])))
    assert costs(profdb.rows("top", "--label", "route=/pay")) == {"f": 3}
    assert costs(profdb.rows("top", "--label", "route=/*", "--label", "tenant=big")) == {"f": 5}
    assert costs(profdb.rows("top", "--by", "label:route")) == {"/pay": 3, "/cart": 4, "[none]": 8}
    lines = costs(profdb.rows("top", "--by", "line", "--focus", "f"), "inclusive")
    assert {name.split(":")[1]: cost for name, cost in lines.items()} == {
        "3": 1, "4": 6, "7": 3, "8": 4}
    assert [row["count"] for row in profdb.rows("show", "f", "--label", "route=/pay")["blocks"]] \
        == [3]
    profdb.run("verify")
    profdb.run("rm", "a")
    assert profdb.query("SELECT count(*) FROM labels") == [(0,)]


def test_thread_is_a_label(profdb):
    sample = "{} 7 10.000001: 1 cycles:\n\t4a0 work+0x1 (/bin/app)\n\n".format
    content = sample("ui") + 2 * sample("worker")
    assert top(profdb, content, "--by", "label:thread") == {"ui": 1, "worker": 2}
    assert top(profdb, content, "--label", "thread=w*", "--by", "module") == {"app": 2}


def test_calls_of_a_group_add_up(profdb):
    path = DATA / "runtimes/ghc/base.ticks.prof"
    assert sum(costs(profdb.rows("top", path, "--by", "module", "--metric", "calls")).values()) \
        == sum(costs(profdb.rows("top", path, "--metric", "calls")).values())


def test_tree_starts_at_the_focus(profdb):
    rows = profdb.rows("tree", profdb.write("in", FOLDED), "--focus", "parse", "--hide", "malloc")
    assert [(row["depth"], row["function"], row["self"]) for row in rows] == [
        (0, "parse", 20), (1, "lex", 30)]


def test_a_focus_that_is_slower_throughout_is_not_scaled_away(profdb):
    for name, factor in ("old", 1), ("new", 2):
        profdb.run("ingest", "-", "--name", name, "--kind", "exact", stdin="".join(
            [f"main;db;q{i} {factor * (1000 + i)}\n" for i in range(30)]
            + [f"main;ui;u{i} {5000 + i}\n" for i in range(60)]))
    answer = profdb.rows("diff", "old", "new", "--focus", "db", "--fail", status=3)
    assert {row["function"][0] for row in answer["functions"]} == {"q"}


def test_history_changes_and_report_follow_the_scope(profdb):
    for night in range(6):
        profdb.run("ingest", "-", "--name", night, "--kind", "exact",
                   stdin=f"main;draw;malloc {9000 if night > 2 else 3000}\nmain;draw 500\n")
    hide = "--hide", "malloc"
    assert [row["self"] for row in profdb.rows("history", "draw", *hide)] == 3 * [3500] + 3 * [9500]
    assert [(row["run"], row["function"]) for row in profdb.rows("changes", *hide)] == [
        ("3", "draw")]
    page = profdb.run("report", "-o", "-", *hide).stdout
    assert "[3500,3500,3500,9500,9500,9500]" in page and ',"malloc",' not in page


def test_version_1_can_be_narrowed(profdb):
    profdb.db.write_bytes(version_1())
    assert sum(costs(profdb.rows("top", "ghc", "--by", "module")).values()) \
        == sum(costs(profdb.rows("top", "ghc")).values())


@pytest.mark.parametrize("content, options, status, saying", [
    (FOLDED, "--focus nowhere", 1, "--focus 'nowhere' matches nothing"),
    (FOLDED, "--exclude nowhere", 1, "matches nothing"),
    (FOLDED, "--hide file:x.c", 1, "matches nothing"),
    (FOLDED, "--label a=b", 1, "matches nothing"),
    (FOLDED, "--focus lex --exclude parse", 1, "matches nothing"),
    (FOLDED, "--by file", 1, "matches nothing"),
    (FOLDED, "--by label:", 2, "--by cannot be"),
    (FOLDED, "--label a", 2, "KEY=VALUE"),
    (FDATA, "--hide main", 1, "needs stacks")])
def test_refusals(profdb, content, options, status, saying):
    profdb.refuses("top", profdb.write("in", content), *options.split(), status=status,
                   saying=saying)


def test_one_pattern_of_several_may_match_nothing(profdb):
    result = profdb.run("top", profdb.write("in", FOLDED), "--focus", "lex", "--focus", "typo")
    assert "warning: --focus 'typo' matches nothing" in result.stderr


def test_what_cannot_be_narrowed_is_refused(profdb):
    profdb.refuses("export", profdb.write("a", FDATA), "--focus", "main", saying="needs stacks")
    profdb.run("ingest", profdb.write("b", FOLDED))
    profdb.run("prune", "--keep-last", "0", "--detail-only")
    profdb.refuses("top", "--focus", "parse", saying="prune --detail-only")


@pytest.mark.parametrize("scope, of_lex, of_draw", [
    ("--focus=parse", 3, 0), ("--exclude=parse", 0, 3), ("--hide=malloc", 0, 3)])
def test_max_total_tests_the_cost_in_scope(profdb, scope, of_lex, of_draw):
    base = profdb.write("base", FOLDED)
    for old, new, status in ("lex 30", "lex 38", of_lex), ("draw 9", "draw 29", of_draw):
        done = profdb.run("diff", base, profdb.write("new", FOLDED.replace(old, new)), scope,
                          "--max-total=10", status=status)
        assert done.stdout.startswith("Regressed: total") == bool(status)
        assert ("from 50 to 58" in done.stderr) == (status == 3 and scope == "--focus=parse")


def test_a_rise_outside_the_scope_is_not_put_down_to_more_work(profdb):
    base, new = profdb.write("base", FDATA), profdb.write("new", FDATA.replace(" 70", " 170"))
    assert "the whole run's total branches as measured is +100.0%" in \
        profdb.run("diff", base, new, "--exclude=parse", "--fail").stdout
