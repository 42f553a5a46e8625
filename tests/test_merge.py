"""`merge` as a stand-in for merge-fdata. The first tests run on the real one too, if it is here."""
import shutil

import pytest

from bolt import sum_of, value_of, yaml_text

A = "1 main 10 1 work 0 0 5\n1 work 8 1 work 4 1 70\n"
B = "1 main 10 1 work 0 0 2\n1 main 20 1 rest 0 0 1\n"


def function(name, fid, entries, branches, **changes):
    block = {"bid": 0, "insns": 2, "succ": [{"bid": 1, "cnt": branches}]}
    return {"name": name, "fid": fid, "hash": fid, "exec": entries, "nblocks": 2,
            "blocks": [block], **changes}


A_YAML = yaml_text([function("main", 1, 1, 50), function("work", 2, 5, 7)])
B_YAML = yaml_text([function("work", 2, 2, 3), function("rest", 3, 1, 20)])
YAML_MESSAGES = ("Merging data from a.yaml...\nMerging data from b.yaml...\n"
                 "Data for 3 unique objects successfully merged.\n")


@pytest.fixture
def inputs(profdb):
    for name, text in {"a.fdata": A, "b.fdata": B, "a.yaml": A_YAML, "b.yaml": B_YAML}.items():
        profdb.write(name, text)
    return profdb


@pytest.fixture(params=["profdb", "llvm"])
def merge_fdata(inputs, request, tmp_path_factory):
    """Runs a link named merge-fdata: to profdb, or to LLVM's, which vouches for the test."""
    target = inputs.program if request.param == "profdb" else shutil.which("merge-fdata-22")
    if not target:
        pytest.skip("needs the package bolt-22")
    inputs.program = tmp_path_factory.mktemp("bin") / "merge-fdata"
    inputs.program.symlink_to(target)
    return inputs


@pytest.mark.parametrize("arguments", [
    "a.fdata b.fdata", "a.fdata,b.fdata", "folder", "@list", "@outer", "-- a.fdata b.fdata",
    "-q a.fdata b.fdata", "a.fdata --q b.fdata", "-print=exec a.fdata b.fdata",
    "-o - a.fdata b.fdata"])
def test_ways_to_name_fdata(merge_fdata, arguments):
    merge_fdata.write("folder/.hidden", A)
    merge_fdata.write("folder/deeper/with space", B)
    merge_fdata.write("list", "a.fdata\r\n'folder/deeper/with space'\n")
    merge_fdata.write("outer", "-q @list")
    result = merge_fdata.run(*arguments.split())
    assert value_of(result.stdout) == sum_of([A, B])
    assert result.stderr == "Using legacy profile format.\nProfile from 2 files merged.\n"
    assert not merge_fdata.db.exists()


@pytest.mark.parametrize("option", ["-o out", "-o=out", "--o out", "--o=out", "-o a.fdata"])
def test_output_file(merge_fdata, option):
    assert merge_fdata.run("a.fdata", *option.split(), "b.fdata").stdout == ""
    name = option.replace("=", " ").split()[1]
    assert value_of((merge_fdata.folder / name).read_text()) == sum_of([A, B])


def test_yaml(merge_fdata):
    result = merge_fdata.run("a.yaml", "b.yaml")
    assert value_of(result.stdout) == sum_of([A_YAML, B_YAML])
    assert result.stderr == YAML_MESSAGES


@pytest.mark.parametrize("flag, quiet", [
    ("-q", True), ("-q=true", True), ("--q=1", True), ("-q=false", False), ("-q=0", False)])
def test_quiet_writes_no_yaml(merge_fdata, flag, quiet):
    assert (merge_fdata.run(flag, "a.yaml", "b.yaml").stdout == "") == quiet


def test_a_file_may_be_named_like_an_option(merge_fdata):
    merge_fdata.write("-q", B)
    assert value_of(merge_fdata.run("a.fdata", "--", "-q").stdout) == sum_of([A, B])


@pytest.mark.parametrize("option, listing", [
    ("-print=exec", "Functions sorted by execution count:\nwork : 7\nrest : 1\nmain : 1\n"),
    ("--print exec", "Functions sorted by execution count:\nwork : 7\nrest : 1\nmain : 1\n"),
    ("-print=branches",
     "Functions sorted by total branch count:\nmain : 50\nrest : 20\nwork : 10\n"),
    ("-print=none", "")])
def test_print(merge_fdata, option, listing):
    result = merge_fdata.run("-q", *option.split(), "a.yaml", "b.yaml")
    assert result.stderr == YAML_MESSAGES + listing


def test_warnings_about_another_binary(merge_fdata):
    for name in ["one", "two"]:
        merge_fdata.write(name, yaml_text([function("f", 1, 1, 1)], binary_name=name,
                                          binary_build_id=name))
    said = merge_fdata.run("one", "two").stderr
    assert "merging profile from a binary for two into a profile for binary one\n" in said
    assert "build-ids in merged profiles do not match\n" in said
    assert said.count("WARNING: ") == 2


@pytest.mark.parametrize("content, cause", [
    ("no_lbr\n1 f 0 1\n", "cannot mix profile with and without no_lbr"),
    ("boltedcollection\n" + B, "cannot mix profile with and without boltedcollection"),
    (A_YAML, "cannot mix YAML and legacy formats"),
    ("x f 0 1 g 0 0 1\n", "Malformed / corrupted entry type"),
    ("1 f 0 1 g 0 0 x\n", "Malformed / corrupted execution count"),
    ("1 f 0 1 g 0 x 1\n", "Malformed / corrupted misprediction count")],
    ids=["no_lbr", "bolted", "yaml", "kind", "count", "mispredictions"])
def test_fdata_refusals(merge_fdata, content, cause):
    merge_fdata.write("bad", content)
    merge_fdata.refuses("a.fdata", "bad", saying=["merge-fdata: 'bad': ", cause])


@pytest.mark.parametrize("changes, cause", [
    ({"nblocks": 3, "fid": 9, "hash": 9}, "number of basic blocks mismatch"),
    ({"fid": 9, "hash": 9}, "ID mismatch"),
    ({"hash": 9}, "hash mismatch"),
    ({"blocks": [{"bid": 2, "insns": 1}]}, "bad basic block index"),
    ({"blocks": [{"bid": 0, "insns": 9}]}, "number of instructions in block mismatch"),
    ({"blocks": [{"bid": 0, "insns": 2, "hash": 9}]}, "basic block hash mismatch"),
    ({"blocks": [{"bid": 0, "insns": 2, "succ": [{"bid": 2, "cnt": 1}]}]}, "bad successor index")])
def test_yaml_refusals(merge_fdata, changes, cause):
    merge_fdata.write("stale", yaml_text([{**function("work", 2, 1, 1), **changes}]))
    merge_fdata.refuses("a.yaml", "stale", saying=["merge-fdata: ", cause])


def test_missing_file(merge_fdata):
    merge_fdata.refuses("a.fdata", "gone",
                        saying="merge-fdata: 'gone': No such file or directory.\n")


@pytest.mark.parametrize("arguments, word", [
    ("", "Not enough positional"), ("-frobnicate a.fdata", "frobnicate"),
    ("-print=loops a.yaml", "loops"), ("a.fdata -o", "requires|needs")])
def test_wrong_usage_exits_1(merge_fdata, arguments, word):
    message = merge_fdata.refuses(*arguments.split())
    assert any(choice in message for choice in word.split("|"))


# From here on, profdb does more than merge-fdata.

def test_an_empty_directory_has_no_inputs(profdb):
    (profdb.folder / "nothing").mkdir()
    profdb.refuses("merge", "nothing", saying="'nothing': no inputs")


def test_a_file_of_arguments_that_names_itself_is_refused(profdb):
    profdb.write("loop", "@loop")
    profdb.refuses("merge", "@loop", saying="names itself")


def test_a_full_disk_is_an_error(inputs):
    inputs.refuses("merge", "-o", "/dev/full", "a.fdata", saying="No space left on device")


def test_output_keeps_a_link_and_its_targets_mode(inputs):
    target = inputs.write("target", "old")
    target.chmod(0o640)
    (inputs.folder / "link").symlink_to("target")
    inputs.run("merge", "-o", "link", "a.fdata")
    assert target.read_text() == A
    assert target.stat().st_mode & 0o777 == 0o640


def test_output_follows_a_link_to_a_file_that_is_yet_to_be(inputs):
    (inputs.folder / "links").mkdir()
    (inputs.folder / "links" / "latest").symlink_to("../target")
    inputs.run("merge", "-o", "links/latest", "a.fdata")
    assert (inputs.folder / "target").read_text() == A


@pytest.mark.parametrize("policy, digest, entries, said", [
    ("hottest", 2, 500, "1 of 2 functions whose shape is not the hottest; most from work"),
    ("newest", 99, 504, "(1 edited function, most from work)")])
def test_on_conflict_keeps_one_shape_and_renumbers_calls(profdb, policy, digest, entries, said):
    def build(name, caller, callee, digest, entries):
        calls = [{"bid": 0, "insns": 2, "calls": [{"off": 4, "fid": callee, "cnt": entries}]}]
        return profdb.write(name, yaml_text(
            [function("main", caller, 1, 0, hash=1, blocks=calls),
             function("work", callee, entries, 1, hash=digest)], binary_build_id=name))

    builds = [build("old", 1, 2, 2, 500), build("new", 11, 12, 99, 4)]
    profdb.refuses("merge", *builds, saying="--on-conflict hottest")
    result = profdb.run("merge", "--on-conflict", policy, *builds)
    facts, counts = value_of(result.stdout)
    assert facts[12, ] == {"name": "work", "hash": digest, "nblocks": 2}
    assert (counts[11, "exec"], counts[12, "exec"]) == (2, entries)
    assert counts[11, 0, "call", 4, 12, 0, "cnt"] == 504
    assert said in result.stderr


@pytest.mark.parametrize("kept, share", [(3, "25%"), (10**7, "less than 0.01%")])
def test_on_conflict_says_how_much_it_left_out(profdb, kept, share):
    profdb.write("a", yaml_text([function("work", 1, kept, 0)]))
    profdb.write("b", yaml_text([function("work", 1, 1, 0, hash=9)]))
    said = profdb.run("merge", "--on-conflict", "hottest", "a", "b").stderr
    assert f"left out {share} of the counts" in said
