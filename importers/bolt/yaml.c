/*
 * BOLT's YAML, as LLVM 16 to 22 write it.
 *
 * Keys come in any order, so a function's blocks, edges and probes wait in lists until its name
 * and fid are known. Each mapping fills in what it knows of the records read inside it.
 */
#include "importers/bolt/yaml_reader.h"
#include "profile/bolt_costs.h"
#include "profile/conflict.h"
#include "profile/symbol.h"

#include <inttypes.h>

/* LLVM pads each key, so that the values of the header start in this column. */
enum { LLVM_VALUE_COLUMN = 19 };

struct bolt_yaml {
    struct yaml_reader reader; /* first, so that a reader's address is this struct's too */
    VECTOR(struct block) blocks;
    VECTOR(struct edge) edges;
    VECTOR(struct probe) probes;
    struct buffer flow;
    bool opens_with_comment, has_llvm_padding;
};

static void bolt_yaml_free(struct bolt_yaml *yaml)
{
    yaml_reader_free(&yaml->reader);
    free(yaml->blocks.items);
    free(yaml->edges.items);
    free(yaml->probes.items);
    buffer_free(&yaml->flow);
}

static struct bolt_yaml *state_of(struct yaml_reader *reader)
{
    return (struct bolt_yaml *)reader;
}

/* The field's offset is the probe's scope. */
static bool read_probe(struct yaml_reader *reader, const struct yaml_field *field, void *record)
{
    (void)record;
    struct bolt_yaml *yaml = state_of(reader);
    struct profile *profile = reader->import->profile;
    yaml->flow.size = 0;
    if (!yaml_copy_value(reader, &yaml->flow))
        return false;
    struct probe probe = {.key.scope = (enum probe_scope)field->offset};
    probe.key.name = profile_intern(profile, text_of(field->key));
    probe.value = profile_intern(profile, buffer_text(&yaml->flow));
    if (probe.key.scope == PROBE_OF_PROFILE)
        (void)table_intern(&profile->probes, probe);
    else
        vector_push(&yaml->probes, probe);
    return true;
}

/* A call, or a successor. */
struct arc {
    uint32_t offset, fid, place;
    int64_t count, mispredicts;
};

static const struct yaml_field call_fields[] = {
    {"off", yaml_read_u32, offsetof(struct arc, offset), true},
    {"fid", yaml_read_u32, offsetof(struct arc, fid), true},
    {"cnt", yaml_read_count, offsetof(struct arc, count), true},
    {"mis", yaml_read_count, offsetof(struct arc, mispredicts), false},
    {"disc", yaml_read_u32, offsetof(struct arc, place), false},
    {"pp", read_probe, PROBE_OF_CALL, false},
    {"ppn", read_probe, PROBE_OF_CALL, false},
    {"ind", read_probe, PROBE_OF_CALL, false},
    {0},
};

static const struct yaml_field successor_fields[] = {
    {"bid", yaml_read_u32, offsetof(struct arc, place), true},
    {"cnt", yaml_read_count, offsetof(struct arc, count), true},
    {"mis", yaml_read_count, offsetof(struct arc, mispredicts), false},
    {0},
};

/* The list's offset is the kind of edge. */
static bool read_arc(struct yaml_reader *reader, const struct yaml_field *list, void *record)
{
    (void)record;
    struct bolt_yaml *yaml = state_of(reader);
    enum edge_kind kind = (enum edge_kind)list->offset;
    struct arc arc = {0};
    size_t first_probe = yaml->probes.count;
    if (!yaml_read_mapping(reader, kind == EDGE_CALL ? call_fields : successor_fields, &arc))
        return false;
    for (size_t i = first_probe; i < yaml->probes.count; i++) {
        struct probe_key *key = &yaml->probes.items[i].key;
        key->call_offset = arc.offset;
        key->to_fid = arc.fid;
        key->to_place = arc.place;
    }
    struct edge_key key = {
        .to_place = arc.place, .to_fid = arc.fid, .call_offset = arc.offset, .kind = kind};
    vector_push(&yaml->edges, (struct edge){key, arc.count, arc.mispredicts});
    return true;
}

static bool read_arcs(struct yaml_reader *reader, const struct yaml_field *field, void *record)
{
    return yaml_read_list(reader, field, read_arc, record);
}

struct numbered_block {
    uint32_t number;
    struct block block;
};

static const struct yaml_field block_fields[] = {
    {"bid", yaml_read_u32, offsetof(struct numbered_block, number), true},
    {"insns", yaml_read_u32, offsetof(struct numbered_block, block.instructions), true},
    {"hash", yaml_read_u64, offsetof(struct numbered_block, block.hash), false},
    {"succ", read_arcs, EDGE_BRANCH, false},
    {"calls", read_arcs, EDGE_CALL, false},
    {"exec", yaml_read_count, offsetof(struct numbered_block, block.entries), false},
    {"events", yaml_read_count, offsetof(struct numbered_block, block.events), false},
    {"probes", read_probe, PROBE_OF_BLOCK, false},
    {"pseudo_probes", read_probe, PROBE_OF_BLOCK, false},
    {0},
};

static bool read_block(struct yaml_reader *reader, const struct yaml_field *list, void *record)
{
    (void)list, (void)record;
    struct bolt_yaml *yaml = state_of(reader);
    struct numbered_block read = {0};
    size_t first_edge = yaml->edges.count, first_probe = yaml->probes.count;
    if (!yaml_read_mapping(reader, block_fields, &read))
        return false;
    for (size_t i = first_edge; i < yaml->edges.count; i++)
        yaml->edges.items[i].key.from_place = read.number;
    for (size_t i = first_probe; i < yaml->probes.count; i++)
        yaml->probes.items[i].key.block = read.number;
    read.block.key.place = read.number;
    vector_push(&yaml->blocks, read.block);
    return true;
}

static bool read_blocks(struct yaml_reader *reader, const struct yaml_field *field, void *record)
{
    return yaml_read_list(reader, field, read_block, record);
}

struct named_shape {
    uint32_t symbol;
    struct shape shape;
};

static const struct yaml_field function_fields[] = {
    {"name", yaml_read_name, offsetof(struct named_shape, symbol), true},
    {"fid", yaml_read_u32, offsetof(struct named_shape, shape.key), true},
    {"hash", yaml_read_u64, offsetof(struct named_shape, shape.hash), true},
    {"exec", yaml_read_count, offsetof(struct named_shape, shape.entries), true},
    {"extern", yaml_read_count, offsetof(struct named_shape, shape.external_entries), false},
    {"nblocks", yaml_read_u32, offsetof(struct named_shape, shape.nblocks), true},
    {"blocks", read_blocks, 0, false},
    {"inline_tree", read_probe, PROBE_OF_FUNCTION, false},
    {"guid", read_probe, PROBE_OF_FUNCTION, false},
    {"pseudo_probe_desc_hash", read_probe, PROBE_OF_FUNCTION, false},
    {0},
};

/* The function's shape in the profile. A second entry for one function adds to the first. */
static const struct shape *add_shape(struct import *import, struct named_shape read)
{
    struct profile *profile = import->profile;
    struct text name = profile->strings.items[read.symbol].text;
    struct shape *own = table_find(&profile->shapes, read.shape.key);
    if (!own) {
        read.shape.function = profile_function(
            profile, (struct function_key){.symbol = read.symbol, .kind = SYMBOL_LINKER});
        return table_intern(&profile->shapes, read.shape);
    }
    if (!symbol_same_function(name, profile_symbol(profile, own->function))) {
        import_fail(import, "fid %" PRIu32 " names both %.*s and %.*s", own->key,
                    TEXT_BRIEF(profile_symbol(profile, own->function)), TEXT_BRIEF(name));
        return NULL;
    }
    if (shape_mismatch(own, &read.shape)) {
        import_fail(import, "function %.*s: %s", TEXT_BRIEF(name),
                    shape_mismatch(own, &read.shape));
        return NULL;
    }
    profile_count(profile, own->function, &own->entries, read.shape.entries);
    profile_count(profile, own->function, &own->external_entries, read.shape.external_entries);
    return own;
}

/* Completes their keys, and asks the cache for the slots that these lead to. */
static void claim_waiting_records(struct bolt_yaml *yaml, const struct shape *shape)
{
    const struct profile *profile = yaml->reader.import->profile;
    FOR_EACH (block, &yaml->blocks) {
        block->key.function = shape->function;
        block->key.fid = shape->key;
        table_prefetch(&profile->blocks, &block->key);
    }
    FOR_EACH (edge, &yaml->edges) {
        edge->key.from = shape->function;
        edge->key.from_fid = shape->key;
        edge->key.to = edge->key.kind == EDGE_BRANCH ? shape->function : 0;
        table_prefetch(&profile->edges, &edge->key);
    }
    FOR_EACH (probe, &yaml->probes)
        probe->key.fid = shape->key;
}

static bool add_waiting_records(struct bolt_yaml *yaml, const struct shape *shape)
{
    struct import *import = yaml->reader.import;
    struct profile *profile = import->profile;
    claim_waiting_records(yaml, shape);
    FOR_EACH (block, &yaml->blocks) {
        uint32_t own = profile_add_block(profile, *block);
        const char *mismatch = block_mismatch(&profile->blocks.items[own], block);
        if (mismatch)
            return import_fail(import, "block %" PRIu64 " is listed twice: %s", block->key.place,
                               mismatch);
    }
    profile_add_edges(profile, yaml->edges.items, yaml->edges.count);
    FOR_EACH (probe, &yaml->probes)
        (void)table_intern(&profile->probes, *probe);
    yaml->blocks.count = yaml->edges.count = yaml->probes.count = 0;
    return import_check(import);
}

static bool read_function(struct yaml_reader *reader, const struct yaml_field *list, void *record)
{
    (void)list, (void)record;
    struct named_shape read = {0};
    if (!yaml_read_mapping(reader, function_fields, &read))
        return false;
    if (!read.symbol)
        return import_fail(reader->import, "a function has no name");
    const struct shape *shape = add_shape(reader->import, read);
    return shape && add_waiting_records(state_of(reader), shape);
}

static bool read_functions(struct yaml_reader *reader, const struct yaml_field *field, void *record)
{
    return yaml_read_list(reader, field, read_function, record);
}

static bool read_version(struct yaml_reader *reader, const struct yaml_field *field, void *record)
{
    (void)record;
    uint32_t version = 0;
    return yaml_read_u32(reader, field, &version) &&
           (version == 1 || import_fail(reader->import,
                                        "Unable to merge data from profile using version %" PRIu32
                                        ": the only supported profile-version is 1",
                                        version));
}

static bool read_choice(struct yaml_reader *reader, const struct yaml_field *field,
                        const char *const *choices, const char **choice)
{
    struct text text = {0};
    if (!yaml_read_scalar(reader, field, &text))
        return false;
    while (*choices && strcasecmp(*choices, text.data) != 0)
        choices++;
    *choice = *choices;
    return *choice ||
           import_fail(reader->import, "'%s' cannot be '%.*s'", field->key, TEXT_BRIEF(text));
}

static bool read_flag(struct yaml_reader *reader, const struct yaml_field *list, void *header)
{
    (void)header;
    static const char *const flags[] = {"lbr", "sample", "memevent", NULL};
    struct header flagged = {0};
    if (!read_choice(reader, list, flags, &flagged.flags))
        return false;
    header_add(reader->import->profile, &flagged);
    return true;
}

static bool read_flags(struct yaml_reader *reader, const struct yaml_field *field, void *header)
{
    return yaml_read_list(reader, field, read_flag, header);
}

static bool read_dfs_order(struct yaml_reader *reader, const struct yaml_field *field, void *header)
{
    static const char *const choices[] = {"true", "false", NULL};
    return read_choice(reader, field, choices, &((struct header *)header)->dfs_order);
}

static bool read_hash_func(struct yaml_reader *reader, const struct yaml_field *field, void *header)
{
    static const char *const choices[] = {"std-hash", "xxh3", NULL};
    return read_choice(reader, field, choices, &((struct header *)header)->hash_func);
}

static bool read_binary(struct yaml_reader *reader, const struct yaml_field *field, void *header)
{
    state_of(reader)->has_llvm_padding = reader->event.start_mark.column == LLVM_VALUE_COLUMN;
    return yaml_read_string(reader, field, header);
}

static const struct yaml_field header_fields[] = {
    {"profile-version", read_version, 0, true},
    {"binary-name", read_binary, offsetof(struct header, binary), true},
    {"binary-build-id", yaml_read_string, offsetof(struct header, build_id), false},
    {"profile-flags", read_flags, 0, true},
    {"profile-origin", yaml_read_string, offsetof(struct header, origin), false},
    {"profile-events", yaml_read_string, offsetof(struct header, events), false},
    {"dfs-order", read_dfs_order, 0, false},
    {"hash-func", read_hash_func, 0, false},
    {0},
};

static bool read_header(struct yaml_reader *reader, const struct yaml_field *field, void *header)
{
    (void)field;
    return yaml_read_mapping(reader, header_fields, header);
}

static const struct yaml_field document_fields[] = {
    {"header", read_header, 0, true},
    {"functions", read_functions, 0, true},
    {"pseudo_probe_desc", read_probe, PROBE_OF_PROFILE, false},
    {0},
};

/* LLVM always closes a document with `...`. Scripts and people need not. */
static bool check_end(struct bolt_yaml *yaml, bool has_start_mark)
{
    const yaml_event_t *end = &yaml->reader.event;
    bool is_from_llvm = has_start_mark && yaml->has_llvm_padding && !yaml->opens_with_comment;
    if (!is_from_llvm || !end->data.document_end.implicit)
        return true;
    yaml->reader.import->input->line = (int64_t)end->start_mark.line;
    return import_fail(yaml->reader.import,
                       "the profile is cut short: it lacks the '...' with which LLVM ends one");
}

static bool read_document(struct yaml_reader *reader)
{
    struct import *import = reader->import;
    bool has_start_mark = !reader->event.data.document_start.implicit;
    if (!yaml_advance(reader))
        return false;
    if (reader->event.type == YAML_SCALAR_EVENT && !reader->event.data.scalar.length)
        return yaml_advance(reader); /* a stray --- */
    import->profile->header.dfs_order = "true";
    import->profile->header.hash_func = "std-hash";
    return yaml_read_mapping(reader, document_fields, &import->profile->header) &&
           import_next_profile(import) && yaml_advance(reader) &&
           check_end(state_of(reader), has_start_mark);
}

static bool read_yaml(struct import *import)
{
    AUTO(bolt_yaml) yaml = {0};
    yaml.opens_with_comment = text_starts(text_trim_start(input_peek(import->input, 1)), "#");
    struct yaml_reader *reader = &yaml.reader;
    yaml_reader_open(reader, import);
    while (yaml_advance(reader)) {
        if (reader->event.type == YAML_STREAM_END_EVENT)
            return true;
        if (reader->event.type == YAML_DOCUMENT_START_EVENT && !read_document(reader))
            break;
    }
    return yaml_blame_cut(reader);
}

static bool sniff(struct text head)
{
    bool marked = false;
    while (head.size) {
        struct text line = text_trim(text_take_until(&head, "\n"));
        if (text_is(line, "---") || text_starts(line, "--- "))
            marked = true;
        else if (line.size && !text_starts(line, "#") && !text_starts(line, "%"))
            return text_starts(line, "header:") || text_starts(line, "functions:") ||
                   text_starts(line, "pseudo_probe_desc:") || (marked && text_starts(line, "["));
    }
    return marked;
}

const struct importer yaml_importer = {
    .name = "yaml",
    .holds = "BOLT's counts of basic blocks",
    .recorded_by = "perf2bolt prog -p perf.data -o prog.fdata -w prog.yaml",
    .traits = {.has_calls = true, .places = PLACES_ARE_BLOCKS},
    .sniff = sniff,
    .read = read_yaml,
    .derive_costs = derive_yaml_costs,
};
