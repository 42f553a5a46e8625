/*
 * The one way to a run's figures, whether it is plain, archived, narrowed to a scope or a file.
 *
 * A run that is not staged (see staging.h) is narrowed as it is opened, and is not stored again.
 */
#pragma once

#include "query/query.h"
#include "store/identity.h"

/* A run's figures are either rows of the store, or a profile whose functions have ids there. */
struct open_run {
    struct store *store;
    int64_t id;
    const struct profile *profile;
    struct profile *narrowed; /* the same, if it is owned */
    struct identities ids;
};

enum opening { OPEN_FAILED, OPEN_OUT_OF_SCOPE, OPEN_DONE };

/* Reads those of enum run_parts, and narrows them if the query is. The caller deletes the profile.
 */
enum opening run_read(struct query *query, const struct run *run, unsigned parts,
                      struct profile **profile);
/* As the scope has it, or whole. The query's error says why not. */
enum opening run_open(struct query *query, const struct run *run, bool whole,
                      struct open_run *opened);
void open_run_free(struct open_run *opened);
/* After a failure to read `run`: if its damage was the cause, takes it off `runs` and says so. The
 * query's newest run is the one in question, and so is never left out. */
bool run_skip_damaged(struct query *query, struct runs *runs, const struct run *run);

enum figures {
    FIGURES_OF_FUNCTIONS, /* self, and inclusive without what is nested; below 0 if that is unknown
                           */
    FIGURES_OF_CALLS,     /* self and inclusive under each caller */
    COUNTS_OF_CALLS,      /* in no metric */
};

/* Each row is a caller's id or 0, a function's id, and two figures, which may be null. */
bool open_run_visit(const struct open_run *opened, enum figures figures, const char *metric,
                    struct row_visitor visitor, struct error *error);
