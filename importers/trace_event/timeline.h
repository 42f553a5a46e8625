/*
 * One thread of a trace, and the call tree that follows from it.
 *
 * Events may come in any order, so all are kept, in 24 bytes each, and nested by their times at the
 * end. Each moment counts once: for the JavaScript that V8 sampled then, on top of the events that
 * were open, or else for the innermost of these.
 */
#pragma once

#include "importers/v8/recording.h"

/* The positions of the metrics. */
enum { TRACE_TIME, TRACE_CALLS };

enum phase { PHASE_COMPLETE, PHASE_BEGIN, PHASE_END, PHASE_UNENDED };

struct slice {
    int64_t start, end; /* in nanoseconds; the same unless it is complete */
    uint32_t name;      /* a string; 0 for an end that has none */
    enum phase phase;
};

struct timeline {
    uint32_t thread; /* its name */
    VECTOR(struct slice) slices;
    VECTOR(struct v8_recording *) recordings; /* settled, with samples, and not owned */
};

/* What did not fit into a tree. */
struct misfits {
    int64_t unended, unbegun, overlapping;
};

/* Adds its frames and their costs. What has not ended lasts until `trace_end`. */
bool timeline_record(struct import *import, struct timeline *self, int64_t trace_end,
                     struct misfits *misfits);
void timeline_free(struct timeline *self);
