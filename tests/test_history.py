"""history: following one function through a series."""
from planted import Program


def costs(profdb, function, *renames):
    for night, renamed in enumerate(renames):
        profdb.run("ingest", "-", "--name", f"n{night}", "--replace",
                   stdin=Program().yaml(renamed=renamed))
    return [row["self"] for row in profdb.rows("history", function)]


def test_it_follows_renames_in_both_directions(profdb):
    nights = {}, {"lex": "scan"}, {"lex": "scan"}, {"lex": "tokenize"}
    first = costs(profdb, "lex", *nights)
    assert first[0] > 0 and first == [first[0]] * 4
    assert costs(profdb, "tokenize") == first == costs(profdb, "scan")


def test_a_function_that_was_renamed_and_edited_is_another(profdb):
    profdb.run("ingest", "-", "--name", "old", stdin=Program().yaml())
    profdb.run("ingest", "-", "--name", "new",
               stdin=Program().yaml(renamed={"lex": "scan"}, edited=["lex"]))
    assert [row["self"] > 0 for row in profdb.rows("history", "scan")] == [False, True]
