/*
 * perf's samples, added up by stack and event. They become a profile only at the end of the input,
 * when it is known which event `samples` counts, and in which object each inlined function lies.
 *
 * Names are strings of the profile. The tables belong to `struct perf_samples`.
 */
#pragma once

#include "importers/common/stacks.h"

/* A frame as it was printed. A symbol, module or span of 0 is unknown. */
struct perf_entry {
    uint64_t address;
    uint32_t symbol, module, span;
    bool inlined;
};

struct perf_event {
    uint32_t key; /* its name */
    bool has_periods, has_stacks, has_data_on_head;
    bool is_certain; /* one of its heads was, or had a stack */
    int64_t samples;
    uint32_t metric;
};

struct perf_sample {
    uint32_t thread, event; /* a string, and a position in `events` */
    int64_t weight;
    VECTOR(struct perf_entry) entries; /* the leaf comes first */
};

struct perf_node {
    struct perf_node_key {
        uint32_t parent, thread, symbol, module, span, inlined;
    } key;
    uint32_t frame;
};

struct perf_tally {
    struct perf_tally_key {
        uint32_t node, event;
    } key;
    int64_t samples, weight;
};

struct perf_samples {
    TABLE(struct perf_event) events;
    TABLE(struct perf_node) nodes; /* position 0 is the root */
    TABLE(struct perf_tally) tallies;
};

/* Empties the sample's entries. */
void perf_samples_add(struct profile *profile, struct perf_samples *samples,
                      struct perf_sample *sample);
bool perf_samples_record(struct import *import, struct perf_samples *samples);
void perf_samples_free(struct perf_samples *samples);
