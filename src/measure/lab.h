/*
 * Measuring commits and comparing them.
 *
 * The runs go into a warehouse of their own, beside the user's, so that no `latest` or suite ever
 * meets them. It outlasts only a search that is cut short: a later one must not trust old runs.
 */
#pragma once

#include "measure/checkout.h"
#include "measure/record.h"
#include "query/answer.h"
#include "query/request.h"

struct lab {
    struct context *context;
    const struct request *rules; /* diff's options */
    struct subject subject;
    struct repository repository;
    struct scratch scratch;
    struct workshop workshop;
    const char *warehouse, *series;
    bool is_unfinished;
    TABLE(struct specimen) specimens;
    double deadline;
    size_t runs; /* that were taken this time */
};

/* The context, rules and subject must be set. */
bool lab_open(struct lab *lab);
/* Goes on from the runs of an unfinished search with the same `ends`, setup and subject. */
bool lab_begin(struct lab *lab, const char *setup, const char *ends, double budget);
void lab_free(struct lab *lab);

/* Measures the commits in turn until each has that many runs, or has two and the budget is spent.
 * PROCESS_FAILED says that one does not build or run, and `broken` which. */
enum process_outcome lab_measure(struct lab *lab, const char *const *commits, size_t runs,
                                 const char **broken);
bool lab_is_out_of_time(const struct lab *lab);

/* diff of all their runs, by these rules. It prints no notes. */
bool lab_compare(struct lab *lab, const char *base, const char *new, struct request rules,
                 struct answer *answer);

/* As people read a commit. */
#define SHORT_HASH "%.10s"
