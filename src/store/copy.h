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

/* Connects `copy` to a new file with no name, and returns its descriptor or -1. The store's path,
 * that of the original, becomes a title for messages, which `title` holds. */
int copy_create(struct store *copy, struct buffer *title, struct error *error);
/* Fills that file. */
bool copy_pages(struct store *original, struct store *copy, int file, struct error *error);
/* For one that was filled in another way. */
bool copy_leave_wal_mode(struct store *copy, int file, struct error *error);
