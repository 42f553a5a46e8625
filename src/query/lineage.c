#include "query/lineage.h"

#include "base/json.h"
#include "embedded.h"
#include "query/query.h"

struct renamed_key {
    int64_t key;
    int64_t heir; /* itself, if no other stands for it */
};

struct settled_runs {
    uint64_t key; /* a digest of their ids */
};

void lineage_free(struct lineage *lineage)
{
    table_free(&lineage->settled);
    table_free(&lineage->keys);
}

int64_t lineage_key(const struct lineage *lineage, int64_t stable_key)
{
    for (const struct renamed_key *found;
         (found = table_find(&lineage->keys, stable_key)) && found->heir != stable_key;)
        stable_key = found->heir;
    return stable_key;
}

bool lineage_was_renamed(const struct lineage *lineage, int64_t stable_key)
{
    return table_find(&lineage->keys, stable_key);
}

/* The SQL gives old_key and new_key. */
static bool join_keys(struct query *query, struct store *store, const char *sql,
                      const struct parameter *parameters)
{
    struct lineage *lineage = &query->lineage;
    AUTO(rows) pairs = {0};
    if (!store_query(store, sql, parameters, &pairs, query->error))
        return false;
    for (size_t row = 0; row < rows_count(&pairs); row++) {
        int64_t old = lineage_key(lineage, rows_integer(&pairs, row, "old_key")),
                new = lineage_key(lineage, rows_integer(&pairs, row, "new_key"));
        (void)table_intern(&lineage->keys, (struct renamed_key){new, new});
        table_intern(&lineage->keys, (struct renamed_key){old})->heir = new;
    }
    return true;
}

static bool join_declared(struct query *query)
{
    const struct words *pairs = &query->request->comparison.renames;
    AUTO(buffer) json = {0};
    json_put_strings(&json, NULL, pairs->list.items, pairs->list.count);
    return !pairs->list.count ||
           join_keys(query, query->store, query_renames,
                     PARAMETERS({"renames", value_text(buffer_string(&json))}));
}

static bool join_same_code(struct query *query, struct store *store, struct runs *runs,
                           struct value functions)
{
    return join_keys(query, store, query_renamed_code,
                     PARAMETERS({"runs", runs_ids(runs)}, {"functions", functions}));
}

/* Files, and only the runs that are named with them, are in the query's own store. */
bool lineage_settle(struct query *query, struct runs *runs)
{
    size_t settled = query->lineage.settled.count;
    (void)table_intern(&query->lineage.settled,
                       (struct settled_runs){text_digest(runs_ids(runs).text)});
    if (query->lineage.settled.count == settled)
        return true;
    return join_declared(query) &&
           (!query->warehouse || join_same_code(query, query->warehouse, runs, value_null())) &&
           (!query_has_files(query) || join_same_code(query, query->store, runs, value_null()));
}

bool lineage_settle_sides(struct query *query)
{
    AUTO(runs) runs = query_all_runs(query);
    return lineage_settle(query, &runs);
}

bool lineage_keys(struct query *query, struct value ids, struct buffer *keys)
{
    const struct lineage *lineage = &query->lineage;
    AUTO(rows) found = {0};
    if (!query_rows(query, sql_catalog_keys, PARAMETERS({"functions", ids}), &found))
        return false;
    for (size_t row = 0; row < rows_count(&found); row++) {
        int64_t own = rows_integer(&found, row, "stable_key");
        json_push(keys, value_integer(own));
        if (lineage_was_renamed(lineage, own))
            FOR_EACH (other, &lineage->keys)
                if (lineage_key(lineage, other->key) == lineage_key(lineage, own))
                    json_push(keys, value_integer(other->key));
    }
    return true;
}

bool lineage_widen(struct query *query, struct value *ids)
{
    AUTO(rows) found = {0};
    AUTO(buffer) keys = {0};
    if (!lineage_keys(query, *ids, &keys) ||
        !query_rows(query, sql_catalog_ids, PARAMETERS({"keys", json_pushed(&keys)}), &found))
        return false;
    *ids = value_text(arena_string(query->arena, rows_string(&found, 0, "ids")));
    return true;
}

/* It may have been renamed more than once. */
bool lineage_follow(struct query *query, struct runs *runs, struct value *ids)
{
    if (!join_declared(query))
        return false;
    for (size_t known = SIZE_MAX; known != query->lineage.keys.count;) {
        known = query->lineage.keys.count;
        if (!lineage_widen(query, ids) || !join_same_code(query, query->store, runs, *ids))
            return false;
    }
    return true;
}
