#include "profile/name_rules.h"

#include "base/memory.h"

#include <ctype.h>
#include <sys/param.h>

#define ANY(...) ((const char *const[]){__VA_ARGS__, NULL})
#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define ALPHANUMERIC DIGITS CAPITALS "abcdefghijklmnopqrstuvwxyz"

#define JVM_CLASSES ANY("$$", "LambdaForm$")
#define BUNDLES                                                                                    \
    ANY(".js", ".mjs", ".cjs", ".wasm", ".chunk.js", ".bundle.js", ".min.js", ".module.wasm")
#define GLIBC_ROUTINES                                                                             \
    ANY("__memc", "__memmove", "__mempcpy", "__memrchr", "__memset", "__rawmemchr", "__bzero",     \
        "__str", "__stp", "__wcs", "__wcp", "__wmem", "__ieee754", "__sin", "__cos", "__tan",      \
        "__atan", "__exp", "__log", "__pow", "__floor", "__ceil", "__rint", "__nearbyint",         \
        "__round", "__trunc", "__fma", "_dl_runtime_resolve")
#define CPUS                                                                                       \
    ANY("_sse", "_ssse3", "_avx", "_evex", "_erms", "_fma", "_xsave", "_fxsave", "_ia32",          \
        "_generic", "_simd", "_asimd", "_advsimd", "_sve", "_mops", "_nomte", "_zva64", "_a64fx",  \
        "_thunderx", "_falkor", "_kunpeng", "_emag", "_oryon", "_neon", "_vfp", "_power", "_ppc")

/* Where in a name a rule looks. The first two also apply to a linker's symbols. */
enum place { COPY_ENDING, ROUTINE, ENDING, OPENING, ANYWHERE };

/* A word that does not last is one of `starts`, then a run of `characters`, and then `closing`. */
static const struct rule {
    enum place place;
    const char *const *starts;
    const char *characters;
    size_t fewest, most; /* of those characters; 0 for no limit */
    const char *closing;
    const char *telling;       /* one of these is past the run's first, so it is no plain word */
    const char *const *within; /* the name holds one of these; for a ROUTINE, it opens with it */
    const char *const *before; /* one of these follows */
    const char *lasting;       /* what takes the word's place; no longer than its start */
    bool keeps_start;
} rules[] = {
    /* Compilers: f.constprop.0, f.cold, and Rust's f::h0123456789abcdef and crate[369c8b9e1df8da3a]
     */
    {COPY_ENDING,
     ANY(".llvm.", ".__uniq.", ".lto_priv.", ".constprop.", ".isra.", ".part.", ".cold.",
         ".localalias.", ".specialized."),
     DIGITS, 1},
    {COPY_ENDING, ANY(".cold", ".localalias"), ""},
    {ENDING, ANY(" (.llvm."), DIGITS, 1, .closing = ")"},
    {ENDING, ANY("::h"), HEX_DIGITS, 16, 16},
    {ANYWHERE, ANY("["), HEX_DIGITS, 10, 16, "]", .within = ANY("]::")},

    /* glibc picks a routine's variant by the CPU: __memcpy_avx_unaligned_erms */
    {ROUTINE, CPUS, ALPHANUMERIC "_", .within = GLIBC_ROUTINES},

    /* Bundlers: app.3f9a1c2b.js and index-BxK3_a9Z.js */
    {ANYWHERE, ANY(".", "-"), HEX_DIGITS, 6, 64, .telling = DIGITS, .before = BUNDLES},
    {ANYWHERE, ANY(".", "-"), HEX_DIGITS, 8, 64, .before = BUNDLES},
    {ANYWHERE, ANY(".", "-"), ALPHANUMERIC "_-", 8, 8, .telling = DIGITS CAPITALS,
     .before = BUNDLES},

    /* The JVM: Object@2c5cb336, A$$Lambda$41/0x0000000800c03a10, LambdaForm$DMH/603745927 */
    {ENDING, ANY("@"), HEX_DIGITS, 5, 8},
    {ANYWHERE, ANY("/0x", ".0x"), HEX_DIGITS, 8},
    {ANYWHERE, ANY("+0x", "_0x"), HEX_DIGITS, 8, .within = JVM_CLASSES},
    {ANYWHERE, ANY("/", "."), DIGITS, 1, .within = JVM_CLASSES},
    {ANYWHERE, ANY("$$Lambda$"), DIGITS, 1, .lasting = "$$Lambda"},
    {ANYWHERE, ANY("$"), DIGITS, 5, .within = ANY("$$Lambda")},
    /* Java's proxies and accessors */
    {ANYWHERE,
     ANY("$Proxy", "GeneratedMethodAccessor", "GeneratedConstructorAccessor",
         "GeneratedSerializationConstructorAccessor", "$$_javassist_"),
     DIGITS, 1, .keeps_start = true},
    {ANYWHERE, ANY("CGLIB$$", "ByGuice$$", "$$_jvst"), HEX_DIGITS "_", 1, .keeps_start = true},
    {ANYWHERE, ANY("$ByteBuddy$", "$HibernateProxy$", "$MockitoMock$", "$auxiliary$"), ALPHANUMERIC,
     7, 10, .keeps_start = true},

    /* Python's <function f at 0x7f3a1c3b8ec0>, and Ruby's #<Class:0x7eeb38b2> */
    {ANYWHERE, ANY(" at 0x"), HEX_DIGITS, 6},
    {ANYWHERE, ANY(":0x"), HEX_DIGITS, 1, .before = ANY(">")},

    /* The roots of Python's samplers: "thread (4242): Main", process 4242:"app.py" and tid:4242 */
    {OPENING, ANY("thread ("), HEX_DIGITS "ABCDEFx", 1, .closing = ")", .lasting = "thread"},
    {OPENING, ANY("process "), DIGITS, 1, .before = ANY(":\""), .lasting = "process"},
    {OPENING, ANY("tid:"), DIGITS, 1, .lasting = "tid"},
};

#define FOR_EACH_RULE(rule)                                                                        \
    for (const struct rule *rule = rules; rule < rules + COUNT_OF(rules); rule++)

/* Takes the first of the choices that the text opens with, and gives it, or NULL. */
static const char *skip_any(struct text *text, const char *const *choices)
{
    while (*choices && !(text->size && **choices == *text->data && text_skip(text, *choices)))
        choices++;
    return *choices;
}

static bool holds_any(struct text text, const char *const *choices)
{
    while (*choices && !(memchr(text.data, **choices, text.size) && text_find(text, *choices)))
        choices++;
    return *choices;
}

static bool is_its_run(const struct rule *rule, struct text run)
{
    if (run.size < rule->fewest || (rule->most && run.size > rule->most))
        return false;
    for (size_t i = 1; rule->telling && i < run.size; i++)
        if (strchr(rule->telling, run.data[i]))
            return true;
    return !rule->telling;
}

static bool drop_word(const struct rule *rule, struct text *name)
{
    struct text rest = *name;
    if ((rule->closing && !text_drop(&rest, rule->closing)) ||
        !is_its_run(rule, text_drop_while(&rest, rule->characters)))
        return false;
    for (const char *const *start = rule->starts; *start; start++) {
        if (rest.size > strlen(*start) && text_drop(&rest, *start)) {
            *name = rest;
            return true;
        }
    }
    return false;
}

/* Endings pile up in any order. */
static struct text without_endings(struct text name, bool is_label)
{
    for (size_t size = 0; size != name.size;) {
        size = name.size;
        FOR_EACH_RULE (rule)
            if (rule->place == COPY_ENDING || (is_label && rule->place == ENDING))
                drop_word(rule, &name);
    }
    return name;
}

/* Takes the rule's word, and gives what lasts of it. NULL if the name does not open with one. */
static const char *take_word(const struct rule *rule, struct text *name)
{
    struct text rest = *name;
    const char *start = skip_any(&rest, rule->starts);
    if (!start)
        return NULL;
    struct text window = {rest.data, rule->most ? MIN(rest.size, rule->most + 1) : rest.size};
    struct text run = text_take_while(&window, rule->characters);
    rest = text_after(rest, run.size);
    if (!is_its_run(rule, run) || (rule->closing && !text_skip(&rest, rule->closing)))
        return NULL;
    struct text after = rest;
    if ((rule->before && !skip_any(&after, rule->before)) ||
        (after.size && isalnum((unsigned char)after.data[0]) &&
         isalnum((unsigned char)after.data[-1])))
        return NULL;
    *name = rest;
    return rule->keeps_start ? start : rule->lasting ?: "";
}

/* In place, since what lasts of a word is never longer than the word. */
static void apply(const struct rule *rule, struct buffer *name)
{
    struct text rest = buffer_text(name);
    const char *const *needed = rule->within ?: rule->before ?: rule->starts;
    if (!(rule->place == ROUTINE ? skip_any(&rest, needed) != NULL : holds_any(rest, needed)))
        return;
    name->size -= rest.size;
    while (rest.size) {
        const char *lasting = rule->place == OPENING && name->size ? NULL : take_word(rule, &rest);
        struct text kept = lasting ? text_of(lasting) : (struct text){rest.data, 1};
        rest = text_after(rest, !lasting);
        memmove(name->data + name->size, kept.data, kept.size);
        name->size += kept.size;
    }
}

struct text name_without_copies(struct text symbol)
{
    return without_endings(symbol, false);
}

void name_keep_routine(struct buffer *name)
{
    FOR_EACH_RULE (rule)
        if (rule->place == ROUTINE)
            apply(rule, name);
}

void name_keep_lasting(struct buffer *label)
{
    struct text name = buffer_text(label);
    const char *clone = text_ends(name, "]") ? text_find(name, " [clone .") : NULL;
    label->size = without_endings(clone ? text_between(name.data, clone) : name, true).size;
    FOR_EACH_RULE (rule)
        if (rule->place != COPY_ENDING && rule->place != ENDING)
            apply(rule, label);
}
