/*
 * The private copy through which a reader sees a warehouse of an older version.
 *
 * It is a temporary file with no name, so it goes when the process does, however that ends. The
 * process keeps the last one that it made, for later readers and for its children.
 */
#pragma once

#include "store/connection.h"

struct copy {
    struct text image; /* the file, mapped */
    struct stamp stamp;
    int users;
};

/* A migrated copy of what `original` is reading. `stamp` was taken before it began to. */
struct copy *copy_take(struct store *original, struct stamp stamp, struct error *error);
void copy_release(struct copy *copy);
