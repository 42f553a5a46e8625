/* BOLT's fdata, sorted, and as strict as llvm-bolt needs it: no_lbr first and memory lines last. */
#include "export/exporter.h"
#include "profile/order.h"

enum { EDGES_A_PAGE = 4096 };

struct fdata_writer {
    struct export *export;
    struct text *names;      /* of each function: escaped, and with a space on either side */
    uint32_t *ranks, *order; /* of functions, and of edges */
    bool of_memory;          /* which edges are being written */
    struct arena arena;
};

static void fdata_writer_free(struct fdata_writer *writer)
{
    free(writer->names);
    free(writer->ranks);
    free(writer->order);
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

static void add_location(const struct fdata_writer *writer, struct buffer *text, uint32_t function,
                         uint64_t offset, bool memory)
{
    enum symbol_kind kind = writer->export->profile->functions.items[function].key.kind;
    buffer_add_byte(text, (char)('0' + kind + (memory ? MEMORY_KINDS : 0U)));
    buffer_add_text(text, writer->names[function]);
    buffer_add_hex(text, offset);
    buffer_add_byte(text, ' ');
}

static void add_count(struct buffer *text, int64_t count, char following)
{
    buffer_add_decimal(text, (uint64_t)count);
    buffer_add_byte(text, following);
}

static void write_samples(const struct fdata_writer *writer)
{
    const struct profile *profile = writer->export->profile;
    AUTO_FREE uint32_t *order = order_blocks(profile, writer->ranks);
    for (size_t i = 0; i < profile->blocks.count; i++) {
        const struct block *block = &profile->blocks.items[order[i]];
        add_location(writer, &writer->export->text, block->key.function, block->key.place, false);
        add_count(&writer->export->text, block->count, '\n');
        export_flush(writer->export);
    }
}

static void add_edges(const void *context, struct range page, struct buffer *text)
{
    const struct fdata_writer *writer = context;
    const struct edge *edges = writer->export->profile->edges.items;
    for (size_t i = page.first; i < page.end; i++) {
        const struct edge *edge = &edges[writer->order[i]];
        if ((edge->key.kind == EDGE_MEMORY) != writer->of_memory)
            continue;
        add_location(writer, text, edge->key.from, edge->key.from_place, writer->of_memory);
        add_location(writer, text, edge->key.to, edge->key.to_place, writer->of_memory);
        if (!writer->of_memory)
            add_count(text, edge->mispredicts, ' ');
        add_count(text, edge->count, '\n');
    }
}

static void write_edges(struct fdata_writer *writer)
{
    const struct profile *profile = writer->export->profile;
    const struct pages pages = {profile->edges.count, EDGES_A_PAGE, add_edges, writer};
    export_pages(writer->export, pages);
    FOR_EACH (edge, &profile->edges)
        writer->of_memory |= edge->key.kind == EDGE_MEMORY;
    if (writer->of_memory)
        export_pages(writer->export, pages);
}

static bool write_fdata(struct export *export)
{
    const struct header *header = &export->profile->header;
    if (!export_require_places(export, PLACES_ARE_OFFSETS, fdata_exporter.name))
        return false;
    if (header_has_flag(header, "sample"))
        buffer_printf(&export->text, "no_lbr%s%s\n", header->events ? " " : "",
                      header->events ?: "");
    if (header->bolted)
        buffer_add(&export->text, "boltedcollection\n");

    AUTO(fdata_writer) writer = {.export = export, .ranks = order_ranks_by_symbol(export->profile)};
    writer.order = order_edges(export->profile, writer.ranks);
    escape_names(&writer);
    write_samples(&writer);
    write_edges(&writer);
    return true;
}

const struct exporter fdata_exporter = {"fdata", write_fdata};
