/* BOLT's fdata, sorted, and as strict as llvm-bolt needs it: no_lbr first and memory lines last. */
#include "export/exporter.h"
#include "profile/order.h"

enum { MEMORY_KINDS = 3 };

struct fdata_writer {
    struct export *export;
    struct text *names; /* of each function: escaped, and with a space on either side */
    uint32_t *ranks;
    struct arena arena;
};

static void fdata_writer_free(struct fdata_writer *writer)
{
    free(writer->names);
    free(writer->ranks);
    arena_free(&writer->arena);
}

static void escape_names(struct fdata_writer *writer)
{
    const struct profile *profile = writer->export->profile;
    AUTO(buffer) name = {0};
    writer->names = allocate(profile->functions.count, sizeof *writer->names);
    for (uint32_t function = 1; function < profile->functions.count; function++) {
        name.size = 0;
        buffer_add_byte(&name, ' ');
        for (const char *rest = profile_symbol(profile, function).data; *rest;) {
            size_t plain = strcspn(rest, " \\");
            buffer_add_text(&name, (struct text){rest, plain});
            if (*(rest += plain))
                buffer_add_text(&name, (struct text){(char[]){'\\', *rest++}, 2});
        }
        buffer_add_byte(&name, ' ');
        writer->names[function] =
            (struct text){arena_copy(&writer->arena, name.data, name.size), name.size};
    }
}

static void add_location(struct fdata_writer *writer, uint32_t function, uint64_t offset,
                         bool memory)
{
    struct buffer *text = &writer->export->text;
    enum symbol_kind kind = writer->export->profile->functions.items[function].key.kind;
    buffer_add_decimal(text, kind + (memory ? MEMORY_KINDS : 0U));
    buffer_add_text(text, writer->names[function]);
    buffer_add_hex(text, offset);
    buffer_add_byte(text, ' ');
}

static void add_count(struct fdata_writer *writer, int64_t count, char following)
{
    buffer_add_decimal(&writer->export->text, (uint64_t)count);
    buffer_add_byte(&writer->export->text, following);
    export_flush(writer->export);
}

static void write_samples(struct fdata_writer *writer)
{
    const struct profile *profile = writer->export->profile;
    AUTO_FREE uint32_t *order = order_blocks(profile, writer->ranks);
    for (size_t i = 0; i < profile->blocks.count; i++) {
        const struct block *block = &profile->blocks.items[order[i]];
        add_location(writer, block->key.function, block->key.place, false);
        add_count(writer, block->count, '\n');
    }
}

static void write_edges(struct fdata_writer *writer, const uint32_t *order, bool memory)
{
    const struct profile *profile = writer->export->profile;
    for (size_t i = 0; i < profile->edges.count; i++) {
        const struct edge *edge = &profile->edges.items[order[i]];
        if ((edge->key.kind == EDGE_MEMORY) != memory)
            continue;
        add_location(writer, edge->key.from, edge->key.from_place, memory);
        add_location(writer, edge->key.to, edge->key.to_place, memory);
        if (!memory)
            add_count(writer, edge->mispredicts, ' ');
        add_count(writer, edge->count, '\n');
    }
}

static bool write_fdata(struct export *export)
{
    const struct header *header = &export->profile->header;
    if (!export_require_format(export, FORMAT_FDATA))
        return false;
    if (header_has_flag(header, "sample"))
        buffer_printf(&export->text, "no_lbr%s%s\n", header->events ? " " : "",
                      header->events ?: "");
    if (header->bolted)
        buffer_add(&export->text, "boltedcollection\n");

    AUTO(fdata_writer) writer = {.export = export, .ranks = order_ranks_by_symbol(export->profile)};
    AUTO_FREE uint32_t *order = order_edges(export->profile, writer.ranks);
    escape_names(&writer);
    write_samples(&writer);
    write_edges(&writer, order, false);
    write_edges(&writer, order, true);
    return true;
}

const struct exporter fdata_exporter = {FORMAT_FDATA, write_fdata};
