/* Checking the file, and then what is in it. */
#include "embedded.h"
#include "store/archive.h"
#include "upkeep/upkeep.h"

bool verify(struct context *context, struct rows *problems)
{
    AUTO_STORE *store = store_open(context, STORE_READ);
    /* Nothing else can be trusted in a file that fails SQLite's own check. */
    return store && store_query(store, sql_open_integrity, NULL, problems, &context->error) &&
           (rows_count(problems) ||
            (store_expect_archived(store, value_null(), &context->error) &&
             store_query(store, query_verify, NULL, problems, &context->error)));
}
