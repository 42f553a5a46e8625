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
    bool has_detail;
    double weight;
};

/* Oldest first. The list owns the strings. */
struct runs {
    VECTOR(struct run) list;
    struct arena arena;
};

void runs_add(struct runs *runs, struct run run);
void runs_append(struct runs *runs, const struct runs *more);
void runs_free(struct runs *runs);
/* For the :runs and :weights of a query, and valid as long as the list. */
struct value runs_ids(struct runs *runs);
struct value runs_weights(struct runs *runs);
/* Halves each weight for every `days` by which its run is older than the newest. */
void runs_decay(struct runs *runs, double days);

/* All runs, or with a name, the one that has it in that series. */
bool store_list_runs(struct store *store, const char *series, const char *name, struct runs *runs,
                     struct error *error);
bool store_read_sources(struct store *store, int64_t run, struct input_files *sources,
                        struct error *error);

/*
 * Stores the profile under the run's series, name, build and time, and sets its id. If it has one
 * already, the profile takes the place of that run's. Its warnings are added to the run's.
 */
bool store_write_run(struct store *store, struct run *run, const struct profile *profile,
                     struct error *error);
/* Adds to the run's inputs and tags. A tag is "KEY=VALUE". */
bool store_write_provenance(struct store *store, int64_t run, const struct input_files *sources,
                            const char *const *tags, size_t tag_count, struct error *error);

/* The caller deletes the profile. It is for sum_add, and may have loose edges. */
struct profile *store_read_run(struct store *store, int64_t run, struct error *error);
/* The weighted sum, rounded once. */
struct profile *store_read_sum(struct store *store, struct runs *runs, enum conflict_policy policy,
                               struct error *error);
