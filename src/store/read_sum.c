/* The weighted sum of several stored runs. */
#include "base/pipeline.h"
#include "embedded.h"
#include "profile/add.h"
#include "store/read.h"
#include "store/sums.h"

/*
 * Weighted counts are added in fixed point. The unit is a power of ten, so that a weight such as
 * 0.1 is exact, and as fine as the runs' totals leave room for.
 */
static bool choose_precision(struct store *store, struct runs *runs, int64_t *precision,
                             struct error *error)
{
    const double room = 0x1p58; /* an inclusive cost, or a call count, can pass every total */
    AUTO(rows) metrics = {0};
    *precision = runs_weights(runs).type == VALUE_NULL ? 1 : 1000000000;
    if (!store_query_sums(store, (struct sums){runs}, query_metrics, NULL, &metrics, error))
        return false;
    for (size_t i = 0; i < rows_count(&metrics); i++)
        while (*precision > 1 && rows_real(&metrics, i, "total") * (double)*precision > room)
            *precision /= 10;
    return true;
}

/* Places that belong to a binary go by the symbols of that binary, so those stay as they are. */
static bool find_aliases(struct store *store, struct runs *runs, struct aliases *aliases,
                         struct error *error)
{
    AUTO(rows) rows = {0};
    if (runs->list.count == 1 || vector_last(&runs->list)->places != PLACES_IN_SOURCE)
        return true;
    if (!store_query_sums(store, (struct sums){runs}, sql_sums_heirs,
                          PARAMETERS({"metric", value_text(vector_last(&runs->list)->metric)}),
                          &rows, error))
        return false;
    for (size_t row = 0; row < rows_count(&rows); row++)
        (void)table_intern(&aliases->table, (struct alias){rows_integer(&rows, row, "function_id"),
                                                           rows_integer(&rows, row, "heir_id")});
    return true;
}

/* While one thread reads a run, another adds up the one before it. */
struct summing {
    struct store *store;
    const struct runs *runs;
    struct run_extent extent;
    size_t taken;
    int64_t precision;
    struct aliases aliases;
    struct sum sum;
    struct error *error;
};

struct read_run {
    const struct run *run;
    struct profile *profile; /* NULL if it could not be read */
    struct error error;
};

static bool take_run(void *context, void *job)
{
    struct summing *summing = context;
    struct read_run *read = job;
    if (summing->taken == summing->runs->list.count)
        return false;
    read->run = &summing->runs->list.items[summing->taken++];
    read->profile = store_read_extent(summing->store, read->run->id, summing->extent,
                                      &summing->aliases, &read->error);
    return true;
}

static void weigh_run(void *context, void *job)
{
    const struct summing *summing = context;
    struct read_run *read = job;
    if (read->profile && (summing->precision > 1 || read->run->weight != 1))
        profile_scale(read->profile, (long double)read->run->weight * summing->precision, 1);
}

static bool add_run(void *context, void *job)
{
    struct summing *summing = context;
    struct read_run *read = job;
    if (read->profile &&
        sum_add(&summing->sum, profile_take(&read->profile), read->run->name, &read->error))
        return true;
    *summing->error = read->error;
    return fail_in(summing->error, read->run->name);
}

static void release_run(void *job)
{
    profile_delete(((struct read_run *)job)->profile);
}

static struct profile *read_sum(struct store *store, struct runs *runs, struct run_extent extent,
                                enum conflict_policy policy, struct error *error)
{
    struct summing summing = {store, runs, extent, .sum.policy = policy, .error = error};
    struct profile *result = NULL;
    if (choose_precision(store, runs, &summing.precision, error) &&
        find_aliases(store, runs, &summing.aliases, error) &&
        pipeline_run((struct pipeline){&summing, sizeof(struct read_run), take_run, weigh_run,
                                       add_run, release_run, .most_threads = 2}))
        result = sum_finish(&summing.sum, error);
    sum_free(&summing.sum);
    table_free(&summing.aliases.table);
    if (result && summing.precision > 1)
        profile_scale(result, 1, summing.precision);
    return result;
}

struct profile *store_read_sum(struct store *store, struct runs *runs, enum conflict_policy policy,
                               struct error *error)
{
    return read_sum(store, runs, (struct run_extent){ALL_PARTS}, policy, error);
}

/* Where runs conflict, it is their places that tell. */
struct profile *store_read_tree(struct store *store, struct runs *runs, size_t levels,
                                struct error *error)
{
    struct run_extent extent = {runs->list.count == 1 ? PART_STACKS : ALL_PARTS, levels};
    return read_sum(store, runs, extent, CONFLICT_HOTTEST, error);
}
