/* The rules by which a parsed profile becomes a run, so that an ingest is safe to retry. */
#pragma once

#include "store/run.h"

enum if_present { PRESENT_REFUSE, PRESENT_REPLACE, PRESENT_APPEND };

struct admission {
    /* Its series, and those of its name, build and time that were given. The rest is filled in. */
    struct run run;
    const char *const *tags;
    size_t tag_count;
    enum if_present if_present; /* a run of that name */
    enum conflict_policy policy;
    bool archived; /* it is asked for. The series' setting can ask too */

    enum { ADMITTED_NEW, ADMITTED_REPLACED, ADMITTED_APPENDED, ADMITTED_ALREADY } outcome;
    size_t functions, results, inputs;
};

/* The inputs of the run with this one's series and name; none if there is no such run. */
bool ingest_held_inputs(struct store *store, const struct run *run, struct input_files *sources,
                        struct error *error);

/* An append leaves the whole sum in `*profile`. Its frames and their costs are sealed afterwards.
 * The strings filled in are put in `arena`. */
bool ingest_run(struct store *store, struct admission *admission, struct profile **profile,
                const struct input_files *sources, struct arena *arena, struct error *error);
