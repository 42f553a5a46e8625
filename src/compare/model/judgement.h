/*
 * What a comparison finds out about each function, and the method that gets there.
 *
 * judge() settles how much work each side did, and from that what the runs are divided by. Every
 * test after that is one of effect.h. docs/regressions.md explains it with an example.
 */
#pragma once

#include "compare/model/effect.h"
#include "compare/model/scale.h"
#include "compare/model/workload.h"

/* In order of importance. */
enum verdict { REGRESSED, SUSPECT, ACCEPTED, IMPROVED, MOVED, ADDED, REMOVED, UNCHANGED, VERDICTS };

extern const char *const verdict_names[VERDICTS];

struct judge_rules {
    bool inclusive;
    enum normalization normalize;
    enum workload workload; /* as the user says; unknown if they do not */
    double threshold;       /* below 0 if none is given */
    double min_impact;
    double least_spread; /* of a rise that no function has a verdict for, in percent of the total */
    double allowed;      /* a net that passes, in percent; 0 or NAN for none */
    size_t comparisons;  /* that are made together, and share one error rate for their verdicts */
};

/* A function's cost on the two sides, at the base's scale. */
struct measure {
    double cost[SIDES];
    double change;        /* on equal work; 0 if that is only noise */
    double margin;        /* half the width of its interval */
    double least;         /* the smallest change that would be real */
    double score, chance; /* of the best evidence for it; see struct effect */
};

struct finding {
    struct measure self, inclusive;
    double calls[SIDES];
    double beneath;  /* a real change of its callees that none of them shows by itself */
    double measured; /* the change of its self cost, before any test or scale */
    double moved;    /* how much of its own change is found again elsewhere */
    enum verdict verdict;
    bool is_notable; /* it is listed without being asked for */
    uint32_t cause, counterpart;
};

struct traffic {
    double calls[SIDES], self[SIDES], inclusive[SIDES];
};

struct judgement {
    const struct graph *graph;
    struct members *members;
    struct judge_rules rules;

    enum metric_kind kind;
    enum workload workload;
    bool has_self, has_inclusive, has_calls; /* on both sides */
    bool has_work, is_per_work; /* each run says how much it did; and that differs, so costs are
                                   divided by it */
    bool is_exact;              /* the same work, counted exactly: every difference is real */
    bool has_two_readings; /* exact counts, of which nothing tells whether they are of the same work
                            */
    bool is_thin;          /* no step tells the noise, so a rise is only suspect */
    bool is_partial;       /* the new side has lost some of its input */
    struct noise noise;    /* of the functions' costs */
    struct effect price;   /* of everything; see test_price */
    double totals[SIDES];  /* as measured */
    double scale;          /* what the new side's costs are divided by */
    double samples_per_unit;

    size_t node_count, arc_count;
    struct finding *nodes; /* the first has the part of the total that is in no function */
    struct traffic *arcs;
};

/* The members must hold runs of both sides. */
struct judgement judge(const struct graph *graph, struct members *members,
                       struct judge_rules rules);
void judgement_free(struct judgement *judgement);

/* Where exact counts do not tell, the other reading is simply what was measured. */
static inline bool may_be_other_work(const struct judgement *judgement)
{
    return judgement->workload == WORKLOAD_DIFFERS || judgement->has_two_readings;
}

static inline double own_change(const struct finding *finding)
{
    return finding->self.change + finding->beneath;
}

/* What it adds to the net: the part of that which did not merely move. */
static inline double added_change(const struct finding *finding)
{
    double change = own_change(finding);
    return change > 0 ? change - finding->moved : change + finding->moved;
}

/* Whether a chance is too small for noise, in all the comparisons that are made together. */
static inline bool stands_out(const struct judgement *judgement, double chance)
{
    return chance * (double)(judgement->rules.comparisons ?: 1) < tuning.error_rate;
}

/* Whether its own change does. */
bool is_sure(const struct judgement *judgement, const struct finding *finding);

/* The cost that its verdict is about, and the change of that which counts. */
static inline const struct measure *judged_cost(const struct judgement *judgement,
                                                const struct finding *finding)
{
    return judgement->rules.inclusive || finding->beneath != 0 ? &finding->inclusive
                                                               : &finding->self;
}

static inline double judged_change(const struct judgement *judgement, const struct finding *finding)
{
    return judgement->rules.inclusive ? finding->inclusive.change : own_change(finding);
}

/* The smallest rise of a function of this cost that passes the floors, if `total` is that of the
 * side where it costs that. */
double least_counted(struct judge_rules rules, double cost, double total);

static inline bool is_negligible(const struct judgement *judgement, const double cost[SIDES])
{
    double least = lesser(tuning.negligible, judgement->rules.min_impact);
    return cost[BASE] + cost[NEW] <= judgement->totals[BASE] * least / 100;
}

/* The steps of judge(), in order. */

/* Each function's cost over the scale, self and inclusive. */
void test_costs(struct judgement *judgement);
/* On other work: its cost per call, and its calls per call. */
void test_ratios(struct judgement *judgement);
/* Which function has a change beneath it that is spread over many callees. */
void test_subtrees(struct judgement *judgement);
/* Whether everything costs more, which the scale has hidden from the other tests. */
void test_price(struct judgement *judgement, struct factor price);
/* Which changes only moved: by inlining, by outlining, or to a replacement. */
void find_moves(struct judgement *judgement);
/* For one function with a verdict: it is its own cause unless it is a symptom. */
uint32_t find_cause(const struct judgement *judgement, uint32_t node);

/* Tests a family of ratios over the scale. On other work, what does not follow the input, such as
 * start-up, must have changed as it was counted too. `counted` observes it so. */
void test_over_scale(const struct judgement *judgement, struct family *family,
                     struct observer counted);
/* What a family of ratios starts from. */
struct noise assumed_noise(const struct judgement *judgement, bool is_counted_exactly);
/* Takes the effect as evidence of a change, if it is the best so far. */
void weigh_evidence(struct measure *measure, const struct effect *effect);
