/* --binary: giving the places of a BOLT profile the lines that its binary has for them. */
#pragma once

#include "base/options.h"
#include "profile/profile.h"

/* Which binary a profile is of. Its build id tells, if it has one. */
struct binary_choice {
    const struct words *paths; /* may be NULL or empty, and then nothing is located */
    size_t position, profiles; /* else it is this one of so many, which each have their own */
};

/* Fills in `place_spans`. Fails if the binary is not the profile's, or has no lines for it. */
bool locate_places(struct profile *profile, struct binary_choice choice, struct error *error);

static inline bool binary_is_given(struct binary_choice choice)
{
    return choice.paths && choice.paths->list.count;
}
