"""Memory does not follow the length of a series."""
import os
import random
import subprocess

import pytest

from conftest import SANITIZED

pytestmark = pytest.mark.skipif(SANITIZED, reason="the sanitizer holds on to freed memory")


def peak_kilobytes(profdb, *arguments):
    with subprocess.Popen([profdb.program, *arguments], stdout=subprocess.DEVNULL,
                          cwd=profdb.folder, env=profdb.env) as child:
        _, status, usage = os.wait4(child.pid, 0)
    assert status == 0
    return usage.ru_maxrss


def test_a_scope_over_many_nights_takes_the_memory_of_a_few(profdb):
    dice = random.Random(1)
    night = "".join("main" + "".join(f";f{dice.randrange(1000)}" for _ in range(6)) + " 30\n"
                    for _ in range(1000))
    profdb.run("ingest", "--each", *(profdb.write(f"n{n}", night) for n in range(100, 300)))
    for question in ["changes"], ["history", "f2"]:
        few, every = (peak_kilobytes(profdb, *question, runs, "--hide", "f1")
                      for runs in ("latest~19..", "*"))
        assert every < few + 30_000
