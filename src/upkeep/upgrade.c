/* Converting a warehouse to today's format, which any other write does too. */
#include "store/store.h"
#include "upkeep/upkeep.h"

bool upgrade(struct context *context)
{
    AUTO_STORE *store = store_open(context, STORE_WRITE);
    return store && store_finish(store, &context->error);
}
