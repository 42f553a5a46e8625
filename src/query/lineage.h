/*
 * Which functions are the same, from one build to another.
 *
 * Those of one stable key are. So are two keys that the request declares to be one with --rename,
 * and two whose code has the same hash in successive runs. A query settles its lineage before it
 * compares or follows anything, and every part of the answer then goes by it.
 */
#pragma once

#include "store/run.h"

struct query;

/* A zeroed one knows of no rename. */
struct lineage {
    TABLE(struct renamed_key) keys;
    TABLE(struct settled_runs) settled; /* the lists of runs that it has the renames of */
};

void lineage_free(struct lineage *lineage);
/* The key that stands for all that are one function with this one. */
int64_t lineage_key(const struct lineage *lineage, int64_t stable_key);
bool lineage_was_renamed(const struct lineage *lineage, int64_t stable_key);

/* Adds the renames of the request, and those between the runs, to the query's lineage. */
bool lineage_settle(struct query *query, struct runs *runs);
/* The same for the runs of both its sides. */
bool lineage_settle_sides(struct query *query);
/* Pushes the stable keys of all that are one function with a JSON array of ids. One may repeat. */
bool lineage_keys(struct query *query, struct value ids, struct buffer *keys);
/* Widens the array to all their ids. */
bool lineage_widen(struct query *query, struct value *ids);
/* Both, for only those functions and runs that are in the query's store. On many runs it is far
 * quicker. */
bool lineage_follow(struct query *query, struct runs *runs, struct value *ids);
