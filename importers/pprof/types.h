/* pprof's sample types, and the metrics that they become. */
#pragma once

#include "base/bounds.h"
#include "importers/pprof/index.h"
#include "profile/units.h"

struct pprof_type {
    struct text message, name;
    struct base_unit unit;
    const char *negative; /* the first sample with a value below 0: the type is then left out */
    int64_t records;      /* how many samples have a value above 0 */
    uint32_t metric;
};

struct pprof_types {
    struct pprof_type items[LIMIT_METRICS];
    size_t count;
    struct pprof_type period_type; /* its message is empty if there is none */
    int64_t period;
};

/* Adds the metrics, and chooses the one that ranks the profile. */
bool pprof_read_types(struct pprof_types *types, const struct pprof_index *index);
/* Once the totals are known, says how each metric was measured, and by how many samples. */
void pprof_judge_types(const struct pprof_types *types, struct profile *profile);
