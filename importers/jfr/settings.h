/* How a recording was sampled, as its jdk.ActiveSetting events say. */
#pragma once

#include "importers/jfr/chunk.h"

/* A number is 0 if it is unknown. */
struct jfr_settings {
    int64_t cpu_period, wall_period; /* in nanoseconds */
    int64_t depth;                   /* at which async-profiler cuts stacks, without marking them */
};

/* A chunk without settings leaves them as they are: async-profiler writes them only once. */
bool jfr_read_settings(const struct jfr_chunk *chunk, struct jfr_settings *settings);
