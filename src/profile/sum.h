/*
 * Adding profiles up, one at a time and oldest first, with the checks that keep the sum meaningful.
 *
 * YAML profiles that agree about every function are added at once. Under a policy other than
 * refusal, those that disagree are kept apart, one sum for each build, and reconciled at the end.
 */
#pragma once

#include "profile/profile.h"

enum conflict_policy {
    CONFLICT_REFUSE,
    CONFLICT_NEWEST,
    CONFLICT_HOTTEST,
    CONFLICT_ROLLING, /* the newest shapes, rescaled to the weight of all builds */
};

/* What the user's choice means for a profile that is written out. Only there is `newest` rolling:
 * a warehouse holds what was measured. */
static inline enum conflict_policy conflict_policy_for_output(int choice)
{
    return choice == CONFLICT_NEWEST ? CONFLICT_ROLLING : (enum conflict_policy)choice;
}

struct sum {
    enum conflict_policy policy;
    VECTOR(struct profile *) builds; /* owned; the one added to last comes last */
    struct results results;          /* of them all, which are repeats of each other */
};

/* Takes over `part`, even on failure. `path`, if given, is blamed for the warnings that arise. */
bool sum_add(struct sum *sum, struct profile *part, const char *path, struct error *error);
/* The same for the header and warnings alone, in a format without shapes. Returns the profile that
 * the caller adds the records to, or NULL. */
struct profile *sum_add_header(struct sum *sum, const struct profile *part, bool has_records,
                               const char *path, struct error *error);
/* Hands over the result, which is an empty profile if nothing was added, or returns NULL. */
struct profile *sum_finish(struct sum *sum, struct error *error);
void sum_free(struct sum *sum);

/* The user's choices, by enum conflict_policy, and then NULL. */
extern const char *const conflict_policy_names[];
