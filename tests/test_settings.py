"""Each option of a comparison can be kept as a setting, which holds alone and in a suite."""
import pytest

from planted import Program, store_night

SUITE = ("diff", "*/old", "*/new")


def lex(factor):
    return Program().slow("lex", factor)


def configure(profdb, series, key, value):
    profdb.run("config", "--series", series, key, value)


def regressed(answer):
    return {row["function"] for row in answer["functions"] if row["verdict"] == "regressed"}


@pytest.fixture
def suite(profdb):
    """The series `slow` got slower, and `fast` got faster by more."""
    for name in "older", "old":
        store_night(profdb, name, {"slow": Program(), "fast": lex(3)})
    for name in "new", "newer":
        store_night(profdb, name, {"slow": lex(1.6), "fast": Program()})
    return profdb


@pytest.fixture
def stacks(profdb):
    for name, cost in ("older", 30000), ("old", 30000), ("new", 90000), ("newer", 90000):
        text = f"io::load;io::read {cost}\nio::load 9000\nui::draw 90000\nui::wait 90000\n"
        store_night(profdb, name, {"app": text}, "--kind", "exact")
    return profdb


@pytest.mark.parametrize("command", [SUITE, ("diff", "slow/old", "slow/new"), ("changes",),
                                     ("changes", "slow/*")])
def test_fail_gates_only_the_series_that_has_it(suite, command):
    configure(suite, "other", "fail", "slower")
    suite.run(*command)
    configure(suite, "slow", "fail", "slower")
    suite.run(*command, status=3)


@pytest.mark.parametrize("command", [SUITE, ("changes", "*/old*,*/new*")])
def test_the_mean_is_of_the_series_that_are_gated_by_their_net(suite, command):
    configure(suite, "slow", "fail", "net")
    suite.run(*command, status=3)
    configure(suite, "fast", "fail", "net")
    suite.run(*command)
    suite.run(*command, "--fail", status=3)


@pytest.mark.parametrize("key, value", [("fail", "slower"), ("max-total", 50)])
def test_a_missing_series_fails_by_its_own_settings(suite, key, value):
    store_night(suite, "old", {"gone": Program()})
    configure(suite, "fast", key, value)
    suite.run(*SUITE)
    configure(suite, "gone", key, value)
    suite.run(*SUITE, status=3)


def test_sql_leaves_out_fail_and_repo(suite):
    configure(suite, "*", "fail", "slower")
    configure(suite, "*", "repo", "nowhere")
    assert suite.rows("sql", "SELECT function FROM profdb_diff('slow/old', 'slow/new')") == \
        [{"function": "lex"}]


@pytest.mark.parametrize("command", [SUITE, ("diff", "slow/old", "slow/new"), ("changes",)])
def test_repo_is_read(suite, command):
    configure(suite, "*", "repo", "nowhere")
    assert suite.refuses(*command).splitlines()[-1] == \
        suite.refuses(*command, "--repo", "nowhere").splitlines()[-1]


def test_each_series_keeps_its_own_number_of_base_runs(suite):
    def base_runs(base, new, *flags):
        return suite.rows("diff", base, new, *flags)["summary"]["base_runs"]

    configure(suite, "slow", "base-last", 1)
    assert base_runs("slow/old*", "slow/new") == 1
    assert base_runs("fast/old*", "fast/new") == 2
    assert base_runs("*/old*", "*/new") == 3
    assert base_runs("*/old*", "*/new", "--base-last", 2) == 4


def test_force_is_true_or_false(profdb):
    store_night(profdb, "old", {"app": "a;b 90000\n"})
    store_night(profdb, "new", {"app": "c;d 90000\n"})
    configure(profdb, "*", "force", "true")
    assert profdb.rows("diff", "old", "new")["summary"]["overlap_pct"] == 0
    configure(profdb, "app", "force", "false")
    profdb.refuses("diff", "old", "new", saying="--force")


@pytest.mark.parametrize("sides", [("old", "new"), SUITE[1:]], ids=["pair", "suite"])
@pytest.mark.parametrize("key, value, wanted", [
    ("inclusive", "true", {"io::load", "io::read"}), ("focus", "ui::*", set()),
    ("exclude", "io::read", set()), ("by", "namespace", {"io"})])
def test_a_setting_gives_what_its_flag_gives(stacks, sides, key, value, wanted):
    flagged = stacks.rows("diff", *sides, f"--{key}" if value == "true" else f"--{key}={value}")
    configure(stacks, "app", key, value)
    assert stacks.rows("diff", *sides) == flagged
    assert regressed(flagged) == wanted


def test_changes_keeps_to_the_scope(stacks):
    assert [row["function"] for row in stacks.rows("changes")] == ["io::read"]
    configure(stacks, "app", "exclude", "never_runs")
    configure(stacks, "app", "exclude", "io::read")
    assert stacks.rows("changes") == []


def test_other_commands_neither_use_nor_name_the_settings_of_comparisons(stacks):
    commands = [("top",), ("tree",), ("show", "io::read"), ("history", "io::read")]
    before = [stacks.run(*command).stdout for command in commands]
    for key, value in [("focus", "ui::*"), ("label", "thread=1"), ("by", "namespace"),
                       ("inclusive", "true"), ("threshold", 9), ("fail", "net")]:
        configure(stacks, "app", key, value)
    after = [stacks.run(*command) for command in commands]
    assert [done.stdout for done in after] == before
    assert not any("settings" in done.stderr for done in after)
    assert "--label=thread=1" in stacks.refuses("diff", "old", "new")


def test_changes_does_not_name_the_settings_of_diff(stacks):
    for key, value in ("threshold", 9), ("max-total", 90), ("force", "true"):
        configure(stacks, "app", key, value)
    assert "app: --threshold=9\n" in stacks.run("changes").stderr
    assert "app: --force --max-total=90 --threshold=9\n" in stacks.run("diff", "old", "new").stderr


@pytest.mark.parametrize("key, value", [("inclusive", "true"), ("repo", ".")])
def test_a_suite_must_agree_on_what_shapes_its_answer(suite, key, value):
    configure(suite, "slow", key, value)
    suite.refuses(*SUITE, saying=f"differ in the setting {key}")


@pytest.mark.parametrize("key, value", [("force", "yes"), ("base-last", 0), ("by", "colour"),
                                        ("label", "thread"), ("fail", "always")])
def test_a_bad_value_is_not_kept(suite, key, value):
    suite.refuses("config", "--series", "slow", key, value, status=2)
    assert suite.rows("config") == []
