/* Which runs a comparison is about, and which it learns its noise from. */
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

    /* How much more work it did than the base, and how much more each piece of that costs. Their
     * product is its scale. See scale.h. */
    double work, price;
    const struct run *run;
};

struct members {
    VECTOR(struct member) list;
    const struct graph *whole_graph;
};

static inline void members_free(struct members *members)
{
    free(members->list.items);
}

static inline double scale_of(const struct member *member)
{
    return member->work * member->price;
}

/* How many steps there are to learn from. */
static inline size_t members_steps(const struct members *members)
{
    size_t steps = 0;
    FOR_EACH (member, &members->list)
        steps += member->follows;
    return steps;
}

static inline const struct member *members_last(const struct members *members, enum side side)
{
    const struct member *last = vector_last(&members->list);
    while (last->side != (int)side)
        last--;
    return last;
}
