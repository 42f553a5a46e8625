/* The events that count as samples, added up over all the chunks of a recording. */
#pragma once

#include "importers/jfr/settings.h"

struct jfr_cost {
    struct cost_key key; /* a frame, and a position in the list of metrics in samples.c */
    int64_t amount, samples;
};

struct jfr_samples {
    TABLE(struct jfr_cost) costs;
    int64_t count, truncated, with_gaps; /* events */
    uint32_t partial; /* a bit for each metric of periods that some sample did not tell */
    struct jfr_settings settings;
    struct buffer unread; /* names an event with a stack that is no sample */
};

bool jfr_samples_add(struct jfr_samples *samples, const struct jfr_chunk *chunk);
/* Gives the profile its metrics and costs. */
void jfr_samples_record(const struct jfr_samples *samples, struct import *import);
void jfr_samples_free(struct jfr_samples *samples);
