"""The jobs in examples/ work as they are: the nightly script, and the workflow's shell steps."""
import json
import re
import subprocess
import sys

import pytest
import yaml

from conftest import ROOT
from planted import Program
from test_bisect import VALGRIND, History
from test_lines_and_commits import git

EXAMPLES = ROOT / "examples"
[JOB] = yaml.safe_load((EXAMPLES / "pull-request.yml").read_text())["jobs"].values()
FAST, SLOW = Program().fdata(noise=0), Program().slow("lex", 2).fdata(noise=0)


@pytest.fixture
def night(profdb):
    """Runs nightly.sh on these benchmarks' profiles, and returns its status and its comment."""
    def run(name, profiles):
        for series, content in profiles.items():
            profdb.write(f"{name}/{series}/profile", content)
        env = {**profdb.env, "PATH": f"{profdb.program.parent}:{profdb.env['PATH']}"}
        status = subprocess.call([EXAMPLES / "nightly.sh", name, f"of-{name}", name],
                                 cwd=profdb.folder, env=env)
        return status, (profdb.folder / "comment.md").read_text()

    return run


def test_nightly_job_stays_red_until_the_rise_is_accepted(profdb, night):
    nights = {path.name[:10]: {"sqlite": path.read_bytes(), "steady": FAST}
              for path in sorted((EXAMPLES / "nightly").iterdir())}
    statuses, comments = zip(*(night(*one) for one in nights.items()))
    assert statuses == (0,) * 5 + (3,) * 3
    assert "- **upperFunc** (regressed): sqlite +1.1%" in comments[-1]
    assert "| 2026-11-16 | of-2026-11-16 | regressed | upperFunc |" in comments[-1]
    profdb.run("accept", "upperFunc", "*/latest", "--reason", "intended")
    assert night("2026-11-19", nights["2026-11-18"])[0] == 0


@pytest.mark.parametrize("newcomer", ["json", "two words", "007", "it's"])
def test_nightly_job_pins_each_benchmark_on_its_first_night(profdb, night, newcomer):
    assert night("n1", {"sort": FAST})[0] == 0
    assert night("n2", {"sort": FAST, newcomer: FAST})[0] == 0
    assert night("n3", {"sort": FAST, newcomer: SLOW})[0] == 3
    assert {row["series"]: row["run"] for row in profdb.rows("set", "baseline")} == \
        {"sort": "n1", newcomer: "n2"}


@pytest.mark.parametrize("broken", [{}, {"json": ""}], ids=["absent", "empty"])
def test_nightly_job_fails_without_a_benchmark_and_still_judges_the_others(night, broken):
    night("n1", {"json": FAST, "sort": FAST})
    status, comment = night("n2", {"sort": FAST, **broken})
    assert status == 3 and "| json | missing |" in comment and "| sort | unchanged |" in comment


def test_nightly_job_fails_if_a_new_benchmark_cannot_be_read_or_there_is_none(night):
    assert night("n1", {"json": "", "sort": FAST})[0] == 1
    assert night("n2", {}) == (1, "")


def evaluate(expression, context):
    """As much of GitHub's expression language as the workflow uses."""
    python = re.sub(r"github(\.\w+)+", lambda name: repr(context[name[0]]), expression)
    for theirs, ours in {"&&": "and", "||": "or", "!cancelled()": "True"}.items():
        python = python.replace(theirs, ours)
    return eval(python)


def expand(text, context):
    return re.sub(r"\$\{\{(.*?)\}\}", lambda found: str(evaluate(found[1], context)), text)


class Actions:
    """Runs the workflow's job, each time in a new checkout. Only comments last."""

    def __init__(self, profdb):
        self.profdb = profdb
        self.jobs = 0
        self.store = profdb.write("comments.json", "[]")
        self.write_program("bin/gh", f"exec '{sys.executable}' '{ROOT}/tests/tools/gh.py' \"$@\"")
        self.write_program("bin/valgrind", VALGRIND)
        self.write_program("repo/third_party/profdb/scripts/setup",
                           f"ln -s '{profdb.program.parent}' third_party/profdb/build")
        self.write_program("repo/bench", "")
        self.write_program("bin/make", "test ! -e broken")
        self.history = History(profdb)
        self.history.git("branch", "topic")

    def write_program(self, name, script):
        self.profdb.write(name, f"#!/bin/sh\n{script}\n").chmod(0o755)

    def comments(self):
        return [comment["body"] for comment in json.loads(self.store.read_text())]

    def push(self, **costs):
        """Adds a commit to the pull request, and returns it."""
        self.history.git("switch", "topic")
        self.history.commit("Change", **costs)
        return self.history.git("rev-parse", "HEAD")

    def check_out(self, options):
        """As GitHub does: the merge of the pull request into main, in a shallow clone."""
        self.history.git("switch", "-C", "merged", "main")
        self.history.git("merge", "--no-ff", "topic", "-m", "Merge")
        git(self.profdb.folder, "-c", "protocol.file.allow=always", "clone", "--depth",
            options["fetch-depth"], "--recurse-submodules", "--shallow-submodules",
            f"file://{self.history.folder}", self.folder)
        git(self.folder, "switch", "--detach")

    def shell(self, script, folder, env):
        added = self.profdb.folder / f"path{self.jobs}"
        added.touch()
        path = [*added.read_text().splitlines(), str(self.profdb.folder / "bin"),
                self.profdb.env["PATH"]]
        return subprocess.call(["bash", "-eo", "pipefail", "-c", script], cwd=folder, env={
            "PATH": ":".join(path), "GITHUB_PATH": added, "GITHUB_REPOSITORY": "team/app",
            "GITHUB_STEP_SUMMARY": folder / "summary", "COMMENTS": self.store, **env,
            "GIT_ALLOW_PROTOCOL": "file",
            **{name: value for name, value in self.profdb.env.items() if "SAN_OPTIONS" in name}})

    def run(self, pulled_from="team/app"):
        """Returns the job's status."""
        self.jobs += 1
        self.folder = self.profdb.folder / f"job{self.jobs}"
        context = {
            "github.event.pull_request.head.sha": self.history.git("rev-parse", "topic"),
            "github.event.pull_request.head.repo.full_name": pulled_from,
            "github.event.pull_request.number": 7,
            "github.repository": "team/app", "github.token": "made-up"}
        status = 0
        for step in JOB["steps"]:
            condition = step.get("if", "True").removeprefix("${{").removesuffix("}}")
            if (status and "!cancelled()" not in condition) or not evaluate(condition, context):
                continue
            env, options = ({name: expand(str(value), context) for name, value in values.items()}
                            for values in (JOB["env"] | step.get("env", {}), step.get("with", {})))
            if "uses" in step:
                assert step["uses"].startswith("actions/checkout@")
                self.check_out(options)
            else:
                status = self.shell(step["run"], self.folder, env) or status
        return status


@pytest.fixture
def actions(profdb):
    return Actions(profdb)


def test_workflow_fails_with_a_comment_and_updates_it_after_the_fix(actions):
    actions.push(lex=200000)
    assert actions.run() == 3
    [comment] = actions.comments()
    assert "**lex** (regressed)" in comment
    actions.push(lex=100000)
    assert actions.run() == 0
    [comment] = actions.comments()
    assert "No commit is to blame" in comment


@pytest.mark.parametrize("cost", [70000, 200000])
def test_workflow_passes_a_harmless_change_whatever_main_has_done_since(actions, cost):
    actions.history.commit("On main", lex=cost)
    actions.push()
    assert actions.run() == 0


def test_workflow_judges_a_submodule_that_has_moved(profdb, actions):
    library = History(profdb, "library")
    library.commit("Fast", zip=100000)
    actions.history.git("submodule", "add", f"file://{library.folder}", "library")
    actions.history.commit("Add it")
    actions.history.git("branch", "-f", "topic")
    library.commit("Slow", zip=300000)
    actions.history.git("submodule", "update", "--remote")
    actions.push()
    assert actions.run() == 3 and "**zip**" in actions.comments()[0]


def test_workflow_leaves_the_comments_of_others_alone(actions):
    others = [{"id": number, "user": {"login": login}, "body": body} for number, (login, body) in
              enumerate([("ada", "<!-- profdb -->"), ("github-actions[bot]", "Coverage")] * 20, 1)]
    actions.store.write_text(json.dumps(others))
    for cost in 100000, 200000:
        actions.push(lex=cost)
        actions.run()
    *before, own = actions.comments()
    assert before == [comment["body"] for comment in others] and "**lex**" in own


def test_workflow_fails_and_says_so_if_it_cannot_compare(profdb, actions):
    profdb.write("repo/broken", "")
    commit = actions.push()
    assert actions.run() == 1
    assert f"{commit} could not be compared" in actions.comments()[0]


def test_workflow_gives_a_fork_the_summary_in_place_of_a_comment(actions):
    actions.push(lex=200000)
    assert actions.run("ada/app") == 3
    assert actions.comments() == [] and "**lex**" in (actions.folder / "summary").read_text()


def test_workflow_keeps_names_out_of_the_shell(actions):
    assert [step["name"] for step in JOB["steps"] if "${{" in step.get("run", "")] == []
    actions.push(**{"`touch>ran`": 200000})
    assert actions.run() == 3 and "touch" in actions.comments()[0]
    assert list(actions.profdb.folder.rglob("ran")) == []
