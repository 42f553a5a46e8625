/* Every number that a verdict rests on. docs/regressions.md has the model that they belong to. */
#pragma once

struct tuning {
    /* Floors, in percent. Below them a real change is not worth anyone's time. */
    double threshold;    /* of a function */
    double min_impact;   /* of the total */
    double large_impact; /* of the total: it counts however small a part of its function it is */
    double negligible;   /* of the total: too little to be tested at all, which saves most tests */

    /* How often chance alone may make anything look real, in one comparison. */
    double error_rate;
    double largest_stake; /* of one ratio among others, however costly: its tails are no thinner */
    double whole_stake;   /* the part of that which goes to the test of the whole */

    /* The prior. It counts for as much as `freedom` steps of a ratio's own, or less if ratios
     * differ. */
    double freedom;
    double unresolved; /* the part of its own error within which a variance shows no difference */
    double
        least_freedom; /* however much they differ: with less, no change at all would stand out */
    double generous; /* more of it while `spread` is the floor, which leaves room for long tails */
    double unsteady; /* times the usual variance, at which it counts for one step only */
    double spread;   /* from run to run, as a deviation: what functions show on a busy machine */
    double machine_spread; /* the same of a whole run, which no share can show */
    double process_spread; /* of a time whose repeats show what the machine does within a process */
    double stray;          /* deviations, past which a run or a step is no noise */
    double few_events;  /* with fewer, a ratio says nothing of the others' noise, or of the scale */
    double many_events; /* with more, its noise is no longer that of counting */

    /* How much work a run did. */
    double counted_calls; /* so many are not equal on both sides by accident */
    double same_share;   /* of the cost, in functions called equally often: the input is the same */
    double other_share;  /* below this only start-up is, and the input is another */
    double largest_vote; /* a share of the cost: no one part can set the scale by itself */
    double outvoted;     /* deviations, past which a part has changed and has no vote */
    double steadier;     /* how many times steadier a cost is without the scale, if it is fixed */

    /* Sides that share less of their cost are of other programs, unless the base is still there. */
    double least_overlap, least_kept;

    /* Explanations. */
    double likely;      /* deviations of a change that may make up for a real one beside it */
    double other_calls; /* the least part by which calls change, if they are other calls */
    double unmoved;     /* the part of a move that the new arrangement may cost or save */
};

extern const struct tuning tuning;

/* For 95% intervals. */
#define CONFIDENCE 0.025
