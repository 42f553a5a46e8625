/* Deleting runs, by name or by age, and archiving them. */
#include "embedded.h"
#include "store/archive.h"
#include "store/select.h"
#include "upkeep/upkeep.h"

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
    if (!store)
        return false;
    FOR_EACH (text, &selections->list)
        if (!store_select_all(store, *text, (struct select_options){context->series}, &runs, error))
            return false;
    if (!delete_runs(store, &runs, false, error) || !store_finish(store, error))
        return false;
    note(context, "deleted %s", runs_describe(&runs, &context->arena));
    return true;
}

static bool check_series(struct store *store, const char *series, struct error *error)
{
    AUTO(runs) all = {0};
    if (!store_list_runs(store, NULL, NULL, &all, error))
        return false;
    FOR_EACH (run, &all.list)
        if (!strcmp(run->series, series))
            return true;
    return fail(error, "there is no series '%s'", series);
}

static bool list_expired(struct store *store, struct context *context,
                         const struct prune_request *request, struct rows *expired)
{
    struct value keep_last =
                     request->keep_last < 0 ? value_null() : value_integer(request->keep_last),
                 older_than =
                     request->older_than < 0 ? value_null() : value_real(request->older_than);
    return (!context->series || check_series(store, context->series, &context->error)) &&
           store_query(
               store, query_expired,
               PARAMETERS({"keep_last", keep_last}, {"older_than", older_than},
                          {"detail_only", value_integer(request->detail_only || request->archives)},
                          {"archiving", value_integer(request->archives)},
                          {"series", value_text(context->series)}),
               expired, &context->error);
}

/* Each run is a transaction, so that an ingest need not wait for all, and a kill undoes only one.
 */
static bool archive(struct context *context, const struct prune_request *request,
                    struct rows *taken)
{
    struct error *error = &context->error;
    AUTO_STORE *reader = store_open(context, STORE_READ);
    if (!reader || !list_expired(reader, context, request, taken) || !store_finish(reader, error))
        return false;
    size_t count = rows_count(taken);
    for (size_t row = 0; row < count && !request->dry_run; row++) {
        AUTO_STORE *store = store_open(context, STORE_WRITE);
        if (!store || !store_archive_run(store, rows_integer(taken, row, "run_id"), error) ||
            !store_finish(store, error))
            return false;
    }
    note(context, "%s %zu run%s", request->dry_run ? "would archive" : "archived", count,
         plural(count));
    return true;
}

bool prune(struct context *context, const struct prune_request *request, struct rows *taken)
{
    struct error *error = &context->error;
    if (request->keep_last < 0 && request->older_than < 0)
        return fail_usage(error, "%s needs --keep-last, --older-than or both",
                          request->archives ? "archive" : "prune");
    if (request->archives)
        return archive(context, request, taken);
    AUTO(runs) runs = {0};
    AUTO_STORE *store = store_open(context, request->dry_run ? STORE_READ : STORE_WRITE);
    if (!store || !list_expired(store, context, request, taken))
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
