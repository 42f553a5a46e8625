/* Deleting runs, by name or by age. */
#include "embedded.h"
#include "upkeep/choose.h"

static bool delete_runs(struct store *store, struct runs *runs, bool detail_only,
                        struct error *error)
{
    const struct parameter *parameters = PARAMETERS({"runs", runs_ids(runs)});
    if (detail_only)
        return store_query(store, sql_edit_keep_calls, parameters, NULL, error) &&
               store_query(store, sql_edit_delete_detail, parameters, NULL, error);
    return store_query(store, sql_edit_delete_runs, parameters, NULL, error) &&
           store_query(store, sql_edit_delete_unused_functions, NULL, NULL, error);
}

bool remove_runs(struct context *context, const struct words *selections)
{
    struct error *error = &context->error;
    AUTO(runs) runs = {0};
    AUTO_STORE *store = store_open(context, STORE_WRITE);
    if (!store || !choose_named(context, store, selections, &runs) ||
        !delete_runs(store, &runs, false, error) || !store_finish(store, error))
        return false;
    note(context, "deleted %s", runs_describe(&runs, &context->arena));
    return true;
}

bool prune(struct context *context, const struct prune_request *request, struct rows *taken)
{
    struct error *error = &context->error;
    if (!check_has_limit(request, "prune", error))
        return false;

    AUTO(runs) runs = {0};
    AUTO_STORE *store = store_open(context, request->dry_run ? STORE_READ : STORE_WRITE);
    if (!store || !choose_expired(context, store, request, false, taken))
        return false;
    for (size_t row = 0; row < rows_count(taken); row++)
        runs_add(&runs, (struct run){.id = rows_integer(taken, row, "run_id")});
    if ((runs.list.count && !request->dry_run &&
         !delete_runs(store, &runs, request->detail_only, error)) ||
        !store_finish(store, error))
        return false;
    note(context, "%s %s%zu run%s", request->dry_run ? "would delete" : "deleted",
         request->detail_only ? "the detail of " : "", runs.list.count, plural(runs.list.count));
    return true;
}
