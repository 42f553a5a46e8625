/* The runs of a comparison in order, and which of the steps between them are taken for noise. */
#pragma once

#include "compare/model/members.h"

/* Each list is oldest first. */
struct compared_runs {
    const struct runs *earlier, *base, *new;
};

/* Members that have only their `run`, `side` and `weight`. Runs of weight 0 are left out. */
struct members lineup_of(struct compared_runs runs);
/* Sets `follows`, once those that cannot be read are gone. */
void lineup_link(struct members *members);
