/* The results of some runs side by side, each boiled down to one figure for each run. */
#pragma once

#include "compare/model/members.h"

/* What one run says of a result. All zero if it lacks it. */
struct reading_of_result {
    double repeats;
    double mean;     /* without repeats that stray */
    double variance; /* of that mean, as the repeats show it */
};

struct ledger_line {
    uint64_t key;
    const char *benchmark; /* NULL for the run as a whole */
    const char *measure, *unit;
    struct reading_of_result *readings; /* by member */
};

struct ledger {
    TABLE(struct ledger_line) lines;
    VECTOR(const char *) machines; /* by member: its tag `machine`, or NULL */
    size_t first; /* where the members that are judged start, if they are only some of those read */
};

bool run_has_results(const struct run *run, bool *has_results, struct error *error);

/* The strings go into the arena. */
bool ledger_read(struct ledger *ledger, const struct members *members, struct arena *arena,
                 struct error *error);
void ledger_free(struct ledger *ledger);
