/* From the FUNCTION of a request to rows of the table `functions`. */
#pragma once

#include "query/query.h"

/* One function as a user sees it, which may be several rows: its source moves between builds. */
struct found_function {
    struct value ids; /* a JSON array, for :functions */
    const char *name, *symbol, *stable_name, *location;
    size_t count;
};

/* Looks in the runs of both sides. Fails with a list if it matches several stable names, and with
 * the nearest names if it matches none. */
bool find_function(struct query *query, const char *pattern, struct found_function *found);
/* The same, as the rows of `top` that it is in. Those must have one symbol. */
bool find_merged_function(struct query *query, const char *pattern, struct found_function *found);
/* Adds to the error the names that are most like the pattern, if any is. Returns false. */
bool fail_with_nearest_names(struct query *query, const char *pattern);
/* Adds the table `function`, whose one row is name, symbol, stable_name, location and count. */
void answer_add_function(struct answer *answer, const struct found_function *found);
