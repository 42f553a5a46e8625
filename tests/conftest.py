"""The `profdb` fixture: the built program, run in an empty folder with a warehouse of its own.

A test skips if a tool that it needs is missing. Under CI every tool is there, so a skip fails.
"""
import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT / "tests" / "data"
PROGRAM = Path(os.environ.get("PROFDB_PROGRAM", ROOT / "build" / "profdb")).resolve()
SANITIZED = "ASAN_OPTIONS" in os.environ


def to_bytes(content):
    return content.encode(errors="surrogateescape") if isinstance(content, str) else content


def zstd(content, *options):
    return subprocess.run(["zstd", "-1c", *options], input=content, capture_output=True,
                          check=True).stdout


def version_1():
    """The bytes of a warehouse that the first release wrote."""
    return zstd((DATA / "version-1" / "profiles.db.zst").read_bytes(), "-d")


class Profdb:
    def __init__(self, folder):
        self.program = PROGRAM
        self.folder = folder
        self.db = folder / "profiles.db"
        self.env = {name: value for name, value in os.environ.items()
                    if not name.startswith("PROFDB") and name not in ("NO_COLOR", "COLUMNS")}

    def write(self, name, content):
        """Makes a file of text or bytes in the folder, and returns its path."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(to_bytes(content))
        return path

    def run(self, *arguments, status=0, stdin=b"", env=None, binary=False):
        """Checks the exit status. The result's stderr is text, and so is stdout unless `binary`."""
        result = subprocess.run(
            [self.program, *map(str, arguments)], input=to_bytes(stdin), capture_output=True,
            cwd=self.folder, env={**self.env, **(env or {})}, timeout=120)
        result.stderr = result.stderr.decode(errors="surrogateescape")
        if not binary:
            result.stdout = result.stdout.decode(errors="surrogateescape")
        assert result.returncode in (status if isinstance(status, tuple) else [status]), \
            result.stderr
        return result

    def rows(self, *arguments, **options):
        """What a command prints with --format json."""
        return json.loads(self.run(*arguments, "--format", "json", **options).stdout)

    def turn_into_version_2(self):
        views = self.query("SELECT name FROM sqlite_schema WHERE type = 'view'")
        self.query(*(f"DROP VIEW {name};" for name, in views), "ALTER TABLE costs DROP nested;",
                   "DROP TRIGGER delete_run_3; DROP TABLE run_results; ALTER TABLE runs DROP work;",
                   "ALTER TABLE runs DROP figures_seal; ALTER TABLE runs DROP sources_seal;",
                   "ALTER TABLE runs DROP flaw; PRAGMA user_version = 2;")

    def refuses(self, *arguments, saying=(), status=1, **options):
        """Checks that a command fails with each phrase in its message, and returns the message."""
        message = self.run(*arguments, status=status, **options).stderr
        assert message
        for phrase in [saying] if isinstance(saying, str) else saying:
            assert phrase in message
        return message

    def query(self, *commands):
        """The rows, as tuples, that the stock sqlite3 shell gives. Dot commands may come first."""
        shell = subprocess.run(["sqlite3", "-init", os.devnull, "-bail", "-json", self.db],
                               input="\n".join(commands), capture_output=True, encoding="utf-8")
        assert shell.returncode == 0, shell.stderr
        return json.loads(shell.stdout or "[]",
                          object_pairs_hook=lambda pairs: tuple(value for _, value in pairs))


@pytest.fixture
def profdb(tmp_path):
    return Profdb(tmp_path)


def is_ruled_out_by_sanitizers(item):
    return any(mark.args[0] and "sanitizer" in mark.kwargs["reason"]
               for mark in item.iter_markers("skipif"))


def pytest_collection_modifyitems(config, items):
    """No package could make these tests run, so they are deselected and not skipped."""
    config.hook.pytest_deselected(items=list(filter(is_ruled_out_by_sanitizers, items)))
    items[:] = [item for item in items if not is_ruled_out_by_sanitizers(item)]


def fail_a_skip(report):
    if "CI" in os.environ and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"no test may skip under CI. {report.longrepr[2]}"


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    fail_a_skip((yield).get_result())


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report():
    fail_a_skip((yield).get_result())
