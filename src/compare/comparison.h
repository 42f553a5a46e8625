/*
 * What a comparison comes to. All that judges, gates or words it works on these structs, and
 * tables.h turns them into rows at the end.
 *
 * A figure that is not known is NAN, and a text NULL. The strings lie in the arena that the
 * comparison's options name, so the structs may be copied freely.
 */
#pragma once

#include "compare/model/judgement.h"

#include <math.h>

/* Stands in for a function where a rise is spread thinly. */
#define EVERYTHING "[all functions]"

/* What is said of a series of a suite that could not be compared, besides ADDED, and of a result
 * that the new side lacks, or that has no better and worse. */
enum { REFUSED = VERDICTS, MISSING, CHANGED };

/* Of an enum verdict, or of one of those. */
const char *verdict_name(unsigned verdict);

enum { SERIES_VERDICTS = 8 };
extern const unsigned series_verdicts[SERIES_VERDICTS];
/* Where a series with that verdict is listed. */
size_t series_rank(unsigned verdict);

static inline bool verdict_is_worse(unsigned verdict)
{
    return verdict <= SUSPECT;
}

static inline double known_or_zero(double figure)
{
    return isnan(figure) ? 0 : figure;
}

/* No change is 0%, even of nothing. */
static inline double percent_of(double change, double whole)
{
    return change == 0 ? 0 : 100 * change / whole;
}

/* The change of the whole on equal work, in percent of the base's total. */
struct net {
    double all, low, high;       /* with its interval; without what is ignored */
    double accepted;             /* a part of that */
    double ignored;              /* what is not */
    double spread;               /* the part that is neither accepted nor a rise with a verdict */
    enum verdict spread_verdict; /* UNCHANGED unless that is a rise in itself */
    /* Whether what is not accepted passes --min-impact, and whether its interval reaches that. */
    bool is_slower, may_be_slower;
};

/* One function between two sides, or one lasting change of it. */
struct judged {
    const char *function, *symbol, *module, *series, *metric, *unit;
    const char *measure; /* only of a lasting change of a result, whose name is then `function` */
    bool is_of_other_profile; /* than the leading one */
    enum verdict verdict;
    double base_value, new_value, delta; /* whole numbers */
    double change, delta_pct;            /* before rounding */
    double base_pct, impact_pct;         /* of the base's total */
    double added_pct;                    /* its impact, without what only moved to it or from it */
    double z, edited;                    /* the latter is 1 if its code differs, else 0 */
    const char *cost;                    /* "self" or "inclusive": what those figures are of */
    bool is_beneath;                     /* its change is spread over its callees */
    const char *cause, *counterpart;
    const char *reason, *accepted_at;
    const char *commits; /* as JSON; see commits.h */
    double symptoms;     /* only of a hit; see findings.h */

    /* Only of a lasting change: the run that began it, and for how many it lasted. */
    const char *run, *build, *taken_at, *previous_build;
    double runs;
    /* On one change of each night: the part of its net that no change has, and how far the net's
     * interval reaches above it. */
    double rest_pct, doubt_pct;
    size_t night;  /* the run's position in its series */
    uint32_t node; /* the function in that series' graph; 0 for EVERYTHING */
};

struct judged_list {
    VECTOR(struct judged) list;
};

void judged_list_free(struct judged_list *judged);
void judged_append(struct judged_list *judged, const struct judged_list *more);
/* Those that compare as equal keep their order. */
void judged_sort(struct judged_list *judged,
                 int (*compare)(const struct judged *a, const struct judged *b));
/* With 0, keeps all. Returns how many it drops. */
size_t judged_keep_last(struct judged_list *judged, size_t count);
/* The most important of their verdicts, or UNCHANGED. */
enum verdict judged_worst(const struct judged_list *judged);

/* One measure of one benchmark between two sides. */
struct judged_result {
    uint64_t key; /* the same in every comparison */
    const char *series, *benchmark, *measure, *unit;
    unsigned verdict; /* see verdict_name */
    double base_value, new_value;
    double delta_pct, low_pct, high_pct;
    double allowed_pct; /* the rise that passes; NAN if it is not gated */
    const char *accepted_as, *reason, *accepted_at;
};

struct judged_results {
    VECTOR(struct judged_result) list;
    bool is_other_machine; /* by the sides' tags */
};

static inline void judged_results_free(struct judged_results *results)
{
    free(results->list.items);
}

/* By which it is accepted. */
static inline const char *name_of_result(const struct judged_result *result)
{
    return result->benchmark ?: result->measure;
}

static inline bool is_time_for_one(const struct judged_result *result)
{
    return same_string(result->measure, "wall") && isfinite(result->delta_pct) &&
           result->new_value > 0;
}

/* Of one series, or of a suite as a whole. */
struct summary {
    unsigned verdict; /* see verdict_name */
    const char *headline, *series;
    const char *base, *new, *base_build, *new_build;
    const char *metric, *unit, *kind, *normalize, *cost, *workload;
    double base_runs, new_runs, base_total, new_total; /* whole numbers */
    double total_pct, scale, overlap_pct, detectable_pct;
    struct net net;
    struct noise noise; /* of a cost, for finer comparisons */
    double samples_per_unit;
    double edited, stale_pct; /* how many functions have other code, and their share of the base */
    double thin;              /* how many series have too little data for a verdict */
    double counts[VERDICTS];  /* of notable functions: the same with --all as without */
    bool is_compared, is_inclusive, is_narrowed, is_partial;
    bool is_timed; /* its net is that of its results' times */
};

/* One without figures. */
struct summary summary_without_figures(const char *series, unsigned verdict, const char *why);
/* The same, but for what the runs alone tell. */
struct summary summary_of_sides(const struct runs *base, const struct runs *new,
                                struct arena *arena);

struct comparison {
    struct summary summary;
    struct judged_list functions; /* by verdict, and then by impact; or the lasting changes */
    struct judged_list edited;    /* the functions whose code differs, if the format tells */
    struct judged_results results;
    VECTOR(struct summary) series; /* of a suite, worst first; its lists follow this order */
};

/* The worst that is said of any function or of the spread, whatever the whole did. */
enum verdict comparison_worst(const struct comparison *comparison);
void comparison_free(struct comparison *comparison);
