/*
 * The counts of folded stacks, which may have decimals. One such count changes the scale of them
 * all, so they are added up here, in a table that `struct folded_counts` owns, and recorded last.
 */
#pragma once

#include "importers/common/stacks.h"

struct folded_count {
    int64_t whole; /* UNKNOWN if it was written with a point or an exponent */
    double value;
};

struct folded_tally {
    uint32_t key; /* a frame */
    int64_t whole;
    double value;
};

struct folded_counts {
    TABLE(struct folded_tally) tallies;
    double total;
    bool has_decimals;
};

/* 12, 12.5 or 1.25e-05. */
bool folded_parse_count(struct text word, struct folded_count *count);
void folded_counts_add(struct profile *profile, struct folded_counts *counts, uint32_t frame,
                       struct folded_count count);
/* As the metric `samples`, or with decimals as one that is named after its scale. */
void folded_counts_record(struct import *import, const struct folded_counts *counts);
void folded_counts_free(struct folded_counts *counts);
