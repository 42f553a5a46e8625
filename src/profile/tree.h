/* Call trees: the costs that follow from one, and views of one for a reader. */
#pragma once

#include "profile/profile.h"

/*
 * From the frames' self costs, works out their inclusive costs, where these are not given, and the
 * costs of functions and of calls. A function, or a call, counts once however deep it recurs.
 * The metric `calls` is taken as the number of entries into each frame.
 */
void tree_derive_costs(struct profile *profile);

/* By frame: whether no frame above it is of the same group. `groups` is by function, and numbers
 * them from 0; with NULL, each function is one. The caller frees the marks. */
bool *tree_mark_outermost(const struct profile *profile, const uint32_t *groups);

struct tree_options {
    uint32_t metric;
    const bool *focus; /* optional, by function: the tree starts at these */
    bool inverted;     /* children are callers, and the roots are where the cost arises */
    size_t depth;      /* how many levels to keep */
    double least_cost; /* of a node that is kept */
    size_t most_nodes; /* optional: past these, a tree gains no level beyond TREE_USUAL_DEPTH */
};

/* Of a stack, as far as most profilers follow it. */
enum { TREE_USUAL_DEPTH = 128 };

struct tree_node {
    uint32_t function, depth;
    int64_t self, inclusive, calls;
};

/* Threads are merged. Each node is followed by its subtrees, the costliest first. */
struct tree_view {
    VECTOR(struct tree_node) nodes;
    size_t left_out; /* subtrees that cost too little */
    size_t cut_at;   /* the number of levels, if `most_nodes` kept more from growing; else 0 */
};

struct tree_view tree_view(const struct profile *profile, struct tree_options options);
void tree_view_free(struct tree_view *view);

/* Drops the cheapest nodes until there are at most `most`. Gives what the costliest of those cost,
 * or 0 if none had to go. */
int64_t tree_view_trim(struct tree_view *view, size_t most);

/* A profile, with a number for each function that is the same for its like in other profiles. */
struct named_tree {
    const struct profile *profile;
    const uint32_t *names;
    struct tree_options options;
};

/*
 * For each node of a view, whose functions have `names`: what the same path of names costs in
 * another tree, or 0 if that has no such path. The caller frees the nodes.
 */
struct tree_node *tree_view_follow(const struct tree_view *view, const uint32_t *names,
                                   struct named_tree other);
