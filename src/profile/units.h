/* The units of time and memory, so that a change of unit is no change of cost. */
#pragma once

#include "base/text.h"

struct base_unit {
    struct text name;
    int64_t factor; /* from the file's unit to this one */
};

/* Nanoseconds for time and bytes for memory. No unit is "count", and any other stays as it is. */
struct base_unit base_unit_of(struct text unit);
