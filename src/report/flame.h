/*
 * Flame graphs: views of a query's call tree, in which each box is held against the same call path
 * in the base. Paths are matched by the query's lineage, as `diff` matches functions.
 */
#pragma once

#include "profile/tree.h"
#include "report/baseline.h"
#include "store/identity.h"

struct stable_key {
    int64_t key;
};

/* The sum of some runs. */
struct flame_side {
    struct profile *profile; /* NULL if they have no tree */
    uint32_t *names;         /* by function: a position in `keys` */
    double runs;
    double divisor; /* that makes a sum into what is compared */
};

/* The trees that all graphs of one query are made from. */
struct flame {
    struct query *query;
    const struct baseline *baseline;
    struct profile *sum;         /* of the runs, in every metric */
    struct flame_side shown;     /* the runs, by their weights */
    struct flame_side base, new; /* with a mean weight of 1, if they can be compared */
    struct identities ids;       /* of the functions of `shown` */
    TABLE(struct stable_key) keys;
};

/* False only for an error. See `shown.profile` for whether there is anything to draw.
 * The baseline must outlast the flame, and be given only if the base has its detail.
 * A flame that was read before, in any metric of the same query, does not read its runs again. */
bool flame_read(struct query *query, const struct baseline *baseline, struct flame *flame);
void flame_free(struct flame *flame);

/* In percent: what a box must have changed by to have a `change`. */
struct flame_floors {
    double of_box, of_total;
};

struct flame_floors flame_floors(const struct flame *flame);

struct flame_choice {
    uint32_t function; /* of `shown`, at which the graph starts; 0 for all */
    bool inverted;
    size_t most_boxes;
};

struct flame_graph {
    struct tree_view view;
    /*
     * One for each node: depth, id, self and inclusive. With a base:
     * before, after and delta_pct of its inclusive cost; `change`, which is 1 or -1 if that rose or
     * fell past the floors and the comparison's noise, and 2 or -2 if its self cost did; and
     * `is_shared`, if these figures are those of several functions with one stable name.
     */
    struct rows boxes;
    int64_t whole;     /* the cost of all roots, drawn or not */
    int64_t too_cheap; /* no box that is left out costs more; 0 if none is */
};

struct flame_graph flame_graph(const struct flame *flame, struct flame_choice choice);
void flame_graph_free(struct flame_graph *graph);

/* The self and inclusive cost of a function of `shown`, as `top` gives them. */
struct cost flame_cost(const struct flame *flame, uint32_t function);
