/*
 * Looking after a warehouse: sets, triage, deleting, checking and copying.
 *
 * Each function opens the context's warehouse, does its work in one transaction, and notes what it
 * did. RUNS are stored runs here, and never files.
 */
#pragma once

#include "base/context.h"
#include "base/options.h"
#include "base/rows.h"

struct set_request {
    const char *name, *runs;
    double weight, half_life; /* a half-life of 0 is none */
    bool add;                 /* keep the members that it has */
    bool update;              /* keep those of other series */
};

/* The members of one set, or with NULL of all. */
bool set_list(struct context *context, const char *name, struct rows *members);
bool set_save(struct context *context, const struct set_request *request);
bool set_delete(struct context *context, const char *name);

/* To list or delete, `function` and `runs` may be NULL for all. */
struct accept_request {
    const char *function, *runs, *reason;
};

bool accept_list(struct context *context, const struct accept_request *request, struct rows *found);
bool accept_save(struct context *context, const struct accept_request *request);
bool accept_delete(struct context *context, const struct accept_request *request);

struct tag_request {
    const char *runs;
    const char *build;          /* NULL to leave it */
    struct words tags, deleted; /* each KEY=VALUE, and each KEY */
};

static inline void tag_request_free(struct tag_request *request)
{
    words_free(&request->tags);
    words_free(&request->deleted);
}

bool tag_runs(struct context *context, const struct tag_request *request);

/* These are about the context's series. To list, `key` may be NULL, and to delete, `value`. */
bool config_list(struct context *context, const char *key, struct rows *settings);
bool config_change(struct context *context, const char *key, const char *value, bool delete);

/* Unless forced, it leaves each set a run of every series that it has and that still has runs. */
bool remove_runs(struct context *context, const struct words *selections, bool force);

/* A run is spared if either limit spares it. A limit may be NOT_GIVEN. */
struct prune_request {
    int64_t keep_last;
    double older_than; /* days */
    bool detail_only, dry_run;
};

/* `taken` gets the runs. */
bool prune(struct context *context, const struct prune_request *request, struct rows *taken);

/* Takes runs as prune does, each in a transaction of its own, but deletes nothing. */
bool archive(struct context *context, const struct prune_request *request, struct rows *taken);
bool restore(struct context *context, const struct words *selections);

/* Succeeds if it could look. */
bool verify(struct context *context, struct rows *problems);
bool backup(struct context *context, const char *path);
bool upgrade(struct context *context);
/* Brings the partitioned copy under `directory` up to date. */
bool dump(struct context *context, const char *directory);
