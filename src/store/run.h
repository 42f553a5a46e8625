/* Stored runs: listing them, writing one, and reading one back. */
#pragma once

#include "profile/input_file.h"
#include "profile/sum.h"
#include "store/store.h"

/* A null for UNKNOWN. */
static inline struct value value_of_figure(int64_t figure)
{
    return figure == UNKNOWN ? value_null() : value_integer(figure);
}

struct run {
    int64_t id; /* 0 until it is stored */
    const char *series, *name, *build, *taken_at;
    const char *format, *metric;
    const char *flaw; /* why its figures cannot be trusted, or NULL */
    enum place_kind places;
    bool has_detail;
    bool is_file; /* it was given as one, and is stored only for now */
    int64_t twin; /* of a file: the id of a stored run that has the same bytes, or 0 */
    double weight;
    uint64_t detail_seal; /* once it is written: what its detail adds to its seal */
    struct store *store;  /* that holds it whole */
    const struct profile
        *file; /* or else, for a file that the store has only a part of, all of it */
};

/* In the order of a series. */
bool run_precedes(const struct run *a, const struct run *b);

/* Fails unless the run has kept its blocks, edges and frames. */
bool run_require_detail(const struct run *run, struct error *error);

/* Oldest first. The list owns the strings. */
struct runs {
    VECTOR(struct run) list;
    struct arena arena;
};

void runs_add(struct runs *runs, struct run run);
void runs_append(struct runs *runs, const struct runs *more);
void runs_free(struct runs *runs);
/* As JSON arrays, which are valid as long as the list. The weights are a null if all are 1. */
struct value runs_ids(struct runs *runs);
struct value runs_weights(struct runs *runs);
/* The sum of their weights. */
double runs_weight(const struct runs *runs);
/* A few words for them, such as "nightly/2026-11-01" or "3 runs, a to c". */
const char *runs_describe(const struct runs *runs, struct arena *arena);
bool runs_span_series(const struct runs *runs);
/* That of the newest run which has one, or NULL. */
const char *runs_build(const struct runs *runs);
/* NULL if the list lacks it. */
const struct run *runs_find(const struct runs *runs, int64_t id);
/* Halves each weight for every `days` by which its run is older than the newest. */
void runs_decay(struct runs *runs, double days);

/* All runs, or with a name, the one that has it in that series. */
bool store_list_runs(struct store *store, const char *series, const char *name, struct runs *runs,
                     struct error *error);
/* Up to `before` runs that come just before this one in its series and have its format, and up to
 * `after` that follow it. */
bool store_list_neighbours(struct store *store, int64_t run, size_t before, size_t after,
                           struct runs *runs, struct error *error);
/* The last `count` runs with the series and format of `like` that come before the run `end`, or
 * with 0 the last of all. */
bool store_list_earlier(struct store *store, const struct run *like, int64_t end, int64_t base,
                        size_t count, struct runs *runs, struct error *error);
bool store_read_sources(struct store *store, int64_t run, struct input_files *sources,
                        struct error *error);

/* What to read or write of a run, besides its header and the costs of its functions. */
enum run_parts {
    PART_CALLS = 1,  /* edges between functions, and their costs */
    PART_PLACES = 2, /* blocks, all other edges, their lines, and probes */
    PART_STACKS = 4, /* frames and labels */
    ALL_PARTS = PART_CALLS | PART_PLACES | PART_STACKS,
    PACKED_STACKS = 8, /* frames are written as an archive, which the rest must then join */
};

/*
 * Stores the profile under the run's series, name, build and time, and sets its id. If it has one
 * already, the profile takes the place of that run's. Its warnings, results and work are added to
 * the run's.
 */
bool store_write_run(struct store *store, struct run *run, const struct profile *profile,
                     unsigned parts, struct error *error);
/* Fails if the run's series has this result in another unit. */
bool store_check_result(struct store *store, int64_t run, const struct result *result,
                        struct error *error);
/* Adds to the run's inputs and tags. A tag is "KEY=VALUE". */
bool store_write_provenance(struct store *store, int64_t run, const struct input_files *sources,
                            const char *const *tags, size_t tag_count, struct error *error);

/* The caller deletes the profile. It is for sum_add, and may have loose edges. */
struct profile *store_read_run(struct store *store, int64_t run, unsigned parts,
                               struct error *error);

/* Functions that are to be read as others. */
struct alias {
    int64_t key, id;
};

struct aliases {
    TABLE(struct alias) table;
};

/* The weighted sum, rounded once. */
struct profile *store_read_sum(struct store *store, struct runs *runs, enum conflict_policy policy,
                               struct error *error);
