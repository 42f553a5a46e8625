"""`profdb bisect` on small repositories.

Most commits hold their own profile, which a stand-in for valgrind hands over. That keeps the
searches exact and quick.
"""
import json
import re
import subprocess

import pytest

from test_lines_and_commits import git
from test_record import interrupt, needs_valgrind, scratch, stand_in  # noqa: F401

pytestmark = pytest.mark.usefixtures("scratch")

VALGRIND = """
for word; do case $word in --callgrind-out-file=*) out=${word#*=};; esac; done
{ echo 'events: Ir'; cat ./*.cost */*.cost 2>/dev/null; } > "$out"; true"""


class History:
    """A repository with a file for each function's cost."""

    def __init__(self, profdb, name="repo"):
        self.profdb, self.folder = profdb, profdb.folder / name
        git(profdb.folder, "init", "-b", "main", name)
        self.commit("Start", **({"lex": 100000, "draw": 100000} if name == "repo" else {}))
        self.git("tag", "start")

    def git(self, *arguments):
        return git(self.folder, "-c", "protocol.file.allow=always", *arguments)

    def commit(self, subject, **costs):
        for function, cost in costs.items():
            (self.folder / f"{function}.cost").write_text(f"fn={function}\n1 {cost}\n")
        self.git("add", ".")
        self.git("commit", "--allow-empty", "-m", subject)

    def idle(self, count):
        for _ in range(count):
            self.commit("Idle")

    def words(self, *options, base="start", new="HEAD", setup="test ! -e broken"):
        return ["bisect", base, new, "--repo", self.folder, "--with", "callgrind", "--setup", setup,
                "--fail", *options, "--", "true"]

    def search(self, *options, status=3, **ends):
        """The subjects that it names. The rest of the answer is kept."""
        words = self.words("--format", "json", *options, **ends)
        self.answer = json.loads(self.profdb.run(*words, status=status).stdout)
        self.search_row = self.answer["search"]
        return [row["subject"] for row in self.answer["commits"]]


@pytest.fixture
def history(profdb):
    profdb.env |= stand_in(profdb, "valgrind", VALGRIND)
    return History(profdb)


@pytest.fixture
def guilty(history):
    history.idle(4)
    history.commit("Guilty", lex=200000)
    history.idle(3)
    return history


def test_exact_counts_measure_each_commit_once_and_nothing_is_left(profdb, guilty):
    (guilty.folder / "lex.cost").write_text("not committed")

    def state():
        return {path: path.read_bytes() for path in profdb.folder.rglob("*") if path.is_file()}

    before = state()
    assert guilty.search() == ["Guilty"]
    assert guilty.search_row["runs"] == 2 + 3 and guilty.answer["causes"][0]["cause"] == "lex"
    assert state() == before


def test_the_ends_alone_are_a_gate(profdb, guilty):
    assert guilty.search("--ends-only") == [] and guilty.search_row["runs"] == 2
    assert guilty.search(base="HEAD~2", status=0) == []
    assert guilty.search_row["outcome"] == "passed"
    profdb.run(*(word for word in guilty.words() if word != "--fail"))


def test_commits_that_do_not_build_are_skipped_or_stay_candidates(profdb, history):
    history.idle(2)
    (history.folder / "broken").touch()
    history.commit("Break")
    history.commit("Guilty", lex=200000)
    (history.folder / "broken").unlink()
    history.commit("Mend")
    history.idle(2)
    assert history.search() == ["Mend", "Guilty", "Break"]
    profdb.refuses(*history.words(new="HEAD~3"),
                   saying=["--setup", history.git("rev-parse", "HEAD~3")[:10]])
    assert list(profdb.folder.glob("profiles.db*")) == []


@pytest.mark.parametrize("first, second, larger", [
    ({"lex": 200000}, {"lex": 320000}, "Second"),  # which is the smaller step in percent
    ({"lex": 220000}, {"lex": 320000}, "First"),
    ({"draw": 200000}, {"lex": 220000}, "Second"),
])
def test_of_two_steps_the_larger_is_named_and_the_rest_is_told(history, first, second, larger):
    history.commit("First", **first)
    history.idle(3)
    history.commit("Second", **second)
    assert history.search() == [larger]
    assert "55% of the rise, and 45% came with other commits" in history.search_row["sentence"]


def test_a_merged_branch_is_searched(history):
    history.git("switch", "-c", "topic")
    history.idle(1)
    history.commit("Guilty", lex=200000)
    history.idle(1)
    history.git("switch", "main")
    history.commit("Beside it")
    history.git("merge", "topic", "-m", "Merge")
    history.idle(1)
    assert history.search() == ["Guilty"]


def test_a_merge_can_be_guilty_itself(history):
    history.git("switch", "-c", "topic")
    history.commit("On the branch")
    history.git("switch", "main")
    history.git("merge", "--no-ff", "--no-commit", "topic")
    history.commit("Merge", lex=200000)
    assert history.search() == ["Merge"]


def test_a_commit_is_not_blamed_for_a_gain_that_only_the_base_has(history):
    history.git("switch", "-c", "faster")
    history.commit("Gain", lex=10000)
    history.git("switch", "main")
    history.idle(4)
    assert history.search(base="faster") == [] and history.search_row["outcome"] == "behind"
    history.git("merge", "faster", "-m", "Merge")
    history.commit("Guilty", lex=50000)
    assert history.search(base="faster") == ["Guilty"]


def test_a_submodule_is_built_as_each_commit_has_it(profdb, history):
    library = History(profdb, "library")
    library.commit("Fast", zip=100000)
    history.git("submodule", "add", library.folder, "library")
    history.commit("Add it")
    history.idle(2)
    library.commit("Slow", zip=300000)
    history.git("submodule", "update", "--remote")
    history.commit("Update it")
    history.idle(1)
    assert history.search(base="HEAD~4") == ["Update it"]


def test_a_shallow_clone_is_searched_only_as_far_as_it_reaches(profdb, guilty):
    git(profdb.folder, "clone", "--depth", 6, f"file://{guilty.folder}", "shallow")
    guilty.folder = profdb.folder / "shallow"
    assert guilty.search(base="HEAD~5", setup="git log") == ["Guilty"]
    profdb.refuses(*guilty.words(), saying="shallow clone")
    guilty.git("fetch", "--depth", 1, "origin", "tag", "start")
    profdb.refuses(*guilty.words(), saying="git fetch --unshallow")
    assert guilty.search("--ends-only") == []


def test_a_build_can_ask_git_for_its_version(guilty):
    assert guilty.search(setup="git describe --tags") == ["Guilty"]


def test_an_interrupted_search_goes_on_and_the_warehouse_never_sees_it(profdb, guilty):
    profdb.run("ingest", "-", stdin="main;draw 7\n")
    before, flag = profdb.db.read_bytes(), profdb.write("flag", "")
    setup = f"""if [ -e '{flag}' ] && [ $(git rev-list --count HEAD) = 5 ]
                then echo waiting; exec sleep 600; fi"""
    assert "the same command goes on" in interrupt(profdb, *guilty.words(setup=setup))
    assert profdb.db.read_bytes() == before
    flag.unlink()
    assert guilty.search(setup=setup) == ["Guilty"] and guilty.search_row["runs"] == 3
    assert list(profdb.folder.glob("profiles.db*")) == [profdb.db]
    assert profdb.db.read_bytes() == before


def test_a_spent_budget_gives_the_candidates_and_more_goes_on(guilty):
    assert len(guilty.search("--budget", 0)) == 8 and "budget" in guilty.search_row["sentence"]
    assert guilty.search() == ["Guilty"] and guilty.search_row["runs"] == 3


def test_ends_that_cannot_be_searched_are_refused(profdb, guilty):
    profdb.refuses(*guilty.words(base="HEAD", new="start"), saying="swap them")
    profdb.refuses(*guilty.words(base="main"), saying="the same commit")
    for revision in f"--output={profdb.folder}/written", "--all", "^HEAD":
        profdb.refuses("bisect", "--repo", "repo", "--", revision, "HEAD", "true",
                       saying="is not a commit")
    assert not list(profdb.folder.glob("written*"))


@pytest.mark.parametrize("form", ["table", "markdown"])
def test_a_subject_stays_text(profdb, history, form):
    history.commit("\x1b[2J<img src=x> [link](y) | guilty", lex=200000)
    shown = profdb.run(*history.words("--format", form), status=3).stdout
    assert "guilty" in shown and "\x1b" not in shown
    assert form == "table" or not any(mark in shown for mark in ["<img", "[link](", " | guilty"])


def test_a_sleep_is_found_by_wall_time(profdb, history):
    for subject, seconds in ("Fast", 0.05), ("Idle", 0.05), ("Guilty", 0.4), ("Idle", 0.4):
        (history.folder / "bench").write_text(f"sleep {seconds}")
        history.commit(subject)
    shown = profdb.run("bisect", "HEAD~3", "HEAD", "--repo", "repo", "--with", "none", "--fail",
                       "--allow", "cpu=1000", "--allow", "peak_rss=1000", "--", "sh", "bench",
                       status=3).stdout
    assert shown.endswith("Guilty\n")


def test_the_files_in_out_are_searched(profdb, history):
    for subject, cost in ("Fast", 9000), ("Guilty", 18000), ("Idle", 18000):
        (history.folder / "stacks").write_text(f"main;lex {cost}\nmain;a 20000\nmain;b 20000\n")
        history.commit(subject)
    shown = profdb.run("bisect", "HEAD~2", "HEAD", "--repo", "repo", "--fail=regressed", "--",
                       "cp", "stacks", "{out}", status=3).stdout
    assert "lex" in shown and shown.endswith("Guilty\n")


@needs_valgrind
def test_a_real_search_ends_with_the_line_and_the_commit(profdb):
    history = History(profdb)
    for subject, size in ("Small", 1000), ("Guilty", 9000), ("Idle", 9000):
        (history.folder / "app.c").write_text(f"""#include <stdlib.h>
            void *load(void) {{
                return malloc({size});
            }}
            int main(void) {{ free(load()); }}""")
        history.commit(subject)
    shown = subprocess.check_output(
        [profdb.program, "bisect", "HEAD~2", "HEAD", "--with", "dhat", "--setup", "cc -g app.c",
         "--", "./a.out"], cwd=history.folder, env=profdb.env, text=True)
    assert re.search(r"(?s)load +app.c +3 +return malloc\(9000\);.*Guilty\n$", shown)
    assert history.git("status", "--short") == ""
