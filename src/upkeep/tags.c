/* Correcting the tags and the build of stored runs. */
#include "embedded.h"
#include "store/select.h"
#include "upkeep/upkeep.h"

static bool check_request(const struct tag_request *request, struct error *error)
{
    FOR_EACH (tag, &request->tags.list) {
        if (**tag == '=' || !strchr(*tag, '='))
            return fail_usage(error, "a tag is KEY=VALUE, not '%s'", *tag);
        if (text_starts(text_of(*tag), "build="))
            return fail_usage(error, "the build is no tag: give --build %s", strchr(*tag, '=') + 1);
    }
    return request->tags.list.count || request->deleted.list.count || request->build ||
           fail_usage(error, "tag needs KEY=VALUE, --build or --delete");
}

static bool delete_tags(struct store *store, struct runs *runs, const struct words *keys,
                        struct error *error)
{
    FOR_EACH (key, &keys->list) {
        AUTO(rows) deleted = {0};
        if (!store_query(store, sql_edit_delete_tag,
                         PARAMETERS({"runs", runs_ids(runs)}, {"key", value_text(*key)}), &deleted,
                         error))
            return false;
        if (!rows_count(&deleted))
            return fail(error, "none of these runs has the tag '%s'", *key);
    }
    return true;
}

bool tag_runs(struct context *context, const struct tag_request *request)
{
    struct error *error = &context->error;
    if (!check_request(request, error))
        return false;
    AUTO(runs) runs = {0};
    AUTO_STORE *store = store_open(context, STORE_WRITE);
    if (!store ||
        !store_select_all(store, request->runs, select_options_of(context, false), &runs, error) ||
        !delete_tags(store, &runs, &request->deleted, error))
        return false;
    FOR_EACH (run, &runs.list)
        if (!store_write_provenance(store, run->id, &(struct input_files){0},
                                    request->tags.list.items, request->tags.list.count, error))
            return false;
    if (!store_query(store, sql_edit_revise_runs,
                     PARAMETERS({"runs", runs_ids(&runs)}, {"build", value_text(request->build)}),
                     NULL, error) ||
        !store_finish(store, error))
        return false;
    note(context, "changed %s", runs_describe(&runs, &context->arena));
    return true;
}
