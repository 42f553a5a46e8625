/* Finding the warehouse's rows for a profile's spans and functions, and adding those it lacks. */
#pragma once

#include "profile/profile.h"
#include "store/store.h"

/* Row ids by position in the profile. The stand-ins at position 0 have the id 0. */
struct identities {
    int64_t *spans, *functions;
    int64_t *keys; /* the functions' stable keys, once store_find_keys has found them */
};

bool store_identify(struct store *store, const struct profile *profile,
                    struct identities *identities, struct error *error);
void identities_free(struct identities *identities);

/* Only looks, and only for functions. One that the warehouse lacks has the id 0. */
bool store_find_identities(struct store *store, const struct profile *profile,
                           struct identities *identities, struct error *error);

bool store_find_keys(struct store *store, const struct profile *profile,
                     struct identities *identities, struct error *error);
