/*
 * What the rest of profdb may know of a format: its traits, and never its name.
 *
 * Each importer declares them. They travel in a profile's header, and a warehouse keeps them in its
 * table `formats`, for the views.
 */
#pragma once

#include <stdbool.h>

/* What the place of a block or an edge is. The last two belong to one binary. */
enum place_kind {
    PLACES_IN_SOURCE,   /* a line, a span or a sampled address, if there is any */
    PLACES_ARE_OFFSETS, /* bytes from the start of a function: they add only within one build */
    PLACES_ARE_BLOCKS,  /* numbered basic blocks: they add where a function's hash is the same */
};

/* By enum place_kind, and then NULL. */
extern const char *const place_kind_names[];

/* PLACES_IN_SOURCE for NULL. */
enum place_kind place_kind_named(const char *name);

struct format_traits {
    bool has_stacks; /* it can hold a call tree */
    bool has_calls;  /* it can count calls */
    /* A binary may have another name in each build, so its name does not tell functions apart. */
    bool modules_are_binaries;
    enum place_kind places;
    bool counts_statements; /* a block's count is how often it ran: the metric `statements` */
    int tab_width;          /* of a tab in the tool's columns; 0 if it is a character like any */
};

static inline bool places_belong_to_binary(struct format_traits traits)
{
    return traits.places != PLACES_IN_SOURCE;
}
