/*
 * The one model: observations and their divisors go in, and an effect with its error comes out.
 *
 * A ratio varies from run to run by counting, and by some part of itself. How much of each is usual
 * is learned from a whole family of ratios, such as all functions' costs. That is the prior, toward
 * which each one's own steps are drawn. A stray run moves neither a side's level nor its noise.
 */
#pragma once

#include "compare/model/members.h"
#include "compare/model/statistics.h"
#include "compare/model/tuning.h"

/* What one run says of a ratio. */
struct observation {
    double count;   /* of the samples or events in the numerator */
    double divisor; /* 0 if the run cannot tell */
};

/* Its noise is all between runs. */
static inline struct observation observation_of_factor(double factor)
{
    const double many = 1e12;
    return (struct observation){many * factor, many};
}

/* The usual variance of a ratio's logarithm is dispersion / events + floor. All zero is no noise.
 */
struct noise {
    double dispersion; /* how many events come at a time */
    double floor;      /* how much runs differ, however long they are */
    double freedom;    /* how many steps of a ratio's own this counts for */
    bool is_sampled;   /* so no ratio is steadier than counting allows */
};

struct effect {
    uint32_t owner; /* a node or an arc, for the caller */
    double stake;   /* its part of the error rate */

    struct variance own; /* of one run, from its steps */
    double step_events;  /* in a mean run of those */

    double level[SIDES];
    double shift;   /* of the level's logarithm */
    double error;   /* the shift's standard error */
    double freedom; /* of that error */
    double score;   /* the normal score that is as unlikely; infinite if there is no noise */
    double chance;  /* that noise alone gives such a shift, over its stake */
    double least;   /* the smallest part of the higher level that would be a real change */
};

/* Fills in one observation for each member. */
struct observer {
    void (*observe)(const void *context, uint32_t owner, const struct member *member,
                    struct observation *observation);
    const void *context;
};

struct family {
    const struct members *members;
    struct observer observer;
    struct noise noise; /* what is assumed, until it is learned */
    double stray;       /* deviations, past which a run is no noise */
    double largest_stake;
    VECTOR(struct effect) effects;
    struct observation *observations;
};

struct family family_new(const struct members *members, struct observer observer,
                         struct noise assumed);
/* One that holds a single factor of whole runs. None of them strays: what a machine or an input did
 * once, it may do again. */
struct family family_of_whole(const struct members *members, struct observer observer,
                              double spread);
void family_free(struct family *family);
/* The error rate is shared out by `cost`. False if a side cannot tell the ratio, which is then left
 * out. */
bool family_add(struct family *family, uint32_t owner, double cost);
void family_learn(struct family *family);
/* Tests every effect. Together they get that part of the error rate. */
void family_test(struct family *family, double stake);

/* Tests one effect again, between the sides that the members have now. */
void effect_test(struct effect *effect, const struct family *family);
/* The same for levels of which only the mean count in each side's `runs` is known. */
struct effect effect_between(struct noise noise, const double counts[SIDES],
                             const double runs[SIDES], double stake);

static inline bool effect_is_real(const struct effect *effect)
{
    return effect->chance < tuning.error_rate;
}

/* Half the width of the shift's interval. */
double effect_margin(const struct effect *effect);
