/*
 * Comparing runs. The statistics are in queries/scale.sql, diff.sql and changes.sql. What is here
 * runs them, and adds what takes a walk through the call graph: which costs only moved, and their
 * causes.
 */
#pragma once

#include "store/run.h"

enum normalization { NORMALIZE_MEDIAN, NORMALIZE_TOTAL, NORMALIZE_NONE };

/* By enum normalization, and then NULL. */
extern const char *const normalization_names[];

/* How many runs before the base tell about noise. */
enum { RUNS_TO_LEARN_FROM = 6 };

struct compare_options {
    struct store *unscoped; /* if the runs are narrowed: the same runs whole, to scale them by */
    const char *metric;
    bool inclusive, all;
    enum normalization normalize;
    double threshold, min_impact; /* percent */
    const char *const *ignore;    /* globs; the symptoms of an ignored cause are ignored with it */
    size_t ignore_count;
};

struct comparison {
    struct rows summary;   /* one row */
    struct rows functions; /* regressions first, then suspects, each by impact */
    struct rows edited;    /* YAML: the functions whose hash differs */
};

bool compare_runs(struct store *store, struct runs *base, struct runs *new,
                  const struct compare_options *options, struct comparison *comparison,
                  struct error *error);
void comparison_free(struct comparison *comparison);

/* The lasting changes in a series, oldest first. */
bool compare_series(struct store *store, struct runs *runs, const struct compare_options *options,
                    struct rows *changes, struct error *error);

/* Whether the verdict is regressed or suspect. */
bool verdict_is_worse(const char *verdict);
