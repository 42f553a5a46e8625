/* Telling cost that is new from cost that only moved: by inlining, by outlining, or to a
 * replacement. */
#pragma once

#include "compare/graph.h"

/* A function whose cost rose or fell. */
struct shift {
    uint32_t node;
    double delta;
    const struct shift *counterpart; /* if its cost moved: where most came from, or went */
    double passed_on;                /* of a fall: how much of it has been found elsewhere */
};

/* Largest first. A rise has moved if falls explain it all but for a fifth, or for `least_delta`. */
void find_moves(const struct graph *graph, struct shift *shifts, size_t count, double least_delta);
