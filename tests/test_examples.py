"""The jobs in examples/ work as they are: the nightly script, and the workflow's shell steps."""
import json
import re
import shutil
import subprocess
import sys

import pytest
import yaml

from conftest import ROOT
from planted import Program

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
    """Runs the workflow's job, each time in a new checkout. Only caches and comments last."""

    def __init__(self, profdb):
        self.profdb = profdb
        self.jobs = 0
        self.caches = {}
        self.store = profdb.write("comments.json", "[]")
        self.write_program("bin/gh", f"exec '{sys.executable}' '{ROOT}/tests/tools/gh.py' \"$@\"")

    def write_program(self, name, script):
        self.profdb.write(name, f"#!/bin/sh\n{script}\n").chmod(0o755)

    def comments(self):
        return [comment["body"] for comment in json.loads(self.store.read_text())]

    def check_out(self, profiles):
        self.jobs += 1
        folder = self.profdb.folder / f"job{self.jobs}"
        self.write_program(folder / "third_party/profdb/scripts/setup",
                           f"ln -s '{self.profdb.program.parent}' third_party/profdb/build")
        self.write_program(folder / "scripts/profile-suite", 'mv recorded "$1"')
        for series, content in profiles.items():
            self.profdb.write(folder / "recorded" / series / "profile", content)
        return folder

    def use(self, action, folder, options):
        if action.startswith("actions/cache/save@"):
            assert options["key"] not in self.caches
            self.caches[options["key"]] = folder / options["path"]
        elif action.startswith("actions/cache/restore@"):
            for key in [k for k in self.caches if k.startswith(options["restore-keys"])][-1:]:
                shutil.copy(self.caches[key], folder / options["path"])
        else:
            assert action.startswith("actions/checkout@")

    def shell(self, script, folder, env):
        added = self.profdb.folder / f"path{self.jobs}"
        added.touch()
        path = [*added.read_text().splitlines(), str(self.profdb.folder / "bin"),
                self.profdb.env["PATH"]]
        return subprocess.call(["bash", "-eo", "pipefail", "-c", script], cwd=folder, env={
            "PATH": ":".join(path), "GITHUB_PATH": added, "GITHUB_REPOSITORY": "team/app",
            "GITHUB_STEP_SUMMARY": folder / "summary", "COMMENTS": self.store, **env,
            **{name: value for name, value in self.profdb.env.items() if "SAN_OPTIONS" in name}})

    def run(self, commit, profiles, pulled_from=None):
        """A push to main, or a pull request from that repository. Returns the job's status."""
        self.folder = self.check_out(profiles)
        context = {
            "github.event_name": "pull_request" if pulled_from else "push",
            "github.ref": "refs/pull/7/merge" if pulled_from else "refs/heads/main",
            "github.sha": "merged" if pulled_from else commit,
            "github.event.pull_request.head.sha": pulled_from and commit,
            "github.event.pull_request.head.repo.full_name": pulled_from,
            "github.event.pull_request.number": pulled_from and 7,
            "github.repository": "team/app", "github.token": "made-up",
            "github.run_id": self.jobs, "github.run_attempt": 1}
        status = 0
        for step in JOB["steps"]:
            condition = step.get("if", "True").removeprefix("${{").removesuffix("}}")
            if (status and "!cancelled()" not in condition) or not evaluate(condition, context):
                continue
            env, options = ({name: expand(str(value), context) for name, value in values.items()}
                            for values in (JOB["env"] | step.get("env", {}), step.get("with", {})))
            if "uses" in step:
                self.use(step["uses"], self.folder, options)
            else:
                status = self.shell(step["run"], self.folder, env) or status
        return status

    def pull(self, commit, profiles):
        return self.run(commit, profiles, "team/app")


@pytest.fixture
def actions(profdb):
    return Actions(profdb)


def test_workflow_fails_with_a_comment_and_updates_it_after_the_fix(actions):
    assert actions.run("aaa1111", {"json": FAST, "sort": FAST}) == 0
    assert actions.comments() == []
    assert actions.pull("bbb2222", {"json": FAST, "sort": SLOW}) == 3
    [comment] = actions.comments()
    assert "**lex** (regressed): sort" in comment and "aaa1111" in comment and "bbb2222" in comment
    assert actions.pull("ccc3333", {"json": FAST, "sort": FAST}) == 0
    [comment] = actions.comments()
    assert "2 unchanged" in comment and "ccc3333" in comment


def test_workflow_keeps_main_alone_and_compares_with_its_newest_build(profdb, actions):
    actions.run("aaa1111", {"json": FAST, "sort": FAST})
    assert actions.pull("bbb2222", {"sort": FAST}) == 3
    assert "| json | missing |" in actions.comments()[0]
    actions.run("ccc3333", {"sort": SLOW})
    assert actions.pull("ddd4444", {"sort": SLOW}) == 0
    kept = profdb.rows("runs", "--db", list(actions.caches.values())[-1])
    assert [row["build"] for row in kept] == ["aaa1111", "aaa1111", "ccc3333"]


def test_workflow_leaves_the_comments_of_others_alone(actions):
    others = [{"id": number, "user": {"login": login}, "body": body} for number, (login, body) in
              enumerate([("ada", "<!-- profdb -->"), ("github-actions[bot]", "Coverage")] * 20, 1)]
    actions.store.write_text(json.dumps(others))
    actions.run("aaa1111", {"sort": FAST})
    for commit in "bbb2222", "ccc3333":
        actions.pull(commit, {"sort": FAST})
    *before, own = actions.comments()
    assert before == [comment["body"] for comment in others] and "ccc3333" in own


def test_workflow_fails_and_says_so_if_it_cannot_compare(actions):
    assert actions.pull("bbb2222", {"sort": FAST}) == 1
    assert "no profile of main" in actions.comments()[0]
    actions.run("aaa1111", {"sort": FAST})
    for profiles in {"sort": "no profile\n"}, {}:
        assert actions.pull("ccc3333", profiles) == 1
        [comment] = actions.comments()
        assert "ccc3333 could not be compared" in comment


def test_workflow_gives_a_fork_the_summary_in_place_of_a_comment(actions):
    actions.run("aaa1111", {"sort": FAST})
    assert actions.run("bbb2222", {"sort": SLOW}, "ada/app") == 3
    assert actions.comments() == [] and "**lex**" in (actions.folder / "summary").read_text()


def test_workflow_keeps_names_out_of_the_shell(actions):
    assert [step["name"] for step in JOB["steps"] if "${{" in step.get("run", "")] == []
    series, function = "a b; $(touch ran)", "`touch>ran`"
    actions.run("aaa1111", {series: FAST.replace("lex", function)})
    assert actions.pull("bbb2222", {series: SLOW.replace("lex", function)}) == 3
    assert actions.comments()[0].count("touch") == 3
    assert list(actions.profdb.folder.rglob("ran")) == []
