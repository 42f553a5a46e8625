"""From four fdata files on, a repeated line is counted without being parsed. Nothing may show."""
import random

import pytest

from bolt import random_fdata, sum_of, value_of

BRANCHES = "1 main 10 1 work 0 1 5\n1 work 8 1 work 4 2 70\n"
ONE_THREAD = {"PROFDB_THREADS": "1"}  # so that each file is known before the next is read


def shards(profdb, *texts):
    return [profdb.write(f"in/{number}", text) for number, text in enumerate(texts)]


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("threads", ["1", "5"])
def test_repeated_files_add_up(profdb, seed, threads):
    texts = random_fdata(random.Random(seed), 4) * 5
    merged = profdb.run("merge", *shards(profdb, *texts), env={"PROFDB_THREADS": threads})
    assert value_of(merged.stdout) == sum_of(texts)


@pytest.mark.parametrize("saved", [
    BRANCHES.replace("\n", "\r\n"), BRANCHES.rstrip(), "\n" + BRANCHES.replace("\n", " \n\n"),
    BRANCHES.replace(" 5", "\t5"), BRANCHES.replace(" 70", " 0070"), "\ufeff" + BRANCHES])
def test_however_a_repeat_is_saved(profdb, saved):
    merged = profdb.run("merge", *shards(profdb, BRANCHES, saved, saved, BRANCHES), env=ONE_THREAD)
    assert value_of(merged.stdout) == sum_of([BRANCHES] * 4)


def test_a_memory_record_is_not_taken_for_a_branch(profdb):
    texts = [f"4 main 10 4 table {offset} 7\n" for offset in (20, 21, 20, 22)]
    merged = profdb.run("merge", *shards(profdb, *texts), env=ONE_THREAD)
    assert value_of(merged.stdout) == sum_of(texts)


@pytest.mark.parametrize("last, saying", [
    ("boltedcollection\n" + BRANCHES, "cannot mix profile with and without boltedcollection"),
    ("no_lbr\n" + BRANCHES, "line 2: malformed record"),
    (BRANCHES + "\n1 main 10 1 work 0 1 five\n", "line 4: Malformed"),
    (BRANCHES + "1 main 10 1 work 0 1 5 6\n", "line 3: malformed record"),
    (BRANCHES + "1 main 10 1 work 0 1 9223372036854775807\n", "line 3: count overflow")])
def test_a_fault_among_repeats_is_named(profdb, last, saying):
    profdb.refuses("ingest", *shards(profdb, BRANCHES, BRANCHES, BRANCHES, last),
                   saying=["in/3", saying], env=ONE_THREAD)


@pytest.mark.parametrize("threads", ["1", "2", "4"])
def test_a_repeat_that_overflows_a_sum_is_blamed(profdb, threads):
    almost = f"1 main 10 1 work 0 1 {2 ** 63 - 11}\n"
    profdb.refuses("merge", *shards(profdb, BRANCHES, almost, BRANCHES, BRANCHES),
                   saying="in/3': count overflow in function main", env={"PROFDB_THREADS": threads})


def test_a_cut_last_line_after_repeats_is_warned_of(profdb):
    inputs = shards(profdb, BRANCHES, BRANCHES, BRANCHES, BRANCHES + "1 main 10 1 work 0 1")
    merged = profdb.run("merge", *inputs, env=ONE_THREAD)
    assert "in/3: line 3: skipped the last line" in merged.stderr
    assert value_of(merged.stdout) == sum_of([BRANCHES] * 4)
