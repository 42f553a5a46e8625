#include "profile/symbol.h"

#include "profile/demangle.h"

#include <ctype.h>

enum { RUST_HASH_DIGITS = 16, FEWEST_ADDRESS_DIGITS = 8 };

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

static bool is_source_path(struct text text)
{
    return text_find(text, ".") || text_find(text, "/") || text_starts(text, "<");
}

static bool drop_line(struct text *text, uint32_t *line)
{
    struct text digits = text_drop_while(text, DIGITS);
    int64_t number;
    bool is_line = text_to_count(digits, &number) && number <= INT32_MAX && text_drop(text, ":");
    *line = is_line ? (uint32_t)number : 0;
    return is_line;
}

/* Splits at the last separator, if a file stands on its given side and a function on the other. */
static bool split_place(struct text text, const char *separator, bool file_is_first,
                        struct frame_text *frame)
{
    const char *at = text_find_last(text, separator);
    if (!at)
        return false;
    struct text before = text_between(text.data, at),
                after = text_between(at + strlen(separator), text_end(text));
    struct text file = file_is_first ? before : after, function = file_is_first ? after : before;
    if (!is_source_path(file) || !function.size || text_only(function, DIGITS) ||
        text_ends(file, ":"))
        return false;
    frame->file = file;
    frame->function = function;
    return true;
}

struct frame_text frame_text_parse(struct text text)
{
    struct frame_text frame = {text, text_of("")};
    struct text rest = text;
    if (text_drop(&rest, "]") && text_drop_while(&rest, "01ijkw").size == 1 &&
        text_drop(&rest, "_[") && rest.size)
        frame = (struct frame_text){rest, frame.file, .inlined = text_ends(text, "i]")};

    rest = frame.function;
    uint32_t line;
    bool is_bracketed = text_drop(&rest, ")");
    if (drop_line(&rest, &line) && (is_bracketed ? split_place(rest, " (", false, &frame)
                                                 : split_place(rest, " - ", false, &frame) ||
                                                       split_place(rest, ":", true, &frame)))
        frame.line = line;
    return frame;
}

/* V8 names compiled code "JS:*f file.js:12:3": its tier, and then where the function now starts. */
static struct text without_v8_marks(struct text name)
{
    static const char *const kinds[] = {"JS:", "LazyCompile:", "Function:", "InterpretedFunction:"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        struct text rest = name, shorter;
        if (!text_skip(&rest, kinds[i]) || text_starts(rest, ":"))
            continue;
        text_take_while(&rest, "*~^+'");
        for (uint32_t number; shorter = rest, drop_line(&shorter, &number);)
            rest = shorter;
        return text_trim(rest);
    }
    return name;
}

/* yappi names a function "f file.py:12", by the line where it now starts. */
static struct text without_python_line(struct text name)
{
    struct text rest = name;
    uint32_t line;
    return drop_line(&rest, &line) && text_ends(rest, ".py") && text_find(rest, " ") ? rest : name;
}

/* py-spy roots its stacks in frames with an id: "thread (4242): Main" and process 4242:"app.py". */
static void take_task_id(struct text *name, struct buffer *stable_name)
{
    struct text rest = *name;
    struct text kind = text_take_until(&rest, " ");
    bool is_thread = text_is(kind, "thread") && text_skip(&rest, "(");
    if (!(is_thread || text_is(kind, "process")) ||
        !text_take_while(&rest, HEX_DIGITS "ABCDEFx").size ||
        !(is_thread ? text_skip(&rest, ")") : text_starts(rest, ":\"")))
        return;
    buffer_add_text(stable_name, kind);
    *name = rest;
}

/* The JVM numbers a lambda's class, and may add a hash: $$Lambda$41/1831932724. */
static bool take_lambda(struct text *name)
{
    struct text rest = *name;
    if (!text_skip(&rest, "$$Lambda$") || !text_take_while(&rest, DIGITS).size)
        return false;
    *name = rest;
    if (text_take_while(&rest, "/.").size && text_take_while(&rest, DIGITS).size &&
        !text_starts(rest, "x"))
        *name = rest;
    return true;
}

/* Takes a word that a runtime makes up anew in each run, and gives the part of it that lasts. */
static const char *take_passing_word(struct text *name)
{
    static const struct {
        const char *start, *characters, *lasting;
        size_t fewest;
    } words[] = {
        {"/0x", HEX_DIGITS, "", FEWEST_ADDRESS_DIGITS}, /* the JVM's hidden classes */
        {".0x", HEX_DIGITS, "", FEWEST_ADDRESS_DIGITS},
        {"$Proxy", DIGITS, "$Proxy", 1},
        {"GeneratedMethodAccessor", DIGITS, "GeneratedMethodAccessor", 1},
        {"GeneratedConstructorAccessor", DIGITS, "GeneratedConstructorAccessor", 1},
        {"CGLIB$$", HEX_DIGITS, "CGLIB$$", 1},
        {" at 0x", HEX_DIGITS, "", 6}, /* Python's <function f at 0x7f3a1c3b8ec0> */
        {":0x", HEX_DIGITS, "", 1},    /* Ruby's #<Class:0x7eeb38b2> */
    };
    if (take_lambda(name))
        return "$$Lambda";
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        struct text rest = *name;
        if (rest.data[0] == words[i].start[0] && text_skip(&rest, words[i].start) &&
            text_take_while(&rest, words[i].characters).size >= words[i].fewest &&
            (words[i].start[0] == ':' ? text_starts(rest, ">")
                                      : !rest.size || !isalnum((unsigned char)rest.data[0]))) {
            *name = rest;
            return words[i].lasting;
        }
    }
    return NULL;
}

/* Without its version, hash or process id: lua-5.4.6, bench-ffb08a71a5cd7e07, perf-4242.map. */
static void add_stable_binary(struct buffer *stable_name, struct text binary)
{
    struct text stem = binary;
    (void)(text_drop(&stem, ".map") || text_drop(&stem, ".so"));
    struct text ending = text_after(binary, stem.size);
    for (struct text rest = stem, number; (number = text_drop_while(&rest, HEX_DIGITS ".")).size &&
                                          text_drop(&rest, "-") && rest.size &&
                                          !text_only(number, "abcdef");)
        stem = rest;
    buffer_add_text(stable_name, stem);
    buffer_add_text(stable_name, ending);
}

/* What has no symbol is named "[unknown] in BINARY" or "0x4a0 in BINARY". */
static bool take_unnamed_place(struct text *name, struct buffer *stable_name)
{
    struct text rest = *name;
    if (!(text_skip(&rest, "[unknown]") ||
          (text_skip(&rest, "0x") && text_take_while(&rest, HEX_DIGITS).size)) ||
        !text_skip(&rest, " in "))
        return false;
    buffer_add_text(stable_name, text_between(name->data, rest.data));
    *name = rest;
    return true;
}

/* Or it is named "0x7f3a1c3b8ec0 (BINARY)", by an address that depends on where that was loaded. */
static bool take_loaded_address(struct text *name, struct buffer *stable_name)
{
    struct text rest = *name;
    if (!text_skip(&rest, "0x") ||
        text_take_while(&rest, HEX_DIGITS).size < FEWEST_ADDRESS_DIGITS ||
        !text_skip(&rest, " (") || !text_drop(&rest, ")"))
        return false;
    buffer_add(stable_name, "[unknown] in ");
    *name = rest;
    return true;
}

/* From a name as some profiler prints it. */
static void add_stable_label(struct buffer *stable_name, struct text name)
{
    if (take_unnamed_place(&name, stable_name) || take_loaded_address(&name, stable_name)) {
        add_stable_binary(stable_name, name);
        return;
    }
    take_task_id(&name, stable_name);
    name = without_python_line(frame_text_parse(without_v8_marks(name)).function);
    while (drop_compiler_suffix(&name) || drop_printed_suffix(&name))
        continue;
    while (name.size) {
        const char *lasting = take_passing_word(&name);
        buffer_add(stable_name, lasting);
        if (!lasting) {
            buffer_add_byte(stable_name, name.data[0]);
            name = text_after(name, 1);
        }
    }
}

static void name_linker_symbol(struct text symbol, struct buffer *name, struct buffer *stable_name)
{
    struct text stable = symbol = symbol_for_linker(symbol);
    demangle(symbol, name);
    if (!stable_name)
        return;
    while (drop_compiler_suffix(&stable))
        continue;
    if (stable.size < symbol.size)
        demangle(stable, stable_name);
    else
        buffer_add_text(stable_name, buffer_text(name));
}

void symbol_names(struct text symbol, enum symbol_kind kind, struct buffer *name,
                  struct buffer *stable_name)
{
    name->size = 0;
    if (stable_name)
        stable_name->size = 0;
    if (kind == SYMBOL_LINKER || kind == SYMBOL_LOCAL) {
        name_linker_symbol(symbol, name, stable_name);
    } else if (kind == SYMBOL_LABEL) {
        demangle(symbol, name);
        if (stable_name)
            add_stable_label(stable_name, buffer_text(name));
    } else {
        buffer_add_text(name, symbol);
        if (stable_name)
            buffer_add_text(stable_name, symbol);
    }
}

void function_names(const struct profile *profile, uint32_t function, struct buffer *name,
                    struct buffer *stable_name)
{
    const struct function *record = &profile->functions.items[function];
    symbol_names(profile->strings.items[record->name ?: record->key.symbol].text, record->key.kind,
                 name, stable_name);
}

int64_t stable_key_of(struct text name, struct text stable_name, const char *module)
{
    AUTO(buffer) both = {0};
    struct text file = text_equal(name, stable_name) ? text_of("") : frame_text_parse(name).file;
    buffer_add_text(&both, stable_name);
    buffer_add_byte(&both, '\0');
    buffer_add_text(&both, file.size ? file : text_of(module));
    buffer_add_byte(&both, '\0');
    return (int64_t)text_digest(buffer_text(&both));
}
