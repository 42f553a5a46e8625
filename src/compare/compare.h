/* Comparing runs. judgement.h has the method, and comparison.h the result. */
#pragma once

#include "compare/comparison.h"
#include "compare/lineup.h"
#include "query/query.h"

/* How many earlier runs of a series tell about its noise. */
enum { RUNS_TO_LEARN_FROM = 10 };

struct compare_options {
    struct query *query; /* which opens the runs, and settles their lineage */
    struct arena *arena; /* for the strings of the result */
    const char *metric;
    struct judge_rules rules;
    bool all;                  /* list every function */
    bool force;                /* compare sides that have nothing in common */
    const char *const *ignore; /* globs; the symptoms of an ignored cause are ignored with it */
    size_t ignore_count;
    const struct net *timed;     /* if set, the net: that of a time for one operation */
    const char *accepted_result; /* accepting this name accepts every function; may be NULL */
    const struct acceptances *accepted; /* may be NULL; see accepted.h */
};

bool compare_runs(struct compared_runs runs, const struct compare_options *options,
                  struct comparison *comparison, struct error *error);

/* The lasting changes in a series, oldest first. Damaged runs are taken off `runs`. */
bool compare_series(struct runs *runs, const struct compare_options *options,
                    struct judged_list *changes, struct error *error);
