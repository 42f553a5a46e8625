/* The units of time and memory that pprof knows, so that a change of unit is no change of cost. */
#pragma once

#include "base/text.h"

struct pprof_unit {
    struct text name;
    int64_t factor; /* from the file's unit to this one */
};

/* Nanoseconds for time and bytes for memory. No unit is "count", and any other stays as it is. */
struct pprof_unit pprof_base_unit(struct text unit);
