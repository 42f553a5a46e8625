#include "profile/demangle.h"

#include <libiberty/demangle.h>
#include <setjmp.h>

/* The demangler's stack grows with its input, and its output can grow exponentially. */
enum { LONGEST_MANGLED = 8 * 1024, LONGEST_DEMANGLED = 64 * 1024 };
enum { MOST_LIFETIME_DIGITS = 2 };

bool is_mangled(struct text symbol)
{
    return text_starts(symbol, "_Z") || text_starts(symbol, "_R");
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

void demangle(struct text symbol, struct buffer *name)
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
