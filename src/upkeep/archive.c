/* Packing the detail of old runs, and making it plain again. */
#include "store/archive.h"
#include "upkeep/choose.h"

/* Each run is a transaction, so that an ingest need not wait for all, and a kill undoes only one.
 */
static bool archive_run(struct context *context, int64_t run)
{
    AUTO_STORE *store = store_open(context, STORE_WRITE);
    return store && store_archive_run(store, run, &context->error) &&
           store_finish(store, &context->error);
}

bool archive(struct context *context, const struct prune_request *request, struct rows *taken)
{
    if (!check_has_limit(request, "archive", &context->error))
        return false;
    AUTO_STORE *reader = store_open(context, STORE_READ);
    if (!reader || !choose_expired(context, reader, request, true, taken) ||
        !store_finish(reader, &context->error))
        return false;

    size_t count = rows_count(taken);
    for (size_t row = 0; row < count && !request->dry_run; row++)
        if (!archive_run(context, rows_integer(taken, row, "run_id")))
            return false;
    note(context, "%s %zu run%s", request->dry_run ? "would archive" : "archived", count,
         plural(count));
    return true;
}

bool restore(struct context *context, const struct words *selections)
{
    struct error *error = &context->error;
    AUTO(runs) named = {0};
    AUTO(runs) restored = {0};
    AUTO_STORE *store = store_open(context, STORE_WRITE);
    if (!store || !choose_named(context, store, selections, &named))
        return false;
    FOR_EACH (run, &named.list) {
        bool is_archived;
        if (!store_any_archived(store, value_integer(run->id), &is_archived, error) ||
            !store_restore_run(store, run->id, error))
            return false;
        if (is_archived)
            runs_add(&restored, *run);
    }
    if (!restored.list.count) {
        note(context, "none of these runs is archived; nothing changed");
        return true;
    }
    if (!store_finish(store, error))
        return false;
    note(context, "restored %s", runs_describe(&restored, &context->arena));
    return true;
}
