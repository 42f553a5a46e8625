/* Judging results, by the model that judges functions. */
#pragma once

#include "compare/comparison.h"
#include "results/ledger.h"

struct result_rules {
    const struct words *allowed; /* as --allow has them */
    size_t comparisons;          /* that are made together */
};

/* The rise of that measure or metric that passes, in percent; NAN if none is set. */
double allowance_for(const struct words *allowed, const char *name);

/* Every result that either side has, worst first. */
void judge_results(const struct ledger *ledger, const struct members *members,
                   struct result_rules rules, struct judged_results *judged);

void results_sort(struct judged_results *judged);

/* The geometric mean of the changes of the time for one operation. It is NAN if there is none. */
struct net net_of_times(const struct judged_results *judged, double min_impact);
