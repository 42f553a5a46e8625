"""What the figures in BOLT's YAML mean, by the way in which LLVM came to write them."""
import pytest

from bolt import value_of, yaml_text
from conftest import DATA

FROM_LLVM = (DATA / "odd" / "yaml-comments" / "merged.yaml").read_text(encoding="utf-8")


def function(name, fid, *blocks):
    return {"name": name, "fid": fid, "hash": fid, "exec": 0, "nblocks": len(blocks),
            "blocks": [{"bid": bid, **block} for bid, block in enumerate(blocks)]}


def block(insns, entries=0, **counts):
    """Successors are given as to1=COUNT."""
    return {"insns": insns, "exec": entries,
            "succ": [{"bid": int(key[2:]), "cnt": count} for key, count in counts.items()]}


def costs(profdb, text):
    """The self costs. An export must hold the file's own values, whatever they are taken for."""
    path = profdb.write("given.yaml", text)
    assert value_of(profdb.run("export", path, "--to", "yaml").stdout) == value_of(text)
    return {row["function"]: row["self"] for row in profdb.rows("top", path)}


@pytest.mark.parametrize("origin, event, events", [
    ("branch profile reader", "cpu-clock:", 700_000),
    ("branch profile reader", "cycles:u:", 15_909),
    ("branch profile reader", "cpu_core/instructions/", 15_909),
    ("YAML profile reader", "cpu-clock:", 700_000_000),
    ("YAML profile reader", "cycles:u:", 361_568),
    ("a script", "cycles:u:", 700)])
def test_samples_lose_the_scale_that_llvm_bolt_gave_them(profdb, origin, event, events):
    text = yaml_text([function("wide", 1, {"insns": 44, "events": events})],
                     profile_flags=["sample"], profile_origin=origin, profile_events=event)
    assert costs(profdb, text) == {"wide": 700}


def test_a_sampled_block_has_the_share_of_its_samples(profdb):
    blocks = {"insns": 1, "events": 3000}, {"insns": 50, "events": 1000}
    profdb.run("ingest", profdb.write("given.yaml", yaml_text(
        [function("f", 1, *blocks)], profile_flags=["sample"],
        profile_origin="branch profile reader")))
    assert profdb.query("SELECT count, count_pct FROM hot_blocks ORDER BY place") == [
        (3, 75), (1, 25)]
    assert [row["count_pct"] for row in profdb.rows("show", "f")["blocks"]] == [75, 25]


@pytest.mark.parametrize("insns", [0, 40])
def test_branches_rank_a_profile_in_which_a_function_has_no_lengths(profdb, insns):
    text = yaml_text([function("wide", 1, block(insns, 1, to0=120)),
                      function("narrow", 2, block(0, 1, to0=880))])
    assert costs(profdb, text) == {"narrow": 880, "wide": 120}
    assert profdb.run("export", "given.yaml", "--to", "function-order").stdout == "narrow\nwide\n"


def test_one_empty_block_leaves_the_ranking_to_instructions(profdb):
    text = yaml_text([function("f", 1, block(0, 10, to1=10), block(7))])
    assert costs(profdb, text) == {"f": 70}


def test_an_inferred_frequency_counts_once(profdb):
    text = yaml_text([
        function("inferred", 1, block(2, 100, to0=90, to1=10), block(5, 10)),
        function("measured", 2, block(2, 10, to0=90, to1=10), block(5)),
        function("two_entries", 3, block(2, 10, to1=10), block(5, 10, to2=20), block(1))],
        profile_origin="YAML profile reader")
    assert costs(profdb, text) == {"inferred": 250, "measured": 250, "two_entries": 140}


@pytest.mark.parametrize("flag", ["lbr", "sample"])
def test_a_profile_without_any_count_is_empty(profdb, flag):
    text = yaml_text([function("f", 1), function("g", 2, block(3))], profile_flags=[flag])
    path = profdb.write("zero.yaml", text)
    profdb.refuses("top", path, saying=["zero.yaml", "no records"])
    profdb.refuses("ingest", path, saying="--allow-empty")
    profdb.run("ingest", "--allow-empty", path)
    assert value_of(profdb.run("export", "latest", "--to", "yaml").stdout) == value_of(text)


@pytest.mark.parametrize("name", ["caf\udce9", "\udcff\udcc3é", "\U0010ffe9", "é\udce9" * 9000],
                         ids=["Latin-1", "mixed", "private use", "long"])
def test_a_name_is_any_bytes(profdb, name):
    text = yaml_text([function("NAME", 1, block(1, 1))]).replace("NAME", f"'{name}'")
    exported = profdb.run("export", profdb.write("given.yaml", text), "--to", "yaml").stdout
    assert name in exported
    profdb.run("ingest", profdb.write("again.yaml", exported))
    assert profdb.run("export", "latest", "--to", "yaml").stdout == exported


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_yaml_from_llvm_that_is_cut_at_any_line_is_refused(profdb, newline):
    lines = FROM_LLVM.replace("\n", newline).splitlines(keepends=True)
    profdb.run("top", profdb.write("whole.yaml", "".join(lines).rstrip()))
    for count in range(1, len(lines)):
        profdb.refuses("top", profdb.write("cut.yaml", "".join(lines[:count])), saying="cut.yaml")
    profdb.refuses("top", "cut.yaml", saying=[f"line {len(lines) - 1}", "cut short"])


def test_each_document_from_llvm_needs_its_end(profdb):
    cut = FROM_LLVM.removesuffix("...\n")
    for text in [cut + FROM_LLVM, FROM_LLVM + cut]:
        profdb.refuses("top", profdb.write("cut.yaml", text), saying="cut short")
