"""All the way: ten commits, two builds, llvm-bolt, and the one commit that is to blame."""
import pytest

from test_binary import call, places_of, profile, pytestmark, symbolized  # noqa: F401
from test_lines_and_commits import git

STEADY = "".join(f"""
APART unsigned steady{n}(unsigned x)
{{
    for (int i = 0; i < rounds; i++)
        x = x * {2 * n + 3} + (x >> 3);
    return x;
}}
""" for n in range(8))

SOURCE = """\
#include <stdio.h>

#define APART __attribute__((noinline))

volatile int rounds = 40;
volatile unsigned table[64];

APART unsigned before(unsigned x)
{
    return x + 1;
}

/* Mixes the bits. */
APART unsigned checksum(unsigned x)
{
    for (int i = 0; i < rounds; i++)
        x = x * 31 + 7;
    x ^= x >> 5;
    return x;
}
APART unsigned after(unsigned x)
{
    return x ^ 2;
}
""" + STEADY + """
int main(void)
{
    unsigned x = 1;
    for (int i = 0; i < 2000; i++) {
        x = after(checksum(before(x)));
""" + "".join(f"        x = steady{n}(x);\n" for n in range(8)) + """\
    }
    printf("%u\\n", x);
    return 0;
}
"""

LOOP = ["    for (int j = 0; j < 3 * rounds; j++)\n", "        x += table[(x + j) % 64];\n"]
GUILTY = "Look the sum up in the table"
EDITS = [
    ("Start", "", ""),
    ("Add three before", "x + 1;", "x + 3;"),
    ("Reword a comment", "Mixes the bits", "Stirs the bits"),
    ("Insert code above", "APART unsigned before",
     "unsigned spare(unsigned x)\n{\n    return x / 3;\n}\n\nAPART unsigned before"),
    ("Flip another bit after", "x ^ 2", "x ^ 4"),
    (GUILTY, "    x ^= x >> 5;\n", "".join(LOOP) + "    x ^= x >> 5;\n"),
    ("Include more", "#include <stdio.h>\n", "#include <stdio.h>\n#include <stdlib.h>\n"),
    ("Rename a parameter after", "after(unsigned x)\n{\n    return x",
     "after(unsigned y)\n{\n    return y"),
    ("Seed with two", "x = 1;", "x = 2;"),
    ("Print in hex", "%u", "%x"),
]


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """The repository, and its commits by subject."""
    folder, text, hashes = tmp_path_factory.mktemp("repo"), SOURCE, {}
    (folder / "src").mkdir()
    git(folder, "init")
    for subject, old, new in EDITS:
        text = text.replace(old, new)
        (folder / "src/app.c").write_text(text)
        git(folder, "add", ".")
        git(folder, "commit", "-m", subject)
        hashes[subject] = git(folder, "rev-parse", "HEAD")
    return folder, hashes


@pytest.fixture(scope="module", params=["gcc", "clang"])
def builds(request, tmp_path_factory, history):
    """The first and the last commit, each built and profiled in a directory of its own."""
    repository, hashes = history
    apps = {}
    for name, commit in ("old", hashes[EDITS[0][0]]), ("new", hashes[EDITS[-1][0]]):
        folder = tmp_path_factory.mktemp(name)
        git(repository, "worktree", "add", "--detach", folder, commit)
        call(request.param, "-O2", "-g", "-Wl,--emit-relocs,--build-id", "src/app.c", "-o", "app",
             cwd=folder)
        apps[name] = commit, profile(folder / "app")
    return apps


@pytest.mark.parametrize("form", ["fdata", "yaml"])
def test_diff_names_the_function_the_line_and_the_commit(profdb, history, builds, form):
    repository, hashes = history
    for name, (commit, app) in builds.items():
        profdb.run("ingest", f"{app}.{form}", "--binary", app, "--name", name, "--build", commit)
    cause, = profdb.rows("diff", "old", "new", "--repo", repository, "--fail", status=3)["causes"]
    assert cause["cause"] == "checksum"
    assert cause["commits"] == [{"commit": hashes[GUILTY], "subject": GUILTY}]
    for new, base in ("new", "old"), ("*/new", "*/old"):
        page = profdb.run("report", new, "--base", base, "--repo", repository, "-o", "-").stdout
        assert GUILTY in page

    _, app = builds["new"]
    source = app.parent / "src/app.c"
    text = source.read_text().splitlines(keepends=True)
    answer = profdb.rows("diff", "old", "new", "--function", "checksum")
    lines = answer["lines"]
    assert sum(row["delta"] for row in lines) == answer["functions"][0]["delta"]
    in_loop = [row for row in lines if row["line"] and text[row["line"] - 1] in LOOP]
    assert (lines[0], lines[0]["file"], lines[0]["base_line"]) == (in_loop[0], str(source), None)
    assert sum(abs(row["delta"]) for row in lines if row not in in_loop) < lines[0]["delta"] / 20

    places = {key: place for key, place in places_of(app.with_suffix(f".{form}")).items()
              if key[0] == "checksum"}
    assert {(row["file"], row["line"]) for row in in_loop} <= set(symbolized(app, places).values())
