/* Sorting by position, for arrays that must stay as they are. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* -1, 0 or 1. Chain several with `?:`. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

struct ordering {
    size_t count; /* of items */
    const void *context;
    /* Optional, and much faster: the leading sort key of an item, a number below `buckets`. */
    size_t (*bucket)(const void *context, uint32_t item);
    size_t buckets;
    /* Orders two items of one bucket. Several threads may call it at once. */
    int (*compare)(const void *context, uint32_t a, uint32_t b);
};

/* The items' positions in sorted order. The caller frees them. */
uint32_t *sort_positions(struct ordering ordering);
