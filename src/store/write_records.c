#include "store/write_records.h"

#include "base/sort.h"
#include "embedded.h"
#include "profile/order.h"
#include "store/archive.h"

static struct value pattern(uint64_t bits)
{
    return value_integer((int64_t)bits);
}

static struct value function_id(const struct writer *writer, uint32_t function)
{
    return value_integer(writer->ids.functions[function]);
}

static void describe_shape(const void *context, uint32_t item, struct rows *row)
{
    const struct writer *writer = context;
    const struct shape *shape = &writer->profile->shapes.items[item];
    rows_add(row, writer->run);
    rows_add(row, function_id(writer, shape->function));
    rows_add(row, value_integer(shape->key));
    rows_add(row, pattern(shape->hash));
    rows_add(row, value_integer(shape->nblocks));
    rows_add(row, value_integer(shape->entries));
    rows_add(row, value_integer(shape->external_entries));
}

static void describe_block(const void *context, uint32_t item, struct rows *row)
{
    const struct writer *writer = context;
    const struct block *block = &writer->profile->blocks.items[item];
    bool is_basic = writer->profile->shapes.count;
    rows_add(row, writer->run);
    rows_add(row, function_id(writer, block->key.function));
    rows_add(row, value_integer(block->key.fid));
    rows_add(row, pattern(block->key.place));
    rows_add(row, value_integer(writer->ids.spans[block->key.span]));
    rows_add(row, value_of_figure(block->count));
    rows_add(row, is_basic ? value_integer(block->instructions) : value_null());
    rows_add(row, block->hash ? pattern(block->hash) : value_null());
    rows_add(row, is_basic ? value_integer(block->entries) : value_null());
    rows_add(row, is_basic ? value_integer(block->events) : value_null());
}

static void describe_edge(const void *context, uint32_t item, struct rows *row)
{
    const struct writer *writer = context;
    const struct edge *edge = &writer->profile->edges.items[item];
    rows_add(row, writer->run);
    rows_add(row, function_id(writer, edge->key.from));
    rows_add(row, value_integer(edge->key.from_fid));
    rows_add(row, pattern(edge->key.from_place));
    rows_add(row, value_integer(edge->key.call_offset));
    rows_add(row, value_integer(edge->key.to_fid));
    rows_add(row, function_id(writer, profile_edge_target(writer->profile, edge)));
    rows_add(row, pattern(edge->key.to_place));
    rows_add(row, value_integer(edge->key.kind));
    rows_add(row, value_of_figure(edge->count));
    rows_add(row, value_of_figure(edge->mispredicts));
}

static void describe_place_span(const void *context, uint32_t item, struct rows *row)
{
    const struct writer *writer = context;
    const struct place_span *place = &writer->profile->place_spans.items[item];
    rows_add(row, writer->run);
    rows_add(row, function_id(writer, place->key.function));
    rows_add(row, value_integer(place->key.fid));
    rows_add(row, pattern(place->key.place));
    rows_add(row, pattern(place->key.call_offset));
    rows_add(row, value_integer(writer->ids.spans[place->span]));
}

static void describe_frame(const void *context, uint32_t item, struct rows *row)
{
    const struct writer *writer = context;
    const struct frame_key *frame = &writer->profile->frames.items[item + 1].key;
    rows_add(row, writer->run);
    rows_add(row, value_integer(item + 1));
    rows_add(row, frame->parent ? value_integer(frame->parent) : value_null());
    rows_add(row, function_id(writer, frame->function));
    rows_add(row, writer_string(writer, frame->thread));
    rows_add(row, value_integer(frame->inlined));
    rows_add(row, frame->labels ? value_integer(frame->labels) : value_null());
    rows_add(row, frame->span ? value_integer(writer->ids.spans[frame->span]) : value_null());
}

/* One label of a set that some frame has. */
struct membership {
    uint32_t set;
    struct label_set_key label;
};

struct label_writer {
    const struct writer *writer;
    VECTOR(struct membership) memberships;
};

static void label_writer_free(struct label_writer *self)
{
    free(self->memberships.items);
}

static void describe_label(const void *context, uint32_t item, struct rows *row)
{
    const struct label_writer *self = context;
    const struct membership *membership = &self->memberships.items[item];
    rows_add(row, self->writer->run);
    rows_add(row, value_integer(membership->set));
    rows_add(row, writer_string(self->writer, membership->label.name));
    rows_add(row, value_text(profile_string(self->writer->profile, membership->label.value) ?: ""));
}

static bool write_labels(const struct writer *writer)
{
    const struct profile *profile = writer->profile;
    AUTO_FREE bool *is_used = allocate(profile->label_sets.count, sizeof *is_used);
    FOR_EACH (frame, &profile->frames)
        is_used[frame->key.labels] = true;
    AUTO(label_writer) self = {writer};
    for (uint32_t set = 1; set < profile->label_sets.count; set++)
        FOR_EACH_LABEL (label, profile, is_used[set] ? set : 0)
            vector_push(&self.memberships, (struct membership){set, *label});
    return store_insert(
        writer->store,
        (struct bulk){sql_write_labels, self.memberships.count, NULL, describe_label, &self},
        writer->error);
}

static void describe_probe(const void *context, uint32_t item, struct rows *row)
{
    const struct writer *writer = context;
    const struct probe *probe = &writer->profile->probes.items[item];
    rows_add(row, writer->run);
    rows_add(row, value_integer(probe->key.scope));
    rows_add(row, value_integer(probe->key.fid));
    rows_add(row, value_integer(probe->key.block));
    rows_add(row, value_integer(probe->key.call_offset));
    rows_add(row, value_integer(probe->key.to_fid));
    rows_add(row, value_integer(probe->key.to_place));
    rows_add(row, writer_string(writer, probe->key.name));
    rows_add(row, writer_string(writer, probe->value));
}

static void describe_pgo_record(const void *context, uint32_t item, struct rows *row)
{
    const struct writer *writer = context;
    const struct pgo_record *record = &writer->profile->pgo.records.items[item];
    const struct pgo_key *key = &record->key;
    rows_add(row, writer->run);
    rows_add(row, value_integer(item + 1));
    rows_add(row, key->parent ? value_integer(key->parent) : value_null());
    rows_add(row, value_integer(key->kind));
    rows_add(row, key->function ? function_id(writer, key->function) : value_null());
    rows_add(row, writer_string(writer, key->name));
    rows_add(row, value_integer(key->place));
    rows_add(row, value_integer(key->discriminator));
    rows_add(row, pattern(key->hash));
    rows_add(row, value_integer(record->count));
    rows_add(row, value_integer(record->attributes));
}

/* One of the four tables of costs. */
struct cost_writer {
    const struct writer *writer;
    enum cost_owner table;
    const struct cost *costs;
    size_t buckets_a_metric;
};

static void describe_owner(const struct cost_writer *self, uint32_t owner, struct rows *row)
{
    const struct writer *writer = self->writer;
    if (self->table == OF_BLOCK) {
        const struct block_key *block = &writer->profile->blocks.items[owner].key;
        rows_add(row, function_id(writer, block->function));
        rows_add(row, pattern(block->place));
        rows_add(row, value_integer(writer->ids.spans[block->span]));
    } else if (self->table == OF_EDGE) {
        const struct edge_key *edge = &writer->profile->edges.items[owner].key;
        rows_add(row, function_id(writer, edge->from));
        rows_add(row, function_id(writer, edge->to));
        rows_add(row, pattern(edge->from_place));
    } else {
        rows_add(row,
                 self->table == OF_FUNCTION ? function_id(writer, owner) : value_integer(owner));
    }
}

static void describe_cost(const void *context, uint32_t item, struct rows *row)
{
    const struct cost_writer *self = context;
    const struct cost *cost = &self->costs[item];
    rows_add(row, self->writer->run);
    rows_add(row, writer_string(self->writer,
                                self->writer->profile->metrics.items[cost->key.metric].key));
    describe_owner(self, cost->key.owner, row);
    rows_add(row, value_of_figure(cost->self));
    if (self->table != OF_BLOCK)
        rows_add(row, value_of_figure(cost->inclusive));
}

/* The function that a cost's row names first. */
static uint32_t function_of(const struct cost_writer *self, uint32_t owner)
{
    const struct profile *profile = self->writer->profile;
    return self->table == OF_BLOCK  ? profile->blocks.items[owner].key.function
           : self->table == OF_EDGE ? profile->edges.items[owner].key.from
                                    : owner;
}

static size_t bucket_of_cost(const void *context, uint32_t cost)
{
    const struct cost_writer *self = context;
    const struct cost_key *key = &self->costs[cost].key;
    return key->metric * self->buckets_a_metric +
           (self->table == OF_FRAME ? key->owner
                                    : self->writer->ranks[function_of(self, key->owner)]);
}

/* Only blocks and edges share a bucket. */
static int compare_owners(const void *context, uint32_t a, uint32_t b)
{
    const struct cost_writer *self = context;
    const struct profile *profile = self->writer->profile;
    a = self->costs[a].key.owner;
    b = self->costs[b].key.owner;
    if (self->table == OF_BLOCK)
        return COMPARE(profile->blocks.items[a].key.place, profile->blocks.items[b].key.place)
                   ?: COMPARE(a, b);
    const uint32_t *ranks = self->writer->ranks;
    return COMPARE(ranks[profile->edges.items[a].key.to], ranks[profile->edges.items[b].key.to])
               ?: COMPARE(a, b);
}

static bool write_rows(const struct writer *writer, enum sealed_table table, struct bulk rows)
{
    rows.sealed_as = table;
    rows.seal = writer->detail_seal;
    bool packs =
        writer->parts & PACKED_STACKS && (table == SEALED_FRAMES || table == SEALED_FRAME_COSTS);
    return (packs ? store_pack : store_insert)(writer->store, rows, writer->error);
}

static bool write_costs(const struct writer *writer, enum cost_owner table)
{
    static const struct {
        const char *sql;
        enum sealed_table sealed_as;
    } tables[OWNER_COUNT] = {[OF_FUNCTION] = {sql_write_costs, NOT_SEALED},
                             [OF_BLOCK] = {sql_write_block_costs, SEALED_BLOCK_COSTS},
                             [OF_EDGE] = {sql_write_edge_costs, SEALED_EDGE_COSTS},
                             [OF_FRAME] = {sql_write_frame_costs, SEALED_FRAME_COSTS}};
    const struct profile *profile = writer->profile;
    const struct cost_writer self = {writer, table, profile->costs[table].items,
                                     table == OF_FRAME ? profile->frames.count
                                                       : profile->functions.count};
    size_t count = profile->costs[table].count;
    if (!count)
        return true;
    AUTO_FREE uint32_t *order = sort_positions(
        (struct ordering){count, &self, bucket_of_cost,
                          profile->metrics.count * self.buckets_a_metric, compare_owners});
    return write_rows(writer, tables[table].sealed_as,
                      (struct bulk){tables[table].sql, count, order, describe_cost, &self});
}

static bool insert(const struct writer *writer, enum sealed_table table, const char *sql,
                   size_t count, const uint32_t *order,
                   void (*describe)(const void *context, uint32_t item, struct rows *row))
{
    return write_rows(writer, table, (struct bulk){sql, count, order, describe, writer});
}

static bool write_edges(const struct writer *writer)
{
    const struct profile *profile = writer->profile;
    if (!(writer->parts & (PART_CALLS | PART_PLACES)))
        return true;
    AUTO_FREE uint32_t *order = order_edges_by_kind(profile, writer->ranks);
    size_t count = writer->parts & PART_PLACES ? profile->edges.count : 0;
    for (size_t i = count; i < profile->edges.count; i++)
        if (profile->edges.items[order[i]].key.kind == EDGE_CALL)
            order[count++] = order[i];
    return insert(writer, SEALED_EDGES, sql_write_edges, count, order, describe_edge) &&
           write_costs(writer, OF_EDGE);
}

static size_t bucket_of_place(const void *context, uint32_t place)
{
    const struct writer *writer = context;
    return writer->ranks[writer->profile->place_spans.items[place].key.function];
}

static int compare_places(const void *context, uint32_t a, uint32_t b)
{
    const struct place_span *places = ((const struct writer *)context)->profile->place_spans.items;
    const struct place_key *one = &places[a].key, *other = &places[b].key;
    return COMPARE(one->fid, other->fid) ?: COMPARE(one->place, other->place) ?: COMPARE(one->call_offset, other->call_offset);
}

static bool write_place_spans(const struct writer *writer)
{
    const struct profile *profile = writer->profile;
    AUTO_FREE uint32_t *order =
        sort_positions((struct ordering){profile->place_spans.count, writer, bucket_of_place,
                                         profile->functions.count, compare_places});
    size_t count = 0;
    for (size_t i = 0; i < profile->place_spans.count; i++)
        if (profile->place_spans.items[order[i]].span)
            order[count++] = order[i];
    return insert(writer, SEALED_PLACE_SPANS, sql_write_place_spans, count, order,
                  describe_place_span);
}

static bool write_places(const struct writer *writer)
{
    const struct profile *profile = writer->profile;
    AUTO_FREE uint32_t *order = order_blocks(profile, writer->ranks);
    return insert(writer, SEALED_BLOCKS, sql_write_blocks, profile->blocks.count, order,
                  describe_block) &&
           write_costs(writer, OF_BLOCK) && write_place_spans(writer) &&
           insert(writer, SEALED_PROBES, sql_write_probes, profile->probes.count, NULL,
                  describe_probe) &&
           insert(writer, SEALED_PGO_RECORDS, sql_write_pgo_records, profile->pgo.records.count,
                  NULL, describe_pgo_record);
}

static bool write_stacks(const struct writer *writer)
{
    return write_labels(writer) &&
           insert(writer, SEALED_FRAMES, sql_write_frames, writer->profile->frames.count - 1, NULL,
                  describe_frame) &&
           write_costs(writer, OF_FRAME);
}

bool write_records(const struct writer *writer)
{
    return insert(writer, NOT_SEALED, sql_write_shapes, writer->profile->shapes.count, NULL,
                  describe_shape) &&
           write_costs(writer, OF_FUNCTION) && write_edges(writer) &&
           (!(writer->parts & PART_PLACES) || write_places(writer)) &&
           (!(writer->parts & PART_STACKS) || write_stacks(writer));
}
