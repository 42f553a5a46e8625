/* The patterns of one option of a scope, and which of them have matched anything so far. */
#pragma once

#include "base/context.h"
#include "base/options.h"
#include "profile/profile.h"

struct patterns {
    const char *option;
    const char *const *texts; /* the request's */
    size_t count;
    uint8_t *closest;   /* by pattern: its closest match so far. Looser ones do not count */
    bool has_tightened; /* so marks that were given out earlier are too wide */
    bool may_match_nothing;
    bool is_settled; /* further profiles no longer change what a pattern means */
    TABLE(struct tried_function) tried;
    VECTOR(uint8_t) outcomes; /* for each of those, one for each pattern */
};

struct patterns patterns_new(const char *option, const struct words *texts);
void patterns_free(struct patterns *patterns);

/*
 * By function: whether any pattern matches it. The caller frees the marks.
 *
 * A pattern is file:GLOB, module:GLOB, or a glob over a function's symbol and names, with or
 * without its parameters. Only if it matches none of those, in any profile, may it leave out outer
 * scopes.
 */
bool *patterns_mark_functions(struct patterns *patterns, const struct profile *profile);

/* For patterns KEY=GLOB: whether the frame has a matching label for each of their keys. */
bool patterns_match_labels(struct patterns *patterns, const struct profile *profile,
                           const struct frame_key *frame);

/* Fails if none has matched anything, and otherwise warns of each that has not. */
bool patterns_settle(struct patterns *patterns, struct context *context);

/* Whether it is a glob over names, and not file:GLOB or module:GLOB. */
bool pattern_is_for_names(const char *pattern);
/* The KEY of KEY=GLOB. */
struct text pattern_label_key(const char *pattern);
