/* Comparing runs, with rows for an answer. judgement.h has the method. */
#pragma once

#include "compare/model/judgement.h"

/* How many earlier runs of a series tell about its noise. */
enum { RUNS_TO_LEARN_FROM = 10 };

/* Stands in for a function where a rise is spread thinly. */
#define EVERYTHING "[all functions]"

struct compare_options {
    const char *metric;
    struct judge_rules rules;
    bool all;                  /* list every function */
    bool force;                /* compare sides that have nothing in common */
    const char *const *ignore; /* globs; the symptoms of an ignored cause are ignored with it */
    size_t ignore_count;
    const struct rows *renames;         /* old_key and new_key: stable keys that are one function */
    const struct acceptances *accepted; /* may be NULL; see accepted.h */
};

/* Each list is oldest first. */
struct compared_runs {
    const struct runs *earlier, *base, *new;
};

#define DIFF_COLUMNS                                                                               \
    "function base_value new_value delta delta_pct impact_pct verdict cause counterpart edited z " \
    "symbol module series reason accepted_at"
#define EDITED_COLUMNS "function base_pct series"
#define SUMMARY_COLUMNS                                                                            \
    "verdict headline base new metric unit kind base_runs new_runs base_total new_total "          \
    "total_pct scale normalize overlap_pct stale_pct edited cost thin regressed suspect improved " \
    "moved added removed net_pct detectable_pct accepted base_build new_build"

struct comparison {
    struct rows summary;   /* one row */
    struct rows functions; /* by verdict, and then by impact */
    struct rows edited;    /* the functions whose code differs, if the format tells */
    struct rows renames;   /* old_key and new_key: stable keys of the same code */
    bool is_slower;        /* its net is a real rise that passes --min-impact */
    bool is_spread_thinly;
    double open_net; /* the part of its net that is real and not accepted, in percent */
};

bool compare_runs(struct compared_runs runs, const struct compare_options *options,
                  struct comparison *comparison, struct error *error);
void comparison_free(struct comparison *comparison);

#define CHANGES_COLUMNS                                                                            \
    "run build taken_at function before after delta_pct impact_pct verdict cause counterpart "     \
    "runs z symbol module series previous_build reason accepted_at"

/* The lasting changes in a series, oldest first. */
bool compare_series(const struct runs *runs, const struct compare_options *options,
                    struct rows *changes, struct error *error);

/* VERDICTS for any other text. */
enum verdict verdict_named(const char *name);

static inline bool verdict_is_worse(const char *verdict)
{
    return verdict_named(verdict) <= SUSPECT;
}
