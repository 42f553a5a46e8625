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

/* What is said of a series of a suite that could not be compared, besides ADDED. */
enum { REFUSED = VERDICTS, MISSING };

/* Of an enum verdict, or of one of those. */
const char *verdict_name(unsigned verdict);

static inline bool verdict_is_worse(unsigned verdict)
{
    return verdict <= SUSPECT;
}

static inline double known_or_zero(double figure)
{
    return isnan(figure) ? 0 : figure;
}

/* One function between two sides, or one lasting change of it. */
struct judged {
    const char *function, *symbol, *module, *series;
    enum verdict verdict;
    double base_value, new_value, delta; /* whole numbers */
    double change, delta_pct;            /* before rounding */
    double base_pct, impact_pct;         /* of the base's total */
    double z, edited;                    /* the latter is 1 if its code differs, else 0 */
    const char *cause, *counterpart;
    const char *reason, *accepted_at;
    const char *commits; /* as JSON; see commits.h */
    double symptoms;     /* only of a hit; see findings.h */

    /* Only of a lasting change: the run that began it, and for how many it lasted. */
    const char *run, *build, *taken_at, *previous_build;
    double runs;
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

/* Of one series, or of a suite as a whole. */
struct summary {
    unsigned verdict; /* see verdict_name */
    const char *headline, *series;
    const char *base, *new, *base_build, *new_build;
    const char *metric, *unit, *kind, *normalize, *cost;
    double base_runs, new_runs, base_total, new_total; /* whole numbers */
    double total_pct, scale, overlap_pct, net_pct, detectable_pct;
    double edited, stale_pct; /* how many functions have other code, and their share of the base */
    double thin;              /* how many series have too little data for a verdict */
    double counts[VERDICTS];  /* of notable functions: the same with --all as without */
    double open_net;          /* the part of the net that is real and not accepted, in percent */
    bool is_compared, is_inclusive, is_scaled;
    bool is_slower; /* its net is a real rise that passes --min-impact */
    bool is_spread_thinly;
};

struct comparison {
    struct summary summary;
    struct judged_list functions;  /* by verdict, and then by impact; or the lasting changes */
    struct judged_list edited;     /* the functions whose code differs, if the format tells */
    VECTOR(struct summary) series; /* of a suite, worst first; its lists follow this order */
};

void comparison_free(struct comparison *comparison);
