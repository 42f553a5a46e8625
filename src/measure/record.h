/* From a command to a stored run: its profile, and its time and memory without the profiler. */
#pragma once

#include "ingest/ingest.h"
#include "measure/child.h"

/* The profilers, and then NULL. */
extern const char *const profiler_names[];

/* What to measure, and how. */
struct subject {
    struct words command;
    int profiler;          /* a position in profiler_names, or NOT_GIVEN */
    const char *directory; /* NULL for ours */
};

void subject_add_options(struct subject *subject, struct options *options);
/* Whether its profiler counts, so that one run tells all. */
bool subject_is_exact(const struct subject *subject);

struct recording {
    const struct subject *subject;
    int64_t repeats; /* may be NOT_GIVEN; with 0, only an exact profile is taken */
    bool shows_progress;
    struct ingest_request run; /* without paths */
};

/* A command that fails or is interrupted stores nothing. PROCESS_FAILED says that it was the
 * command itself, and not its profiler or the warehouse. */
enum process_outcome record_in(const struct scratch *scratch, struct context *context,
                               const struct recording *recording);
/* The same in a scratch of its own, and with git's HEAD for a build that is not given. */
bool record(struct context *context, const struct recording *recording);

/* The processor's name, as the tag `machine` has it. */
const char *machine_name(struct arena *arena);
