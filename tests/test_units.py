"""The C tests in unit/, each in a process and a folder of its own."""
import re
import subprocess

import pytest

from conftest import PROGRAM, ROOT

RUNNER = PROGRAM.parent / "tests" / "unit" / "unit_tests"
NAMES = [name for path in sorted(ROOT.glob("tests/unit/*.c"))
         for name in re.findall(r"^TEST\((\w+)\)", path.read_text(encoding="utf-8"), re.MULTILINE)]


@pytest.mark.parametrize("name", NAMES)
def test_unit(name, tmp_path):
    assert RUNNER.exists(), "the unit tests need cmocka, which scripts/test installs"
    subprocess.run([RUNNER, name], cwd=tmp_path, check=True, timeout=120)
