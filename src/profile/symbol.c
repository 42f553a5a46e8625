#include "profile/symbol.h"

#include "profile/demangle.h"
#include "profile/name_rules.h"

enum { FEWEST_ADDRESS_DIGITS = 8 };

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
    buffer_add_text(stable_name,
                    without_python_line(frame_text_parse(without_v8_marks(name)).function));
    name_keep_lasting(stable_name);
}

static void name_linker_symbol(struct text symbol, struct buffer *name, struct buffer *stable_name)
{
    symbol = symbol_for_linker(symbol);
    demangle(symbol, name);
    if (!stable_name)
        return;
    struct text stable = name_without_copies(symbol);
    if (stable.size < symbol.size)
        demangle(stable, stable_name);
    else
        buffer_add_text(stable_name, buffer_text(name));
    name_keep_routine(stable_name);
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
    AUTO(buffer) home = {0};
    struct text file = text_equal(name, stable_name) ? text_of("") : frame_text_parse(name).file;
    buffer_add_text(&home, file.size ? file : text_of(module));
    name_keep_lasting(&home);
    buffer_add_text(&both, stable_name);
    buffer_add_byte(&both, '\0');
    buffer_add_text(&both, buffer_text(&home));
    buffer_add_byte(&both, '\0');
    return (int64_t)text_digest(buffer_text(&both));
}
