"""The docs are complete and true: their examples run, and their answers are worked out anew."""
import re
import shutil
import subprocess
import sys
from collections import Counter, defaultdict
from functools import cache

import pytest
import yaml

from conftest import ROOT

EXAMPLES = ROOT / "examples"
PAGES = [*sorted(ROOT.glob("*.md")), EXAMPLES / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def sections(name, marks):
    return dict(part.split("\n", 1) for part in read(name).split(f"\n{marks} ")[1:])


def blocks(text, language):
    return re.findall(f"```{language}\n(.*?)```", text, re.DOTALL)


def shell(profdb, script):
    """Runs lines from the docs, in a folder that has examples/."""
    if not (profdb.folder / "examples").exists():
        (profdb.folder / "examples").symlink_to(EXAMPLES)
    env = {**profdb.env, "PATH": f"{profdb.program.parent}:{profdb.env['PATH']}"}
    return subprocess.run(["sh", "-ec", script], cwd=profdb.folder, env=env,
                          check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def test_schema_page_is_current():
    made = subprocess.check_output([sys.executable, ROOT / "scripts/schema_doc.py"]).decode()
    assert made == read("docs/schema.md"), "run: scripts/schema_doc.py > docs/schema.md"


def test_every_table_view_and_column_is_documented(profdb):
    profdb.run("ingest", EXAMPLES / "sampled.fdata.zst")
    real = profdb.query("SELECT t.name, c.name FROM sqlite_schema t, pragma_table_xinfo(t.name) c "
                        "WHERE t.type IN ('table', 'view') AND t.name NOT LIKE 'sqlite%';")
    documented = [(table, column) for table, text in sections("docs/schema.md", "###").items()
                  for column in re.findall(r"(?m)^\| `(\w+)` .*\| \S.* \|$", text)]
    assert sorted(documented) == sorted(real)


def renewed_commands_page(profdb, text):
    page = profdb.write("commands.md", text)
    subprocess.run([sys.executable, ROOT / "scripts/commands_doc.py", profdb.program, page],
                   check=True, env=profdb.env)
    return read(page)


def test_commands_page_is_current(profdb):
    page = read("docs/commands.md")
    assert renewed_commands_page(profdb, page) == page, "run: scripts/commands_doc.py build/profdb"


def test_commands_page_gains_every_command_and_option(profdb):
    page = renewed_commands_page(profdb, "<!-- help: shared options -->\n<!-- end -->\n")
    shared, *parts = page.split("\n## ")
    listed = profdb.run("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    commands = re.findall(r"(?m)^  (\w+)", listed)
    assert [part.split()[0] for part in parts] == commands != []
    for command, part in zip(commands, parts):
        for name in re.findall(r"(?m)^  (?:-\w, )?(--[\w-]+)", profdb.run(command, "-h").stdout):
            assert re.search(rf"(?m)^\| `(-\w, )?{name}[ `[]", part + shared)
            assert name in part or name in ("--db", "--help")


def test_the_readme_links_to_every_page():
    linked = re.findall(r"\]\(([\w./-]+)", read("README.md").split("## Documentation")[1])
    assert {ROOT / name for name in linked} == {page for page in PAGES if page.name != "README.md"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", read(page)):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", read(target).lower())
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


def test_readme(profdb):
    command, output = blocks(read("README.md"), "console")[0].removeprefix("$ ").split("\n", 1)
    assert shell(profdb, command) == output
    tour = next(block for block in blocks(read("README.md"), "sh") if "profdb ingest" in block)
    assert "upperFunc" in shell(profdb, tour)
    exported, merged = (read(profdb.folder / name) for name in ("recent.fdata", "slow.fdata"))
    assert sorted(exported.splitlines()) == sorted(merged.splitlines()) != []


@pytest.mark.skipif(not shutil.which("valgrind"), reason="needs valgrind")
def test_tutorial(profdb):
    page = read("docs/tutorial.md")
    profdb.write("words.c", *blocks(page, "c"))
    steps = [re.sub(r"(?s)\$ (.*?\n).*", r"\1", block) if language == "console" else block
             for language, block in re.findall(r"(?s)```(sh|console)\n(.*?)```", page)]
    profdb.env |= {f"GIT_{role}_{part}": "test" for role in ("AUTHOR", "COMMITTER")
                   for part in ("NAME", "EMAIL")}
    outputs = shell(profdb, "echo @@\n".join(steps)).split("@@\n")

    [gate] = [output for step, output in zip(steps, outputs) if "echo" in step]
    assert gate.splitlines()[-1] == blocks(page, "console")[0].splitlines()[-1] == "exit status 3"
    assert {row["function"] for row in profdb.rows("top", "first", "-n", "2")} == \
        {"count_spaces", "checksum"}
    risen = profdb.rows("diff", "first", "second")["functions"]
    worst = max(risen, key=lambda row: row["delta"])
    assert "strlen" in worst["function"] and worst["cause"] == "count_spaces"
    assert "count_spaces" in gate and "count_spaces" in read(profdb.folder / "report.html")
    assert re.search(r"(?s)i < strlen\(text\).*Simplify the loop\n$", outputs[-2])
    assert re.search(r"first +100\nsecond +100100\n", outputs[-1])


def test_concepts(profdb):
    assert "Regressed: upperFunc" in shell(profdb, blocks(read("docs/concepts.md"), "sh")[0])


def test_suites(profdb):
    page = read("docs/suites.md")
    shell(profdb, blocks(page, "sh")[0])
    command, output = blocks(page, "console")[0].removeprefix("$ ").split("\n", 1)
    assert shell(profdb, command) == output


@pytest.mark.skipif(not shutil.which("valgrind"), reason="needs valgrind")
def test_demo_finds_the_regression_and_leaves_only_its_report(profdb):
    shown = shell(profdb, f"TMPDIR=$PWD PROFDB=mine.db PROFDB_PROGRAM='{profdb.program}' "
                          f"'{ROOT}/scripts/demo'")
    assert re.search(r"(?s)2026-11-16 +regressed .*Regressed: upperFunc .*exit status 3", shown)
    assert re.search(r"(?s)Of 3 series: 2 regressed.*Of 3 series: 1 regressed, 1 accepted", shown)
    assert re.search(r"(?s)The rise in count_spaces came with commit .*Change 6\n", shown)
    [report] = [path for path in profdb.folder.iterdir() if path.name != "examples"]
    assert report.suffix == ".html" and report.name in shown


def unpack(name):
    return subprocess.check_output(["zstd", "-dc", EXAMPLES / name], encoding="utf-8")


@cache
def records(day=16):
    """A night's (from symbol, offset, to symbol, offset, count), read without profdb."""
    lines = map(str.split, unpack(f"nightly/2026-11-{day}.fdata.zst").splitlines())
    return [(f[1], int(f[2], 16), f[4], int(f[5], 16), int(f[7])) for f in lines]


@cache
def yaml_blocks():
    """The YAML example's (function, its calls, bid, instructions executed), read without profdb."""
    found = []
    for function in yaml.load(unpack("blocks.yaml.zst"), yaml.CSafeLoader)["functions"]:
        own = function.get("blocks", [])
        arriving = add((edge["bid"], edge["cnt"])
                       for block in own for edge in block.get("succ", []))
        found += [(name_of(function["name"]), function["exec"], block["bid"],
                   (block.get("exec", 0) + arriving[block["bid"]]) * block["insns"])
                  for block in own]
    return found


def name_of(symbol):
    return symbol.split("/")[0]


def add(pairs):
    sums = Counter()
    for key, count in pairs:
        sums[key] += count
    return sums


def branches(day=16):
    return add((name_of(source), count) for source, _, _, _, count in records(day))


def callers(function, day=16):
    return add((name_of(source), count) for source, _, target, place, count in records(day)
               if name_of(target) == function and place == 0 and count)


def check_callers(ask):
    assert ask("caller", "calls") == callers("sqlite3BtreeTableMoveto").most_common()


def check_reach(ask):
    steps = {"upperFunc": 0}
    for distance in range(1, 9):
        steps = {caller: distance for known in steps for caller in callers(known)
                 if caller != "[unknown]"} | steps
    assert dict(ask("function", "steps")) == steps and "main" in steps


def check_coverage(ask):
    rows = ask("function", "self")
    costs = [cost for _, cost in rows]
    assert rows == branches().most_common(len(rows))
    assert sum(costs[:-1]) < 0.9 * sum(branches().values()) <= sum(costs)


def check_loops(ask):
    loops = add(((name_of(source), hex(head)), count)
                for source, tail, target, head, count in records()
                if source == target and 0 < head <= tail)
    assert ask("function", "loop_head", "iterations") == [
        (*loop, count) for loop, count in loops.most_common(10)]


def check_blocks(ask):
    hottest = sorted(yaml_blocks(), key=lambda block: -block[3])[:10]
    total = sum(block[3] for block in yaml_blocks())
    assert ask("function", "block", "percent") == [
        (name, bid, round(100 * executed / total, 2)) for name, _, bid, executed in hottest]


def check_mispredictions(ask):
    sampled = "1 f 10 1 f 20 30 60\n1 f 10 1 f 12 10 40\n1 g 8 1 g 2 50 1000\n1 g c 1 g e 0 7\n"
    assert ask("function", "branch", "count", "missed", "missed_pct", profile=sampled) == [
        ("g", "0x8", 1000, 50, 5), ("f", "0x10", 100, 40, 40)]


def check_indirect_calls(ask):
    sites = defaultdict(Counter)
    for source, site, target, place, count in records():
        if place == 0 and "[unknown]" not in (source, target):
            sites[name_of(source), hex(site)][name_of(target)] += count
    dominated = {(*site, *targets.most_common(1)[0]) for site, targets in sites.items()
                 if len(targets) > 1 and max(targets.values()) >= 0.9 * sum(targets.values())}
    assert set(ask("function", "site", "target", "calls")) == dominated != set()


def check_small_functions(ask):
    work = add(((name, calls), executed) for name, calls, _, executed in yaml_blocks())
    small = [(name, calls) for (name, calls), executed in work.items()
             if 0 < executed <= 20 * calls]
    assert ask("function", "calls") == sorted(small, key=lambda row: -row[1])[:10]


def check_growth(ask):
    rows = ask("function", "delta")
    base, new = (add((name.split(".")[0], cost) for name, cost in branches(day).items())
                 for day in (15, 16))
    assert rows == (new - base).most_common(10) and rows[0][0] == "upperFunc"


def check_cost_per_call(ask):
    assert ask("run", "per_call") == [
        (f"2026-11-{day}",
         round(branches(day)["upperFunc"] / sum(callers("upperFunc", day).values()), 1))
        for day in range(11, 19)]


def check_week(ask):
    week = add((name, cost * 0.5 ** ((18 - day) / 3))
               for day in range(12, 19) for name, cost in branches(day).items())
    assert ask("function", "self") == [(name, round(cost)) for name, cost in week.most_common(10)]


def check_owners(ask):
    assert ask("team", "cause") == [("functions", "upperFunc")]


CHECKS = {
    "Who calls a function?": check_callers,
    "How is a function reached?": check_reach,
    "Which functions cover 90% of the cost?": check_coverage,
    "Which are the hottest loops?": check_loops,
    "Which basic blocks execute the most instructions?": check_blocks,
    "Which branches are predicted worst?": check_mispredictions,
    "Which indirect calls have one dominant target?": check_indirect_calls,
    "Which small functions are called most?": check_small_functions,
    "What grew most between two runs?": check_growth,
    "How has a function's cost per call changed?": check_cost_per_call,
    "What is hot over a week?": check_week,
    "Whose code got slower?": check_owners,
}
RECIPES = sections("docs/cookbook.md", "##")


@pytest.mark.parametrize("title", RECIPES)
def test_cookbook(profdb, title):
    recipe = RECIPES[title]
    preparation = blocks(read("docs/cookbook.md"), "sh")[:1] + re.findall("`(profdb .*?)`", recipe)
    shell(profdb, "\n".join(preparation))

    def ask(*columns, profile=None):
        parameters = re.findall(r"`(\w+=[\w-]+)`", recipe)
        if profile:
            profdb.run("ingest", "-", "--name", "given", stdin=profile)
            parameters.append("run=given")
        rows = profdb.rows("sql", *blocks(recipe, "sql"), *(f"--param={p}" for p in parameters))
        return [tuple(row[column] for column in columns) for row in rows]

    CHECKS[title](ask)
