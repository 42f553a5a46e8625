/*
 * What V8's profilers record: a tree of nodes, and samples that name them. It comes whole in a
 * .cpuprofile or a .heapprofile, and in chunks in a trace. Its parts may be added in any order.
 */
#pragma once

#include "importers/common/json_file.h"

struct v8_node {
    int64_t key;                  /* its id */
    uint32_t parent;              /* a position plus 1, or 0 */
    struct function_key function; /* has no symbol until the node is read */
    int64_t hits, bytes;
    uint32_t base, frame, depth; /* what v8_frame last worked out */
};

/* A run of samples, whose first delta counts from the last sample of the chunk before it. */
struct v8_chunk {
    int64_t time;
    size_t first, count;
};

struct v8_recording {
    TABLE(struct v8_node) nodes;
    VECTOR(uint32_t) samples; /* positions of nodes */
    /* In nanoseconds. Deltas until v8_settle; then when each sample starts, and the last ends. */
    VECTOR(int64_t) times;
    VECTOR(struct v8_chunk) chunks;
    int64_t start, end;
    VECTOR(uint32_t) path; /* scratch */
};

void v8_recording_free(struct v8_recording *self);

/* An element of "nodes", "samples" or "timeDeltas". The context is the recording. */
json_visit v8_add_node, v8_add_sample, v8_add_delta;
/* A tree whose nodes hold their children. */
bool v8_add_tree(struct import *import, const struct json *head, struct v8_recording *self);
/* The nodes and samples of `part`, which was written at `time`. Any of them may be missing. */
bool v8_add_chunk(struct import *import, const struct json *part, const struct json *deltas,
                  int64_t time, struct v8_recording *self);

/* Fails if a node is named but never described. */
bool v8_check_nodes(struct import *import, const struct v8_recording *self);
/* Puts the samples in order of time. As in Chrome's DevTools, each lasts until the next, and the
 * last for the mean of the others. */
bool v8_settle(struct import *import, struct v8_recording *self);

/* Whether it is (root), (program) or (idle), which say nothing of what ran. */
bool v8_is_placeholder(const struct profile *profile, const struct v8_node *node);

/* Where a stack is put: on a frame of this depth, or on none. */
struct v8_base {
    uint32_t frame, depth, thread;
};

/* The frame of a node, which is added with its callers if it is new. (root) is left out of them. */
bool v8_frame(struct import *import, struct v8_recording *self, uint32_t node, struct v8_base base,
              uint32_t *frame);
