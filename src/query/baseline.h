/* What `diff` settles about two sides, and what any finer comparison of them has to follow. */
#pragma once

#include "query/query.h"

struct baseline {
    bool is_given;       /* the query has a base. Without one, the rest is zero */
    double scale;        /* what the new side's figures are divided by */
    double total;        /* of a run of the base, on average */
    struct rows renames; /* old_key and new_key */
};

bool baseline_find(struct query *query, struct baseline *baseline);
void baseline_free(struct baseline *baseline);

/* Whether every run of the base has kept its blocks, edges and frames. */
bool baseline_has_detail(const struct query *query);
