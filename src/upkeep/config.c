/* Keeping the settings of a series. query/settings.h applies them. */
#include "embedded.h"
#include "query/settings.h"
#include "upkeep/upkeep.h"

/* Checks a value, if one is given, as its flag would. */
static bool check_setting(const char *key, const char *value, bool *is_list, struct error *error)
{
    AUTO(request) scratch = request_new();
    AUTO(options) options = {0};
    settings_add_options(&scratch, &options);
    const struct option_spec *option = options_find(&options, key);
    if (option) {
        *is_list = option->words || option->pairs;
        struct grouping grouping;
        return !value ||
               (*value ? setting_set(option, value, error) &&
                             grouping_parse(scratch.scope.by, &grouping, error)
                       : fail_usage(error, "%s cannot be empty; --delete removes it", key));
    }
    fail_usage(error, "there is no setting '%s'; there is", key);
    FOR_EACH (known, &options.list)
        fail_more(error, "%s %s", known == options.list.items ? "" : ",", known->name);
    return false;
}

bool config_list(struct context *context, const char *key, struct rows *settings)
{
    bool is_list;
    if (key && !check_setting(key, NULL, &is_list, &context->error))
        return false;
    AUTO(rows) all = {0};
    AUTO_STORE *store = store_open(context, STORE_READ);
    if (!store ||
        !store_query(store, query_settings, PARAMETERS({"series", value_text(context->series)}),
                     &all, &context->error))
        return false;
    *settings = key ? rows_where(&all, "key", key) : rows_take(&all);
    return true;
}

/* Without --series, the only one that there is. */
static bool choose_series(struct context *context, struct store *store, const char **series)
{
    AUTO(runs) all = {0};
    *series = context->series;
    if (*series)
        return true;
    if (!store_list_runs(store, NULL, NULL, &all, &context->error))
        return false;
    *series = all.list.count ? arena_string(&context->arena, all.list.items->series) : "default";
    return !runs_span_series(&all) ||
           fail_usage(&context->error, "there are several series: give --series with one of them, "
                                       "or with '*' for all");
}

/* A series may get its settings before its first run, but one that has runs must suit them. */
static bool check_fit(struct context *context, struct store *store,
                      const struct parameter *parameters, const char *series, const char *key)
{
    AUTO(rows) fit = {0};
    if (!store_query(store, sql_edit_setting_fit, parameters, &fit, &context->error))
        return false;
    if (!rows_integer(&fit, 0, "runs"))
        note(context, "warning: no run is of the series '%s' yet", series);
    else if (!strcmp(key, "metric") && !rows_integer(&fit, 0, "has_metric"))
        return fail(&context->error, "no run of the series '%s' has that metric", series);
    else if (!strcmp(key, "hide") && !rows_integer(&fit, 0, "has_stacks"))
        return fail(&context->error, "hide needs stacks, and no run of the series '%s' has any",
                    series);
    return true;
}

static bool check_detail_is_there(struct store *store, const struct parameter *parameters,
                                  struct error *error)
{
    AUTO(rows) pruned = {0};
    return store_query(store, sql_edit_setting_needing_detail, parameters, &pruned, error) &&
           (!rows_count(&pruned) ||
            fail(error,
                 "this setting needs the detail that `prune --detail-only` dropped from %s/%s: "
                 "first delete the pruned runs or ingest them again with --replace, or give --%s "
                 "to each command instead",
                 rows_string(&pruned, 0, "series"), rows_string(&pruned, 0, "name"),
                 rows_string(&pruned, 0, "key")));
}

bool config_change(struct context *context, const char *key, const char *value, bool delete)
{
    struct error *error = &context->error;
    const char *series;
    bool is_list;
    if (!check_setting(key, delete ? NULL : value, &is_list, error))
        return false;
    AUTO(rows) deleted = {0};
    AUTO_STORE *store = store_open(context, STORE_WRITE);
    if (!store || !choose_series(context, store, &series))
        return false;
    const struct parameter *parameters =
        PARAMETERS({"series", value_text(series)}, {"key", value_text(key)},
                   {"value", value_text(value)}, {"any_value", value_integer(!value || !is_list)});
    if (!store_query(store, sql_edit_delete_setting, parameters, &deleted, error))
        return false;
    if (delete)
        return rows_count(&deleted)
                   ? store_finish(store, error)
                   : fail(error, "the series '%s' has no such setting of its own", series);
    return check_fit(context, store, parameters, series, key) &&
           store_query(store, sql_edit_add_setting, parameters, NULL, error) &&
           check_detail_is_there(store, parameters, error) && store_finish(store, error);
}
