/* Lists of runs, and of their inputs. */
#include "base/json.h"
#include "base/timestamp.h"
#include "embedded.h"
#include "store/run.h"

#include <math.h>

bool run_require_detail(const struct run *run, struct error *error)
{
    return run->has_detail || fail(error,
                                   "%s has only function costs left: `prune --detail-only` dropped "
                                   "its blocks, edges and frames",
                                   run->name);
}

bool run_precedes(const struct run *a, const struct run *b)
{
    int order = strcmp(a->taken_at, b->taken_at);
    return order ? order < 0 : (a->twin ?: a->id) < (b->twin ?: b->id);
}

void runs_add(struct runs *runs, struct run run)
{
    const char **strings[] = {&run.series, &run.name,   &run.build, &run.taken_at,
                              &run.format, &run.metric, &run.flaw};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        *strings[i] = arena_string(&runs->arena, *strings[i]);
    vector_push(&runs->list, run);
}

void runs_append(struct runs *runs, const struct runs *more)
{
    FOR_EACH (run, &more->list)
        runs_add(runs, *run);
}

void runs_free(struct runs *runs)
{
    free(runs->list.items);
    arena_free(&runs->arena);
    *runs = (struct runs){0};
}

static struct value json_array(struct runs *runs, bool of_weights)
{
    AUTO(buffer) json = {0};
    FOR_EACH (run, &runs->list)
        json_push(&json, of_weights ? value_real(run->weight) : value_integer(run->id));
    return value_text(arena_string(&runs->arena, json_pushed(&json).text.data));
}

struct value runs_ids(struct runs *runs)
{
    return json_array(runs, false);
}

struct value runs_weights(struct runs *runs)
{
    FOR_EACH (run, &runs->list)
        if (run->weight != 1)
            return json_array(runs, true);
    return value_null(); /* so that sums stay integers, and exact */
}

double runs_weight(const struct runs *runs)
{
    double weight = 0;
    FOR_EACH (run, &runs->list)
        weight += run->weight;
    return weight;
}

const char *runs_describe(const struct runs *runs, struct arena *arena)
{
    const struct run *first = runs->list.items, *last = vector_last(&runs->list);
    if (first != last)
        return arena_printf(arena, "%zu runs, %s to %s", runs->list.count, first->name, last->name);
    if (first->is_file || !strcmp(first->series, "default"))
        return arena_string(arena, first->name);
    return arena_printf(arena, "%s/%s", first->series, first->name);
}

bool runs_span_series(const struct runs *runs)
{
    FOR_EACH (run, &runs->list)
        if (!same_string(run->series, runs->list.items->series))
            return true;
    return false;
}

const char *runs_build(const struct runs *runs)
{
    const char *build = NULL;
    FOR_EACH (run, &runs->list)
        build = run->build ?: build;
    return build;
}

const struct run *runs_find(const struct runs *runs, int64_t id)
{
    FOR_EACH (run, &runs->list)
        if (run->id == id)
            return run;
    return NULL;
}

void runs_decay(struct runs *runs, double days)
{
    time_t newest = 0, taken = 0;
    timestamp_parse(vector_last(&runs->list)->taken_at, &newest);
    FOR_EACH (run, &runs->list)
        if (timestamp_parse(run->taken_at, &taken))
            run->weight *= exp2(difftime(taken, newest) / SECONDS_A_DAY / days);
}

static bool list(struct store *store, const char *sql, const struct parameter *parameters,
                 struct runs *runs, struct error *error)
{
    AUTO(rows) rows = {0};
    if (!store_query(store, sql, parameters, &rows, error))
        return false;
    for (size_t i = 0; i < rows_count(&rows); i++)
        runs_add(runs, (struct run){.id = rows_integer(&rows, i, "id"),
                                    .series = rows_string(&rows, i, "series"),
                                    .name = rows_string(&rows, i, "name"),
                                    .build = rows_string(&rows, i, "build"),
                                    .taken_at = rows_string(&rows, i, "taken_at"),
                                    .format = rows_string(&rows, i, "format"),
                                    .metric = rows_string(&rows, i, "metric"),
                                    .flaw = rows_string(&rows, i, "flaw"),
                                    .places = place_kind_named(rows_string(&rows, i, "places")),
                                    .has_detail = rows_integer(&rows, i, "detailed"),
                                    .weight = 1,
                                    .store = store});
    return true;
}

bool store_list_runs(struct store *store, const char *series, const char *name, struct runs *runs,
                     struct error *error)
{
    return list(store, sql_catalog_runs,
                PARAMETERS({"series", value_text(series)}, {"name", value_text(name)}), runs,
                error);
}

bool store_list_neighbours(struct store *store, int64_t run, size_t before, size_t after,
                           struct runs *runs, struct error *error)
{
    return list(store, sql_catalog_neighbours,
                PARAMETERS({"run", value_integer(run)}, {"before", value_integer((int64_t)before)},
                           {"after", value_integer((int64_t)after)}),
                runs, error);
}

bool store_list_earlier(struct store *store, const struct run *like, int64_t end, int64_t base,
                        size_t count, struct runs *runs, struct error *error)
{
    return list(store, sql_catalog_earlier,
                PARAMETERS({"series", value_text(like->series)},
                           {"format", value_text(like->format)}, {"end", value_integer(end)},
                           {"base", value_integer(base)}, {"count", value_integer((int64_t)count)}),
                runs, error);
}

static struct fingerprint fingerprint_in(const struct rows *rows, size_t row, const char *size,
                                         const char *digest)
{
    struct fingerprint fingerprint = {rows_integer(rows, row, size)};
    snprintf(fingerprint.digest, sizeof fingerprint.digest, "%s",
             rows_string(rows, row, digest) ?: "");
    return fingerprint;
}

bool store_read_sources(struct store *store, int64_t run, struct input_files *sources,
                        struct error *error)
{
    AUTO(rows) rows = {0};
    if (!store_query(store, sql_catalog_sources, PARAMETERS({"run", value_integer(run)}), &rows,
                     error))
        return false;
    for (size_t i = 0; i < rows_count(&rows); i++) {
        struct receipt receipt = {.on_disk = fingerprint_in(&rows, i, "size", "digest"),
                                  .decoded =
                                      fingerprint_in(&rows, i, "decoded_size", "decoded_digest")};
        input_files_add(sources, rows_string(&rows, i, "path"), &receipt);
    }
    return true;
}
