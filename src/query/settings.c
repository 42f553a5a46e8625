#include "query/settings.h"

#include "base/buffer.h"
#include "embedded.h"

void settings_add_options(struct request *request, struct options *options)
{
    static const char *const keys[] = {"threshold", "min-impact", "metric",    "ignore",   "hide",
                                       "rename",    "workload",   "normalize", "max-total"};
    AUTO(options) all = {0};
    request_add_diff_options(request, &all);
    request_add_scope_options(request, &all);
    request_add_metric_option(request, &all);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        vector_push(&options->list, *options_find(&all, keys[i]));
}

static bool is_given(const struct option_spec *option)
{
    if (option->number)
        return *option->number >= 0;
    if (option->choice)
        return *option->choice >= 0;
    return option->text ? *option->text != NULL : (option->pairs ?: option->words)->list.count > 0;
}

static void copy_value(const struct option_spec *to, const struct option_spec *from)
{
    if (to->number)
        *to->number = *from->number;
    else if (to->choice)
        *to->choice = *from->choice;
    else if (to->text)
        *to->text = *from->text;
    else
        *(to->pairs ?: to->words) = *(from->pairs ?: from->words);
}

/* NULL if there is none, or more than one. */
static const char *series_of(const struct query *query)
{
    const struct runs *runs = query->runs.list.count ? &query->runs : &query->base;
    if (!runs->list.count)
        return query->context->series;
    return runs_span_series(runs) ? NULL : runs->list.items->series;
}

bool query_apply_settings(struct query *query)
{
    const char *series = series_of(query);
    AUTO(rows) stored = {0};
    if (!series || !query->warehouse)
        return true;
    if (!store_query(query->warehouse, query_settings, PARAMETERS({"series", value_text(series)}),
                     &stored, query->error))
        return false;
    if (!rows_count(&stored))
        return true;

    AUTO(options) asked = {0};
    AUTO(options) kept = {0};
    AUTO(buffer) used = {0};
    query->settled = *query->request;
    query->request = &query->settled;
    settings_add_options(&query->settled, &asked);
    settings_add_options(&query->settings, &kept);
    for (size_t row = 0; row < rows_count(&stored); row++) {
        const char *key = rows_string(&stored, row, "key"),
                   *value = arena_string(query->arena, rows_string(&stored, row, "value"));
        const struct option_spec *option = options_find(&asked, key);
        if (!option || is_given(option))
            continue;
        if (!option_set(options_find(&kept, key), value, query->error))
            return fail(query->error, "the setting %s of the series %s cannot be '%s'", key, series,
                        value);
        buffer_printf(&used, " --%s=%s", key, value);
    }
    for (size_t i = 0; i < asked.list.count; i++)
        if (is_given(&kept.list.items[i]))
            copy_value(&asked.list.items[i], &kept.list.items[i]);
    if (used.size && !query->suite_size)
        note(query->context, "from the settings of %s:%s", series, buffer_string(&used));
    query->metric = query->settled.metric;
    return true;
}
