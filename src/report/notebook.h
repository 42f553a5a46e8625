/*
 * What the engine says beside its figures, kept for the page.
 *
 * A notebook stands in for a front's context. The front still hears each note, but only once,
 * although several parts in several metrics come upon the same things to say.
 */
#pragma once

#include "base/buffer.h"
#include "base/context.h"
#include "base/table.h"

struct notebook {
    struct context context; /* first, so that its callbacks can find the rest */
    struct context *front;
    TABLE(struct said { uint64_t key; }) said;
    struct buffer pending; /* a JSON array */
};

/* It borrows all that the context owns, and gives that back when it is freed. */
struct notebook notebook_new(struct context *front);
void notebook_free(struct notebook *notebook);

/* Adds the member `notes`: those since the last call. The context must be a notebook's. */
void notebook_put(struct context *context, struct buffer *json);
/* Copies those notes, and later makes the copy the pending ones again. */
void notebook_save(struct context *context, struct buffer *notes);
void notebook_restore(struct context *context, const struct buffer *notes);
