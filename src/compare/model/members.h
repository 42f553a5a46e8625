/* Which snapshots a comparison is about, and which it learns its noise from. */
#pragma once

#include "compare/model/snapshot.h"

enum side { BASE, NEW, SIDES };
enum { NO_SIDE = SIDES };

/* A run's part in a comparison. */
struct member {
    const struct snapshot *snapshot;
    const struct snapshot *whole; /* the same before it was narrowed, in a graph of its own */
    int side;                     /* an enum side, or NO_SIDE if it only tells about noise */
    double weight;                /* among those of its side, whose weights add up to 1 */
    bool follows;                 /* the step to it from the member before is taken for noise */

    /* How much more it costs than the base as a whole, how many more calls it makes, and how much
     * more each call costs. See scale.h. */
    double cost_scale, call_scale, call_cost;
};

/* What one run says of a ratio. */
struct observation {
    double count;   /* of the samples or events in the numerator */
    double divisor; /* 0 if the run cannot tell */
    double events;  /* how many independent ones stand behind the ratio */
};

struct members {
    VECTOR(struct member) list;
    bool is_deterministic;            /* see scale.h */
    struct observation *observations; /* one for each, of the ratio that is being measured */
};

static inline void members_free(struct members *members)
{
    free(members->list.items);
    free(members->observations);
}

/* How many steps there are to learn from. */
static inline size_t members_steps(const struct members *members)
{
    size_t steps = 0;
    FOR_EACH (member, &members->list)
        steps += member->follows;
    return steps;
}
