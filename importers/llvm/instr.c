/*
 * LLVM's instrumented profiles, as `llvm-profdata merge --text` writes them.
 *
 * After the flags, each function has its name, its hash, its counters, and perhaps bitmap bytes and
 * value sites. Each item has a line of its own, and each list follows its length.
 */
#include "importers/llvm/llvm.h"

#include <inttypes.h>
#include <strings.h>

enum { MOST_SAFE_DIGITS = 19 };

struct reader {
    struct import *import;
    struct text line; /* the first that is not yet taken; empty at the end */
    uint32_t function;
    struct layout {
        uint32_t counters, bitmap_bytes, sites[VALUE_KINDS];
        bool is_marked; /* LLVM does not add counts to a mark */
    } layout;           /* of that function */
};

ALWAYS_INLINE void advance(struct reader *reader)
{
    if (!llvm_next_line(reader->import->input, &reader->line))
        reader->line = text_of("");
}

static bool fail_expecting(struct reader *reader, const char *what)
{
    if (!reader->line.size)
        return import_fail(reader->import, "the file is cut short: it ends before %s", what);
    return import_fail(reader->import, "expected %s, but found '%.*s'", what,
                       TEXT_BRIEF(reader->line));
}

/* The usual case, in which nothing can overflow. */
ALWAYS_INLINE bool parse_short_decimal(struct text text, uint64_t *number)
{
    uint64_t value = 0;
    bool has_other = !text.size || text.size > MOST_SAFE_DIGITS;
    for (size_t i = 0; i < text.size; i++) {
        unsigned digit = (unsigned char)text.data[i] - (unsigned)'0';
        has_other |= digit > 9;
        value = value * 10 + digit;
    }
    *number = value;
    return !has_other;
}

ALWAYS_INLINE bool parse_number(struct text text, uint64_t *number)
{
    if (parse_short_decimal(text, number))
        return true;
    bool is_hex = text.size > 2 && text.data[1] == 'x' && text_skip(&text, "0x");
    return (is_hex ? text_take_digits(&text, 16, number) : text_take_digits(&text, 10, number)) &&
           !text.size;
}

ALWAYS_INLINE bool take_number(struct reader *reader, const char *what, uint64_t most,
                               uint64_t *number)
{
    if (!parse_number(reader->line, number))
        return fail_expecting(reader, what);
    if (*number > most)
        return import_fail(reader->import, "%s passes the limit of %" PRIu64, what, most);
    advance(reader);
    return true;
}

static bool take_length(struct reader *reader, const char *what, uint32_t *length)
{
    uint64_t number = 0;
    bool taken = take_number(reader, what, UINT32_MAX, &number);
    *length = (uint32_t)number;
    return taken;
}

static bool read_traces(struct reader *reader)
{
    struct import *import = reader->import;
    uint32_t count;
    uint64_t seen = 0, weight = 0;
    if (!take_length(reader, "the number of temporal traces", &count) ||
        !take_number(reader, "the size of the stream of traces", INT64_MAX, &seen))
        return false;
    llvm_add(import, (struct pgo_key){.kind = PGO_STREAM}, (int64_t)seen);
    for (uint32_t i = 0; i < count; i++) {
        if (!take_number(reader, "the weight of a trace", INT64_MAX, &weight))
            return false;
        if (!reader->line.size || memchr(reader->line.data, '\0', reader->line.size))
            return fail_expecting(reader, "the functions of a trace");
        struct pgo_key trace = {.kind = PGO_TRACE,
                                .name = profile_intern(import->profile, reader->line),
                                .place = import->profile->pgo.traces++};
        llvm_add(import, trace, (int64_t)weight);
        advance(reader);
    }
    return true;
}

enum flag {
    FRONT_END,
    IR,
    CS_IR,
    ENTRY_FIRST,
    LOOP_ENTRIES,
    COVERAGE,
    NOT_ENTRY_FIRST,
    TRACES,
    FLAGS
};

static const char *const flag_names[FLAGS] = {
    PGO_FRONT_END,    PGO_IR,       PGO_CS_IR,         PGO_ENTRY_FIRST,
    PGO_LOOP_ENTRIES, PGO_COVERAGE, "not_entry_first", "temporal_prof_traces"};

/* FLAGS if the line is no flag. */
static enum flag flag_of(struct text line)
{
    enum flag flag = text_skip(&line, ":") ? FRONT_END : FLAGS;
    while (flag < FLAGS && (strlen(flag_names[flag]) != line.size ||
                            strncasecmp(flag_names[flag], line.data, line.size) != 0))
        flag++;
    return flag;
}

static bool read_flags(struct reader *reader)
{
    bool has[FLAGS] = {0};
    while (text_starts(reader->line, ":")) {
        enum flag flag = flag_of(reader->line);
        if (flag == FLAGS)
            return fail_expecting(reader, "a flag that profdb knows");
        has[flag] = true;
        has[ENTRY_FIRST] &= flag != NOT_ENTRY_FIRST;
        advance(reader);
        if (flag == TRACES && !read_traces(reader))
            return false;
    }
    has[IR] |= has[CS_IR];
    has[FRONT_END] = !has[IR];
    for (enum flag flag = FRONT_END; flag < NOT_ENTRY_FIRST; flag++)
        if (has[flag])
            llvm_add_flag(reader->import, flag_names[flag]);
    return true;
}

/* A local function comes after its file and a semicolon, or a colon in older and front-end
 * profiles. The methods of Objective-C have colons of their own. */
static const char *end_of_file_name(struct text symbol)
{
    const char *semicolon = memchr(symbol.data, ';', symbol.size);
    if (semicolon || !memchr(symbol.data, ':', symbol.size))
        return semicolon;
    return text_find_last(text_take_until(&symbol, "["), ":");
}

static bool name_function(struct import *import, struct text symbol, uint32_t *function)
{
    const char *end = end_of_file_name(symbol);
    if (end && end > symbol.data && end[-1] != ':' && end + 1 < text_end(symbol)) {
        struct text file = text_between(symbol.data, end);
        struct named_function local = {symbol, text_between(end + 1, text_end(symbol)),
                                       module_of_path(file), file};
        return record_function(import, local, function);
    }
    uint32_t name;
    if (!import_name(import, symbol, &name))
        return false;
    *function = profile_linker_function(import->profile, name, SYMBOL_LINKER);
    return true;
}

static bool read_counters(struct reader *reader)
{
    struct pgo *pgo = &reader->import->profile->pgo;
    uint32_t *length = &reader->layout.counters;
    uint64_t declared;
    if (parse_number(reader->line, &declared) && declared == 0)
        return fail_expecting(reader, "at least one counter");
    if (!take_length(reader, "the number of counters", length))
        return false;
    uint64_t first;
    reader->layout.is_marked = parse_number(reader->line, &first) && first >= UINT64_MAX - 1;
    if (reader->layout.is_marked) {
        llvm_record(reader->import, reader->function)->attributes =
            first == UINT64_MAX ? PGO_HOT : PGO_WARM;
        reader->line = text_of("0");
    }
    for (uint32_t place = 0; place < *length; place++) {
        uint64_t count = 0;
        if (!take_number(reader, "a counter", INT64_MAX, &count))
            return false;
        vector_push(&pgo->loose_counters, (int64_t)count);
    }
    llvm_record(reader->import, reader->function)->key.place = *length;
    return true;
}

/* Swift's symbols start with $ too. */
static bool starts_bitmap(struct text line)
{
    return llvm_skip(&line, '$') && text_only(text_trim(line), HEX_DIGITS "x");
}

static bool starts_values(struct text line)
{
    return line.size && is_digit(line.data[0]) && text_only(line, DIGITS);
}

static bool read_bitmap(struct reader *reader)
{
    uint32_t *length = &reader->layout.bitmap_bytes;
    if (!starts_bitmap(reader->line))
        return true;
    reader->line = text_trim(text_after(reader->line, 1));
    if (!take_length(reader, "the number of bitmap bytes", length))
        return false;
    for (uint32_t place = 0; place < *length; place++) {
        uint64_t byte = 0;
        if (!take_number(reader, "a bitmap byte", UINT8_MAX, &byte))
            return false;
        llvm_add(reader->import, (struct pgo_key){reader->function, PGO_BITMAP, .place = place},
                 (int64_t)byte);
    }
    return true;
}

static bool read_site(struct reader *reader, enum pgo_value_kind kind, uint32_t place)
{
    struct import *import = reader->import;
    uint32_t site = llvm_add(
        import, (struct pgo_key){reader->function, PGO_SITE, .place = place, .discriminator = kind},
        1);
    uint32_t length, externals = 0;
    if (!take_length(reader, "the number of values at a site", &length))
        return false;
    for (uint32_t i = 0; i < length; i++, advance(reader)) {
        struct text value = reader->line;
        struct pgo_key key = {site, PGO_VALUE};
        int64_t count;
        if (!text_to_count(text_drop_while(&value, DIGITS), &count) || !text_drop(&value, ":") ||
            !value.size || (kind == VALUES_ARE_SIZES && !text_only(value, DIGITS)))
            return fail_expecting(reader, "a value and its count, as VALUE:COUNT");
        if (!import_name(import, value, &key.name))
            return false;
        key.discriminator = text_is(value, PGO_EXTERNAL_SYMBOL) ? externals++ : 0;
        llvm_add(import, key, count);
    }
    return true;
}

static bool read_values(struct reader *reader)
{
    uint64_t kinds = 0, kind = 0;
    if (!starts_values(reader->line))
        return true;
    if (!take_number(reader, "the number of value kinds", VALUE_KINDS, &kinds))
        return false;
    for (; kinds; kinds--) {
        if (!take_number(reader, "a value kind", VALUE_KINDS - 1, &kind))
            return false;
        uint32_t *sites = &reader->layout.sites[kind];
        if (*sites)
            return import_fail(reader->import, "a function lists one value kind twice");
        if (!take_length(reader, "the number of value sites", sites))
            return false;
        for (uint32_t place = 0; place < *sites; place++)
            if (!read_site(reader, (enum pgo_value_kind)kind, place))
                return false;
    }
    return true;
}

/* Warehouses hold these, so it must be the same on every machine and never change. */
static uint32_t digest_of(const struct layout *layout)
{
    const uint32_t prime = 16777619;
    uint32_t digest = layout->bitmap_bytes;
    for (int kind = 0; kind < VALUE_KINDS; kind++)
        digest = digest * prime + layout->sites[kind];
    digest = digest * prime + layout->counters;
    return layout->is_marked ? ~digest : digest;
}

static bool read_function(struct reader *reader)
{
    struct pgo_key key = {.kind = PGO_FUNCTION};
    if (reader->line.data[0] == ':')
        return fail_expecting(reader, "a function's name (two profiles cannot share a file)");
    if (starts_bitmap(reader->line) || starts_values(reader->line))
        return fail_expecting(reader, "a function's name");
    if (!name_function(reader->import, reader->line, &key.function))
        return false;
    advance(reader);
    if (!take_number(reader, "a function's hash", UINT64_MAX, &key.hash))
        return false;
    reader->function = llvm_add(reader->import, key, 0);
    reader->layout = (struct layout){0};
    if (!read_counters(reader) || !read_bitmap(reader) || !read_values(reader))
        return false;
    llvm_record(reader->import, reader->function)->key.discriminator = digest_of(&reader->layout);
    return true;
}

static bool read_instr(struct import *import)
{
    struct reader reader = {import};
    record_begin(import, "count");
    advance(&reader);
    if (!read_flags(&reader))
        return false;
    while (reader.line.size)
        if (!read_function(&reader))
            return false;
    return llvm_check_end(import);
}

/* Where functions were instrumented both before and after inlining, the first has all entries. */
static bool has_counters_before_inlining(const struct profile *profile)
{
    FOR_EACH (record, &profile->pgo.records)
        if (record->key.kind == PGO_FUNCTION && !pgo_is_after_inlining(record))
            return true;
    return false;
}

static void add_cost(struct profile *profile, uint32_t function, uint32_t metric, int64_t amount)
{
    profile_add_cost(profile, OF_FUNCTION, (struct cost){{function, metric}, amount, UNKNOWN});
    profile_add_total(profile, metric, amount, UNKNOWN);
}

static void derive_costs(struct profile *profile)
{
    pgo_settle(profile);
    bool has_calls = pgo_counts_entries(&profile->header);
    bool has_both =
        header_has_flag(&profile->header, PGO_CS_IR) && has_counters_before_inlining(profile);
    uint32_t count = profile_metric(profile, "count", "count", KIND_EXACT);
    uint32_t calls = has_calls ? profile_metric(profile, "calls", "count", KIND_EXACT) : 0;
    FOR_EACH (record, &profile->pgo.records) {
        if (record->key.kind != PGO_COUNTER)
            continue;
        const struct pgo_record *owner = &profile->pgo.records.items[record->key.parent - 1];
        int64_t amount = owner->attributes ? UNKNOWN : record->count;
        add_cost(profile, owner->key.function, count, amount);
        if (has_calls && !record->key.place && !(has_both && pgo_is_after_inlining(owner)))
            add_cost(profile, owner->key.function, calls, amount);
    }
}

/* A front-end profile has no flag, and starts with a name, a hash, a length and a counter. */
static bool sniff(struct text head)
{
    struct text first = llvm_take_line(&head);
    if (flag_of(first) != FLAGS || text_starts(head, "# Func Hash:"))
        return true;
    uint64_t number;
    for (int line = 0; line < 3; line++)
        if (!parse_number(llvm_take_line(&head), &number))
            return false;
    return !parse_number(first, &number) && !text_find(first, " ");
}

const struct importer llvm_instr_importer = {
    .name = "llvm-instr",
    .holds = "The counters of LLVM's instrumented PGO",
    .recorded_by = "clang -O2 -fprofile-generate app.c -o app && ./app",
    .traits = {.has_calls = true},
    .sniff = sniff,
    .read = read_instr,
    .derive_costs = derive_costs,
};
