/* Storing a run: its header, its totals and checksums, and where it came from. */
#include "base/sort.h"
#include "embedded.h"
#include "profile/nesting.h"
#include "profile/order.h"
#include "store/write_records.h"

/* As in queries/verify.sql. */
enum { CHECKSUM_MODULUS = 1000000007, OWNER_MODULUS = 1000003, MIXER = 31 };

static void writer_free(struct writer *writer)
{
    identities_free(&writer->ids);
    free(writer->ranks);
}

static bool check_units(const struct writer *writer)
{
    const struct profile *profile = writer->profile;
    FOR_EACH (metric, &profile->metrics) {
        AUTO(rows) other = {0};
        if (!store_query(writer->store, sql_write_other_unit,
                         PARAMETERS({"metric", writer_string(writer, metric->key)},
                                    {"unit", writer_string(writer, metric->unit)}),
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
                PARAMETERS({"run", writer->run}, {"metric", writer_string(writer, metric->key)},
                           {"unit", writer_string(writer, metric->unit)},
                           {"combine", value_text(metric->by_maximum ? "max" : "sum")},
                           {"kind", value_text(metric_kind_names[metric->kind])},
                           {"total", value_of_figure(metric->total)},
                           {"ranked_by", writer_string(writer, metric->ranked_by)},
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

static bool has_inclusive_costs(const struct profile *profile)
{
    FOR_EACH (cost, &profile->costs[OF_FUNCTION])
        if (cost->inclusive != UNKNOWN)
            return true;
    return false;
}

bool store_write_nesting(struct store *store, int64_t run, const struct profile *profile,
                         struct identities *ids, struct error *error)
{
    if (!has_inclusive_costs(profile))
        return true;
    if (!store_find_keys(store, profile, ids, error))
        return false;
    AUTO_FREE int64_t *nested = nested_costs(profile, ids->keys);
    for (size_t i = 0; i < profile->costs[OF_FUNCTION].count; i++) {
        struct cost_key key = profile->costs[OF_FUNCTION].items[i].key;
        const char *metric = profile_string(profile, profile->metrics.items[key.metric].key);
        if (nested[i] &&
            !store_query(store, sql_write_nested,
                         PARAMETERS({"run", value_integer(run)}, {"metric", value_text(metric)},
                                    {"function", value_integer(ids->functions[key.owner])},
                                    {"nested", value_of_figure(nested[i])}),
                         NULL, error))
            return false;
    }
    return true;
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
    run->detail_seal = 0;
    writer.detail_seal = &run->detail_seal;
    return write_records(&writer) && write_totals_and_warnings(&writer) && write_results(&writer) &&
           store_write_nesting(store, run->id, profile, &writer.ids, error);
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
