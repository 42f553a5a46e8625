"""--binary gives each place of a BOLT profile the line that llvm-symbolizer gives."""
import os
import random
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest
import yaml

from bolt import yaml_text
from conftest import DATA, PROGRAM

RUNTIME = Path("/usr/lib/llvm-22/lib/libbolt_rt_instr.a")
BUILDS = {"gcc-5-pie": "gcc -gdwarf-5 -fPIE -pie", "gcc-4": "gcc -gdwarf-4 -fno-PIE -no-pie",
          "clang-5": "clang -gdwarf-5 -fno-PIE -no-pie",
          "clang-4-pie": "clang -gdwarf-4 -fPIE -pie"}
PLACES = """SELECT symbol, place, call_offset, s.file, coalesce(s.line, 0) FROM place_spans p
            JOIN functions f ON f.id = function_id JOIN spans s ON s.id = p.span_id;"""

pytestmark = [
    pytest.mark.skipif(not (RUNTIME.exists() and shutil.which("llvm-symbolizer")
                            and shutil.which("clang")),
                       reason="needs the packages bolt-22, libbolt-22-dev, clang and llvm"),
    pytest.mark.skipif(b"built without libdw" in PROGRAM.read_bytes(), reason="needs libdw"),
]


def call(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def compile_in(folder, compiler, gap=100):
    folder.mkdir(exist_ok=True)
    for source in (DATA / "bolt").glob("lines*"):
        (folder / source.name).write_text(source.read_text().replace("/* FAR */", "\n" * gap))
    call(*compiler.split(), "-O2", "-Wl,--emit-relocs,--build-id", "lines.c", "lines_other.c",
         "-o", "app", cwd=folder)
    return folder / "app"


def profile(app):
    """Leaves app.fdata and app.yaml beside it."""
    call("llvm-bolt-22", app, "--instrument", "-o", f"{app}.instrumented",
         f"--runtime-instrumentation-lib={RUNTIME}", f"--instrumentation-file={app}.fdata")
    call(f"{app}.instrumented")
    call("llvm-bolt-22", app, "--data", f"{app}.fdata", "-o", "/dev/null", "-w", f"{app}.yaml")
    return app


@pytest.fixture(scope="module")
def apps(tmp_path_factory):
    return {name: profile(compile_in(tmp_path_factory.mktemp(name), compiler))
            for name, compiler in BUILDS.items()}


@pytest.fixture
def app(apps):
    return apps["gcc-5-pie"]


def symbols(binary):
    """Address and size by BOLT's name."""
    found, seen = {}, Counter()
    for address, size, kind, name in re.findall(r"(?m)^(\w+) (\w+) ([tT]) (\S+)$",
                                                call("nm", "-nS", binary)):
        seen[name] += 1
        found[f"{name}/{seen[name]}" if kind == "t" else name] = int(address, 16), int(size, 16)
    return found


def symbolized(binary, places):
    """The file and line of those places that have any. `places` gives each a symbol and offset."""
    known = symbols(binary)
    places = {key: known[name][0] + offset for key, (name, offset) in places.items()
              if name in known}
    answers = call("llvm-symbolizer", f"--obj={binary}", "--functions=none",
                   input="".join(f"{address:#x}\n" for address in places.values()))
    lines = [answer.split("\n")[0].rsplit(":", 2) for answer in answers.strip().split("\n\n")]
    return {key: (os.path.normpath(file), int(line))
            for key, (file, line, _) in zip(places, lines) if file.startswith("/")}


def stored(profdb):
    return {row[:3]: row[3:] for row in profdb.query(PLACES)}


def places_of(path):
    if path.suffix == ".fdata":
        ends = re.findall(r"(?m)^1 (\S+) (\w+) ", path.read_text())
        ends += re.findall(r"(?m)^\d \S+ \w+ 1 (\S+) (0) ", path.read_text())
        return {(name, int(offset, 16), 0): (name, int(offset, 16)) for name, offset in ends}
    return {(function["name"], block["bid"], offset):
            (function["name"], block["hash"] % 2**16 + offset)
            for function in yaml.safe_load(path.read_text().replace("{ off:", "{ at:"))["functions"]
            for block in function["blocks"]
            for offset in [0, *(site["at"] for site in block.get("calls", []))]}


def every_byte(profdb, binary):
    places = {(name, offset, 0): (name, offset)
              for name, (_, size) in symbols(binary).items() for offset in range(size)}
    profdb.write("bytes", "no_lbr\n" + "".join(f"1 {name} {offset:x} {offset + 1}\n"
                                               for name, offset in places.values()))
    return places


@pytest.mark.parametrize("form", ["fdata", "yaml"])
@pytest.mark.parametrize("build", BUILDS)
def test_places_of_a_real_profile(profdb, apps, build, form):
    app = apps[build]
    profdb.run("ingest", "--binary", app, f"{app}.{form}")
    expected = symbolized(app, places_of(app.with_suffix(f".{form}")))
    assert {Path(file).name for file, _ in expected.values()} == {"lines.c", "lines.h",
                                                                  "lines_other.c"}
    assert stored(profdb) == expected


@pytest.mark.parametrize("compiler", [
    *BUILDS.values(), "gcc -gdwarf-3", "gcc -g -gz", "gcc -g -gsplit-dwarf", "clang -g -gdwarf64",
    "gcc -g -ffunction-sections -Wl,--gc-sections"])
def test_every_byte(profdb, compiler):
    app = compile_in(profdb.folder, compiler)
    places = every_byte(profdb, app)
    profdb.run("ingest", "--binary", app, "bytes")
    assert stored(profdb) == symbolized(app, places) != {}


def test_code_that_the_linker_dropped_lends_no_lines(profdb):
    profdb.write("a.c", "volatile int v;\nvoid unused(void) {\n" + "v++;\n" * 2000 + "}\n"
                        "int main(void) { return v; }\n")
    call(*"gcc -g -O1 -fPIE -pie -ffunction-sections -Wl,--gc-sections a.c".split(),
         cwd=profdb.folder)
    every_byte(profdb, profdb.folder / "a.out")
    profdb.run("ingest", "--binary", "a.out", "bytes")
    assert {(name, line) for (name, _, _), (_, line) in stored(profdb).items()} == {("main", 2004)}


def test_local_symbols_by_number_and_by_file(profdb, app):
    profdb.run("ingest", "--binary", app, "-", stdin="no_lbr\n" + "".join(
        f"1 work/{name} 0 1\n" for name in ["1", "2", "lines.c/1", "lines_other.c/1"]))
    assert {name: Path(file).name for (name, _, _), (file, _) in stored(profdb).items()} == {
        "work/1": "lines.c", "work/lines.c/1": "lines.c",
        "work/2": "lines_other.c", "work/lines_other.c/1": "lines_other.c"}


MIXED = "1 main 4 1 other 0 2 9\n1 other 1 1 other 3 1 5\n4 main 4 4 some_data 8 7\n"


@pytest.mark.parametrize("form", ["fdata", "yaml", "bytes", "mixed"])
def test_groups_add_up_and_agree_with_the_view(profdb, app, form):
    every_byte(profdb, app)
    profdb.write("mixed", MIXED)
    profdb.run("ingest", "--binary", app, form if form in ("bytes", "mixed") else f"{app}.{form}")
    for metric, total in profdb.query("SELECT metric, total FROM totals;"):
        groups = {by: {row["function"]: row["self"] for row in
                       profdb.rows("top", "--by", by, "--metric", metric) if row["self"]}
                  for by in ("line", "file", "directory")}
        assert [sum(group.values()) for group in groups.values()] == [total] * 3
        groups["line"].pop("[unknown]", None)
        assert groups["line"] == dict(profdb.query(
            "SELECT file || ':' || line, sum(self) FROM line_costs "
            f"WHERE metric = '{metric}' AND line GROUP BY 1;")) != {}


@pytest.mark.parametrize("form", ["fdata", "yaml"])
def test_show_and_report(profdb, app, form):
    given = [f"{app}.{form}", "--binary", app, "--source", app.parent]
    shown = profdb.run("show", "work/1", *given).stdout
    assert re.search(r"branch .* /\S+/lines\.c:\d+\n", shown)
    assert re.search(r"% +8 +return x % 7", shown)
    assert re.search(r"(?s)return x % 7.*\n +\.\.\.\n.*sum % 2", shown)
    assert len(shown.split("lines.c, by")[1].splitlines()) < 40
    assert "return x % 7" in profdb.run("report", *given, "-o", "-").stdout


@pytest.mark.parametrize("form", ["fdata", "yaml"])
def test_nothing_else_changes(profdb, app, form):
    def facts(*options):
        profdb.db.unlink(missing_ok=True)
        profdb.run("ingest", f"{app}.{form}", *options)
        return [profdb.query("SELECT * FROM functions;"), profdb.query("SELECT * FROM costs;"),
                *(profdb.run("export", "--to", to, binary=True).stdout
                  for to in (form, "callgrind", "dot", "symbol-order"))]
    assert facts() == facts("--binary", app)


def test_upkeep(profdb, app):
    profdb.run("ingest", "--name", "a", f"{app}.fdata")
    profdb.refuses("top", "--by", "line", saying="--binary")
    profdb.refuses("top", "--binary", app, saying="ingest --binary", status=2)
    again = ["ingest", "--name", "a", f"{app}.fdata", "--binary", app]
    assert "--replace" in profdb.run(*again).stderr
    profdb.run(*again, "--replace")
    before = stored(profdb)
    profdb.run("ingest", "--name", "a", "--append", "--binary", app, "-",
               stdin="1 other 1 1 other 2 0 5\n")
    assert stored(profdb).items() > before.items()
    assert "without --binary" in profdb.run("ingest", "--name", "a", "--append", "-",
                                            stdin="1 other 2 1 other 1 0 5\n").stderr
    assert profdb.query("SELECT 1 FROM hot_edges WHERE file LIKE '%/lines.h' AND line = 5;")
    profdb.run("ingest", "--name", "b", "-", stdin=MIXED)
    profdb.run("rm", "b")
    profdb.run("verify")
    profdb.run("prune", "--keep-last", "0", "--detail-only")
    assert profdb.query("SELECT * FROM place_spans;") == []
    profdb.run(*again, "--replace")
    profdb.run("rm", "a")
    assert profdb.query("SELECT 1 FROM place_spans UNION SELECT 1 FROM spans;") == []


def test_two_builds(profdb, apps):
    old, new = apps["gcc-5-pie"], apps["clang-5"]
    for form, binaries in ("fdata", [old, new]), ("yaml", [new, old]):
        profdb.db.unlink(missing_ok=True)
        options = [f"--binary={binary}" for binary in binaries]
        shown = profdb.run("diff", f"{old}.{form}", f"{new}.{form}", *options, "--by", "directory",
                           "--all", "--force", "--format", "json").stdout
        assert str(old.parent) in shown and str(new.parent) in shown
    profdb.refuses("top", f"{old}.fdata", *options, saying="no build id", status=2)
    profdb.refuses("ingest", f"{old}.yaml", f"{new}.yaml", "--on-conflict", "newest", *options,
                   saying="2 builds")


@pytest.mark.parametrize("build_id", [True, False])
def test_separate_debug_files(profdb, app, apps, build_id):
    expected = profdb.rows("top", f"{app}.fdata", "--by", "line", "--binary", app)
    drop = [] if build_id else ["--remove-section=.note.gnu.build-id"]
    call("objcopy", "--only-keep-debug", app, "app.debug", cwd=profdb.folder)
    call("objcopy", "--strip-all", "--add-gnu-debuglink=app.debug", *drop, app, "app",
         cwd=profdb.folder)
    top = ["top", f"{app}.fdata", "--by", "line", "--binary"]
    assert profdb.rows(*top, "app") == profdb.rows(*top, "app.debug") == expected
    (profdb.folder / ".debug").mkdir()
    hidden = (profdb.folder / "app.debug").rename(profdb.folder / ".debug/app.debug")
    assert profdb.rows(*top, "app") == expected
    shutil.copy(apps["gcc-4"], hidden)
    profdb.refuses(*top, "app", saying="app.debug is of another build")
    hidden.unlink()
    profdb.refuses(*top, "app", saying=["stripped", "app.debug was not found"])


def test_the_directory_of_build_ids(profdb):
    libc = call("gcc", "-print-file-name=libc.so.6").strip()
    first, rest = re.search(r"Build ID: (..)(\w+)", call("readelf", "-n", libc)).groups()
    if not Path(f"/usr/lib/debug/.build-id/{first}/{rest}.debug").exists():
        pytest.skip("needs the package libc6-dbg")
    [row] = profdb.rows("top", "-", "--binary", libc, "--by", "file", stdin="no_lbr\n1 abort 0 1\n")
    assert row["function"].endswith("abort.c")


def test_refusals_store_nothing(profdb, app, apps):
    def refuses(binary, path, *saying):
        profdb.refuses("ingest", "--binary", binary, path, saying=saying)
        assert not profdb.db.exists()

    fdata = f"{app}.fdata"
    for option in "--strip-all", "--strip-debug":
        call("objcopy", option, app, profdb.folder / "stripped")
        refuses("stripped", fdata, "stripped: no debug information")
    call("objcopy", "--rename-section=.debug_info=.other", app, profdb.folder / "stripped")
    refuses("stripped", fdata, "stripped: no debug information")
    refuses("missing", fdata, "missing: No such file")
    refuses(fdata, fdata, "not an ELF file")
    refuses(".", fdata, "not an ELF file")
    refuses(profdb.write("cut", app.read_bytes()[:5000]), fdata, "cut short")
    refuses(f"{app}.instrumented", fdata, "BOLT has rewritten")
    refuses(apps["gcc-4"], f"{app}.yaml", "wrong binary", "build id")
    refuses(app, profdb.write("a", "1 main 0 1 absent 0 0 1\n"), "wrong binary", "absent")
    refuses(app, profdb.write("a", "1 main 0 1 work/3 0 0 1\n"), "wrong binary", "work/3")
    refuses(app, profdb.write("a", "1 main fff 1 main 1 0 1\n"), "wrong binary", "0xfff in main")
    refuses(app, profdb.write("a", "1 main 1 1 main fff 0 1\n"), "wrong binary", "0xfff in main")
    refuses(app, profdb.write("a", "1 _start 1 1 _start 2 0 1\n"), "for any code in the profile")
    refuses(app, profdb.write("a", "main;work 3\n"), "folded")
    refuses(app, profdb.write("a", yaml_text([{
        "name": "main", "fid": 1, "hash": 1, "exec": 1, "nblocks": 1,
        "blocks": [{"bid": 0, "insns": 1, "exec": 1}]}])), "no hashes")


def test_a_profile_of_the_optimized_binary_has_the_lines_of_the_original(profdb, app):
    optimized = profdb.folder / "optimized"
    call("llvm-bolt-22", app, "--data", f"{app}.fdata", "-o", optimized, "--enable-bat",
         "--reorder-blocks=ext-tsp")
    main, other = (symbols(optimized)[name][0] for name in ("main", "other"))
    site = re.search(r"(\w+):.*call.*<other>", call("objdump", "-d", "--disassemble=main",
                                                    "-j", ".text", optimized))[1]
    assert int(site, 16) > main
    call("perf2bolt-22", optimized, "--pa", "-p", profdb.write("in", f"B {site} {other:x} 9 0\n"),
         "-o", profdb.folder / "bolted")
    [row] = profdb.rows("top", "bolted", "--binary", app, "--by", "line", "-n", "1")
    file, line = row["function"].split(":")
    assert "other(count)" in Path(file).read_text().split("\n")[int(line) - 1]


def test_yaml_blocks_of_a_function_of_over_64_kib(profdb):
    profdb.write("a.s", '.file 1 "a.c"\n.globl main\nmain:\n' + "".join(
        f".loc 1 {line}\nnop\n.skip 0x3fff\n" for line in range(1, 6)) + ".size main, . - main\n")
    call("gcc", "a.s", cwd=profdb.folder)
    blocks = [{"bid": bid, "insns": 1, "exec": 1, "hash": 2**40 + offset % 2**16}
              for bid, offset in enumerate([0, 0x10, 0x8000, 0x10010])]
    text = yaml_text([{"name": "main", "fid": 1, "hash": 1, "exec": 1, "nblocks": 4,
                       "blocks": blocks}])
    assert "64 KiB" in profdb.run("ingest", "--binary", "a.out", "-", stdin=text).stderr
    assert profdb.query("SELECT place, line FROM hot_blocks ORDER BY place;") == [
        (0, 1), (1, None), (2, 3), (3, None)]


def test_the_lines_of_a_change_include_line_0(profdb):
    profdb.write("a.c", r'int main(void) { __asm__(".loc 1 7\nnop\n.loc 1 0\nnop"); }')
    call("clang", "-O2", "-gdwarf-4", "a.c", cwd=profdb.folder)
    for name, first, second in ("old", 100, 50), ("new", 900, 350):
        profdb.run("ingest", "--name", name, "--binary", "a.out", "-",
                   stdin=f"no_lbr\n1 main 0 {first}\n1 main 1 {second}\n")
    lines = profdb.rows("diff", "old", "new", "--function", "main", "--normalize", "none")["lines"]
    assert [(Path(row["file"]).name, row["line"], row["delta"]) for row in lines] == [
        ("a.c", 7, 800), ("[unknown]", None, 300)]


@pytest.mark.parametrize("build", ["gcc-5-pie", "clang-4-pie"])
def test_a_damaged_line_table_is_no_crash(profdb, apps, build):
    app, dice = apps[build], random.Random(1)
    start, size = (int(field, 16) for field in re.search(
        r" \.debug_line +\w+ +\w+ (\w+) (\w+)", call("readelf", "-SW", app)).groups())
    messages = ""
    for _ in range(60):
        content = bytearray(app.read_bytes())
        for _ in range(3):
            content[start + dice.randrange(dice.choice([64, size]))] = dice.randrange(256)
        messages += profdb.run("top", f"{app}.fdata", "--by", "line", "--binary",
                               profdb.write("damaged", content), status=(0, 1)).stderr
    assert "of .debug_line is damaged" in messages


def test_fdata_keeps_the_build_id_of_its_binary(profdb, app):
    profdb.run("ingest", "--binary", app, f"{app}.fdata")
    (build_id,), = profdb.query("SELECT build_id FROM runs")
    assert build_id == yaml.safe_load(Path(f"{app}.yaml").read_text())["header"]["binary-build-id"]
