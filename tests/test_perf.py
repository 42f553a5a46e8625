"""The layouts that `perf script` prints."""
import pytest


def stack(*frames, head="app 7 10.000001: 250 cycles:"):
    return head + " \n" + "".join(f"\t{frame}\n" for frame in frames) + "\n"


def selves(profdb, text, *options):
    rows = profdb.rows("top", "-", *options, stdin=text)
    return sorted((row["function"], row["self"]) for row in rows if row["self"])


@pytest.mark.parametrize("fields", [
    "    5596ab008040 [unknown] (//anon)     5596aaf6c137 touch+0xe (/src/pf)",
    "    5596ab008040 table+0x40 (/src/pf)     5596aaf6c137 touch+0xe (/src/pf)",
    "ffff888100a1b000 [unknown] ([unknown]) ffffffff823edb22 touch+0xe ([kernel.kallsyms])",
    "    5596ab008040 [unknown]     5596aaf6c137 touch",
    "               0     5596aaf6c137 touch+0xe (/src/pf)",
    "    5596aaf6c137 touch+0xe (/src/pf) =>     5596aaf6c200 target+0x0 (/src/pf)",
    "    5596ab008040 table+0x40 (/src/pf)\n\t1137 touch+0xe (/src/pf)\n"])
def test_the_function_is_that_of_the_instruction(profdb, fields):
    assert selves(profdb, f"pf 10 8.859526: 200 page-faults: {fields}\n" * 2) == [("touch", 2)]


LATER_FIELDS = [" insn: 41 5c", " ilen: 2", " ilen: 2 insn: 41 5c", " ABI:2    AX:0x1    BX:0x2 ",
                "               0", "       1a2b3c4d0 N/A 4K", " 2M", " \t IPC: 0.12 (3/25) ",
                " \t\tcallq  0x10(%rax)"]
HEAD = "p 15624 361.663728: 250000 cpu-clock:"


@pytest.mark.parametrize("later", LATER_FIELDS)
@pytest.mark.parametrize("data", ["", "               0"])
@pytest.mark.parametrize("frame",
                         ["fib+0x12 (/src/p)", "fib (/src/p (deleted))", "fib+0x12", "fib"])
def test_later_fields_are_no_part_of_a_name(profdb, data, frame, later):
    assert selves(profdb, f"{HEAD} {data}     564b8e76e18b {frame}{later}\n") == [("fib", 1)]


def test_branches_are_no_part_of_a_name(profdb):
    text = f"{HEAD}     564b8e76e18b fib+0x12 (/src/p) 0x1130/0x1179/P/-/-/0  0x11/0x22/M/-/-/3 \n"
    assert selves(profdb, text) == [("fib", 1)]


@pytest.mark.parametrize("later", LATER_FIELDS)
def test_later_fields_change_no_line_and_no_stack(profdb, later):
    for command, text in [
            (["top", "--by", "line"], f"{HEAD}     564b8e76e18b fib (/src/p)\n  p.c:5%s\n"),
            (["tree"], f"{HEAD} \n\t118b fib (/src/p)\n\t1200 main (/src/p)\n%s\n")]:
        assert (profdb.rows(*command, "-", stdin=text % later) ==
                profdb.rows(*command, "-", stdin=text % ""))


@pytest.mark.parametrize("fields, thread", [
    ("p 17606 [000] U    ", "p"), ("p 17606 2026-12-27 06:33:48.224218", "p"),
    ("p    17 K     2026-12-27 06:33:48.224218", "p"), ("pool 2 K", "pool 2 K")])
def test_the_mode_and_the_date_are_no_part_of_a_thread(profdb, fields, thread):
    text = stack("118b fib (/src/p)", head=f"{fields}   419.154252: 250000 cpu-clock:")
    assert selves(profdb, text, "--by", "label:thread") == [(thread, 1)]


def test_data_is_no_function_where_a_stack_is_empty(profdb):
    head = "pf 10 8.859526: 200 page-faults:     5596ab008040 table+0x40 (/src/pf)"
    text = stack("1137 touch (/src/pf)", head=head) + stack(head=head)
    assert selves(profdb, text) == [("[unknown]", 1), ("touch", 1)]


@pytest.mark.parametrize("event", ["cpu_core/cycles:P/", "cpu_atom/cycles:Pu/", "cpu_core/cycles/u",
                                   "cpu_core/cycles:ppp,period=9/", "cycles:ppp"])
def test_an_event_is_named_without_its_core_and_modifiers(profdb, event):
    text = f"mill 41 3.000100: 9 {event}:      55aa00001130 grind+0x10 (/opt/mill)\n"
    assert selves(profdb, text, "--metric", "cycles") == [("grind", 9)]


@pytest.mark.parametrize("head, thread, weight", [
    ("tool  2210 cpu-clock:", "tool", 1),
    ("pool 2 12210 cpu-clock:", "pool 2", 1),
    ("tool  2210/2211  [003] cpu-clock:", "tool", 1),
    ("tool     7     250000 cpu-clock:", "tool", 250000),
    ("io: 7 [disk]  2210 [003]     250000 cpu-clock:u:", "io: 7 [disk]", 250000),
    ("tool     250000 cpu-clock:", "tool", 250000)])
def test_a_head_without_a_time(profdb, head, thread, weight):
    for sample in [head + "            401000 scan\n", stack("401000 scan (/app)", head=head)]:
        text = "step 1 done:\n" + sample * 3 + "pass 2 read: 12 files\n"
        assert selves(profdb, text) == [("scan", 3)]
    assert selves(profdb, text, "--metric", "cpu-clock", "--by", "label:thread") == [
        (thread, 3 * weight)]


@pytest.mark.parametrize("log", ["step 1 done:\n", "pass 2 read: 12 files (cached)\n"])
def test_a_log_is_no_head_without_a_time(profdb, log):
    profdb.refuses("top", "-", stdin=log, saying="not a profile")


@pytest.mark.parametrize("inlined", [
    ["1130 mix+0x1 (inlined)", "1130 stir+0x1 (inlined)", "1130 grind+0x1 (/opt/mill)"],
    ["1130 mix+0x1", "1130 grind+0x1 (/opt/mill)"],
    ["1130 mix+0x1 (inlined)", "2000 start+0x1 (/lib/libc.so.6)"]])
def test_an_inlined_function_is_the_one_that_is_called_elsewhere(profdb, inlined):
    text = stack(*inlined).replace("mix+0x1\n", "mix+0x1\n  a.c:3 (inlined)\n")
    profdb.run("ingest", "-", stdin=text + stack("1530 mix+0x1 (/opt/mill)"))
    assert profdb.query("SELECT module FROM functions WHERE symbol = 'mix'") == [("mill",)]
    assert profdb.rows("top")[0]["self"] == 2


def test_a_chain_of_inlined_java_methods_is_a_frame_for_each(profdb):
    text = stack("10 LA;::run->LB;::total->LC;::price+0x10 (/tmp/perf-4.map)")
    assert [row["function"] for row in profdb.rows("tree", "-", stdin=text)] == [
        "LA;::run", "LB;::total", "LC;::price"]
    text += stack("20 LC;::price+0x4 (/tmp/perf-4.map)")
    assert selves(profdb, text) == [("LC;::price", 2)]


@pytest.mark.parametrize("symbol", ["Ref::operator->", "Ref::operator->()::Local::get",
                                    "a::call<fn() -> b::C>"])
@pytest.mark.parametrize("path", ["/bin/app", "/tmp/perf-4.map"])
def test_other_arrows_are_part_of_a_name(profdb, symbol, path):
    assert selves(profdb, stack(f"10 {symbol}+0x1 ({path})")) == [(symbol, 1)]


def with_periods(*periods):
    return "".join(stack(f"10 {name} (/app)\n  a.c:3", head=f"app 7 1.000001: {period} cycles:")
                   for name, period in zip(["arm", "arm", "arm", "crunch"], periods))


@pytest.mark.parametrize("periods, metric, first", [
    ([1, 1, 1, 9000], "cycles", ("crunch", 9000)), ([40, 40, 40, 80], "cycles", ("arm", 120)),
    ([40, 40, 40, 40], "samples", ("arm", 3)), ([40, 41, 39, 42], "samples", ("arm", 3))])
@pytest.mark.parametrize("is_old", [False, True])
def test_uneven_periods_rank_the_run(profdb, periods, metric, first, is_old):
    profdb.run("ingest", profdb.write("in", with_periods(*periods)))
    if is_old:
        profdb.query("UPDATE runs SET metric = 'samples';")
        profdb.turn_into_version_2()
        profdb.run("upgrade")
    assert profdb.query("SELECT metric FROM runs;") == [(metric,)]
    assert profdb.query("SELECT max(count) FROM blocks;") == [first[1:]]
    assert [(row["function"], row["self"]) for row in profdb.rows("top", "-n", 1)] == [first]
    profdb.run("verify")


@pytest.mark.parametrize("append", [False, True])
def test_even_and_uneven_files_add_up(profdb, append):
    files = [profdb.write("a", with_periods(5, 5, 5, 5)),
             profdb.write("b", with_periods(1, 1, 1, 900))]
    for given in [files[:1], files[1:]] if append else [files]:
        profdb.run("ingest", "--name", "both", "--append", *given)
    assert [row["self"] for row in profdb.rows("top")] == [905, 18]


@pytest.mark.parametrize("period, count, metric, status", [
    (100, 4000, "cpu-clock", 0), (100, 8000, "cpu-clock", 3), (400, 1000, "samples", 0)])
def test_runs_of_different_rates_are_compared_by_periods(profdb, period, count, metric, status):
    files = [profdb.write(f"n{n}", stack("10 f (/app)", head=f"a 7 1.000001: {p} cpu-clock:") * n)
             for p, n in [(400, 1001), (period, count)]]
    result = profdb.rows("diff", *files, "--max-total", 10, status=status)
    assert result["summary"]["metric"] == metric
    assert "total samples" not in result["summary"]["headline"] or metric == "samples"


@pytest.mark.parametrize("indent", ["", " ", "        "])
@pytest.mark.parametrize("head", ["app 25 cycles:", "app 25 8.00000{}: 10 cycles:",
                                  "app\t25 [003] 8.00000{}:\t\t10 task-clock:u:"])
def test_frames_need_no_tab(profdb, head, indent):
    text = "".join(f"{head.format(i)}\n{indent}4005d0 {name} (/app)\n{indent}4005e0 main (/app)\n\n"
                   "add 3 more\n" for i, name in enumerate(["lex", "lex", "parse"]))
    assert selves(profdb, text, "--label", "thread=app") == [("lex", 2), ("parse", 1)]
