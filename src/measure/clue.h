/* The figure by which a rise is followed from commit to commit: its cause's own, if it has one. */
#pragma once

#include "compare/comparison.h"
#include "measure/lab.h"

struct clue {
    const char *cause, *metric; /* NULL without one */
    struct words functions;     /* that rose because of it */
    bool is_inclusive;
    const struct judged_result *result; /* else the worst one; else it is the net */
};

/* It borrows from the comparison. */
struct clue clue_of(const struct comparison *comparison);
void clue_free(struct clue *clue);

struct rise {
    double size;   /* in percent of the total, or of the result */
    bool is_clear; /* of the noise */
};

bool clue_follow(const struct clue *clue, struct lab *lab, const char *base, const char *new,
                 struct rise *rise);
