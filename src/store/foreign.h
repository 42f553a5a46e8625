/*
 * Reading a warehouse that someone else made.
 *
 * It is read through a nameless copy, which loses its views, triggers and virtual tables before
 * any question is put to it. So the file is never written, is locked only while it is copied, and
 * none of its SQL runs.
 */
#pragma once

#include "store/store.h"

/* A reader of today's format, or NULL with the context's error. `path` may be a pipe or "-", and
 * must last as long as the store. `was_older` tells whether its runs were sealed only now. */
struct store *store_open_foreign(struct context *context, const char *path, bool *was_older);
