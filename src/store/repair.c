#include "store/repair.h"

#include "base/compress.h"
#include "base/input.h"
#include "embedded.h"
#include "profile/bolt_costs.h"
#include "profile/periods.h"
#include "profile/units.h"
#include "store/archive.h"
#include "store/run.h"

/* Works out the costs from the blocks and edges again, and tells whether they have changed. */
static bool derive_again(struct profile *profile)
{
    const struct metric old = *profile_find_metric(profile, profile->header.metric);
    table_clear(&profile->costs[OF_FUNCTION]);
    table_clear(&profile->metrics);
    derive_yaml_costs(profile);
    const struct metric *new = profile_find_metric(profile, profile->header.metric);
    FOR_EACH (metric, &profile->metrics)
        metric->kind = old.kind; /* which --kind may have set */
    return new->key != old.key || new->total != old.total;
}

static bool count_blocks_again(struct profile *profile)
{
    profile_rank_by(profile, profile_find_metric(profile, profile->header.metric));
    return true;
}

/* Stores a run again, if `repair` changes it. */
static bool rewrite(struct store *store, const struct rows *runs, size_t row,
                    bool (*repair)(struct profile *profile), struct error *error)
{
    struct run run = {.id = rows_integer(runs, row, "id"),
                      .series = rows_string(runs, row, "series"),
                      .name = rows_string(runs, row, "name"),
                      .build = rows_string(runs, row, "build"),
                      .taken_at = rows_string(runs, row, "taken_at")};
    if (!store_restore_run(store, run.id, error))
        return false;
    AUTO_PROFILE *profile = store_read_run(store, run.id, ALL_PARTS, error);
    return profile &&
           (!repair(profile) || store_write_run(store, &run, profile, ALL_PARTS, error)) &&
           (!rows_integer(runs, row, "archived") || store_archive_run(store, run.id, error));
}

static bool repair_yaml(struct store *store, const struct rows *runs, size_t row,
                        struct error *error)
{
    if (rows_integer(runs, row, "detailed"))
        return rewrite(store, runs, row, derive_again, error);
    return store_query(
        store, sql_repair_mark,
        PARAMETERS({"run", rows_get(runs, row, "id")}, {"flaw", rows_get(runs, row, "flaw")}), NULL,
        error);
}

static bool repair_ranking(struct store *store, struct error *error)
{
    AUTO(rows) runs = {0};
    bool ok = store_query(store, sql_repair_uneven_periods, NULL, &runs, error);
    for (size_t row = 0; ok && row < rows_count(&runs); row++)
        ok = rewrite(store, &runs, row, count_blocks_again, error);
    return ok;
}

static bool repair_unit(struct store *store, const char *metric, const char *old_unit,
                        struct error *error)
{
    AUTO(rows) runs = {0};
    struct base_unit unit = base_unit_of(text_of(old_unit));
    struct parameter parameters[] = {{"run"},
                                     {"new_name"},
                                     {"metric", value_text(metric)},
                                     {"unit", {VALUE_TEXT, .text = unit.name}},
                                     {"factor", value_integer(unit.factor)},
                                     {0}};
    if (text_is(unit.name, old_unit))
        return true;
    if (!store_query(store, sql_repair_change_unit, parameters, &runs, error))
        return false;
    for (size_t row = 0; row < rows_count(&runs); row++) {
        int64_t run = rows_integer(&runs, row, "id");
        parameters[0].value = value_integer(run);
        parameters[1].value = rows_get(&runs, row, "new_name");
        if (!store_restore_run(store, run, error) ||
            !store_query(store, sql_repair_scale, parameters, NULL, error) ||
            (rows_integer(&runs, row, "archived") && !store_archive_run(store, run, error)))
            return false;
    }
    return true;
}

/* Reads a kept input as an ingest would, for the digest of its decoded bytes. */
static bool digest_source(struct store *store, struct value source, struct error *error)
{
    AUTO(rows) kept = {0};
    AUTO(buffer) path = {0};
    struct receipt receipt = {.wants_digest = true};
    AUTO(input) input = {0};
    FILE *file = tmpfile();
    if (!file)
        return fail_errno(error, "a temporary file");
    buffer_printf(&path, "/dev/fd/%d", fileno(file));
    bool ok = store_query(store, sql_catalog_source_content, PARAMETERS({"source", source}), &kept,
                          error) &&
              decompress_to(rows_get(&kept, 0, "content").text, file, error);
    if (ok && fflush(file) == 0 && !ferror(file) &&
        input_open(&input, buffer_string(&path), &receipt))
        input_drain(&input);
    fclose(file);
    return ok && (input.failed || !receipt.decoded.digest[0] ||
                  store_query(store, sql_repair_set_decoded,
                              PARAMETERS({"source", source},
                                         {"size", value_integer(receipt.decoded.size)},
                                         {"digest", value_text(receipt.decoded.digest)}),
                              NULL, error));
}

bool repair_runs(struct store *store, struct error *error)
{
    AUTO(rows) runs = {0};
    AUTO(rows) metrics = {0};
    AUTO(rows) sources = {0};
    bool ok = store_query(store, sql_repair_begin, NULL, &sources, error) &&
              store_query(store, sql_repair_doubtful_yaml, NULL, &runs, error) &&
              store_query(store, sql_repair_pprof_units, NULL, &metrics, error);
    for (size_t row = 0; ok && row < rows_count(&runs); row++)
        ok = repair_yaml(store, &runs, row, error);
    for (size_t row = 0; ok && row < rows_count(&metrics); row++)
        ok = repair_unit(store, rows_string(&metrics, row, "name"),
                         rows_string(&metrics, row, "unit"), error);
    for (size_t row = 0; ok && row < rows_count(&sources); row++)
        ok = digest_source(store, rows_get(&sources, row, "id"), error);
    return ok && repair_ranking(store, error) &&
           store_query(store, sql_repair_finish, NULL, NULL, error);
}
