/* Deleting runs, by name or by age. */
#include "embedded.h"
#include "store/archive.h"
#include "store/seal.h"
#include "upkeep/choose.h"

/* A damaged archive cannot say which spans it uses, so then they all stay. */
static bool delete_runs(struct store *store, struct runs *runs, struct error *error)
{
    return store_query(store, sql_edit_delete_runs, PARAMETERS({"runs", runs_ids(runs)}), NULL,
                       error) &&
           store_query(store, sql_edit_delete_unused_functions, NULL, NULL, error) &&
           (store_query(store, sql_edit_delete_unused_spans, NULL, NULL, error) ||
            store_met_damage(store));
}

static bool delete_detail(struct store *store, struct runs *runs, struct error *error)
{
    const struct parameter *parameters = PARAMETERS({"runs", runs_ids(runs)});
    bool ok = store_query(store, sql_edit_keep_calls, parameters, NULL, error) &&
              store_query(store, sql_edit_delete_detail, parameters, NULL, error);
    FOR_EACH (run, &runs->list)
        ok = ok && store_seal_run(store, run->id, error);
    return ok;
}

/* A series that a baseline lacks passes the gate, however slow it gets. */
static bool check_sets_keep_series(struct store *store, struct runs *runs, struct error *error)
{
    AUTO(rows) found = {0};
    return store_query(store, sql_edit_deserted_set, PARAMETERS({"runs", runs_ids(runs)}), &found,
                       error) &&
           (!rows_count(&found) ||
            fail(error,
                 "without %s/%s, @%s would have no run of that series to judge its others by: "
                 "put another in with `profdb set --update`, or give --force",
                 rows_string(&found, 0, "series"), rows_string(&found, 0, "name"),
                 rows_string(&found, 0, "run_set")));
}

bool remove_runs(struct context *context, const struct words *selections, bool force)
{
    struct error *error = &context->error;
    AUTO(runs) runs = {0};
    AUTO_STORE *store = store_open(context, STORE_WRITE);
    if (!store || !choose_named(context, store, selections, &runs) ||
        (!force && !check_sets_keep_series(store, &runs, error)) ||
        !delete_runs(store, &runs, error) || !store_finish(store, error))
        return false;
    note(context, "deleted %s", runs_describe(&runs, &context->arena));
    return true;
}

/* A damaged run keeps it too, since a new seal would vouch for the damage. */
static bool find_need_of_detail(struct context *context, struct store *store, int64_t run,
                                const char **reason)
{
    AUTO(rows) setting = {0};
    AUTO(rows) growth = {0};
    const struct parameter *parameters = PARAMETERS({"run", value_integer(run)});
    if (!store_query(store, sql_edit_setting_needing_detail, parameters, &setting,
                     &context->error) ||
        !store_query(store, sql_edit_grows_without_detail, parameters, &growth, &context->error))
        return false;
    *reason = rows_count(&growth) ? "they are archived, and would take more room without it" : NULL;
    if (rows_count(&setting))
        *reason = arena_printf(
            &context->arena,
            "the series' setting %s needs it. To prune them, delete that with `profdb config`",
            rows_string(&setting, 0, "key"));
    if (*reason)
        return true;
    if (!store_inspect_run(store, run, SEAL_OF_FIGURES, reason, &context->error) ||
        (!*reason && !store_inspect_run(store, run, SEAL_OF_SOURCES, reason, &context->error)))
        return false;
    *reason = *reason ? "they are damaged. `profdb verify` lists them" : NULL;
    return true;
}

static bool spare_needed_detail(struct context *context, struct store *store, struct rows *taken)
{
    AUTO(rows) expired = rows_take(taken);
    AUTO(rows) overlay = {0};
    const char *reason, *said = NULL;
    bool has_archives;
    *taken = rows_like(&expired);
    if (!store_any_archived(store, value_null(), &has_archives, &context->error) ||
        (has_archives && !store_lay_overlay(store, &overlay, &context->error)))
        return false;
    for (size_t row = 0; row < rows_count(&expired); row++) {
        if (!find_need_of_detail(context, store, rows_integer(&expired, row, "run_id"), &reason))
            return false;
        if (!reason) {
            rows_add_row(taken, rows_row(&expired, row));
            continue;
        }
        const char *line = arena_printf(&context->arena, "runs of %s keep their detail: %s",
                                        rows_string(&expired, row, "series"), reason);
        if (!same_string(line, said))
            note(context, "%s", said = line);
    }
    return store_lift_overlay(store, &overlay, &context->error);
}

bool prune(struct context *context, const struct prune_request *request, struct rows *taken)
{
    struct error *error = &context->error;
    if (!check_has_limit(request, "prune", error))
        return false;

    AUTO(runs) runs = {0};
    AUTO_STORE *store = store_open(context, request->dry_run ? STORE_READ : STORE_WRITE);
    if (!store || !choose_expired(context, store, request, false, taken) ||
        (request->detail_only && !spare_needed_detail(context, store, taken)))
        return false;
    for (size_t row = 0; row < rows_count(taken); row++)
        runs_add(&runs, (struct run){.id = rows_integer(taken, row, "run_id")});
    if ((runs.list.count && !request->dry_run &&
         !(request->detail_only ? delete_detail : delete_runs)(store, &runs, error)) ||
        !store_finish(store, error))
        return false;
    note(context, "%s %s%zu run%s", request->dry_run ? "would delete" : "deleted",
         request->detail_only ? "the detail of " : "", runs.list.count, plural(runs.list.count));
    return true;
}
