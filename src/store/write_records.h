/* From a profile's records to rows. The large tables get theirs in key order, and so only grow. */
#pragma once

#include "store/identity.h"
#include "store/run.h"

struct writer {
    struct store *store;
    const struct profile *profile;
    unsigned parts; /* of enum run_parts */
    struct value run;
    struct identities ids;
    uint32_t *ranks; /* of functions, by id */
    uint64_t *detail_seal;
    struct error *error;
};

static inline struct value writer_string(const struct writer *writer, uint32_t id)
{
    return value_text(profile_string(writer->profile, id));
}

bool write_records(const struct writer *writer);

/* Fills in costs.nested for a stored run, from its profile with its calls and stacks. */
bool store_write_nesting(struct store *store, int64_t run, const struct profile *profile,
                         struct identities *ids, struct error *error);

bool write_results(const struct writer *writer);
