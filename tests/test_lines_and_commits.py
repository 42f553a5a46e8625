"""From a verdict to a line and a commit, on callgrind's text and on small git repositories."""
import shutil
import subprocess

import pytest

SOURCE = """\
#include <stdio.h>

static int peek(int c)
{
    return c + 1;
}

int lex(int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += peek(i);
    return sum;
}

int draw(int n)
{
    return n * 2;
}
"""


def callgrind(lines, path="src/app.c"):
    """A profile in which lex has these costs by line, beside functions that never change."""
    steady = "".join(f"fl=other.c\nfn=steady{n}\n{n + 1} {9000 + n}\n" for n in range(30))
    return ("# callgrind format\nevents: Ir\n" + steady + f"fl={path}\nfn=lex\n"
            + "".join(f"{line} {cost}\n" for line, cost in lines.items()))


def changed_lines(profdb, base, new, **paths):
    profdb.write("base.out", callgrind(base, paths.get("base_path", "src/app.c")))
    profdb.write("new.out", callgrind(new, paths.get("new_path", "src/app.c")))
    rows = profdb.rows("diff", "./base.out", "./new.out", "--function", "lex")["lines"]
    return [(row["line"], row["base_line"], row["delta"]) for row in rows]


@pytest.mark.parametrize("new, expected", [
    ({10: 100, 11: 700, 13: 300}, []),
    ({50: 100, 51: 700, 53: 300}, []),
    ({10: 100, 11: 7000, 13: 300}, [(11, 11, 6300)]),
    ({30: 100, 31: 7000, 33: 300}, [(31, 11, 6300)]),
    ({10: 100, 11: 5000, 12: 700, 14: 300}, [(11, None, 5000)]),
    ({10: 100, 11: 700, 13: 5000, 15: 300}, [(13, None, 5000)]),
    ({10: 100, 12: 300}, [(11, 11, -700)]),
    ({10: 300, 20: 100, 21: 700}, []),
], ids=["same", "moved", "dearer", "moved and dearer", "inserted", "inserted before the last",
        "deleted", "reordered"])
def test_only_lines_that_changed_are_listed(profdb, new, expected):
    assert changed_lines(profdb, {10: 100, 11: 700, 13: 300}, new) == expected


def test_builds_in_two_directories_share_their_files(profdb):
    assert changed_lines(profdb, {10: 100, 11: 700}, {10: 100, 11: 900},
                         base_path="/a/src/app.c", new_path="/b/src/app.c") == [(11, 11, 200)]


def git(folder, *arguments):
    return subprocess.run(["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=",
                           *map(str, arguments)],
                          check=True, capture_output=True, text=True).stdout.strip()


@pytest.fixture
def commits(profdb):
    """By subject. Only the one about <b> touches lex, on a line that has no cost."""
    folder, text, hashes = profdb.folder / "repo", SOURCE, {}
    folder.mkdir()
    git(folder, "init")
    for subject, old, new in [("Start", "", ""), ("Triple in draw", "n * 2", "n * 3"),
                              ("Start <b> at *one*", "sum = 0", "sum = 1"),
                              ("Skip two in peek", "c + 1", "c + 2"),
                              ("Include more", "<stdio.h>", "<stdlib.h>")]:
        text = text.replace(old, new)
        profdb.write("repo/src/app.c", text)
        git(folder, "add", ".")
        git(folder, "commit", "-m", subject)
        hashes[subject] = git(folder, "rev-parse", "HEAD")
    return hashes


def ingest(profdb, name, build, cost, series="default"):
    profdb.run("ingest", "-", "--series", series, "--name", name, f"--build={build}",
               stdin=callgrind({11: cost, 12: cost}, "/home/ci/work/src/app.c"))


def subjects(profdb, *arguments):
    row, = profdb.rows("diff", "old", "new", "--repo", "repo", *arguments)["functions"]
    return row["commits"] and [commit["subject"] for commit in row["commits"]]


def test_the_commit_that_touched_the_cause_is_named_alone(profdb, commits):
    ingest(profdb, "old", commits["Start"][:8], 5000)
    ingest(profdb, "new", commits["Include more"], 9000)
    guilty = commits["Start <b> at *one*"]
    answer = profdb.rows("diff", "old", "new", "--repo", "repo/src")
    assert answer["functions"][0]["commits"] == answer["causes"][0]["commits"] == \
        [{"commit": guilty, "subject": "Start <b> at *one*"}]
    assert guilty[:10] in profdb.run("diff", "old", "new", "--repo", "repo").stdout
    comment = profdb.run("diff", "old", "new", "--repo", "repo", "--format", "markdown").stdout
    assert guilty[:10] in comment and "<b>" not in comment


def test_without_a_commit_to_its_lines_those_to_its_file_are_named(profdb, commits):
    ingest(profdb, "old", commits["Start <b> at *one*"], 5000)
    ingest(profdb, "new", commits["Include more"], 9000)
    assert subjects(profdb) == ["Include more", "Skip two in peek"]
    command = "diff", "old", "new", "--repo", "repo"
    assert profdb.rows(*command)["functions"][0]["commits"][0]["touched"] == "file"
    comment = profdb.run(*command, "--format", "markdown")
    assert "only its file" in comment.stdout and "only its file" in comment.stderr


@pytest.mark.parametrize("form", ["table", "markdown"])
def test_the_search_is_offered_where_several_commits_remain(profdb, commits, form):
    first, base, new = (commits[key] for key in ("Start", "Start <b> at *one*", "Include more"))
    for night, (build, cost) in enumerate([(first, 5000), *[(base, 5000)] * 2, *[(new, 9000)] * 2]):
        ingest(profdb, f"n{night}", build, cost)
    options = "--repo", "repo", "--format", form
    for command in ["diff", "n2", "n3"], ["changes"]:
        assert profdb.run(*command, *options).stdout.count(
            f"profdb bisect {base[:10]} {new[:10]} --repo=repo --setup 'BUILD' -- COMMAND") == 1
    assert "bisect" not in profdb.run("diff", "n0", "n3", *options).stdout


def test_it_is_said_that_no_commit_touched_the_cause(profdb, commits):
    ingest(profdb, "old", commits["Start"], 5000)
    ingest(profdb, "new", commits["Start"], 9000)
    assert "no commit touched lex" in profdb.run("diff", "old", "new", "--repo", "repo").stderr


@pytest.mark.parametrize("folder, expected", [("third_party/zip", ["Move 2"]), ("build/zip", None)])
def test_a_file_from_elsewhere_is_not_its_namesake(profdb, folder, expected):
    repo = profdb.write("repo/main.c", "int main;\n").parent
    git(repo, "init")
    for number, name in enumerate(["old", "new"], 1):
        profdb.write("repo/util.c", f"int parse = {number};\n")
        git(repo, "add", "main.c", "util.c")
        git(repo, "commit", "-m", "Edit parse")
        git(repo, "update-index", "--add", "--cacheinfo",
            f"160000,{str(number) * 40},third_party/zip")
        git(repo, "commit", "-m", f"Move {number}")
        profdb.run("ingest", "-", "--name", name, "--build", git(repo, "rev-parse", "HEAD"), stdin=(
            "# callgrind format\nevents: Ir\nfl=/app/main.c\nfn=main\n1 900000\n"
            f"fl=/app/{folder}/util.c\nfn=squeeze\n1 {number}00000\n"))
    assert subjects(profdb) == expected


def test_a_suite_names_a_commit_once(profdb, commits):
    for series in "sort", "hash":
        ingest(profdb, "old", commits["Start"], 5000, series)
        ingest(profdb, "new", commits["Include more"], 9000, series)
    comment = profdb.run("diff", "old", "new", "--repo", "repo", "--format", "markdown").stdout
    assert comment.count(commits["Start <b> at *one*"][:10]) == 1


def test_changes_name_the_commits_since_the_night_before(profdb, commits):
    builds = list(commits.values())
    for night, build in enumerate(builds):
        ingest(profdb, f"n{night}", build, 5000 if night < 2 else 9000)
    row, = profdb.rows("changes", "--repo", "repo")
    assert (row["previous_build"], row["build"]) == (builds[1], builds[2])
    assert [commit["commit"] for commit in row["commits"]] == [builds[2]]


@pytest.mark.parametrize("build", ["v9", "--output=owned", "-h", "^HEAD", "HEAD~1..HEAD"])
def test_a_build_that_is_no_commit_is_warned_of(profdb, commits, build):
    ingest(profdb, "old", build, 5000)
    ingest(profdb, "new", commits["Include more"], 9000)
    result = profdb.run("diff", "old", "new", "--repo", "repo", "--fail", status=3)
    assert f"'{build}' is not a commit" in result.stderr
    assert subjects(profdb) is None and not list(profdb.folder.rglob("owned*"))


def test_what_keeps_git_from_telling_is_named(profdb, commits):
    ingest(profdb, "old", commits["Start"], 5000)
    ingest(profdb, "new", commits["Include more"], 9000)
    git(profdb.folder, "clone", "--depth", 2, (profdb.folder / "repo").as_uri(), "shallow")
    assert "shallow clone" in profdb.run("diff", "old", "new", "--repo", "shallow").stderr
    git(profdb.folder / "shallow", "fetch", "--depth", 1, "origin", commits["Start"])
    assert "lacks commits" in profdb.run("diff", "old", "new", "--repo", "shallow").stderr
    assert "needs git" in profdb.run("diff", "old", "new", "--repo", "repo",
                                     env={"PATH": "/nowhere"}).stderr
    shutil.rmtree(profdb.folder / "repo" / ".git")
    profdb.refuses("diff", "old", "new", "--repo", "repo", saying="not a git repository",
                   env={"GIT_CEILING_DIRECTORIES": str(profdb.folder), "LC_ALL": "C"})


def test_sql_starts_no_program(profdb, commits):
    ingest(profdb, "old", commits["Start"], 5000)
    profdb.refuses("sql", """SELECT * FROM profdb_diff('old', 'old', '{"repo": "repo"}')""",
                   saying="command line")


def lines_in_files(profdb, base, new):
    """Each side gives lex's costs by file and line."""
    for name, files in ("base.out", base), ("new.out", new):
        profdb.write(name, callgrind({}) + "".join(
            f"fi={path}\n{line} {cost}\n" for path in files for line, cost in files[path].items()))
    rows = profdb.rows("diff", "./base.out", "./new.out", "--function", "lex")["lines"]
    return [(row["file"], row["line"], row["delta"]) for row in rows]


@pytest.mark.parametrize("base, new, expected", [
    ({"a.c": {10: 100, 11: 700}}, {"b.c": {10: 103, 11: 900}}, [("b.c", 11, 200), ("b.c", 10, 3)]),
    ({"a.c": {10: 100, 11: 700, 12: 50}, "x.h": {1: 9}},
     {"b.c": {20: 100, 21: 900, 22: 50}, "x.h": {1: 9}}, [("b.c", 21, 200)]),
    ({"a.c": {10: 100}, "map.h": {5: 700}}, {"a.c": {10: 100}, "list.h": {5: 900}},
     [("list.h", 5, 900), ("map.h", 5, -700)]),
    ({"b/mod.rs": {10: 100}}, {"a/mod.rs": {10: 500}, "b/mod.rs": {10: 100}},
     [("a/mod.rs", 10, 500)]),
], ids=["renamed", "renamed beside a header", "another header", "a namesake"])
def test_which_files_are_the_same(profdb, base, new, expected):
    assert lines_in_files(profdb, base, new) == expected


def commit_file(profdb, subject, text):
    folder = profdb.write("repo/src/app.c", text).parent.parent
    git(folder, "init")
    git(folder, "add", ".")
    git(folder, "commit", "-m", subject)
    return git(folder, "rev-parse", "HEAD")


@pytest.mark.parametrize("text", ["""\
namespace app {
  template <class T> struct Lexer : Base {
  public:
    int peek() { return OTHER; }
    struct token *lex(int n)
    {
      int sum = OWN;
      while (n--) {
        sum += n; HOT
      }
    }
    int draw() {
      return OTHER;
    }
  };
}
""", """\
class Lexer(Base):
    size = OTHER

    @cached
    def lex(self, n):
        total = OWN
        for i in range(n):
            total += i HOT

    def draw(self):
        return OTHER
""", """\
impl<T> Lexer<T> {
    fn lex<U>(n: OWN)
    where
        U: Copy,
    {
        for i in 0..n {
            work(i); HOT
        }
    }
    fn draw() { OTHER }
}
""", """\
func (l *Lexer) lex(n int) {
\tsum := OWN
\tgo func() {
\t\tsum++ HOT
\t}()
}
func draw() int { return OTHER }
""", """\
class Lexer {
    int size = OTHER;
    int lex(int n) {
        return OWN;
    } HOT
}
"""], ids=["C++", "Python", "Rust", "Go", "a closing brace"])
def test_a_definition_is_the_function_and_not_its_class(profdb, text):
    line = text[:text.index("HOT")].count("\n") + 1
    base = commit_file(profdb, "Start", text)
    commit_file(profdb, "Own", text.replace("OWN", "1"))
    last = commit_file(profdb, "Other", text.replace("OWN", "1").replace("OTHER", "2"))
    for name, build, cost in ("old", base, 5000), ("new", last, 9000):
        profdb.run("ingest", "-", "--name", name, "--build", build, stdin=callgrind({line: cost}))
    assert subjects(profdb) == ["Own"]


def test_a_branch_and_its_merge(profdb):
    folder, start = profdb.folder / "repo", commit_file(profdb, "Start", SOURCE)
    trunk = commit_file(profdb, "Triple in draw", SOURCE.replace("n * 2", "n * 3"))
    git(folder, "checkout", "--detach", start)
    branch = commit_file(profdb, "Start at one", SOURCE.replace("sum = 0", "sum = 1"))
    ingest(profdb, "old", trunk, 5000)
    ingest(profdb, "new", branch, 9000)
    assert subjects(profdb) == ["Start at one"]
    assert "has commits that" in profdb.run("diff", "old", "new", "--repo", "repo").stderr

    git(folder, "checkout", "--detach", trunk)
    git(folder, "merge", "-m", "Merge", branch)
    profdb.run("tag", "old", "--build", start)
    profdb.run("tag", "new", "--build", git(folder, "rev-parse", "HEAD"))
    assert subjects(profdb) == ["Start at one"]
    assert not profdb.run("diff", "old", "new", "--repo", "repo").stderr


def test_an_older_build_is_not_said_to_have_no_commits(profdb, commits):
    ingest(profdb, "old", commits["Include more"], 5000)
    ingest(profdb, "new", commits["Start"], 9000)
    assert subjects(profdb) is None
    assert "older than its base" in profdb.run("diff", "old", "new", "--repo", "repo").stderr
