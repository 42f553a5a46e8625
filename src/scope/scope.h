/*
 * Narrowing a profile to the part that a request asks about, and adding that up by its groups.
 *
 * The result is a profile like any other, so no operation has to know about scopes. It keeps the
 * totals of the whole.
 */
#pragma once

#include "base/context.h"
#include "scope/grouping.h"
#include "scope/patterns.h"
#include "store/run.h"

/* Which part of each run is meant, and what its costs are added up by. */
struct scope {
    struct words focus, exclude, hide, labels;
    const char *by; /* NULL for function */
};

/* False if it leaves every run as it is. */
bool scope_is_given(const struct scope *scope);
/* False if it only rearranges the cost of a run, and keeps all of it. */
bool scope_drops_cost(const struct scope *scope);

/* One scope, as it is applied to run after run. */
struct scoping {
    struct context *context;
    const struct scope *scope;
    struct grouping grouping;
    struct patterns focus, exclude, hide, labels;
    const char *unmatched;      /* a pattern for names, if scoping_finish has failed over one */
    const char *metric;         /* that the cost was looked for in, or NULL for any */
    bool kept_any, grouped_any; /* in any of the runs so far */
    bool lacks_binary;          /* a run would have had lines to group by with --binary */
    bool is_hiding_by_default;  /* so a run without stacks is left as it is */
    bool matches_nothing;       /* which is why scoping_finish has failed */
};

void scoping_begin(struct scoping *scoping, const struct scope *scope, struct grouping grouping,
                   struct context *context);
void scoping_free(struct scoping *scoping);

/* Which of enum run_parts the scope needs to see. */
unsigned scoping_parts(const struct scoping *scoping);
/* Whether it ignores the threads, labels and lines of frames. */
bool scoping_sees_only_functions(const struct scoping *scoping);

/* Replaces the profile, which is that of `run`, with its part. That must have the metric, if the
 * whole has it. */
bool scoping_apply(struct scoping *scoping, const struct run *run, const char *metric,
                   struct profile **profile, struct error *error);
/* True if a later run has narrowed what a pattern means. All must then be applied again. */
bool scoping_starts_over(struct scoping *scoping);
/* Fails if an option has matched nothing in any run, and warns of a pattern that has not. */
bool scoping_finish(struct scoping *scoping);

/* The two ways to apply it: to a call tree, and to functions that have none. */
struct profile *scope_stacks(struct scoping *scoping, const struct profile *whole);
void scope_drop_functions(struct scoping *scoping, struct profile *profile);
struct profile *scope_group_functions(struct scoping *scoping, const struct profile *whole);
