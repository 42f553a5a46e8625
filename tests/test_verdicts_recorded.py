"""Verdicts on what recordings of real programs hold: start-up code, and loops near the root."""
import pytest

from planted import FILLERS, Program, store

LENGTHS = [1, 1.2, 0.9, 1.1, 0.85, 1.15, 0.95, 1]


def start_up(cost=50_000, functions=1):
    return "".join(f"1 start 10 1 load{number} 0 0 100\n"
                   f"1 load{number} 20 1 load{number} 8 0 {cost}\n" for number in range(functions))


def server(passes=1):
    """handle is called for each request, and calls the fillers."""
    program = Program(fillers=0).add("handle", 10, "main", 1000)
    for number in range(FILLERS):
        program.add(f"filler{number}", 20 + number, "handle", passes)
    return program


def store_nights(profdb, programs, lengths=LENGTHS, extra=""):
    store(profdb, "n", [program.fdata(night, lengths[night % len(lengths)], 0.002) + extra
                        for night, program in enumerate(programs)])


def verdicts(answer):
    return {row["function"]: row["verdict"] for row in answer["functions"]}


@pytest.mark.parametrize("length", [0.2, 5])
def test_start_up_is_no_change_on_an_input_of_another_size(profdb, length):
    base, new = (profdb.write(f"run{size}", Program().fdata(0, size, 0.002) + start_up(5000, 15))
                 for size in (1, length))
    answer = profdb.rows("diff", base, new, "--fail")
    assert verdicts(answer) == {}
    assert answer["summary"]["detectable_pct"] < 2.5


def test_slower_start_up_is_found_although_the_input_varies(profdb):
    def once(cost):
        return f"1 start 10 1 load 0 0 1\n1 load 20 1 load 8 0 {cost}\n"

    store_nights(profdb, [Program()] * 8, extra=once(50_000))
    slower = profdb.write("slower", Program().fdata(9, 1.2, 0.002) + once(60_000))
    [row] = profdb.rows("diff", "n08", slower, "--fail", status=3)["functions"]
    assert (row["function"], row["delta_pct"]) == ("load", pytest.approx(20))


def test_a_loop_around_most_functions_is_no_larger_input(profdb):
    store_nights(profdb, [server()] * 8, [1, 2, 3], start_up())
    profdb.run("ingest", profdb.write("n09.fdata", server(2).fdata(9, 1.3, 0.002) + start_up()))
    forward = profdb.rows("diff", "n08", "n09", "--fail=net", status=3)
    assert {(row["verdict"], row["cause"]) for row in forward["functions"]} == \
        {("regressed", "handle")}
    assert verdicts(profdb.rows("diff", "n09", "n08")) == \
        dict.fromkeys(verdicts(forward), "improved")


@pytest.mark.parametrize("options", [["--workload=fixed"], []])
def test_a_loop_in_main_is_found_where_the_input_is_steady(profdb, options):
    looping = Program()
    for number in range(FILLERS):
        looping.loop("main", f"filler{number}", 2)
    store_nights(profdb, [Program()] * 8, [1, 1.01, 0.99])
    answer = profdb.rows("diff", "n08", profdb.write("new", looping.fdata(9, 1, 0.002)),
                         "--fail=net", *options, status=3)
    assert verdicts(answer) == dict.fromkeys(
        ["main", *(f"filler{number}" for number in range(FILLERS))], "regressed")


def test_a_far_larger_input_is_no_loop(profdb):
    store_nights(profdb, [server()] * 8, extra=start_up())
    larger = profdb.write("larger", server().fdata(9, 10, 0.002) + start_up())
    assert verdicts(profdb.rows("diff", "n08", larger, "--fail")) == {}


def test_what_a_wide_change_leaves_alone_does_not_drift(profdb):
    slower = Program()
    for number in range(FILLERS):
        slower.slow(f"filler{number}", 1.2)
    store_nights(profdb, [Program()] * 8 + [slower] * 6)
    assert {(row["run"], row["verdict"]) for row in profdb.rows("changes", "-n0")} == \
        {("n09", "regressed")}


def test_a_step_that_the_next_night_partly_undoes_still_lasts(profdb):
    store(profdb, "n", [Program().slow("draw", factor).fdata(noise=0)
                        for factor in [1] * 6 + [3] + [1.5] * 5])
    assert [(row["run"], row["verdict"]) for row in profdb.rows("changes")] == \
        [("n07", "regressed"), ("n08", "improved")]


def test_a_file_as_the_base_is_judged_with_the_series_too(profdb):
    store(profdb, "n", [Program().fdata(seed, 1 + seed % 3) for seed in range(8)])
    profdb.write("pr.fdata", Program().slow("lex", 1.3).fdata(9))
    as_file = profdb.rows("diff", "./pr.fdata", "n08")["summary"]
    profdb.run("ingest", "pr.fdata")
    stored = profdb.rows("diff", "pr", "n08")["summary"]
    for key in "net_pct", "detectable_pct":
        assert as_file[key] == pytest.approx(stored[key])


def test_functions_with_a_stray_sample_do_not_set_what_is_detectable(profdb):
    def sparse(seed):
        return ("no_lbr\n" + f"1 work 0 {900 + 7 * seed}\n1 rest 0 {500 - 5 * seed}\n"
                + "".join(f"1 stray{n} 0 1\n" for n in range(seed, 40, 2)))
    store(profdb, "old", map(sparse, range(3)))
    store(profdb, "new", map(sparse, range(3)))
    assert 0 < profdb.rows("diff", "old*", "new*")["summary"]["detectable_pct"] < 25


def test_a_dominant_function_that_doubles_is_found_in_noisy_samples(profdb):
    def run(work):
        return f"no_lbr\n1 work 0 {work}\n1 rest 0 80\n1 idle 0 30\n"
    store(profdb, "old", map(run, (2000, 1900, 1700)))
    store(profdb, "new", map(run, (3500, 3900, 2700)))
    store(profdb, "same", map(run, (2300, 1700, 2100)))
    row, = profdb.rows("diff", "old*", "new*", "--fail", status=3)["functions"]
    assert (row["function"], row["verdict"]) == ("work", "regressed") and row["z"] < 3.5
    assert profdb.rows("diff", "new*", "old*")["functions"][0]["verdict"] == "improved"
    profdb.run("diff", "old*", "same*", "--fail=suspect")


def test_one_sample_against_none_is_no_regression(profdb):
    def run(stray):
        return ("# callgrind format\nevents: Ticks\nfn=main\n1 20\ncfn=cold\ncalls=500 1\n"
                f"1 {stray}\nfn=cold\n1 {stray}\n")
    store(profdb, "old", map(run, (0, 0, 0)), "--kind", "sampled")
    store(profdb, "new", map(run, (0, 1, 0)), "--kind", "sampled")
    assert profdb.rows("diff", "old*", "new*", "--fail")["functions"] == []
