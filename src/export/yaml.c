/* BOLT's YAML, laid out as llvm-bolt writes it. Defaults are left out, so that a profile from an
 * older LLVM stays readable to it. */
#include "base/yaml_text.h"
#include "export/exporter.h"
#include "profile/order.h"

/* A value starts this many columns after its key does. */
enum { VALUE_COLUMN = 17, FUNCTIONS_A_PAGE = 256 };

/* Where a function's records begin, in their order. */
struct start {
    size_t block, edge;
};

struct yaml_writer {
    const struct profile *profile;
    struct buffer *text;
    /* Records in order, and the next of each to write. */
    uint32_t *shapes, *blocks, *edges;
    size_t next_block, next_edge;
    struct start *starts; /* in the order of the shapes */
    VECTOR(uint32_t) probe_names;
};

static void yaml_writer_free(struct yaml_writer *writer)
{
    free(writer->shapes);
    free(writer->blocks);
    free(writer->edges);
    free(writer->starts);
    free(writer->probe_names.items);
}

static void add_key(struct buffer *text, const char *indent, const char *key)
{
    size_t width = strlen(key) + 1;
    buffer_add_byte(text, '\n');
    buffer_add(text, indent);
    buffer_add(text, key);
    buffer_add_text(text, (struct text){":                 ",
                                        1 + (width < VALUE_COLUMN ? VALUE_COLUMN - width : 1)});
}

static void add_number(struct buffer *text, const char *indent, const char *key, int64_t number)
{
    add_key(text, indent, key);
    buffer_add_decimal(text, (uint64_t)number);
}

static void add_unless_zero(struct buffer *text, const char *indent, const char *key,
                            int64_t number)
{
    if (number)
        add_number(text, indent, key, number);
}

static void add_hash(struct buffer *text, const char *indent, uint64_t hash)
{
    add_key(text, indent, "hash");
    buffer_add(text, "0x");
    buffer_add_upper_hex(text, hash);
}

static void add_string(struct buffer *text, const char *indent, const char *key, const char *string)
{
    add_key(text, indent, key);
    yaml_add_string(text, text_of(string));
}

/* One line each, or with no indent, as further keys of a flow mapping. */
static void add_probes(struct yaml_writer *writer, const char *indent, struct probe_key key)
{
    FOR_EACH (name, &writer->probe_names) {
        key.name = *name;
        const struct probe *probe = table_find(&writer->profile->probes, key);
        if (!probe)
            continue;
        if (indent)
            add_key(writer->text, indent, profile_string(writer->profile, *name));
        else
            buffer_printf(writer->text, ", %s: ", profile_string(writer->profile, *name));
        buffer_add(writer->text, profile_string(writer->profile, probe->value));
    }
}

static void list_probe_names(struct yaml_writer *writer)
{
    FOR_EACH (probe, &writer->profile->probes) {
        bool known = false;
        FOR_EACH (name, &writer->probe_names)
            known |= *name == probe->key.name;
        if (!known)
            vector_push(&writer->probe_names, probe->key.name);
    }
}

static void add_field(struct buffer *text, const char *lead, uint64_t number)
{
    buffer_add(text, lead);
    buffer_add_decimal(text, number);
}

static void add_arc(struct yaml_writer *writer, const struct edge *edge)
{
    const struct edge_key *key = &edge->key;
    struct buffer *text = writer->text;
    if (key->kind == EDGE_CALL) {
        buffer_add(text, "{ off: 0x");
        buffer_add_upper_hex(text, key->call_offset);
        add_field(text, ", fid: ", key->to_fid);
    }
    if (key->kind == EDGE_BRANCH || key->to_place)
        add_field(text, key->kind == EDGE_BRANCH ? "{ bid: " : ", disc: ", key->to_place);
    add_field(text, ", cnt: ", (uint64_t)edge->count);
    if (edge->mispredicts > 0)
        add_field(text, ", mis: ", (uint64_t)edge->mispredicts);
    if (key->kind == EDGE_CALL)
        add_probes(writer, NULL,
                   (struct probe_key){PROBE_OF_CALL, key->from_fid, (uint32_t)key->from_place,
                                      key->call_offset, key->to_fid, (uint32_t)key->to_place, 0});
    buffer_add(text, " }");
}

/* Writes the block's edges of one kind, and returns where in the order the next block's start. */
static size_t add_arcs(struct yaml_writer *writer, const struct block *block, enum edge_kind kind)
{
    size_t at = writer->next_edge, written = 0;
    for (; at < writer->profile->edges.count; at++) {
        const struct edge *edge = &writer->profile->edges.items[writer->edges[at]];
        if (edge->key.from_fid != block->key.fid || edge->key.from_place != block->key.place)
            break;
        if (edge->key.kind != kind)
            continue;
        if (!written)
            add_key(writer->text, "        ", kind == EDGE_CALL ? "calls" : "succ");
        buffer_add(writer->text, written++ ? ", " : "[ ");
        add_arc(writer, edge);
    }
    buffer_add(writer->text, written ? " ]" : "");
    return at;
}

static void add_block(struct yaml_writer *writer, const struct block *block)
{
    const char *indent = "        ";
    add_number(writer->text, "      - ", "bid", (int64_t)block->key.place);
    add_number(writer->text, indent, "insns", block->instructions);
    if (block->hash)
        add_hash(writer->text, indent, block->hash);
    add_unless_zero(writer->text, indent, "exec", block->entries);
    add_unless_zero(writer->text, indent, "events", block->events);
    add_arcs(writer, block, EDGE_CALL);
    writer->next_edge = add_arcs(writer, block, EDGE_BRANCH);
    add_probes(
        writer, indent,
        (struct probe_key){PROBE_OF_BLOCK, block->key.fid, .block = (uint32_t)block->key.place});
}

static void add_function(struct yaml_writer *writer, const struct shape *shape)
{
    const struct profile *profile = writer->profile;
    const char *indent = "    ";
    add_string(writer->text, "  - ", "name", profile_symbol(profile, shape->function).data);
    add_number(writer->text, indent, "fid", shape->key);
    add_hash(writer->text, indent, shape->hash);
    add_number(writer->text, indent, "exec", shape->entries);
    add_unless_zero(writer->text, indent, "extern", shape->external_entries);
    add_number(writer->text, indent, "nblocks", shape->nblocks);
    for (size_t first = writer->next_block; writer->next_block < profile->blocks.count;
         writer->next_block++) {
        const struct block *block = &profile->blocks.items[writer->blocks[writer->next_block]];
        if (block->key.fid != shape->key)
            break;
        if (writer->next_block == first)
            buffer_add(writer->text, "\n    blocks:");
        add_block(writer, block);
    }
    add_probes(writer, indent, (struct probe_key){PROBE_OF_FUNCTION, .fid = shape->key});
}

static void find_starts(struct yaml_writer *writer)
{
    const struct profile *profile = writer->profile;
    struct start next = {0};
    writer->starts = allocate(profile->shapes.count, sizeof *writer->starts);
    for (size_t i = 0; i < profile->shapes.count; i++) {
        uint32_t fid = profile->shapes.items[writer->shapes[i]].key;
        while (next.block < profile->blocks.count &&
               profile->blocks.items[writer->blocks[next.block]].key.fid < fid)
            next.block++;
        while (next.edge < profile->edges.count &&
               profile->edges.items[writer->edges[next.edge]].key.from_fid < fid)
            next.edge++;
        writer->starts[i] = next;
    }
}

static void add_functions(const void *context, struct range page, struct buffer *text)
{
    /* A copy, so that each page has its own cursor. */
    struct yaml_writer writer = *(const struct yaml_writer *)context;
    writer.text = text;
    writer.next_block = writer.starts[page.first].block;
    writer.next_edge = writer.starts[page.first].edge;
    for (size_t i = page.first; i < page.end; i++)
        add_function(&writer, &writer.profile->shapes.items[writer.shapes[i]]);
}

static void add_header(struct buffer *text, const struct header *header)
{
    buffer_add(text, "---\nheader:");
    add_number(text, "  ", "profile-version", 1);
    add_string(text, "  ", "binary-name", header->binary);
    add_string(text, "  ", "binary-build-id", header->build_id);
    add_key(text, "  ", "profile-flags");
    buffer_add(text, "[ ");
    for (struct text flags = text_of(header->flags); flags.size;) {
        buffer_add_text(text, text_take_word(&flags));
        buffer_add(text, flags.size ? ", " : "");
    }
    buffer_add(text, " ]");
    add_string(text, "  ", "profile-origin", header->origin);
    add_string(text, "  ", "profile-events", header->events);
    if (same_string(header->dfs_order, "false")) {
        add_key(text, "  ", "dfs-order");
        buffer_add(text, "false");
    }
    if (same_string(header->hash_func, "xxh3"))
        add_string(text, "  ", "hash-func", header->hash_func);
}

static bool write_yaml(struct export *export)
{
    const struct profile *profile = export->profile;
    if (!export_require_places(export, PLACES_ARE_BLOCKS, yaml_exporter.name))
        return false;
    AUTO(yaml_writer) writer = {.profile = profile, .text = &export->text};
    writer.blocks = order_blocks(profile, NULL);
    writer.edges = order_edges(profile, NULL);
    writer.shapes = order_shapes(profile);
    find_starts(&writer);
    list_probe_names(&writer);

    add_header(writer.text, &profile->header);
    buffer_add(writer.text, profile->shapes.count ? "\nfunctions:" : "\nfunctions:       []");
    export_pages(export,
                 (struct pages){profile->shapes.count, FUNCTIONS_A_PAGE, add_functions, &writer});
    add_probes(&writer, "", (struct probe_key){.scope = PROBE_OF_PROFILE});
    buffer_add(writer.text, "\n...\n");
    return true;
}

const struct exporter yaml_exporter = {"yaml", write_yaml};
