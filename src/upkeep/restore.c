/* Making archived runs plain again. prune.c archives them. */
#include "store/archive.h"
#include "store/select.h"
#include "upkeep/upkeep.h"

bool restore(struct context *context, const struct words *selections)
{
    struct error *error = &context->error;
    AUTO(runs) runs = {0};
    AUTO_STORE *store = store_open(context, STORE_WRITE);
    if (!store)
        return false;
    FOR_EACH (text, &selections->list)
        if (!store_select_all(store, *text, (struct select_options){context->series}, &runs, error))
            return false;
    FOR_EACH (run, &runs.list)
        if (!store_restore_run(store, run->id, error))
            return false;
    if (!store_finish(store, error))
        return false;
    note(context, "restored %s", runs_describe(&runs, &context->arena));
    return true;
}
