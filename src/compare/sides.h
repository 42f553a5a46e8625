/* The runs of one comparison, read and ready to be judged. */
#pragma once

#include "compare/compare.h"
#include "compare/panel.h"

struct sides {
    struct panel panel;
    struct panel whole; /* empty unless the runs are narrowed */
    struct members members;
};

struct sides sides_new(const struct compare_options *options);
/* Fails for a run of a side that has nothing to compare. Runs of weight 0 are left out. */
bool sides_read(struct sides *sides, struct compared_runs runs,
                const struct compare_options *options, struct error *error);
void sides_free(struct sides *sides);

/* Reads one more run into the panels. */
enum opening sides_add_run(struct sides *sides, const struct run *run);
const struct graph *sides_whole_graph(const struct sides *sides);
/* A member for the run at that position in the panels, on no side. */
struct member sides_member(const struct sides *sides, size_t position);

/* How alike the sides are as wholes, in percent. Both are NAN if one has no cost. */
struct likeness {
    double overlap; /* the sum of each function's smaller share */
    double kept;    /* how much of the base's cost the same functions still have on the new side */
};

struct likeness sides_likeness(const struct members *members, bool inclusive);
