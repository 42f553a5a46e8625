/* A question about some runs, as every front puts it. The strings are the front's. */
#pragma once

#include "scope/scope.h"

/* What a gate looks at: the verdicts of functions, the whole, or by default both. */
enum gate { GATE_OPEN = NOT_GIVEN, GATE_SLOWER, GATE_REGRESSED, GATE_SUSPECT, GATE_NET };

enum normalization { NORMALIZE_MEDIAN, NORMALIZE_TOTAL, NORMALIZE_NONE };

/* How much work the sides did. A user can say the first two. */
enum workload { WORKLOAD_SAME, WORKLOAD_DIFFERS, WORKLOAD_UNKNOWN };

/* By those enums, and then NULL. */
extern const char *const gate_names[], *const normalization_names[];

struct request {
    const char *runs;     /* RUNS, and in a comparison the new side; NULL for the usual ones */
    const char *base;     /* RUNS to compare them with */
    const char *function; /* the one that the question is about */
    const char *metric;   /* NULL for the one that the runs rank by */
    struct scope scope;
    bool inclusive;
    bool archived;      /* a setting that only an ingest reads */
    bool summary;       /* of each series, in place of its runs */
    int64_t base_last;  /* how many of the base's runs to keep in each series; may be NOT_GIVEN */
    int64_t limit;      /* of the rows of a table; 0 for all */
    const char *source; /* a directory of source files */
    const char *repository; /* a directory under git, whose commits are the builds */
    struct words binaries;  /* of the profiles that are given as files */

    struct {
        double min_pct;
        int64_t depth;
        bool inverted;
    } tree;

    struct {
        double threshold, min_impact, max_total; /* percent; each may be NOT_GIVEN */
        int normalize;                           /* an enum normalization, or NOT_GIVEN */
        int workload;                            /* an enum workload, or NOT_GIVEN */
        int gate;                                /* an enum gate */
        struct words ignore, renames, allow;
        bool all, force;
        size_t looks; /* if the sides are compared again and again as they grow: what divides the
                         error rate */
    } comparison;
};

/* One with no option given. */
struct request request_new(void);
void request_free(struct request *request);

/* Each adds options whose targets lie in the request. */
void request_add_metric_option(struct request *request, struct options *options);
void request_add_scope_options(struct request *request, struct options *options);
void request_add_binary_option(struct request *request, struct options *options);
void request_add_rename_option(struct request *request, struct options *options);
void request_add_gate_options(struct request *request, struct options *options);
/* Those of a gate, and those that only a comparison of two sides takes. */
void request_add_diff_options(struct request *request, struct options *options);
