/* The steps that diff and changes share. */
#pragma once

#include "base/buffer.h"
#include "compare/compare.h"
#include "compare/graph.h"

/* The rows of queries/scale.sql, and the same as JSON for the queries that follow it. */
struct scales {
    struct rows rows;
    struct buffer json;
};

bool scales_find(struct store *store, struct value runs, struct value base,
                 const struct compare_options *options, struct scales *scales, struct error *error);
void scales_free(struct scales *scales);

/* Judged rows, from `first` up to `end`, that are about one pair of sides. */
struct findings {
    struct rows *rows;
    size_t first, end;
    const char *columns[SIDES]; /* that hold a function's cost */
    struct graph_side sides[SIDES];
    double total; /* of the base */
};

/* Fills in cause and counterpart, corrects verdicts to "moved", and gives an ignored row no
 * verdict. */
bool explain(struct store *store, struct findings findings, const struct scales *scales,
             const struct compare_options *options, struct error *error);

/* Sets `result` to the given rows of `rows`, with their columns up to stable_key. */
void publish(const struct rows *rows, const uint32_t *positions, size_t count, struct rows *result);

/* A verdict's position in verdict_names, which is in order of importance. */
size_t verdict_rank(const char *verdict);

enum { VERDICT_COUNT = 7 };
extern const char *const verdict_names[VERDICT_COUNT];
