/* Running a user's command, and measuring it. It reads nothing, and prints to our standard error.
 */
#pragma once

#include "base/process.h"
#include "measure/scratch.h"

/* With the processes that it has waited for. */
struct usage {
    double wall, cpu; /* nanoseconds */
    double peak_rss;  /* bytes */
};

struct child {
    const char *const *arguments; /* the first is looked for on PATH, and a NULL ends them */
    const char *directory;        /* to run in; NULL for ours */
};

/* A signal that the scratch holds back is passed on, and is a failure. Nothing that the command has
 * started outlives it. */
enum process_outcome child_run(struct child child, const struct scratch *scratch,
                               struct usage *usage, struct error *error);

/* Seconds, from any start. */
double clock_now(void);
