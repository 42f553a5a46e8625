/*
 * A request that is being answered: the steps that all operations share, and what they have found.
 *
 * Whatever the request names, an operation ends up with run ids in one warehouse. Where files are
 * named, that is a temporary one, which holds them beside copies of the stored runs.
 */
#pragma once

#include "query/operations.h"
#include "store/run.h"

struct query {
    struct context *context;
    struct error *error; /* the context's, and so is the arena */
    struct arena *arena;
    const struct request *request;

    struct store *store;
    struct runs runs, base;
    const char *metric, *unit;
};

struct query query_new(struct context *context, const struct request *request);
void query_free(struct query *query);

/* What an operation needs of the runs. */
struct needs {
    const char *usual_runs; /* if the request names none */
    unsigned parts;         /* that it reads, of enum run_parts */
    bool any_series;        /* runs that are named without a series may be of several */
    /* For files */
    bool sources;
    const int *policy; /* an enum conflict_policy for those of a directory; NULL for hottest */
};

/* Settles `store`, `runs` and `base`. */
bool query_select(struct query *query, struct needs needs);
/* Settles `metric` and `unit`: the one asked for, else the runs' own. Every run must have it. */
bool query_choose_metric(struct query *query);
/* Both. */
bool query_prepare(struct query *query, struct needs needs);

/* Runs SQL that gets :runs, :weights, :base and :metric, and any more that are given. */
bool query_rows(struct query *query, const char *sql, const struct parameter *more,
                struct rows *rows);

/* The weighted sum of the runs, which must have kept their detail. The caller deletes it. */
struct profile *query_sum(struct query *query, enum conflict_policy policy);

/* The runs of both sides, the base first. The caller frees them. */
struct runs query_all_runs(const struct query *query);

static inline const char *query_describe(const struct query *query)
{
    return runs_describe(&query->runs, query->arena);
}
