#include "profile/symbol.h"

#include <libiberty/demangle.h>
#include <setjmp.h>

/* The demangler's stack grows with its input, and its output can grow exponentially. */
enum { LONGEST_MANGLED = 8 * 1024, LONGEST_DEMANGLED = 64 * 1024 };
enum { RUST_HASH_DIGITS = 16, MOST_LIFETIME_DIGITS = 2 };

struct text symbol_without_aliases(struct text symbol)
{
    struct text rest = symbol;
    bool marked = text_drop(&rest, ")") && text_drop_while(&rest, DIGITS).size &&
                  text_drop(&rest, "(*") && rest.size;
    return marked ? rest : symbol;
}

bool symbol_same_function(struct text a, struct text b)
{
    return text_equal(symbol_without_aliases(a), symbol_without_aliases(b));
}

uint64_t symbol_function_key(struct text symbol)
{
    return text_digest(symbol_without_aliases(symbol));
}

static bool is_mangled(struct text symbol)
{
    return text_starts(symbol, "_Z") || text_starts(symbol, "_R");
}

static bool ends_like_source_file(struct text text)
{
    static const char *const endings[] = {".c", ".cc", ".cpp", ".cxx", ".c++", ".C",  ".m", ".mm",
                                          ".o", ".s",  ".S",   ".asm", ".rs",  ".ll", ".f", ".f90",
                                          ".h", ".d",  ".adb", ".cu",  ".go",  ">",   "/"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (text_ends(text, endings[i]))
            return true;
    return false;
}

struct text symbol_for_linker(struct text symbol)
{
    struct text rest = symbol = symbol_without_aliases(symbol);
    if (!text_drop_while(&rest, DIGITS).size || !text_drop(&rest, "/") || !rest.size)
        return symbol;
    /* What follows a slash is a file, unless the name is Go's, with a package path in it. */
    struct text file = rest, first = text_take_until(&file, "/");
    bool has_file = is_mangled(first) || ends_like_source_file(rest) || !text_find(rest, ".");
    return has_file && first.size ? first : rest;
}

struct demangling {
    struct buffer *name;
    jmp_buf too_long;
};

static void add_demangled(const char *bytes, size_t size, void *context)
{
    struct demangling *demangling = context;
    if (demangling->name->size + size > LONGEST_DEMANGLED)
        longjmp(demangling->too_long, 1);
    if (size) /* an empty Rust identifier comes as NULL */
        buffer_add_text(demangling->name, (struct text){bytes, size});
}

/* libiberty counts through the lifetimes that a Rust type binds, up to 2^64 of them, even where it
 * prints nothing. Their number follows "FG" or "DG", in base 62. */
static bool may_bind_countless_lifetimes(struct text symbol)
{
    if (!text_skip(&symbol, "_R"))
        return false;
    for (const char *binder; (binder = text_find(symbol, "G"));) {
        symbol = text_between(binder + 1, text_end(symbol));
        const char *end = text_find(symbol, "_");
        if (strchr("FD", binder[-1]) && end && end - symbol.data > MOST_LIFETIME_DIGITS)
            return true;
    }
    return false;
}

static bool run_demanglers(const char *mangled, struct buffer *name)
{
    struct demangling demangling = {.name = name};
    if (setjmp(demangling.too_long))
        return false;
    /* An older Rust symbol is a C++ one that ends in a hash. */
    if ((mangled[1] == 'R' || strstr(mangled, "17h")) &&
        rust_demangle_callback(mangled, 0, add_demangled, &demangling))
        return true;
    name->size = 0;
    return cplus_demangle_v3_callback(mangled, DMGL_PARAMS | DMGL_ANSI | DMGL_NO_RECURSE_LIMIT,
                                      add_demangled, &demangling);
}

static void demangle(struct text symbol, struct buffer *name)
{
    char mangled[LONGEST_MANGLED];
    struct text rest = symbol, head = text_take_until(&rest, "@"); /* as in f@PLT */
    name->size = 0;
    if (is_mangled(head) && head.size < sizeof mangled && !may_bind_countless_lifetimes(head)) {
        *(char *)mempcpy(mangled, head.data, head.size) = '\0';
        if (run_demanglers(mangled, name))
            symbol = text_after(symbol, head.size);
        else
            name->size = 0;
    }
    buffer_add_text(name, symbol);
}

/* Drops one of the endings that a compiler gives to its own copies and pieces of a function. */
static bool drop_compiler_suffix(struct text *name)
{
    static const char *const suffixes[] = {".llvm",      ".__uniq",     ".lto_priv",
                                           ".constprop", ".isra",       ".part",
                                           ".cold",      ".localalias", ".specialized"};
    struct text rest = *name;
    bool numbered = text_drop_while(&rest, DIGITS).size && text_drop(&rest, ".");
    if (!numbered && !text_ends(rest = *name, ".cold") && !text_ends(rest, ".localalias"))
        return false;
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        if (text_drop(&rest, suffixes[i]) && rest.size) {
            *name = rest;
            return true;
        }
    }
    return false;
}

/* Drops " [clone .cold]", Rust's "::h0123456789abcdef", or a Java object's "@2c5cb336". */
static bool drop_printed_suffix(struct text *name)
{
    const char *clone = text_ends(*name, "]") ? text_find(*name, " [clone .") : NULL;
    struct text rest = *name;
    size_t digits = text_drop_while(&rest, HEX_DIGITS).size;
    if (clone)
        rest = text_between(name->data, clone);
    else if (!(digits == RUST_HASH_DIGITS && text_drop(&rest, "::h")) &&
             !(digits >= 5 && digits <= 8 && text_drop(&rest, "@")))
        return false;
    *name = rest;
    return true;
}

/* Leaves out the address in Ruby's #<Class:0x7eeb38b2>. */
static void add_without_addresses(struct buffer *stable_name, struct text name)
{
    while (name.size) {
        buffer_add_text(stable_name, text_take_until(&name, ":0x"));
        struct text digits = text_take_while(&name, HEX_DIGITS);
        if (digits.size && !text_starts(name, ">")) {
            buffer_add(stable_name, ":0x");
            buffer_add_text(stable_name, digits);
        }
    }
}

void function_names(const struct profile *profile, uint32_t function, struct buffer *name,
                    struct buffer *stable_name)
{
    const struct function *record = &profile->functions.items[function];
    bool linked = record->key.kind == SYMBOL_LINKER || record->key.kind == SYMBOL_LOCAL;
    struct text plain = profile->strings.items[record->name ?: record->key.symbol].text;
    name->size = 0;
    if (linked)
        demangle(plain = symbol_for_linker(plain), name);
    else
        buffer_add_text(name, plain);
    if (!stable_name)
        return;

    struct text stable = plain;
    while (drop_compiler_suffix(&stable) || (!linked && drop_printed_suffix(&stable)))
        continue;
    stable_name->size = 0;
    if (!linked)
        add_without_addresses(stable_name, stable);
    else if (stable.size < plain.size)
        demangle(stable, stable_name);
    else
        buffer_add_text(stable_name, buffer_text(name));
}

int64_t stable_key_of(struct text stable_name, const char *module)
{
    AUTO(buffer) both = {0};
    buffer_add_text(&both, stable_name);
    buffer_add_byte(&both, '\0');
    buffer_add(&both, module);
    buffer_add_byte(&both, '\0');
    return (int64_t)text_digest(buffer_text(&both));
}
