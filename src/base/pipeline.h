/*
 * Work on all cores whose result does not depend on timing.
 *
 * Each thread takes a job, works on it beside the others, and then waits to fold it in. Jobs are
 * taken one at a time and folded one at a time, in the same order. At most one job a thread exists.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Items `first` to `end` - 1 of some array. */
struct range {
    size_t first, end;
};

struct pipeline {
    void *context;
    size_t job_size; /* a job starts zeroed, and is used again for the thread's next one */
    bool (*take)(void *context, void *job); /* false when there is no more work */
    void (*work)(void *context, void *job);
    bool (*fold)(void *context, void *job); /* optional; false to stop: later jobs are not folded */
    void (*release)(void *job);             /* optional; once a thread, at its end */
    int most_threads;                       /* optional, for work that is mostly serial */
    /* Without `take`, a job starts with a struct range, which gets the next batch of these. */
    struct range items;
    size_t batch_size;
};

/* Returns whether every fold succeeded. $PROFDB_THREADS overrides the number of threads. */
bool pipeline_run(struct pipeline pipeline);
