/* The events that count as samples, added up over all the chunks of a recording. */
#pragma once

#include "importers/jfr/chunk.h"

struct jfr_cost {
    struct cost_key key; /* a frame, and a position in the list of metrics in samples.c */
    int64_t amount, samples;
};

struct jfr_samples {
    TABLE(struct jfr_cost) costs;
    int64_t count, truncated, with_gaps; /* events */
};

bool jfr_samples_add(struct jfr_samples *samples, const struct jfr_chunk *chunk);
/* Gives the profile its metrics and costs. */
void jfr_samples_record(const struct jfr_samples *samples, struct import *import);
void jfr_samples_free(struct jfr_samples *samples);
