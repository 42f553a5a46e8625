#include "query/settings.h"

#include "base/buffer.h"
#include "embedded.h"

static const struct {
    const char *key;
    enum purpose purpose; /* the first that uses it */
    bool is_for_commands; /* a server or an SQL call has no exit status, and reads no directory */
} settings[] = {
    {"metric", FOR_FIGURES},     {"hide", FOR_FIGURES},        {"rename", FOR_FIGURES},
    {"threshold", FOR_VERDICTS}, {"min-impact", FOR_VERDICTS}, {"ignore", FOR_VERDICTS},
    {"workload", FOR_VERDICTS},  {"normalize", FOR_VERDICTS},  {"repo", FOR_VERDICTS, true},
    {"focus", FOR_CHANGES},      {"exclude", FOR_CHANGES},     {"label", FOR_CHANGES},
    {"by", FOR_CHANGES},         {"fail", FOR_CHANGES, true},  {"max-total", FOR_DIFF},
    {"base-last", FOR_DIFF},     {"inclusive", FOR_DIFF},      {"force", FOR_DIFF},
    {"allow", FOR_VERDICTS},     {"archived", FOR_INGEST},
};

void settings_add_options(struct request *request, struct options *options)
{
    AUTO(options) all = {0};
    request_add_diff_options(request, &all);
    request_add_scope_options(request, &all);
    request_add_metric_option(request, &all);
    options_add(&all, OPTIONS({"archived", .flag = &request->archived}));
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        vector_push(&options->list, *options_find(&all, settings[i].key));
}

bool setting_set(const struct option_spec *option, const char *value, struct error *error)
{
    if (!option->flag)
        return option_set(option, value, error) &&
               (!option->count || *option->count > 0 ||
                fail_usage(error, "%s takes a number above 0", option->name));
    *option->flag = !strcmp(value, "true");
    return *option->flag || !strcmp(value, "false") ||
           fail_usage(error, "%s is true or false, not '%s'", option->name, value);
}

static bool is_given(const struct option_spec *option)
{
    if (option->flag)
        return *option->flag;
    if (option->count)
        return *option->count >= 0;
    if (option->number)
        return *option->number >= 0;
    if (option->choice)
        return *option->choice >= 0;
    return option->text ? *option->text != NULL : (option->pairs ?: option->words)->list.count > 0;
}

static void copy_value(const struct option_spec *to, const struct option_spec *from)
{
    if (to->flag)
        *to->flag = *from->flag;
    else if (to->count)
        *to->count = *from->count;
    else if (to->number)
        *to->number = *from->number;
    else if (to->choice)
        *to->choice = *from->choice;
    else if (to->text)
        *to->text = *from->text;
    else
        *(to->pairs ?: to->words) = *(from->pairs ?: from->words);
}

const char *settings_series(const struct query *query)
{
    const struct runs *runs = query->runs.list.count ? &query->runs : &query->base;
    if (!runs->list.count)
        return query->context->series;
    return runs_span_series(runs) ? NULL : runs->list.items->series;
}

/* The same as settings_read. `used` gets them as flags. */
static bool read_and_list(struct query *query, const char *series, enum purpose purpose,
                          struct request *found, struct buffer *used)
{
    AUTO(rows) stored = {0};
    AUTO(options) asked = {0};
    AUTO(options) kept = {0};
    struct request flags = *query->request;
    if (!store_query(query->warehouse, query_settings, PARAMETERS({"series", value_text(series)}),
                     &stored, query->error))
        return false;
    settings_add_options(&flags, &asked);
    settings_add_options(found, &kept);
    for (size_t row = 0; row < rows_count(&stored); row++) {
        const char *key = rows_string(&stored, row, "key"),
                   *value = arena_string(query->arena, rows_string(&stored, row, "value"));
        const struct option_spec *option = options_find(&kept, key);
        size_t at = option ? (size_t)(option - kept.list.items) : 0;
        if (!option || is_given(&asked.list.items[at]) || settings[at].purpose > purpose ||
            (settings[at].is_for_commands && !query->context->reads_files))
            continue;
        if (!setting_set(option, value, query->error))
            return fail(query->error, "the setting %s of the series %s cannot be '%s'", key, series,
                        value);
        if (is_given(option))
            buffer_printf(used, " --%s%s%s", key, option->flag ? "" : "=",
                          option->flag ? "" : value);
    }
    return true;
}

bool settings_read(struct query *query, const char *series, enum purpose purpose,
                   struct request *found)
{
    AUTO(buffer) used = {0};
    return read_and_list(query, series, purpose, found, &used);
}

static void settle(struct query *query)
{
    AUTO(options) settled = {0};
    AUTO(options) kept = {0};
    query->settled = *query->request;
    query->request = &query->settled;
    settings_add_options(&query->settled, &settled);
    settings_add_options(&query->settings, &kept);
    for (size_t i = 0; i < kept.list.count; i++)
        if (is_given(&kept.list.items[i]))
            copy_value(&settled.list.items[i], &kept.list.items[i]);
    query->metric = query->settled.metric;
}

bool query_apply_settings(struct query *query, enum purpose purpose)
{
    const char *series = settings_series(query);
    AUTO(buffer) used = {0};
    if (!series || !query->warehouse)
        return true;
    if (!read_and_list(query, series, purpose, &query->settings, &used))
        return false;
    if (!used.size)
        return true;
    if (!query->suite_size)
        note(query->context, "from the settings of %s:%s", series, buffer_string(&used));
    settle(query);
    return true;
}

bool query_apply_suite_settings(struct query *whole, enum purpose purpose)
{
    struct request *shared = &whole->settings;
    const struct run *first = whole->runs.list.items;
    TABLE(struct seen { uint64_t key; }) seen = {0};
    bool agree = true;
    for (const struct run *run = first; agree && run < first + whole->runs.list.count; run++) {
        size_t known = seen.count;
        table_intern(&seen, (struct seen){text_digest(text_of(run->series))});
        if (seen.count == known)
            continue;
        AUTO(request) own = request_new();
        agree = settings_read(whole, run->series, purpose, &own) &&
                (run == first ||
                 (own.inclusive == shared->inclusive &&
                  !strcmp(own.repository ?: "", shared->repository ?: "")) ||
                 fail(whole->error,
                      "%s and %s differ in the setting %s, which holds for a whole suite: set it "
                      "for both, or give --series",
                      first->series, run->series,
                      own.inclusive == shared->inclusive ? "repo" : "inclusive"));
        shared->inclusive = own.inclusive;
        shared->repository = own.repository;
    }
    table_free(&seen);
    settle(whole);
    return agree;
}
