"""llvm-bolt optimizes a real program the same way from profdb's export as from merge-fdata's."""
import shutil
import subprocess
from pathlib import Path

import pytest

from bolt import value_of
from conftest import DATA

RUNTIME = Path("/usr/lib/llvm-22/lib/libbolt_rt_instr.a")
OPTIMIZATIONS = ["--reorder-blocks=ext-tsp", "--reorder-functions=hfsort", "--split-functions"]

pytestmark = pytest.mark.skipif(not (shutil.which("llvm-bolt-22") and RUNTIME.exists()),
                                reason="needs the packages bolt-22 and libbolt-22-dev")


def call(*command):
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    """The program, with the profiles of three runs beside it, in fdata/ and in yaml/."""
    folder = tmp_path_factory.mktemp("bolt")
    program = folder / "collatz"
    (folder / "fdata").mkdir()
    (folder / "yaml").mkdir()
    call("cc", "-O1", "-Wl,--emit-relocs", DATA / "bolt" / "collatz.c", "-o", program)
    call("llvm-bolt-22", program, "--instrument", "-o", folder / "instrumented",
         f"--runtime-instrumentation-lib={RUNTIME}", "--instrumentation-file-append-pid",
         f"--instrumentation-file={folder}/fdata/run")
    for limit in ["10", "301", "2000"]:
        call(folder / "instrumented", limit)
    for profile in (folder / "fdata").iterdir():
        call("llvm-bolt-22", program, "--data", profile, "-o", "/dev/null",
             "-w", folder / "yaml" / profile.with_suffix(".yaml").name)
    return program


def optimized_text(program, profile, output):
    call("llvm-bolt-22", program, "--data", profile, "-o", output, *OPTIMIZATIONS)
    assert call(output, "100") == call(program, "100")
    call("objcopy", "-O", "binary", "--only-section=.text", output, output.with_suffix(".text"))
    return output.with_suffix(".text").read_bytes()


@pytest.mark.parametrize("form", ["fdata", "yaml"])
def test_same_text_section(profdb, program, form):
    profiles = sorted((program.parent / form).iterdir())
    assert len(profiles) == 3
    theirs = profdb.write("theirs", call("merge-fdata-22", *profiles))
    profdb.run("ingest", program.parent / form)
    profdb.run("export", "-o", "ours")
    ours = profdb.folder / "ours"
    if form == "fdata":  # merge-fdata does not add up YAML's extern
        assert value_of(ours.read_text()) == value_of(theirs.read_text())

    output = profdb.folder / "optimized"
    text = optimized_text(program, ours, output)
    assert text == optimized_text(program, theirs, output)
    assert any(text != optimized_text(program, profile, output) for profile in profiles), \
        "the comparison shows nothing unless the profile matters"
