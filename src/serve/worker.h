/*
 * One piece of work in a process of its own.
 *
 * The system then holds it to its limits wherever it is, even inside SQLite. However it ends, its
 * memory and its locks go with it, which fatal_catch alone cannot promise.
 */
#pragma once

#include "base/buffer.h"
#include "base/memory.h"

#include <sys/types.h>

struct work {
    bool (*run)(void *argument, struct buffer *output, struct error *error);
    void *argument;
    double seconds;
    size_t megabytes; /* 0 for no limit */
};

enum work_outcome { WORK_DONE, WORK_REFUSED, WORK_TOO_SLOW, WORK_CRASHED };

struct worker {
    pid_t process; /* 0 unless it is running */
    int pipe;      /* to wait on while it is */
    enum work_outcome outcome;
    struct buffer output; /* if the work was not done, the reason */
};

/* If no process can be started, the worker has ended at once. */
void worker_start(struct worker *worker, const struct work *work);
/* Takes what has come through the pipe, and notices the end. It does not wait. */
void worker_read(struct worker *worker);
/* Ends it as one that has crashed. */
void worker_cancel(struct worker *worker, const char *reason);
/* Ends the process, if it is running. The worker can be started again. */
void worker_free(struct worker *worker);
