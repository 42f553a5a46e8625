/*
 * One thread's way of passing piece after piece of fdata to a sum.
 *
 * Its profile keeps its names from piece to piece and gives up only its records. So each name is
 * copied, and looked up in the sum, once a thread and not once a piece.
 */
#pragma once

#include "profile/memo.h"
#include "profile/sum.h"

struct feed {
    struct profile *profile;
    VECTOR(uint32_t) functions; /* their positions in the sum, for as many as it has been given */
    struct memo *memo;          /* optional */
    VECTOR(struct sighting) sightings; /* the piece's lines, if there is a memo */
    VECTOR(struct lesson) lessons;     /* for the memo, from those lines */
};

/* The profile that the next piece is read into. */
struct profile *feed_begin(struct feed *feed, const struct header *header);
/* Like sum_add, for what was read since. It must be the same sum every time. */
bool feed_pass_on(struct feed *feed, struct sum *sum, const char *path, struct error *error);
void feed_free(struct feed *feed);
