"""Input past a limit of docs/limits.md is refused by name, in 1 GB of address space."""
import re
import resource
import subprocess

import pytest

from conftest import DATA, ROOT, SANITIZED, zstd

MIB = 1 << 20
CAP = 10**9
BRACKETS = (b"[" * 1000, 5000)
YAML_HEADER = (DATA / "odd/yaml-plain/in/a.yaml").read_bytes().partition(b"functions:")[0]
YAML_FUNCTION = YAML_HEADER + b"functions:\n  - fid: 1\n    hash: 1\n    exec: 1\n    nblocks: 1\n"
JSON_STARTS = {
    "ghc": b'{"cost_centres": ',
    "jruby": b'{\n"thread_profiles": ',
    "swipl": b'{"ticks_self": 0, "nodes": ',
    "truffle-sampler": b'{"tool": "cpusampler", "profile": ',
    "truffle-tracer": b'{"tool": "cputracer", "profile": ',
}


def packed(*parts):
    """A zstd file of bytes and (bytes, repeats). Frames can be joined, so it is quick to make."""
    return b"".join(zstd(part) if isinstance(part, bytes) else zstd(part[0]) * part[1]
                    for part in parts)


def mebibytes(count, of=b"a"):
    return of * (MIB // len(of)), count


def cap_address_space():
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))


def run_capped(profdb, *arguments, stdin=subprocess.DEVNULL, threads=8):
    return subprocess.run(
        [profdb.program, *arguments], stdin=stdin, capture_output=True, cwd=profdb.folder,
        env={**profdb.env, "PROFDB_THREADS": str(threads)}, preexec_fn=cap_address_space,
        errors="replace", timeout=120)


def check_refusal(profdb, result, name, limit):
    assert result.returncode == 1, result.stderr
    assert name in result.stderr and f"limit of {limit}" in result.stderr
    assert len(result.stderr) < 1000 and not result.stdout and not profdb.db.exists()


def refuses(profdb, limit, *parts):
    profdb.write("big.zst", packed(*parts))
    check_refusal(profdb, run_capped(profdb, "ingest", "big.zst"), "big.zst", limit)


@pytest.mark.parametrize("start", [
    b"", b"---\nheader:\n  later-key: ", YAML_FUNCTION + b"    later-key: ",
    YAML_HEADER + b"pseudo_probe_desc: ", b"profile{nodes:[node{callees:",
    b"profile{summary:summary{later_key:",
], ids=["bare", "yaml-header", "yaml-function", "yaml-probes", "prolog-node", "prolog-summary"])
def test_five_million_brackets(profdb, start):
    refuses(profdb, "64 levels", start, BRACKETS)


@pytest.mark.parametrize("form", JSON_STARTS)
def test_five_million_brackets_in_json(profdb, form):
    refuses(profdb, "10000 frames", JSON_STARTS[form], BRACKETS)


@pytest.mark.parametrize("threads", [1, 8])
@pytest.mark.parametrize("command", ["ingest", "merge"])
def test_300_mb_fdata_line(profdb, command, threads):
    script = r"printf '1 f 0 1 g 0 0 1\n1 '; head -c 300000000 /dev/zero | tr '\0' a"
    with subprocess.Popen(["sh", "-c", script], stdout=subprocess.PIPE) as writer:
        result = run_capped(profdb, command, "/dev/stdin", stdin=writer.stdout, threads=threads)
    check_refusal(profdb, result, "/dev/stdin", "64 MiB")
    assert "line 2:" in result.stderr


@pytest.mark.parametrize("start, byte, limit", [
    (b"", b"a", "64 MiB"), (b"", b"\0", "64 MiB"), (b"", b" ", "64 MiB"),
    (b"no_lbr\n1 ", b"a", "64 MiB"), (YAML_FUNCTION + b"    name: ", b"a", "64 MiB"),
    (b"profile{nodes:[", b"a", "256 MiB"),
], ids=["letters", "nul", "blanks", "fdata", "yaml", "prolog"])
def test_compressed_endless_line(profdb, start, byte, limit):
    refuses(profdb, limit, start, mebibytes(20000, byte))


def test_yaml_value_of_endless_lines(profdb):
    refuses(profdb, "64 MiB", YAML_FUNCTION + b"    name: '", mebibytes(20000, b"a" * 63 + b"\n"))


def test_endless_output_before_a_report(profdb):
    profdb.write("big.zst", packed(mebibytes(20000, b"working\n")))
    assert re.search("big.zst.*limit for output before a report is 64 MiB",
                     run_capped(profdb, "ingest", "big.zst").stderr)


@pytest.mark.parametrize("start, limit", [(b"1 f 0 1 g 0 0 1\n1 ", "64 MiB"),
                                          (JSON_STARTS["ghc"], "256 MiB")], ids=["fdata", "ghc"])
def test_many_endless_files_at_once(profdb, start, limit):
    content = packed(start, mebibytes(20000))
    for number in range(2 if SANITIZED else 16):
        profdb.write(f"in/{number:02}.zst", content)
    check_refusal(profdb, run_capped(profdb, "ingest", "in"), "in/00.zst", limit)


@pytest.mark.parametrize("before, after", [
    (b"1 f 0 1 g 0 0 1\n1 ", b" 0 1 g 0 0 1\n"),
    (YAML_FUNCTION + b"    name: ", b"\n...\n"),
    (b"profile{nodes:[node{ticks_self:1,predicate:user:", b"/1}]}"),
    (b'{"tool": "cputracer", "profile": [{"count": 1, "root_name": "', b'"}]}'),
], ids=["fdata", "yaml", "prolog", "json"])
def test_long_name(profdb, before, after):
    refuses(profdb, "1 MiB", before, mebibytes(1), b"a" + after)


def test_longest_name_is_kept(profdb):
    profdb.write("a.zst", packed(b"1 ", mebibytes(1), b" 0 1 g 0 0 1\n"))
    profdb.run("ingest", "a.zst")
    assert profdb.query("SELECT max(length(symbol)) FROM functions") == [(MIB,)]


def json_tree(depth):
    node = b'{"root_name": "f", "self_hit_count": 1, "hit_count": 1, "children": ['
    return (b'{"period": 1, "sample_count": 1, "profile": [{"samples": ['
            + node * depth + b"]}" * depth + b"]}]}")


def text_tree(depth):
    rows = [f" (↳{level}) f || 10ms 1.0% || 10ms 1.0% || f.js~1:0-1" for level in range(depth)]
    return "\n".join([f"Sampling Call Tree. Recorded {depth} samples with period 10ms.",
                      " Name || Total Time || Self Time || Location", "-" * 60, *rows, "-" * 60,
                      ""]).encode()


@pytest.mark.parametrize("tree", [json_tree, text_tree])
def test_deep_tree(profdb, tree):
    refuses(profdb, "10000 frames", tree(10001))
    profdb.write("deepest", tree(10000))
    assert run_capped(profdb, "ingest", "deepest").returncode == 0
    assert profdb.query("SELECT count(*) FROM frames") == [(10000,)]


def test_json_that_would_fill_memory(profdb):
    profdb.write("big.zst", packed(JSON_STARTS["ghc"] + b"[", mebibytes(60, b"0,"), b"0]}"))
    check_refusal(profdb, run_capped(profdb, "ingest", "big.zst", threads=1), "big.zst", "512 MiB")


def test_streamed_json_is_not_held_in_memory(profdb):
    """All of its values together would pass the limit."""
    element = b'{"root_name": "f", "count": 1, "unused": [' + b"0," * 500_000 + b"0]}"
    profdb.write("big.zst", packed(JSON_STARTS["truffle-tracer"] + b"[", (element + b",", 49),
                                   element + b"]}"))
    assert run_capped(profdb, "ingest", "big.zst").returncode == 0
    assert profdb.query("SELECT sum(total) FROM totals") == [(50,)]


def test_endless_json_string(profdb):
    refuses(profdb, "64 MiB", JSON_STARTS["ghc"] + b'"', mebibytes(140))


def test_layers_of_compression(profdb):
    four_times = zstd(zstd(zstd(zstd(b"1 f 0 1 g 0 0 1\n"))))
    refuses(profdb, "4 times", four_times)
    assert profdb.run("merge", profdb.write("a", four_times)).stdout == "1 f 0 1 g 0 0 1\n"


def test_every_limit_is_documented():
    page = (ROOT / "docs/limits.md").read_text()
    limits = re.findall(r"(LIMIT_\w+) = (\d+)", (ROOT / "src/base/bounds.h").read_text())
    assert limits
    for name, figure in limits:
        assert re.search(rf"\| {int(figure):,}\b.*`{name}`", page), name


@pytest.mark.parametrize("seed, damage", [("swipl/seed.term", b"0.01"), ("ghc/seed.json", b"0,01")],
                         ids=["prolog", "mended-json"])
def test_many_reports_in_one_file(profdb, seed, damage):
    report = (DATA / "fuzz" / seed).read_bytes().replace(b"0.01", damage)
    count = 500 if SANITIZED else 10000
    profdb.write("many", report * count + report[:-10])
    line = int(re.search(r"line (\d+)", profdb.refuses("ingest", "many", saying="cut short"))[1])
    assert (line - 1) // report.count(b"\n") == count
