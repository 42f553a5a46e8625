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


def store_loops(profdb, name, counts):
    lines = "".join(f"1 {symbol} 20 1 {symbol} 10 0 {count}\n" for symbol, count in counts.items())
    profdb.run("ingest", "-", "--name", name, stdin=lines)


def test_every_symbol_of_a_function_counts_once_in_each_run(profdb):
    store_loops(profdb, "n0", {"f.llvm.1": 1, "g": 100})
    store_loops(profdb, "n1", {"f.llvm.2": 2, "h": 100, "f.llvm.3": 4})
    store_loops(profdb, "n2", {"g": 100, "h": 100})
    store_loops(profdb, "n3", {"f.llvm.1": 8, "g": 100, "f.llvm.3": 16, "f.llvm.4": 32})
    assert [row["self"] for row in profdb.rows("history", "f")] == [1, 6, 0, 56]


def test_an_ambiguous_name_counts_every_match_in_the_runs_and_lists_the_first(profdb):
    store_loops(profdb, "old", {f"f{number:02}": 1 for number in range(40)})
    store_loops(profdb, "n0", {f"f{number:02}": 1 for number in range(20, 35)})
    store_loops(profdb, "n1", {f"f{number:02}": 1 for number in [*range(10), 50]})
    message = profdb.refuses("history", "f*", "n*")
    assert "these 26 functions" in message and "and 6 more" in message
    assert "f29" in message and "f30" not in message and "f10" not in message
