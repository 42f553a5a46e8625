/* Named sets of runs. */
#include "embedded.h"
#include "store/names.h"
#include "store/select.h"
#include "upkeep/upkeep.h"

/* It may be written as it is in RUNS. */
static bool check_name(const char **name, struct error *error)
{
    *name += **name == '@';
    return name_check("set", *name, error);
}

bool set_list(struct context *context, const char *name, struct rows *members)
{
    struct error *error = &context->error;
    if (name && !check_name(&name, error))
        return false;
    AUTO_STORE *store = store_open(context, STORE_READ);
    return store &&
           store_query(store, query_sets, PARAMETERS({"name", value_text(name)}), members, error) &&
           (!name || rows_count(members) || fail(error, "there is no set '%s'", name));
}

bool set_delete(struct context *context, const char *name)
{
    struct error *error = &context->error;
    if (!check_name(&name, error))
        return false;
    AUTO(rows) members = {0};
    AUTO_STORE *store = store_open(context, STORE_WRITE);
    return store &&
           store_query(store, sql_edit_clear_set, PARAMETERS({"name", value_text(name)}), &members,
                       error) &&
           (rows_count(&members) || fail(error, "there is no set '%s'", name)) &&
           store_finish(store, error);
}

static bool check_sums_fit(struct store *store, const char *name, struct error *error)
{
    AUTO(rows) metrics = {0};
    return store_query(store, sql_edit_overflowing_metrics, PARAMETERS({"name", value_text(name)}),
                       &metrics, error) &&
           (!rows_count(&metrics) ||
            fail(error,
                 "with these weights, the %s of @%s would add up to more than 2^63-1. Its largest "
                 "part is in function %.*s of run %s",
                 rows_string(&metrics, 0, "metric"), name,
                 TEXT_BRIEF(text_of(rows_string(&metrics, 0, "function"))),
                 rows_string(&metrics, 0, "run")));
}

bool set_save(struct context *context, const struct set_request *request)
{
    struct error *error = &context->error;
    const char *name = request->name;
    if (!check_name(&name, error))
        return false;
    AUTO(runs) runs = {0};
    AUTO_STORE *store = store_open(context, STORE_WRITE);
    if (!store ||
        !store_select_all(store, request->runs, select_options_of(context, false), &runs, error))
        return false;
    FOR_EACH (run, &runs.list)
        run->weight *= request->weight;
    if (request->half_life > 0)
        runs_decay(&runs, request->half_life);
    const struct parameter *parameters = PARAMETERS(
        {"name", value_text(name)}, {"runs", runs_ids(&runs)}, {"weights", runs_weights(&runs)});
    const char *clear = request->update ? sql_edit_clear_set_in_series : sql_edit_clear_set;
    if ((!request->add && !store_query(store, clear, parameters, NULL, error)) ||
        !store_query(store, sql_edit_add_to_set, parameters, NULL, error) ||
        !check_sums_fit(store, name, error) || !store_finish(store, error))
        return false;
    note(context, "@%s %s %s", name,
         request->add      ? "now also holds"
         : request->update ? "is updated with"
                           : "holds",
         runs_describe(&runs, &context->arena));
    return true;
}
