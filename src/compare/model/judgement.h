/*
 * What a comparison finds out about each function, and the method that gets there.
 *
 * judge() takes the steps in order. Each has a file, and fills in more of the same struct.
 * docs/regressions.md explains them with an example.
 */
#pragma once

#include "compare/model/noise.h"
#include "compare/model/scale.h"

/* In order of importance. */
enum verdict { REGRESSED, SUSPECT, ACCEPTED, IMPROVED, MOVED, ADDED, REMOVED, UNCHANGED, VERDICTS };

extern const char *const verdict_names[VERDICTS];

#define USUAL_THRESHOLD 5.0  /* percent of a function */
#define USUAL_MIN_IMPACT 0.1 /* percent of the total */
#define LARGE_IMPACT 0.5     /* the same; it counts however small a part of its function it is */

struct judge_rules {
    bool inclusive;
    enum normalization normalize;
    double threshold; /* below 0 if none is given */
    double min_impact;
    size_t comparisons;  /* that are made together, and share one allowance of false alarms */
    bool trusts_one_run; /* the sides differ too vastly for sampling to be the reason */
};

/* Figures are means over a side's runs, at the base's scale. */
struct finding {
    double cost[SIDES], self[SIDES], calls[SIDES];
    double change;     /* of its cost on equal work; 0 if that is only noise */
    double score;      /* of the best evidence for it, in standard deviations */
    double least_rise; /* that would have been seen */
    double moved;      /* how much of the change is found again elsewhere */
    enum verdict verdict;
    bool is_notable; /* it is listed without being asked for */
    bool is_fixed;   /* its cost does not follow the input */
    uint32_t cause, counterpart;
};

struct traffic {
    double calls[SIDES], self[SIDES], inclusive[SIDES];
};

struct judgement {
    const struct graph *graph;
    struct members *members;
    struct judge_rules rules;

    struct scaling scaling;
    struct noise_rules noise;
    bool is_thin;         /* the sides are too little for any verdict but suspect */
    double totals[SIDES]; /* as measured */
    double scale;         /* what the new side's costs are divided by */
    double samples_per_unit;
    double spread; /* the factor by which nearly everything costs more; else 1 */

    size_t node_count, arc_count;
    struct finding *nodes;
    struct traffic *arcs;
};

/* The members must hold runs of both sides, none of which has a total of 0. */
struct judgement judge(const struct graph *graph, struct members *members,
                       struct judge_rules rules);
void judgement_free(struct judgement *judgement);

/* The smallest rise of a function of this cost that passes the floors, if `total` is that of the
 * side where it costs that. */
double least_counted(struct judge_rules rules, double cost, double total);

/* Steps 2 and 3 for each function's cost as a whole. It is the method where nothing better can be
 * done, and otherwise bounds it. */
void test_costs(struct judgement *judgement);
/* Steps 2 to 4 for its cost per call and its calls per call. */
void test_ratios(struct judgement *judgement);
/* Step 5: whether nearly everything costs more, which scaling has hidden from the other steps. */
void test_spread(struct judgement *judgement);
/* Steps 2 and 3 again, without the scale, for what does not follow the input, such as start-up. */
void test_fixed_costs(struct judgement *judgement);
/* Step 6: which changes only moved: by inlining, by outlining, or to a replacement. */
void find_moves(struct judgement *judgement);
/* Step 8, for one function with a verdict: it is its own cause unless it is a symptom. */
uint32_t find_cause(const struct judgement *judgement, uint32_t node);

/* Whether a cost is too small a part of the total to be worth a test. */
static inline bool is_negligible(const struct judgement *judgement, const double cost[SIDES])
{
    double least = judgement->rules.min_impact < USUAL_MIN_IMPACT ? judgement->rules.min_impact
                                                                  : USUAL_MIN_IMPACT;
    return cost[BASE] + cost[NEW] <= judgement->totals[BASE] * least / 100 / 50;
}
