"""What holds for any BOLT profile, tried on seeded random ones."""
import random

import pytest

from bolt import random_fdata, random_yaml, sum_of, tally, value_of

pytestmark = [pytest.mark.parametrize("seed", range(12)),
              pytest.mark.parametrize("generate", [random_fdata, random_yaml])]


def write_all(profdb, texts):
    return [profdb.write(f"part{number}", text) for number, text in enumerate(texts)]


def test_export_after_ingest_equals_the_input(profdb, generate, seed):
    (text,) = generate(random.Random(seed), 1)
    profdb.run("ingest", "-", stdin=text)
    assert value_of(profdb.run("export").stdout) == value_of(text)


def test_order_and_grouping_do_not_change_a_merge(profdb, generate, seed):
    rng = random.Random(seed)
    texts = generate(rng, 6)
    paths = write_all(profdb, texts)
    at_once = profdb.run("merge", *paths).stdout
    assert value_of(at_once) == sum_of(texts)

    rng.shuffle(paths)
    cut = rng.randint(1, 5)
    profdb.run("merge", "-o", "left", *paths[:cut])
    profdb.run("merge", "-o", "right", *paths[cut:])
    assert profdb.run("merge", "right", "left").stdout == at_once


def test_appending_equals_ingesting_at_once(profdb, generate, seed):
    texts = generate(random.Random(seed), 4)
    paths = write_all(profdb, texts)
    profdb.run("ingest", "--name", "night", *paths[:2])
    profdb.run("ingest", "--name", "night", "--append", *paths[1:])
    assert value_of(profdb.run("export").stdout) == sum_of(texts)


def figures(profdb, sql):
    """The last column, added up by the others."""
    sums = {}
    for *key, figure in profdb.query(sql):
        tally(sums, tuple(key), figure or 0)
    return {key: figure for key, figure in sums.items() if figure}


EDGE = "kind, from_id, from_place, call_offset, to_place"
MERGED_AND_PLAIN_VIEWS = [
    ("metric, stable_name, self", "merged_costs", "function_costs"),
    ("function_id, place, count", "merged_blocks", "hot_blocks"),
    (f"{EDGE}, count", "merged_edges", "hot_edges"),
    (f"{EDGE}, mispredicts", "merged_edges", "hot_edges"),
]


def test_merged_views_equal_the_sums_made_in_c(profdb, generate, seed):
    rng = random.Random(seed)
    texts = generate(rng, 3)
    weights = [1, 1, rng.choice([1, 3])]
    profdb.run("ingest", "--each", *write_all(profdb, texts))
    profdb.run("set", "all", "part0,part1")
    profdb.run("set", "all", "part2", "--add", "--weight", weights[2])
    exported = profdb.run("export", "@all", "--force").stdout  # random offsets are of no one binary
    assert value_of(exported) == sum_of(texts, weights)

    profdb.run("ingest", "--name", "sum", "-", stdin=exported)
    for columns, merged, plain in MERGED_AND_PLAIN_VIEWS:
        assert (figures(profdb, f"SELECT {columns} FROM {merged} WHERE run_set = 'all'")
                == figures(profdb, f"SELECT {columns} FROM {plain} WHERE run = 'sum'"))
    assert figures(profdb, "SELECT metric, self FROM merged_costs")
