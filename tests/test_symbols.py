"""The three names of a function: its symbol, what a person reads, and what outlasts a build."""
import json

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
    ("__strlen_evex/1", "__strlen_evex", "__strlen"),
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


LABELS = [
    ("_Z3fooi.cold", "foo(int)"),
    ("a/Shop$$Lambda$41/0x0000000800c03a10.apply", "a/Shop$$Lambda.apply"),
    ("Shop$$Lambda$41/1831932724.run", "Shop$$Lambda.run"),
    ("Shop$$Lambda$41.1831932724.run", "Shop$$Lambda.run"),
    ("Pipe$$Lambda.0x00007f10a4001000.accept", "Pipe$$Lambda.accept"),
    ("LambdaForm$DMH/0x0000000800c01000.invokeStatic", "LambdaForm$DMH.invokeStatic"),
    ("Shop.lambda$sum$0", "Shop.lambda$sum$0"),
    ("jdk.proxy2.$Proxy17.find", "jdk.proxy2.$Proxy.find"),
    ("GeneratedMethodAccessor12.invoke", "GeneratedMethodAccessor.invoke"),
    ("JS:*tick /app/a.js:12:3", "tick /app/a.js"),
    ("LazyCompile:~tick /app/a.js:14", "tick /app/a.js"),
    ("Function::call(int)", "Function::call(int)"),
    ("#<Class:0x7eeb38b2>#each", "#<Class>#each"),
    ("[unknown] in bench-ffb08a71a5cd7e07", "[unknown] in bench"),
    ("[unknown] in perf-4242.map", "[unknown] in perf.map"),
    ("[unknown] in libc.so.6", "[unknown] in libc.so.6"),
    ("0x4a0 in lua-5.4.6", "0x4a0 in lua"),
    ("0x4a0 in web-cafe", "0x4a0 in web-cafe"),
    ("0x7ff3f1bb8193 (libc.so.6)", "[unknown] in libc.so.6"),
    ("0x4a0 (libc.so.6)", "0x4a0 (libc.so.6)"),
    ("Job.run /app/w.py:4", "Job.run /app/w.py"),
    ("thread (15024): MainThread", "thread: MainThread"),
    ("thread (0x7F3A1C3B8740)", "thread"),
    ("thread (pool)", "thread (pool)"),
    ('process 15087:"python w.py"', 'process:"python w.py"'),
    ("process 2 files", "process 2 files"),
    ("tid:4242", "tid"),
    ("a/Cart$$Lambda$lambda$total$2$2630017609.0x0000000000010385.call",
     "a/Cart$$Lambda$lambda$total$2.call"),
    ("Shop$$Lambda$41+0x0000000800c03a10.1831932724.run", "Shop$$Lambda.run"),
    ("java/lang/invoke/LambdaForm$DMH/603745927.invoke", "java/lang/invoke/LambdaForm$DMH.invoke"),
    ("java.lang.invoke.LambdaForm$MH.603745927.invoke", "java.lang.invoke.LambdaForm$MH.invoke"),
    ("Cart$HibernateProxy$aZ3kP0qx.total", "Cart$HibernateProxy$.total"),
    ("Cart$$EnhancerByGuice$$1f3a9c.total", "Cart$$EnhancerByGuice$$.total"),
    ("Cart$1.run", "Cart$1.run"),
    ("<shelf[369c8b9e1df8da3a]::Unit as core[a1df8da3a369c8b]::Debug>::fmt",
     "<shelf::Unit as core::Debug>::fmt"),
    ("shelf::emit::h0123456789abcdef (.llvm.123)", "shelf::emit"),
    ("Table[16]::get", "Table[16]::get"),
    ("__memcpy_avx_unaligned_erms", "__memcpy"),
    ("__strcasecmp_l_sse42", "__strcasecmp_l"),
    ("__ieee754_exp_fma", "__ieee754_exp"),
    ("__fma_fma3", "__fma"),
    ("__strtol_internal", "__strtol_internal"),
    ("blur_avx2", "blur_avx2"),
    ("JS:*tick /app.3f9a1c2b.js:12:3", "tick /app.js"),
    ("JS:*tick /main.3f9a1c.chunk.js:12:3", "tick /main.chunk.js"),
    ("JS:*tick /my-app-BxK3-a9Z.js:12:3", "tick /my-app.js"),
    ("JS:*tick /user.facade.js:12:3", "tick /user.facade.js"),
    ("JS:*tick /date-renderer.js:12:3", "tick /date-renderer.js"),
    ("org.Base64Ut.json.parse", "org.Base64Ut.json.parse"),
]


@pytest.mark.parametrize("label, stable_name", LABELS)
def test_what_changes_from_run_to_run_is_no_part_of_a_stable_name(profdb, label, stable_name):
    profdb.run("ingest", "--from", "folded", profdb.write("a", f"{label} 1\n"))
    assert profdb.query("SELECT symbol, stable_name FROM functions") == [(label, stable_name)]


def test_a_renamed_binary_has_the_same_functions(profdb):
    for name in "app-1.0", "server":
        profdb.run("ingest", "-", "--name", name, stdin=(
            f"a 7 10.000001: 1 cycles:\n\t4a0 work+0x1 (/bin/{name})\n"
            f"\t4b0 main+0x2 (/bin/{name})\n"))
    assert profdb.rows("diff", "app-1.0", "server")["summary"]["overlap_pct"] == 100
    assert [(row["function"], row["self"]) for row in profdb.rows("top", "*")] == [
        ("work", 2), ("main", 0)]
    assert [(row["function"], row["inclusive"]) for row in profdb.rows("tree", "*")] == [
        ("main", 2), ("work", 2)]


def test_namesakes_of_one_run_stay_apart_in_a_sum(profdb):
    for name in "a", "b":
        profdb.run("ingest", "-", "--name", name,
                   stdin="m;S$$Lambda$1.run 1\nm;S$$Lambda$2.run 2\n")
    assert [row["self"] for row in profdb.rows("top", "*")] == [4, 2, 0]


def bundle(name):
    frames = [{"functionName": "(root)", "url": ""},
              {"functionName": "draw", "url": f"file:///web/{name}", "lineNumber": 1}]
    return json.dumps({
        "nodes": [{"id": 1, "callFrame": frames[0], "children": [2]},
                  {"id": 2, "callFrame": frames[1]}],
        "startTime": 0, "endTime": 2000, "samples": [2, 2], "timeDeltas": [0, 1000]})


def test_a_bundle_keeps_its_functions_when_its_hash_changes(profdb):
    for name in "app.3f9a1c2b.js", "app.77e0d4aa.js", "vendor.77e0d4aa.js":
        profdb.run("ingest", "-", "--name", name, stdin=bundle(name))
    assert profdb.query("SELECT count(*) FROM functions WHERE name = 'draw' GROUP BY stable_key "
                        "ORDER BY 1") == [(1,), (2,)]


def test_stored_runs_and_their_acceptances_get_the_stable_names_of_today(profdb):
    profdb.run("ingest", "-", "--name", "js", stdin=bundle("app.3f9a1c2b.js"))
    profdb.run("ingest", "-", "--name", "bolt", stdin="no_lbr\n1 __strlen_evex/1 0 1\n")
    profdb.run("ingest", "-", "--name", "c", stdin="main;__memcpy_evex 5\n")
    profdb.run("accept", "__memcpy_evex", "c", "--reason", "larger rows")
    names = "SELECT name, stable_name, stable_key FROM functions"
    today = profdb.query(names)
    profdb.query("UPDATE functions SET stable_form = NULL, stable_key = id;",
                 "UPDATE acceptances SET function = '__memcpy_evex';")
    profdb.turn_into_version_2()
    profdb.run("upgrade")
    assert profdb.query(names) == today
    assert profdb.query("SELECT function FROM acceptances") == [("__memcpy",)]
