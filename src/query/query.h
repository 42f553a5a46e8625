/*
 * A request that is being answered: the steps that all operations share, and what they have found.
 *
 * Whatever the request names, an operation ends up with run ids in one warehouse. Where files or
 * a scope are given, that is a temporary one: see staging.h.
 */
#pragma once

#include "query/answer.h"
#include "query/lineage.h"
#include "query/request.h"

struct query {
    struct context *context;
    struct error *error; /* the context's, and so is the arena */
    struct arena *arena;
    const struct request *request; /* the front's, or `settled` */
    struct request settings;       /* those of the series that no flag overrides */
    struct request settled;        /* the front's with those in it. It owns nothing */
    size_t suite_size;             /* if it is about one series of a suite; else 0 */

    struct store *warehouse;        /* NULL if only files are named */
    struct store *store;            /* where SQL asks about the runs: that, or a temporary one */
    struct runs staged;             /* those in the temporary one */
    VECTOR(struct profile *) files; /* that runs point to */
    bool borrows_warehouse, is_resolved, is_narrowed;
    struct runs runs, base;
    struct words paths, base_paths; /* of the files that are named */
    struct scoping scoping;
    struct lineage lineage;
    const char *metric, *unit;
};

struct query query_new(struct context *context, const struct request *request);
/* One on a warehouse that is open already, and that it does not close. */
struct query query_borrowing(struct context *context, const struct request *request,
                             struct store *warehouse);
void query_free(struct query *query);

/* Which settings an operation uses. Each purpose also uses those of the ones before it. */
enum purpose { FOR_FIGURES, FOR_VERDICTS, FOR_CHANGES, FOR_DIFF, FOR_INGEST };

/* What an operation needs of the runs. */
struct needs {
    const char *usual_runs; /* if the request names none */
    unsigned parts;         /* that it reads, of enum run_parts */
    bool any_series;        /* runs that are named without a series may be of several */
    enum purpose purpose;
    bool ignores_settings;
    bool takes_flawed;  /* it only lists them, or gives back their files */
    bool skips_damaged; /* it follows a series, which can do without a night */
    /* For files */
    bool sources;
    const int *policy; /* an enum conflict_policy for those of a directory; NULL for hottest */
};

/* Opens the warehouse, if that is not open yet. */
bool query_open(struct query *query);
/* Finds the stored runs and the files that the request names, unless that is done. */
bool query_resolve(struct query *query, struct needs needs);
/* That, and then applies settings and settles `store`, `runs` and `base`. The runs are still whole.
 */
bool query_select(struct query *query, struct needs needs);
/* Settles `metric` and `unit`: the one asked for, else the runs' own. Every run must have it. */
bool query_choose_metric(struct query *query);
/* Like query_select, but with the runs narrowed to the scope. */
bool query_narrow(struct query *query, struct needs needs);
/* That, and then the metric. */
bool query_prepare(struct query *query, struct needs needs);

/* Lets writers in, before a slow reader gets the result. */
bool query_finish(struct query *query);

/* Runs SQL that gets :runs and :metric, and any more that are given. */
bool query_rows(struct query *query, const char *sql, const struct parameter *more,
                struct rows *rows);
/* Runs SQL over the merged views, which add up only `functions`, unless that is a null. It gets
 * :set, :base, :functions and :metric. See store/sums.h. */
bool query_sums(struct query *query, const char *sql, struct value functions,
                const struct parameter *more, struct rows *rows);
/* Adds their callers and callees to a JSON array of ids. Sums of calls need those. */
bool query_around(struct query *query, struct value *functions);

/* Once the scope has been applied to all runs: fails if it matched nothing. */
bool query_check_scope(struct query *query);

/* The weighted sum of whole runs, narrowed to the scope if it has stacks. The caller deletes it. */
struct profile *query_sum(struct query *query, enum conflict_policy policy);

/* The runs of both sides, the base first. The caller frees them. */
struct runs query_all_runs(const struct query *query);

static inline bool query_has_files(const struct query *query)
{
    return query->base_paths.list.count || query->paths.list.count;
}

static inline const char *query_describe(const struct query *query)
{
    return runs_describe(&query->runs, query->arena);
}
