/* Comparing runs, with rows for an answer. judgement.h has the method. */
#pragma once

#include "compare/judgement.h"

/* By enum normalization, and then NULL. */
extern const char *const normalization_names[];

/* How many earlier runs of a series tell about its noise. */
enum { RUNS_TO_LEARN_FROM = 10 };

struct compare_options {
    const char *metric;
    struct judge_rules rules;
    bool all;                  /* list every function */
    bool force;                /* compare sides that have nothing in common */
    const char *const *ignore; /* globs; the symptoms of an ignored cause are ignored with it */
    size_t ignore_count;
};

/* Each list is oldest first. */
struct compared_runs {
    const struct runs *earlier, *base, *new;
};

#define DIFF_COLUMNS                                                                               \
    "function base_value new_value delta delta_pct impact_pct verdict cause counterpart edited z " \
    "symbol module"

struct comparison {
    struct rows summary;   /* one row */
    struct rows functions; /* by verdict, and then by impact */
    struct rows edited;    /* the functions whose code differs, if the format tells */
    struct rows renames;   /* old_key and new_key: stable keys of the same code */
    bool is_slower;        /* its net is a real rise that passes --min-impact */
};

bool compare_runs(struct compared_runs runs, const struct compare_options *options,
                  struct comparison *comparison, struct error *error);
void comparison_free(struct comparison *comparison);

#define CHANGES_COLUMNS                                                                            \
    "run build taken_at function before after delta_pct impact_pct verdict cause counterpart "     \
    "runs z symbol module series"

/* The lasting changes in a series, oldest first. */
bool compare_series(const struct runs *runs, const struct compare_options *options,
                    struct rows *changes, struct error *error);

/* VERDICTS for any other text. */
enum verdict verdict_named(const char *name);

static inline bool verdict_is_worse(const char *verdict)
{
    return verdict_named(verdict) <= SUSPECT;
}
