/*
 * The RUNS grammar.
 *
 *     runs   = clause {"," clause}
 *     clause = term {"&" term}
 *     term   = [SERIES "/"] what
 *     what   = NAME | GLOB | "latest" ["~" N] | [END] ".." [END] | KEY "=" VALUE | "@" SET
 *     END    = NAME | "latest" ["~" N] | DATE
 */
#pragma once

#include "store/run.h"

struct select_options {
    const char *series; /* for terms that name none; may be NULL */
    bool any_series;    /* whether such terms may match runs of several */
    const char *only;   /* what a glob over series is narrowed to, if it matches; may be NULL */
};

static inline struct select_options select_options_of(const struct context *context,
                                                      bool any_series)
{
    return (struct select_options){context->series, any_series, context_named_series(context)};
}

enum select_outcome { SELECT_FAILED, SELECT_NOTHING, SELECT_FOUND };

/* Adds the runs that one clause matches to those in `runs`. Unless it finds some, the error says
 * why. */
enum select_outcome store_select(struct store *store, struct text clause,
                                 struct select_options options, struct runs *runs,
                                 struct error *error);

/* An unset shell variable in "$OLD&$BRANCH" must not widen what is selected, or deleted. */
bool select_check_parts(const char *text, struct error *error);
/* Adds the runs of every clause. Each must match some. */
bool store_select_all(struct store *store, const char *text, struct select_options options,
                      struct runs *runs, struct error *error);
