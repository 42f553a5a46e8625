/* From a profile to rows. The large tables get theirs in key order, so that they only grow. */
#include "base/sort.h"
#include "embedded.h"
#include "profile/order.h"
#include "store/bulk.h"
#include "store/identity.h"
#include "store/run.h"

/* As in queries/verify.sql. */
enum { CHECKSUM_MODULUS = 1000000007, OWNER_MODULUS = 1000003, MIXER = 31 };

struct writer {
    struct store *store;
    const struct profile *profile;
    unsigned parts;
    struct value run;
    struct identities ids;
    uint32_t *ranks; /* of functions, by id */
    struct error *error;
};

static void writer_free(struct writer *writer)
{
    identities_free(&writer->ids);
    free(writer->ranks);
}

static struct value pattern(uint64_t bits)
{
    return value_integer((int64_t)bits);
}

static struct value function_id(const struct writer *writer, uint32_t function)
{
    return value_integer(writer->ids.functions[function]);
}

static struct value string(const struct writer *writer, uint32_t id)
{
    return value_text(profile_string(writer->profile, id));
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
    rows_add(row, string(writer, frame->thread));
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
    rows_add(row, string(self->writer, membership->label.name));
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
    rows_add(row, string(writer, probe->key.name));
    rows_add(row, string(writer, probe->value));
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
    rows_add(row, string(writer, key->name));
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
    rows_add(row, string(self->writer, self->writer->profile->metrics.items[cost->key.metric].key));
    describe_owner(self, cost->key.owner, row);
    rows_add(row, value_of_figure(cost->self));
    if (self->table != OF_BLOCK)
        rows_add(row, value_of_figure(cost->inclusive));
}

/* The costs of functions and of frames fall into place without comparing. */
static size_t bucket_of_cost(const void *context, uint32_t cost)
{
    const struct cost_writer *self = context;
    const struct cost_key *key = &self->costs[cost].key;
    size_t first = key->metric * self->buckets_a_metric;
    if (self->table == OF_FUNCTION)
        return first + self->writer->ranks[key->owner];
    return self->table == OF_FRAME ? first + key->owner : first;
}

static int compare_owners(const void *context, uint32_t a, uint32_t b)
{
    const struct cost *costs = ((const struct cost_writer *)context)->costs;
    return COMPARE(costs[a].key.owner, costs[b].key.owner);
}

static bool write_costs(const struct writer *writer, enum cost_owner table, const char *sql)
{
    const struct profile *profile = writer->profile;
    const size_t buckets[OWNER_COUNT] = {[OF_FUNCTION] = profile->functions.count,
                                         [OF_BLOCK] = 1,
                                         [OF_EDGE] = 1,
                                         [OF_FRAME] = profile->frames.count};
    const struct cost_writer self = {writer, table, profile->costs[table].items, buckets[table]};
    size_t count = profile->costs[table].count;
    AUTO_FREE uint32_t *order = sort_positions(
        (struct ordering){count, &self, bucket_of_cost,
                          profile->metrics.count * self.buckets_a_metric, compare_owners});
    return store_insert(writer->store, (struct bulk){sql, count, order, describe_cost, &self},
                        writer->error);
}

static bool insert(const struct writer *writer, const char *sql, size_t count,
                   const uint32_t *order,
                   void (*describe)(const void *context, uint32_t item, struct rows *row))
{
    return store_insert(writer->store, (struct bulk){sql, count, order, describe, writer},
                        writer->error);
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
    return insert(writer, sql_write_edges, count, order, describe_edge) &&
           write_costs(writer, OF_EDGE, sql_write_edge_costs);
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
    return insert(writer, sql_write_place_spans, count, order, describe_place_span);
}

static bool write_places(const struct writer *writer)
{
    const struct profile *profile = writer->profile;
    AUTO_FREE uint32_t *order = order_blocks(profile, writer->ranks);
    return insert(writer, sql_write_blocks, profile->blocks.count, order, describe_block) &&
           write_costs(writer, OF_BLOCK, sql_write_block_costs) && write_place_spans(writer) &&
           insert(writer, sql_write_probes, profile->probes.count, NULL, describe_probe) &&
           insert(writer, sql_write_pgo_records, profile->pgo.records.count, NULL,
                  describe_pgo_record);
}

static bool write_stacks(const struct writer *writer)
{
    return write_labels(writer) &&
           insert(writer, sql_write_frames, writer->profile->frames.count - 1, NULL,
                  describe_frame) &&
           write_costs(writer, OF_FRAME, sql_write_frame_costs);
}

static bool write_records(const struct writer *writer)
{
    return insert(writer, sql_write_shapes, writer->profile->shapes.count, NULL, describe_shape) &&
           write_costs(writer, OF_FUNCTION, sql_write_costs) && write_edges(writer) &&
           (!(writer->parts & PART_PLACES) || write_places(writer)) &&
           (!(writer->parts & PART_STACKS) || write_stacks(writer));
}

static bool check_units(const struct writer *writer)
{
    const struct profile *profile = writer->profile;
    FOR_EACH (metric, &profile->metrics) {
        AUTO(rows) other = {0};
        if (!store_query(writer->store, sql_write_other_unit,
                         PARAMETERS({"metric", string(writer, metric->key)},
                                    {"unit", string(writer, metric->unit)}),
                         &other, writer->error))
            return false;
        if (rows_count(&other))
            return fail(writer->error,
                        "this profile has %.200s in %.200s, but the run %.200s has it in %.200s: a "
                        "metric has one unit, so keep the two in separate warehouses",
                        profile_string(profile, metric->key), profile_string(profile, metric->unit),
                        rows_string(&other, 0, "run"), rows_string(&other, 0, "unit"));
    }
    return true;
}

/* A number for the owner of a cost that can be worked out from its row too. */
static int64_t owner_number(const struct writer *writer, enum cost_owner table, uint32_t owner)
{
    const int64_t *ids = writer->ids.functions;
    if (table == OF_BLOCK)
        return ids[writer->profile->blocks.items[owner].key.function];
    if (table == OF_FRAME)
        return owner;
    const struct edge_key *edge = &writer->profile->edges.items[owner].key;
    return ids[edge->from] * MIXER + ids[edge->to];
}

/* For each metric, over the costs of blocks, edges and frames. The caller frees them. */
static int64_t *checksums_of_costs(const struct writer *writer)
{
    static const enum cost_owner tables[] = {OF_BLOCK, OF_EDGE, OF_FRAME};
    int64_t *checksums = allocate(writer->profile->metrics.count, sizeof *checksums);
    for (const enum cost_owner *table = tables; table < tables + COUNT_OF(tables); table++) {
        FOR_EACH (cost, &writer->profile->costs[*table]) {
            int64_t inclusive = *table == OF_BLOCK ? UNKNOWN : cost->inclusive;
            int64_t figures = cost->self % CHECKSUM_MODULUS + inclusive % CHECKSUM_MODULUS * MIXER;
            int64_t weight = owner_number(writer, *table, cost->key.owner) % OWNER_MODULUS + 1;
            checksums[cost->key.metric] += 1 + figures * weight % CHECKSUM_MODULUS;
        }
    }
    return checksums;
}

static bool write_totals_and_warnings(const struct writer *writer)
{
    AUTO_FREE int64_t *checksums = checksums_of_costs(writer);
    FOR_EACH (metric, &writer->profile->metrics)
        if (!store_query(
                writer->store, sql_write_total,
                PARAMETERS({"run", writer->run}, {"metric", string(writer, metric->key)},
                           {"unit", string(writer, metric->unit)},
                           {"combine", value_text(metric->by_maximum ? "max" : "sum")},
                           {"kind", value_text(metric_kind_names[metric->kind])},
                           {"total", value_of_figure(metric->total)},
                           {"ranked_by", string(writer, metric->ranked_by)},
                           {"checksum",
                            value_integer(checksums[table_id(&writer->profile->metrics, metric)])},
                           {"samples", value_of_figure(metric->samples)}),
                NULL, writer->error))
            return false;
    FOR_EACH (warning, &writer->profile->warnings)
        if (!store_query(writer->store, sql_write_warning,
                         PARAMETERS({"run", writer->run}, {"file", value_text(warning->path)},
                                    {"line", value_integer(warning->line)},
                                    {"message", value_text(warning->message)}),
                         NULL, writer->error))
            return false;
    return true;
}

static int64_t checksum_of(const struct profile *profile)
{
    int64_t checksum =
        (int64_t)(profile->blocks.count + profile->edges.count + profile->frames.count - 1);
    FOR_EACH (block, &profile->blocks)
        checksum += block->count > 0 ? block->count % CHECKSUM_MODULUS : 0;
    FOR_EACH (edge, &profile->edges)
        checksum += edge->count > 0 ? edge->count % CHECKSUM_MODULUS : 0;
    FOR_EACH (record, &profile->pgo.records)
        checksum += 1 + record->count % CHECKSUM_MODULUS;
    return checksum;
}

static bool write_traits(struct store *store, const struct header *header, struct error *error)
{
    const struct format_traits *traits = &header->traits;
    return !header->format ||
           store_query(
               store, sql_write_format,
               PARAMETERS({"name", value_text(header->format)},
                          {"has_stacks", value_integer(traits->has_stacks)},
                          {"has_calls", value_integer(traits->has_calls)},
                          {"modules_are_binaries", value_integer(traits->modules_are_binaries)},
                          {"places", value_text(place_kind_names[traits->places])},
                          {"counts_statements", value_integer(traits->counts_statements)},
                          {"tab_width", value_integer(traits->tab_width ?: 1)}),
               NULL, error);
}

static bool write_header(struct store *store, struct run *run, const struct profile *profile,
                         struct error *error)
{
    const struct header *header = &profile->header;
    AUTO(rows) written = {0};
    const struct parameter *parameters = PARAMETERS(
        {"id", run->id ? value_integer(run->id) : value_null()},
        {"series", value_text(run->series)}, {"name", value_text(run->name)},
        {"build", value_text(run->build)}, {"taken_at", value_text(run->taken_at)},
        {"format", value_text(header->format)}, {"metric", value_text(header->metric)},
        {"binary", value_text(header->binary)}, {"build_id", value_text(header->build_id)},
        {"flags", value_text(header->flags)}, {"origin", value_text(header->origin)},
        {"events", value_text(header->events)}, {"dfs_order", value_text(header->dfs_order)},
        {"hash_func", value_text(header->hash_func)}, {"bolted", value_integer(header->bolted)},
        {"clock", value_text(header->clock)}, {"checksum", value_integer(checksum_of(profile))});
    if (!store_query(store, sql_write_run, parameters, &written, error))
        return false;
    run->id = rows_integer(&written, 0, "id");
    run->format = header->format;
    run->metric = header->metric;
    run->places = header->traits.places;
    run->has_detail = true;
    run->store = store;
    return write_traits(store, header, error);
}

static bool clear_run(struct store *store, int64_t run, struct error *error)
{
    AUTO(runs) one = {0};
    runs_add(&one, (struct run){.id = run});
    const struct parameter *parameters =
        PARAMETERS({"run", value_integer(run)}, {"runs", runs_ids(&one)});
    return store_query(store, sql_edit_delete_detail, parameters, NULL, error) &&
           store_query(store, sql_edit_delete_costs, parameters, NULL, error);
}

static int compare_ids(const void *context, uint32_t a, uint32_t b)
{
    const int64_t *ids = context;
    return COMPARE(ids[a], ids[b]);
}

bool store_write_run(struct store *store, struct run *run, const struct profile *profile,
                     unsigned parts, struct error *error)
{
    AUTO(writer) writer = {store, profile, parts, .error = error};
    if ((run->id && !clear_run(store, run->id, error)) || !check_units(&writer) ||
        !write_header(store, run, profile, error) ||
        !store_identify(store, profile, &writer.ids, error))
        return false;
    size_t count = profile->functions.count;
    writer.run = value_integer(run->id);
    writer.ranks = order_to_ranks(
        sort_positions((struct ordering){count, writer.ids.functions, .compare = compare_ids}),
        count);
    return write_records(&writer) && write_totals_and_warnings(&writer);
}

bool store_write_provenance(struct store *store, int64_t run, const struct input_files *sources,
                            const char *const *tags, size_t tag_count, struct error *error)
{
    FOR_EACH (source, &sources->list) {
        const struct receipt *receipt = &source->receipt;
        struct value content =
            receipt->copy.size ? value_blob(buffer_text(&receipt->copy)) : value_null();
        if (!store_query(store, sql_write_source,
                         PARAMETERS({"run", value_integer(run)}, {"path", value_text(source->path)},
                                    {"size", value_integer(receipt->on_disk.size)},
                                    {"digest", value_text(receipt->on_disk.digest)},
                                    {"decoded_size", value_integer(receipt->decoded.size)},
                                    {"decoded_digest", value_text(receipt->decoded.digest)},
                                    {"content", content}),
                         NULL, error))
            return false;
    }
    for (size_t i = 0; i < tag_count; i++) {
        struct text value = text_of(tags[i]), key = text_take_until(&value, "=");
        if (!store_query(store, sql_write_tag,
                         PARAMETERS({"run", value_integer(run)}, {"key", {VALUE_TEXT, .text = key}},
                                    {"value", value_text(value.data)}),
                         NULL, error))
            return false;
    }
    return true;
}
