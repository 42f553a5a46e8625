/* What the heap profilers share: their metrics, and how their frames become functions. */
#pragma once

#include "importers/common/stacks.h"

/* These are also the positions of the metrics in the profile. */
enum heap_metric { HEAP_PEAK, HEAP_ALLOC, HEAP_ALLOCATIONS, HEAP_LEAKED };
enum { HEAP_METRICS = HEAP_LEAKED + 1 };

/* Starts a profile that has the metrics up to `last`. */
void heap_begin(struct import *import, enum heap_metric last);
void heap_add_costs(struct import *import, uint32_t frame, const int64_t costs[HEAP_METRICS]);

/* A frame as a tool describes it. Any part may be empty. */
struct heap_place {
    struct text name, object, file;
    uint64_t line;
};

/* An allocation function is left out of stacks, and gets function 0. */
bool heap_entry(struct import *import, struct heap_place place, struct stack_entry *entry);
/* The same, from Valgrind's "0xADDRESS: NAME (FILE:LINE)" or "0xADDRESS: NAME (in OBJECT)". */
bool heap_valgrind_entry(struct import *import, struct text label, struct stack_entry *entry);
