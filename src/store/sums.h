/*
 * Asking the merged views about runs that are in no saved set.
 *
 * Those views are written over the relations `selection` and `selected_functions`, which in the
 * file stand for the saved sets and for all functions. Here temporary tables take their place, so a
 * command and any other client get their sums from one SQL text.
 */
#pragma once

#include "store/run.h"

struct sums {
    const struct runs *runs; /* the set :set */
    const struct runs *base; /* the set :base; may be NULL */
    /* A JSON array of ids, or a null for all. Only they and the others of their stable keys are
     * added up. */
    struct value functions;
};

/* Runs SQL that gets :set, :base and :functions, unless `more` gives them. */
bool store_query_sums(struct store *store, struct sums sums, const char *sql,
                      const struct parameter *more, struct rows *rows, struct error *error);
