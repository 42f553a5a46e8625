/* A request about several series, answered as one query for each: they are never pooled. */
#pragma once

#include "query/query.h"

struct suite {
    struct query *whole;
    TABLE(struct suite_series) series; /* in the order that they first occur */
};

struct suite_series {
    uint64_t key;
    const char *name;
    VECTOR(const struct run *) base, runs; /* the whole query's */
};

/* Whether the runs that the query has resolved are to be taken series by series. */
bool query_is_of_suite(const struct query *query);

/* Fails if the query also names files, which belong to no one series. */
bool suite_split(struct suite *suite, struct query *whole);
void suite_free(struct suite *suite);

/* A query that is resolved to one series' runs. It borrows the whole's warehouse and request. */
struct query suite_query(const struct suite *suite, const struct suite_series *series);
/* Whether such a query has failed only because its series has nothing in scope. If so, says that.
 */
bool suite_leaves_out(const struct query *part);
/* Records in the answer that the context's error kept one series from being answered. Returns that
 * error as a sentence. */
const char *suite_note_refusal(const struct suite *suite, const struct suite_series *series,
                               struct answer *answer);
