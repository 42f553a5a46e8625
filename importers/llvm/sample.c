/*
 * LLVM's sampled profiles, as `llvm-profdata merge --sample --text` writes them.
 *
 *     main:TOTAL:HEAD                    or [main:3 @ parse]:TOTAL:HEAD, with its calling context
 *      LINE.DISCRIMINATOR: SAMPLES callee:CALLS...
 *      LINE: vtables VTABLE:COUNT...     the types that a virtual call saw
 *      LINE: inlined:TOTAL               whose own lines are indented further
 *      !CFGChecksum: HASH
 */
#include "importers/common/stacks.h"
#include "importers/llvm/llvm.h"
#include "profile/tree.h"

struct reader {
    struct import *import;
    VECTOR(uint32_t) path; /* the function, and the inlined calls that the last line was in */
    bool has_contexts, has_probes;
};

static void reader_free(struct reader *reader)
{
    free(reader->path.items);
}

/* Drops ":COUNT". */
static bool drop_count(struct text *text, int64_t *count)
{
    const char *colon = memrchr(text->data, ':', text->size);
    if (!colon || !text_to_count(text_between(colon + 1, text_end(*text)), count))
        return false;
    *text = text_between(text->data, colon);
    return text->size;
}

static bool parse_head(struct text *line, int64_t *total, int64_t *head)
{
    return line->size && !is_blank(line->data[0]) && drop_count(line, head) &&
           drop_count(line, total);
}

static bool name_function(struct import *import, struct text symbol, uint32_t *function)
{
    uint32_t name;
    if (!symbol.size)
        return import_fail(import, "a function has no name");
    if (!import_name(import, symbol, &name))
        return false;
    *function = profile_linker_function(import->profile, name, SYMBOL_LINKER);
    return true;
}

/* Leaves the innermost function in `name`. */
static bool read_context(struct import *import, struct text *name, uint32_t *context)
{
    struct text rest = *name;
    if (!text_skip(&rest, "[") || !text_drop(&rest, "]") || !rest.size)
        return import_fail(import, "expected a calling context in brackets, but found '%.*s'",
                           TEXT_BRIEF(*name));
    if (!import_name(import, rest, context))
        return false;
    uint32_t function;
    for (size_t depth = 0; rest.size; depth++)
        if (!stack_check_depth(import, depth) ||
            !name_function(import, *name = pgo_take_caller(&rest).name, &function))
            return false;
    return true;
}

static bool read_head(struct reader *reader, struct text line)
{
    struct import *import = reader->import;
    struct text name = line;
    struct pgo_key key = {.kind = PGO_FUNCTION};
    int64_t total, head;
    if (!parse_head(&name, &total, &head))
        return import_fail(import,
                           "expected NAME:TOTAL:HEAD with counts below 2^63, but found '%.*s'",
                           TEXT_BRIEF(line));
    bool has_context = name.data[0] == '[';
    if (reader->path.count && has_context != reader->has_contexts)
        return import_fail(import, "some functions have a calling context, and others have none");
    reader->has_contexts = has_context;
    if ((has_context && !read_context(import, &name, &key.name)) ||
        !name_function(import, name, &key.function))
        return false;
    reader->path.count = 0;
    vector_push(&reader->path, llvm_add(import, key, total));
    llvm_add(import, (struct pgo_key){reader->path.items[0], PGO_HEAD}, head);
    return true;
}

static bool take_small_number(struct text *text, uint32_t *number)
{
    uint64_t wide = 0;
    bool taken = text_take_digits(text, 10, &wide);
    *number = (uint32_t)wide;
    return taken && wide <= UINT32_MAX;
}

static size_t skip_spaces(struct text *text)
{
    size_t count = 0;
    while (llvm_skip(text, ' '))
        count++;
    return count;
}

static bool take_place(struct text *line, struct pgo_key *key)
{
    return take_small_number(line, &key->place) &&
           (!llvm_skip(line, '.') || take_small_number(line, &key->discriminator)) &&
           llvm_skip(line, ':') && skip_spaces(line);
}

/* Takes a count that ends a word, and the spaces after it. */
static bool take_count(struct text *text, int64_t *count)
{
    uint64_t number = 0;
    bool taken = text_take_digits(text, 10, &number);
    *count = (int64_t)number;
    return taken && number <= INT64_MAX && (!text->size || skip_spaces(text));
}

/* A name that is not mangled may hold colons and spaces, so it ends only at a colon and a count. */
static bool take_target(struct text *targets, struct text *name, int64_t *count)
{
    struct text rest = *targets;
    for (const char *colon; (colon = memchr(rest.data, ':', rest.size));) {
        rest = text_between(colon + 1, text_end(rest));
        if (take_count(&rest, count)) {
            *name = text_between(targets->data, colon);
            *targets = rest;
            return name->size;
        }
    }
    return false;
}

static bool read_targets(struct import *import, struct pgo_key key, struct text rest,
                         const char *form)
{
    int64_t count;
    for (struct text name; rest.size; llvm_add(import, key, count)) {
        if (!take_target(&rest, &name, &count))
            return import_fail(import, "expected %s, but found '%.*s'", form, TEXT_BRIEF(rest));
        if (!import_name(import, name, &key.name))
            return false;
    }
    return true;
}

static bool read_samples(struct import *import, struct pgo_key key, struct text rest)
{
    int64_t count;
    if (!take_count(&rest, &count))
        return import_fail(import, "expected a number of samples below 2^63");
    struct pgo_key target = {llvm_add(import, key, count), PGO_TARGET};
    return read_targets(import, target, rest, "CALLEE:CALLS");
}

static bool read_inlined(struct reader *reader, struct pgo_key key, struct text rest)
{
    struct text name = rest;
    int64_t total;
    key.kind = PGO_INLINED;
    if (!drop_count(&name, &total))
        return import_fail(reader->import,
                           "expected an inlined call as NAME:TOTAL, but found '%.*s'",
                           TEXT_BRIEF(rest));
    if (!stack_check_depth(reader->import, reader->path.count) ||
        !name_function(reader->import, name, &key.function))
        return false;
    vector_push(&reader->path, llvm_add(reader->import, key, total));
    return true;
}

static bool read_metadata(struct reader *reader, struct text line)
{
    struct pgo_record *function = llvm_record(reader->import, *vector_last(&reader->path));
    struct text rest = line, key = text_take_word(&rest);
    bool is_checksum = text_is(key, "!CFGChecksum:");
    reader->has_probes |= is_checksum;
    bool is_known = is_checksum ? text_take_digits(&rest, 10, &function->key.hash)
                                : text_is(key, "!Attributes:") &&
                                      take_small_number(&rest, &function->attributes);
    return (is_known && !rest.size) ||
           import_fail(reader->import,
                       "expected !CFGChecksum: or !Attributes: and a number, but found '%.*s'",
                       TEXT_BRIEF(line));
}

static bool read_line(struct reader *reader, struct text line)
{
    size_t depth = skip_spaces(&line);
    if (!depth)
        return read_head(reader, line);
    if (!reader->path.count)
        return import_fail(reader->import, "this line is indented, but follows no function");
    if (depth < reader->path.count)
        reader->path.count = depth;
    if (text_is(line, "!Flat")) /* tells only where a binary profile held the function */
        return true;
    if (line.data[0] == '!')
        return read_metadata(reader, line);
    struct text rest = line;
    struct pgo_key key = {*vector_last(&reader->path), PGO_LINE};
    if (!take_place(&rest, &key))
        return import_fail(reader->import, "expected LINE: SAMPLES, but found '%.*s'",
                           TEXT_BRIEF(line));
    if (text_skip(&rest, "vtables ")) {
        key.kind = PGO_VALUE;
        return read_targets(reader->import, key, rest, "VTABLE:COUNT");
    }
    /* Where names are hashed, an inlined call starts with a digit too. */
    struct text probe = rest;
    uint64_t number;
    bool has_samples = text_take_digits(&probe, 10, &number) && !llvm_skip(&probe, ':');
    return has_samples ? read_samples(reader->import, key, rest) : read_inlined(reader, key, rest);
}

static bool read_sample(struct import *import)
{
    AUTO(reader) reader = {import};
    record_begin(import, "samples");
    for (struct text line; llvm_next_line(import->input, &line);)
        if (!llvm_check_end(import) || !read_line(&reader, line))
            return false;
    llvm_add_flag(import, PGO_SAMPLED);
    if (reader.has_contexts)
        llvm_add_flag(import, PGO_CONTEXTS);
    if (reader.has_probes)
        llvm_add_flag(import, PGO_PROBES);
    return llvm_check_end(import);
}

/* What is known of a function, or of an inlined call. */
struct body {
    uint32_t frame;
    int64_t in_lines, in_inlined;
};

/* The frame that calls a function in its context, or 0. */
static uint32_t frame_of_callers(struct profile *profile, struct text context)
{
    uint32_t frame = 0;
    for (struct text name; name = pgo_take_caller(&context).name, context.size;) {
        uint32_t function =
            profile_linker_function(profile, profile_intern(profile, name), SYMBOL_LINKER);
        frame = profile_frame(profile, (struct frame_key){frame, function});
    }
    return frame;
}

static struct body *describe_bodies(struct profile *profile)
{
    struct body *bodies = allocate(profile->pgo.records.count + 1, sizeof *bodies);
    FOR_EACH (record, &profile->pgo.records) {
        const struct pgo_key *key = &record->key;
        struct body *body = &bodies[table_id(&profile->pgo.records, record) + 1];
        struct body *parent = &bodies[key->parent];
        if (key->kind == PGO_FUNCTION) {
            uint32_t caller = frame_of_callers(profile, profile->strings.items[key->name].text);
            body->frame = profile_frame(profile, (struct frame_key){caller, key->function});
        } else if (key->kind == PGO_INLINED) {
            body->frame = profile_frame(
                profile, (struct frame_key){parent->frame, key->function, .inlined = true});
            profile_count(profile, key->function, &parent->in_inlined, record->count);
        } else if (key->kind == PGO_LINE) {
            profile_count(profile, 0, &parent->in_lines, record->count);
        }
    }
    return bodies;
}

/* A total covers the inlined calls. It is seldom the sum of the lines, because a line only has the
 * samples of its hottest instruction. So the lines count only where the total is too small. */
static void derive_costs(struct profile *profile)
{
    pgo_settle(profile);
    uint32_t metric = profile_metric(profile, "samples", "count", KIND_SAMPLED);
    AUTO_FREE struct body *bodies = describe_bodies(profile);
    FOR_EACH (record, &profile->pgo.records) {
        const struct body *body = &bodies[table_id(&profile->pgo.records, record) + 1];
        int64_t self =
            record->count >= body->in_inlined ? record->count - body->in_inlined : body->in_lines;
        if (body->frame)
            stack_add_cost(profile, body->frame, metric, self, self);
    }
    tree_derive_costs(profile);
}

/* Functions without lines may come first. */
static bool sniff(struct text head)
{
    int64_t total, entries;
    size_t functions = 0;
    struct text line;
    for (struct text name;
         name = line = llvm_take_line(&head), parse_head(&name, &total, &entries);)
        functions++;
    struct pgo_key key;
    if (!functions || !line.size)
        return functions;
    return skip_spaces(&line) && (text_starts(line, "!") || take_place(&line, &key));
}

const struct importer llvm_sample_importer = {
    .name = "llvm-sample",
    .holds = "The samples of LLVM's sampled PGO, with inlined calls",
    .recorded_by = "perf record -b ./app && "
                   "llvm-profgen --binary app --perfdata perf.data --format text -o app.prof",
    .traits = {.has_stacks = true},
    .sniff = sniff,
    .read = read_sample,
    .derive_costs = derive_costs,
};
