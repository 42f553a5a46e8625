/* Lists of input files. A list owns its paths. */
#pragma once

#include "base/table.h"

struct left_out {
    const char *path;
    const char *twin; /* the input that is the same file; NULL if it is left out for being hidden */
};

struct files {
    VECTOR(const char *) paths;
    VECTOR(struct left_out) left_out;
    size_t total_size;     /* of those that have one: a pipe has not */
    const char *warehouse; /* optional: in a directory, it and its journals are passed over */
    bool takes_hidden;     /* whether names in a directory that start with a dot count too */
    TABLE(struct listed_file) listed;
    struct arena arena;
};

/*
 * Adds a file, a pipe or "-", or all files under a directory, in name order. A file of a directory
 * is listed once, however many names lead to it. Any other is listed as often as it is named.
 */
bool files_add(struct files *files, const char *path, struct error *error);
void files_free(struct files *files);

/* Whether both paths lead to one file that exists. */
bool is_same_file(const char *path, const char *other);

bool is_regular_file(const char *path);
/* Goes by its header. The file must not be open in SQLite, which would lose its locks. */
bool is_warehouse(const char *path);
/* The path without the ending of an SQLite journal, if it has one. The caller frees it. */
char *database_path_of(const char *path);

/* Like `mkdir -p`. */
bool make_directories(const char *path, struct error *error);
