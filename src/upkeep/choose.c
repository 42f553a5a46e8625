#include "upkeep/choose.h"

#include "embedded.h"
#include "store/select.h"

bool choose_named(struct context *context, struct store *store, const struct words *selections,
                  struct runs *runs)
{
    FOR_EACH (text, &selections->list)
        if (!store_select_all(store, *text, select_options_of(context, false), runs,
                              &context->error))
            return false;
    return true;
}

bool check_has_limit(const struct prune_request *request, const char *command, struct error *error)
{
    return request->keep_last >= 0 || request->older_than >= 0 ||
           fail_usage(error, "%s needs --keep-last, --older-than or both", command);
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

bool choose_expired(struct context *context, struct store *store,
                    const struct prune_request *request, bool to_archive, struct rows *expired)
{
    const struct parameter *parameters = PARAMETERS(
        {"keep_last", request->keep_last < 0 ? value_null() : value_integer(request->keep_last)},
        {"older_than", request->older_than < 0 ? value_null() : value_real(request->older_than)},
        {"detail_only", value_integer(request->detail_only || to_archive)},
        {"archiving", value_integer(to_archive)}, {"series", value_text(context->series)});
    return (!context->series || check_series(store, context->series, &context->error)) &&
           store_query(store, query_expired, parameters, expired, &context->error);
}
