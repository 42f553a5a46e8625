/* What `diff` settles about two sides, and what any finer comparison of them has to follow. */
#pragma once

#include "compare/compare.h"
#include "query/query.h"

struct baseline {
    bool is_given;      /* the query has a base with a profile. Without one, the rest is zero */
    double scale;       /* what the new side's figures are divided by */
    double total;       /* of a run of the base, on average */
    struct noise noise; /* that is usual for a cost */
    double rate;        /* of samples for each unit of cost */
};

struct baseline baseline_of(const struct summary *summary);

/* As words, which spare a later query the comparison. */
void baseline_write(const struct query *query, const struct baseline *baseline,
                    struct buffer *words);
/* False unless they were written for the same runs and metric. The rules are the caller's to keep.
 */
bool baseline_read(const struct query *query, const char *words, struct baseline *baseline);

/* Whether every run of the base has kept its blocks, edges and frames. */
bool baseline_has_detail(const struct query *query);
