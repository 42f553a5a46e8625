/* Lists of input files. A list owns its paths. */
#pragma once

#include "base/memory.h"

struct files {
    VECTOR(const char *) paths;
    size_t total_size;     /* of those that have one: a pipe has not */
    const char *warehouse; /* optional: in a directory, it and its journals are passed over */
    struct arena arena;
};

/* Adds a file, a pipe or "-", or all files under a directory, hidden ones too, in name order. */
bool files_add(struct files *files, const char *path, struct error *error);
void files_free(struct files *files);

/* Whether both paths lead to one file that exists. */
bool is_same_file(const char *path, const char *other);

/* Like `mkdir -p`. */
bool make_directories(const char *path, struct error *error);
