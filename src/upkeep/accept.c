/* Accepting a function's cost or a result in some runs, and taking that back. */
#include "compare/compare.h"
#include "embedded.h"
#include "query/find_function.h"
#include "store/select.h"
#include "upkeep/upkeep.h"

/* Any number of series may be meant: one cause often hits several. */
static bool select_runs(struct context *context, struct store *store, const char *text,
                        struct runs *runs)
{
    return !text ||
           store_select_all(store, text, select_options_of(context, true), runs, &context->error);
}

static bool list(struct context *context, struct store *store, const struct accept_request *request,
                 struct rows *found)
{
    AUTO(runs) runs = {0};
    return select_runs(context, store, request->runs, &runs) &&
           store_query(store, query_acceptances,
                       PARAMETERS({"function", value_text(request->function)},
                                  {"runs", request->runs ? runs_ids(&runs) : value_null()},
                                  {"series", value_text(request->runs ? NULL : context->series)}),
                       found, &context->error);
}

bool accept_list(struct context *context, const struct accept_request *request, struct rows *found)
{
    AUTO_STORE *store = store_open(context, STORE_READ);
    return store && list(context, store, request, found);
}

bool accept_delete(struct context *context, const struct accept_request *request)
{
    struct error *error = &context->error;
    AUTO(rows) found = {0};
    AUTO_STORE *store = store_open(context, STORE_WRITE);
    if (!store || !list(context, store, request, &found))
        return false;
    size_t count = rows_count(&found);
    if (!count)
        return fail(error, "'%s' is not accepted%s%s; `profdb accept` lists what is",
                    request->function, request->runs ? " in " : "", request->runs ?: "");
    for (size_t row = 0; row < count; row++)
        if (!store_query(store, sql_edit_delete_acceptance,
                         PARAMETERS({"run", rows_get(&found, row, "run_id")},
                                    {"function", rows_get(&found, row, "function")}),
                         NULL, error))
            return false;
    if (!store_finish(store, error))
        return false;
    note(context, "took back %zu acceptance%s", count, plural(count));
    return true;
}

/* Settles `name`, which may be a pattern. */
static bool accept_function(struct query *query, const char **name, const char *reason,
                            struct rows *saved)
{
    struct found_function function = {.stable_name = EVERYTHING};
    rows_free(saved);
    *saved = (struct rows){0};
    if (!same_string(*name, EVERYTHING) && !find_function(query, *name, &function))
        return false;
    *name = function.stable_name;
    return query_rows(query, sql_edit_accept,
                      PARAMETERS({"function", value_text(*name)}, {"functions", function.ids},
                                 {"reason", value_text(reason)}),
                      saved);
}

bool accept_save(struct context *context, const struct accept_request *request)
{
    struct error *error = &context->error;
    if (!text_trim(text_of(request->reason)).size)
        return fail_usage(error, "accept needs --reason, for those who meet this cost later");
    AUTO(rows) saved = {0};
    AUTO(request) question = request_new();
    AUTO_STORE *store = store_open(context, STORE_WRITE);
    AUTO(query) query = query_borrowing(context, &question, store);
    const char *name = request->function;
    if (!store || !select_runs(context, store, request->runs, &query.runs) ||
        !query_rows(
            &query, sql_edit_accept_result,
            PARAMETERS({"function", value_text(name)}, {"reason", value_text(request->reason)}),
            &saved) ||
        (!rows_count(&saved) && !accept_function(&query, &name, request->reason, &saved)) ||
        !store_finish(store, error))
        return false;
    note(context, "accepted %s in %zu run%s", name, rows_count(&saved), plural(rows_count(&saved)));
    return true;
}
