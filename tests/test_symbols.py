"""The three names of a function: its symbol, what a person reads, and what outlasts a build."""


def test_a_symbol_is_demangled(profdb):
    profdb.run("ingest", profdb.write("a.fdata", "0 [unknown] 0 1 _Z3fooi 0 0 1\n"))
    assert profdb.query("SELECT symbol, name FROM functions") == [("_Z3fooi", "foo(int)")]
