"""The three names of a function: its symbol, what a person reads, and what outlasts a build."""
import pytest

from bolt import escape

RUST = "_ZN4core3fmt5write17h0123456789abcdefE"
LONG = "n" * 3000

NAMES = [
    # symbol, name, stable name
    ("main", "main", "main"),
    ("f", "f", "f"),  # which is also how C++ mangles the type float
    ("step/2", "step", "step"),
    ("step/q.c/1", "step", "step"),
    ("step/src/q.c/1", "step", "step"),
    ("step/1(*2)", "step", "step"),
    ("puts@PLT", "puts@PLT", "puts@PLT"),
    ("f.constprop.18/x.c/1", "f.constprop.18", "f"),
    ("f.isra.0.part.3.cold/1", "f.isra.0.part.3.cold", "f"),
    ("f.cold.1", "f.cold.1", "f"),
    ("f.lto_priv.7", "f.lto_priv.7", "f"),
    ("f.__uniq.1234.llvm.99", "f.__uniq.1234.llvm.99", "f"),
    ("table.1", "table.1", "table.1"),
    ("net/http.(*conn).serve", "net/http.(*conn).serve", "net/http.(*conn).serve"),
    ("net/http.(*conn).serve/1", "net/http.(*conn).serve", "net/http.(*conn).serve"),
    ("type:.eq.struct { a int }", "type:.eq.struct { a int }", "type:.eq.struct { a int }"),
    ("_Z3fooi", "foo(int)", "foo(int)"),
    ("_Z3fooi@PLT", "foo(int)@PLT", "foo(int)@PLT"),
    ("_ZL3barPKc/bar.cpp/1(*2)", "bar(char const*)", "bar(char const*)"),
    ("_Z3fooi.cold/1", "foo(int) [clone .cold]", "foo(int)"),
    ("_Z3fooi.llvm.42", "foo(int) [clone .llvm.42]", "foo(int)"),
    ("_ZNSt6vectorIiSaIiEE5clearEv", *["std::vector<int, std::allocator<int> >::clear()"] * 2),
    ("_Znonsense", "_Znonsense", "_Znonsense"),
    (f"_Z3000{LONG}v", f"{LONG}()", f"{LONG}()"),
    (RUST, "core::fmt::write", "core::fmt::write"),
    (RUST + "/1", "core::fmt::write", "core::fmt::write"),
    ("_RNvCs15kBYyAo9fc_7mycrate7example", "mycrate::example", "mycrate::example"),
]


def ingest_symbol(profdb, symbol):
    text = f"no_lbr\n1 {escape(symbol)} 0 1\n"
    profdb.run("ingest", profdb.write("a.fdata", text))
    return text


@pytest.mark.parametrize("symbol, name, stable_name", NAMES, ids=[row[0][:40] for row in NAMES])
def test_names(profdb, symbol, name, stable_name):
    ingest_symbol(profdb, symbol)
    assert profdb.query("SELECT symbol, name, stable_name FROM functions") == [
        (symbol, name, stable_name)]


def test_a_rust_function_keeps_its_stable_name_under_link_time_optimization(profdb):
    ingest_symbol(profdb, RUST + ".llvm.1234567")
    assert profdb.query("SELECT stable_name FROM functions") == [("core::fmt::write",)]


def test_a_symbol_that_is_not_utf8_is_shown_escaped_and_exported_as_it_was(profdb):
    text = ingest_symbol(profdb, "caf\udce9")
    assert profdb.query("SELECT symbol, hex(symbol_bytes) FROM functions") == [
        ("caf\\xE9", "636166E9")]
    assert profdb.run("export").stdout == text


def test_a_symbol_nested_too_deeply_to_demangle_is_its_own_name(profdb):
    symbol = "_Z1f" + "P" * 100_000 + "i"
    ingest_symbol(profdb, symbol)
    assert profdb.query("SELECT name FROM functions") == [(symbol,)]
