#include "profile/name_parts.h"

#include "base/memory.h"
#include "unit.h"

TEST(names_split_outside_brackets)
{
    static const struct {
        const char *name, *bare, *namespace;
    } cases[] = {
        {"main", "main", ""},
        {"llvm::Lexer::Lex(llvm::Token&) const", "llvm::Lexer::Lex", "llvm::Lexer"},
        {"std::vector<a::b> ns::f<a::b>(int)", "ns::f<a::b>", "ns"},
        {"(anonymous namespace)::f(int)", "(anonymous namespace)::f", "(anonymous namespace)"},
        {"a::operator<(a::b)", "a::operator<", "a"},
        {"a::operator()(int) const", "a::operator()", "a"},
        {"a::operator std::string() const", "a::operator std::string", "a"},
        {"a::operators::b", "a::operators::b", "a::operators"},
        {"f(int)::{lambda()#1}::operator()()", "f(int)::{lambda()#1}::operator()",
         "f(int)::{lambda()#1}"},
        {"<a::B as c::D>::fmt", "<a::B as c::D>::fmt", "<a::B as c::D>"},
        {"java.util.HashMap.get", "java.util.HashMap.get", "java.util.HashMap"},
        {"net/http.(*conn).serve", "net/http.(*conn).serve", "net/http.(*conn)"},
        {"Array#each", "Array#each", "Array"},
        {"lists:append/3", "lists:append/3", "lists"},
        {"work (app/main.py)", "work", ""},
        {"Foo#bar - lib/foo.rb", "Foo#bar", "Foo"},
        {"[unknown] in libc.so.6", "[unknown]", ""},
        {"broken<(", "broken<(", ""},
    };
    AUTO(arena) arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct name_parts parts = name_split(text_of(cases[i].name));
        assert_string_equal(arena_copy(&arena, parts.bare.data, parts.bare.size), cases[i].bare);
        assert_string_equal(arena_copy(&arena, parts.namespace.data, parts.namespace.size),
                            cases[i].namespace);
    }
}
