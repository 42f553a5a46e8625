"""What is committed builds and installs, and then runs with its sources deleted."""
import shutil
import subprocess

import pytest

from conftest import ROOT

pytestmark = pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")


def call(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def completions(profdb, script, *words):
    return call("bash", "-c", 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); '
                '_profdb "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"',
                script, profdb.program, *words, cwd=profdb.folder, env=profdb.env).split()


def test_install_from_the_archive_of_a_clone(profdb):
    work, prefix = profdb.folder / "work", profdb.folder / "prefix"
    source = work / "clone"
    call("git", "clone", ROOT.as_uri(), source)
    call("meson", "setup", work / "dist", source)
    call("meson", "dist", "-C", work / "dist", "--no-tests", "--formats=gztar")
    shutil.rmtree(source)
    shutil.unpack_archive(next(work.glob("dist/meson-dist/*.tar.gz")), work)
    source = next(work.glob("profdb-*"))
    call("meson", "setup", work / "build", source, f"--prefix={prefix}", "--buildtype=plain")
    call("meson", "install", "-C", work / "build")
    queries = sorted(path.relative_to(source) for path in source.glob("queries/**/*.sql"))
    shutil.rmtree(work)

    profdb.program = prefix / "bin" / "profdb"
    profdb.run("ingest", "-", "--name", "monday", stdin="1 main 4 1 work 0 0 7\n")
    assert profdb.rows("top")[0]["self"] == 7
    shared = prefix / "share/profdb"
    assert sorted(path.relative_to(shared) for path in shared.glob("**/*.sql")) == queries
    assert profdb.rows("sql", "--file", prefix / "share/profdb/queries/runs.sql")[0]["total"] == 7

    manual = (prefix / "share/man/man1/profdb.1").read_text()
    assert '.SS "profdb prune' in manual and r"\-\-keep\-last" in manual

    script = prefix / "share/bash-completion/completions/profdb"
    assert completions(profdb, script, "pru") == ["prune"]
    assert completions(profdb, script, "prune", "--keep") == ["--keep-last"]
    assert completions(profdb, script, "top", "--format", "j") == ["json"]
    assert completions(profdb, script, "top", "mon") == ["monday"]
