/* Adding to a profile what a tool other than BOLT says: named functions, their costs and calls. */
#pragma once

#include "importers/importer.h"

/* Rounds a figure that had to be worked out. Below 0 is 0; past 2^63-1 is an overflow. */
int64_t round_figure(struct import *import, double figure);

/* Starts a profile that ranks by this metric. */
void record_begin(struct import *import, const char *metric);

/* A function as a tool's report names it. `span` has no file: that is interned here. */
struct named_function {
    struct text symbol, name, module, file;
    struct span_key span;
};

bool record_function(struct import *import, struct named_function named, uint32_t *function);
bool record_span(struct import *import, struct text file, struct span_key span, uint32_t *id);

void record_cost(struct import *import, uint32_t function, uint32_t metric, int64_t self,
                 int64_t inclusive);
/* Adds to the calls from one function to another, and returns that edge. */
uint32_t record_call(struct import *import, uint32_t caller, uint32_t callee, int64_t calls);

/* Holds the inclusive costs to their totals. A tool's figures can pass them by
 * rounding, or where two functions of one name call each other and both count the time. */
void record_limit_inclusive(struct import *import);

/* Fails if this many metrics are past the limit. */
bool record_check_metrics(struct import *import, size_t count);
/* Interns a metric's name, unless it is empty or not UTF-8. */
bool record_metric_name(struct import *import, struct text name, uint32_t *string);
/* A metric that the input names. Fails past the limit of their number. */
bool record_metric(struct import *import, struct text name, struct text unit, enum metric_kind kind,
                   uint32_t *metric);
/* The last part of a path, which names a module: the folder differs from build to build. */
struct text module_of_path(struct text path);

/* The path from the root to the last node of a tree that is listed top down. */
struct tree_path {
    VECTOR(uint32_t) frames;
    uint32_t thread;
};

/* Adds a node at `depth`, from 0. Fails if it has no parent, or lies too deep. */
bool tree_path_add(struct import *import, struct tree_path *path, size_t depth, uint32_t function,
                   uint32_t *frame);
void tree_path_free(struct tree_path *path);
